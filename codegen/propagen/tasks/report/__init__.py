"""A network for readers: a page to try it on, and a picture for notebooks.

`layers` and `layout` place boxes of any kind, and `drawing` makes them a network's.
`picture` is that as SVG. `building` gathers a report's content, and `page` writes it.
"""

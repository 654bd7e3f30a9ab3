"""The one engine: which tables a question needs, the route through them, and its passes.

May import: core, model.
"""

"""The Jinja templates of the page and the picture, which escape users' text."""

import functools

import jinja2

from propagen.backends.jinja import environment
from propagen.formulas.layout import glyphs, terms
from propagen.text.names import printable


@functools.cache
def template(name: str) -> jinja2.Template:
    """One that escapes every value, and spells out its control characters."""
    # The cache is its own, as templates are compiled for these settings.
    escaping = environment().overlay(autoescape=True, finalize=_shown, cache_size=8)
    escaping.filters = {**escaping.filters, "glyphs": glyphs, "terms": terms}
    return escaping.get_template(f"report/{name}.jinja")


def _shown(value: object) -> object:
    is_text = isinstance(value, str) and not hasattr(value, "__html__")
    return printable(str(value)) if is_text else value

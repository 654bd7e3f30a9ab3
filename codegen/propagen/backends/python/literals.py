"""Names and numbers as Python literals. Users' text only ever appears inside these."""

import functools
from collections.abc import Iterable
from decimal import Decimal

from propagen.expressions.entries import Entry, written_text


@functools.lru_cache(maxsize=1 << 16)
def string(text: str) -> str:
    """Readable in any script, with whatever is invisible escaped."""
    if text.isascii() and text.isprintable() and '"' not in text and "\\" not in text:
        return f'"{text}"'
    return '"' + "".join(map(_character, text)) + '"'


def tuple_of(items: Iterable[str]) -> str:
    listed = list(items)
    return f"({', '.join(listed)}{',' if len(listed) == 1 else ''})"


def strings(texts: Iterable[str]) -> str:
    return tuple_of(map(string, texts))


def number(entry: Entry | None) -> str:
    """A float where its shortest decimal is the entry, and otherwise exact text."""
    if entry is None:
        return "None"
    return _decimal(entry) if isinstance(entry, Decimal) else f'"{written_text(entry)}"'


@functools.lru_cache(maxsize=1 << 16)
def _decimal(entry: Decimal) -> str:
    shortest = repr(float(entry))
    if Decimal(shortest) == entry and abs(entry.adjusted()) < 100:
        return shortest.removesuffix(".0")
    return f'"{written_text(entry)}"'


def _character(character: str) -> str:
    if character == '"':
        return '\\"'
    if character.isprintable() and character != "\\":
        return character
    return character.encode("unicode_escape").decode()

"""Results on standard output, and remarks on standard error."""

import json
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import click

from propagen.text.names import printable


def print_line(text: str = "") -> None:
    click.echo(printable(text))


def print_status(text: str) -> None:
    # A progress display replaces sys.stderr, to keep such lines above its bar.
    print(printable(text), file=sys.stderr)


def print_json(result: Any) -> None:
    """Exact numbers, such as a parameter's range, are written as floats."""
    click.echo(json.dumps(result, indent=2, allow_nan=False, default=float))


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Aligned columns that are never cut or wrapped, so that they can be copied."""
    lines = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(_width, column)) for column in list(zip(*lines))[:-1]]
    for number, (*cells, last) in enumerate(lines):
        padded = [c + " " * (width - _width(c)) for c, width in zip(cells, widths)]
        click.secho("  ".join([*padded, last]).rstrip(), bold=number == 0 or None)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    shown = [c for c in text if not unicodedata.combining(c)]
    return len(shown) + sum(unicodedata.east_asian_width(c) in "WF" for c in shown)


def as_json(result: object) -> Any:
    """Named tuples as objects, at any depth."""
    if hasattr(result, "_asdict"):
        return as_json(result._asdict())
    if isinstance(result, dict):
        return {key: as_json(value) for key, value in result.items()}
    return list(map(as_json, result)) if isinstance(result, list) else result

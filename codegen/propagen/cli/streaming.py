"""Writes long output piece by piece."""

import sys
from collections.abc import Iterable
from pathlib import Path

import click

from propagen.cli import options
from propagen.saving.safe_writes import replacing
from propagen.text.names import printable

output_option = click.option(
    "-o",
    "--output",
    type=options.FILE,
    default="-",
    callback=lambda _, __, path: None if path == options.STANDARD_STREAM else path,
    help="The file to write; by default, standard output.",
)
csv_format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["csv", "json"], case_sensitive=False),
    default="csv",
    help="How to write the result; csv by default.",
)


def shows_progress(destination: Path | None) -> bool:
    """Rows that scroll by on a terminal are their own progress."""
    return bool(destination) or not sys.stdout.isatty()


def write_pieces(pieces: Iterable[str], destination: Path | None) -> None:
    """To a file, which appears only when it is complete, or to standard output."""
    if destination:
        with replacing(destination) as draft, draft.open("wb") as file:
            file.writelines(map(str.encode, pieces))
    elif sys.stdout.isatty():
        for piece in pieces:
            click.echo("\n".join(map(printable, piece.split("\n"))), nl=False)
    else:
        sys.stdout.buffer.writelines(map(str.encode, pieces))
        sys.stdout.buffer.flush()

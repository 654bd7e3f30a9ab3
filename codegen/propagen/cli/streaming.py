"""Writes long output piece by piece."""

import sys
from collections.abc import Iterable
from pathlib import Path

import click

from propagen.saving.safe_writes import replacing
from propagen.text.names import printable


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

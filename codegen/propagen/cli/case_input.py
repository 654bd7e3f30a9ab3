"""The file of cases that a command reads, which may be standard input."""

import os
from typing import BinaryIO

import click

from propagen.cases.files import CaseFile, decoded
from propagen.cases.spelling import VariableNames
from propagen.network.model import Network

cases_argument = click.argument("source", metavar="CASES.csv", type=click.File("rb"))
encoding_option = click.option("--encoding", help="Of CASES.csv; by default, UTF-8.")


class CaseInput:
    def __init__(self, source: BinaryIO, encoding: str | None) -> None:
        self.name = str(getattr(source, "name", "<stdin>"))
        self._source = source
        # The wrapper closes `source` when it is dropped, so it is kept.
        self._text = decoded(source, encoding)
        self._size = os.path.getsize(self.name) if os.path.isfile(self.name) else 0

    def cases(self, network: Network) -> CaseFile:
        return CaseFile(self._text, self.name, VariableNames(network.variables))

    def share_read(self) -> float | None:
        return self._source.tell() / self._size if self._size else None

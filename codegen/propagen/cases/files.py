"""Reads a CSV file of cases, a chunk at a time."""

import contextlib
import csv
import functools
import io
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, TextIO

from propagen.cases.decimal_mark import (
    shows_decimal_point,
    unambiguous_finding_in,
)
from propagen.cases.header import find_header, rows_in
from propagen.cases.source import Cells, coded
from propagen.cases.spelling import VariableNames, finding_in
from propagen.errors import InputError, Place
from propagen.evidence.findings import Finding
from propagen.network.model import Network
from propagen.network.parts import Variable
from propagen.notes import note

MAX_LINES_ABOVE_HEADER = 50
# A file is read once, so only its start can settle its decimal mark.
LINES_FOR_DECIMAL_MARK = 1_000


@dataclass
class FileChunk:
    rows: list[list[str]]
    lines: list[int]

    @functools.cached_property
    def _cells(self) -> list[str]:
        return list(itertools.chain.from_iterable(self.rows))

    def column(self, position: int) -> Cells:
        return coded(self._cells[position :: len(self.rows[0])])


class CaseFile:
    """Finds the header, which is the row that names variables, and the delimiter."""

    def __init__(self, stream: TextIO, name: str, variables: VariableNames) -> None:
        self.name = name
        head: list[str] = []
        with self._decoding(head):
            head.extend(itertools.islice(stream, MAX_LINES_ABOVE_HEADER + 1))
        if not "".join(head).strip():
            raise InputError("the file is empty", Place(name))
        if "\0" in head[0]:
            raise self._not_text(1, "it holds zero bytes")
        header = find_header(head, name, variables)
        self._skipped = header.lines_above
        self.header_place: Place | None = Place(name, self._skipped + 1)
        if header.widest_above:
            note(f"{self.header_place}: this is the header; the text above is skipped")
        self.point_is_in_doubt = False
        if header.delimiter == ";":
            with self._decoding(head):
                head.extend(
                    itertools.islice(stream, LINES_FOR_DECIMAL_MARK - len(head))
                )
            _, *below = rows_in(head[self._skipped :], header.delimiter)
            rows = (row.cells for row in below)
            settled = shows_decimal_point(header.cells, rows, variables)
            self.point_is_in_doubt = not settled
        self._lines = itertools.chain(head[self._skipped :], stream)
        self._reader = csv.reader(self._lines, delimiter=header.delimiter, strict=True)
        self.header = self._read(1).rows[0]
        # Without an identifier, a case with nothing observed is a row of blank cells.
        self._blank_is_a_case = all(cell in variables for cell in self.header if cell)

    def finding_in(self, cell: str, variable: Variable) -> Finding:
        read = unambiguous_finding_in if self.point_is_in_doubt else finding_in
        return read(cell, variable)

    def chunks(self, size: int) -> Iterator[FileChunk]:
        """Rows as wide as the header. Empty lines are left out."""
        width = len(self.header)
        blank_lines, blank_rows = _Tally(), _Tally()
        while (chunk := self._read(size)).rows:
            rows, lines = chunk.rows, chunk.lines
            filled = all(map(str.strip, map("".join, rows)))
            if {*map(len, rows)} != {width} or not filled:
                chunk = FileChunk([], [])
                for row, line in zip(rows, lines):
                    blank = not "".join(row).strip()
                    if blank and not (self._blank_is_a_case and len(row) == width):
                        blank_lines.add(line)
                        continue
                    if blank:
                        blank_rows.add(line)
                    chunk.rows.append(self._fitted(row, line))
                    chunk.lines.append(line)
            if chunk.rows:
                yield chunk
        blank_lines.report(self.name, "an empty row is skipped")
        blank_rows.report(self.name, "an empty row is a case with no evidence")

    def place(self, line: int) -> Place:
        return Place(self.name, line)

    def _read(self, size: int) -> FileChunk:
        reader, offset = self._reader, self._skipped + 1
        rows, lines = [], [reader.line_num + offset]
        try:
            with self._decoding():
                for row in itertools.islice(reader, size):
                    rows.append(row)
                    lines.append(reader.line_num + offset)
        except csv.Error as error:
            cause = f"cannot read this row ({error}); check its quotation marks"
            raise InputError(cause, Place(self.name, lines[-1])) from None
        return FileChunk(rows, lines[:-1])

    def _fitted(self, row: list[str], line: int) -> list[str]:
        width = len(self.header)
        if len(row) < width or "".join(row[width:]).strip():
            cause = f"the header has {width} cells, and this row has {len(row)}"
            raise InputError(cause, Place(self.name, line))
        return row[:width]

    @contextlib.contextmanager
    def _decoding(self, head: list[str] | None = None) -> Iterator[None]:
        try:
            yield
        except UnicodeError as error:
            line = self._skipped + self._reader.line_num if head is None else len(head)
            if isinstance(error, UnicodeDecodeError):
                line += error.object.count(b"\n", 0, error.start)
            raise self._not_text(line + 1, "it is in another encoding") from None

    def _not_text(self, line: int, reason: str) -> InputError:
        return InputError(
            f"cannot read the file as text: {reason}; save it as CSV in UTF-8, or name "
            "its encoding, such as cp1252 or utf-16, with --encoding (encoding=)",
            Place(self.name, line),
        )


@contextlib.contextmanager
def open_file(path: Path, encoding: str | None, network: Network) -> Iterator[CaseFile]:
    try:
        source = path.open("rb")
    except OSError as error:
        cause = f"cannot read the file: {error.strerror}"
        raise InputError(cause, Place(str(path))) from None
    with source, decoded(source, encoding) as text:
        yield CaseFile(text, str(path), VariableNames(network.variables))


def decoded(source: BinaryIO, encoding: str | None) -> TextIO:
    try:
        return io.TextIOWrapper(source, encoding=encoding or "utf-8-sig", newline="")
    except LookupError:
        raise InputError(f"--encoding: unknown encoding {encoding!r}") from None


class _Tally:
    """Counts the lines of one kind, to report them once."""

    def __init__(self) -> None:
        self._first = self._count = 0

    def add(self, line: int) -> None:
        self._first = self._first or line
        self._count += 1

    def report(self, file: str, remark: str) -> None:
        if self._count:
            others = f" (and {self._count - 1:,} more)" if self._count > 1 else ""
            note(f"{Place(file, self._first)}: {remark}{others}")

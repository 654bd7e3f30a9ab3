"""Finds a CSV file's header among titles, which may also mention a variable."""

import contextlib
import csv
from collections.abc import Iterator
from typing import NamedTuple

from propagen.cases.spelling import VariableNames
from propagen.errors import InputError, Place

DELIMITERS = ",;\t|"


class FileRow(NamedTuple):
    cells: list[str]
    delimiter: str
    lines_above: int
    # The most cells with text in any row above.
    widest_above: int


class _PossibleHeader(NamedTuple):
    """A row that names variables, and what the rows below say of it as the header."""

    row: FileRow
    names: int
    # Some row below holds a state of a variable in that variable's column.
    has_findings: bool
    # A row that names variables, and comes before any such finding.
    rival: FileRow | None

    @property
    def is_confirmed(self) -> bool:
        return self.has_findings and self.rival is None

    @property
    def is_plausible(self) -> bool:
        # One name below an equally wide row is data that happens to match.
        under_titles = self.row.widest_above < max(2, _filled(self.row.cells))
        return under_titles or self.names > 1 or self.is_confirmed

    def rank(self) -> tuple[int, ...]:
        return (
            self.is_confirmed,
            self.has_findings,
            self.rival is None,
            # A title stands alone in its row more often than a header does.
            _filled(self.row.cells) > 1,
            -self.row.lines_above,
            self.names,
        )


def find_header(head: list[str], file: str, variables: VariableNames) -> FileRow:
    """The header in a file's first lines, which are not all blank."""
    tables = [list(rows_in(head, delimiter)) for delimiter in DELIMITERS]
    naming = [row for rows in tables for row in rows if _names(row, variables)]
    candidates = [
        _candidate(row, rows, naming, variables)
        for rows in tables
        for row in rows
        if row in naming
    ]
    plausible = [candidate for candidate in candidates if candidate.is_plausible]
    if not plausible:
        line, text = next((n, t) for n, t in enumerate(head, start=1) if t.strip())
        raise InputError(
            "no column names a variable of the network; expected a header of "
            f"their names, not {text.strip()[:100]!r}",
            Place(file, line),
        )
    best = max(plausible, key=_PossibleHeader.rank)
    if best.rival and not best.has_findings:
        raise InputError(
            f"this line and line {best.rival.lines_above + 1} both name variables, and "
            "no states below show which is the header; delete any title above it",
            Place(file, best.row.lines_above + 1),
        )
    return best.row


def _candidate(
    row: FileRow, rows: list[FileRow], naming: list[FileRow], variables: VariableNames
) -> _PossibleHeader:
    cases = (
        below.lines_above
        for below in rows
        if below.lines_above > row.lines_above
        and any(map(variables.holds_state, row.cells, below.cells))
    )
    first_case = next(cases, None)
    rivals = (
        other
        for other in naming
        if row.lines_above < other.lines_above
        and (first_case is None or other.lines_above < first_case)
        and other.cells != row.cells
    )
    names = _names(row, variables)
    return _PossibleHeader(row, names, first_case is not None, next(rivals, None))


def _names(row: FileRow, variables: VariableNames) -> int:
    return sum(cell in variables for cell in row.cells)


def rows_in(head: list[str], delimiter: str) -> Iterator[FileRow]:
    reader = csv.reader(head, delimiter=delimiter)
    lines_above = widest = 0
    with contextlib.suppress(csv.Error):
        for cells in reader:
            yield FileRow(cells, delimiter, lines_above, widest)
            lines_above, widest = reader.line_num, max(widest, _filled(cells))


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)

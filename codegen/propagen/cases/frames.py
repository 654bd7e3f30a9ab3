"""Cases in memory: a pandas DataFrame, or a mapping of columns."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from propagen.cases.source import Cells, coded
from propagen.cases.spelling import VariableNames, finding_in
from propagen.errors import InputError, Place
from propagen.evidence.findings import Finding, add_value
from propagen.network.parts import Variable, is_list, label_of

# Slicing a pandas column takes as long as reading thousands of its cells.
_FEWEST_ROWS_IN_CHUNK = 20_000


class FrameChunk(NamedTuple):
    columns: list[Any]
    lines: range

    @property
    def rows(self) -> list[list[str]]:
        rows = zip(*self.columns)
        return [["" if cell is None else label_of(cell) for cell in r] for r in rows]

    def column(self, position: int) -> Cells:
        cells = self.columns[position]
        has_one_type = getattr(cells, "dtype", object) != np.dtype(object)
        if has_one_type and hasattr(cells, "factorize"):
            codes, distinct = cells.factorize(use_na_sentinel=False)
            return Cells(list(np.asarray(distinct)), codes)
        if has_one_type and type(cells) is np.ndarray:
            distinct, codes = np.unique(cells, return_inverse=True)
            return Cells(list(distinct), codes)
        try:
            return coded(_listed(cells))
        except TypeError:  # A cell that holds a list or a likelihood is no key.
            return Cells(_listed(cells), np.arange(len(cells)))


class CaseFrame:
    header_place: Place | None = None
    point_is_in_doubt = False

    def __init__(self, cases: Any, variables: VariableNames) -> None:
        if not hasattr(cases, "items"):
            raise InputError(
                "the cases must be a CSV file's path, a DataFrame or a mapping of "
                f"columns, not a {type(cases).__name__}"
            )
        pairs = list(cases.items())
        self.header = [label_of(heading) for heading, _ in pairs]
        self._columns = [column for _, column in pairs]
        if not any(heading in variables for heading in self.header):
            raise InputError("no column of the cases names a variable of the network")
        for heading, column in zip(self.header, self._columns):
            if not is_list(column) or getattr(column, "ndim", 1) != 1:
                raise InputError(f"column {heading!r} must list a value for each case")
        if len(lengths := set(map(len, self._columns))) > 1:
            raise InputError(f"the columns differ in length: {sorted(lengths)}")
        indexes = [column.index for column in self._columns if hasattr(column, "iloc")]
        if not all(index.equals(indexes[0]) for index in indexes):
            raise InputError("the columns differ in their index: align them first")

    def chunks(self, size: int) -> Iterator[FrameChunk]:
        size = max(size, _FEWEST_ROWS_IN_CHUNK)
        every = range(len(self._columns[0]))
        by_position = [getattr(column, "iloc", column) for column in self._columns]
        for start in every[::size]:
            rows = slice(start, start + size)
            yield FrameChunk([column[rows] for column in by_position], every[rows])

    def finding_in(self, cell: Any, variable: Variable) -> Finding:
        if isinstance(cell, str):
            return finding_in(label_of(cell), variable)
        findings: dict[str, Finding] = {}
        add_value(findings, variable, cell)
        return findings.get(variable.name, "")

    def place(self, line: int) -> Place:
        return Place(f"row {line}")


def _listed(cells: Any) -> list[Any]:
    """A masked cell becomes None."""
    listed: list[Any] = cells.tolist() if hasattr(cells, "tolist") else list(cells)
    return listed

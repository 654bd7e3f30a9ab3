"""What every source of cases offers: a header, and cells in chunks of rows."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from propagen.errors import Place
from propagen.evidence.findings import Finding
from propagen.network.parts import Variable

Codes = NDArray[np.intp]


class Cells(NamedTuple):
    """A column, in which each different cell is listed once, to be read once."""

    distinct: list[Any]
    # For each row, the position of its cell in that list.
    codes: Codes


class Chunk(Protocol):
    @property
    def lines(self) -> Sequence[int]:
        """The line that each row starts on, or its position if it is in no file."""

    @property
    def rows(self) -> list[list[str]]: ...

    def column(self, position: int) -> Cells: ...


class CaseSource(Protocol):
    header: list[str]
    header_place: Place | None
    # Whether `1.250` might mean 1250.
    point_is_in_doubt: bool

    def chunks(self, size: int) -> Iterator[Chunk]: ...

    def finding_in(self, cell: Any, variable: Variable) -> Finding:
        """What one of its cells says of a variable, or "" for nothing."""

    def place(self, line: int) -> Place: ...


def coded(cells: Sequence[Any]) -> Cells:
    numbers: dict[Any, int] = defaultdict(itertools.count().__next__)
    codes = np.fromiter(map(numbers.__getitem__, cells), np.intp, len(cells))
    return Cells(list(numbers), codes)

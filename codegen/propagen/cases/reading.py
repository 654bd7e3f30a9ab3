"""Turns chunks of cells into findings, for every command that takes many cases."""

import contextlib
import difflib
import os
from collections.abc import Callable, Container, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from propagen.cases.decimal_mark import may_be_grouped
from propagen.cases.files import CaseFile, open_file
from propagen.cases.frames import CaseFrame
from propagen.cases.source import CaseSource, Cells, Chunk, Codes
from propagen.cases.spelling import VariableNames
from propagen.errors import InputError
from propagen.evidence.findings import Finding
from propagen.network.model import Network
from propagen.network.parts import Variable
from propagen.network.readings import reader_of

MAX_PROBLEMS_SHOWN = 10
IMPOSSIBLE = "this row is impossible: its probability is zero"

# What is wrong with each bad row of a chunk, by the row's position in it.
Causes = dict[int, str]


class FindingsColumn(NamedTuple):
    """What some cases say of one variable."""

    # Its states in order, then "" for unobserved, then any likelihoods.
    kinds: list[Finding]
    # The kind of each case.
    codes: Codes

    @staticmethod
    def blank(variable: Variable, rows: int) -> "FindingsColumn":
        return FindingsColumn(
            [*variable.states, ""], np.full(rows, len(variable.states))
        )

    @property
    def is_blank(self) -> NDArray[np.bool_]:
        return np.equal(self.codes, self.kinds.index(""))

    def findings(self) -> list[Finding]:
        return list(map(self.kinds.__getitem__, self.codes.tolist()))


@contextlib.contextmanager
def open_cases(
    cases: Any, encoding: str | None, network: Network
) -> Iterator[CaseSource]:
    """`cases` is a CSV file's path, a DataFrame or a mapping of columns."""
    if isinstance(cases, str | os.PathLike):
        with open_file(Path(cases), encoding, network) as file:
            yield file
    elif isinstance(cases, CaseFile):
        yield cases
    else:
        yield CaseFrame(cases, VariableNames(network.variables))


def variable_columns(network: Network, source: CaseSource) -> dict[str, int]:
    """The position of each variable that has a column."""
    names = VariableNames(network.variables)
    return names.positions(source.header, source.header_place)


def other_columns(network: Network, source: CaseSource, used: Container[int]) -> str:
    """Lists the columns at no such position, with the variable that each may mean."""
    present = variable_columns(network, source)
    absent = {n.casefold(): n for n in network.variables if n not in present}
    others = (text for at, text in enumerate(source.header) if at not in used)
    return ", ".join(_described(heading, absent) for heading in others)


def read_column(
    source: CaseSource, cells: Cells, variable: Variable, causes: Causes
) -> FindingsColumn:
    """A cell that cannot be read is left blank, and adds to `causes`."""
    kinds: dict[Finding, int] = {
        kind: at for at, kind in enumerate([*variable.states, ""])
    }
    reader = reader_of(variable)

    def kind_of(cell: Any) -> int:
        is_text = type(cell) is str
        in_doubt = source.point_is_in_doubt and may_be_grouped(cell)
        if reader and not in_doubt and (is_text or isinstance(cell, float)):
            # Few readings repeat, so they take the shortest way.
            with contextlib.suppress(ValueError):
                cell = reader.read(cell)
        if type(cell) is str and cell in kinds:
            return kinds[cell]
        return kinds.setdefault(source.finding_in(cell, variable), len(kinds))

    codes = read_cells(cells, kind_of, kinds[""], causes)
    return FindingsColumn(list(kinds), codes)


def read_cells(
    cells: Cells, read: Callable[[Any], float], otherwise: float, causes: Causes
) -> NDArray[Any]:
    """A number for each row. Where `read` objects, that adds to `causes`."""
    numbers, wrong = [], {}
    for code, cell in enumerate(cells.distinct):
        try:
            numbers.append(read(cell))
        except ValueError as error:
            numbers.append(otherwise)
            wrong[code] = str(error)
    if wrong:
        for row, code in enumerate(cells.codes.tolist()):
            if code in wrong:
                causes.setdefault(row, wrong[code])
    return np.array(numbers)[cells.codes]


def read_columns(
    source: CaseSource,
    chunk: Chunk,
    network: Network,
    positions: Mapping[str, int],
    causes: Causes,
) -> dict[str, FindingsColumn]:
    return {
        name: read_column(source, chunk.column(at), network.variables[name], causes)
        for name, at in positions.items()
    }


def problems_in(source: CaseSource, chunk: Chunk, causes: Causes) -> list[str]:
    """Each cause with its place, in the order of the rows."""
    return [
        f"{source.place(chunk.lines[row])}: {cause}"
        for row, cause in sorted(causes.items())
    ]


def refusal(problems: list[str], *advice: str) -> InputError:
    return InputError("\n".join([*problems[:MAX_PROBLEMS_SHOWN], *advice]))


def _described(heading: str, absent: Mapping[str, str]) -> str:
    near = difflib.get_close_matches(heading.casefold()[:200], absent, n=1, cutoff=0.75)
    return f"{heading!r} (is it {absent[near[0]]!r}?)" if near else repr(heading)

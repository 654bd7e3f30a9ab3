"""Reads the file of `diff --cases`."""

import functools
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from propagen.cases.files import CaseFile, open_file
from propagen.cases.spelling import VariableNames
from propagen.errors import InputError, Place
from propagen.evidence.findings import Evidence
from propagen.network.model import Network
from propagen.notes import note
from propagen.tasks.diff.cases import CaseReader, DiffCase

_ROWS_IN_CHUNK = 10_000


def read_cases(
    path: Path,
    encoding: str | None,
    network: Network,
    observable: Collection[str],
    reader: CaseReader,
    check: Callable[[DiffCase], None],
) -> list[DiffCase]:
    """The different cases in the file, from the columns of the observable variables.

    What `check` says against a case is given the case's line.
    """
    with open_file(path, encoding, network) as file:
        positions = _columns(file, VariableNames(network.variables), observable)
        first_lines: dict[tuple[str, ...], int] = {}
        for chunk in file.chunks(_ROWS_IN_CHUNK):
            for row, line in zip(chunk.rows, chunk.lines):
                first_lines.setdefault(
                    tuple(row[at] for at in positions.values()), line
                )
    if not first_lines:
        raise InputError("the file has no cases", Place(str(path)))
    cases: list[DiffCase] = []
    for cells, line in first_lines.items():
        parse = functools.partial(_findings, file, dict(zip(positions, cells)))
        try:
            cases.append(reader.read(parse))
            check(cases[-1])
        except ValueError as error:
            raise InputError(str(error), Place(str(path), line)) from None
    return cases


def _findings(file: CaseFile, cells: Mapping[str, str], network: Network) -> Evidence:
    variables = network.variables
    found = {n: file.finding_in(cell, variables[n]) for n, cell in cells.items()}
    return {name: finding for name, finding in found.items() if finding}


def _columns(
    file: CaseFile, names: VariableNames, observable: Collection[str]
) -> dict[str, int]:
    named = names.positions(file.header, file.header_place)
    positions = {name: at for name, at in named.items() if name in observable}
    used = set(positions.values())
    unused = [repr(text) for at, text in enumerate(file.header) if at not in used]
    if unused:
        note(
            "columns that name a target, or no variable of both networks, are not "
            f"evidence: {', '.join(unused)}"
        )
    return positions

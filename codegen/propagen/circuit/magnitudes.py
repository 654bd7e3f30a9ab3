"""What can be proved, for any evidence, about how small a question's numbers get."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from propagen.circuit.question import (
    CircuitArray,
    CircuitQuestion,
    Contraction,
    Observation,
)
from propagen.errors import InputError
from propagen.expressions.entries import Row
from propagen.network.parts import Variable, map_rows
from propagen.runtime import Formula


class Magnitude(NamedTuple):
    # Whether each entry can be other than 0.
    possible: NDArray[np.bool_]
    # What each entry is at least, whatever the evidence.
    least: NDArray[np.float64]
    # What every entry that is not 0 is at least.
    floor: float
    # How many of the products that make it can be other than 0.
    products: int = 0


def magnitudes(question: CircuitQuestion) -> dict[CircuitArray, Magnitude]:
    """The floors leave out entries with parameters, which can be as small as any."""
    known = {
        table: _of_table(table.variable or question.plan.network.variables[name], table)
        for name, table in question.tables.items()
    }
    for operation in question.operations:
        if isinstance(operation, Observation):
            known[operation.result] = _of_finding(operation, known)
        else:
            known[operation.result] = _of_contraction(operation, known)
    return known


def _of_table(variable: Variable, table: CircuitArray) -> Magnitude:
    if table.outcomes is not None:
        return Magnitude(np.array(True), np.array(1.0), 1)
    rows = map_rows(lambda row: _floats(variable, row), variable.rows)
    entries = np.array(rows).reshape(table.shape)
    floor = entries.min(where=entries > 0, initial=1)
    return Magnitude(entries != 0, np.nan_to_num(entries), float(floor))


def _floats(variable: Variable, row: Row) -> list[float]:
    """NaN stands for an entry with parameters."""
    numbers = [np.nan if isinstance(e, Formula) else float(e) for e in row]
    if all(not entry or not number < 1e-300 for entry, number in zip(row, numbers)):
        total = np.nansum(numbers)
        if np.isfinite(total):
            scale = 1 if np.isnan(numbers).any() else total
            return [number / scale for number in numbers]
    raise InputError(
        f"the table of {variable.name!r} has an entry beyond the range of a function's "
        "floating-point numbers; a Python module can hold it"
    )


def _of_finding(
    finding: Observation, known: dict[CircuitArray, Magnitude]
) -> Magnitude:
    possible = np.ones(finding.result.shape, bool)
    if finding.table is None:
        return Magnitude(possible, np.zeros(possible.shape), 1)
    table = known[finding.table]
    return Magnitude(possible, table.least.min(axis=-1), table.floor)


def _of_contraction(
    step: Contraction, known: dict[CircuitArray, Magnitude]
) -> Magnitude:
    if not step.factors:
        return Magnitude(np.array(True), np.array(1.0), 1)
    parts = [known[factor] for factor in step.factors]
    counts = step.applied([part.possible.astype(int) for part in parts])
    possible = np.asarray(counts > 0)
    least = step.applied([part.least for part in parts])
    floor = math.prod(part.floor for part in parts)
    floor = max(floor, float(least.min(where=possible, initial=1)))
    return Magnitude(possible, least, floor, int(counts.sum()))

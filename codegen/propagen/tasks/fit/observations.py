"""All cases as arrays of codes, in which equal cases are listed once."""

import math
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from propagen.cases import reading
from propagen.cases.counts import count_column, count_in
from propagen.cases.decisions import NeededDecisions
from propagen.cases.source import CaseSource
from propagen.errors import InputError, Place
from propagen.evidence.findings import Weights
from propagen.inference.parametric.arrays import Floats, Indices
from propagen.network.model import Network
from propagen.notes import note
from propagen.progress import Progress

# Cells are read quickest while they are still in the processor's cache.
_ROWS_IN_CHUNK, _CELLS_IN_CHUNK = 1_000, 1_000_000
_LIKE_COUNTS = re.compile(
    r"\s*(n|counts?|freq(uency)?|numcases|weight)\s*", re.IGNORECASE
)

# The kind of each case's cell, in the smallest type that holds them all.
Kinds = NDArray[np.unsignedinteger[Any]]


class Observed(NamedTuple):
    """What the cases say of one variable."""

    # For each kind of cell, the weight of each state. The first kinds are the states.
    weights: Floats
    kinds: Kinds


class Observations(NamedTuple):
    # Only the variables that some case observes.
    columns: dict[str, Observed]
    counts: Floats
    # The first line of each case.
    lines: Indices
    place: Callable[[int], Place]
    # What dividing each likelihood by its largest weight took from the log-likelihood.
    log_scale: float


class _Numbering:
    """Numbers the kinds of cell in one column, across all chunks."""

    def __init__(self, states: int) -> None:
        self._plain = np.vstack([np.eye(states), np.ones(states)])
        self._likelihoods: dict[tuple[float, ...], int] = {}
        self.log_scale = 0.0

    def codes(self, column: reading.FindingsColumn, counts: Floats) -> NDArray[Any]:
        numbers = list(range(len(column.kinds)))
        totals = np.bincount(column.codes, counts, len(numbers))
        for at, kind in enumerate(column.kinds):
            if isinstance(kind, Weights):
                numbers[at] = self._number(kind, totals[at])
        return np.array(numbers, np.min_scalar_type(max(numbers)))[column.codes]

    def weights(self) -> Floats:
        return np.vstack([self._plain, *self._likelihoods])

    def _number(self, likelihood: Weights, count: float) -> int:
        largest = max(likelihood.values())
        above, below = largest.as_integer_ratio()
        self.log_scale += count * (math.log(above) - math.log(below))
        scaled = tuple(float(weight / largest) for weight in likelihood.values())
        unused = len(self._plain) + len(self._likelihoods)
        return self._likelihoods.setdefault(scaled, unused)


def read_observations(
    network: Network, source: CaseSource, count: str | None, progress: Progress
) -> Observations:
    count_at = None if count is None else count_column(source, count)
    positions = _evidence_columns(network, source, count_at)
    decisions = NeededDecisions(network, (), positions)
    sizes = {
        n: len(network.variables[n].states) for n in [*positions, *decisions.names]
    }
    kinds = {name: _Numbering(sizes[name]) for name in sorted(sizes)}
    codes, counts, lines = [], [], []
    read = 0
    size = max(1, min(_ROWS_IN_CHUNK, _CELLS_IN_CHUNK // len(source.header)))
    for chunk in source.chunks(size):
        causes: reading.Causes = {}
        columns = reading.read_columns(source, chunk, network, positions, causes)
        columns |= decisions.settled(columns, len(chunk.lines), causes)
        repeats = np.ones(len(chunk.lines))
        if count_at is not None:
            cells = chunk.column(count_at)
            repeats = reading.read_cells(cells, count_in(source), 0.0, causes)
        if causes:
            raise reading.refusal(reading.problems_in(source, chunk, causes))
        block = np.column_stack([kinds[n].codes(columns[n], repeats) for n in kinds])
        codes.append(block[repeats > 0])
        counts.append(repeats[repeats > 0])
        lines.append(np.array(chunk.lines)[repeats > 0])
        read += len(chunk.lines)
        progress(f"reading: {read:,} rows")
    if not sum(map(len, counts)):
        raise InputError("there are no cases to fit", source.header_place)
    every = np.concatenate(codes)
    firsts, copies = _distinct_rows(every)
    observed = {
        name: Observed(kinds[name].weights(), column)
        for name, column in zip(kinds, every[firsts].T.copy())
        if np.any(column != sizes[name])
    }
    if not observed:
        raise InputError("no case observes any variable", source.header_place)
    return Observations(
        observed,
        np.asarray(np.bincount(copies, np.concatenate(counts)), float),
        np.concatenate(lines)[firsts],
        source.place,
        sum(one.log_scale for one in kinds.values()),
    )


def _distinct_rows(codes: NDArray[Any]) -> tuple[Indices, Indices]:
    """The first of each set of equal rows, and the set that each row is in."""
    # Sorting rows as bytes is many times quicker than np.unique(axis=0).
    as_bytes = codes.view(f"V{codes.shape[1] * codes.itemsize}").ravel()
    _, firsts, copies = np.unique(as_bytes, return_index=True, return_inverse=True)
    return firsts, copies


def _evidence_columns(
    network: Network, source: CaseSource, count_at: int | None
) -> dict[str, int]:
    named = reading.variable_columns(network, source)
    positions = {name: at for name, at in named.items() if at != count_at}
    if not positions:
        raise InputError("no column but the counts names a variable")
    used = {at for at in [*positions.values(), count_at] if at is not None}
    if others := reading.other_columns(network, source, used):
        note(f"columns that name no variable are ignored: {others}")
    for at, heading in enumerate(source.header):
        if count_at is None and at not in used and _LIKE_COUNTS.fullmatch(heading):
            note(
                f"each row is taken as one case; if {heading!r} holds counts, name it "
                "with --count (count=)"
            )
    return positions

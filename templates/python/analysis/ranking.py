"""The entries of the tables, by how much they move an answer"""

from __future__ import annotations

import functools
import heapq
import itertools
import math
import operator
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..model.model import _Model
from ..model.parameters import _parametric_tables
from .derivatives import _Slopes

# For the tables that are not all estimates, such as those of gates, the rows that are.
_RankedRows = Mapping[int, Sequence[int]]


class Sensitivity(NamedTuple):
    variable: str
    state: str
    given: dict[str, str]
    value: float
    derivative: float


class Response(NamedTuple):
    """With the entry at value + x, the answer moves by derivative*x / (1 + bend*x)."""

    variable: str
    state: str
    given: dict[str, str]
    value: float
    derivative: float
    bend: float


def _ranked_rows(model: _Model, *by_name: Mapping[str, Sequence[int]]) -> _RankedRows:
    return {model.index[name]: rows for some in by_name for name, rows in some.items()}


class _Ranking:
    """As an entry moves, the rest of its row keeps its shares."""

    def __init__(self, slopes: _Slopes, ranked_rows: _RankedRows) -> None:
        self._model, self._question = slopes.model, slopes.question
        self._places, self._ranked_rows = slopes.places, ranked_rows
        self._leaves = slopes.engine.leaves(False)
        self._slopes = {
            n: list(map(float, some)) for n, some in slopes.by_table.items()
        }

    def sensitivities(self, top: int | None) -> list[Sensitivity]:
        """The entries of largest derivative."""
        floats = functools.cache(self._floats)
        wanted = math.inf if top is None else top
        best: list[tuple[float, int, int, float]] = []
        # No derivative exceeds the spread of its row's slopes, so most rows can go.
        for spread, table, start, slopes in self._rows_by_spread():
            if len(best) >= wanted and (not best or spread < best[0][0]):
                break
            row = floats(table)[start : start + len(slopes)]
            for position, slope in enumerate(_covarying(row, slopes), start):
                if slope:
                    push = heapq.heappush if len(best) < wanted else heapq.heappushpop
                    push(best, (abs(slope), -table, -position, slope))
        found = {(-n, -at): slope for _, n, at, slope in sorted(best, reverse=True)}
        for table in range(len(self._model.names)):
            if len(found) < wanted:
                for position in range(len(floats(table))):
                    if self._is_ranked(table, position):
                        found.setdefault((table, position), 0.0)
        return [
            Sensitivity(*self._naming(table, at), floats(table)[at], slope)
            for (table, at), slope in itertools.islice(found.items(), top)
        ]

    def responses(self, denominator: _Ranking) -> list[Response]:
        """Every entry that moves the answer, largest derivative first."""
        bends = {(n, at): bend for n, at, _, bend in denominator._covaried()}
        moving = [entry for entry in self._covaried() if entry[3]]
        moving.sort(key=lambda entry: (-abs(entry[3]), entry))
        return [
            Response(*self._naming(table, at), value, slope, bends[table, at])
            for table, at, value, slope in moving
        ]

    def _floats(self, table: int) -> list[float]:
        factor = self._leaves.table(table, self._question.values)
        return self._leaves.algebra.flat(factor, factor.scope)

    def _naming(self, table: int, position: int) -> tuple[str, str, dict[str, str]]:
        state, given = _parametric_tables(self._model).place(table, position)
        return self._model.names[table], state, given

    def _covaried(self) -> Iterator[tuple[int, int, float, float]]:
        """The table, position, value and derivative of each entry with a slope."""
        values = {table: self._floats(table) for table in self._slopes}
        for _, table, start, slopes in self._rows_by_spread():
            row = values[table][start : start + len(slopes)]
            for at, slope in enumerate(_covarying(row, slopes)):
                yield table, start + at, row[at], slope

    def _is_ranked(self, table: int, position: int) -> bool:
        rows = self._ranked_rows.get(table)
        return rows is None or position // self._model.sizes[table] in rows

    def _rows_by_spread(self) -> Iterator[tuple[float, int, int, Sequence[float]]]:
        # A whole table stands in the heap, as row -1, until its spread is the largest.
        heap = [
            (min(0.0, min(slopes)) - max(0.0, max(slopes)), table, -1)
            for table, slopes in self._slopes.items()
            if self._model.sizes[table] > 1
        ]
        heapq.heapify(heap)
        places: dict[int, Sequence[int]] = {}
        while heap:
            negative, table, row = heapq.heappop(heap)
            spread, size = -negative, self._model.sizes[table]
            slopes, state = self._slopes[table], self._question.findings.get(table)
            if row < 0:
                spreads: Iterator[float] = map(abs, slopes)
                if state is None:
                    runs = list(zip(*[iter(slopes)] * size))
                    spreads = map(operator.sub, map(max, runs), map(min, runs))
                for at, width in enumerate(spreads):
                    heapq.heappush(heap, (-width, table, at))
                continue
            if table not in places:
                places[table] = self._places(table)
            start = places[table][row * size if state is None else row]
            if not self._is_ranked(table, start):
                continue
            if state is not None:
                full = [0.0] * size
                full[state] = slopes[row]
                yield spread, table, start - state, full
            else:
                yield spread, table, start, slopes[row * size : (row + 1) * size]


def _covarying(row: Sequence[float], slopes: Sequence[float]) -> list[float]:
    """Each entry's slope, less the others' in proportion, or equally if all are 0."""
    if len(row) == 2:
        return [slopes[0] - slopes[1], slopes[1] - slopes[0]]
    weighted = _sums_of_others([p * s if p else 0.0 for p, s in zip(row, slopes)])
    return [
        slope - (others / rest if rest else plain / (len(row) - 1))
        for slope, others, rest, plain in zip(
            slopes, weighted, _sums_of_others(row), _sums_of_others(slopes)
        )
    ]


def _sums_of_others(values: Sequence[float]) -> list[float]:
    """By adding, since subtracting an entry near 1 would lose the rest."""
    before = itertools.accumulate(values, initial=0.0)
    after = list(itertools.accumulate(reversed(values[1:]), initial=0.0))
    return list(map(operator.add, before, reversed(after)))

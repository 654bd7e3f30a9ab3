"""Derivatives in every table entry, from one pass toward the target and one back"""

from __future__ import annotations

import collections
import heapq
import itertools
import math
import operator

from .lists import agreeing_positions
from .routes import follow, in_order, marginal_routes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence

    from .algebra import Algebra
    from .engine import Engine
    from .model import Model, Question

Sensitivity = collections.namedtuple(
    "Sensitivity", "variable state given value derivative"
)
# With the entry at value + x, the answer moves by derivative * x / (1 + bend * x).
Response = collections.namedtuple(
    "Response", "variable state given value derivative bend"
)


class Slopes:
    """The partial derivatives of P(target = state | evidence) in the tables' entries.

    Only entries that agree with the findings, in tables that the target needs, have any.
    Without a state, they are those of the logarithm of the answer's denominator.
    """

    def __init__(
        self, engine: Engine, question: Question, target: int, state: int | None
    ) -> None:
        self._model: Model = engine.model
        self._engine, self._question = engine, question
        self._target, self._state = target, state
        self._slopes = engine.safely(self._propagate, question, target)

    def gradient(self) -> dict[str, float]:
        point = self._question.point
        terms: dict[str, list[float]] = {name: [] for name in self._model.parameters}
        for number in self._slopes.keys() & self._model.parametric:
            entries = self._model.tables[number].entries
            for position, slope in zip(self._places(number), self._slopes[number]):
                if position in entries:
                    for name, partial in entries[position].partials(point):
                        terms[name].append(slope * partial if partial else 0.0)
        return {name: sum(values, 0.0) for name, values in terms.items()}

    def sensitivities(self, top: int | None) -> list[Sensitivity]:
        """The entries of largest derivative, as the rest of each row keeps its proportions."""
        tables, point = self._model.tables, self._question.point
        values = {number: tables[number].floats(point) for number in self._slopes}
        wanted = math.inf if top is None else top
        best: list[tuple[float, int, int, float]] = []
        # No derivative exceeds the spread of its row's slopes, so most rows are skipped.
        for spread, number, start, slopes in self._rows_by_spread():
            if len(best) >= wanted and (not best or spread < best[0][0]):
                break
            row = values[number][start : start + len(slopes)]
            for position, slope in enumerate(_covarying(row, slopes), start):
                if slope:
                    push = heapq.heappush if len(best) < wanted else heapq.heappushpop
                    push(best, (abs(slope), -number, -position, slope))
        found = {(-n, -at): slope for _, n, at, slope in sorted(best, reverse=True)}
        for number, table in enumerate(tables):
            if len(found) < wanted:
                values[number] = table.floats(point)
                for position in range(len(values[number])):
                    found.setdefault((number, position), 0.0)
        return [
            Sensitivity(*self._naming(number, at), values[number][at], slope)
            for (number, at), slope in itertools.islice(found.items(), top)
        ]

    def responses(self) -> list[Response]:
        """Every entry that moves the answer, largest derivative first."""
        denominator = Slopes(self._engine, self._question, self._target, None)
        bends = {(n, at): bend for n, at, _, bend in denominator._covaried()}
        moving = [entry for entry in self._covaried() if entry[3]]
        moving.sort(key=lambda entry: (-abs(entry[3]), entry))
        return [
            Response(*self._naming(number, at), value, slope, bends[number, at])
            for number, at, value, slope in moving
        ]

    def _naming(self, number: int, position: int) -> tuple[str, str, dict[str, str]]:
        table = self._model.tables[number]
        state = table.states[position % len(table.states)]
        return table.name, state, table.given(position)

    def _covaried(self) -> Iterator[tuple[int, int, float, float]]:
        """The table, position, value and derivative of each entry with a slope."""
        point = self._question.point
        values = {n: self._model.tables[n].floats(point) for n in self._slopes}
        for _, number, start, slopes in self._rows_by_spread():
            row = values[number][start : start + len(slopes)]
            for at, slope in enumerate(_covarying(row, slopes)):
                yield number, start + at, row[at], slope

    def _propagate(
        self, algebra: Algebra, question: Question, target: int
    ) -> Mapping[int, list[float]]:
        engine = self._engine
        routes, checks = marginal_routes(engine.router, question, [target])
        values = follow(algebra, in_order([*routes.values(), *checks]), question)
        for route in checks:
            engine.total(algebra.flat(values[route], ()), question)
        if not routes:
            return {}
        root = routes[target]
        marginal = list(algebra.flat(values[root], (target,)))
        total = engine.total(marginal, question)
        # The quotient rule: d(N/D) = ((D - N) dN - N d(D - N)) / D**2.
        seed = [1.0] * len(marginal)
        if self._state is not None:
            seed = [-float(marginal.pop(self._state) / total)] * len(seed)
            seed[self._state] = float(sum(marginal) / total)
        # Floats can be divided once, at the start; a wide total may be beyond them.
        wide = not isinstance(total, float)
        seed = seed if wide else [entry / total for entry in seed]
        pending = [(root, algebra.factor(values[root][0], seed))]
        slopes = {}
        while pending:
            route, outside = pending.pop()
            if route.sides is None:
                flat = algebra.flat(outside, values[route][0])
                slopes[route.number] = (
                    [float(s / total) for s in flat] if wide else [*flat]
                )
                continue
            for side, other in (route.sides, route.sides[::-1]):
                if side.tables:
                    kept = frozenset(values[side][0])
                    pending.append(
                        (side, algebra.multiply(outside, values[other], kept))
                    )
        return slopes

    def _places(self, number: int) -> Sequence[int]:
        """Where in its table each of the slopes stands."""
        scope, findings = self._model.tables[number].scope, self._question.findings
        if findings.keys().isdisjoint(scope):
            return range(len(self._slopes[number]))
        return agreeing_positions(scope, findings, self._model.sizes)

    def _rows_by_spread(self) -> Iterator[tuple[float, int, int, Sequence[float]]]:
        # A whole table stands in the heap, as row -1, until its spread is the largest.
        heap = [
            (min(0.0, min(slopes)) - max(0.0, max(slopes)), number, -1)
            for number, slopes in self._slopes.items()
            if self._model.sizes[number] > 1
        ]
        heapq.heapify(heap)
        places: dict[int, Sequence[int]] = {}
        while heap:
            negative, number, row = heapq.heappop(heap)
            spread, size, slopes = (
                -negative,
                self._model.sizes[number],
                self._slopes[number],
            )
            if row < 0:
                spreads: Iterator[float] = map(abs, slopes)
                if number not in self._question.findings:
                    runs = list(zip(*[iter(slopes)] * size))
                    spreads = map(operator.sub, map(max, runs), map(min, runs))
                for at, width in enumerate(spreads):
                    heapq.heappush(heap, (-width, number, at))
                continue
            if number not in places:
                places[number] = self._places(number)
            if number in self._question.findings:
                state, full = self._question.findings[number], [0.0] * size
                full[state] = slopes[row]
                yield spread, number, places[number][row] - state, full
            else:
                start = row * size
                yield spread, number, places[number][start], slopes[
                    start : start + size
                ]


def _covarying(row: Sequence[float], slopes: Sequence[float]) -> list[float]:
    """Each entry's slope, less the others' in proportion, or equally if they are all 0."""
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
    """By adding, since subtracting an entry near 1 from the total would lose the rest."""
    before = itertools.accumulate(values, initial=0.0)
    after = list(itertools.accumulate(reversed(values[1:]), initial=0.0))
    return list(map(operator.add, before, reversed(after)))

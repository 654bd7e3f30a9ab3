"""Bounds at the vertices of each table's feasible set (section 8)"""

from __future__ import annotations

import math

from .algebra import wide_numbers
from .components import MAX_COMPONENTS, as_integers
from .formula import exact_number
from .fractional import FractionalProgram
from .lists import agreeing_positions, positions
from .polytope import is_affine, names_in, too_many_vertices
from .region import End
from .relevance import members
from .routes import routes_for
from .subdivision import least_ratio
from .vertex_grid import VertexGrid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from fractions import Fraction
    from typing import Any

    from .engine import Engine
    from .model import Question
    from .polytope import ExactPoint, Polynomial, Polytope
    from .region import Region
    from .routes import Route

# A table with more vertices is optimised row by row, if the other tables allow it.
FEW_VERTICES = 64
# Entries of tables that may be computed in fractions, over all vertices.
MAX_VERTEX_ENTRIES = 400_000


class VertexSearch:
    """The vertices of the tables that a target needs, if its bounds lie at them."""

    def __init__(
        self,
        engine: Engine,
        question: Question,
        route: Route,
        region: Region,
        inside: ExactPoint,
    ) -> None:
        self._engine, self._model, self._question = engine, engine.model, question
        self._route, self._inside = route, inside
        # The entries with parameters that agree with the findings, by position.
        self._entries: dict[int, dict[int, Polynomial]] = {}
        self._polytopes: dict[int, list[Polytope]] = {}
        self.applies = True
        owners: dict[str, int] = {}
        for number in sorted(members(route.tables & engine.router.graph.parametric)):
            table = self._model.tables[number]
            entries = self._entries[number] = {
                at: region.polynomial(table.entries[at])
                for at in self._agreeing(number)
                if at in table.entries
            }
            clusters = region.touching(set().union(*map(names_in, entries.values())))
            self._polytopes[number] = [p for c in clusters for p in c.polytopes]
            self.applies &= all(map(is_affine, entries.values())) and all(
                owners.setdefault(c.names[0], number) == number and not c.curves
                for c in clusters
            )

    def ends(self, target: int, state: int) -> tuple[End, End]:
        counts = {n: _vertex_count(some) for n, some in self._polytopes.items()}
        largest = max(counts, key=counts.__getitem__, default=None)
        if largest is not None and counts[largest] > FEW_VERTICES:
            others = {n: count for n, count in counts.items() if n != largest}
            work = math.prod(others.values()) * len(self._agreeing(largest))
            if work <= MAX_VERTEX_ENTRIES and self._can_list(others):
                return self._by_rows(largest, target, state)
        if not self._can_list(counts):
            varied = sum(count > 1 for count in counts.values())
            raise too_many_vertices(
                f"the answer depends on {varied} tables with ranges"
            )
        return self._at_every_vertex(target, state)

    def _at_every_vertex(self, target: int, state: int) -> tuple[End, End]:
        points = self._vertices(self._polytopes)
        grid = self._grid(self._route, points)
        values = grid.read(self._route, (target,))
        count = len(values) // self._model.sizes[target]
        runs = [values[at : at + count] for at in range(0, len(values), count)]
        tops = runs[state]
        with wide_numbers():
            bottoms = list(map(sum, zip(*runs)))
            if grid.error:
                ratios = {at: tops[at] / d for at, d in enumerate(bottoms) if d}
                found: list[Any] = [
                    f(ratios, key=ratios.__getitem__) for f in (min, max)
                ]
            else:
                sides = tops, [-top for top in tops]
                found = [least_ratio(side, bottoms, range(count))[1] for side in sides]
        low, high = (
            (_exactly(tops[at]) / _exactly(bottoms[at]), _combination(points, at))
            for at in found
        )
        return _widened(low, high, grid.error)

    def _by_rows(self, number: int, target: int, state: int) -> tuple[End, End]:
        """Propagate all tables but one. The answer is linear-fractional in that one."""
        model, router = self._model, self._engine.router
        table, findings = model.tables[number], self._question.findings
        hidden = tuple([axis for axis in table.scope if axis not in findings])
        scope = tuple(dict.fromkeys([target, *hidden]))
        rest = self._route.tables ^ 1 << number
        kept = tuple([axis for axis in scope if router.graph.mentions[axis] & rest])
        (route,) = routes_for(router, [(target, rest, kept)], self._question)
        points = self._vertices(n for n in self._polytopes if n != number)
        grid = self._grid(route, points)
        values = grid.read(route, kept)
        count = math.prod(map(len, points.values()))
        entries = [
            self._entries[number].get(at, {(): table.fractions[at]})
            for at in self._agreeing(number)
        ]
        program = FractionalProgram(entries, self._polytopes[number])
        # For each joint state of the target and the table's variables:
        places = [positions(s, scope, model.sizes) for s in ((target,), hidden, kept)]
        ends: list[Any] = [(exact_number(2), {})] * 2
        for vertex in range(count):
            weights = [[0] * len(entries), [0] * len(entries)]
            column = as_integers(values[vertex::count])
            for own, entry, place in zip(*places):
                weights[own != state][entry] += column[place]
            for side in (0, 1):
                better = program.below(ends[side][0], weights[side], weights[1 - side])
                if better:
                    ends[side] = better[0], _combination(points, vertex) | better[1]
        return _widened(ends[0], (1 - ends[1][0], ends[1][1]), grid.error)

    def _grid(self, route: Route, points: Mapping[int, list[ExactPoint]]) -> VertexGrid:
        """Parameters that the answer does not depend on keep their inner values."""
        whole = {}
        for number, vertices in points.items():
            names = self._model.tables[number].parameters
            inner = {name: self._inside[name] for name in names}
            whole[number] = [inner | vertex for vertex in vertices]
        return VertexGrid(self._engine, self._question, [route], whole)

    def _agreeing(self, number: int) -> list[int]:
        scope = self._model.tables[number].scope
        return agreeing_positions(scope, self._question.findings, self._model.sizes)

    def _can_list(self, counts: Mapping[int, float]) -> bool:
        tables = self._model.tables
        entries = sum(count * len(tables[n].entries) for n, count in counts.items())
        vertices = math.prod(counts.values())
        return vertices <= MAX_COMPONENTS and entries <= MAX_VERTEX_ENTRIES

    def _vertices(self, tables: Iterable[int]) -> dict[int, list[ExactPoint]]:
        vertices = {}
        for number in tables:
            points: list[ExactPoint] = [{}]
            for polytope in self._polytopes[number]:
                points = [p | vertex for p in points for vertex in polytope.vertices()]
            vertices[number] = points
        return vertices


def _vertex_count(polytopes: Iterable[Polytope]) -> float:
    count = 1.0
    for polytope in polytopes:
        count *= polytope.vertex_count()
        if count > MAX_COMPONENTS:
            return math.inf
    return count


def _combination(points: Mapping[int, list[ExactPoint]], position: int) -> ExactPoint:
    """The point at a position of the grid."""
    point: ExactPoint = {}
    for some in reversed([*points.values()]):
        position, at = divmod(position, len(some))
        point |= some[at]
    return point


def _exactly(value: Any) -> Fraction:
    top, bottom = value.as_integer_ratio()
    return exact_number(top) / int(bottom)


def _widened(
    low: tuple[Fraction, ExactPoint], high: tuple[Fraction, ExactPoint], error: Fraction
) -> tuple[End, End]:
    return (
        End(low[0] * (1 - error), low[0] * (1 + error), low[1]),
        End(min(high[0] * (1 + error), 1), high[0] * (1 - error), high[1]),
    )

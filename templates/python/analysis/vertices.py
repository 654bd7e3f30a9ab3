"""Bounds at the vertices of each table's feasible set (section 8)"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from decimal import localcontext
from fractions import Fraction
from typing import Any

from ..core.bits import _members
from ..core.numbers import _exact
from ..core.types import _WIDE
from ..engine.pruned import _Engine
from ..engine.routes import _Goal, _Pruning
from ..model.model import _agreeing, _positions
from ..symbolic.tables import _fractions
from .fractional import _FractionalProgram
from .grid import _MAX_COMPONENTS, _as_integers
from .polytope import (
    _ExactPoint,
    _is_affine,
    _names_in,
    _Polynomial,
    _Polytope,
    _too_many_vertices,
)
from .region import _End, _Region
from .subdivision import _least_ratio
from .vertex_grid import _VertexGrid

# A table with more vertices is optimised row by row, if the other tables allow it.
_FEW_VERTICES = 64
# Entries of tables that may be computed in fractions, over all vertices.
_MAX_VERTEX_ENTRIES = 400_000


class _VertexSearch:
    """The vertices of the tables that a target needs, if its bounds lie at them."""

    def __init__(
        self,
        engine: _Engine,
        pruning: _Pruning,
        region: _Region,
        inside: _ExactPoint,
    ) -> None:
        self._engine, self._model, self._pruning = engine, engine.model, pruning
        self._question, self._inside = pruning.question, inside
        ((self._target, self._query),) = pruning.queries.items()
        # The entries with parameters that agree with the findings, by position.
        self._entries: dict[int, dict[int, _Polynomial]] = {}
        self._polytopes: dict[int, list[_Polytope]] = {}
        self.applies = True
        owners: dict[str, int] = {}
        for table in sorted(
            self._model.parametric.keys() & _members(self._query.tables)
        ):
            varying = self._model.parametric[table].entries
            entries = self._entries[table] = {
                at: region.polynomial(varying[at])
                for at in self._agreeing(table)
                if at in varying
            }
            clusters = region.touching(set().union(*map(_names_in, entries.values())))
            self._polytopes[table] = [p for c in clusters for p in c.polytopes]
            self.applies &= all(map(_is_affine, entries.values())) and all(
                owners.setdefault(c.names[0], table) == table and not c.curves
                for c in clusters
            )

    def ends(self, state: int) -> tuple[_End, _End]:
        counts = {n: _vertex_count(some) for n, some in self._polytopes.items()}
        largest = max(counts, key=counts.__getitem__, default=None)
        if largest is not None and counts[largest] > _FEW_VERTICES:
            others = {n: count for n, count in counts.items() if n != largest}
            work = math.prod(others.values()) * len(self._agreeing(largest))
            if work <= _MAX_VERTEX_ENTRIES and self._can_list(others):
                return self._by_rows(largest, state)
        if not self._can_list(counts):
            varied = sum(count > 1 for count in counts.values())
            raise _too_many_vertices(
                f"the answer depends on {varied} tables with ranges"
            )
        return self._at_every_vertex(state)

    def _at_every_vertex(self, state: int) -> tuple[_End, _End]:
        points = self._vertices(self._polytopes)
        grid = self._grid(self._query, points)
        values = grid.read(grid.goals[0], (self._target,))
        count = len(values) // self._model.sizes[self._target]
        runs = [values[at : at + count] for at in range(0, len(values), count)]
        tops = runs[state]
        with localcontext(_WIDE):
            bottoms = list(map(sum, zip(*runs)))
            if grid.error:
                ratios = {at: tops[at] / d for at, d in enumerate(bottoms) if d}
                found: list[Any] = [
                    f(ratios, key=ratios.__getitem__) for f in (min, max)
                ]
            else:
                sides = tops, [-top for top in tops]
                found = [_least_ratio(side, bottoms, range(count))[1] for side in sides]
        low, high = (
            (_exactly(tops[at]) / _exactly(bottoms[at]), _combination(points, at))
            for at in found
        )
        return _widened(low, high, grid.error)

    def _by_rows(self, table: int, state: int) -> tuple[_End, _End]:
        """Propagate all tables but one. The answer is linear-fractional in that one."""
        model, question, target = self._model, self._question, self._target
        hidden = tuple(v for v in model.scopes[table] if v not in question.findings)
        scope = tuple(dict.fromkeys([target, *hidden]))
        rest = self._query.tables ^ 1 << table
        kept = tuple(v for v in scope if self._pruning.graph.mentioning[v] & rest)
        points = self._vertices(n for n in self._polytopes if n != table)
        grid = self._grid(_Goal(self._query.root, rest, kept), points)
        values = grid.read(grid.goals[0], kept)
        count = math.prod(map(len, points.values()))
        constants, entries = _fractions(model, table), []
        likelihood = question.likelihoods.get(table, [Fraction(1)])
        for at in self._agreeing(table):
            terms = self._entries[table].get(at, {(): constants[at]})
            weight = likelihood[at % len(likelihood)]
            entries.append({powers: size * weight for powers, size in terms.items()})
        program = _FractionalProgram(entries, self._polytopes[table])
        # For each joint state of the target and the table's variables:
        places = [_positions(s, scope, model.sizes) for s in ((target,), hidden, kept)]
        ends: list[Any] = [(_exact(2), {})] * 2
        for vertex in range(count):
            weights = [[0] * len(entries), [0] * len(entries)]
            column = _as_integers(values[vertex::count])
            for own, entry, place in zip(*places):
                weights[own != state][entry] += column[place]
            for side in (0, 1):
                better = program.below(ends[side][0], weights[side], weights[1 - side])
                if better:
                    ends[side] = better[0], _combination(points, vertex) | better[1]
        return _widened(ends[0], (1 - ends[1][0], ends[1][1]), grid.error)

    def _grid(
        self, query: _Goal, points: Mapping[int, list[_ExactPoint]]
    ) -> _VertexGrid:
        """Parameters that the answer does not depend on keep their inner values."""
        whole = {}
        for table, vertices in points.items():
            names = self._model.parametric[table].names
            inner = {name: self._inside[name] for name in names}
            whole[table] = [inner | vertex for vertex in vertices]
        return _VertexGrid(self._engine, self._pruning, [query], whole)

    def _agreeing(self, table: int) -> list[int]:
        return _agreeing(
            self._model.scopes[table], self._question.findings, self._model.sizes
        )

    def _can_list(self, counts: Mapping[int, float]) -> bool:
        tables = self._model.parametric
        entries = sum(count * len(tables[n].entries) for n, count in counts.items())
        vertices = math.prod(counts.values())
        return vertices <= _MAX_COMPONENTS and entries <= _MAX_VERTEX_ENTRIES

    def _vertices(self, tables: Iterable[int]) -> dict[int, list[_ExactPoint]]:
        vertices = {}
        for table in tables:
            points: list[_ExactPoint] = [{}]
            for polytope in self._polytopes[table]:
                points = [p | vertex for p in points for vertex in polytope.vertices()]
            vertices[table] = points
        return vertices


def _vertex_count(polytopes: Iterable[_Polytope]) -> float:
    count = 1.0
    for polytope in polytopes:
        count *= polytope.vertex_count()
        if count > _MAX_COMPONENTS:
            return math.inf
    return count


def _combination(points: Mapping[int, list[_ExactPoint]], position: int) -> _ExactPoint:
    """The point at a position of the grid."""
    point: _ExactPoint = {}
    for some in reversed([*points.values()]):
        position, at = divmod(position, len(some))
        point |= some[at]
    return point


def _exactly(value: Any) -> Fraction:
    top, bottom = value.as_integer_ratio()
    return _exact(top) / int(bottom)


def _widened(
    low: tuple[Fraction, _ExactPoint],
    high: tuple[Fraction, _ExactPoint],
    error: Fraction,
) -> tuple[_End, _End]:
    return (
        _End(low[0] * (1 - error), low[0] * (1 + error), low[1]),
        _End(min(high[0] * (1 + error), Fraction(1)), high[0] * (1 - error), high[1]),
    )

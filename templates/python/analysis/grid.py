"""Numeric propagation at every combination of a few points for each table"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from decimal import localcontext
from fractions import Fraction
from typing import Any

from ..core.bits import _members
from ..core.errors import TableTooLarge
from ..core.types import _ONE, _WIDE, _Scope, _Values
from ..engine.leaves import _NumericLeaves
from ..engine.passes import _Factor, _forward
from ..engine.pruned import _Engine
from ..engine.routes import _Goal, _Pruning, _RouteMessage
from ..engine.sizes import _check_size
from ..engine.underflow import _LEAST_TOTAL, _check_total, _safely
from ..expressions.expansion import _substituted
from ..symbolic.parameters import _terms_of
from ..symbolic.tables import _fractions

_MAX_COMPONENTS = 2**20


class _Grid:
    """Each table with points has an axis that numbers them.

    A message has only the axes of the tables behind it: the sharing of section 6.1.
    `points` covers every table with parameters that the queries use.
    """

    def __init__(
        self,
        engine: _Engine,
        pruning: _Pruning,
        queries: list[_Goal],
        points: Mapping[int, Sequence[_Values]],
    ) -> None:
        self._model, self._pruning = engine.model, pruning
        self._engine, self._question, self._points = engine, pruning.question, points
        self._sizes = {
            table: len(some) for table, some in points.items() if len(some) > 1
        }
        self._axes = {
            table: at for at, table in enumerate(self._sizes, len(self._model.names))
        }
        self._varied = sum(1 << table for table in self._sizes)
        self.goals, self._route = pruning.route(queries)
        for goal in self.goals:
            _check_components(self._count(goal))
        entries = sum(self._model.size(m.kept) * self._count(m) for m in self._route)
        _check_size(
            engine.leaves(False).algebra, entries, "propagating at all these points"
        )
        self._tables = {table: self._entries(table) for table in points}
        self._propagate()

    def tables_of(self, message: _RouteMessage) -> list[int]:
        """The tables with several points behind a message."""
        return sorted(_members(message.tables & self._varied))

    def read(self, goal: _RouteMessage, variables: _Scope) -> list[Any]:
        """Numbers over the variables and then the points of `tables_of`."""
        axes = [self._axes[table] for table in self.tables_of(goal)]
        factor = self._values[goal]
        with localcontext(_WIDE):
            if not set(goal.kept).issubset(variables):
                one = self._leaves.leaf(self._question, _ONE)
                factor = self._multiply(factor, one, variables)
            return self._leaves.algebra.flat(factor, (*variables, *axes))

    def _count(self, message: _RouteMessage) -> int:
        return math.prod([self._sizes[table] for table in self.tables_of(message)])

    def _entries(self, table: int) -> list[Fraction]:
        """Each entry at each point. A canonical point may make an entry negative."""
        points, varying = self._points[table], self._model.parametric[table].entries
        entries = []
        for position, constant in enumerate(_fractions(self._model, table)):
            if position in varying:
                terms = _terms_of(varying[position].text)
                entries += [
                    _substituted(terms, one).get((), Fraction(0)) for one in points
                ]
            else:
                entries += [constant] * len(points)
        return entries

    def _propagate(self) -> None:
        def attempt(wide: bool) -> None:
            self._run(self._engine.new_leaves(wide, list(self._sizes.values())))
            if not wide and self._may_underflow():
                for goal in self.goals:
                    _check_total(self._least_total(goal))

        _safely(attempt)

    def _run(self, leaves: _NumericLeaves) -> None:
        self._leaves = leaves
        for table, entries in self._tables.items():
            axis = (self._axes[table],) if table in self._axes else ()
            scope = self._model.scopes[table] + axis
            leaves.known[table] = leaves.factor(scope, entries)

        def leaf(message: _RouteMessage) -> _Factor:
            return leaves.leaf(self._question, message.table)

        self._values = _forward(self._route, leaf, self._multiply, {})

    def _multiply(self, left: _Factor, right: _Factor, kept: _Scope) -> _Factor:
        axes = [a for a in left.scope + right.scope if a >= len(self._model.names)]
        return self._leaves.algebra.multiply(left, right, (*kept, *axes))

    def _may_underflow(self) -> bool:
        """Unless it may, a sum of 0 is truly 0, as is common where parameters are 0."""
        least = 1.0
        for message, sides in self._route.items():
            if not sides:
                factor = self._values[message]
                entries = self._leaves.algebra.flat(factor, factor.scope)
                least *= min(filter(None, map(abs, entries)), default=1.0)
        return least < _LEAST_TOTAL**2 or bool(self._question.likelihoods)

    def _least_total(self, goal: _RouteMessage) -> Any:
        return min(map(abs, self.read(goal, ())))


def _as_integers(values: Iterable[Any]) -> list[int]:
    """Numbers of any kind, times their common denominator."""
    ratios = [value.as_integer_ratio() for value in values]
    scale = math.lcm(*{bottom for _, bottom in ratios})
    return [top * (scale // bottom) for top, bottom in ratios]


def _check_components(count: int) -> None:
    if count > _MAX_COMPONENTS:
        raise TableTooLarge(
            f"too many components: about 2**{count.bit_length() - 1}, and the limit is "
            f"{_MAX_COMPONENTS:,}; ask for fewer targets, or use fewer parameters"
        )

"""Propagation at the vertices: in integers where that is cheap, or else in floats"""

from __future__ import annotations

from .components import GridPropagation, as_integers, entries_at
from .formula import exact_number
from .lists import ListAlgebra
from .rescaling import SAFE_SUM

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from fractions import Fraction
    from typing import Any

    from .algebra import Factor
    from .circuit import Scope
    from .engine import Engine
    from .routes import Route
    from .tables import Point

MAX_EXACT_MULTIPLICATIONS = 500_000
# Making an entry exact takes about as long as this many multiplications.
_EXACT_ENTRY_COST = 20


class IntegerAlgebra(ListAlgebra):
    """Each table times a common denominator, which cancels out of any marginal."""

    def factor(self, scope: Scope, values: Sequence[Any]) -> Factor:
        return scope, as_integers(values)

    def entries(self, number: int, point: Point) -> Sequence[Any]:
        return self.model.tables[number].fractions


class VertexGrid(GridPropagation):
    """No entry is negative, so each result is within a small factor of the truth."""

    # The largest relative error of a quotient of sums of the results.
    error: Fraction

    def _propagate(self, engine: Engine, routes: Sequence[Route]) -> None:
        cost = roundings = 0
        for route in self._order:
            if route.sides is None:
                cost += _EXACT_ENTRY_COST * engine.floats.size(route.kept)
                roundings += 4
            else:
                axes = route.sides[0].kept | route.sides[1].kept
                cost += engine.floats.size(axes) * self._count(route)
                roundings += 2 + engine.floats.size(axes - route.kept)
        self._exact = cost <= MAX_EXACT_MULTIPLICATIONS
        if self._exact:
            self.error = exact_number(0)
            self._run(IntegerAlgebra)
        else:
            roundings += max(self._model.sizes) + 4
            self.error = exact_number(roundings) / 2**50
            super()._propagate(engine, routes)

    def _entries(self, number: int) -> list[Any]:
        table = self._model.tables[number]
        constants = table.fractions if self._exact else table.unrounded
        # Fixed values may leave an entry below 0 by a rounding error.
        return [max(e, 0) for e in entries_at(table, constants, self._points[number])]

    def _is_doubtful(self, route: Route) -> bool:
        """Any one result may be all that is left at some vertex."""
        return bool(self._algebra.smallest(self._values[route]) < SAFE_SUM)

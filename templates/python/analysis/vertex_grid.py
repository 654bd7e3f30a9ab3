"""Propagation at the vertices: in integers where that is cheap, or else in floats"""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ..algebras.lists import _Lists
from ..core.types import _Scope, _Values
from ..engine.leaves import _NumericLeaves
from ..engine.passes import _Factor
from ..engine.routes import _RouteMessage
from ..symbolic.tables import _fractions
from .grid import _as_integers, _Grid

_MAX_EXACT_MULTIPLICATIONS = 500_000
# Making an entry exact takes about as long as this many multiplications.
_EXACT_ENTRY_COST = 20


class _IntegerLeaves(_NumericLeaves):
    """Each table times a common denominator, which cancels out of any marginal."""

    def table(self, table: int, values: _Values) -> _Factor:
        scope = self.model.scopes[table]
        return self.known.get(table) or self.factor(
            scope, _fractions(self.model, table)
        )

    def factor(self, scope: _Scope, numbers: Sequence[Decimal | Fraction]) -> _Factor:
        return _Factor(scope, _as_integers(numbers))


class _VertexGrid(_Grid):
    """No entry is negative, so each result is within a small factor of the truth."""

    # The largest relative error of a quotient of sums of the results.
    error = Fraction(0)

    def _propagate(self) -> None:
        cost, roundings, size = 0, max(self._model.sizes) + 4, self._model.size
        for message, sides in self._route.items():
            variables = {variable for side in sides for variable in side.kept}
            if sides:
                cost += size(variables) * self._count(message)
                roundings += 2 + size(variables.difference(message.kept))
            else:
                cost += _EXACT_ENTRY_COST * size(message.kept)
                roundings += 4
        if cost <= _MAX_EXACT_MULTIPLICATIONS:
            algebra = _Lists([*self._model.sizes, *self._sizes.values()])
            self._run(_IntegerLeaves(self._model, algebra, False))
        else:
            self.error = Fraction(roundings, 2**50)
            super()._propagate()

    def _entries(self, table: int) -> list[Fraction]:
        # Fixed values may leave an entry below 0 by a rounding error.
        return [max(entry, Fraction(0)) for entry in super()._entries(table)]

    def _least_total(self, goal: _RouteMessage) -> Any:
        """Any one result may be all that is left at some vertex."""
        return min(self.read(goal, goal.kept))

"""Arrays of floats and of wide numbers, behind one interface."""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from propagen.templates.python.algebras.arrays import _Arrays
from propagen.templates.python.algebras.matrices import _arranged
from propagen.templates.python.algebras.wide import (
    _narrow,
    _wide_log,
    _WideArrays,
    _widen,
)
from propagen.templates.python.engine.passes import _Factor
from propagen.templates.python.engine.underflow import _LEAST_TOTAL, _safely

Factor = _Factor
Axes = tuple[Any, ...]
Result = TypeVar("Result")


class NumericAlgebra:
    """Floats. `WIDE` has the same methods, so one function can run in either."""

    is_wide = False
    _arrays = _Arrays({})

    def table(self, axes: Axes, floats: ArrayLike) -> Factor:
        return Factor(axes, np.asarray(floats, float))

    def from_decimals(
        self, axes: Axes, shape: Iterable[int], numbers: Iterable[Decimal]
    ) -> Factor:
        """For entries that may be too small for a float."""
        return type(self._arrays)(dict(zip(axes, shape))).stored(axes, numbers)

    def multiply(self, left: Factor, right: Factor, kept: Axes) -> Factor:
        """Summed over the axes that are not kept. The result has an order of its own."""
        return self._arrays.multiply(left, right, kept)

    def summed(self, factor: Factor, kept: Axes = ()) -> Factor:
        return self.multiply(factor, self.table((), 1.0), kept)

    def select(self, factor: Factor, positions: Mapping[Any, int]) -> Factor:
        """The slice at these positions, without their axes."""
        return self._arrays.select(factor, positions)

    def reciprocal(self, factor: Factor) -> Factor:
        """With 0 where the factor is 0."""
        entries = np.asarray(factor.entries)
        return Factor(factor.scope, 1 / np.where(entries, entries, np.inf))

    def floats(self, factor: Factor, order: Axes = ()) -> NDArray[np.float64]:
        """With its axes in this order, and of length 1 for those that it lacks."""
        return np.asarray(_arranged(factor, order))

    def logs(self, factor: Factor, order: Axes = ()) -> NDArray[np.float64]:
        with np.errstate(divide="ignore"):
            return np.log(self.floats(factor, order))

    def doubtful(self, totals: Factor, order: Axes = ()) -> NDArray[np.bool_]:
        """Where these sums of products of numbers up to 1 need the wide rerun."""
        return np.asarray(self.floats(totals, order) < _LEAST_TOTAL)

    def check(self, totals: Factor) -> None:
        """Under `safely`, starts the wide rerun if any of these totals is doubtful."""
        if self.doubtful(totals, totals.scope).any():
            raise FloatingPointError


class _WideAlgebra(NumericAlgebra):
    is_wide = True
    _arrays = _WideArrays({})

    def table(self, axes: Axes, floats: ArrayLike) -> Factor:
        return Factor(axes, _widen(np.asarray(floats, float)))

    def reciprocal(self, factor: Factor) -> Factor:
        mantissas, exponents = factor.entries
        inverse = 1 / np.where(mantissas, mantissas, np.inf)
        return Factor(factor.scope, _widen(inverse, -exponents))

    def floats(self, factor: Factor, order: Axes = ()) -> NDArray[np.float64]:
        return _narrow(*_arranged(factor, order))

    def logs(self, factor: Factor, order: Axes = ()) -> NDArray[np.float64]:
        return _wide_log(_arranged(factor, order))

    def doubtful(self, totals: Factor, order: Axes = ()) -> NDArray[np.bool_]:
        return np.zeros(_arranged(totals, order).shape[1:], bool)


FLOATS: NumericAlgebra = NumericAlgebra()
WIDE: NumericAlgebra = _WideAlgebra()


def safely(attempt: Callable[[NumericAlgebra], Result]) -> Result:
    """Runs it in floats, and again in wide numbers if its `check` fails."""
    return _safely(lambda wide: attempt(WIDE if wide else FLOATS))

"""What `Computation` needs for NumPy arrays. Only this file imports NumPy."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from propagen.expressions.parsing import to_postfix
from propagen.expressions.shapes import reshaped
from propagen.expressions.tree import Expression, names_in
from propagen.templates.python.expressions.arrays import (
    _ARRAY_TOLERANCE,
    _bounded_array,
    _mended,
)
from propagen.templates.python.expressions.bounded import _Bounded
from propagen.templates.python.expressions.calculation import _NOISE, _Calculation
from propagen.templates.python.expressions.derived import _RealCalculation

# Below 1/2, the terms after these are under 1e-20 of the first.
_MEAN_SERIES = [0, *((-1) ** (k + 1) / math.factorial(k + 1) for k in range(1, 18))]


def computed_array(
    calculation: _Calculation,
    points: Mapping[str, Any],
    at_point: Callable[..., float],
    least: float,
) -> Any:
    """`at_point` decides where floats are in doubt, or give less than `least`."""

    def or_nan(point: Mapping[str, Any]) -> float:
        try:
            return at_point(point)
        except ValueError:
            return math.nan

    found = bounded_array(calculation, points)
    with np.errstate(all="ignore"):
        is_right = found.is_within(_ARRAY_TOLERANCE)
        is_below = is_right & (found.value < least - _NOISE)
        is_right &= found.value >= least
    own = {name: points[name] for name in calculation.names}
    values = np.where(is_below, np.nan, found.value)
    return _mended(values, is_right | is_below, own, or_nan)


def bounded_array(calculation: _Calculation, points: Mapping[str, Any]) -> _Bounded:
    with np.errstate(all="ignore"):
        return _bounded_array(calculation, points)


def reshaped_calculation(expression: Expression) -> _Calculation:
    """For arrays only, with the differences of reliability models respelt."""
    calculation = _Reshaped("", to_postfix(reshaped(expression)))
    calculation.names = list(names_in(expression))
    return calculation


class _Reshaped(_RealCalculation):
    def operations(self, library: Any) -> Mapping[str, Callable[..., Any]]:
        return {**super().operations(library), "mean_failure(": _mean_failure}


def _mean_failure(operand: _Bounded) -> _Bounded:
    x, error = operand.value, operand.error
    series = np.polynomial.polynomial.polyval(x, _MEAN_SERIES)
    value = np.where(abs(x) < 0.5, series, 1 + np.expm1(-x) / x)
    slope = np.exp(np.maximum(error - x, 0)) / np.maximum(x - error, 1) ** 2
    return operand.rounded(value, slope * error + 2**-49 * abs(value))

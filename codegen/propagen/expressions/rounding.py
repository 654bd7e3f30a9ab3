"""Expressions over NumPy arrays, with a bound on what rounding has done to each value."""

import math
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from propagen.expressions.tree import Expression, Operation, fold

_ROUNDING = 2.0**-52
# Below 1/2, the terms after these are under 1e-20 of the first.
_MEAN_SERIES = [0, *((-1) ** (k + 1) / math.factorial(k + 1) for k in range(1, 18))]


class Rounded(NamedTuple):
    value: Any
    error: Any

    def is_within(self, share: float) -> Any:
        return np.isfinite(self.value) & (self.error <= share * abs(self.value))


def rounded(expression: Expression, values: Mapping[str, Rounded]) -> Rounded:
    def constant(value: Decimal) -> Rounded:
        number = np.float64(value)
        return Rounded(number, _ROUNDING * number * (Decimal(number) != value))

    with np.errstate(all="ignore"):
        return fold(expression, constant, values.__getitem__, _step)


def _step(operation: Operation, operands: list[Rounded]) -> Rounded:
    value, inherited = _unrounded(operation, operands)
    return Rounded(value, inherited + _ROUNDING * abs(value))


def _unrounded(operation: Operation, operands: list[Rounded]) -> Rounded:
    (x, dx), (y, dy) = operands[0], operands[-1]
    match operation:
        case "add":
            return Rounded(x + y, dx + dy)
        case "subtract":
            return Rounded(x - y, dx + dy)
        case "negate":
            return Rounded(-x, dx)
        case "multiply":
            return Rounded(x * y, abs(x) * dy + abs(y) * dx + dx * dy)
        case "divide":
            return Rounded(x / y, (dx + abs(x / y) * dy) / np.maximum(abs(y) - dy, 0))
        case "exp":
            return Rounded(np.exp(x), np.exp(x) * np.expm1(dx))
        case "expm1":
            return Rounded(np.expm1(x), np.exp(x) * np.expm1(dx))
        case "log":
            return Rounded(np.log(x), -np.log1p(-dx / x))
        case "log1p":
            return Rounded(np.log1p(x), -np.log1p(-dx / (1 + x)))
        case "power":
            drift = -np.log1p(-dx / abs(x))
            growth = abs(y) * drift + dy * (abs(np.log(abs(x))) + drift)
            return Rounded(x**y, abs(x**y) * np.expm1(growth))
        case "any_of":
            rate = _step("log1p", [Rounded(-x, dx)])
            value, error = _step("expm1", [_step("multiply", [operands[1], rate])])
            return Rounded(-value, error)
        case "mean_failure":
            series = np.polynomial.polynomial.polyval(x, _MEAN_SERIES)
            value = np.where(abs(x) < 0.5, series, 1 + np.expm1(-x) / x)
            slope = np.exp(np.maximum(dx - x, 0)) / np.maximum(x - dx, 1) ** 2
            return Rounded(value, slope * dx + 8 * _ROUNDING * abs(value))
    raise AssertionError(f"no formula holds {operation}")

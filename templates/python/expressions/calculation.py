"""Entries with parameters"""

from __future__ import annotations

import functools
import math
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ..core.numbers import _exact, _to_decimal, _to_float
from ..core.types import _Values
from .bounded import _Bounded
from .postfix import _OPERATORS, _evaluate, _numbers, _Operations, _parse, _Postfix

_NOISE = 1e-13  # No entry further below 0 is put down to rounding.


class _Calculation:
    """A polynomial as it is written, such as `1 - 0.99*(1 - p)**60`.

    Floats give its value where their error is small enough, and fractions elsewhere.
    `postfix` may give an equal expression to compute in its place.
    """

    TOLERANCE = 1e-12

    def __init__(self, text: str, postfix: _Postfix = ()) -> None:
        self.text = text
        self.postfix = postfix or _parse(text)
        self.names = sorted(set(filter(str.isidentifier, self.postfix)))
        self.numbers = _numbers(self.postfix)
        self._operations = self.operations(math)

    def operations(self, library: Any) -> _Operations:
        """Those on bounded numbers. `library` is `math` or `numpy`."""
        return _OPERATORS

    @functools.cached_property
    def _floats(self) -> dict[str, _Bounded]:
        return {token: _Bounded.of(number) for token, number in self.numbers.items()}

    def bounded(self, point: _Values) -> _Bounded:
        try:
            leaves = self._floats.copy()
            for name in self.names:
                leaves[name] = _Bounded.of(point[name])
            found: _Bounded = _evaluate(self.postfix, leaves, self._operations)
        except (ArithmeticError, ValueError):
            return _Bounded(math.nan, math.inf)
        return found

    def exact(self, point: _Values) -> Fraction:
        leaves = self.numbers | {name: _exact(point[name]) for name in self.names}
        return Fraction(_evaluate(self.postfix, leaves))

    def precise(self, point: _Values) -> Decimal:
        """With all of a float's digits, however small it is."""
        return _to_decimal(self.exact(point))

    def value(self, point: _Values) -> float:
        """Of either sign, as a derivative may be."""
        found = self.bounded(point)
        if found.is_within(self.TOLERANCE):
            return float(found.value)
        return float(self.precise(point))

    def probability(self, point: _Values) -> float:
        """An entry's value, which is 0 only if the entry is."""
        found = self.bounded(point)
        if found.is_within(self.TOLERANCE) and found.value >= 0:
            return abs(float(found.value))
        return _to_float(self.wide_probability(point))

    def wide_probability(self, point: _Values) -> Decimal:
        """A negative entry is refused, unless rounding its parameters explains it."""
        value = self.precise(point)
        if value > 0:
            return value
        if not value or -float(value) <= min(_NOISE, 10 * self.bounded(point).error):
            return Decimal(0)
        raise self.refusal("is negative", point)

    def refusal(self, problem: str, point: _Values) -> ValueError:
        at = ", ".join(f"{name}={float(point[name])}" for name in self.names)
        return ValueError(f"{self.text} {problem} at {at}")

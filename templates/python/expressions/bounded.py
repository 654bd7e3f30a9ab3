"""Floats that know how wrong they may be"""

from __future__ import annotations

from typing import Any


class _Bounded:
    """A float, or an array of them, and a bound on its error."""

    __slots__ = ("error", "value")
    UNDERFLOW: Any = 1e-300  # More than a product can lose by being too small.

    def __init__(self, value: Any, error: Any) -> None:
        self.value, self.error = value, error

    @classmethod
    def of(cls, number: Any) -> _Bounded:
        """A float stands for its shortest decimal, which it may miss by a rounding."""
        value = number * 1.0
        is_rounded = (number != 0) & (number != 1)
        return cls(value, (2**-53 * abs(value) + cls.UNDERFLOW) * is_rounded)

    def rounded(self, value: Any, error: Any) -> _Bounded:
        """The result of an operation, given the error that its operands cause."""
        return _Bounded(value, error + 2**-53 * abs(value))

    def is_within(self, share: Any) -> Any:
        # Unlike a comparison of the two sides, this is false if both are infinite.
        return self.error - share * abs(self.value) <= 0

    def most(self) -> Any:
        return abs(self.value) + self.error

    def least(self) -> Any:
        """The smallest size that it may have. Arrays have no `max(gap, 0)`."""
        gap = abs(self.value) - self.error
        return (gap + abs(gap)) / 2

    def __neg__(self) -> _Bounded:
        return type(self)(-self.value, self.error)

    def __add__(self, other: _Bounded) -> _Bounded:
        return self.rounded(self.value + other.value, self.error + other.error)

    def __sub__(self, other: _Bounded) -> _Bounded:
        return self.rounded(self.value - other.value, self.error + other.error)

    def __mul__(self, other: _Bounded) -> _Bounded:
        left, right = self.most(), other.most()
        error = self.error * right + other.error * left
        lost = self.UNDERFLOW * ((left > 0) & (right > 0))
        return self.rounded(self.value * other.value, error + lost)

    def __truediv__(self, other: _Bounded) -> _Bounded:
        value = self.value / other.value
        error = (self.error + other.error * abs(value)) / other.least()
        return self.rounded(value, error + self.UNDERFLOW * (self.most() > 0))

    def __pow__(self, whole: _Bounded) -> _Bounded:
        slope = whole.value * self.most() ** (whole.value - 1)
        lost = self.UNDERFLOW * (self.most() > 0)
        return self.rounded(self.value**whole.value, slope * self.error + lost)

"""The functions that derived parameters may hold, with bounds on their errors"""

from __future__ import annotations

import decimal
from collections.abc import Callable
from decimal import Decimal
from types import SimpleNamespace
from typing import Any

from ..core.numbers import _exact
from ..core.types import _WIDE
from .bounded import _Bounded
from .postfix import _OPERATORS, _Operations


class _Functions:
    """In floats. `library` is `math`, or `numpy` for arrays."""

    def __init__(self, library: Any) -> None:
        self.library = library
        self.operations: _Operations = {
            **_OPERATORS,
            "**": self.power,
            "exp(": self.exp,
            "log(": self.log,
            "expm1(": self.expm1,
            "log1p(": self.log1p,
            "any_of(": self.any_of,
        }

    def power(self, x: _Bounded, y: _Bounded) -> _Bounded:
        value = x.value**y.value
        if type(value) is complex:
            raise ValueError("a root of a negative number")
        slope = abs(y.value) * (x.most() ** (y.value - 1) + x.least() ** (y.value - 1))
        growth = abs(value * self.library.log(x.most() + x.UNDERFLOW))
        lost = x.UNDERFLOW * (x.most() > 0)
        return x.rounded(value, slope * x.error + growth * y.error + lost)

    def exp(self, x: _Bounded) -> _Bounded:
        error = x.error * self.library.exp(x.value + x.error)
        return x.rounded(self.library.exp(x.value), error + x.UNDERFLOW)

    def log(self, x: _Bounded) -> _Bounded:
        return x.rounded(self.library.log(x.value), x.error / x.least())

    def expm1(self, x: _Bounded) -> _Bounded:
        """exp(x) - 1"""
        error = x.error * self.library.exp(x.value + x.error)
        return x.rounded(self.library.expm1(x.value), error)

    def log1p(self, x: _Bounded) -> _Bounded:
        """log(1 + x)"""
        return x.rounded(self.library.log1p(x.value), x.error / (x.of(1) + x).least())

    def any_of(self, p: _Bounded, count: _Bounded) -> _Bounded:
        """1 - (1 - p)**count"""
        return -self.expm1(count * self.log1p(-p))


class _BoundedDecimal(_Bounded):
    """With as many digits as the current context has."""

    UNDERFLOW = 0

    @classmethod
    def of(cls, number: Any) -> _Bounded:
        top, bottom = _exact(number).as_integer_ratio()
        return cls(0, 0).rounded(Decimal(top) / bottom, Decimal(0))

    def rounded(self, value: Any, error: Any) -> _Bounded:
        context = decimal.getcontext()
        if context.flags[decimal.Inexact]:
            error += abs(value).scaleb(1 - context.prec)
        context.clear_flags()
        return _BoundedDecimal(value, error)


class _DecimalFunctions(_Functions):
    def __init__(self) -> None:
        super().__init__(SimpleNamespace(exp=Decimal.exp, log=Decimal.ln))

    def power(self, x: _Bounded, y: _Bounded) -> _Bounded:
        if not y.most():
            return x.of(1)
        if not x.least() and y.value > y.error:
            return x.rounded(Decimal(0), x.most() ** y.least())
        return super().power(x, y)

    def expm1(self, x: _Bounded) -> _Bounded:
        return self.exp(x) - x.of(1)

    def log1p(self, x: _Bounded) -> _Bounded:
        return self.log(x.of(1) + x)

    def any_of(self, p: _Bounded, count: _Bounded) -> _Bounded:
        return p.of(1) - self.power(p.of(1) - p, count)


def _settled(compute: Callable[[], _Bounded]) -> Decimal:
    """With more and more digits, until the error is small. NaN if it never is."""
    for digits in (40, 120, 400, 1200):
        context = decimal.Context(digits, Emin=_WIDE.Emin, Emax=_WIDE.Emax, traps=[])
        with decimal.localcontext(context):
            found = compute()
            if found.is_within(Decimal("1e-20")):
                return Decimal(found.value)
    with decimal.localcontext(_WIDE):
        is_zero = not found.least() and found.error < Decimal("1e-330")
    return Decimal(0 if is_zero else "NaN")

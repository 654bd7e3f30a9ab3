"""Interval arithmetic in decimals, always rounded outwards."""

import decimal
import itertools
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from propagen import limits
from propagen.errors import InputError
from propagen.expressions.accuracy import rest_of_share
from propagen.expressions.tree import Constant, Expression, Name, Operation


class Interval(NamedTuple):
    low: Decimal
    high: Decimal


# Enough digits to hold 1 - x for every x that a float can hold.
_DIGITS = 400
# exp and log are slow at that length, and need only carry the digits of their argument.
_FUNCTION_DIGITS = 40
_EXPONENT = 10**8
_DOWN = decimal.Context(_DIGITS, decimal.ROUND_FLOOR, -_EXPONENT, _EXPONENT, traps=[])
_UP = decimal.Context(_DIGITS, decimal.ROUND_CEILING, -_EXPONENT, _EXPONENT, traps=[])

_ZERO, _INFINITY = Decimal(0), Decimal("Infinity")
_ONE = Interval(Decimal(1), Decimal(1))


def enclose(expression: Expression, ranges: Mapping[str, tuple[Any, Any]]) -> Interval:
    """An interval that holds every value that the expression has over the ranges.

    It is tight if each parameter occurs once, or twice as in `a / (a + b)`, and tends to
    that as the ranges shrink. An end is infinite where there is a pole.
    """
    if isinstance(expression, Constant):
        return Interval(expression.value, expression.value)
    if isinstance(expression, Name):
        low, high = map(Fraction, ranges[expression.name])
        return Interval(
            _DOWN.divide(low.numerator, low.denominator),
            _UP.divide(high.numerator, high.denominator),
        )
    if rest := rest_of_share(expression):
        return _share(enclose(expression.operands[0], ranges), enclose(rest, ranges))
    operands = (enclose(operand, ranges) for operand in expression.operands)
    return _OPERATIONS[expression.operation](*operands)


def _share(part: Interval, rest: Interval) -> Interval:
    if part.low >= 0 and rest.low >= 0 and part.high:
        return quotient(_ONE, _add(_ONE, quotient(rest, part)))
    return quotient(part, _add(part, rest))


def _add(x: Interval, y: Interval) -> Interval:
    return Interval(_DOWN.add(x.low, y.low), _UP.add(x.high, y.high))


def _negate(x: Interval) -> Interval:
    return Interval(x.high.copy_negate(), x.low.copy_negate())


def _subtract(x: Interval, y: Interval) -> Interval:
    return _add(x, _negate(y))


def _multiply(x: Interval, y: Interval) -> Interval:
    # Zero times an infinite end is zero, since no value is infinite itself.
    pairs = [(a, b) if a and b else (_ZERO, _ZERO) for a, b in itertools.product(x, y)]
    return Interval(
        min(_DOWN.multiply(a, b) for a, b in pairs),
        max(_UP.multiply(a, b) for a, b in pairs),
    )


def quotient(x: Interval, y: Interval) -> Interval:
    if y.low == y.high == 0:
        raise InputError("it divides by zero")
    if y.low < 0 < y.high:
        return _multiply(x, Interval(_INFINITY.copy_negate(), _INFINITY))
    if y.high <= 0:
        return _negate(quotient(x, _negate(y)))
    largest = _UP.divide(1, y.low) if y.low else _INFINITY
    return _multiply(x, Interval(_DOWN.divide(1, y.high), largest))


def _increasing(
    function: Callable[[decimal.Context, Decimal], Decimal], x: Interval
) -> Interval:
    """Decimal's exp and ln round to the nearest, whatever the context says."""

    def at(end: Decimal, outwards: Callable[..., Decimal]) -> Decimal:
        context = _DOWN.copy()
        context.prec = _FUNCTION_DIGITS + min(max(-end.adjusted(), 0), _DIGITS)
        context.clear_flags()
        value = function(context, end)
        return outwards(context, value) if context.flags[decimal.Inexact] else value

    return Interval(
        at(x.low, decimal.Context.next_minus), at(x.high, decimal.Context.next_plus)
    )


def _exp(x: Interval) -> Interval:
    low, high = _increasing(decimal.Context.exp, x)
    return Interval(max(low, _ZERO), high)


def _log(x: Interval) -> Interval:
    if x.high <= 0:
        raise InputError("it takes the logarithm of a number that is not positive")
    return _increasing(decimal.Context.ln, Interval(max(x.low, _ZERO), x.high))


def _power(x: Interval, y: Interval) -> Interval:
    whole = y.low == y.high == y.low.to_integral_value()
    if whole and y.low.copy_abs() <= limits.MAX_EXPRESSION_DEGREE:
        return _whole_power(x, int(y.low))
    if x.low == x.high == 0 and y.low > 0:
        return x
    if x.low >= 0:
        return _exp(_multiply(y, _log(x)))
    if x.high < 0 and not whole and y.low == y.high:
        raise InputError("it takes a root of a negative number")
    if y.low == y.high and not whole:
        return _power(Interval(_ZERO, x.high), y)
    # A negative base has powers of either sign.
    largest = _power(Interval(_ZERO, max(end.copy_abs() for end in x)), y).high
    return Interval(largest.copy_negate(), largest)


def _whole_power(x: Interval, exponent: int) -> Interval:
    if exponent < 0:
        return quotient(_ONE, _whole_power(x, -exponent))
    points = [*x, _ZERO] if x.low < 0 < x.high else x
    powers = [_by_squaring(Interval(point, point), exponent) for point in points]
    return Interval(min(p.low for p in powers), max(p.high for p in powers))


def _by_squaring(x: Interval, exponent: int) -> Interval:
    if exponent < 2:
        return x if exponent else _ONE
    even = _by_squaring(_multiply(x, x), exponent // 2)
    return _multiply(even, x) if exponent % 2 else even


def _mean_failure(x: Interval) -> Interval:
    """It increases, and is x/2 - x**2/6 + ... near 0."""

    def at(end: Decimal) -> Interval:
        point = Interval(end, end)
        if end.is_infinite():
            return _ONE if end > 0 else point
        if end.copy_abs() < Decimal("1e-25"):
            half = _multiply(point, Interval(Decimal("0.5"), Decimal("0.5")))
            return _subtract(half, Interval(_ZERO, _UP.multiply(end, end)))
        return _add(_ONE, quotient(_subtract(_exp(_negate(point)), _ONE), point))

    return Interval(at(x.low).low, at(x.high).high)


_OPERATIONS: Mapping[Operation, Callable[..., Interval]] = {
    "add": _add,
    "subtract": _subtract,
    "multiply": _multiply,
    "divide": quotient,
    "negate": _negate,
    "power": _power,
    "exp": _exp,
    "log": _log,
    "expm1": lambda x: _subtract(_exp(x), _ONE),
    "log1p": lambda x: _log(_add(_ONE, x)),
    "mean_failure": _mean_failure,
    "any_of": lambda p, n: _subtract(_ONE, _power(_subtract(_ONE, p), n)),
}

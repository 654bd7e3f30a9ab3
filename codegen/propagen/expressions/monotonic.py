"""Enclosures that stay close where a parameter occurs on both sides of a difference.

Where a derivative keeps its sign, the extremes lie at the ends of that parameter's range.
The derivative may cancel too, and is then enclosed in the same way.
"""

import functools
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from propagen.errors import InputError
from propagen.expressions.accuracy import rest_of_share
from propagen.expressions.derivatives import derivative, times
from propagen.expressions.intervals import Interval, enclose, quotient
from propagen.expressions.shapes import (
    UnorderedProduct,
    product_of,
    reshaped,
    without_total_rate,
)
from propagen.expressions.tree import (
    ONE,
    Call,
    Expression,
    Name,
    Operation,
    call,
    fold,
    names_in,
    substituted,
)

Ranges = Mapping[str, tuple[Any, Any]]

_HIGHEST_DERIVATIVE = 4
# The numbers, names and operations that the derivatives of one enclosure may have.
_MOST_STEPS = 3_000
_LARGEST_FORMULA = 300


class Enclosure:
    def __init__(self, expression: Expression) -> None:
        self._original = self._expression = expression
        self._fraction: tuple[Expression, Expression] | None = None
        # How many numbers, names and operations it has enclosed in search of signs.
        self.steps = 0
        self._derivative = functools.cache(derivative)
        self._other_form, self._last_step = expression, 0
        # Parameters that stand for a product, such as rate*t, and those products.
        self._products: dict[str, Expression] = {}
        if _size(expression) <= _LARGEST_FORMULA and _repeats_a_name(expression):
            merged, self._products = _merged(expression)
            self._expression = reshaped(merged)
            self._other_form = without_total_rate(self._expression)
            # Only the rest to 1 may have a known shape, as for (1 - exp(-x))/x.
            rest = reshaped(call("subtract", ONE, merged))
            if _repeats_a_name(self._other_form) and not _repeats_a_name(rest):
                self._other_form = call("subtract", ONE, rest)
            if _repeats_a_name(self._expression):
                self._fraction = _fraction(merged)

    def over(self, ranges: Ranges) -> Interval:
        products = {name: enclose(p, ranges) for name, p in self._products.items()}
        if not all(end.is_finite() for ends in products.values() for end in ends):
            return enclose(self._original, ranges)
        ranges = {**ranges, **products}
        found = enclose(self._expression, ranges)
        if self._other_form != self._expression:
            found = _common(found, self._enclosed(self._other_form, ranges))
        if self._fraction and any(low != high for low, high in ranges.values()):
            self._last_step = self.steps + _MOST_STEPS
            # A derivative or a corner may have no value.
            with suppress(InputError):
                top, bottom = (
                    self._by_signs(part, ranges, _HIGHEST_DERIVATIVE)
                    for part in self._fraction
                )
                return _common(found, quotient(top, bottom))
        return found

    def _by_signs(self, expression: Expression, ranges: Ranges, depth: int) -> Interval:
        found = self._enclosed(expression, ranges)
        has_sign = found.low >= 0 or found.high <= 0
        if not depth or (has_sign and depth < _HIGHEST_DERIVATIVE):
            return found
        lowest, highest = dict(ranges), dict(ranges)
        for name in names_in(expression):
            low, high = ranges[name]
            if low == high or self.steps + _size(expression) > self._last_step:
                continue
            slope = self._by_signs(
                self._derivative(expression, name), ranges, depth - 1
            )
            if slope.low >= 0:
                lowest[name], highest[name] = (low, low), (high, high)
            elif slope.high <= 0:
                lowest[name], highest[name] = (high, high), (low, low)
        if lowest == ranges:
            return found
        ends = self._enclosed(expression, lowest), self._enclosed(expression, highest)
        return _common(found, Interval(ends[0].low, ends[1].high))

    def _enclosed(self, expression: Expression, ranges: Ranges) -> Interval:
        self.steps += _size(expression)
        return enclose(expression, ranges)


def _size(expression: Expression) -> int:
    return expression.size if isinstance(expression, Call) else 1


def _repeats_a_name(expression: Expression) -> bool:
    """Other than as `a / (a + b)` does, which needs no help."""
    parts = [expression]
    if isinstance(expression, Call) and (rest := rest_of_share(expression)):
        parts = [expression.operands[0], rest]
    uses: list[str] = []
    for part in parts:
        fold(part, lambda value: None, uses.append, lambda operation, results: None)
    return len(set(uses)) < len(uses)


def _merged(expression: Expression) -> tuple[Expression, dict[str, Expression]]:
    """With one parameter for each product of those that only occur together."""
    found = list(_products_in(expression))
    leaders: dict[tuple[int, ...], str] = {}
    products: dict[str, Expression] = {}
    # A parameter that multiplies leads, as derivatives are simpler in it.
    above = [factor for product in found for factor in product.above]
    for name in sorted(names_in(expression), key=lambda n: Name(n) not in above):
        one = Name(name)
        powers = tuple(p.above.count(one) - p.below.count(one) for p in found)
        inverse = tuple(-power for power in powers)
        if leader := leaders.get(powers) or leaders.get(inverse):
            operation: Operation = "multiply" if powers in leaders else "divide"
            products[leader] = call(operation, products.get(leader, Name(leader)), one)
            expression = substituted(expression, {name: ONE})
        else:
            leaders[powers] = name
    return expression, products


def _products_in(expression: Expression) -> Iterator[UnorderedProduct]:
    product = product_of(expression)
    yield product
    for factor in product.above + product.below:
        for operand in factor.operands if isinstance(factor, Call) else ():
            yield from _products_in(operand)


def _common(x: Interval, y: Interval) -> Interval:
    return Interval(max(x.low, y.low), min(x.high, y.high))


def _fraction(expression: Expression) -> tuple[Expression, Expression]:
    """A numerator and a denominator, as no derivative of a quotient stops cancelling."""
    match expression:
        case Call("negate", (x,)):
            top, bottom = _fraction(x)
            return call("negate", top), bottom
        case Call("add" | "subtract" | "multiply" | "divide" as operation, (x, y)):
            (a, b), (c, d) = _fraction(x), _fraction(y)
            if operation == "multiply":
                return times(a, c), times(b, d)
            if operation == "divide":
                return times(a, d), times(b, c)
            return call(operation, times(a, d), times(c, b)), times(b, d)
    return expression, ONE

"""The differences that reliability models often hold, respelt so that little cancels.

This serves evaluation only. Definitions keep the operations that users can see.
"""

import functools
from typing import NamedTuple

from propagen.expressions.accuracy import complement, negated
from propagen.expressions.entries import EXACT_SUMS
from propagen.expressions.tree import (
    ONE,
    Call,
    Constant,
    Expression,
    Operation,
    call,
    multiplied,
    rebuilt,
)


class UnorderedProduct(NamedTuple):
    """Equal for products that differ only in their order, or in where the sign is."""

    sign: int
    above: list[Expression]
    below: list[Expression]


def reshaped(expression: Expression) -> Expression:
    """Of an `accurate` expression."""
    return rebuilt(expression, _respelt)


def without_total_rate(expression: Expression) -> Expression:
    """With `(1 - exp(-s*t))/s` as `t*(1 - mean_failure(s*t))`, which s hardly moves.

    That suits intervals while s*t is small. In floats, it cancels once s*t is large.
    """

    def respelt(operation: Operation, operands: list[Expression]) -> Expression:
        plain = call(operation, *operands)
        sign, above, below = product_of(plain)
        for part in above:
            if not (isinstance(part, Call) and part.operation == "expm1"):
                continue
            (exponent,) = part.operands
            inner = product_of(exponent)
            for rate in (one for one in inner.above if one in below):
                rest = call("subtract", ONE, call("mean_failure", negated(exponent)))
                top, bottom = [*above, *inner.above, rest], below + inner.below
                top.remove(part)
                top.remove(rate)
                bottom.remove(rate)
                result = call("divide", multiplied(top), multiplied(bottom))
                return result if sign == inner.sign else negated(result)
        return plain

    return rebuilt(expression, respelt)


def _respelt(operation: Operation, operands: list[Expression]) -> Expression:
    found = _difference(*operands) if operation == "subtract" else None
    return found or call(operation, *operands)


def _difference(left: Expression, right: Expression) -> Expression | None:
    match left, right:
        case Constant(a), Call("add", (Constant(b), rest) | (rest, Constant(b))):
            if a >= b:
                return _respelt("subtract", [Constant(EXACT_SUMS.subtract(a, b)), rest])
        case Constant(1), Call("add", (Call("exp", _) as first, second)):
            return _difference(complement(first), second)
    taken = product_of(right)
    for part in taken.above:
        match part:
            case Call("exp" | "expm1", (exponent,)):
                if found := _with_exposure(left, taken, exponent):
                    return found
    return None


def _with_exposure(
    left: Expression, taken: UnorderedProduct, exponent: Expression
) -> Expression | None:
    """`left` minus a product that holds exp(-x), or that minus 1."""
    x, survival = negated(exponent), call("exp", exponent)
    failure = complement(survival)
    if taken == product_of(call("multiply", left, survival)):
        return call("multiply", left, failure)
    mean = call("mean_failure", x)
    if left == ONE and taken == product_of(call("divide", failure, x)):
        return mean
    # A standby pair: 1 - exp(-x)*(1 + x), or 1 - exp(-x) - x*exp(-x).
    standby = call("multiply", x, call("subtract", failure, mean))
    if left == failure and taken == product_of(call("multiply", x, survival)):
        return standby
    for part in taken.above:
        match left, part:
            case Constant(1), Call("add", (Constant(1), y) | (y, Constant(1))):
                whole = product_of(call("multiply", survival, part))
                if taken == whole and product_of(y) == product_of(x):
                    return standby
    return None


def product_of(expression: Expression) -> UnorderedProduct:
    ordered = functools.partial(sorted, key=repr)
    match expression:
        case Constant(1):
            return UnorderedProduct(1, [], [])
        case Call("negate", (x,)):
            sign, above, below = product_of(x)
            return UnorderedProduct(-sign, above, below)
        case Call("multiply" | "divide", (x, y)):
            first, (sign, above, below) = product_of(x), product_of(y)
            if expression.operation == "divide":
                above, below = below, above
            return UnorderedProduct(
                first.sign * sign,
                ordered(first.above + above),
                ordered(first.below + below),
            )
    return UnorderedProduct(1, [expression], [])

"""The derivative of an expression, as an expression."""

import functools

from propagen.expressions.accuracy import complement, logarithm, rest_of_share
from propagen.expressions.tree import (
    ONE,
    ZERO,
    Call,
    Constant,
    Expression,
    Name,
    call,
)


def derivative(expression: Expression, name: str) -> Expression:
    if isinstance(expression, Constant):
        return ZERO
    if isinstance(expression, Name):
        return ONE if expression.name == name else ZERO
    if rest := rest_of_share(expression):
        # The quotient rule would subtract the part from the whole, and lose the rest.
        part, whole = expression.operands
        gain = times(derivative(part, name), rest)
        loss = times(derivative(rest, name), part)
        top = _plus(gain, times(_MINUS_ONE, loss))
        return top if top == ZERO else call("divide", top, times(whole, whole))
    terms = [
        times(partial, derivative(operand, name))
        for partial, operand in zip(_partials(expression), expression.operands)
    ]
    return functools.reduce(_plus, terms)


_MINUS_ONE = call("negate", ONE)


def _partials(expression: Call) -> list[Expression]:
    """The derivative of one operation in each of its operands."""
    x, y = expression.operands[0], expression.operands[-1]
    match expression.operation:
        case "add":
            return [ONE, ONE]
        case "subtract":
            return [ONE, _MINUS_ONE]
        case "negate":
            return [_MINUS_ONE]
        case "multiply":
            return [y, x]
        case "divide":
            return [
                call("divide", ONE, y),
                call("negate", call("divide", expression, y)),
            ]
        case "exp" | "expm1":
            return [call("exp", x)]
        case "log":
            return [call("divide", ONE, x)]
        case "log1p":
            return [call("divide", ONE, call("add", ONE, x))]
        case "power":
            return [_power_rule(x, y), times(expression, logarithm(x))]
        case "mean_failure":
            survival = call("exp", call("negate", x))
            return [
                call("divide", call("subtract", complement(expression), survival), x)
            ]
        case "any_of":
            rate = call("negate", logarithm(complement(x)))
            return [
                _power_rule(complement(x), y),
                times(complement(expression), rate),
            ]
    raise AssertionError(f"no formula holds {expression.operation}")


def _power_rule(base: Expression, exponent: Expression) -> Expression:
    return times(exponent, call("power", base, call("subtract", exponent, ONE)))


def _plus(left: Expression, right: Expression) -> Expression:
    if ZERO in (left, right):
        return right if left == ZERO else left
    return call("add", left, right)


def times(left: Expression, right: Expression) -> Expression:
    if ZERO in (left, right):
        return ZERO
    if ONE in (left, right):
        return right if left == ONE else left
    if _MINUS_ONE in (left, right):
        return call("negate", right if left == _MINUS_ONE else left)
    return call("multiply", left, right)

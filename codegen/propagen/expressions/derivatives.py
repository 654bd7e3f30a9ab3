"""The derivative of an expression as a tree, by the rules that modules have."""

import functools

from propagen.expressions.accuracy import complement, logarithm, rest_of_share
from propagen.expressions.entries import EXACT_SUMS
from propagen.expressions.parsing import parse, token_of
from propagen.expressions.tree import (
    ONE,
    ZERO,
    Call,
    Constant,
    Expression,
    Name,
    Operation,
    call,
    fold,
)
from propagen.templates.python.expressions.derivatives import _CHANGES

_RULES = _CHANGES | {"mean_failure(": ["(1 - mean_failure(x) - exp(-x))/x*dx"]}
# The quotient rule would subtract the part x from the whole, and lose the rest y.
_SHARE_RULES = ["dx*y", "-(dy*x)"]
_MINUS_ONE = call("negate", ONE)


def derivative(expression: Expression, name: str) -> Expression:
    if isinstance(expression, Constant):
        return ZERO
    if isinstance(expression, Name):
        return ONE if expression.name == name else ZERO
    if rest := rest_of_share(expression):
        part, whole = expression.operands
        top = _change(_SHARE_RULES, (part, rest), name)
        return top if top == ZERO else call("divide", top, times(whole, whole))
    return _change(_RULES[token_of(expression.operation)], expression.operands, name)


def _change(
    rules: list[str], operands: tuple[Expression, ...], name: str
) -> Expression:
    changes = [derivative(operand, name) for operand in operands]
    parts = {"x": operands[0], "dx": changes[0], "y": operands[-1], "dy": changes[-1]}
    terms = [
        fold(parse(rule), Constant, parts.__getitem__, _simplified)
        for rule, change in zip(rules, changes)
        if change != ZERO
    ]
    return functools.reduce(_plus, terms) if terms else ZERO


def _simplified(operation: Operation, operands: list[Expression]) -> Expression:
    match operation, operands:
        case "multiply", [left, right]:
            return times(left, right)
        case "subtract", [Constant(value), Constant(1)] if value >= 1:
            return Constant(EXACT_SUMS.subtract(value, 1))
        case "subtract", [Constant(1), x]:
            return complement(x)
        case "log", [x]:
            return logarithm(x)
        case "log1p", [Call("negate", (x,))]:
            return logarithm(complement(x))
    return call(operation, *operands)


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

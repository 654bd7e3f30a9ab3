"""The text of a derived parameter. It is parsed, never evaluated as code."""

import functools
from decimal import Decimal
from typing import Any

from lark import Lark, UnexpectedInput

from propagen import limits
from propagen.errors import InputError
from propagen.expressions.entries import entry_text, to_number
from propagen.expressions.expansion import SHARED_GRAMMAR
from propagen.expressions.tree import Call, Constant, Expression, Name, call
from propagen.runtime import unknown_name

_GRAMMAR = SHARED_GRAMMAR + r"""
?power: atom | atom ("**" | "^") signed
?atom: NUMBER -> number | NAME -> name | NAME "(" sum ")" -> function | "(" sum ")"
"""
_FUNCTIONS = ("exp", "log", "sqrt")


def parse_formula(text: str) -> Expression:
    if len(text) > limits.MAX_EXPRESSION_LENGTH:
        limit = limits.MAX_EXPRESSION_LENGTH
        raise InputError(f"a formula may have at most {limit:,} characters")
    try:
        return _expression(_parser().parse(text), depth=1)
    except UnexpectedInput:
        raise InputError(
            f"syntax error in the formula {text[:80]!r}: expected numbers and "
            "parameters joined by + - * / **, exp, log, sqrt and parentheses"
        ) from None


def check_depth(depth: int) -> None:
    if depth > limits.MAX_FORMULA_DEPTH:
        limit = limits.MAX_FORMULA_DEPTH
        raise InputError(f"a formula may nest at most {limit} operations")


def _expression(branch: Any, depth: int) -> Expression:
    check_depth(depth)
    first = branch.children[0]
    if branch.data == "number":
        return Constant(Decimal(entry_text(to_number(str(first), "a number"))))
    if branch.data == "name":
        return Name(str(first))
    if branch.data != "function":
        operands = (_expression(child, depth + 1) for child in branch.children)
        operation: Any = str(branch.data)
        return Call(operation, tuple(operands))
    if first not in _FUNCTIONS:
        raise InputError(unknown_name("function", str(first), _FUNCTIONS))
    argument = _expression(branch.children[1], depth + 1)
    if first == "sqrt":
        return call("power", argument, Constant(Decimal("0.5")))
    return call("exp" if first == "exp" else "log", argument)


@functools.cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="sum", parser="lalr")

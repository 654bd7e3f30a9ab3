"""Expressions as text, which is parsed and never run"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

_Postfix = Sequence[str]  # Operations follow their operands: 1 - p is 1, p, -.
_Operations = Mapping[str, Callable[..., Any]]

_TOKEN = re.compile(r"[\d.]+(?:[eE][-+]?\d+)?|\w+\(?|\*\*|\S")
# How tightly each operator binds. The ~ stands for a minus sign with one operand.
_BINDING = {",": 1, "+": 2, "-": 2, "*": 3, "/": 3, "~": 4, "**": 5}
_OPERATORS: _Operations = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "~": operator.neg,
    "**": operator.pow,
}


def _parse(text: str) -> list[str]:
    """Dijkstra's shunting yard. A function keeps its parenthesis, as in `exp(`."""
    postfix: list[str] = []
    waiting = ["("]
    previous = "("
    for token in [*_TOKEN.findall(text), ")"]:
        if token == "-" and (previous in _BINDING or previous.endswith("(")):
            waiting.append("~")
        elif token == "**" or token.endswith("("):
            waiting.append(token)
        elif token in _BINDING:
            while _BINDING.get(waiting[-1], 0) >= _BINDING[token]:
                postfix.append(waiting.pop())
            waiting.append(token)
        elif token == ")":
            while not waiting[-1].endswith("("):
                postfix.append(waiting.pop())
            postfix.append(waiting.pop())
        else:
            postfix.append(token)
        previous = token
    return [token for token in postfix if token not in ("(", ",")]


def _numbers(postfix: _Postfix) -> dict[str, Fraction]:
    return {token: Fraction(token) for token in postfix if token[0] in ".0123456789"}


def _spliced(postfix: _Postfix, parts: Mapping[str, _Postfix]) -> list[str]:
    """With these expressions in place of their names."""
    return [new for token in postfix for new in parts.get(token, [token])]


def _evaluate(
    postfix: _Postfix, leaves: Mapping[str, Any], operations: _Operations = _OPERATORS
) -> Any:
    """`leaves` has the value of each number and name, in any kind of arithmetic."""
    stack: list[Any] = []
    for token in postfix:
        if token in leaves:
            stack.append(leaves[token])
        elif token in ("+", "-", "*", "/", "**", "any_of("):
            right = stack.pop()
            stack[-1] = operations[token](stack[-1], right)
        else:
            stack[-1] = operations[token](stack[-1])
    return stack[0]

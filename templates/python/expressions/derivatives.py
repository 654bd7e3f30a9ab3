"""Derivatives of expressions"""

from __future__ import annotations

import functools
from typing import NamedTuple

from .calculation import _Calculation
from .postfix import _evaluate, _parse, _Postfix, _spliced

# What the change in each operand, x and then y, adds to the change in the result.
_CHANGES = {
    "+": ["dx", "dy"],
    "-": ["dx", "-dy"],
    "*": ["dx*y", "x*dy"],
    "/": ["dx/y", "-x/y*dy/y"],
    "~": ["-dx"],
    "**": ["y*x**(y - 1)*dx", "x**y*log(x)*dy"],
    "exp(": ["exp(x)*dx"],
    "log(": ["dx/x"],
    "expm1(": ["exp(x)*dx"],
    "log1p(": ["dx/(1 + x)"],
    "any_of(": ["y*(1 - x)**(y - 1)*dx", "-(1 - x)**y*log1p(-x)*dy"],
}


class _Differential(NamedTuple):
    postfix: _Postfix
    change: _Postfix  # Empty if the expression does not depend on the parameter.


def _chained(operation: str, *operands: _Differential) -> _Differential:
    x, y = operands[0], operands[-1]
    if operation in ("**", "any_of(") and y.postfix == ["0"]:
        return _Differential(["1" if operation == "**" else "0"], [])
    parts = {"x": x.postfix, "dx": x.change, "y": y.postfix, "dy": y.change}
    rules = [rule for rule, one in zip(_CHANGES[operation], operands) if one.change]
    postfix = [token for one in operands for token in one.postfix]
    change = _spliced(_parse(" + ".join(rules)), parts)
    return _Differential([*postfix, operation], change)


def _derivative(calculation: _Calculation, name: str) -> _Calculation:
    """It is an expression too, and so is as accurate as a value. Keep it for reuse."""
    leaves = {
        token: _Differential([token], ["1"] if token == name else [])
        for token in [*calculation.numbers, *calculation.names]
    }
    operations = {token: functools.partial(_chained, token) for token in _CHANGES}
    change = _evaluate(calculation.postfix, leaves, operations).change
    text = f"the derivative of {calculation.text} in {name}"
    return type(calculation)(text, change or ["0"])

"""Whether floats are sure to keep the digits of an expression."""

from collections.abc import Collection, Mapping
from typing import Protocol

from propagen.expressions.entries import Number
from propagen.expressions.tree import Call, Constant, Expression, Name

# A power multiplies the relative error of its base by its exponent.
_LARGEST_SAFE_EXPONENT = 1000


class _Ranged(Protocol):
    @property
    def low(self) -> Number: ...


def signed_names(parameters: Mapping[str, _Ranged]) -> set[str]:
    """The parameters that may be negative."""
    return {name for name, parameter in parameters.items() if parameter.low < 0}


def may_cancel(expression: Expression, signed: Collection[str] = ()) -> bool:
    """False only if no step can magnify a rounding error much."""
    try:
        _sign(expression, signed)
    except _Cancels:
        return True
    return False


class _Cancels(Exception):
    pass


def _sign(expression: Expression, signed: Collection[str]) -> int:
    """1 if it is never negative, -1 if it is never positive, and otherwise 0."""
    if isinstance(expression, Constant):
        return 1
    if isinstance(expression, Name):
        return 0 if expression.name in signed else 1
    signs = [_sign(operand, signed) for operand in expression.operands]
    match expression.operation, signs:
        case "negate", [x]:
            return -x
        case "multiply" | "divide", [x, y]:
            return x * y
        case "add", [x, y] if x * y > 0:
            return x
        case "subtract", [x, y] if x * y < 0:
            return x
        case "exp", _:
            return 1
        case ("expm1" | "mean_failure", [x]) | ("log1p", [1 as x]):
            return x
        case "power", [x, _] if _is_small(expression.operands[1]):
            return max(x, 0)
    raise _Cancels


def _is_small(exponent: Expression) -> bool:
    match exponent:
        case Call("negate", (Constant(value),)) | Constant(value):
            return value <= _LARGEST_SAFE_EXPONENT
    return False

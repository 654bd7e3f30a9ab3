"""Expressions in floats, over NumPy arrays, and in SymPy."""

import math
import operator
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

from propagen.errors import InputError
from propagen.expressions.cancellation import may_cancel
from propagen.expressions.derivatives import derivative
from propagen.expressions.shapes import reshaped
from propagen.expressions.text import expression_text
from propagen.expressions.tree import Expression, Operation, fold, names_in
from propagen.network.definitions import precise_value

_Operations = Mapping[Operation, Callable[..., Any]]

# A value that floats may miss by more than this share is worked out in decimals.
_TOLERANCE = 1e-12

_ARITHMETIC: _Operations = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "negate": operator.neg,
    "power": operator.pow,
}


def evaluate(expression: Expression, values: Mapping[str, Any]) -> Any:
    """A float, or an array if some of the values are arrays."""
    import numpy as np

    from propagen.expressions.rounding import Rounded, rounded

    names = names_in(expression)
    for name in names:
        if values.get(name) is None:
            raise InputError(f"no value for parameter {name!r}")
    arrays = np.broadcast_arrays(*(np.asarray(values[name], float) for name in names))
    inputs = {
        name: Rounded(array, np.spacing(abs(array)) / 2)
        for name, array in zip(names, arrays)
    }
    found = rounded(reshaped(expression), inputs)
    result = np.array(found.value, float)
    signed = [name for name, array in zip(names, arrays) if (array < 0).any()]
    if may_cancel(expression, signed):
        for at in np.flatnonzero(~found.is_within(_TOLERANCE)):
            point = {name: float(array.flat[at]) for name, array in zip(names, arrays)}
            result.flat[at] = _precisely(expression, point)
            if math.isnan(result.flat[at]):
                break
    if not np.isfinite(result).all():
        text = expression_text(expression)[:80]
        raise InputError(
            f"{text} has no finite value at these values of its parameters"
        )
    return result if np.ndim(result) else float(result)


def _precisely(expression: Expression, point: Mapping[str, float]) -> float:
    """NaN where it has no value. A float stands for its shortest decimal."""
    if not all(map(math.isfinite, point.values())):
        return math.nan
    try:
        decimals = {name: Decimal(repr(value)) for name, value in point.items()}
        return float(precise_value(expression, decimals))
    except InputError:
        return math.nan


def gradient(expression: Expression, values: Mapping[str, Any]) -> dict[str, Any]:
    """The derivative in each parameter that the expression names, as `evaluate` gives it."""
    return {
        name: evaluate(derivative(expression, name), values)
        for name in names_in(expression)
    }


def to_sympy(expression: Expression) -> Any:
    """With exact constants, and with no functions but `exp` and `log`."""
    import sympy

    operations: _Operations = {
        **_ARITHMETIC,
        "exp": sympy.exp,
        "log": sympy.log,
        "expm1": lambda x: sympy.exp(x) - 1,
        "log1p": lambda x: sympy.log(1 + x),
        "any_of": lambda p, n: 1 - (1 - p) ** n,
    }
    return fold(
        expression,
        lambda value: sympy.Rational(*value.as_integer_ratio()),
        sympy.Symbol,
        lambda name, operands: operations[name](*operands),
    )

"""Formulas in which digits may cancel, on numbers, NumPy arrays and symbols."""

import decimal
import sys
from typing import Any

from ...python.expressions.calculation import _Calculation
from ...python.expressions.postfix import _OPERATORS, _evaluate

# --- Pasted from here


def _precisely(formula: _Calculation, is_entry: bool, *inputs: Any) -> Any:
    """With as many digits as it takes. A float stands for its shortest decimal."""
    point = dict(zip(formula.names, inputs))
    if any(hasattr(one, "free_symbols") for one in inputs):
        sympy = sys.modules["sympy"]
        functions = {
            "exp(": sympy.exp,
            "log(": sympy.log,
            "expm1(": lambda x: sympy.exp(x) - 1,
            "log1p(": lambda x: sympy.log(1 + x),
            "any_of(": lambda p, n: 1 - (1 - p) ** n,
        }
        leaves = formula.numbers | point
        return _evaluate(formula.postfix, leaves, {**_OPERATORS, **functions})
    if any(getattr(one, "ndim", 0) for one in inputs):
        numpy = sys.modules["numpy"]
        with numpy.errstate(all="ignore"):
            each = numpy.vectorize(_precisely, excluded={0, 1})
            return each(formula, is_entry, *inputs)
    if inputs and isinstance(inputs[0], decimal.Decimal):
        point = {name: float(value) for name, value in point.items()}
        wide = formula.wide_probability if is_entry else formula.precise
        return type(inputs[0])(wide(point))
    return formula.probability(point) if is_entry else formula.value(point)

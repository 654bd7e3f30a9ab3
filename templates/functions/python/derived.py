"""The functions that derived parameters use, on numbers, NumPy arrays and symbols."""

import decimal
import math
import sys
from typing import Any

# --- Pasted from here


def _apply(name: str, x: Any) -> Any:
    """One of `math`'s functions. Arrays, symbols and decimals bring their own."""
    if isinstance(x, (int, float)):
        return math.inf if x > 709.78 and "exp" in name else getattr(math, name)(x)
    if hasattr(x, "flat"):
        numpy = sys.modules["numpy"]
        each = numpy.frompyfunc(lambda one: _apply(name, one), 1, 1)
        with numpy.errstate(all="ignore"):
            return each(x) if x.dtype == object else getattr(numpy, name)(x)
    is_wide = isinstance(x, decimal.Decimal)
    if name in ("expm1", "log1p"):
        if is_wide and abs(x) < 1e-20:
            return x
        return _apply("exp", x) - 1 if name == "expm1" else _apply("log", 1 + x)
    if is_wide:
        digits = decimal.Context(40, Emin=decimal.MIN_EMIN)
        return type(x)(digits.exp(x) if name == "exp" else digits.ln(x))
    return getattr(sys.modules["sympy"], name)(x)

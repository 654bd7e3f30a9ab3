"""Logarithms of numbers, NumPy arrays, symbols and decimals."""

import decimal
import math
import sys
from typing import Any

# --- Pasted from here


def _log(total: Any) -> Any:
    if hasattr(total, "flat") and total.ndim:
        return sys.modules["numpy"].vectorize(_log, [float])(total)
    if hasattr(total, "free_symbols") and total != 0:
        return sys.modules["sympy"].log(total)
    if not total:
        return -math.inf
    if isinstance(total, decimal.Decimal):
        return float(total.ln(decimal.Context(20)))
    return math.log(total)

"""Powers in derived parameters, on numbers, NumPy arrays and symbols."""

import math
import sys
from typing import Any

# --- Pasted from here


def _power(x: Any, y: Any) -> Any:
    """Unlike `**`, it is never complex, and overflows to infinity."""
    if hasattr(x, "flat") or hasattr(y, "flat"):
        with sys.modules["numpy"].errstate(all="ignore"):
            return x**y
    try:
        are_plain = isinstance(x, (int, float)) and isinstance(y, (int, float))
        return math.pow(x, y) if are_plain else x**y
    except OverflowError:
        return math.inf

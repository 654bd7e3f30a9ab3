"""The chance of any of several events, on numbers, NumPy arrays and symbols."""

from typing import Any

from .derived import _apply
from .power import _power

# --- Pasted from here


def _any_of(p: Any, n: Any) -> Any:
    """1 - (1 - p)**n, with all its digits where p is tiny."""
    plain = 1 - _power(1 - p, n)
    if hasattr(plain, "free_symbols") or (isinstance(p, float) and p >= 1):
        return plain
    accurate = -_apply("expm1", n * _apply("log1p", -p * (p < 1)))
    return accurate * (p < 1) + plain * (p >= 1)

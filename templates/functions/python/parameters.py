"""Checks of parameters, which may be numbers, NumPy arrays or symbols."""

import decimal
import numbers
from typing import Any

from .lowest import _lowest

# --- Pasted from here

_ROUNDED_ONE = 1 + 2e-15  # Up to here, an argument is above 1 only by rounding.


def _parameter(name: str, value: Any) -> Any:
    """Numbers and arrays go on in double precision, and symbols as they are."""
    if isinstance(value, (float, numbers.Real, decimal.Decimal)):
        value = float(value)
        return 1.0 if 1.0 < value < _ROUNDED_ONE else value
    if hasattr(value, "recordmask") and value.mask.any():
        raise ValueError(f"the parameter {name!r} has masked values; fill or drop them")
    if hasattr(value, "__array__"):
        value = value.__array__().astype(float)
        value[(1.0 < value) & (value < _ROUNDED_ONE)] = 1.0
    elif not hasattr(value, "__rsub__") or hasattr(value, "__len__"):
        raise ValueError(f"the parameter {name!r} needs a number, not {value!r}")
    return value


def _checked(name: str, rows: list[tuple[Any, ...]], widen: Any = tuple) -> list[Any]:
    """Refuse a negative entry."""
    for row in rows:
        for lowest in map(_lowest, row):
            if not lowest >= 0:
                raise ValueError(f"the parameters make an entry of {name!r} {lowest}")
    return list(map(widen, rows))

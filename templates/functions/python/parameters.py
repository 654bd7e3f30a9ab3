"""Checks of parameters, which may be numbers, NumPy arrays or symbols."""

import decimal
import numbers
from typing import Any

from .lowest import _lowest

# --- Pasted from here


def _parameter(name: str, value: Any) -> Any:
    """Numbers and arrays go on in double precision, and symbols as they are."""
    if isinstance(value, (float, numbers.Real, decimal.Decimal)):
        return float(value)
    if hasattr(value, "recordmask") and value.mask.any():
        raise ValueError(f"the parameter {name!r} has masked values; fill or drop them")
    if hasattr(value, "__array__"):
        return value.__array__().astype(float)
    if not hasattr(value, "__rsub__") or hasattr(value, "__len__"):
        raise ValueError(f"the parameter {name!r} needs a number, not {value!r}")
    return value


def _checked(name: str, rows: list[tuple[Any, ...]], widen: Any = tuple) -> list[Any]:
    """Refuse a negative entry. One that is 0 but for rounding becomes 0."""
    for at, row in enumerate(rows):
        for lowest in map(_lowest, row):
            if not lowest >= -1e-15:
                raise ValueError(f"the parameters make an entry of {name!r} {lowest}")
            if lowest < 0:
                row = tuple(e * (e > 0) if _lowest(e) < 0 else e for e in row)
        rows[at] = widen(row)
    return rows

"""Exact numbers, and decimals that cannot underflow"""

from __future__ import annotations

import math
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any

from .types import _WIDE


def _exact(value: Any, meaning: str = "a coefficient") -> Fraction:
    """A number as a fraction. A float stands for its shortest decimal."""
    with suppress(TypeError, ValueError, ArithmeticError):
        if hasattr(value, "denominator"):
            return Fraction(int(value.numerator), int(value.denominator))
        if isinstance(value, Decimal) and abs(value.adjusted()) < 10_000:
            return Fraction(value)
        short = getattr(value, "dtype", None) in ("float32", "float16")
        return Fraction(str(value if short else float(value)))
    raise ValueError(f"{meaning} must be a finite number, not {value!r}")


def _to_decimal(number: Decimal | Fraction) -> Decimal:
    return _WIDE.divide(*number.as_integer_ratio())


def _to_float(number: Decimal | Fraction) -> float:
    """Never 0 for what is possible, so that underflow can be noticed."""
    if not number:
        return 0.0
    return float(number) or math.ulp(0)


def _rounded(numbers: Iterable[Decimal | Fraction], wide: bool) -> list[Any]:
    return list(map(_to_decimal if wide else _to_float, numbers))


def _log(number: float | Decimal) -> float:
    if (rounded := float(number)) > 1e-300:
        return math.log(rounded)
    return float(_WIDE.create_decimal(number).ln(_WIDE))

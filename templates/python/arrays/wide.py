"""Arrays that cannot underflow: each entry has an exponent of its own"""

from __future__ import annotations

import math
from collections.abc import Iterable
from decimal import Decimal

import numpy as np

from ..algebras.matrices import _Array
from ..numeric.engine import _TINY

# The exponent of 0, below that of any product of probabilities.
_ZERO_EXPONENT = -1e12
# Floats hold the product of two numbers whose exponents add up to no less than this.
_FLOAT_RANGE = -1000


def _widen(values: _Array, exponents: _Array | float = 0.0) -> _Array:
    """Mantissas and binary exponents, stacked along a new first axis."""
    mantissas, own = np.frexp(values)
    return np.array([mantissas, np.where(values, own + exponents, _ZERO_EXPONENT)])


def _narrow(mantissas: _Array, exponents: _Array) -> _Array:
    """Floats, with 0 for whatever is too small."""
    with np.errstate(under="ignore"):
        return np.asarray(
            np.ldexp(mantissas, np.maximum(exponents, -2000).astype(np.intc))
        )


def _from_decimals(numbers: Iterable[Decimal]) -> _Array:
    return _widen(*np.array(list(map(_split, numbers))).T)


def _split(number: Decimal) -> tuple[float, int]:
    if abs(number.adjusted()) < 300:
        return math.frexp(number)
    top, bottom = number.as_integer_ratio()
    shift = top.bit_length() - bottom.bit_length()
    return (top << max(-shift, 0)) / (bottom << max(shift, 0)), shift


def _to_decimals(wide: _Array) -> list[Decimal]:
    return [
        Decimal(mantissa) * Decimal(2) ** int(exponent) if mantissa else Decimal(0)
        for mantissa, exponent in zip(*wide.reshape(2, -1).tolist())
    ]


def _wide_matmul(left: _Array, right: _Array) -> _Array:
    """Of two wide stacks of matrices."""
    left_top = left[1].max(axis=2, keepdims=True)
    right_top = right[1].max(axis=1, keepdims=True)
    one, other = left[1] - left_top, right[1] - right_top
    depth = one.min(where=left[0] != 0, initial=0)
    if depth + other.min(where=right[0] != 0, initial=0) >= _FLOAT_RANGE:
        product = _narrow(left[0], one) @ _narrow(right[0], other)
        return _widen(product, left_top + right_top)
    # No common scale serves, so each sum takes the exponent of its largest term.
    terms = range(left.shape[3])
    top = np.array(2 * _ZERO_EXPONENT)
    for k in terms:
        top = np.maximum(top, left[1, :, :, k, None] + right[1, :, None, k])
    total = np.zeros(top.shape)
    for k in terms:
        a, b = left[:, :, :, k, None], right[:, :, None, k]
        total += _narrow(a[0] * b[0], a[1] + b[1] - top)
    return _widen(total, top)


def _has_tiny(floats: _Array) -> bool:
    """Whether a product of two of these might have underflowed."""
    pieces = (floats[at : at + 65_536] for at in range(0, len(floats), 65_536))
    return any(np.count_nonzero(p < _TINY) > np.count_nonzero(p == 0) for p in pieces)

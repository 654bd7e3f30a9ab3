"""Arrays that cannot underflow: each entry has an exponent of its own"""

from __future__ import annotations

import math
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

import numpy as np

from ..core.types import _WIDE, _Scope
from ..engine.passes import _Factor
from .arrays import _Arrays
from .matrices import _arranged, _Array, _group

# The exponent of 0, below that of any product of probabilities.
_ZERO_EXPONENT = -1e12
# Floats hold the product of two numbers whose exponents add up to no less than this.
_FLOAT_RANGE = -1000


class _WideArrays(_Arrays):
    """A first axis holds the mantissas, and then the binary exponents."""

    def stored(self, scope: _Scope, numbers: Iterable[Decimal]) -> _Factor:
        mantissas, exponents = np.array(list(map(_split, numbers))).T
        shape = [self.sizes[variable] for variable in scope]
        return _Factor(scope, _widen(mantissas, exponents).reshape(2, *shape))

    def flat(self, factor: _Factor, order: _Scope) -> list[Any]:
        return _to_decimals(_arranged(factor, order))

    def multiply(self, left: _Factor, right: _Factor, kept: _Scope) -> _Factor:
        shapes = left.entries.shape[1:] + right.entries.shape[1:]
        sizes = dict(zip(left.scope + right.scope, shapes))
        stack, rows, summed, columns = _group(left.scope, right.scope, kept)

        def matrices(factor: _Factor, *groups: _Scope) -> _Array:
            order = sum(groups, ())
            shape = 2, *map(sizes.__getitem__, order)
            full = np.broadcast_to(_arranged(factor, order), shape)
            merged = [math.prod(map(sizes.__getitem__, group)) for group in groups]
            return full.reshape(2, *merged)

        product = _wide_matmul(
            matrices(left, stack, rows, summed), matrices(right, stack, summed, columns)
        )
        scope = stack + rows + columns
        return _Factor(scope, product.reshape(2, *map(sizes.__getitem__, scope)))


def _widen(values: _Array, exponents: _Array | float = 0.0) -> _Array:
    mantissas, own = np.frexp(values)
    return np.array([mantissas, np.where(values, own + exponents, _ZERO_EXPONENT)])


def _narrow(mantissas: _Array, exponents: _Array) -> _Array:
    """Floats, with 0 for whatever is too small."""
    powers = np.clip(exponents, -2000, 2000).astype(np.intc)
    with np.errstate(under="ignore", over="ignore"):
        return np.asarray(np.ldexp(mantissas, powers))


def _wide_log(wide: _Array) -> _Array:
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(wide[0]) + wide[1] * math.log(2))


def _split(number: Decimal) -> tuple[float, int]:
    if abs(number.adjusted()) < 300:
        return math.frexp(number)
    shift = round(number.adjusted() * math.log2(10))
    return float(_WIDE.divide(number, _WIDE.power(2, shift))), shift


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

"""Tables as NumPy arrays of floats"""

from __future__ import annotations

import functools
import math
import string
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ..core.types import _Scope, _Sizes
from ..engine.passes import _Factor, _new_factor
from .matrices import _arranged, _Array, _group, _MatrixStep

_SMALL_STEP = 256  # Up to this many products, one call beats arranging matrices.
_LONG_AXIS = 128  # An axis this long, such as that of the cases, stays last.
_EVERY_STATE = slice(None)


class _Kernel(NamedTuple):
    """How to multiply two arrays, and the variables of the result."""

    scope: _Scope
    apply: Callable[[_Array, _Array], _Array]


class _Arrays:
    """One axis for each variable. A product lacks those that both sides lack."""

    ENTRY_BYTES = 16

    def __init__(self, sizes: _Sizes) -> None:
        self.sizes = sizes

    def stored(self, scope: _Scope, numbers: Iterable[Any]) -> _Factor:
        shape = [self.sizes[variable] for variable in scope]
        return _Factor(scope, np.fromiter(numbers, float).reshape(shape))

    def flat(self, factor: _Factor, order: _Scope) -> list[Any]:
        entries = factor.entries if factor.scope == order else _arranged(factor, order)
        numbers: list[Any] = entries.ravel().tolist()
        return numbers

    def select(self, factor: _Factor, findings: Mapping[Any, int]) -> _Factor:
        index: tuple[Any, ...] = (...,)
        free: _Scope = ()
        for variable in factor.scope:
            index += (findings.get(variable, _EVERY_STATE),)
            if variable not in findings:
                free += (variable,)
        return _new_factor((free, factor.entries[index]))

    def multiply(self, left: _Factor, right: _Factor, kept: _Scope) -> _Factor:
        (one, a), (other, b) = left, right
        scope, apply = _kernel(one, other, kept, a.shape + b.shape)
        return _new_factor((scope, apply(a, b)))


@functools.lru_cache(maxsize=50_000)
def _kernel(left: _Scope, right: _Scope, kept: _Scope, shapes: _Scope) -> _Kernel:
    """Products of one shape share their kernel, whatever their variables are."""
    sizes = dict(zip(left + right, shapes))
    variables = list(sizes)
    order, apply = _numbered_kernel(
        tuple(range(len(left))),
        tuple(map(variables.index, right)),
        frozenset([at for at, variable in enumerate(variables) if variable in kept]),
        tuple(sizes.values()),
    )
    return _Kernel(tuple(map(variables.__getitem__, order)), apply)


@functools.lru_cache(maxsize=50_000)
def _numbered_kernel(
    left: _Scope, right: _Scope, kept: frozenset[int], sizes: _Scope
) -> _Kernel:
    for long, short in ((left, right), (right, left)):
        if kept.issuperset(long) and short == long[len(long) - len(short) :]:
            return _Kernel(long, np.multiply)
    if math.prod(sizes) <= _SMALL_STEP:
        return _small_kernel(left, right, kept)
    return _matrix_kernel(left, right, kept, sizes)


def _small_kernel(left: _Scope, right: _Scope, kept: frozenset[int]) -> _Kernel:
    """One call that takes the tables as they lie. `dot` is quicker than `einsum`."""
    stack, rows, summed, columns = _group(left, right, kept)
    scope = stack + rows + columns
    if len(summed) == 1 and not stack and summed[0] in left and summed[0] in right:
        one = tuple(map(left.index, rows + summed))
        other = tuple(map(right.index, columns[:-1] + summed + columns[-1:]))
        return _Kernel(scope, lambda a, b: a.transpose(one).dot(b.transpose(other)))
    return _einsum_kernel(left, right, scope)


def _einsum_kernel(left: _Scope, right: _Scope, scope: _Scope) -> _Kernel:
    def spelt(axes: _Scope) -> str:
        return "".join([string.ascii_letters[axis] for axis in axes])

    rule = f"{spelt(left)},{spelt(right)}->{spelt(scope)}"
    return _Kernel(scope, functools.partial(np.einsum, rule))


def _matrix_kernel(
    left: _Scope, right: _Scope, kept: frozenset[int], sizes: _Scope
) -> _Kernel:
    if left and sizes[left[-1]] >= _LONG_AXIS and left[-1] not in right:
        is_longer = not right or sizes[left[-1]] > sizes[right[-1]]
        if is_longer:
            scope, apply = _matrix_kernel(right, left, kept, sizes)
            return _Kernel(scope, lambda a, b: apply(b, a))
    # What only one side has, and is not kept, is summed out first.
    alone = set(left).symmetric_difference(right) - kept
    step = _MatrixStep(
        tuple(axis for axis in left if axis not in alone),
        tuple(axis for axis in right if axis not in alone),
        kept,
        sizes,
    )
    if not alone:
        return _Kernel(step.scope, step.apply)
    left_axes = tuple(at for at, axis in enumerate(left) if axis in alone)
    right_axes = tuple(at for at, axis in enumerate(right) if axis in alone)

    def summed_first(a: _Array, b: _Array) -> _Array:
        a = a.sum(left_axes) if left_axes else a
        b = b.sum(right_axes) if right_axes else b
        return step.apply(a, b)

    return _Kernel(step.scope, summed_first)

"""A product of two tables, as a stack of matrix products"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import numpy as np

from ..core.types import _Scope, _Sizes
from ..engine.passes import _Factor

_Array = np.ndarray[Any, Any]


class _Groups(NamedTuple):
    """The variables of a product. Each group is merged into one axis."""

    stack: _Scope  # Kept, and on both sides: b.
    rows: _Scope  # Kept, on the left only: i.
    summed: _Scope  # k.
    columns: _Scope  # Kept, on the right only: j.


def _group(left: _Scope, right: _Scope, kept: Collection[Any]) -> _Groups:
    stack: _Scope = ()
    rows, summed, columns = stack, stack, stack
    for variable in left:
        if variable not in kept:
            summed += (variable,)
        elif variable in right:
            stack += (variable,)
        else:
            rows += (variable,)
    for variable in right:
        if variable in left:
            continue
        if variable in kept:
            columns += (variable,)
        else:
            summed += (variable,)
    return _Groups(stack, rows, summed, columns)


class _MatrixStep:
    """Every variable that is summed out is on both sides."""

    def __init__(
        self, left: _Scope, right: _Scope, kept: Collection[Any], sizes: _Sizes
    ) -> None:
        size_of = sizes.__getitem__
        # The larger operand sets the order within groups, which may spare it a copy.
        if math.prod(map(size_of, left)) >= math.prod(map(size_of, right)):
            stack, rows, summed, columns = _group(left, right, kept)
        else:
            stack, columns, summed, rows = _group(right, left, kept)
        self.groups = _Groups(stack, rows, summed, columns)
        self.dimensions = [math.prod(map(size_of, group)) for group in self.groups]
        b, i, k, j = self.dimensions
        self.kernel: Callable[..., Any]
        self.shapes: tuple[_Scope, _Scope, _Scope]
        if not stack:
            self.kernel = np.dot if k > 1 else np.multiply
            self.orders = rows + summed, summed + columns, rows + columns
            self.shapes = (i, k), (k, j), (i, j)
        elif not summed and b >= max(i, j):
            self.kernel = np.multiply
            self.orders = rows + stack, columns + stack, rows + columns + stack
            self.shapes = (i, 1, b), (j, b), (i, j, b)
        elif b >= 12 and i * k * j < 150:
            # A call to BLAS for each small matrix costs more than the arithmetic.
            self.kernel = functools.partial(np.einsum, "ikb,kjb->ijb")
            self.orders = (
                rows + summed + stack,
                summed + columns + stack,
                rows + columns + stack,
            )
            self.shapes = (i, k, b), (k, j, b), (i, j, b)
        else:
            self.kernel = np.matmul if k > 1 else np.multiply
            self.orders = (
                stack + rows + summed,
                stack + summed + columns,
                stack + rows + columns,
            )
            self.shapes = (b, i, k), (b, k, j), (b, i, j)
        self.scope = self.orders[2]
        self.shape = tuple(map(size_of, self.scope))
        self.left_axes = tuple(map(left.index, self.orders[0]))
        self.right_axes = tuple(map(right.index, self.orders[1]))

    def apply(self, left: _Array, right: _Array) -> _Array:
        result: _Array = self.kernel(
            left.transpose(self.left_axes).reshape(self.shapes[0]),
            right.transpose(self.right_axes).reshape(self.shapes[1]),
        )
        return result.reshape(self.shape)


def _arranged(factor: _Factor, order: _Scope) -> _Array:
    """A table's last axes in this order, with length 1 for those that it lacks."""
    scope, entries = factor
    lead = entries.ndim - len(scope)
    sizes = dict(zip(scope, entries.shape[lead:]))
    axes = [lead + scope.index(variable) for variable in order if variable in scope]
    shape = [sizes.get(variable, 1) for variable in order]
    moved: _Array = entries.transpose([*range(lead), *axes])
    return moved.reshape((*entries.shape[:lead], *shape))

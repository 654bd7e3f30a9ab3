"""Tables as NumPy arrays"""

from __future__ import annotations

import functools
import math

import numpy as np

from .algebra import Algebra
from .circuit import group_axes, subscripts
from .rescaling import SAFE_SUM

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence
    from typing import Any

    from .algebra import Factor, Kernel
    from .circuit import Scope

    Array = np.ndarray[Any, Any]

_EVERYTHING = slice(None)
# Up to this many products, one call to einsum beats arranging matrices.
_SMALL_STEP = 256


class MatrixStep:
    """A product of two tables, as a stack of matrix products.

    The variables fall into four groups, each merged into one axis: the `stack` (b; kept,
    on both sides), `rows` and `columns` (i and j; kept, on one side), and `summed` (k).
    """

    def __init__(
        self, left: Scope, right: Scope, kept: frozenset[int], sizes: Sequence[int]
    ) -> None:
        size_of = sizes.__getitem__
        # The larger operand sets the order within groups, which may spare it a copy.
        if math.prod(map(size_of, left)) >= math.prod(map(size_of, right)):
            stack, rows, columns, summed = group_axes(left, right, kept)
        else:
            stack, columns, rows, summed = group_axes(right, left, kept)
        self.groups = stack, rows, summed, columns
        self.dimensions = [math.prod(map(size_of, group)) for group in self.groups]
        b, i, k, j = self.dimensions
        self.kernel: Callable[..., Any]
        self.shapes: tuple[Scope, Scope, Scope]
        if not stack:
            self.kernel = np.dot if k > 1 else np.multiply
            self.orders = rows + summed, summed + columns, rows + columns
            self.shapes = (i, k), (k, j), (i, j)
        elif k == 1 and b >= max(i, j):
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

    def apply(self, left: Array, right: Array) -> Array:
        result: Array = self.kernel(
            left.transpose(self.left_axes).reshape(self.shapes[0]),
            right.transpose(self.right_axes).reshape(self.shapes[1]),
        )
        return result.reshape(self.shape)


def _small_kernel(
    left: Scope, right: Scope, kept: frozenset[int]
) -> tuple[Scope, Kernel]:
    """One call that takes the tables as they lie. `dot` is twice as quick as `einsum`."""
    stack, rows, columns, summed = group_axes(left, right, kept)
    if len(summed) == 1 and not stack and summed[0] in left and summed[0] in right:
        one = tuple(map(left.index, rows + summed))
        other = tuple(map(right.index, columns[:-1] + summed + columns[-1:]))
        return rows + columns, lambda a, b: a.transpose(one).dot(b.transpose(other))
    scope = stack + rows + columns
    return scope, functools.partial(np.einsum, subscripts(left, right, scope))


def arrange(factor: Factor, order: Scope, sizes: Sequence[int]) -> Array:
    """A table's last axes in this order, with length 1 for those that it lacks."""
    scope, values = factor
    lead = values.ndim - len(scope)
    axes = [lead + scope.index(axis) for axis in order if axis in scope]
    shape = [sizes[axis] if axis in scope else 1 for axis in order]
    moved: Array = values.transpose([*range(lead), *axes])
    return moved.reshape((*values.shape[:lead], *shape))


def shares_of(table: Array) -> tuple[Array, Array]:
    totals = table.sum(axis=0)
    unsound = totals < SAFE_SUM
    return table / np.where(unsound, np.nan, totals), unsound


class ArrayAlgebra(Algebra):
    """Floats in arrays with one axis for each variable."""

    ENTRY_BYTES = 16
    LARGEST_REMEMBERED = math.inf

    def shape(self, scope: Scope) -> list[int]:
        return [self.sizes[axis] for axis in scope]

    def factor(self, scope: Scope, values: Sequence[Any]) -> Factor:
        return scope, np.array(values, dtype=float).reshape(self.shape(scope))

    def of_floats(self, scope: Scope, values: Array) -> Factor:
        return scope, values

    def smallest(self, factor: Factor) -> Any:
        return float(abs(factor[1]).min())

    def select(self, factor: Factor, findings: Mapping[int, int]) -> Factor:
        scope, values = factor
        free: Scope = ()
        index: tuple[Any, ...] = (...,)
        for axis in scope:
            if axis in findings:
                index += (findings[axis],)
            else:
                index += (_EVERYTHING,)
                free += (axis,)
        return free, values[index]

    @classmethod
    def memory(cls, factors: Iterable[Factor]) -> int:
        return sum([values.nbytes for _, values in factors])

    def kernel(
        self, left: Scope, right: Scope, kept: frozenset[int], sizes: Sequence[int]
    ) -> tuple[Scope, Kernel]:
        for long, short in ((left, right), (right, left)):
            if kept.issuperset(long) and short == long[len(long) - len(short) :]:
                return long, np.multiply
        if math.prod(sizes) <= _SMALL_STEP:
            return _small_kernel(left, right, kept)
        alone = set(left).symmetric_difference(right) - kept
        # A long axis, such as that of the cases, stays last, where inner loops run.
        swap = bool(left) and sizes[left[-1]] >= 128 and left[-1] not in right
        if not alone and not swap:
            step = MatrixStep(left, right, kept, sizes)
            return step.scope, step.apply
        scopes = [tuple([a for a in side if a not in alone]) for side in (left, right)]
        sums = [
            tuple(map(side.index, alone.intersection(side))) for side in (left, right)
        ]
        step = MatrixStep(scopes[swap], scopes[not swap], kept, sizes)

        def prepared(*sides: Array) -> Array:
            ready = [
                side.sum(axes) if axes else side for side, axes in zip(sides, sums)
            ]
            return step.apply(ready[swap], ready[not swap])

        return step.scope, prepared

    def normalised(self, factor: Factor, order: Scope) -> tuple[Array, Array]:
        """A table divided by its sums over the first axis, and where that is unsound."""
        return shares_of(arrange(factor, order, self.sizes))

    def flat(self, factor: Factor, order: Scope) -> Sequence[Any]:
        values = factor[1] if factor[0] == order else arrange(factor, order, self.sizes)
        entries: list[float] = values.ravel().tolist()
        return entries

"""Tables as flat lists of anything with + and *"""

from __future__ import annotations

import math
import operator

from .algebra import Algebra, remember
from .circuit import group_axes, subscripts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import Any

    from .algebra import Factor, Kernel
    from .circuit import Scope

# Kernels written out for the small steps of this network, by `step_shape`.
UNROLLED: dict[str, Kernel] = {}


def step_shape(left: Scope, right: Scope, result: Scope, sizes: Sequence[int]) -> str:
    """Such as "ab,b->a 2x3": a 2 by 3 matrix times a vector."""
    lengths = [str(sizes[axis]) for axis in dict.fromkeys(left + right)]
    return f"{subscripts(left, right, result)} {'x'.join(lengths)}"


def positions(scope: Scope, order: Scope, sizes: Sequence[int]) -> list[int]:
    """Where a table's entries stand, as the axes of `order` run through their states."""
    strides, stride = {}, 1
    for axis in reversed(scope):
        strides[axis] = stride
        stride *= sizes[axis]
    found = [0]
    for axis in reversed(order):
        if axis in strides:
            moves = range(0, sizes[axis] * strides[axis], strides[axis])
            found = [start + move for move in moves for start in found]
        else:
            found *= sizes[axis]
    return found


def agreeing_positions(
    scope: Scope, findings: Mapping[int, int], sizes: Sequence[int]
) -> list[int]:
    """Where the entries that agree with the findings stand in a table."""
    start = 0
    for axis in scope:
        start = start * sizes[axis] + findings.get(axis, 0)
    free = tuple([axis for axis in scope if axis not in findings])
    return [start + at for at in positions(scope, free, sizes)]


def picker(places: list[int]) -> Callable[[Any], Any]:
    """A fast function that lists a sequence's items at these places."""
    step = places[1] - places[0] if len(places) > 1 else 1
    if step > 0 and places == list(range(places[0], places[-1] + 1, step)):
        return operator.itemgetter(slice(places[0], places[-1] + 1, step))
    return operator.itemgetter(*places)


class ListAlgebra(Algebra):
    """Floats in lists. Subclasses change the kind of number."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._selections: dict[Any, tuple[Scope, Callable[[Any], Any]]] = {}

    def factor(self, scope: Scope, values: Sequence[Any]) -> Factor:
        return scope, list(map(float, values))

    def select(self, factor: Factor, findings: Mapping[int, int]) -> Factor:
        scope, values = factor
        key = scope, tuple(map(findings.get, scope))
        selection = self._selections.get(key)
        if selection is None:
            free = tuple([axis for axis in scope if axis not in findings])
            pick = picker(agreeing_positions(scope, findings, self.sizes))
            selection = remember(self._selections, key, (free, pick))
        return selection[0], selection[1](values)

    def flat(self, factor: Factor, order: Scope) -> Sequence[Any]:
        values: Sequence[Any] = factor[1]
        if factor[0] == order:
            return values
        return [values[at] for at in positions(factor[0], order, self.sizes)]

    def kernel(
        self, left: Scope, right: Scope, kept: frozenset[int], sizes: Sequence[int]
    ) -> tuple[Scope, Kernel]:
        both, lefts, rights, summed = group_axes(left, right, kept)
        scope = both + lefts + rights
        shape = step_shape(left, right, scope, sizes)
        if shape in UNROLLED:
            return scope, UNROLLED[shape]
        length = math.prod([sizes[axis] for axis in summed])
        if length > 3 and math.prod(sizes) > 200:
            return matrix_kernel(left, right, kept, sizes, _dot)
        one, other = (
            picker(positions(s, scope + summed, sizes)) for s in (left, right)
        )
        times, plus = operator.mul, operator.add

        def multiply_only(a: Any, b: Any) -> list[Any]:
            return list(map(times, one(a), other(b)))

        def sum_pairs(a: Any, b: Any) -> list[Any]:
            products = map(times, one(a), other(b))
            return list(map(plus, products, products))

        def sum_runs(a: Any, b: Any) -> list[Any]:
            return list(map(sum, zip(*[map(times, one(a), other(b))] * length)))

        return scope, {1: multiply_only, 2: sum_pairs}.get(length, sum_runs)


def matrix_kernel(
    left: Scope,
    right: Scope,
    kept: frozenset[int],
    sizes: Sequence[int],
    dot: Callable[[Any, Any], Any],
) -> tuple[Scope, Kernel]:
    """A stack of matrix products, with `dot` for one row and one column."""
    both, lefts, rights, summed = group_axes(left, right, kept)
    one = picker(positions(left, both + lefts + summed, sizes))
    other = picker(positions(right, both + rights + summed, sizes))
    length, height, width = (
        math.prod([sizes[axis] for axis in axes]) for axes in (summed, lefts, rights)
    )

    def matrix_products(a: Any, b: Any) -> list[Any]:
        rows = zip(*[zip(*[iter(one(a))] * length)] * height)
        columns = zip(*[zip(*[iter(other(b))] * length)] * width)
        return [
            dot(row, column)
            for some_rows, some_columns in zip(rows, columns)
            for row in some_rows
            for column in some_columns
        ]

    return both + lefts + rights, matrix_products


def _dot(row: Any, column: Any) -> Any:
    return sum(map(operator.mul, row, column))

"""Tables as NumPy arrays"""

from __future__ import annotations

import functools
import math
import string
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..algebras.matrices import _Array, _group, _MatrixStep
from ..core.types import _Scope
from ..model.lottery import _Model
from ..pruning.algebra import _Factor, _new_factor
from ..pruning.lists import _ListAlgebra
from .wide import _from_decimals, _to_decimals, _wide_matmul

# Up to this many products, one call to einsum beats arranging matrices.
_SMALL_STEP = 256
_EVERY_STATE = slice(None)


class _Kernel(NamedTuple):
    scope: _Scope
    apply: Callable[[_Array, _Array], _Array]


class _ArrayAlgebra(_ListAlgebra):
    """One axis for each variable. Wide numbers have another in front of these."""

    ENTRY_BYTES = 16

    def __init__(
        self, model: _Model, wide: bool, extra_sizes: Sequence[int] = ()
    ) -> None:
        super().__init__(model, wide, extra_sizes)
        self._kernel = functools.lru_cache(maxsize=20_000)(self._new_kernel)

    def stored(self, scope: _Scope, numbers: Iterable[Any]) -> _Factor:
        shape = [self.sizes[variable] for variable in scope]
        if self.wide:
            return _Factor(scope, _from_decimals(numbers).reshape(2, *shape))
        return _Factor(scope, np.fromiter(numbers, float).reshape(shape))

    def select(self, factor: _Factor, findings: dict[int, int]) -> _Factor:
        index: tuple[Any, ...] = (...,)
        free: _Scope = ()
        for variable in factor.scope:
            index += (findings.get(variable, _EVERY_STATE),)
            free += () if variable in findings else (variable,)
        return _new_factor((free, factor.entries[index]))

    def multiply(self, left: _Factor, right: _Factor, kept: _Scope) -> _Factor:
        scope, apply = self._kernel(left.scope, right.scope, kept)
        return _new_factor((scope, apply(left.entries, right.entries)))

    def flat(self, factor: _Factor, order: _Scope) -> list[Any]:
        entries = factor.entries
        if factor.scope != order:
            entries = _arranged(factor, order, self.sizes)
        return _to_decimals(entries) if self.wide else entries.ravel().tolist()

    def _new_kernel(self, left: _Scope, right: _Scope, kept: _Scope) -> _Kernel:
        """Products of one shape share their work, whatever their variables are."""
        variables, places, signed = list(left), [], []
        for variable in right:
            if variable not in left:
                variables.append(variable)
            places.append(variables.index(variable))
        for variable in variables:
            signed.append(self.sizes[variable] * (1 if variable in kept else -1))
        order, apply = _shape_kernel(self.wide, len(left), (*places,), (*signed,))
        return _Kernel(tuple(map(variables.__getitem__, order)), apply)


@functools.lru_cache(maxsize=20_000)
def _shape_kernel(wide: bool, count: int, right: _Scope, signed: _Scope) -> _Kernel:
    """The left table has the first `count` axes. A negative size marks a summed one."""
    kept = frozenset(axis for axis, size in enumerate(signed) if size > 0)
    make = _wide_kernel if wide else _float_kernel
    return make(tuple(range(count)), right, kept, tuple(map(abs, signed)))


def _arranged(factor: _Factor, order: _Scope, sizes: Sequence[int]) -> _Array:
    """A table's last axes in this order, with length 1 for those that it lacks."""
    scope, entries = factor
    lead = entries.ndim - len(scope)
    axes = [lead + scope.index(variable) for variable in order if variable in scope]
    shape = [sizes[variable] if variable in scope else 1 for variable in order]
    moved: _Array = entries.transpose([*range(lead), *axes])
    return moved.reshape((*entries.shape[:lead], *shape))


def _float_kernel(
    left: _Scope, right: _Scope, kept: frozenset[int], sizes: _Scope
) -> _Kernel:
    for long, short in ((left, right), (right, left)):
        if kept.issuperset(long) and short == long[len(long) - len(short) :]:
            return _Kernel(long, np.multiply)
    if math.prod(sizes) <= _SMALL_STEP:
        return _small_kernel(left, right, kept)
    alone = set(left).symmetric_difference(right) - kept
    # A long axis, such as that of the cases, stays last, where inner loops run.
    swap = bool(left) and sizes[left[-1]] >= 128 and left[-1] not in right
    scopes = [tuple(v for v in side if v not in alone) for side in (left, right)]
    step = _MatrixStep(scopes[swap], scopes[not swap], kept, sizes)
    if not alone and not swap:
        return _Kernel(step.scope, step.apply)
    sums = [tuple(map(side.index, alone.intersection(side))) for side in (left, right)]

    def prepared(*sides: _Array) -> _Array:
        ready = [side.sum(axes) if axes else side for side, axes in zip(sides, sums)]
        return step.apply(ready[swap], ready[not swap])

    return _Kernel(step.scope, prepared)


def _small_kernel(left: _Scope, right: _Scope, kept: frozenset[int]) -> _Kernel:
    """One call that takes the tables as they lie. `dot` is quicker than `einsum`."""
    stack, rows, summed, columns = _group(left, right, kept)
    scope = stack + rows + columns
    if len(summed) == 1 and not stack and summed[0] in left and summed[0] in right:
        one = tuple(map(left.index, rows + summed))
        other = tuple(map(right.index, columns[:-1] + summed + columns[-1:]))
        return _Kernel(scope, lambda a, b: a.transpose(one).dot(b.transpose(other)))
    spelt = [
        "".join([string.ascii_letters[v] for v in s]) for s in (left, right, scope)
    ]
    return _Kernel(scope, functools.partial(np.einsum, "{},{}->{}".format(*spelt)))


def _wide_kernel(
    left: _Scope, right: _Scope, kept: frozenset[int], sizes: _Scope
) -> _Kernel:
    stack, rows, summed, columns = _group(left, right, kept)
    scope = stack + rows + columns

    def matrices(factor: _Factor, *groups: _Scope) -> _Array:
        order = stack + groups[0] + groups[1]
        full = [2, *[sizes[variable] for variable in order]]
        merged = [math.prod([sizes[v] for v in group]) for group in (stack, *groups)]
        return np.broadcast_to(_arranged(factor, order, sizes), full).reshape(
            2, *merged
        )

    def product(a: _Array, b: _Array) -> _Array:
        one = matrices(_Factor(left, a), rows, summed)
        other = matrices(_Factor(right, b), summed, columns)
        return _wide_matmul(one, other).reshape(2, *[sizes[v] for v in scope])

    return _Kernel(scope, product)

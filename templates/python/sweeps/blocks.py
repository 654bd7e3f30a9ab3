"""The tables and messages of a sweep, and where their zeros are"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..algebras.matrices import _Array, _MatrixStep
from ..core.types import _Scope

# Steps beyond this size are not searched for zeros.
_LARGEST_SEARCHED = 1 << 21


class _MemoryBlock:
    """A table in the program's memory: an input, or the product of two other blocks."""

    def __init__(self, scope: _Scope, shape: Sequence[int], possible: _Array) -> None:
        self.scope, self.shape = scope, tuple(shape)
        # Flat masks: entries that can be above 0, and those that an answer depends on.
        self.possible = possible
        self.needed = np.zeros_like(possible)
        self.start = self.level = 0
        self.inward = False  # Whether the total needs it.

    @property
    def span(self) -> slice:
        return slice(self.start, self.start + self.possible.size)

    def arrange(self, flat: _Array, order: _Scope, shape: Sequence[int]) -> _Array:
        axes = [self.scope.index(axis) for axis in order]
        return flat.reshape(self.shape).transpose(axes).reshape(shape)

    def places(self, order: _Scope, shape: Sequence[int]) -> _Array:
        return self.arrange(np.arange(self.possible.size), order, shape)


class _ProductBlock(_MemoryBlock):
    def __init__(
        self,
        left: _MemoryBlock,
        right: _MemoryBlock,
        kept: _Scope,
        sizes: Sequence[int],
    ) -> None:
        self.left, self.right = left, right
        self.step = step = _MatrixStep(left.scope, right.scope, kept, sizes)
        depth, height, length, width = step.dimensions
        self.searched = depth * height * length * width <= _LARGEST_SEARCHED
        possible = np.ones(depth * height * width, dtype=bool)
        if self.searched and not (left.possible.all() and right.possible.all()):
            masks = (
                b.possible.reshape(b.shape).astype(np.float32) for b in (left, right)
            )
            possible = step.apply(*masks).ravel() > 0
        super().__init__(step.scope, step.shape, possible)
        # For each product worth listing: its places in this block and the two others.
        self.listed: _Array | None = None
        self.blocks = [self]  # As a stage of the program.

    def trace_needs(self) -> None:
        """Mark what this block needs of its operands, and decide how to compute it."""
        left, right = self.left, self.right
        stack, rows, summed, columns = self.step.groups
        depth, height, length, width = self.step.dimensions
        if not self.searched:
            left.needed |= left.possible
            right.needed |= right.possible
            return
        own = self.places(stack + rows + columns, (1, depth, height, width))
        one = left.places(summed + stack + rows, (length, depth, height, 1))
        other = right.places(summed + stack + columns, (length, depth, 1, width))
        live = left.possible[one] & right.possible[other] & self.needed[own]
        left.needed[one[live.any(axis=3, keepdims=True)]] = True
        right.needed[other[live.any(axis=2, keepdims=True)]] = True
        # Estimates in nanoseconds.
        listing = 5.0 * np.count_nonzero(live) + 0.8 * own.size
        matrices = 2500 + 1.0 * (own.size + one.size + other.size) + 0.2 * live.size
        if listing < matrices:
            k, b, i, j = live.nonzero()
            places = own[0, b, i, j], one[k, b, i, 0], other[k, b, 0, j]
            self.listed = np.array(places, dtype=np.int32)

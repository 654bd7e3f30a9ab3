"""Maxima in place of sums, in arrays"""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable
from decimal import Decimal

import numpy as np

from ..core.numbers import _log
from ..core.types import _Scope
from ..engine.passes import _Factor
from .arrays import _Arrays
from .matrices import _arranged, _group

_TERMS_AT_ONCE = 16_384  # Or one for each entry of a larger result.


class _ArrayMaxima(_Arrays):
    """Tables hold logarithms, so that no product underflows."""

    def stored(self, scope: _Scope, numbers: Iterable[Decimal]) -> _Factor:
        return super().stored(scope, map(_log, numbers))

    def multiply(self, left: _Factor, right: _Factor, kept: _Scope) -> _Factor:
        size, sizes = self._size, self.sizes
        left, right = self._reduced(left, right, kept), self._reduced(right, left, kept)
        stack, rows, dropped, columns = _group(left.scope, right.scope, kept)
        # Each group becomes one axis. The longest is last, where inner loops run.
        groups = [dropped, *sorted([stack, rows, columns], key=size)]
        order = tuple(variable for group in groups for variable in group)
        one, other = [
            _arranged(side, order).reshape(
                [size(g) if g and g[0] in side.scope else 1 for g in groups]
            )
            for side in (left, right)
        ]
        step = max(1, _TERMS_AT_ONCE // size(kept))
        parts = (
            (one[at : at + step] + other[at : at + step]).max(axis=0)
            for at in range(0, size(dropped), step)
        )
        best = functools.reduce(np.maximum, parts)
        scope = order[len(dropped) :]
        return _Factor(scope, best.reshape([sizes[variable] for variable in scope]))

    def _size(self, scope: _Scope) -> int:
        return math.prod([self.sizes[variable] for variable in scope])

    def _reduced(self, side: _Factor, other: _Factor, kept: _Scope) -> _Factor:
        """Without the variables that only this side has, and that are not kept."""
        scope = tuple(v for v in side.scope if v in kept or v in other.scope)
        alone = tuple(at for at, v in enumerate(side.scope) if v not in scope)
        return _Factor(scope, side.entries.max(axis=alone)) if alone else side

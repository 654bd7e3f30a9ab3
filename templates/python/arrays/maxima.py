"""Maxima in place of sums, in arrays"""

from __future__ import annotations

import functools
from collections.abc import Iterable
from decimal import Decimal

import numpy as np

from ..algebras.matrices import _group
from ..core.logarithm import _log
from ..core.types import _Scope
from ..model.lottery import _Model
from ..pruning.algebra import _Factor
from .algebra import _arranged, _ArrayAlgebra

_TERMS_AT_ONCE = 16_384  # Or one for each entry of a larger result.


class _ArrayMaxima(_ArrayAlgebra):
    """Tables hold logarithms, so that no product underflows."""

    def __init__(self, model: _Model) -> None:
        super().__init__(model, wide=True)

    def stored(self, scope: _Scope, numbers: Iterable[Decimal]) -> _Factor:
        shape = [self.sizes[variable] for variable in scope]
        return _Factor(scope, np.fromiter(map(_log, numbers), float).reshape(shape))

    def multiply(self, left: _Factor, right: _Factor, kept: _Scope) -> _Factor:
        size, sizes = self.model.size, self.sizes
        left, right = self._reduced(left, right, kept), self._reduced(right, left, kept)
        stack, rows, dropped, columns = _group(left.scope, right.scope, kept)
        # Each group becomes one axis. The longest is last, where inner loops run.
        groups = [dropped, *sorted([stack, rows, columns], key=size)]
        order = tuple(variable for group in groups for variable in group)
        one, other = [
            _arranged(side, order, sizes).reshape(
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

    def flat(self, factor: _Factor, order: _Scope) -> list[float]:
        return list(_arranged(factor, order, self.sizes).ravel().tolist())

    def _reduced(self, side: _Factor, other: _Factor, kept: _Scope) -> _Factor:
        """Without the variables that only this side has, and that are not kept."""
        scope = tuple(v for v in side.scope if v in kept or v in other.scope)
        alone = tuple(at for at, v in enumerate(side.scope) if v not in scope)
        return _Factor(scope, side.entries.max(axis=alone)) if alone else side

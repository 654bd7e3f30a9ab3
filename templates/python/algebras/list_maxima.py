"""Maxima in place of sums"""

from __future__ import annotations

import operator
from collections.abc import Iterable
from decimal import Decimal

from ..core.numbers import _log
from ..core.types import _Scope
from ..engine.passes import _Factor
from .lists import _Lists


class _ListMaxima(_Lists):
    """Tables hold logarithms, so that no product underflows."""

    def stored(self, scope: _Scope, numbers: Iterable[Decimal]) -> _Factor:
        return _Factor(scope, list(map(_log, numbers)))

    def multiply(self, left: _Factor, right: _Factor, kept: _Scope) -> _Factor:
        rows, columns = self.lines(left, right, kept)
        best = [max(map(operator.add, a, b)) for a, b in zip(rows, columns)]
        return _Factor(kept, best)

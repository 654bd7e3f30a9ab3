"""Exact propagation with polynomials (section 4)"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction

from ..algebras.lists import _Layouts, _Lists
from ..core.types import _Scope, _Values
from ..engine.leaves import _Algebra, _Leaves
from ..engine.passes import _Factor
from ..model.model import _Model
from .budget import _Budget
from .polynomial import _as_terms, _dot, _Terms
from .tables import _ExactTables, _scaled

_MANY_PRODUCTS = 1000

_Dot = Callable[[Sequence[_Terms], Sequence[_Terms]], _Terms]


class _ExactLeaves(_Leaves):
    """For one question. `scale` is the product of the scales of the tables so far."""

    def __init__(
        self, tables: _ExactTables, values: _Values, algebra: _Algebra
    ) -> None:
        super().__init__(tables.model, algebra, "exact")
        self._tables, self.scale = tables, 1
        # Values that make an entry negative are refused even where it is not needed.
        fixed = self.model.parametric if values else ()
        self._fixed = {table: tables.table(table, values) for table in fixed}

    def table(self, table: int, values: _Values) -> _Factor:
        scale, entries = self._fixed.get(table) or self._tables.table(table, values)
        self.scale *= scale
        if not isinstance(entries[0], int) and not any(map(any, entries)):
            entries = [terms.get(0, 0) for terms in entries]
        return _Factor(self.model.scopes[table], entries)

    def factor(self, scope: _Scope, numbers: Sequence[Fraction]) -> _Factor:
        scale, entries = _scaled(numbers)
        self.scale *= scale
        return _Factor(scope, entries)


class _Polynomials(_Lists):
    """The arithmetic of one question, which may only grow so large.

    A message that no parameter reaches holds integers, and any other polynomials.
    """

    def __init__(self, model: _Model, layouts: _Layouts, long_dot: _Dot) -> None:
        super().__init__(model.sizes)
        self.model, self.layouts, self.long_dot = model, layouts, long_dot
        self._budget = _Budget()

    def multiply(self, left: _Factor, right: _Factor, kept: _Scope) -> _Factor:
        budget = self._budget
        if isinstance(left.entries[0], int) and isinstance(right.entries[0], int):
            budget.afford([self.model.size({*left.scope, *right.scope}) // 4])
            return super().multiply(left, right, kept)
        one, other = _as_terms(left.entries), _as_terms(right.entries)
        rows, columns = self.lines(
            _Factor(left.scope, one), _Factor(right.scope, other), kept
        )
        most = len(rows[0]) * max(map(len, one)) * max(map(len, other))
        counts = [len(rows) * max(most, len(rows[0]) // 4)]
        if counts[0] > _MANY_PRODUCTS:  # That bound is too rough to go by.
            counts = list(map(_term_products, rows, columns))
        budget.afford(counts, one, other)
        dot = self.long_dot if max(counts) > _MANY_PRODUCTS else _dot
        entries = list(map(dot, rows, columns))
        budget.bytes += sum(map(len, entries)) * budget.term_bytes
        return _Factor(kept, entries)


def _term_products(row: Sequence[_Terms], column: Sequence[_Terms]) -> int:
    return sum(map(operator.mul, map(len, row), map(len, column)))

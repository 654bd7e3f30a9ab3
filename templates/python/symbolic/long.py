"""Formulas of many terms"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

from ..core.types import _Marginals
from ..engine.passes import _Factor
from ..engine.reordering import _ReorderedPruning
from ..engine.routes import _Goal, _Pruning
from ..model.questions import _Question
from .packing import _packed_dot
from .polynomial import _as_terms, _dot, _total, _without_zeros
from .routed import _RoutedFormulas
from .tables import _ExactTables

_LONG_FORMULA = 2000


class _PolynomialPruning(_ReorderedPruning):
    worthwhile = 200

    def terms(self, table: int, factor: _Factor) -> int:
        if isinstance(factor.entries[0], int):
            return 1
        # A parameter multiplies the terms once. In further tables it only adds some.
        names = self.model.parametric[table].names
        new = [name for name in names if self._homes.setdefault(name, table) == table]
        return min(1 + len(new), len(set().union(*factor.entries)) or 1)

    @functools.cached_property
    def _homes(self) -> dict[str, int]:
        return {}


class _LongFormulas(_RoutedFormulas):
    """Multiplies long polynomials late, and in small tables."""

    def __init__(
        self, tables: _ExactTables, total: Callable[[_Question], Decimal]
    ) -> None:
        super().__init__(tables, total)
        self.long_dot = _packed_dot

    def marginals(self, question: _Question) -> _Marginals:
        pruning = _PolynomialPruning(self.model, question)
        queries = list(pruning.queries.values())
        if len(queries) == 1 and self._is_long_prediction(pruning, queries[0]):
            self.check_unused(pruning, queries)
            return self._by_remainder(pruning, queries[0])
        return self.pruned(pruning)

    def _is_long_prediction(self, pruning: _Pruning, query: _Goal) -> bool:
        """Whether barren tables bring many terms. They cancel from the denominator."""
        barren = query.tables & ~pruning.informed
        tables = [
            table for at, table in self.model.parametric.items() if barren >> at & 1
        ]
        terms = math.prod(1 + len(table.names) for table in tables)
        is_barren = barren >> query.kept[0] & 1 and self.model.sizes[query.kept[0]] > 1
        # Values may leave a row's sum a rounding away from 1.
        return bool(is_barren) and terms > _LONG_FORMULA and not pruning.question.values

    def _by_remainder(self, pruning: _Pruning, query: _Goal) -> _Marginals:
        """The last state's numerator is what the others leave of the denominator."""
        question, (target,) = pruning.question, query.kept
        others = self.model.sizes[target] - 1
        weights = [Fraction(1)] * others + [Fraction(0)]
        without_last = question._replace(
            likelihoods={**question.likelihoods, target: weights}
        )
        leaves = self.leaves({})
        (factor,) = _PolynomialPruning(self.model, without_last).solve([query], leaves)
        tops = _as_terms(factor.entries)[:others]
        total, scale = self.summed(question, query.tables & pruning.informed)
        bottom = _without_zeros(_dot([total], [{0: leaves.scale // scale}]))
        if not bottom:
            raise self.model.impossible(question)
        tops.append(_total([bottom, *tops], sign=-1))
        formulas = self.tables.formulas(
            question._replace(findings={**question.findings, target: 0}), {}
        )
        answers = [self.tables.formula(top, bottom, {}) for top in tops]
        formulas[self.model.names[target]] = dict(
            zip(self.model.states[target], answers)
        )
        return formulas

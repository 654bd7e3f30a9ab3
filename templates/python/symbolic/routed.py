"""Exact answers, from the messages that each target needs"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal

from ..algebras.lists import _Layouts
from ..core.bits import _union
from ..core.types import _Marginals, _Values
from ..engine.relevance import _TableSet
from ..engine.routes import _Goal, _Pruning
from ..model.questions import _Question
from .algebra import _Dot, _ExactLeaves, _Polynomials
from .formula import Formula
from .polynomial import _as_terms, _dot, _Terms, _total
from .tables import _ExactTables


class _RoutedFormulas:
    def __init__(
        self, tables: _ExactTables, total: Callable[[_Question], Decimal]
    ) -> None:
        """`total` gives the probability of evidence as a number."""
        self.model, self.tables, self._numeric_total = tables.model, tables, total
        self.long_dot: _Dot = _dot
        self._layouts: _Layouts = {}

    def leaves(self, values: _Values) -> _ExactLeaves:
        algebra = _Polynomials(self.model, self._layouts, self.long_dot)
        return _ExactLeaves(self.tables, values, algebra)

    def marginals(self, question: _Question) -> _Marginals:
        return self.pruned(_Pruning(self.model, question))

    def pruned(self, pruning: _Pruning) -> _Marginals:
        """Each target gets only the tables it needs, so common factors stay out."""
        question = pruning.question
        leaves, queries = self.leaves(question.values), pruning.queries
        self.check_unused(pruning, list(queries.values()))
        factors = pruning.solve(list(queries.values()), leaves)
        tops = {t: _as_terms(factor.entries) for t, factor in zip(queries, factors)}
        return self.tables.formulas(question, tops)

    def check_unused(self, pruning: _Pruning, queries: list[_Goal]) -> None:
        unused = pruning.informed & ~_union(query.tables for query in queries)
        if unused and not self.is_possible(pruning.question, unused):
            raise self.model.impossible(pruning.question)

    def total(self, question: _Question) -> Formula:
        informed = _Pruning(self.model, question).informed
        total, scale = self.summed(question, informed)
        return self.tables.formula(total, {0: scale}, question.values)

    def is_possible(self, question: _Question, tables: _TableSet) -> bool:
        """Whether their sum is not the zero polynomial. One point usually shows it."""
        names = sorted({n for t in self.model.parametric.values() for n in t.names})
        point = {name: 1 / (1009 + at) for at, name in enumerate(names)}
        probe = question._replace(values={**point, **question.values}, targets=[])
        with suppress(ValueError):
            if self._numeric_total(probe):
                return True
        return any(self.summed(question, tables)[0].values())

    def summed(self, question: _Question, tables: _TableSet) -> tuple[_Terms, int]:
        """The product of some tables, summed over all variables, and its scale."""
        leaves, query = self.leaves(question.values), _Goal(self.model.total, tables)
        (factor,) = _Pruning(self.model, question).solve([query], leaves)
        top = _total(_as_terms(factor.entries))
        return top, leaves.scale

"""Numeric answers, from only the tables that they need"""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from ..core.bits import _union
from ..core.types import _WIDE, _Marginals, _Sizes
from ..model.model import _Model
from ..model.questions import _Question
from .leaves import _Algebra, _NumericLeaves
from .possibility import _Possibility
from .relevance import _TableSet
from .routes import _Goal, _Pruning
from .underflow import _check_total, _safely

_EVERY_TABLE = -1


_AlgebraKind = Callable[[_Sizes], _Algebra]


class _Engine:
    new_pruning: type[_Pruning] = _Pruning

    def __init__(self, model: _Model, floats: _AlgebraKind, wide: _AlgebraKind) -> None:
        self.model, self._algebras = model, {False: floats, True: wide}
        self.leaves: Callable[[bool], _NumericLeaves] = functools.cache(self.new_leaves)
        self._possibility = _Possibility(model)

    def new_leaves(self, wide: bool, extra_sizes: Sequence[int] = ()) -> _NumericLeaves:
        """Extra axes are numbered after the variables."""
        algebra = self._algebras[wide]([*self.model.sizes, *extra_sizes])
        return _NumericLeaves(self.model, algebra, wide)

    def pruning(self, question: _Question) -> _Pruning:
        self.check_values(question)
        return self.new_pruning(self.model, question)

    def check_values(self, question: _Question) -> None:
        """Values that make an entry negative are refused even if it is not needed."""
        for table in self.model.parametric:
            self.model.tables.numbers(table, question.values, False)

    def marginals(self, question: _Question) -> _Marginals:
        return self.pruned(self.pruning(question))

    def pruned(
        self, pruning: _Pruning, doubtful: _TableSet = _EVERY_TABLE
    ) -> _Marginals:
        model, question, queries = self.model, pruning.question, pruning.queries
        shares = self.conditionals(pruning, list(queries.values()), doubtful)
        hidden, marginals = dict(zip(queries, shares)), {}
        for target in question.targets:
            states, seen = model.states[target], question.findings.get(target)
            row = hidden.get(target) or [float(at == seen) for at in range(len(states))]
            marginals[model.names[target]] = dict(zip(states, row))
        return marginals

    def conditionals(
        self,
        pruning: _Pruning,
        queries: list[_Goal],
        doubtful: _TableSet = _EVERY_TABLE,
    ) -> list[list[float]]:
        """Each query's table, divided by its sum."""
        asked = queries + self.checks(pruning, queries, doubtful)

        def attempt(wide: bool) -> list[list[float]]:
            leaves, tables = self.leaves(wide), []
            for query, factor in zip(asked, pruning.solve(asked, leaves)):
                entries = leaves.algebra.flat(factor, query.kept or factor.scope)
                total = self.possible_sum(entries, pruning.question)
                tables.append([float(entry / total) for entry in entries])
            return tables

        return _safely(attempt)[: len(queries)]

    def possible_sum(self, entries: list[Any], question: _Question) -> Any:
        total = sum(entries)
        _check_total(total)
        if not total:
            raise self.model.impossible(question)
        return total

    def total(self, question: _Question) -> Decimal:
        """The probability of the evidence, before the scales of its likelihoods."""
        return self.pruned_total(self.pruning(question))

    def pruned_total(self, pruning: _Pruning) -> Decimal:
        query = _Goal(self.model.total, pruning.informed)

        def attempt(wide: bool) -> Decimal:
            leaves = self.leaves(wide)
            (factor,) = pruning.solve([query], leaves)
            total = sum(leaves.algebra.flat(factor, factor.scope))
            _check_total(total)
            return _WIDE.create_decimal(total)

        return _safely(attempt)

    def checks(
        self,
        pruning: _Pruning,
        queries: list[_Goal],
        doubtful: _TableSet = _EVERY_TABLE,
    ) -> list[_Goal]:
        """A further sum that must not be 0, if evidence is left out that might be.

        Pieces without a `doubtful` table are known to be possible.
        """
        unused = pruning.informed & doubtful
        for query in queries:
            unused &= ~query.tables
        if not unused:
            return []
        question = pruning.question
        if doubtful != _EVERY_TABLE:
            unused = pruning.piece(unused, pruning.informed).tables
        doubts = self._possibility.doubts(question.findings, unused)
        doubts |= unused & _union([1 << table for table in question.likelihoods])
        if not doubts:
            return []
        return [_Goal(self.model.total, pruning.piece(doubts, unused).tables)]

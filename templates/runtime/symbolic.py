"""Exact answers"""

from __future__ import annotations

import functools
import math
import operator

from .circuit import UNIT
from .exact import ExactAlgebra, ExactTables, as_terms, sum_of
from .formula import Formula
from .model import Question
from .polynomial import sum_of_products
from .relevance import Relevance, members
from .reordering import Reordering

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .algebra import Algebra, Factor
    from .circuit import Scope
    from .engine import Engine, Solve
    from .polynomial import Terms
    from .routing import Sum

    Formulas = dict[str, dict[str, Formula]]
    # A numerator for each state, and their denominator.
    Quotients = tuple[Sequence[Terms], Terms]

# Beyond this many terms, a formula is worth a second propagation for its denominator.
_LONG_FORMULA = 2000


class Symbolic:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._model = engine, engine.model

    @functools.cached_property
    def tables(self) -> ExactTables:
        return ExactTables(self._model)

    def marginals(
        self,
        question: Question,
        targets: Scope,
        solve: Solve | None = None,
    ) -> Formulas:
        """Each target gets only the tables that it needs, so common factors stay out."""
        model, router = self._model, self._engine.router
        relevance = Relevance(router.graph, question)
        sums = router.marginal_sums(relevance, question.hidden(targets))
        algebra = self._algebra(question)
        if not self.possible(question, router.checks(relevance, sums), solve):
            raise model.impossible(question)
        if (
            not solve
            and len(sums) == 1
            and self._is_long_prediction(sums[0], relevance)
        ):
            quotients = [self._by_remainder(algebra, sums[0], relevance)]
        else:
            factors = (solve or self.solve)(algebra, sums, question)
            quotients = [
                self._quotients(as_terms(factor[1]), wanted[1], relevance)
                for wanted, factor in zip(sums, factors)
            ]
        solved, formulas = iter(quotients), {}
        for number in targets:
            if number in question.findings:
                state = question.findings[number]
                tops = as_terms([int(s == state) for s in range(model.sizes[number])])
                bottom = {0: 1}
            else:
                tops, bottom = next(solved)
            if not any(bottom.values()):
                raise model.impossible(question)
            formulas[model.names[number]] = {
                state: Formula(self.tables.ring, top, bottom, self.tables.accepted)
                for state, top in zip(model.states[number], tops)
            }
        return formulas

    def evidence_probability(self, question: Question) -> Formula:
        needed = self._engine.router.graph.ancestral(question.findings)
        top, scale = self._total(needed, question), self._scale(needed, question)
        return Formula(self.tables.ring, top, {0: scale}, self.tables.accepted)

    def solve(
        self, algebra: Algebra, sums: list[Sum], question: Question
    ) -> list[Factor]:
        router = self._engine.router
        terms = self._most_terms(router.graph.parametric, question)
        # With few terms, the messages that targets share are worth more than an order.
        if terms < (500 if len(sums) > 1 else 50):
            return router.walk_all(sums, question, algebra)
        return Reordering(algebra, algebra, 200).solve(router, sums, question)

    def _most_terms(self, tables: int, question: Question) -> int:
        """An estimate for the product of these tables, which all have parameters."""
        terms = 1
        for number in members(tables):
            terms *= 1 + len(
                self.tables.new_parameters[number].difference(question.point)
            )
        return terms

    def _cancelling(self, tables: int, relevance: Relevance) -> int:
        """The barren tables with parameters, which cancel out of a denominator."""
        # Values may leave a row's sum a rounding away from 1.
        if relevance.question.point:
            return 0
        return tables & ~relevance.informed & relevance.graph.parametric

    def _is_long_prediction(self, wanted: Sum, relevance: Relevance) -> bool:
        """Whether barren tables, the target's among them, bring many terms."""
        barren = self._cancelling(wanted[1], relevance)
        return self._most_terms(barren, relevance.question) > _LONG_FORMULA

    def _by_remainder(
        self, algebra: Algebra, wanted: Sum, relevance: Relevance
    ) -> Quotients:
        """The denominator is short, so one numerator is cheaper as what the others leave."""
        target, tables, _ = wanted
        question, others = relevance.question, self._model.sizes[target] - 1
        likelihoods = question.likelihoods | {target: [1] * others + [0]}
        without_last = Question(question.findings, question.point, likelihoods)
        (factor,) = self.solve(algebra, [wanted], without_last)
        tops = as_terms(factor[1])[:others]
        bottom = self._denominator(tables, relevance)
        return [*tops, sum_of([bottom, *tops], operator.sub)], bottom

    def _quotients(
        self, tops: Sequence[Terms], tables: int, relevance: Relevance
    ) -> Quotients:
        if len(tops[0]) > _LONG_FORMULA and self._cancelling(tables, relevance):
            return tops, self._denominator(tables, relevance)
        return tops, sum_of(tops)

    def _denominator(self, tables: int, relevance: Relevance) -> Terms:
        """Barren parameters cancel from it, so it may be far shorter than the tops."""
        question, barren = relevance.question, tables & ~relevance.informed
        total = self._total(tables ^ barren, question)
        return sum_of_products([{0: self._scale(barren, question)}], [total])

    def _total(self, tables: int, question: Question) -> Terms:
        """The product of these tables, as scaled, summed over all their variables."""
        algebra = self._algebra(question)
        total = algebra.leaf(UNIT, question)
        for factor in self.solve(algebra, self._engine.router.totals(tables), question):
            total = algebra.multiply(total, factor, frozenset())
        return as_terms(total[1])[0]

    def _scale(self, tables: int, question: Question) -> int:
        return math.prod(
            self.tables.scaled(n, question.point)[0] for n in members(tables)
        )

    def _algebra(self, question: Question) -> ExactAlgebra:
        for number in self._model.parametric if question.point else ():
            self.tables.scaled(number, question.point)  # refuses negative entries
        return ExactAlgebra(self.tables)

    def possible(
        self, question: Question, checks: list[Sum], solve: Solve | None = None
    ) -> bool:
        """Whether no check is the zero polynomial. One point usually shows that."""
        if not checks:
            return True
        names = enumerate(self.tables.ring.names)
        somewhere = {name: 1 / (1009 + at) for at, name in names} | dict(question.point)
        probe = Question(question.findings, somewhere, question.likelihoods)
        try:
            self._engine.conditionals(probe, checks, solve or self._engine.solve)
        except ValueError:
            totals = (solve or self.solve)(self._algebra(question), checks, question)
            return all(any(as_terms(total[1])[0].values()) for total in totals)
        return True

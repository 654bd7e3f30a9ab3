"""Numeric answers, safe from underflow"""

from __future__ import annotations

import functools
import math

from .algebra import wide_numbers
from .estimates import Estimates, Speeds
from .model import certain
from .relevance import FEW_TARGETS, Relevance
from .reordering import Reordering
from .rescaling import MANY_FINDINGS, SAFE_SUM, Rescaling
from .routing import Router

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, TypeVar

    from .algebra import Algebra, Factor
    from .circuit import Scope
    from .model import Distributions, Model, Question
    from .routing import Arithmetic, Sum

    Result = TypeVar("Result")
    Solve = Callable[[Algebra, list[Sum], Question], list[Factor]]
    # The targets' marginals, some sums, and the rescaling applied. Without targets, there
    # is one sum for each part of the network.
    Swept = tuple[Distributions, Sequence[Any], Rescaling | None]


class Underflow(ArithmeticError):
    """Floats cannot be trusted with this question."""


class Engine:
    """A back end supplies its floats, its wide numbers and a sweep."""

    Floats: type[Algebra]
    Wide: type[Algebra]
    SPEEDS: Speeds

    def __init__(self, model: Model) -> None:
        self.model = model
        self.floats = self.Floats(model)

    @functools.cached_property
    def wide(self) -> Algebra:
        return self.Wide(self.model)

    @functools.cached_property
    def router(self) -> Router:
        return Router(self.model)

    @functools.cached_property
    def _estimates(self) -> Estimates:
        return Estimates(self.model, self.SPEEDS)

    def sweep(self, algebra: Any, question: Question, targets: Scope) -> Swept:
        """By the whole plan, prepared once."""
        raise NotImplementedError

    def marginals(self, question: Question, targets: Scope) -> Distributions:
        if not self._estimates.sweep_is_quick(targets):
            relevance = Relevance(self.router.graph, question)
            if self._estimates.pruning_pays(relevance, targets):
                return self.one_way(question, targets, self.solve, relevance)
        return self.safely(self.sweep, question, targets)[0]

    def one_way(
        self,
        question: Question,
        targets: Scope,
        solve: Solve | None = None,
        relevance: Relevance | None = None,
    ) -> Distributions:
        model, router, findings = self.model, self.router, question.findings
        relevance = relevance or Relevance(router.graph, question)
        sums = router.marginal_sums(relevance, question.hidden(targets))
        sums += router.checks(relevance, sums)
        tables = iter(self.conditionals(question, sums, solve or self.solve))
        marginals = {}
        for number in targets:
            marginals[model.names[number]] = (
                certain(model.states[number], findings[number])
                if number in findings
                else dict(zip(model.states[number], next(tables)))
            )
        return marginals

    def rescaling(self, algebra: Algebra, question: Question) -> Rescaling | None:
        many = len(question.findings) + len(question.likelihoods) > MANY_FINDINGS
        return Rescaling(algebra, question) if many and algebra is self.floats else None

    def solve(
        self, algebra: Algebra, sums: list[Sum], question: Question
    ) -> list[Factor]:
        return self._compute(
            self.rescaling(algebra, question) or algebra, sums, question
        )

    def _compute(
        self, arithmetic: Arithmetic, sums: list[Sum], question: Question
    ) -> list[Factor]:
        worthwhile = self._estimates.worth_reordering
        # Many targets gain more from the messages that the plan's order lets them share.
        if worthwhile is None or len(sums) > FEW_TARGETS:
            return self.router.walk_all(sums, question, arithmetic)
        reordering = Reordering(self.floats, arithmetic, worthwhile)
        return reordering.solve(self.router, sums, question)

    def conditionals(
        self, question: Question, sums: list[Sum], solve: Solve
    ) -> list[list[float]]:
        """Each sum's table, divided by its total, which must not be 0."""

        def attempt(
            algebra: Algebra, question: Question, sums: list[Sum]
        ) -> list[list[float]]:
            tables = []
            for factor, (_, _, order) in zip(solve(algebra, sums, question), sums):
                entries = algebra.flat(factor, order)
                total = self.total(entries, question)
                tables.append([float(entry / total) for entry in entries])
            return tables

        return self.safely(attempt, question, sums)

    def evidence_probability(self, question: Question) -> tuple[float, float]:
        """P(evidence) and its logarithm."""
        tables = self.router.graph.ancestral(question.findings)
        return self.safely(self._probability, question, tables)

    def _probability(
        self, algebra: Algebra, question: Question, tables: int
    ) -> tuple[float, float]:
        if algebra is self.floats and self._estimates.sweep_beats(tables):
            _, totals, rescaling = self.sweep(algebra, question, ())
        else:
            sums = self.router.totals(tables)
            rescaling = self.rescaling(algebra, question)
            factors = self._compute(rescaling or algebra, sums, question)
            totals = [algebra.flat(factor, ())[0] for factor in factors]
        total = math.prod(totals)
        if not isinstance(total, (float, int)):
            return float(total), float(total.ln())
        if total < SAFE_SUM:
            raise Underflow
        shift = rescaling.shift if rescaling else 0
        logarithm = math.log(total) - shift * math.log(2)
        return min(math.ldexp(total, -shift), 1.0), min(logarithm, 0.0)

    def safely(
        self,
        attempt: Callable[[Algebra, Question, Any], Result],
        question: Question,
        wanted: Any,
    ) -> Result:
        """Try in floats, and again in wide numbers if the attempt raises Underflow."""
        # Values that make a row negative are refused even where it is not needed.
        for number in self.model.parametric:
            self.model.tables[number].floats(question.point)
        try:
            return attempt(self.floats, question, wanted)
        except Underflow:
            pass
        with wide_numbers():
            return attempt(self.wide, question, wanted)

    def total(self, entries: Sequence[Any], question: Question) -> Any:
        """The sum of a table that is about to be divided by it."""
        total = sum(entries)
        if isinstance(total, float) and total < SAFE_SUM:
            raise Underflow
        if not total:
            raise self.model.impossible(question)
        return total

"""Exact answers, from every step of a small plan (section 4)"""

from __future__ import annotations

import functools
import itertools
import math
import operator
from collections.abc import Callable, Container
from fractions import Fraction
from typing import Any

from ..core.types import _ONE, _Marginals, _Scope
from ..engine.passes import _Factor, _forward, _RouteStep
from ..engine.relevance import _graph_of, _Relevance
from ..model.model import _Model
from ..model.questions import _Question
from .formula import Formula
from .polynomial import _as_terms, _dot, _Terms
from .tables import _ExactTables, _fractions, _scaled


def _run_plan(
    model: _Model,
    targets: list[int],
    table: Callable[[int], list[Any]],
    dot: Callable[[list[Any], list[Any]], Any],
) -> dict[int, list[Any]]:
    """The entries of each step that the total or the targets need."""
    steps = {n: _RouteStep(n, model.scopes[n]) for n in model.needed(targets)}
    route = {
        steps[n]: [steps[side] for side in model.operands.get(n, ())] for n in steps
    }

    def multiply(left: _Factor, right: _Factor, kept: _Scope) -> _Factor:
        entries = []
        for pairs in _products_of(model, left.scope, right.scope, kept):
            lefts = [left.entries[at] for at, _ in pairs]
            entries.append(dot(lefts, [right.entries[at] for _, at in pairs]))
        return _Factor(kept, entries)

    values = _forward(route, lambda s: _Factor(s.kept, table(s.number)), multiply, {})
    return {step.number: factor.entries for step, factor in values.items()}


_products_of = functools.cache(_Model.products)


def _state_weights(model: _Model, question: _Question, variable: int) -> list[Fraction]:
    """What the evidence makes of each state."""
    size, seen = model.sizes[variable], question.findings.get(variable)
    weights = question.likelihoods.get(variable, [Fraction(1)] * size)
    return [w if seen in (None, at) else Fraction(0) for at, w in enumerate(weights)]


class _ConstantFormulas:
    """Without parameters, a formula is a fraction."""

    def __init__(self, model: _Model) -> None:
        self.model = model

    def marginals(self, question: _Question) -> _Marginals:
        model, entries, marginals = self.model, self._run(question), {}
        if not any(entries[model.total]):
            raise model.impossible(question)
        for target in question.targets:
            weights = entries[model.roots[target]]
            shares = [Formula.of(weight / sum(weights)) for weight in weights]
            marginals[model.names[target]] = dict(zip(model.states[target], shares))
        return marginals

    def total(self, question: _Question) -> Formula:
        return Formula.of(self._run(question)[self.model.total][0])

    def _run(self, question: _Question) -> dict[int, list[Fraction]]:
        def table(number: int) -> list[Fraction]:
            if number == _ONE:
                return [Fraction(1)]
            weights = itertools.cycle(_state_weights(self.model, question, number))
            return list(map(operator.mul, _fractions(self.model, number), weights))

        def dot(lefts: list[Fraction], rights: list[Fraction]) -> Any:
            return sum(map(operator.mul, lefts, rights))

        return _run_plan(self.model, question.targets, table, dot)


class _PlannedFormulas:
    def __init__(self, tables: _ExactTables) -> None:
        self.model, self.tables = tables.model, tables

    def marginals(self, question: _Question) -> _Marginals:
        """Leaves out the tables with parameters that would be a common factor."""
        model, findings = self.model, question.findings
        if not self.total(question):
            raise model.impossible(question)
        relevance = _Relevance(_graph_of(model), findings, question.likelihoods)
        groups: dict[tuple[int, ...], list[int]] = {}
        for target in set(question.targets).difference(findings):
            needed = relevance.tables_for([target])
            left_out = tuple(t for t in model.parametric if not needed >> t & 1)
            groups.setdefault(left_out, []).append(target)
        tops = {}
        for left_out, targets in groups.items():
            entries, _ = self._run(question, targets, left_out)
            tops.update({target: entries[model.roots[target]] for target in targets})
        return self.tables.formulas(question, tops)

    def total(self, question: _Question) -> Formula:
        entries, scale = self._run(question, [], ())
        (terms,) = entries[self.model.total]
        return self.tables.formula(terms, {0: scale}, question.values)

    def _run(
        self, question: _Question, targets: list[int], left_out: Container[int]
    ) -> tuple[dict[int, list[_Terms]], int]:
        """The entries of each step, and the scale of the total."""
        scales = []

        def table(number: int) -> list[_Terms]:
            if number == _ONE:
                return [{0: 1}]
            scale, entries = self.tables.table(number, question.values)
            terms = _as_terms([1] * len(entries) if number in left_out else entries)
            scales.append(scale)
            if number not in question.findings and number not in question.likelihoods:
                return terms
            scale, weights = _scaled(_state_weights(self.model, question, number))
            scales.append(scale)
            pairs = zip(terms, itertools.cycle(_as_terms(weights)))
            return [_dot([entry], [weight]) for entry, weight in pairs]

        return _run_plan(self.model, targets, table, _dot), math.prod(scales)

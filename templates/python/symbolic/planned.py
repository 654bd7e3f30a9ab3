"""Exact answers, from every step of a small plan (section 4)"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Container

from ..core.types import _ONE, _Marginals, _Scope
from ..engine.passes import _Factor, _forward, _Step
from ..engine.relevance import _graph_of, _Relevance
from ..model.questions import _Question
from .formula import Formula
from .polynomial import _as_terms, _dot, _Terms
from .tables import _ExactTables, _Numerators, _Scaled, _scaled


class _PlannedFormulas:
    def __init__(self, tables: _ExactTables) -> None:
        self.model, self.tables = tables.model, tables
        self._products = functools.cache(self.model.products)

    def marginals(self, question: _Question) -> _Marginals:
        if not self.total(question):
            raise self.model.impossible(question)
        hidden = [t for t in question.targets if t not in question.findings]
        return self.tables.formulas(question, self.numerators(question, hidden))

    def total(self, question: _Question) -> Formula:
        (terms,), scale = self.run(question, [])[self.model.total], 1
        for table in range(len(self.model.names)):
            scale *= self.tables.table(table, question.values).scale
            scale *= self._weights(question, table).scale
        return self.tables.formula(terms, {0: scale}, question.values)

    def numerators(self, question: _Question, targets: list[int]) -> _Numerators:
        entries = self.run(question, targets)
        return {target: entries[self.model.roots[target]] for target in targets}

    def run(
        self, question: _Question, targets: list[int], left_out: Container[int] = ()
    ) -> dict[int, list[_Terms]]:
        """The entries of each step. Ones stand in for the tables that are left out."""
        model = self.model
        steps = {n: _Step(n, model.scopes[n]) for n in model.needed(targets)}
        route = {steps[n]: [steps[s] for s in model.operands.get(n, ())] for n in steps}

        def leaf(step: _Step) -> _Factor:
            if step.number == _ONE:
                return _Factor((), [{0: 1}])
            entries = self.tables.table(step.number, question.values).entries
            if step.number in left_out:
                entries = [1] * len(entries)
            weights = _as_terms(self._weights(question, step.number).entries)
            pairs = zip(_as_terms(entries), itertools.cycle(weights))
            return _Factor(step.kept, [_dot([a], [b]) for a, b in pairs])

        values = _forward(route, leaf, self._multiply, {})
        return {step.number: factor.entries for step, factor in values.items()}

    def _weights(self, question: _Question, variable: int) -> _Scaled:
        states, seen = range(self.model.sizes[variable]), question.findings.get(
            variable
        )
        scale, weights = _scaled(question.likelihoods.get(variable, [1] * len(states)))
        return _Scaled(scale, [weights[s] if seen in (None, s) else 0 for s in states])

    def _multiply(self, left: _Factor, right: _Factor, kept: _Scope) -> _Factor:
        entries = []
        for pairs in self._products(left.scope, right.scope, kept):
            lefts = [left.entries[at] for at, _ in pairs]
            entries.append(_dot(lefts, [right.entries[at] for _, at in pairs]))
        return _Factor(kept, entries)


class _SeparatedFormulas(_PlannedFormulas):
    """Leaves out the tables with parameters that would be a common factor."""

    def numerators(self, question: _Question, targets: list[int]) -> _Numerators:
        model = self.model
        relevance = _Relevance(
            _graph_of(model), question.findings, question.likelihoods
        )
        groups: dict[tuple[int, ...], list[int]] = {}
        for target in targets:
            needed = relevance.tables_for([target])
            left_out = tuple(t for t in model.parametric if not needed >> t & 1)
            groups.setdefault(left_out, []).append(target)
        tops = {}
        for left_out, group in groups.items():
            entries = self.run(question, group, left_out)
            tops.update({target: entries[model.roots[target]] for target in group})
        return tops

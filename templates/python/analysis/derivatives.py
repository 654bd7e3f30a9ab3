"""Derivatives in every table entry, from the forward pass and the backward pass"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from decimal import localcontext
from typing import Any

from ..core.types import _WIDE
from ..engine.passes import _backward
from ..engine.pruned import _Engine
from ..engine.underflow import _safely
from ..expressions.derivatives import _derivative
from ..model.model import _agreeing
from ..model.parameters import _parametric_tables
from ..model.questions import _Question

_derivative_of = functools.cache(_derivative)


class _Slopes:
    """The partial derivatives of P(target = state | evidence) in the tables' entries.

    Only entries that agree with the findings have any, in tables that the target needs.
    Without a state, they are those of the logarithm of the answer's denominator.
    """

    def __init__(self, engine: _Engine, question: _Question, state: int | None) -> None:
        self.engine, self.model, self.question = engine, engine.model, question
        self._state, self._pruning = state, engine.pruning(question)
        self.by_table = _safely(self._propagate)  # In floats, or else in wide numbers.

    def gradient(self) -> dict[str, float]:
        tables = _parametric_tables(self.model)
        gradient: dict[str, Any] = dict.fromkeys(tables.parameters, 0)
        with localcontext(_WIDE):
            for table in self.by_table.keys() & tables.parametric:
                entries = tables.parametric[table].entries
                point = tables.point(table, self.question.values)
                for position, slope in zip(self.places(table), self.by_table[table]):
                    if not slope or position not in entries:
                        continue
                    for name in entries[position].names:
                        partial = _derivative_of(entries[position], name)
                        at = partial.precise if self._is_wide else partial.value
                        gradient[name] += slope * at(point)
        return {name: float(derivative) for name, derivative in gradient.items()}

    def places(self, table: int) -> Sequence[int]:
        """Where in its table each of the slopes stands."""
        scope, findings = self.model.scopes[table], self.question.findings
        if findings.keys().isdisjoint(scope):
            return range(len(self.by_table[table]))
        return _agreeing(scope, findings, self.model.sizes)

    def _propagate(self, wide: bool) -> dict[int, list[Any]]:
        engine, pruning, question = self.engine, self._pruning, self.question
        self._is_wide, leaves = wide, engine.leaves(wide)
        algebra, queries = leaves.algebra, list(pruning.queries.values())
        goals, route = pruning.route(queries + engine.checks(pruning, queries))
        values = pruning.follow(route, leaves, {})
        results = [algebra.flat(values[goal], goal.kept) for goal in goals]
        for entries in results:
            engine.possible_sum(entries, question)
        if not queries:
            return {}
        seed = algebra.stored(goals[0].kept, self._seed(results[0]))
        slopes = {}
        for leaf, outside in _backward(
            route, values, algebra.multiply, goals[0], seed, route
        ):
            if leaf.table in question.likelihoods:
                weights = leaves.weights(question, leaf.table)
                weights = algebra.select(weights, question.findings)
                outside = algebra.multiply(outside, weights, leaf.kept)
            slopes[leaf.table] = algebra.flat(outside, leaf.kept)
        return slopes

    def _seed(self, marginal: list[Any]) -> list[Any]:
        """The quotient rule: d(N/D) = ((D - N) dN - N d(D - N)) / D**2."""
        total, state = sum(marginal), self._state
        if state is None:
            return [1 / total] * len(marginal)
        seed = [-marginal[state] / total / total] * len(marginal)
        seed[state] = sum(marginal[:state] + marginal[state + 1 :]) / total / total
        return seed

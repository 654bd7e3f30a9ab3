"""Marginals of observables that are not targets, for which the plan has no steps"""

from __future__ import annotations

import functools

from ..core.types import _ONE, _Solver
from ..engine.leaves import _Leaves
from ..engine.passes import _backward, _Factor
from ..engine.pruned import _Engine
from ..engine.routes import _Goal, _Pruning


class _ThereAndBack(_Pruning):
    """The forward pass to the probability of the evidence, and the backward pass."""

    @functools.cached_property
    def queries(self) -> dict[int, _Goal]:
        tables = self.informed | self.graph.ancestral(self.question.targets)
        return {t: _Goal(self.model.total, tables, (t,)) for t in self.question.targets}

    def solve(self, queries: list[_Goal], leaves: _Leaves) -> list[_Factor]:
        (goal,), route = self.route([queries[0]._replace(kept=())])
        values, multiply = self.follow(route, leaves, {}), leaves.algebra.multiply
        one = leaves.leaf(self.question, _ONE)
        marginals = {
            leaf.table: multiply(outside, values[leaf], (leaf.table,))
            for leaf, outside in _backward(route, values, multiply, goal, one, route)
            if leaf.table in self.queries
        }
        return [marginals[target] for target in self.queries]


def _observable_marginals(engine: _Engine) -> _Solver:
    return lambda question: engine.pruned(_ThereAndBack(engine.model, question))

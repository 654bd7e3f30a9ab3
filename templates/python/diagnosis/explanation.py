"""The most probable explanation"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

from ..core.bits import _union
from ..core.errors import TableTooLarge
from ..core.numbers import _log
from ..engine.joint import _joint
from ..engine.leaves import _NumericLeaves
from ..engine.passes import _Factor, _forward
from ..engine.pruned import _AlgebraKind, _Engine
from ..engine.relevance import _TableSet
from ..engine.routes import _Goal, _PrunedRoute, _Pruning, _RouteMessage
from ..model.questions import _Question
from .tracing import _first_best, _NameOrder, _tied


class Explanation(NamedTuple):
    """`probability` is given the evidence. Its natural logarithm never underflows."""

    states: dict[str, str]
    probability: float
    log_probability: float


class _Explainer:
    # The variables that need no sum, although they are neither targets nor observed.
    implied: _TableSet = 0

    def __init__(self, engine: _Engine, maxima: _AlgebraKind) -> None:
        self.engine, self.model = engine, engine.model
        self.algebra = maxima(self.model.sizes)
        self._leaves = _NumericLeaves(self.model, self.algebra, wide=True)

    def most_probable(self, question: _Question) -> Explanation:
        model, findings = self.model, question.findings
        evidence = self._log_probability(question)
        if evidence == -math.inf:
            raise model.impossible(question)
        hidden = sorted(set(question.targets).difference(findings))
        pruning = self.engine.pruning(question._replace(targets=hidden))
        # Every target is among these, so a barren table is dropped only from a sum.
        tables = pruning.tables_for(hidden)
        constant = [v for v, size in enumerate(model.sizes) if size == 1]
        settled = _union(1 << v for v in (*hidden, *findings, *constant))
        if summed := tables & ~settled & ~self.implied:
            best = findings | self._from_joint(pruning, summed.bit_length() - 1)
        else:
            best = findings | self._from_maxima(pruning, tables)
        both = self._log_probability(question._replace(findings=best))
        logarithm = min(both - evidence, 0.0)
        states = {model.names[t]: model.states[t][best[t]] for t in question.targets}
        return Explanation(states, math.exp(logarithm), logarithm)

    def steps(
        self, pruning: _Pruning, tables: _TableSet
    ) -> tuple[_PrunedRoute, Callable[[int], _Factor]]:
        """The route to the product of these tables, and what reads each of them."""
        _, route = pruning.route([_Goal(self.model.total, tables)])
        return route, functools.partial(self._leaves.leaf, pruning.question)

    def _log_probability(self, question: _Question) -> float:
        """Always by pruning: a sweep is slow for anything as unlikely as a world."""
        return _log(self.engine.pruned_total(self.engine.pruning(question)))

    def _from_maxima(self, pruning: _Pruning, tables: _TableSet) -> dict[int, int]:
        if not tables:
            return {}
        route, leaf = self.steps(pruning, tables)
        last, one = next(reversed(route)), _RouteMessage(0, (), 0)
        if not route[last]:  # A single table still has its variables.
            route |= {one: [], _RouteMessage(tables, (), last.context + 1): [last, one]}
        maxima = _forward(route, lambda one: leaf(one.table), self.algebra.multiply, {})
        order = _NameOrder(self.model, pruning.question.targets)
        return _first_best(route, maxima, self.algebra, order)

    def _from_joint(self, pruning: _Pruning, summed: int) -> dict[int, int]:
        model, targets = self.model, pruning.question.targets
        try:
            joint = _joint(self.engine, pruning)
        except TableTooLarge as error:
            raise TableTooLarge(
                f"{model.names[summed]!r} is neither a target nor observed, so the "
                f"explanation needs a joint distribution, but {error}"
            ) from None
        every, places = list(joint), _tied(list(map(_log, joint.values())))
        tied = [
            [(t, model.states[t].index(label)) for t, label in zip(targets, every[at])]
            for at in places
        ]
        return dict(min(tied, key=_NameOrder(model, targets).number))

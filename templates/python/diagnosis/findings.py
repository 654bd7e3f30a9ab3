"""What findings are worth"""

from __future__ import annotations

import math
from collections.abc import Collection
from typing import NamedTuple

from ..core.labels import _items
from ..core.numbers import _exact, _log
from ..core.types import _ByName, _Names, _Solver
from ..engine.pruned import _Engine
from ..engine.routes import _Pruning
from ..model.questions import _Question
from .information import _information


class Candidate(NamedTuple):
    """`information` is what observing the variable says about the target, in bits."""

    variable: str
    information: float
    cost: float


class Impact(NamedTuple):
    """`without` is the probability if the finding on the variable were retracted."""

    variable: str
    without: float


class _FindingsWorth:
    """`marginals` takes observables as targets.

    A decision or a given finding is never proposed or retracted.
    """

    def __init__(self, engine: _Engine, marginals: _Solver) -> None:
        self._engine, self._model, self._marginals = engine, engine.model, marginals
        self._conditions = engine.model.conditions

    def ranked(
        self, question: _Question, among: _Names, costs: _ByName
    ) -> list[Candidate]:
        names, prices = self._model.names, self._prices(costs)
        candidates = self._candidates(question, among)
        bits = self._informations(question, candidates)
        found = [
            Candidate(names[v], bits.get(v, 0.0), prices.get(v, 1.0))
            for v in candidates
        ]
        return sorted(found, key=_by_worth)

    def impacts(self, question: _Question, state: int) -> list[Impact]:
        def chances(case: _Question) -> tuple[float, float]:
            row = self._posterior(case)
            return row.pop(state), sum(row)

        now, observed, found = chances(question), self._observed(question), []
        for variable in observed:
            without = chances(self._only(question, observed - {variable}))
            # The change in the log odds, which is fair to rare events.
            change = sum(abs(_log(a) - _log(b)) for a, b in zip(now, without) if a != b)
            found.append((-round(change, 12), self._model.names[variable], without[0]))
        return [Impact(name, without) for _, name, without in sorted(found)]

    def conflict(self, question: _Question) -> float:
        def logarithm(variables: Collection[int]) -> float:
            return _log(self._engine.total(self._only(question, variables)))

        observed = self._observed(question)
        together, decided = logarithm(observed), logarithm(())
        if together == -math.inf:
            raise self._model.impossible(question)
        apart = math.fsum(logarithm([variable]) - decided for variable in observed)
        return (apart - (together - decided)) / math.log(2)

    def _informations(
        self, question: _Question, candidates: list[int]
    ) -> dict[int, float]:
        """One propagation for each possible state of the target serves them all."""
        (target,), names = question.targets, self._model.names
        posterior = self._posterior(question)
        possible = {state: p for state, p in enumerate(posterior) if p > 1e-300}
        if len(possible) == 1:
            return {}
        pruning = _Pruning(self._model, question)
        tables = pruning.tables_for([target])
        varying = [v for v in candidates if self._model.sizes[v] > 1]
        needs = zip(varying, pruning.tables_for_each(varying))
        linked = [variable for variable, needed in needs if needed & tables]
        if not linked:
            return {}
        asked = self._conditions.completed(question._replace(targets=linked))
        answers = [
            self._marginals(asked._replace(findings=asked.findings | {target: state}))
            for state in possible
        ]
        weights = list(possible.values())
        return {
            v: _information(weights, [answer[names[v]].values() for answer in answers])
            for v in linked
        }

    def _candidates(self, question: _Question, among: _Names) -> list[int]:
        allowed = self._model.observables
        chosen = set(allowed.values())
        if among is not None:
            names = [among] if isinstance(among, (str, int)) else among
            chosen = {self._model.find(name, allowed, "observable") for name in names}
        # A finding that leaves several states open can still be made exact.
        exact = [
            v for v, row in question.likelihoods.items() if sum(map(bool, row)) < 2
        ]
        known = {*question.targets, *question.findings, *exact, *self._conditions.fixed}
        return sorted(chosen - known)

    def _prices(self, costs: _ByName) -> dict[int, float]:
        model, prices = self._model, {}
        for name, cost in _items(costs, "costs"):
            variable = model.find(name, model.observables, "observable")
            price = _exact(cost, f"the cost of {name!r}")
            if not 0 <= price < 1e300:
                raise ValueError(f"the cost of {name!r} must be from 0 to 1e300")
            prices[variable] = float(price)
        return prices

    def _posterior(self, question: _Question) -> list[float]:
        (marginal,) = self._engine.marginals(question).values()
        return list(marginal.values())

    def _observed(self, question: _Question) -> set[int]:
        return {*question.findings, *question.likelihoods} - self._conditions.fixed

    def _only(self, question: _Question, variables: Collection[int]) -> _Question:
        """With all findings retracted but those on these variables."""
        kept = {*variables, *self._conditions.fixed}
        findings = {v: s for v, s in question.findings.items() if v in kept}
        weights = {v: row for v, row in question.likelihoods.items() if v in kept}
        return self._conditions.completed(
            question._replace(findings=findings, likelihoods=weights)
        )


def _by_worth(candidate: Candidate) -> tuple[bool, float, str]:
    """What tells something for nothing comes first. Rounding errors break no tie."""
    name, information, cost = candidate
    worth = float(f"{information / (cost or 1):.9e}")
    return bool(cost or not information), -worth, name

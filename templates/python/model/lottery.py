"""Random evidence"""

from __future__ import annotations

from ..core.labels import _items
from ..core.numbers import _exact
from ..core.types import _ByName, _Lottery, _Marginals, _Solver
from .model import _Model
from .questions import _Question


def _plain_draws(lottery: _Lottery, values: _ByName) -> tuple[_Lottery, _ByName]:
    """The lottery with its weights checked, and the values that are for the tables."""
    try:
        pairs = [(outcome, _exact(weight)) for outcome, weight in lottery]
    except (TypeError, ValueError):
        raise ValueError("a lottery lists (outcome, weight) pairs") from None
    total = sum(weight for _, weight in pairs)  # Three floats of 1/3 miss 1.
    if not 1 - 1e-12 < total < 1 + 1e-12 or any(weight < 0 for _, weight in pairs):
        raise ValueError("a lottery's weights must sum to 1, and not be negative")
    return [(outcome, weight / total) for outcome, weight in pairs], values


def _mix(
    model: _Model, question: _Question, draws: _Lottery, solve: _Solver
) -> _Marginals:
    """Equation 12: the answers under each outcome, weighted and added."""
    outcomes = [_outcome(model, outcome) for outcome, _ in draws]
    distinct = {frozenset(outcome.items()) for outcome in outcomes}
    if len(distinct) < len(outcomes) or len(set(map(frozenset, outcomes))) > 1:
        raise ValueError("outcomes must be distinct, and over the same variables")
    mixed: _Marginals = {}
    for outcome, (_, weight) in zip(outcomes, draws):
        if not weight:
            continue
        if any(question.findings.get(v, s) != s for v, s in outcome.items()):
            raise model.impossible(question._replace(findings=outcome))
        case = question._replace(findings=question.findings | outcome)
        for name, marginal in solve(model.conditions.completed(case)).items():
            sums = mixed.get(name) or dict.fromkeys(marginal, 0)
            mixed[name] = {s: sums[s] + marginal[s] * weight for s in marginal}
    return mixed


def _outcome(model: _Model, outcome: _ByName) -> dict[int, int]:
    states = {}
    for name, value in _items(outcome, "outcomes"):
        variable = model.find(name, model.observables, "observable")
        states[variable] = model.state(variable, model.translators[variable](value))
    return states

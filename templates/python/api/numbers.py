"""Marginals and the probability of evidence"""

from __future__ import annotations

import functools
from decimal import Decimal

from ..core.numbers import _to_decimal
from ..core.types import _WIDE, _ByName, _Lottery, _Names
from ..model.lottery import _mix
from .linked import _ENGINE, _MODEL, _read_lottery


def marginals(
    evidence: _ByName = None,
    *,
    targets: _Names = None,
    parameters: _ByName = None,
    likelihoods: _ByName = None,
    lottery: _Lottery | None = None,
) -> dict[str, dict[str, float]]:
    """P(target | evidence) for each target, as {variable: {state: probability}}.

    `evidence` gives variables a state, or a list of states; None is unobserved.
    `parameters` overrides defaults. `likelihoods` gives variables a weight for each
    state. `lottery` lists the (outcome, weight) pairs of random evidence.
    """
    if lottery is None:
        question = _MODEL.question(evidence, targets, parameters, likelihoods)
        return _ENGINE.marginals(question)
    lottery, parameters = _read_lottery(lottery, parameters)
    question = _MODEL.read(evidence, targets, parameters, likelihoods)
    return _mix(_MODEL, question, lottery, _ENGINE.marginals)


def evidence_probability(
    evidence: _ByName = None, *, parameters: _ByName = None
) -> float:
    """P(evidence). It is 0 for impossible evidence, and below the smallest float."""
    return float(_probability(evidence, parameters))


def log_evidence_probability(
    evidence: _ByName = None, *, parameters: _ByName = None
) -> float:
    """The natural logarithm of P(evidence): minus infinity only if it is impossible."""
    return float(_probability(evidence, parameters).ln(_WIDE))


def _probability(evidence: _ByName, parameters: _ByName) -> Decimal:
    question = _MODEL.question(evidence, (), parameters, None)
    share = _MODEL.conditions.conditional(_ENGINE.total, question)
    scales = map(_to_decimal, question.scales)
    return functools.reduce(_WIDE.multiply, scales, _WIDE.min(share, 1))

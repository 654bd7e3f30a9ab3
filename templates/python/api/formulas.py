"""Formulas for marginals and the probability of evidence"""

from __future__ import annotations

import math

from ..core.types import _ByName, _Lottery, _Names
from ..model.lottery import _mix
from ..symbolic.formula import Formula
from ..symbolic.lottery import _formula_draws
from .linked import _FORMULAS, _MODEL, PARAMETERS


def symbolic_marginals(
    evidence: _ByName = None,
    *,
    targets: _Names = None,
    parameters: _ByName = None,
    likelihoods: _ByName = None,
    lottery: _Lottery | None = None,
) -> dict[str, dict[str, Formula]]:
    """Like `marginals`, as exact formulas in all but the `parameters` given."""
    if lottery is None:
        question = _MODEL.question(evidence, targets, parameters, likelihoods)
        return _FORMULAS.marginals(question)
    lottery, parameters = _formula_draws(lottery, parameters, PARAMETERS, True)
    question = _MODEL.read(evidence, targets, parameters, likelihoods)
    return _mix(_MODEL, question, lottery, _FORMULAS.marginals)


def symbolic_evidence_probability(
    evidence: _ByName = None, *, parameters: _ByName = None
) -> Formula:
    """P(evidence) as an exact polynomial in all but the `parameters` given."""
    question = _MODEL.question(evidence, (), parameters, None)
    share: Formula = _MODEL.conditions.conditional(_FORMULAS.total, question)
    return share * math.prod(question.scales) if question.scales else share

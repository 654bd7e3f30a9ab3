"""Canonical components, bounds and sensitivity"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..analysis.bounding import Bounds, _find_bounds
from ..analysis.components import Components
from ..analysis.derivatives import _Slopes
from ..analysis.ranking import Response, Sensitivity, _Ranking
from ..analysis.region import _Region
from ..core.types import _ByName, _Names
from .linked import _ENGINE, _FORMULAS, _MODEL, _RANKED_ROWS


def canonical_components(
    evidence: _ByName = None, *, targets: _Names = None, likelihoods: _ByName = None
) -> Components:
    """Formulas from numeric propagation alone (section 6), where Theorem 1 holds."""
    question = _MODEL.question(evidence, targets, None, likelihoods)
    return Components(_ENGINE, _FORMULAS, question)


def bounds(
    variable: str,
    state: object,
    evidence: _ByName = None,
    *,
    ranges: Mapping[str, tuple[Any, Any]] | None = None,
    likelihoods: _ByName = None,
) -> Bounds:
    """The least and greatest P(variable = state | evidence) in the ranges (section 8).

    `low` and `high` are never narrower than the truth, and at most `gap` wider.
    `low_at` and `high_at` are values of the parameters that come within `gap` of them,
    or None where an end is only approached. `ranges` overrides the declared ranges.
    """
    question = _MODEL.question(evidence, [variable], None, likelihoods)
    position, region = _MODEL.state(question.targets[0], state), _Region(_MODEL, ranges)
    return _find_bounds(_ENGINE, _FORMULAS, question, position, region)


def gradient(
    variable: str,
    state: object,
    evidence: _ByName = None,
    *,
    parameters: _ByName = None,
    likelihoods: _ByName = None,
) -> dict[str, float]:
    """The derivative of P(variable = state | evidence) in each parameter."""
    question = _MODEL.question(evidence, [variable], parameters, likelihoods)
    slopes = _Slopes(_ENGINE, question, _MODEL.state(question.targets[0], state))
    return slopes.gradient()


def sensitivities(
    variable: str,
    state: object,
    evidence: _ByName = None,
    *,
    parameters: _ByName = None,
    likelihoods: _ByName = None,
    top: int | None = None,
) -> list[Sensitivity]:
    """The derivative of P(variable = state | evidence) in every entry, largest first.

    As an entry moves, the rest of its row shares the remainder in proportion, or
    equally if it is all 0. `top` keeps only so many entries.
    """
    if top is not None and not (hasattr(top, "__index__") and top >= 0):
        raise ValueError(f"top must be a count of entries, not {top!r}")
    question = _MODEL.question(evidence, [variable], parameters, likelihoods)
    slopes = _Slopes(_ENGINE, question, _MODEL.state(question.targets[0], state))
    return _Ranking(slopes, _RANKED_ROWS).sensitivities(top)


def responses(
    variable: str,
    state: object,
    evidence: _ByName = None,
    *,
    parameters: _ByName = None,
    likelihoods: _ByName = None,
) -> list[Response]:
    """Like `sensitivities`, with the whole curve of each entry that moves the answer.

    With one entry at value + x, the answer moves by derivative * x / (1 + bend * x).
    """
    question = _MODEL.question(evidence, [variable], parameters, likelihoods)
    slopes = _Slopes(_ENGINE, question, _MODEL.state(question.targets[0], state))
    bends = _Ranking(_Slopes(_ENGINE, question, None), _RANKED_ROWS)
    return _Ranking(slopes, _RANKED_ROWS).responses(bends)

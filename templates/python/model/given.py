"""Findings that always hold"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from decimal import localcontext
from fractions import Fraction
from typing import Any

from ..core.errors import ImpossibleEvidence
from ..core.types import _WIDE
from .model import _Model
from .questions import _Conditions, _Question

_NEVER = "the given findings have probability zero at these values of the parameters"


class _Given(_Conditions):
    def __init__(self, model: _Model, given: Mapping[str, str]) -> None:
        super().__init__(model.tables)
        variables = {model.index[name]: state for name, state in given.items()}
        self.given = {v: model.states[v].index(s) for v, s in variables.items()}
        self.fixed = set(self.given)

    def completed(self, question: _Question) -> _Question:
        """Evidence that contradicts a given finding gets the weight 0."""
        for variable, state in self.given.items():
            if question.findings.setdefault(variable, state) != state:
                size = len(self.tables.states[variable])
                question.likelihoods[variable] = [Fraction(0)] * size
        return question

    def conditional(self, total: Callable[..., Any], question: _Question) -> Any:
        """The question's total, divided by that of its conditions alone."""
        fixed = {v: s for v, s in question.findings.items() if v in self.fixed}
        alone = question._replace(findings=fixed | dict(self.given), likelihoods={})
        divisor = total(alone)
        if not divisor:
            raise ImpossibleEvidence(_NEVER)
        with localcontext(_WIDE):
            return total(question) / divisor

    def impossible(self, question: _Question) -> ImpossibleEvidence:
        if not self.given:
            return super().impossible(question)
        own = {v: s for v, s in question.findings.items() if s != self.given.get(v)}
        weights = {v: w for v, w in question.likelihoods.items() if v not in own}
        if not (own or weights):
            return ImpossibleEvidence(_NEVER)
        error = super().impossible(question._replace(findings=own, likelihoods=weights))
        return ImpossibleEvidence(f"with the given findings, {error}")

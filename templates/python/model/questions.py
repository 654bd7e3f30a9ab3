"""A question, by number"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from ..core.errors import ImpossibleEvidence
from ..core.types import _Values
from .tables import _Tables


class _Question(NamedTuple):
    findings: dict[int, int]  # The state of each observed variable.
    likelihoods: dict[int, list[Fraction]]  # A weight of at most 1 for each state.
    scales: list[Fraction]  # What each likelihood was divided by.
    values: _Values
    targets: list[int]

    def weigh(self, variable: int, weights: list[Fraction]) -> None:
        scale = max(weights) or Fraction(1)
        earlier = self.likelihoods.get(variable, [Fraction(1)] * len(weights))
        self.likelihoods[variable] = [a * b / scale for a, b in zip(earlier, weights)]
        self.scales.append(scale)


class _Conditions:
    """What every answer is conditional on. In most networks that is nothing."""

    def __init__(self, tables: _Tables) -> None:
        self.tables = tables
        self.given: Mapping[int, int] = {}
        self.fixed: set[int] = set()  # The given variables, and the decisions.

    def completed(self, question: _Question) -> _Question:
        return question

    def conditional(self, total: Callable[..., Any], question: _Question) -> Any:
        return total(question)

    def impossible(self, question: _Question) -> ImpossibleEvidence:
        names, states = self.tables.names, self.tables.states
        told = [f"{names[v]}={states[v][s]}" for v, s in question.findings.items()]
        told += [f"the weights of {names[v]}" for v in question.likelihoods]
        listed = ", ".join(told if len(told) <= 20 else [*told[:20], "..."])
        return ImpossibleEvidence(f"the evidence has probability zero: {listed}")

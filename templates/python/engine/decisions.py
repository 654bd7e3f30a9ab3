"""Decisions"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..model.given import _Given
from ..model.model import _Model
from ..model.questions import _Question
from .relevance import _graph_of, _Relevance


class _Decisions(_Given):
    """A question that depends on a decision is refused until that is a finding."""

    def __init__(
        self, model: _Model, given: Mapping[str, str], decisions: Sequence[str]
    ) -> None:
        super().__init__(model, given)
        self._model, self._decisions = model, [model.index[d] for d in decisions]
        self.fixed.update(self._decisions)

    def completed(self, question: _Question) -> _Question:
        question = super().completed(question)
        undecided = [d for d in self._decisions if d not in question.findings]
        needed = self._needed(question) if undecided else 0
        for decision in undecided:
            if needed >> decision & 1:
                name, states = self.tables.names[decision], self.tables.states[decision]
                raise ValueError(
                    f"the answer depends on the decision {name!r}: give it as a "
                    f"finding, one of {', '.join(map(repr, states))}"
                )
        return question

    def _needed(self, question: _Question) -> int:
        observed, weighted = set(question.findings), set(question.likelihoods)
        targets = set(question.targets)
        if not targets:  # It asks for the probability of the evidence.
            targets, observed, weighted = (
                observed | weighted,
                observed & self.fixed,
                set(),
            )
        relevance = _Relevance(_graph_of(self._model), observed, weighted)
        return relevance.tables_for(targets - observed)

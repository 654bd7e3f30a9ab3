"""Batches on a large network"""

from __future__ import annotations

import math

from ..core.errors import ImpossibleEvidence
from ..engine.pruned import _Engine
from .batch import _Batch, _ChunkTable
from .cases import _Cases

# With messages of more entries, skipping zeros saves more than sharing calls does.
_SHARED_ENTRIES = 100_000


class _LargeBatch(_Batch):
    """Asks for the marginals of one case after another, where that is quicker."""

    def __init__(self, engine: _Engine, read: _ChunkTable, cases: _Cases) -> None:
        self._engine = engine
        super().__init__(engine.model, read, cases)

    def _answer_all(self, entries: int) -> None:
        cases, model = self._cases, self._model
        has_weights = any((one.states[1:] < 0).any() for one in cases.columns.values())
        is_plain = cases.targets and not (has_weights or cases.varying)
        if entries <= _SHARED_ENTRIES or not is_plain:
            super()._answer_all(entries)
            return
        for row in range(cases.length):
            question = cases.question_in(row)._replace(values=cases.values)
            try:
                found = self._engine.marginals(model.conditions.completed(question))
            except ImpossibleEvidence:
                self.logs[row] = -math.inf
                continue
            for target, marginals in self.marginals.items():
                marginals[row] = list(found[model.names[target]].values())

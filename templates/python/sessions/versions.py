"""Telling apart the messages of different evidence"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable

from ..core.bits import _members
from ..engine.relevance import _graph_of, _TableSet
from ..model.model import _Model
from ..model.questions import _Question


class _Versions:
    """Each way in which evidence and values have changed a table gets a number.

    A table is in the set `digits[k]` if binary digit k of its number is 1.
    """

    def __init__(self, model: _Model) -> None:
        self.digits: list[_TableSet] = []
        self.numbers: dict[int, dict[Hashable, int]] = defaultdict(dict)
        self._model, self._stale = model, 0
        self._findings: dict[int, int] = {}

    def update(self, question: _Question, used: _TableSet) -> None:
        graph = _graph_of(self._model)
        for variable, _ in self._findings.items() ^ question.findings.items():
            self._stale |= graph.mentioning[variable]
        self._findings, unwatched = question.findings, 0
        for table in (*question.likelihoods, *self._model.parametric):
            unwatched |= 1 << table
        changed = (self._stale | unwatched) & used
        self.digits = [tables & ~changed for tables in self.digits]
        for table in _members(changed):
            number = self._number(table, question)
            self.digits += [0] * (number.bit_length() - len(self.digits))
            for digit in _members(number):
                self.digits[digit] |= 1 << table
        self._stale = self._stale & ~used | unwatched

    def _number(self, table: int, question: _Question) -> int:
        """It is 0 for the table as the network has it."""
        model, numbers = self._model, self.numbers[table]
        change: Hashable = tuple(map(question.findings.get, model.scopes[table]))
        if table in question.likelihoods or table in model.parametric:
            # As text, because a float and a fraction can be equal and mean otherwise.
            names = model.parametric[table].names if table in model.parametric else ()
            values = list(map(question.values.get, names))
            change = change, str(question.likelihoods.get(table)), str(values)
        elif question.findings.keys().isdisjoint(model.scopes[table]):
            return 0
        return numbers.setdefault(change, len(numbers) + 1)

"""Stored messages: marginal tree inference (Butz, Oliveira and Madsen)"""

from __future__ import annotations

import itertools
from collections import defaultdict

from ..core.bits import _union
from ..engine.leaves import _Leaves
from ..engine.passes import _Factor
from ..engine.pruned import _EVERY_TABLE
from ..engine.relevance import _TableSet
from ..engine.routes import _Goal, _PrunedRoute, _Pruning, _RouteMessage
from ..model.model import _Model
from ..model.questions import _Question
from .versions import _Versions


class _MessageStore:
    """A session's messages, each under everything that went into it.

    A message's context holds the versions of its tables.
    """

    def __init__(self, model: _Model, max_bytes: int) -> None:
        self.model, self.computed = model, 0
        self.versions = _Versions(model)
        self.by_kind: dict[str, dict[_RouteMessage, _Factor]] = defaultdict(dict)
        self._room = max_bytes
        self._overhead = 300 + len(model.names) // 2

    def charge(self, route: _PrunedRoute, stored: dict[_RouteMessage, _Factor]) -> None:
        """Make room for new messages, by forgetting the older half as need be."""
        for message, sides in route.items():
            if factor := stored.get(message):
                self.computed += bool(sides)
                self._room -= self._bytes(factor)
        while self._room < 0 and any(self.by_kind.values()):
            count = sum(map(len, self.by_kind.values()))
            afresh = sum(map(len, self.versions.numbers.values())) > 1000 + count
            for kind in self.by_kind.values():
                older = count if afresh else (len(kind) + 1) // 2
                for message in list(itertools.islice(kind, older)):
                    self._room += self._bytes(kind.pop(message))
            if afresh:
                self.versions = _Versions(self.model)

    def _bytes(self, factor: _Factor) -> int:
        entries = factor.entries
        if type(entries) is not list:
            return self._overhead + int(entries.nbytes)
        if not isinstance(entries[0], dict):
            return self._overhead + 50 * len(entries)
        sizes = [size for terms in entries for size in terms.values()]
        return self._overhead + sum(150 + size.bit_length() // 7 for size in sizes)


class _StoredPruning(_Pruning):
    """Computes only the messages that a store does not hold."""

    def __init__(self, store: _MessageStore, question: _Question) -> None:
        super().__init__(store.model, question)
        self._store = store

    def solve(self, queries: list[_Goal], leaves: _Leaves) -> list[_Factor]:
        versions = self._store.versions
        versions.update(self.question, _union([query.tables for query in queries]))
        self.versions = versions.digits[::-1]
        stored = self._store.by_kind[leaves.kind]
        goals, route = self.route(queries, stored)
        try:
            self.follow(route, leaves, stored)
            return [stored[goal] for goal in goals]
        finally:
            self._store.charge(route, stored)


def _unproven(pruning: _Pruning, proven: _Question | None) -> _TableSet:
    """The tables whose evidence differs from some that was shown to be possible."""
    if proven is None:
        return _EVERY_TABLE
    question, mentioning = pruning.question, pruning.graph.mentioning
    changed = [v for v, _ in question.findings.items() - proven.findings.items()]
    for variable, weights in question.likelihoods.items():
        if weights != proven.likelihoods.get(variable):
            changed.append(variable)
    return _union([mentioning[variable] | 1 << variable for variable in changed])

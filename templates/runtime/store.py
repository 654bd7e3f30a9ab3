"""Stored messages: marginal tree inference (Butz, Oliveira and Madsen)"""

from __future__ import annotations

import collections
import itertools

from .relevance import members

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .algebra import Algebra, Factor
    from .engine import Engine
    from .model import Question
    from .routing import Key, Known, Router, Sum
    from .tables import Point

    Messages = dict[Any, Factor]


class MessageStore:
    """Keeps each message under everything that went into it, so none can go stale.

    That is the kind of number, the tables multiplied, the variables kept, the findings
    on those tables, and the values of their parameters.
    """

    def __init__(self, engine: Engine, max_bytes: int) -> None:
        self.computed = 0
        self._engine, self._router = engine, engine.router
        self._room = max_bytes
        # A key has a bit for each table and each state.
        self._overhead = 600 + sum(engine.model.sizes) // 4
        self._stored: dict[type[Algebra], Messages] = collections.defaultdict(dict)

    def solve(
        self, algebra: Algebra, sums: list[Sum], question: Question
    ) -> list[Factor]:
        router, stored = self._router, self._stored[type(algebra)]
        known: Known = stored
        if router.graph.parametric:
            known = MessagesAt(stored, router, question.point)
        arithmetic = self._engine.rescaling(algebra, question) or algebra
        before, seen = len(stored), router.findings_seen(sums, question.findings)
        try:
            return [
                router.walk(wanted, question, arithmetic, known, findings)
                for wanted, findings in zip(sums, seen)
            ]
        finally:
            if count := len(stored) - before:
                self.computed += count
                newest = itertools.islice(reversed(stored.values()), count)
                self._room -= algebra.memory(newest) + count * self._overhead
            while self._room < 0 and any(self._stored.values()):
                self._forget_older_half()

    def _forget_older_half(self) -> None:
        for kind, stored in self._stored.items():
            keys = list(itertools.islice(stored, (len(stored) + 1) // 2))
            self._room += (
                kind.memory(map(stored.pop, keys)) + len(keys) * self._overhead
            )


class MessagesAt:
    """The stored messages that hold at a point."""

    def __init__(self, stored: Messages, router: Router, point: Point) -> None:
        self._stored, self._parametric = stored, router.graph.parametric
        # A float and a fraction can be equal and yet stand for different decimals.
        self._values = {
            number: str(list(map(point.get, router.model.tables[number].parameters)))
            for number in router.model.parametric
        }

    def get(self, key: Key) -> Factor | None:
        return self._stored.get(self._extended(key))

    def __setitem__(self, key: Key, message: Factor) -> None:
        self._stored[self._extended(key)] = message

    def _extended(self, key: Key) -> tuple[Any, ...]:
        return *key, *map(self._values.get, members(key[0] & self._parametric))

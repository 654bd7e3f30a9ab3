"""Showing that findings are possible, without propagating them

One world of positive probability is proof enough. The search starts from a typical
world, and visits only the tables that the findings disturb.
"""

from __future__ import annotations

import heapq

from .relevance import members

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from .model import Findings, Model
    from .relevance import Graph


class Witness:
    def __init__(self, model: Model, graph: Graph) -> None:
        self._model, self._graph = model, graph
        self._ranks = {number: at for at, number in enumerate(graph.parents_first)}
        self._written = sum(1 << n for n, t in enumerate(model.tables) if t.has_text)
        self._typical = [0] * len(model.tables)
        for number in graph.parents_first:
            if not model.tables[number].has_text:
                row = self._row(number, {})
                self._typical[number] = row.index(max(row))

    def failures(self, findings: Findings, tables: int) -> int:
        """Those of the tables that may be 0 in the world found."""
        typical, mentions, ranks = self._typical, self._graph.mentions, self._ranks
        failed = tables & self._written
        unseen = tables ^ failed
        world = findings.copy()
        disturbed = 0
        for number, state in findings.items():
            if state != typical[number]:
                disturbed |= mentions[number]
        queue: list[int] = []
        while True:
            if disturbed := disturbed & unseen:
                unseen ^= disturbed
                for number in members(disturbed):
                    heapq.heappush(queue, ranks[number])
            if not queue:
                return failed
            number = self._graph.parents_first[heapq.heappop(queue)]
            row = self._row(number, world)
            if row[world.get(number, typical[number])]:
                continue
            if number in findings:
                failed |= 1 << number
            else:
                world[number], disturbed = row.index(max(row)), mentions[number]

    def _row(self, number: int, world: Mapping[int, int]) -> Sequence[float]:
        table, sizes, at = self._model.tables[number], self._model.sizes, 0
        for axis in table.scope:
            if axis != number:
                at = at * sizes[axis] + world.get(axis, self._typical[axis])
        row: Sequence[float] = table.rows[at]
        return row

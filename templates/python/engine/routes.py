"""The plan, cut down to the tables that a question needs"""

from __future__ import annotations

import functools
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from ..core.types import _ONE, _Scope
from ..model.model import _Model
from ..model.questions import _Question
from .leaves import _Leaves
from .passes import _Factor, _forward
from .relevance import _graph_of, _Piece, _Relevance, _TableSet


class _Goal(NamedTuple):
    """The product of some tables behind a step, with all but `kept` summed out."""

    root: int
    tables: _TableSet
    kept: _Scope = ()
    is_planned: bool = False  # Whether the plan itself keeps just those at the root.


class _RouteMessage(NamedTuple):
    """The product of some of a query's tables, summed down to what the rest need."""

    tables: _TableSet
    kept: _Scope
    context: int  # What else went into it, if it outlives the question.

    @property
    def table(self) -> int:
        """That of a leaf."""
        return self.tables.bit_length() - 1


# Each message, after the two that it is the product of. A single table has none.
_PrunedRoute = dict[_RouteMessage, list[_RouteMessage]]
_Placed = tuple[_RouteMessage, int]  # With the step, or the table, that gives it.
# As _Message(...), in a third of the time.
_new_message = functools.partial(tuple.__new__, _RouteMessage)


@functools.cache
def _tables_behind(model: _Model) -> dict[int, _TableSet]:
    behind = {_ONE: 0} | {table: 1 << table for table in range(len(model.names))}
    for step, (left, right) in model.operands.items():
        behind[step] = behind[left] | behind[right]
    return behind


class _Pruning(_Relevance):
    """Variable elimination (Butz, Oliveira and Madsen), in the order of the plan."""

    versions: Sequence[_TableSet] = ()  # By these, a session tells its messages apart.

    def __init__(self, model: _Model, question: _Question) -> None:
        super().__init__(_graph_of(model), question.findings, question.likelihoods)
        self.model, self.question, self.behind = model, question, _tables_behind(model)

    @functools.cached_property
    def queries(self) -> dict[int, _Goal]:
        """One for each target that is not observed."""
        roots, question = self.model.roots, self.question
        hidden = [t for t in question.targets if t not in question.findings]
        return {
            target: _Goal(roots[target], tables, (target,), True)
            for target, tables in zip(hidden, self.tables_for_each(hidden))
        }

    def tables_for_each(self, targets: list[int]) -> Iterator[_TableSet]:
        """As `tables_for` each one alone, but no piece is sought twice."""
        pieces: list[_Piece] = []
        unexplored = self.informed
        for target in targets:
            ancestry = self.graph.ancestry[target]
            tables = ancestry & ~self.informed
            reached = tables | 1 << target
            while starts := unexplored & (ancestry if tables else reached):
                pieces.append(self.piece(starts & -starts, unexplored))
                unexplored ^= pieces[-1].tables
            for piece in pieces:
                if piece.touching & reached:
                    tables |= piece.tables
            yield tables

    def solve(self, queries: list[_Goal], leaves: _Leaves) -> list[_Factor]:
        goals, route = self.route(queries)
        values = self.follow(route, leaves, {})
        return [values[goal] for goal in goals]

    def follow(
        self, route: _PrunedRoute, leaves: _Leaves, values: dict[_RouteMessage, _Factor]
    ) -> dict[_RouteMessage, _Factor]:
        def leaf(message: _RouteMessage) -> _Factor:
            return leaves.leaf(self.question, message.table)

        return _forward(route, leaf, leaves.algebra.multiply, values)

    def route(
        self, queries: Iterable[_Goal], known: Container[_RouteMessage] = ()
    ) -> tuple[list[_RouteMessage], _PrunedRoute]:
        """Each query's last message, and the way there from those that are known."""
        operands, behind = self.model.operands, self.behind
        goals: list[_RouteMessage] = []
        route: _PrunedRoute = {}
        for query in queries:
            pending, backwards = [self._message(query, query.root, query.tables)], []
            goals.append(pending[0][0])
            for message, step in pending:  # It grows as each message's sides are found.
                if message in known or message in route:
                    continue
                if step not in operands:
                    route[message] = []
                    continue
                left, right = operands[step]
                on_left = message.tables & behind[left]
                one = self._message(query, left, on_left)
                other = self._message(query, right, message.tables ^ on_left)
                pending += one, other
                backwards.append((message, [one[0], other[0]]))
            route.update(reversed(backwards))
        return goals, route

    def _message(self, query: _Goal, step: int, tables: _TableSet) -> _Placed:
        """The message of some tables behind a step, and where the plan makes it."""
        graph, findings = self.graph, self.question.findings
        context = 0
        for version in self.versions:
            context = context << len(graph.scopes) | version & tables
        if tables.bit_count() < 2:
            step = tables.bit_length() - 1
            kept = self.model.scopes[step]
            if not findings.keys().isdisjoint(kept):
                kept = tuple([v for v in kept if v not in findings])
            return _new_message((tables, kept, context)), step
        operands, behind = self.model.operands, self.behind
        while True:  # Skip the steps that have all of the tables on one side.
            left, right = operands[step]
            on_left = tables & behind[left]
            if on_left and on_left != tables:
                break
            step = left if on_left else right
        variables, targets = self.model.scopes[step], query.kept
        if targets and not query.is_planned:
            variables = tuple(sorted({*variables, *targets}))
        kept, outside = (), query.tables ^ tables
        for variable in variables:
            mentioning = graph.mentioning[variable]
            is_needed = mentioning & outside or variable in targets
            if is_needed and mentioning & tables and variable not in findings:
                kept += (variable,)
        return _new_message((tables, kept, context)), step

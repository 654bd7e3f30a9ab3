"""Which tables a question needs

A set of tables is an integer whose bit i stands for table i.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from .model import Model, Question


def members(tables: int) -> Iterator[int]:
    while tables:
        number = tables.bit_length() - 1
        tables ^= 1 << number
        yield number


class Graph:
    """The arcs of the network, as sets of tables."""

    def __init__(self, model: Model) -> None:
        scopes = [table.scope for table in model.tables]
        # For each variable, the tables that have an axis for it.
        self.mentions = [0] * len(scopes)
        # For each table, the variables that it has an axis for.
        self.families = [sum([1 << axis for axis in scope]) for scope in scopes]
        self.parts: dict[int, int] = {}
        children: list[list[int]] = [[] for _ in scopes]
        waiting = [0] * len(scopes)
        for number, scope in enumerate(scopes):
            part = model.part_of[number]
            self.parts[part] = self.parts.get(part, 0) | 1 << number
            for axis in scope:
                self.mentions[axis] |= 1 << number
                if axis != number:
                    children[axis].append(number)
                    waiting[number] += 1
        # For each variable, its own table and those of its ancestors.
        self.ancestry = [1 << number for number in range(len(scopes))]
        self.parents_first = [n for n, count in enumerate(waiting) if not count]
        for parent in self.parents_first:
            for child in children[parent]:
                self.ancestry[child] |= self.ancestry[parent]
                waiting[child] -= 1
                if not waiting[child]:
                    self.parents_first.append(child)
        self.parametric = sum(1 << number for number in model.parametric)
        # An unobserved variable's rows sum to 1, so only these findings can be impossible.
        self.risky_states = [table.states_with_zero() for table in model.tables]

    def ancestral(self, variables: Iterable[int]) -> int:
        """All other tables are barren: they sum to 1."""
        tables = 0
        for number in variables:
            tables |= self.ancestry[number]
        return tables


class Relevance:
    """The tables behind the evidence fall into pieces, d-separated by the findings.

    A piece that a target is separated from is a common factor of the numerator and
    the denominator of its marginal. It matters only if it is zero.
    """

    def __init__(self, graph: Graph, question: Question) -> None:
        self._graph, self.question = graph, question
        ancestry, informed, observed = graph.ancestry, 0, 0
        for number in question.likelihoods:
            informed |= ancestry[number]
        for number in question.findings:
            informed |= ancestry[number]
            observed |= 1 << number
        self.informed, self._hidden = informed, informed ^ observed
        self._pieces: list[int] = []

    def tables_for(self, targets: Iterable[int]) -> int:
        """What the joint marginal of unobserved targets depends on."""
        ancestry, families = self._graph.ancestry, self._graph.families
        barren = touching = 0
        for number in targets:
            barren |= ancestry[number]
            touching |= 1 << number
        waiting = barren = barren & ~self.informed
        while waiting and self._hidden:
            number = waiting.bit_length() - 1
            waiting ^= 1 << number
            touching |= families[number]
        return barren | self.pieces_with(touching & self._hidden)

    def has_inner_findings(self) -> bool:
        """Whether findings are ancestors of other findings, and so may separate."""
        mentions, informed = self._graph.mentions, self.informed
        return any(mentions[n] & informed != 1 << n for n in self.question.findings)

    def risky(self, used: int) -> int:
        """The pieces outside `used` that could make the evidence impossible."""
        question, graph, unused = self.question, self._graph, self.informed & ~used
        if not unused:
            return 0
        suspects = 0
        for number in question.likelihoods:
            suspects |= 1 << number
        for number, state in question.findings.items():
            if state in graph.risky_states[number]:
                suspects |= 1 << number
        if suspects & unused and question.unproven is not None:
            changed = 0
            for number in question.unproven:
                changed |= graph.mentions[number]
            unused = self.pieces_with(changed & unused)
        return self.pieces_with(suspects & unused)

    def pieces_with(self, tables: int) -> int:
        """All tables that unobserved variables connect to these."""
        found = 0
        for piece in self._pieces:
            if piece & tables:
                found |= piece
        while missing := tables & ~found:
            found |= self._piece(missing.bit_length() - 1)
        return found

    def _piece(self, number: int) -> int:
        families, mentions = self._graph.families, self._graph.mentions
        findings, hidden = self.question.findings, self._hidden
        left = self.informed
        touching = frontier = 1 << number
        while frontier:
            number = frontier.bit_length() - 1
            left ^= 1 << number
            touching |= families[number] & hidden
            if number not in findings:
                touching |= mentions[number]
            frontier = touching & left
        self._pieces.append(self.informed ^ left)
        return self._pieces[-1]

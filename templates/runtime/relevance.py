"""Which tables a question needs

A set of tables is an integer whose bit i stands for table i.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from .model import Model, Question

# Up to this many targets are served one by one, and more by a pass over everything.
FEW_TARGETS = 4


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
        # For each variable, the tables that mention it or one of its ancestors.
        self.reach = self.mentions.copy()
        self.parents_first = [n for n, count in enumerate(waiting) if not count]
        for parent in self.parents_first:
            for child in children[parent]:
                self.ancestry[child] |= self.ancestry[parent]
                self.reach[child] |= self.reach[parent]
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
        self.graph, self.question = graph, question
        ancestry, informed, observed = graph.ancestry, 0, 0
        for number in question.likelihoods:
            informed |= ancestry[number]
        for number in question.findings:
            informed |= ancestry[number]
            observed |= 1 << number
        self.informed, self._observed = informed, observed
        self._pieces: list[int] = []

    def tables_for(self, targets: Iterable[int]) -> int:
        """What the joint marginal of unobserved targets depends on."""
        ancestry, families = self.graph.ancestry, self.graph.families
        ancestors = touching = 0
        for number in targets:
            ancestors |= ancestry[number]
            touching |= 1 << number
        barren = waiting = ancestors & ~self.informed
        if not ancestors & self._observed:
            return barren | self.pieces_with(ancestors ^ barren)
        while waiting:
            number = waiting.bit_length() - 1
            waiting ^= 1 << number
            touching |= families[number]
        return barren | self.pieces_with(touching & (self.informed ^ self._observed))

    def tables_for_each(self, targets: Sequence[int]) -> list[int]:
        """For many targets, one pass over the network beats a search for each."""
        if len(targets) <= FEW_TARGETS:
            return [self.tables_for((number,)) for number in targets]
        needs = dict.fromkeys(self.question.findings, 0)
        for number in self.graph.parents_first:
            if number in needs:
                continue
            if self.informed >> number & 1:
                piece = self._piece(number)
                needs.update(dict.fromkeys(members(piece & ~self._observed), piece))
            else:
                needs[number] = 1 << number
                for axis in members(self.graph.families[number]):
                    needs[number] |= needs[axis]
        return [needs[number] for number in targets]

    def findings_have_children(self, among: int) -> bool:
        """Findings on leaves separate nothing, and shrink no other table."""
        mentions = self.graph.mentions
        return any(
            (mentions[n] & among).bit_count() > 1 for n in self.question.findings
        )

    def risky(self, used: int) -> int:
        """The pieces outside `used` that could make the evidence impossible."""
        question, graph, unused = self.question, self.graph, self.informed & ~used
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
        graph, findings = self.graph, self.question.findings
        left, observed = self.informed, self._observed
        hidden = left ^ observed
        touching = frontier = 1 << number
        while frontier:
            number = frontier.bit_length() - 1
            if not graph.ancestry[number] & observed:
                # Nothing blocks the way to any ancestor.
                left &= ~graph.ancestry[number]
                touching |= graph.reach[number]
            else:
                left ^= 1 << number
                touching |= graph.families[number] & hidden
                if number not in findings:
                    touching |= graph.mentions[number]
            frontier = touching & left
        self._pieces.append(self.informed ^ left)
        return self._pieces[-1]

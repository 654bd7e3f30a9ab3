"""One-way propagation: only the messages and tables that a target needs

This is variable elimination (Algorithm 1 of Butz, Oliveira and Madsen) in the order
of the plan.
"""

from __future__ import annotations

import functools
import itertools

from .circuit import UNIT
from .relevance import Graph, Relevance, members
from .witness import Witness

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any, Protocol

    from .circuit import Axes, Scope
    from .model import Findings, Model, Question

    # A variable to send messages toward, tables of its part to multiply, and the
    # unobserved variables not to sum out.
    Sum = tuple[int, int, Scope]
    # A message's tables, its variables, and the findings that its tables mention.
    Key = tuple[int, Scope, int]
    # Two slots and the tables behind the first. Then, of the result: each variable with
    # the tables that mention it, and all findings that the tables behind it mention.
    Fork = tuple[int, int, int, Sequence[tuple[int, int]], int]

    class Arithmetic(Protocol):
        def leaf(self, number: int, question: Question) -> Any: ...
        def multiply(self, left: Any, right: Any, kept: Axes) -> Any: ...

    class Known(Protocol):
        def get(self, key: Key, /) -> Any: ...
        def __setitem__(self, key: Key, message: Any, /) -> None: ...


class Router:
    """Cuts the plan down to a question.

    A set of findings is an integer with a bit for each state of each variable.
    """

    def __init__(self, model: Model) -> None:
        self.model = model
        self.graph = Graph(model)
        self._first_bits = first = [0, *itertools.accumulate(model.sizes)]
        fields = [(1 << end) - (1 << start) for start, end in itertools.pairwise(first)]
        behind = [1 << number for number in range(len(model.tables))]
        states = [sum([fields[axis] for axis in table.scope]) for table in model.tables]
        self._states = states
        self._own_states = fields
        self._forks: list[Fork] = [(UNIT, UNIT, 0, (), 0)] * len(behind)
        for slot, (left, right) in model.circuit.steps.items():
            other = left if right == UNIT else right
            behind.append(behind[left] | behind[other])
            states.append(states[left] | states[other])
            axes = self._with_mentions(model.circuit.scope(slot))
            self._forks.append((left, right, behind[left], axes, states[slot]))

    @functools.cached_property
    def _witness(self) -> Witness:
        return Witness(self.model, self.graph)

    def marginal_sums(self, relevance: Relevance, targets: Sequence[int]) -> list[Sum]:
        """A sum for each of these unobserved targets."""
        needs = relevance.tables_for_each(targets)
        return [self.toward(n, tables, (n,)) for n, tables in zip(targets, needs)]

    def toward(self, root: int, tables: int, kept: Scope) -> Sum:
        return root, tables & self.graph.parts[self.model.part_of[root]], kept

    def checks(self, relevance: Relevance, sums: Iterable[Sum]) -> list[Sum]:
        """Further sums that must not be 0, for the evidence to be possible."""
        used, question = 0, relevance.question
        for _, tables, _ in sums:
            used |= tables
        doubtful = relevance.risky(used)
        if doubtful and not question.likelihoods:
            failures = self._witness.failures(question.findings, doubtful)
            doubtful = relevance.pieces_with(failures)
        return self.totals(doubtful)

    def totals(self, tables: int) -> list[Sum]:
        """Numbers whose product is the sum of the product of the tables."""
        sums = []
        while tables:
            part = self.model.part_of[tables.bit_length() - 1]
            sums.append(self.toward(part, tables, ()))
            tables ^= sums[-1][1]
        return sums

    def findings_seen(self, sums: Iterable[Sum], findings: Findings) -> list[int]:
        """For each sum, the findings that its tables mention."""
        observed = touched = 0
        for number, state in findings.items():
            observed |= 1 << self._first_bits[number] + state
            touched |= self.graph.mentions[number]
        seen, by_tables = [], {touched: observed, 0: 0}
        for _, tables, _ in sums:
            tables &= touched
            if tables not in by_tables:
                states = 0
                for number in members(tables):
                    states |= self._states[number]
                by_tables[tables] = states & observed
            seen.append(by_tables[tables])
        return seen

    def walk_all(
        self, sums: Sequence[Sum], question: Question, arithmetic: Arithmetic
    ) -> list[Any]:
        """The sums share messages with each other, and none outlives the question."""
        known: Known | None = {} if len(sums) > 1 else None
        return [self.walk(wanted, question, arithmetic, known, 0) for wanted in sums]

    def walk(
        self,
        wanted: Sum,
        question: Question,
        arithmetic: Arithmetic,
        known: Known | None,
        seen: int,
    ) -> Any:
        """Go back from the root as far as known messages, and make the rest.

        Where `known` outlives the question, `seen` must come from `findings_seen`.
        """
        root, whole, targets = wanted
        forks, findings = self._forks, question.findings
        slot, tables = self.model.roots[root], whole
        if whole.bit_count() < 2:
            key = whole, targets, seen
            return self._single(
                key, question, arithmetic, {} if known is None else known
            )
        # The plan's messages have the root's variable where needed, but not the others.
        carried = targets and targets != (root,)
        # Products that wait for a side. Recursion would not reach down a long chain.
        waiting: list[list[Any]] = []
        while True:
            slot, right, behind, axes, states = forks[slot]
            lefts = tables & behind
            if not lefts:
                slot = right
                continue
            if lefts == tables:
                continue
            if carried:
                axes = self._with_mentions({*dict(axes), *targets})
            outside, seen = whole ^ tables, seen & states
            kept: Scope = ()
            for axis, mentioning in axes:
                if not mentioning & tables:
                    if seen and axis in findings:
                        seen ^= seen & self._own_states[axis]
                elif (mentioning & outside or axis in targets) and axis not in findings:
                    kept += (axis,)
            key = tables, kept, seen
            message = None if known is None else known.get(key)
            if not message:
                waiting.append([key, None, right, tables ^ lefts])
                tables = lefts
                if lefts & (lefts - 1):
                    continue
                message = arithmetic.leaf(lefts.bit_length() - 1, question)
            while waiting:
                key, first, slot, tables = waiting[-1]
                if not first:
                    if tables & (tables - 1):
                        waiting[-1][1], seen = message, key[2]
                        break
                    first = message
                    message = arithmetic.leaf(tables.bit_length() - 1, question)
                del waiting[-1]
                message = arithmetic.multiply(first, message, key[1])
                if known is not None:
                    known[key] = message
            else:
                return message

    def _single(
        self, key: Key, question: Question, arithmetic: Arithmetic, known: Known
    ) -> Any:
        """A sum over one table, or none."""
        number = key[0].bit_length() - 1
        message = arithmetic.leaf(number, question)
        for axis in self.model.circuit.scope(number):
            if axis not in key[1] and axis not in question.findings:
                if not known.get(key):
                    one = arithmetic.leaf(UNIT, question)
                    known[key] = arithmetic.multiply(message, one, key[1])
                return known.get(key)
        return message

    def _with_mentions(self, axes: Iterable[int]) -> Sequence[tuple[int, int]]:
        return tuple([(axis, self.graph.mentions[axis]) for axis in sorted(axes)])

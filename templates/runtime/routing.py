"""One-way propagation: only the messages and tables that a target needs

This is variable elimination (Algorithm 1 of Butz, Oliveira and Madsen) in the order
of the plan.
"""

from __future__ import annotations

import functools
import itertools

from .circuit import UNIT
from .relevance import Graph, Relevance
from .witness import Witness

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any, Protocol

    from .circuit import Axes, Scope
    from .model import Model, Question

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


# Beyond this many targets, one set of messages for all beats a set for each.
FEW_TARGETS = 4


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
        self._other_states = [~field for field in fields]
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

    def marginal_sums(
        self, relevance: Relevance, targets: Sequence[int], separately: bool = False
    ) -> list[Sum]:
        """A sum for each of these unobserved targets."""
        if len(targets) > FEW_TARGETS and not separately:
            tables = relevance.tables_for(targets)
            return [self.toward(number, tables, (number,)) for number in targets]
        return [self.toward(n, relevance.tables_for((n,)), (n,)) for n in targets]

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

    def walk(
        self,
        sums: Iterable[Sum],
        question: Question,
        arithmetic: Arithmetic,
        known: Known,
    ) -> list[Any]:
        return [self._walk(wanted, question, arithmetic, known) for wanted in sums]

    def _walk(
        self, wanted: Sum, question: Question, arithmetic: Arithmetic, known: Known
    ) -> Any:
        """Go back from the root as far as known messages, and make the rest."""
        root, whole, targets = wanted
        forks, mentions, findings = self._forks, self.graph.mentions, question.findings
        slot, tables, seen = self.model.roots[root], whole, 0
        for number in findings:
            if mentions[number] & whole:
                seen |= 1 << self._first_bits[number] + findings[number]
        if not whole & (whole - 1):
            return self._single((whole, targets, seen), question, arithmetic, known)
        # The plan's messages have the root's variable where needed, but not the others.
        carried = targets and targets != (root,)
        # Products that wait for a side. Recursion would not reach down a long chain.
        waiting: list[list[Any]] = []
        while True:
            while tables & (tables - 1):
                slot, right, behind, axes, states = forks[slot]
                lefts = tables & behind
                if not lefts:
                    slot = right
                elif lefts != tables:
                    if carried:
                        axes = self._with_mentions({*dict(axes), *targets})
                    outside, seen = whole ^ tables, seen & states
                    kept: Scope = ()
                    for axis, mentioning in axes:
                        if axis in findings:
                            if not mentioning & tables:
                                seen &= self._other_states[axis]
                        elif mentioning & tables and (
                            mentioning & outside or axis in targets
                        ):
                            kept += (axis,)
                    if message := known.get(key := (tables, kept, seen)):
                        break
                    waiting.append([key, None, right, tables ^ lefts])
                    tables = lefts
            else:
                message = arithmetic.leaf(tables.bit_length() - 1, question)
            while waiting:
                key, first, slot, tables = waiting[-1]
                if not first:
                    waiting[-1][1], seen = message, key[2]
                    break
                del waiting[-1]
                message = known[key] = arithmetic.multiply(first, message, key[1])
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

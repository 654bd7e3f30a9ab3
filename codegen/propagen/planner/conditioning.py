"""Splitting a product that does not fit in memory into cases that do."""

import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from propagen.errors import InputError
from propagen.planner import limits
from propagen.planner.pairing import ENTRY_COST, Pairing
from propagen.planner.reduction import Impossible, NamedArray, Positions, Reduction
from propagen.planner.search import COST_PER_SECOND

# The entries that a case may hold at once: 1.2 GB of floats.
MAX_ENTRIES = 150_000_000
# A step has its operands, their rearranged copies and its result in memory.
_COPIES_IN_A_STEP = 4
# What a table takes in each case, however small it is.
_COST_PER_TABLE = 30_000
_SAMPLED_CASES = 5
_MAX_SECONDS = 3_600
_MOST_CASES = 20_000
# The zeros that cases uncover save less than this.
_HOPELESS_SECONDS = 100 * _MAX_SECONDS


class Case(NamedTuple):
    """The factors when some variables are fixed, and the `states` that this leaves."""

    factors: list[NamedArray]
    states: dict[str, Positions]
    # Its part of the whole work.
    share: float = 1.0


class Conditioning:
    """The tree's tables are the `factors`, in order. All cases run on that one tree."""

    def __init__(
        self, factors: Sequence[NamedArray], tree: Pairing, room: int = MAX_ENTRIES
    ) -> None:
        self._tree, self._room = tree, room
        states = {
            name: tuple(range(size))
            for axes, values in factors
            for name, size in zip(axes, values.shape)
        }
        self.whole = Case(list(factors), states)

    def is_needed(self) -> bool:
        return self._split(self.whole) is not None

    def cases(self) -> Iterator[Case]:
        """Those that zeros do not rule out at once."""
        pending = [self.whole]
        while pending:
            case = pending.pop()
            if (parts := self._split(case)) is None:
                yield case
            else:
                pending += parts

    def estimated_seconds(self) -> float:
        """From a few cases, drawn at random. It refuses what would take too long."""
        if self._cost(self.whole) > _HOPELESS_SECONDS * COST_PER_SECOND:
            raise self._too_slow()
        chance, costs = random.Random(0).random, []
        for _ in range(_SAMPLED_CASES):
            case = self.whole
            while parts := self._split(case):
                case = parts[int(chance() * len(parts))]
                if case.share * _MOST_CASES < 1:
                    raise self._too_slow()
            cost = self._cost(case) if parts is None else 0
            costs.append((cost + _COST_PER_TABLE * len(case.factors)) / case.share)
        seconds = sum(costs) / len(costs) / COST_PER_SECOND
        if seconds > _MAX_SECONDS:
            raise self._too_slow()
        return seconds

    def _too_slow(self) -> InputError:
        tree = self._tree
        largest = tree.largest_cluster()
        reason = f"case by case it would take over {_MAX_SECONDS // 60} min"
        return limits.too_large(reason, largest, tree.size(largest))

    def _split(self, case: Case) -> list[Case] | None:
        """None if it fits. Otherwise by the variable that is in the most entries."""
        scopes = [self._tree.scopes[node] for node in self._tree.children]
        sizes = [_size(case, scope) for scope in scopes]
        if sum(sizes) + _COPIES_IN_A_STEP * max(sizes, default=0) <= self._room:
            return None
        entries: Counter[str] = Counter()
        for scope, size in zip(scopes, sizes):
            for name in scope:
                if len(case.states[name]) > 1:
                    entries[name] += size
        if not entries:
            return None
        name = max(sorted(entries), key=entries.__getitem__)
        parts = []
        for state in range(len(case.states[name])):
            try:
                parts.append(Reduction(case.factors, {name: [state]}))
            except Impossible:
                continue
        return [_narrowed(case, part, case.share / len(parts)) for part in parts]

    def _cost(self, case: Case) -> int:
        tree = self._tree
        return sum(
            _size(case, tree.cluster(node))
            + ENTRY_COST * _size(case, tree.scopes[node])
            for node in tree.children
        )


def _size(case: Case, scope: frozenset[str]) -> int:
    return math.prod(len(case.states[name]) for name in scope)


def _narrowed(case: Case, part: Reduction, share: float) -> Case:
    states = {
        name: tuple(case.states[name][at] for at in kept)
        for name, kept in part.states.items()
    }
    return Case(list(part.factors.values()), case.states | states, share)

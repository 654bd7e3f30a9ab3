"""The route through some tables, and the cases that it runs in if memory is short."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from propagen.inference.engine import Route
from propagen.inference.parametric.arrays import Floats, Indices
from propagen.inference.selections import Selection
from propagen.planner.conditioning import MAX_ENTRIES, Conditioning
from propagen.planner.limits import too_large
from propagen.planner.pairing import numbered
from propagen.planner.reduction import NamedArray, Positions
from propagen.planner.search import quick_pairing
from propagen.progress import Progress

# No variable has a blank name. This axis tells the event from its complement.
SIDE = ""
# The way back carries both sides, so it has half the room of one question.
_ROOM = MAX_ENTRIES // 2
# Case by case, more runs than this would take too long.
FEW_RUNS = 3
# The entries of all messages, where there are no cases. They take about 4 GB.
_MOST_ENTRIES = 200_000_000


class Leaf(NamedTuple):
    """A table, as the places of its entries in the list of all entries."""

    axes: tuple[str, ...]
    positions: Indices
    # Whether its entries may differ from point to point, and have derivatives.
    moves: bool = False
    # Whether it holds only numbers, which sum to 1 along the last axis.
    has_rows: bool = False
    # A level of a decision diagram has this in place of entries.
    selection: Selection | None = None

    @property
    def sizes(self) -> dict[str, int]:
        if self.selection:
            return self.selection.sizes
        return dict(zip(self.axes, self.positions.shape))

    def within(self, states: Mapping[str, Positions]) -> "Leaf":
        chosen = np.ix_(*(states[axis] for axis in self.axes))
        return self._replace(positions=np.asarray(self.positions[chosen]))


class RouteLayout:
    """The route's goal is the two sides. `constants` fills the leaves that do not move."""

    def __init__(
        self, leaves: Sequence[Leaf], constants: Floats, runs: int, progress: Progress
    ) -> None:
        self.leaves = leaves
        self.sizes = {axis: n for leaf in leaves for axis, n in leaf.sizes.items()}
        scopes = [leaf.axes for leaf in leaves]
        tree = quick_pairing(numbered([*scopes, [SIDE]]), self.sizes, progress, runs)
        self.route = route = Route.along(tree, scopes, (SIDE,))
        # A level of a diagram is sparse, and costs about as much as what it multiplies.
        self.levels = {step for step, one in zip(route.leaves, leaves) if one.selection}
        clusters = [
            {axis for side in sides if side not in self.levels for axis in side.kept}
            for sides in route.steps.values()
            if sides
        ]
        # The number of products in each step, and of entries in all messages.
        self.products = list(map(self.size, clusters))
        self.stored = sum(self.size(s.kept) for s in route.steps.keys() - self.levels)
        self._conditioning: Conditioning | None = None
        if self.stored > _ROOM // 2 and runs <= FEW_RUNS and not self.levels:
            supports = [_support(leaf, constants) for leaf in leaves]
            self._conditioning = Conditioning(supports, tree, _ROOM)
            # It refuses what would take too long.
            self._conditioning.estimated_seconds()
        elif self.stored > _MOST_ENTRIES:
            largest = max(clusters, key=self.size)
            reason = f"its messages may have {_MOST_ENTRIES:,} entries"
            raise too_large(reason, largest - {SIDE}, self.size(largest))

    @property
    def is_split(self) -> bool:
        return self._conditioning is not None

    def size(self, axes: Iterable[str]) -> int:
        return math.prod(self.sizes[axis] for axis in axes)

    def cases(self) -> Iterator[Sequence[Leaf]]:
        """The leaves of each case. Their products add up to that of the whole."""
        if self._conditioning is None:
            yield self.leaves
            return
        for case in self._conditioning.cases():
            # Each case gives both sides, so one that differs only in that is a repeat.
            if 0 in case.states[SIDE]:
                states = case.states | {SIDE: (0, 1)}
                yield [leaf.within(states) for leaf in self.leaves]


def _support(leaf: Leaf, constants: Floats) -> NamedArray:
    """0 where an entry is always 0, and needs no derivative. No side is ruled out."""
    is_needed = (constants[leaf.positions] > 0) | leaf.moves | (SIDE in leaf.axes)
    return NamedArray(leaf.axes, np.asarray(is_needed, float))

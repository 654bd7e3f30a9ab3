"""The engine, run on tables that are read from one list of entries."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from propagen.inference.engine import FLOATS, WIDE, Algebra, Factor, Messages, Route
from propagen.inference.parametric.arrays import Flags, Floats, Indices
from propagen.inference.parametric.entries import Entries
from propagen.inference.selections import Selecting, Selection
from propagen.planner.limits import too_large
from propagen.progress import Progress

# No variable has a blank name. The first axis tells the event from its complement, the
# second says which of the two a derivative belongs to, and the third holds the points.
SIDE, _DERIVED_SIDE, _POINT = "", " ", "  "
# The messages are all kept for the way back. With its own, they take about 6 GB.
_MAX_ENTRIES = 300_000_000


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


class Propagation:
    """The product of some tables, summed down to the two sides of a probability.

    Points at which floats may have underflowed are run again in wide numbers.
    """

    def __init__(self, leaves: Sequence[Leaf], runs: int, progress: Progress) -> None:
        self.leaves = leaves
        self.sizes = {
            axis: size for leaf in leaves for axis, size in leaf.sizes.items()
        }
        scopes = [leaf.axes for leaf in leaves]
        self.route = Route.planned(scopes, self.sizes, (SIDE,), runs, progress)
        # A level of a diagram is sparse, and costs about as much as what it multiplies.
        self.levels = {
            step for step, leaf in zip(self.route.leaves, leaves) if leaf.selection
        }
        clusters = [
            {axis for side in sides if side not in self.levels for axis in side.kept}
            for sides in self.route.steps.values()
            if sides
        ]
        # The number of products in each step, and of entries in all messages.
        self.products = list(map(self.size, clusters))
        self.stored = sum(
            self.size(step.kept) for step in self.route.steps.keys() - self.levels
        )
        if self.stored > _MAX_ENTRIES:
            reason = f"its messages have {self.stored:,} entries, and may have {_MAX_ENTRIES:,}"
            largest = max(clusters, key=self.size)
            raise too_large(reason, largest - {SIDE}, self.size(largest))

    def size(self, axes: Iterable[str]) -> int:
        return math.prod(self.sizes[axis] for axis in axes)

    def sides(self, entries: Entries) -> Floats:
        """As shares of their sum, and NaN where that is 0."""
        found, doubtful = self._sides(entries, FLOATS)
        if doubtful.any():
            found[:, doubtful], _ = self._sides(entries.at(doubtful), WIDE)
        return found

    def log_weight(self, entries: Entries, side: int) -> Floats:
        """The logarithm of one side as it is, not divided by anything."""
        found, doubtful = self._log_weight(entries, side, FLOATS)
        if doubtful.any():
            found[doubtful], _ = self._log_weight(entries.at(doubtful), side, WIDE)
        return found

    def derivatives(self, entries: Entries) -> tuple[Floats, Floats]:
        """The sides, and their derivatives in each entry, all divided by their sum."""
        sides, found, doubtful = self._derivatives(entries, FLOATS)
        if doubtful.any():
            again = self._derivatives(entries.at(doubtful), WIDE)
            sides[:, doubtful], found[..., doubtful], _ = again
        return sides, found

    def _sides(self, entries: Entries, algebra: Algebra) -> tuple[Floats, Flags]:
        sides, _, doubtful = _shares(self._forward(entries, algebra, ()), algebra)
        return sides, doubtful

    def _log_weight(
        self, entries: Entries, side: int, algebra: Algebra
    ) -> tuple[Floats, Flags]:
        weight = algebra.select(self._forward(entries, algebra, ()).total, {SIDE: side})
        return algebra.logs(weight, (_POINT,)), algebra.doubtful(weight, (_POINT,))

    def _derivatives(
        self, entries: Entries, algebra: Algebra
    ) -> tuple[Floats, Floats, Flags]:
        moving = [at for at, leaf in enumerate(self.leaves) if leaf.moves]
        messages = self._forward(entries, algebra, moving)
        sides, scale, doubtful = _shares(messages, algebra)
        found = np.zeros((2, *entries.scaled.shape))
        if doubtful.all():
            return sides, found, doubtful
        each_side = algebra.table((_DERIVED_SIDE, SIDE), np.eye(2))
        seed = algebra.multiply(each_side, scale, (_DERIVED_SIDE, SIDE, _POINT))
        units = Entries(np.broadcast_to(1.0, entries.scaled.shape), entries.exponents)
        with np.errstate(all="ignore"):
            for number, outside in messages.backward(seed, (_DERIVED_SIDE, _POINT)):
                leaf = self.leaves[number]
                axes = (_DERIVED_SIDE, *leaf.axes, _POINT)
                if entries.exponents is not None:
                    unit = _table(leaf, units, algebra)
                    outside = algebra.multiply(outside, unit, axes)
                found[:, leaf.positions] = algebra.floats(outside, axes)
        return sides, found, doubtful

    def _forward(
        self, entries: Entries, algebra: Algebra, wanted: Iterable[int]
    ) -> Messages:
        tables = [_table(leaf, entries, algebra) for leaf in self.leaves]
        one = algebra.table((), 1.0)
        return self.route.forward(tables, Selecting(algebra), one, (_POINT,), wanted)


def _table(leaf: Leaf, entries: Entries, algebra: Algebra) -> Factor:
    """One that does not move has no axis for the points, and is multiplied once."""
    if leaf.selection:
        return Factor(leaf.axes, leaf.selection)
    has_points = leaf.moves or SIDE in leaf.axes
    axes = (*leaf.axes, _POINT) if has_points else leaf.axes
    chosen = leaf.positions, slice(None) if has_points else 0
    scaled = entries.scaled[chosen]
    if entries.exponents is None:
        return algebra.table(axes, scaled)
    if not algebra.is_wide:
        return algebra.table(axes, np.ldexp(scaled, entries.exponents[chosen]))
    table = algebra.table(axes, scaled)
    table.entries[1] += entries.exponents[chosen]
    return table


def _shares(messages: Messages, algebra: Algebra) -> tuple[Floats, Factor, Flags]:
    """The sides over their sum, one over that sum, and where the sum is doubtful."""
    total = algebra.summed(messages.total, (_POINT,))
    with np.errstate(all="ignore"):
        scale = algebra.reciprocal(total)
        shares = algebra.multiply(messages.total, scale, (SIDE, _POINT))
        sides = algebra.floats(shares, (SIDE, _POINT))
        # Dividing again makes a certain side exactly 1.
        sides = sides / sides.sum(axis=0)
    return sides, scale, algebra.doubtful(total, (_POINT,))

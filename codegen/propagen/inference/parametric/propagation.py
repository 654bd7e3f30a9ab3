"""The engine, run on tables that are read from one list of entries."""

from collections.abc import Iterable, Sequence

import numpy as np

from propagen.inference.engine import FLOATS, WIDE, Factor, Messages, NumericAlgebra
from propagen.inference.parametric.arrays import Flags, Floats
from propagen.inference.parametric.entries import Entries
from propagen.inference.parametric.layout import SIDE, Leaf, RouteLayout
from propagen.inference.selections import Selecting

# Blank, as no variable's name is: the side of a derivative, the point, and the case.
_DERIVED_SIDE, _POINT, _CASE = " ", "  ", "   "


class Propagation:
    """The product of some tables, summed down to the two sides of a probability.

    Points at which floats may have underflowed are run again in wide numbers.
    """

    def __init__(self, layout: RouteLayout) -> None:
        self._layout = layout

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
        with np.errstate(all="ignore"):
            sides, found, doubtful = self._derivatives(entries, FLOATS)
            if doubtful.any():
                again = self._derivatives(entries.at(doubtful), WIDE)
                sides[:, doubtful], found[..., doubtful], _ = again
        return sides, found

    def _sides(self, entries: Entries, algebra: NumericAlgebra) -> tuple[Floats, Flags]:
        sides, _, doubtful = _shares(self._total(entries, algebra), algebra)
        return sides, doubtful

    def _log_weight(
        self, entries: Entries, side: int, algebra: NumericAlgebra
    ) -> tuple[Floats, Flags]:
        weight = algebra.select(self._total(entries, algebra), {SIDE: side})
        return algebra.logs(weight, (_POINT,)), algebra.doubtful(weight, (_POINT,))

    def _derivatives(
        self, entries: Entries, algebra: NumericAlgebra
    ) -> tuple[Floats, Floats, Flags]:
        layout = self._layout
        moving = [at for at, leaf in enumerate(layout.leaves) if leaf.moves]
        # Where all messages fit into memory at once, one forward pass serves twice.
        whole = (
            None
            if layout.is_split
            else self._forward(layout.leaves, entries, algebra, moving)
        )
        total = whole.total if whole else self._total(entries, algebra)
        sides, scale, doubtful = _shares(total, algebra)
        found = np.zeros((2, *entries.scaled.shape))
        if doubtful.all():
            return sides, found, doubtful
        each_side = algebra.table((_DERIVED_SIDE, SIDE), np.eye(2))
        seed = algebra.multiply(each_side, scale, (_DERIVED_SIDE, SIDE, _POINT))
        units = Entries(np.broadcast_to(1.0, entries.scaled.shape), entries.exponents)
        for leaves in layout.cases():
            messages = whole or self._forward(leaves, entries, algebra, moving)
            for number, outside in messages.backward(seed, (_DERIVED_SIDE, _POINT)):
                leaf = leaves[number]
                axes = (_DERIVED_SIDE, *leaf.axes, _POINT)
                if entries.exponents is not None:
                    unit = _table(leaf, units, algebra)
                    outside = algebra.multiply(outside, unit, axes)
                found[:, leaf.positions] += algebra.floats(outside, axes)
            del messages
        return sides, found, doubtful

    def _total(self, entries: Entries, algebra: NumericAlgebra) -> Factor:
        cases = self._layout.cases()
        totals = [self._forward(one, entries, algebra, ()).total for one in cases]
        if len(totals) == 1:
            return totals[0]
        if not totals:
            return algebra.table(
                (SIDE, _POINT), np.zeros((2, entries.scaled.shape[-1]))
            )
        stacked = np.stack(list(map(_side_first, totals)), axis=-1)
        return algebra.summed(Factor((SIDE, _POINT, _CASE), stacked), (SIDE, _POINT))

    def _forward(
        self,
        leaves: Sequence[Leaf],
        entries: Entries,
        algebra: NumericAlgebra,
        wanted: Iterable[int],
    ) -> Messages:
        tables = [_table(leaf, entries, algebra) for leaf in leaves]
        one, route = algebra.table((), 1.0), self._layout.route
        return route.forward(tables, Selecting(algebra), one, (_POINT,), wanted)


def _table(leaf: Leaf, entries: Entries, algebra: NumericAlgebra) -> Factor:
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


def _side_first(total: Factor) -> Floats:
    return np.asarray(
        total.entries if total.scope[0] == SIDE else total.entries.swapaxes(-1, -2)
    )


def _shares(both: Factor, algebra: NumericAlgebra) -> tuple[Floats, Factor, Flags]:
    """The sides over their sum, one over that sum, and where the sum is doubtful."""
    total = algebra.summed(both, (_POINT,))
    with np.errstate(all="ignore"):
        scale = algebra.reciprocal(total)
        shares = algebra.multiply(both, scale, (SIDE, _POINT))
        sides = algebra.floats(shares, (SIDE, _POINT))
        # Dividing again makes a certain side exactly 1.
        sides = sides / sides.sum(axis=0)
    return sides, scale, algebra.doubtful(total, (_POINT,))

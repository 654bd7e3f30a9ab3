"""Rows of numbers that may move, and still sum to 1."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from propagen.inference.parametric.amounts import Amount
from propagen.inference.parametric.arrays import (
    Ends,
    Floats,
    Indices,
    sums_after,
    sums_before,
    sums_of_others,
)
from propagen.inference.parametric.posterior import Posterior


class MovingRows(NamedTuple):
    """Rows of one width. Their coordinates are offsets from the entries' values.

    An offset keeps its digits where the entry is near 1, and the entry would not.
    """

    positions: Indices
    offsets: Ends


def moving_rows(
    posterior: Posterior, amounts: Mapping[str, Amount]
) -> list[MovingRows]:
    """Those that can move the answer, grouped by width."""
    tables, known = posterior.tables, posterior.known
    groups: dict[int, list[tuple[Indices, Floats, Floats]]] = defaultdict(list)
    for name in posterior.relevant:
        if tables.owner(name) not in amounts:
            continue
        variable, positions = tables.network.variables[name], tables.positions(name)
        values = tables.constants[positions]
        steps = amounts[tables.owner(name)].steps(values)
        kept = tables.editable(name) & ~tables.has_parameters(positions)
        for at, (labels, _) in enumerate(variable.labelled_rows()):
            given = zip(variable.parents, labels)
            kept[at] &= all(known.get(parent, s) == s for parent, s in given)
            if labels in variable.undefined:
                steps[at] = 1
        low, high = tightened(Ends(-np.minimum(steps, values), steps))
        kept &= (low < high).any(axis=1)
        if kept.any():
            groups[values.shape[1]].append((positions[kept], low[kept], high[kept]))
    joined = [list(map(np.concatenate, zip(*group))) for group in groups.values()]
    return [MovingRows(positions, Ends(low, high)) for positions, low, high in joined]


def tightened(offsets: Ends) -> Ends:
    """No entry can move further than the rest of its row can make up for."""
    low = np.maximum(offsets.low, -sums_of_others(offsets.high, 1))
    high = np.minimum(offsets.high, -sums_of_others(offsets.low, 1))
    return Ends(np.minimum(low, high), np.maximum(low, high))


def balanced(offsets: Ends) -> Floats:
    """Offsets that sum to 0, each at the same share of its interval."""
    widths = offsets.high - offsets.low
    total = widths.sum(axis=1, keepdims=True)
    lacking = -offsets.low.sum(axis=1, keepdims=True)
    share = np.clip(lacking / np.where(total > 0, total, 1), 0, 1)
    return np.asarray(offsets.low + share * widths)


def best_vertex(offsets: Ends, slopes: Floats) -> tuple[Floats, Floats]:
    """The offsets that gain most, and the slope of the entry that takes up the rest."""
    order = np.argsort(-slopes, axis=1, kind="stable")
    low, high, ranked = (np.take_along_axis(a, order, 1) for a in (*offsets, slopes))
    wanted = -(sums_before(high, 1) + sums_after(low, 1))
    raised = (wanted > high).sum(axis=1, keepdims=True)
    pivot = np.take_along_axis(ranked, np.minimum(raised, low.shape[1] - 1), 1)
    vertex = np.take_along_axis(np.clip(wanted, low, high), np.argsort(order, 1), 1)
    return vertex, pivot


def greatest_gain(values: Floats, offsets: Ends, powers: Floats) -> Floats:
    """A bound on the sum of power * log(entry) over some rows, by Lagrange's method."""

    def gain(offset: Floats) -> Floats:
        return np.where(powers == 0, 0.0, powers * np.log(values + offset))

    widths = offsets.high - offsets.low
    rises = gain(offsets.high) - gain(offsets.low)
    # Any price gives a bound. The chords, or else the slopes at the top, give a good one.
    chords = np.where(
        np.isfinite(rises), rises / widths, powers / (values + offsets.high)
    )
    _, price = best_vertex(offsets, np.nan_to_num(chords, posinf=0, neginf=0))
    turning = np.clip(np.nan_to_num(powers / price) - values, *offsets)
    candidates = [gain(offset) - price * offset for offset in (*offsets, turning)]
    return np.asarray(np.max(candidates, axis=0).sum(axis=(0, 1)))

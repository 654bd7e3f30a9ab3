"""Branch and bound: splitting a region until its bound is close to an attained value."""

import functools
from typing import NamedTuple

import numpy as np

from propagen.inference.parametric.arrays import Ends, Floats, Indices
from propagen.inference.parametric.entries import Entries
from propagen.tasks.bounds.ascent import climb, is_highest
from propagen.tasks.bounds.entry_forms import EntryForms
from propagen.tasks.bounds.monotone import decisive_part
from propagen.tasks.bounds.region import SearchRegion
from propagen.tasks.bounds.relaxation import MAX_SHARED_PARAMETERS, Relaxation

# In log-odds, so that it is relative for a probability and for its complement.
TOLERANCE = 1e-7
_EXACT_MARGIN = 1e-12
# Work is counted in operations on floats. One unit, for one end, takes a few seconds.
_UNIT_OF_WORK = 4e8
_WORK_OF_A_NODE = 15_000
_BATCH_FLOATS = 1_000_000
_MAX_BATCH = 64
# What the relaxation of one box may take, in all and in one step.
_MAX_BOX_FLOATS, _MAX_STEP_FLOATS = 40_000_000, 10_000_000
# Few parameters gain more from many boxes, and many entries from a close bound on each.
_SOURCES_FOR_PARAMETERS, _SOURCES_FOR_ROWS = 6, 400
# Well above what one step in floats can take from the log-odds, for each unit of them.
_ROUNDING_OF_A_STEP = 1e-15
# A range that reaches 0 is split as if it began at this share of its upper end.
_NEAR_ZERO = 1 / 64


class ProvenEnd(NamedTuple):
    """The log-odds of one side never exceed `bound`, and come near it at `point`."""

    bound: float
    point: Floats


class Examined(NamedTuple):
    boxes: Ends
    bounds: Floats
    # The coordinate in which to split each box, or -1 if none is left.
    splits: Indices


class Search:
    def __init__(self, region: SearchRegion, side: int, start: Floats) -> None:
        self._region, self._side = region, side
        self._point, self._height = start, -np.inf
        self._propagation = region.posterior.propagation
        self._layout = layout = region.posterior.layout
        parameters = len(region.tables.parameters.names)
        self._shared = parameters <= MAX_SHARED_PARAMETERS
        products = layout.products
        room = min(_MAX_BOX_FLOATS // sum(products), _MAX_STEP_FLOATS // max(products))
        few = self._shared and not region.blocks
        wanted = _SOURCES_FOR_PARAMETERS if few else _SOURCES_FOR_ROWS
        slopes = parameters if self._shared else 0
        sources = min(wanted, room - slopes - 1)
        self._sources = sources
        width = 10 + max(sources, 0) + slopes
        self._box_work = width * (sum(products) + len(region.tables.constants))
        self._batch_work = _WORK_OF_A_NODE * (len(layout.route.steps) + 20)
        self._batch = int(np.clip(_BATCH_FLOATS // self._box_work, 1, _MAX_BATCH))

    def run(self, work: float) -> ProvenEnd:
        region = self._region
        box = decisive_part(region, self._side)
        if np.array_equal(*box) and (end := self._at_corner(box)):
            return end
        self._point, self._height = climb(region, self._point, self._side)
        if region.moves_one_table and is_highest(
            region, self._point, self._side, _EXACT_MARGIN
        ):
            margin = _EXACT_MARGIN + self._rounding(np.array(self._height))
            return ProvenEnd(self._height + float(margin), self._point)
        boxes, bounds, splits = self._examine(box, np.array([np.inf]))
        left, settled = work * _UNIT_OF_WORK, self._height
        work_before = region.enclosures.work
        while True:
            # A box that cannot be split any more keeps its bound.
            is_open = (bounds > self._height + TOLERANCE) & (splits >= 0)
            settled = max(settled, bounds[~is_open].max(initial=-np.inf))
            order = np.flatnonzero(is_open)[np.argsort(-bounds[is_open], kind="stable")]
            chosen, rest = order[: self._batch], order[self._batch :]
            left -= self._batch_work + 2 * len(chosen) * self._box_work
            left -= len(rest) * len(boxes.low)
            spent = region.enclosures.work - work_before
            if left < spent or not len(chosen):
                break
            halves = _halves(region, boxes.columns(chosen), splits[chosen])
            new = self._examine(halves, np.tile(bounds[chosen], 2))
            boxes = Ends(*map(np.hstack, zip(boxes.columns(rest), new.boxes)))
            bounds = np.hstack([bounds[rest], new.bounds])
            splits = np.hstack([splits[rest], new.splits])
        point, height = climb(region, self._point, self._side)
        return ProvenEnd(
            float(max(settled, height, bounds.max(initial=-np.inf))), point
        )

    def _at_corner(self, box: Ends) -> ProvenEnd | None:
        """The one point that is left, unless it rules out the evidence."""
        sides = self._region.exact_sides(box.low)
        if sides is None:
            return None
        with np.errstate(divide="ignore"):
            height = np.log(sides[self._side]) - np.log(sides[1 - self._side])
        return ProvenEnd(float(height + self._rounding(height)), box.low)

    @functools.cached_property
    def _relaxation(self) -> Relaxation | None:
        """None if there is no room for it."""
        if self._sources < 0 or self._layout.levels:
            return None
        return Relaxation(self._layout, self._sources)

    def _examine(self, boxes: Ends, inherited: Floats) -> Examined:
        with np.errstate(all="ignore"):
            entries = EntryForms(self._region, boxes)
            splits = self._explore(boxes, entries)
            bounds = np.fmin(inherited, self._from_ends(entries.logs))
            if self._relaxation:
                linear, slopes = self._relaxation.upper(
                    entries, self._side, self._shared
                )
                linear += self._rounding(linear)
                bounds = np.minimum(bounds, linear)
                boxes = self._narrowed(boxes, linear, slopes)
        return Examined(boxes, np.where(entries.empty, -np.inf, bounds), splits)

    def _from_ends(self, logs: Ends) -> Floats:
        """One side with every entry at its greatest, the other at its least."""
        weight = self._propagation.log_weight
        most = weight(Entries.from_logs(logs.high), self._side)
        least = weight(Entries.from_logs(logs.low), 1 - self._side)
        bound = most - least + self._rounding(abs(most) + abs(least))
        return np.asarray(np.where(most == -np.inf, most, bound))

    def _rounding(self, logs: Floats) -> Floats:
        """Well above what the rounding of floats can take from a bound."""
        steps = len(self._layout.route.steps) + 100
        sizes = np.where(np.isfinite(logs), abs(logs), 0)
        return np.asarray(_ROUNDING_OF_A_STEP * steps * (1 + sizes))

    def _explore(self, boxes: Ends, entries: EntryForms) -> Indices:
        """Looks for a higher point in each box, and says where to split it."""
        region, side = self._region, self._side
        middles = region.middles(boxes)
        typical = Entries.from_logs(np.logaddexp(*entries.logs) - np.log(2))
        sides, derivatives = self._propagation.derivatives(typical)
        rates = derivatives / sides[:, None]
        rates = np.nan_to_num(rates, posinf=0)
        slopes = rates[side] - rates[1 - side]
        gradient = region.gradient(slopes, middles, typical)
        vertices = region.vertices(boxes, gradient, middles)
        points = np.hstack([middles, vertices])
        heights = region.log_odds(points, side)
        best = int(np.argmax(np.where(np.isnan(heights), -np.inf, heights)))
        if heights[best] > self._height:
            self._point, self._height = points[:, [best]], float(heights[best])
        # An entry that moves both sides alike still adds to the remainders.
        reach = entries.reach(
            abs(slopes) + rates.sum(axis=0) / 20 + 1e-30, typical.scaled
        )
        divisible = (boxes.low < boxes.middle) & (boxes.middle < boxes.high)
        reach = np.where(divisible, np.nan_to_num(reach), -1)
        none = np.full(len(sides[0]), -0.5)
        return np.asarray(np.vstack([none, reach]).argmax(axis=0) - 1)

    def _narrowed(self, boxes: Ends, bounds: Floats, slopes: Floats) -> Ends:
        """Without the values at which the linear bound is below the best point."""
        own = self._region.of_parameters
        low, high = boxes.low.copy(), boxes.high.copy()
        room = np.maximum(bounds - self._height, TOLERANCE) / abs(slopes)
        kept = np.where(room < 2, room, np.inf) * boxes.radius[own]
        low[own] = np.where(slopes > 0, np.fmax(low[own], high[own] - kept), low[own])
        high[own] = np.where(slopes < 0, np.fmin(high[own], low[own] + kept), high[own])
        return Ends(low, high)


def _halves(region: SearchRegion, boxes: Ends, splits: Indices) -> Ends:
    where = splits, np.arange(len(splits))
    low, high = boxes.low[where], boxes.high[where]
    # An answer follows the logarithm of a rate or of a small probability.
    is_scale = (splits < len(region.tables.parameters.names)) & (low >= 0)
    is_scale &= (high <= 1 / 2) | (high > 1)
    geometric = np.sqrt(abs(np.maximum(low, high * _NEAR_ZERO))) * np.sqrt(abs(high))
    cuts = np.clip(np.where(is_scale, geometric, (low + high) / 2), low, high)
    lower, upper = boxes.high.copy(), boxes.low.copy()
    lower[where] = upper[where] = cuts
    halves = Ends(np.hstack([boxes.low, upper]), np.hstack([lower, boxes.high]))
    return region.tightened(halves)

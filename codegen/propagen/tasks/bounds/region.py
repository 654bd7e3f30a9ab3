"""Where bounds are taken: the parameters' ranges, and the rows that may move."""

import functools
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from propagen.errors import InputError
from propagen.inference.parametric.amounts import Amount
from propagen.inference.parametric.arrays import Ends, Floats, Indices
from propagen.inference.parametric.entries import Entries
from propagen.inference.parametric.posterior import Posterior
from propagen.inference.values import ExactValues
from propagen.tasks.bounds import rows
from propagen.tasks.bounds.log_entries import LogEnclosures


class RowBlock(NamedTuple):
    """Rows of one width: their coordinates, and the positions of their entries."""

    coordinates: Indices
    positions: Indices


class SearchRegion:
    """A point lists the parameters' coordinates, then the moving entries' offsets."""

    def __init__(
        self, posterior: Posterior, held: ExactValues, amounts: Mapping[str, Amount]
    ) -> None:
        self.posterior, self.tables, self.held = posterior, posterior.tables, held
        self.varies = not amounts.keys().isdisjoint(self.tables.network.variables)
        # Those of the parameters' coordinates.
        self.ranges = self.tables.parameters.exact_box(held)
        count = len(self.ranges)
        self.of_parameters, self.of_entries = slice(count), slice(count, None)
        self.blocks: list[RowBlock] = []
        boxes = [self.tables.parameters.box(held)]
        for positions, offsets in rows.moving_rows(posterior, amounts):
            coordinates = count + np.arange(positions.size).reshape(positions.shape)
            self.blocks.append(RowBlock(coordinates, positions))
            boxes.append(Ends(*(end.reshape(-1, 1) for end in offsets)))
            count += positions.size
        self.box = Ends(*map(np.vstack, zip(*boxes)))
        moving = [block.positions.ravel() for block in self.blocks]
        self.moving = np.concatenate([np.zeros(0, np.intp), *moving])

    @functools.cached_property
    def enclosures(self) -> LogEnclosures:
        return LogEnclosures(self.tables.functions, self.ranges)

    @property
    def moves_one_table(self) -> bool:
        ends = self.moving[[0, -1]].tolist() if len(self.blocks) == 1 else []
        names = {self.tables.table_of(position).name for position in ends}
        return len(names) == 1 and np.array_equal(*self.box.rows(self.of_parameters))

    def exact_values(self, point: Floats) -> dict[str, Fraction]:
        """The parameters' values. An end of the box is exactly the end of a range."""
        parameters, coordinates = self.tables.parameters, point[self.of_parameters, 0]
        values = parameters.values(coordinates)
        for name, ends, found in zip(parameters.names, self.ranges, coordinates):
            for end in ends:
                if float(end) == found:
                    values[name] = parameters.flipped(name, end)
        return values | dict(self.held)

    def exact_sides(self, point: Floats) -> Floats | None:
        """None unless the point is a valid network, in which the evidence is possible."""
        try:
            entries = self.tables.exact_entries(self.exact_values(point))
        except InputError:
            return None
        sides = self.posterior.sides(self.moved(entries, point))[:, 0]
        return None if np.isnan(sides[0]) else sides

    def entries(self, points: Floats) -> Entries:
        return self.moved(self.tables.entries(points[self.of_parameters]), points)

    def moved(self, entries: Entries, points: Floats) -> Entries:
        return entries.replaced(self.moving, Entries(self.moved_values(points)))

    def moved_values(self, points: Floats) -> Floats:
        """The moving entries, changed by the points' offsets."""
        values = self.tables.constants[self.moving, None]
        return np.asarray(np.maximum(values + points[self.of_entries], 0))

    def log_odds(self, points: Floats, side: int) -> Floats:
        """Those of one side against the other. NaN where they are not defined."""
        sides = self.posterior.sides(self.entries(points), check_others=False)
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(sides[side]) - np.log(sides[1 - side]))

    def gradient(self, slopes: Floats, points: Floats, entries: Entries) -> Floats:
        """Derivatives in these entries, as derivatives in the coordinates."""
        own = points[self.of_parameters]
        of_parameters = self.tables.gradient(slopes, own, entries.exponents)
        return np.nan_to_num(np.vstack([of_parameters, slopes[self.moving]]))

    def tightened(self, boxes: Ends) -> Ends:
        low, high = boxes.low.copy(), boxes.high.copy()
        for chosen, _ in self.blocks:
            low[chosen], high[chosen] = rows.tightened(boxes.rows(chosen))
        return Ends(low, high)

    def middles(self, boxes: Ends) -> Floats:
        points = boxes.middle
        for chosen, _ in self.blocks:
            points[chosen] = rows.balanced(boxes.rows(chosen))
        return points

    def vertices(self, boxes: Ends, gradient: Floats, start: Floats) -> Floats:
        """Where a linear function is greatest. What does not matter stays at `start`."""
        points = np.where(gradient > 0, boxes.high, boxes.low)
        points = np.where(gradient == 0, start, points)
        for chosen, _ in self.blocks:
            vertex, _ = rows.best_vertex(boxes.rows(chosen), gradient[chosen])
            matters = np.ptp(gradient[chosen], axis=1, keepdims=True) > 0
            points[chosen] = np.where(matters, vertex, start[chosen])
        return points

    def trial_points(self, preferred: ExactValues) -> Iterator[Floats]:
        """Points at which to look for a valid network, the most natural first."""
        parameters = self.tables.parameters
        middles = {n: (low + high) / 2 for n, (low, high) in parameters.ranges.items()}
        point = np.zeros_like(self.box.low)
        point[self.of_parameters, 0] = parameters.coordinates({**middles, **preferred})
        yield np.clip(point, *self.box)
        low, high = self.box.rows(self.of_parameters)
        # Many parameters in one row leave room only near their low ends.
        shares = [0.5, *(0.25**k for k in range(1, 6)), 0.9, 0.999]
        drawn = np.random.default_rng(0).random((100, *low.shape))
        for share in (*shares, 0, 1, *drawn):
            point = self.middles(self.box)
            point[self.of_parameters] = low + share * (high - low)
            yield point

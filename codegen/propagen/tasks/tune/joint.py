"""A small joint change of the parameters that meets the requirements."""

import decimal
import itertools
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from propagen.errors import InputError
from propagen.inference.parametric.arrays import Floats
from propagen.inference.values import ExactValues
from propagen.runtime import exact_number
from propagen.tasks.bounds.result import NamedPoint, as_float
from propagen.tasks.tune.descent import LocalSearch
from propagen.tasks.tune.distances import DistanceScale
from propagen.tasks.tune.requirements import Goals, shortened

# A search aims past each threshold by the first of these shares that survives rounding.
_MARGINS = (1e-9, 1e-6, 1e-3, 1e-1)


class JointChange(NamedTuple):
    values: NamedPoint
    distance: float
    # Afterwards: that of the first requirement, and those of all.
    probability: float
    probabilities: list[float]
    # 1 minus each of those, with the digits that a float near 1 has lost.
    complements: list[float]


class JointTuning:
    """Every answer is checked with the exact numbers that it prints as."""

    def __init__(self, goals: Goals, start: ExactValues, distance: str) -> None:
        self._goals, self._start = goals, start
        self._parameters = goals.tables.parameters
        self._scale = DistanceScale(self._parameters, start, distance)
        self.nearest = self._within_ranges(start)

    def best(self, origins: Sequence[ExactValues]) -> JointChange | None:
        """The nearest of these points and of the local searches that start at them."""
        found = [change for origin in origins for change in self._changes(origin)]
        return min(found, key=lambda change: change.distance, default=None)

    def checked(self, values: ExactValues) -> JointChange | None:
        try:
            sides = self._goals.sides(self._goals.tables.exact_entries(values))
        except InputError:
            return None
        held = itertools.compress(self._parameters.names, ~self._scale.free)
        moves_held = any(values[name] != self.nearest[name] for name in held)
        if moves_held or not self._goals.are_met(sides):
            return None
        distance = math.dist(self._point(values), self._scale.start)
        named = {name: as_float(value) for name, value in values.items()}
        reached, complements = sides.T.tolist()
        return JointChange(named, distance, reached[0], reached, complements)

    def _changes(self, origin: ExactValues) -> Iterator[JointChange]:
        origin = {
            **self._start,
            **{name: origin[name] for name in self._parameters.names},
        }
        if change := self.checked(origin):
            yield change
        point = self._point(origin)
        for margin in _MARGINS:
            found = LocalSearch(self._goals, self._scale, margin).nearest(point)
            if found is None:
                return
            point = found
            for values in self._forms(point):
                if change := self.checked(values):
                    yield change
                    return

    def _forms(self, point: Floats) -> Iterator[ExactValues]:
        """The point with few digits and without the search's noise, then as it is."""
        found = self._parameters.values(self._scale.coordinates(point))
        moves = np.zeros(len(found))
        moves[self._scale.free] = abs(point - self._point(self.nearest))
        moved = {
            n: found[n] for n, size in zip(found, moves) if size > 1e-10 * moves.max()
        }
        for rounding in (None, decimal.ROUND_HALF_EVEN):
            short = {
                name: shortened(float(value), float(self._start[name]), rounding)
                for name, value in moved.items()
            }
            yield self._with(short)
        yield self._with({name: float(value) for name, value in moved.items()})
        yield self._with({name: float(value) for name, value in found.items()})

    def _with(self, changed: dict[str, float]) -> ExactValues:
        exact = {name: exact_number(value) for name, value in changed.items()}
        return self._within_ranges({**self.nearest, **exact})

    def _within_ranges(self, values: ExactValues) -> dict[str, Fraction]:
        ranges = self._parameters.ranges.items()
        return {
            **values,
            **{n: min(max(values[n], low), high) for n, (low, high) in ranges},
        }

    def _point(self, values: ExactValues) -> Floats:
        return self._scale.point(self._parameters.coordinates(values))

"""Array types, and arithmetic that keeps small numbers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from propagen.planner import reduction

Floats = reduction.Floats
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]


class Ends(NamedTuple):
    """Many intervals."""

    low: Floats
    high: Floats

    @property
    def middle(self) -> Floats:
        return (self.low + self.high) / 2

    @property
    def radius(self) -> Floats:
        return (self.high - self.low) / 2

    @property
    def magnitude(self) -> Floats:
        return np.maximum(abs(self.low), abs(self.high))

    def times(self, other: "Ends") -> "Ends":
        """Zero times an infinite end is zero, since no value is infinite itself."""
        corners = np.array([mine * theirs for mine in self for theirs in other])
        corners[np.isnan(corners)] = 0
        return Ends(corners.min(axis=0), corners.max(axis=0))

    def rows(self, chosen: Indices | slice) -> "Ends":
        return Ends(self.low[chosen], self.high[chosen])

    def columns(self, chosen: Indices | Flags) -> "Ends":
        return Ends(self.low[..., chosen], self.high[..., chosen])


def sums_before(values: Floats, axis: int) -> Floats:
    moved = np.moveaxis(values, axis, 0)
    sums = np.zeros_like(moved)
    np.cumsum(moved[:-1], axis=0, out=sums[1:])
    return np.moveaxis(sums, 0, axis)


def sums_after(values: Floats, axis: int) -> Floats:
    return np.flip(sums_before(np.flip(values, axis), axis), axis)


def sums_of_others(values: Floats, axis: int) -> Floats:
    """By adding, since taking an entry near 1 from the total would lose the rest."""
    return sums_before(values, axis) + sums_after(values, axis)


def sums_by(groups: Indices, values: Floats, count: int) -> Floats:
    """For each of `count` groups, the sum of the rows of `values` that belong to it."""
    sums = np.zeros((count, *values.shape[1:]))
    np.add.at(sums, groups, values)
    return sums

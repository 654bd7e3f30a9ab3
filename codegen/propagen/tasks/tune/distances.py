"""Scales on which the distance between two sets of values is Euclidean."""

from collections.abc import Sequence

import numpy as np

from propagen.errors import InputError
from propagen.inference.parametric.arrays import Ends, Floats
from propagen.inference.parametric.parameters import Underlying
from propagen.inference.values import ExactValues
from propagen.notes import note

DISTANCES = ("range", "absolute", "log-odds")
# Floats tell no odds beyond these from certainty.
_LOG_ODDS_ENDS = -700.0, 36.0


class DistanceScale:
    """A point on it has a number for each parameter that can move."""

    def __init__(
        self, parameters: Underlying, start: ExactValues, distance: str
    ) -> None:
        low, high = (end[:, 0] for end in parameters.box({}))
        origin = parameters.coordinates(start)
        self._ends, self._nearest = (low, high), np.clip(origin, low, high)
        self._is_log_odds = distance == "log-odds"
        self.free = low < high
        if self._is_log_odds:
            _check_probabilities(parameters)
            certain = self.free & ((origin <= 0) | (origin >= 1))
            _note_held([n for n, held in zip(parameters.names, certain) if held])
            self.free &= ~certain
        units = high - low if distance == "range" else np.ones_like(low)
        self._units = units[self.free]
        self.start = self.point(origin)
        self.box = Ends(self.point(low), self.point(high))

    def point(self, coordinates: Floats) -> Floats:
        chosen = coordinates[self.free]
        if not self._is_log_odds:
            return np.asarray(chosen / self._units)
        with np.errstate(divide="ignore"):
            log_odds: Floats = np.log(chosen) - np.log1p(-chosen)
        return np.clip(log_odds, *_LOG_ODDS_ENDS)

    def coordinates(self, point: Floats) -> Floats:
        found = self._nearest.copy()
        found[self.free] = (
            1 / (1 + np.exp(-point)) if self._is_log_odds else point * self._units
        )
        return np.clip(found, *self._ends)

    def slopes(self, point: Floats) -> Floats:
        """The derivative of each free coordinate."""
        return 1 / (2 + 2 * np.cosh(point)) if self._is_log_odds else self._units


def _check_probabilities(parameters: Underlying) -> None:
    for name, (low, high) in parameters.ranges.items():
        if low < 0 or high > 1:
            raise InputError(
                f"{name} ranges beyond 0:1, so it has no log-odds; use the distance 'range'"
            )


def _note_held(names: Sequence[str]) -> None:
    if names:
        more = f" (and {len(names) - 1:,} more)" if len(names) > 1 else ""
        note(f"{names[0]}{more} cannot leave 0 or 1 by a finite change of log-odds")

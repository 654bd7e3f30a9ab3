"""A local search for the nearest values that meet the requirements."""

from typing import NamedTuple

import numpy as np

from propagen.inference.parametric.arrays import Ends, Floats
from propagen.inference.parametric.entries import Entries
from propagen.tasks.tune.distances import DistanceScale
from propagen.tasks.tune.projection import least_step
from propagen.tasks.tune.requirements import Goals

_MAX_STEPS = 80
_HALVINGS = 50
# The search ends when a step would shorten the distance by less than this share.
_SETTLED = 1e-8
# An entry that can be negative is kept so far above 0 that its parameters may all be
# wrong by this share.
_ENTRY_MARGIN = 1e-15


class State(NamedTuple):
    """A point, and by how much it is within each requirement and each entry's limit."""

    point: Floats
    room: Floats
    # What a step aims to leave of the room, so that rounding does not use it up.
    margins: Floats

    @property
    def shortfall(self) -> float:
        return float(np.maximum(self.margins / 4 - self.room, 0).sum())


class LocalSearch:
    """Newton's method reaches the requirements, and projection then moves along them.

    Every test is relative to a threshold, so rare events are tuned like any other.
    """

    def __init__(self, goals: Goals, scale: DistanceScale, margin: float) -> None:
        self._goals, self._scale, self._tables = goals, scale, goals.tables
        self._margins = [0 if one.is_strict else margin for one in goals.requirements]
        parameters = goals.tables.parameters
        self._limiting = goals.tables.limiting(parameters.exact_box({}))
        self._is_mirrored = np.isin(parameters.names, list(parameters.mirrored))

    def nearest(self, origin: Floats) -> Floats | None:
        state = self._state(origin)
        best = state and self._restored(state)
        if best is None:
            return None
        start, share = self._scale.start, 1.0
        for _ in range(_MAX_STEPS):
            slopes = self._slopes(best)
            gains = best.margins - best.room + slopes @ (best.point - start)
            wanted = least_step(slopes, gains, self._room_from(start))
            if wanted is None:
                break
            step = start + wanted - best.point
            if self._is_negligible(best, step, slopes):
                break
            nearer, share = self._nearer(best, step, min(2 * share, 1))
            if nearer is None:
                break
            best = nearer
        return best.point

    def _is_negligible(self, state: State, step: Floats, slopes: Floats) -> bool:
        away = state.point - self._scale.start
        shifts = abs(slopes[: len(self._margins)] @ step)
        gain = -(2 * away + step) @ step
        return bool(gain <= _SETTLED * (away @ away) and shifts.max() <= _SETTLED)

    def _nearer(
        self, old: State, step: Floats, share: float
    ) -> tuple[State | None, float]:
        away = old.point - self._scale.start
        for _ in range(_HALVINGS // 2):
            state = self._state(old.point + share * step)
            new = state and self._restored(state)
            if new and (moved := new.point - old.point) @ (2 * away + moved) < 0:
                return new, share
            share /= 2
        return None, share

    def _restored(self, state: State) -> State | None:
        """A point nearby that meets the requirements."""
        for _ in range(_MAX_STEPS):
            if not state.shortfall:
                return state
            step = self._newton_step(state)
            if step is None:
                return None
            tries = (self._state(state.point + step / 2**k) for k in range(_HALVINGS))
            better = next(
                (s for s in tries if s and s.shortfall < state.shortfall), None
            )
            if better is None:
                return None
            state = better
        return None

    def _newton_step(self, state: State) -> Floats | None:
        """Where the tangents cannot be met within the ranges, a part of the way."""
        slopes, box = self._slopes(state), self._room_from(state.point)
        most = np.maximum(slopes * box.low, slopes * box.high).sum(axis=1)
        gains = state.margins - state.room
        gains = np.where(gains > most, 0.9 * most, gains)
        for share in 0.25 ** np.arange(8):
            step = least_step(slopes, np.minimum(gains, share * gains), box)
            if step is not None:
                return step
        return None

    def _room_from(self, point: Floats) -> Ends:
        return Ends(self._scale.box.low - point, self._scale.box.high - point)

    def _state(self, point: Floats) -> State | None:
        """None where some evidence is impossible."""
        point = np.clip(point, *self._scale.box)
        coordinates = self._coordinates(point)
        sides = self._goals.sides(self._entries(coordinates))
        if np.isnan(sides).any():
            return None
        surpluses = [r.surplus(s) for r, s in zip(self._goals.requirements, sides)]
        values, slopes = self._limits(coordinates)
        # An answer is written in floats, which are coarse just below 1.
        sizes = np.where(self._is_mirrored, 1, abs(coordinates[:, 0]))
        margins = _ENTRY_MARGIN * abs(slopes) @ sizes
        room = np.hstack([surpluses, values])
        return State(point, room, np.hstack([self._margins, margins]))

    def _entries(self, coordinates: Floats) -> Entries:
        """With 0 for a negative one, so that a search can find its way back."""
        functions = self._tables.functions
        scaled, exponents = functions.entries(coordinates)
        if np.isnan(scaled).any():
            scaled[functions.values(coordinates) < 0] = 0
        return self._tables.filled(Entries(scaled, exponents))

    def _limits(self, coordinates: Floats) -> tuple[Floats, Floats]:
        """The entries that can be negative, and their derivatives."""
        if not self._limiting.any():
            return np.zeros(0), np.zeros((0, len(coordinates)))
        values, slopes = self._tables.tangents(coordinates)
        return values[self._limiting], np.nan_to_num(
            slopes[self._limiting], posinf=0, neginf=0
        )

    def _slopes(self, state: State) -> Floats:
        """The derivatives of the room."""
        tables, coordinates = self._tables, self._coordinates(state.point)
        entries, rows = self._entries(coordinates), []
        for requirement, one in zip(self._goals.requirements, self._goals.posteriors):
            gradient = tables.gradient(
                one.slopes(entries), coordinates, entries.exponents
            )
            rows.append(requirement.surplus(np.array([1.0, -1.0])) * gradient[:, 0])
        _, of_entries = self._limits(coordinates)
        all_rows = np.vstack([*rows, of_entries])[:, self._scale.free]
        scaled: Floats = all_rows * self._scale.slopes(state.point)
        return np.nan_to_num(scaled, posinf=0, neginf=0)

    def _coordinates(self, point: Floats) -> Floats:
        return self._scale.coordinates(point)[:, None]

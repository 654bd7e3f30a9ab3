"""The observed information: Newton's last steps, and what the cases determine."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import null_space
from scipy.optimize import nnls

from propagen.inference.parametric.arrays import Flags, Floats
from propagen.progress import Progress
from propagen.tasks.fit.surface import Site, Surface

# Lengths here are in the surface's units, which are about a standard error.
_TOUCHING, _PRESSING = 1e-3, 1e-4
_ROUNDING, _LAST_STEP, _SETTLED = 1e-10, 1e-7, 1e-3
# The step of a difference, as a share of the distance over which the entries double.
_DIFFERENCE = 1e-4
# A direction is flat if its curvature is below this share of its coordinates' own.
_FLAT = 1e-6
# Added to a coordinate's own curvature, so that rounding alone never counts as some.
_LEAST_CURVATURE = 1e-4
# A coordinate takes part in a direction if it has more than this share of it.
_SHARE = 1e-3
_MOST_STEPS, _MOST_HALVINGS = 30, 20


class Information:
    """At one site, along the directions that no bound stands in the way of."""

    def __init__(self, surface: Surface, site: Site, progress: Progress) -> None:
        self._surface, self._site = surface, site
        self._units = units = surface.units(site)
        walls = self._pressed_walls()
        directions = null_space(walls) if len(walls) else np.eye(len(units))
        changes = np.zeros(directions.shape)
        for at, direction in enumerate(directions.T):
            progress("standard errors", at / directions.shape[1])
            changes[:, at] = self._gradient_change(direction)
        curvature = -directions.T @ changes
        scales = np.sqrt(abs(curvature.diagonal()) + _LEAST_CURVATURE)
        scaled = (curvature + curvature.T) / 2 / np.outer(scales, scales)
        amounts, axes = np.linalg.eigh(scaled)
        flat, curved = amounts < _FLAT, abs(amounts) >= _FLAT
        # Its product with its transpose is the inverse of the information.
        self._root = (
            (directions / scales) @ axes[:, curved] / abs(amounts[curved]) ** 0.5
        )
        self._root *= units[:, None]
        on_an_end = (site.coordinates == surface.low) | (
            site.coordinates == surface.high
        )
        self.at_bound: Flags = on_an_end | (abs(walls) > _SHARE).any(axis=0)
        self.unidentified: Flags = (
            np.linalg.norm(directions @ axes[:, flat], axis=1) > _SHARE
        ) | self._rests_on_prior()

    @property
    def errors(self) -> Floats:
        return np.asarray(np.linalg.norm(self._root, axis=1))

    def newton_step(self) -> tuple[Floats, float]:
        """The step to the top, and its length in standard errors."""
        in_errors = self._site.gradient @ self._root
        step = self._root @ in_errors
        step[abs(step) < _ROUNDING * self._units] = 0
        return step, float(np.linalg.norm(in_errors))

    def _pressed_walls(self) -> Floats:
        """The normals of the ranges' ends, and of the entries at 0, that hold it back."""
        surface, site, units = self._surface, self._site, self._units
        normals = site.tangents * units
        lengths = np.linalg.norm(normals, axis=1)
        # An entry that only held values set is no wall, even if it is rounded below 0.
        touching = (lengths > 0) & (site.forms < _TOUCHING * lengths)
        walls = np.vstack(
            [
                np.eye(len(units))[site.coordinates == surface.low],
                -np.eye(len(units))[site.coordinates == surface.high],
                normals[touching] / lengths[touching, None],
            ]
        )
        if not len(walls):
            return walls
        forces, _ = nnls(walls.T, -site.gradient * units)
        return np.asarray(walls[forces > _PRESSING])

    def _gradient_change(self, direction: Floats) -> Floats:
        """A difference of second order on one side, since the other may be invalid."""
        surface, site, units = self._surface, self._site, self._units
        doubling = np.maximum(units * site.pull, 1)
        reach = np.minimum(doubling, (surface.high - surface.low) / units)
        length = _DIFFERENCE / (abs(direction) / reach).max()
        for step in (length, -length):
            move = step * direction * units
            wanted = site.coordinates + 2 * move
            near, far = surface.at(site.coordinates + move), surface.at(wanted)
            clipped = abs(far.coordinates - wanted) > _SHARE * length * units
            if near.is_valid and far.is_valid and not clipped.any():
                change = 4 * near.gradient - far.gradient - 3 * site.gradient
                return np.asarray(change * units / (2 * step))
        return np.zeros(len(units))

    def _rests_on_prior(self) -> Flags:
        """Where most of a variance is set by the imagined cases of fitted tables."""
        covariance = self._root @ self._root.T
        prior = self._surface.prior_information(self._site)
        owed = (covariance @ prior * covariance).sum(axis=1)
        return np.asarray(owed > covariance.diagonal() / 2)


class Summit(NamedTuple):
    site: Site
    information: Information
    iterations: int
    converged: bool


def settle(surface: Surface, site: Site, iterations: int, progress: Progress) -> Summit:
    """Near the top, heights are lost in rounding, but gradients still show the way."""
    previous, done = np.inf, 0
    while True:
        information = Information(surface, site, progress)
        step, length = information.newton_step()
        has_stalled = previous / 2 < length < _SETTLED
        if length < _LAST_STEP or has_stalled or done >= min(iterations, _MOST_STEPS):
            break
        trials = (
            surface.at(site.coordinates + step / 2**k) for k in range(_MOST_HALVINGS)
        )
        higher = next(
            (trial for trial in trials if surface.is_as_high(trial, site)), None
        )
        if higher is None:
            break
        site, previous, done = higher, length, done + 1
    return Summit(site, information, done, length < _SETTLED)

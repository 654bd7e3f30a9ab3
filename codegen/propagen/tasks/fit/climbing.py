"""From one start to the top of its hill, within the ranges and the valid entries."""

import warnings

import numpy as np
from scipy.optimize import Bounds, minimize

from propagen.inference.parametric.arrays import Floats
from propagen.progress import Progress, quiet
from propagen.tasks.fit.surface import Site, Surface

# In one round an entry shrinks by at most this factor, so that no step rules out a case.
_SHRINKING = 1e-3
# An entry such as `1 - p - q` stays this far above its own rounding error.
_CLEARANCE = 1e-13
_MOST_ROUNDS = 30
_ITERATIONS_IN_ROUND, _TABLE_ITERATIONS_IN_ROUND = 100, 20
# A gradient below this share of its terms is rounding.
_NO_PUSH = 1e-9


def climb(
    surface: Surface, site: Site, iterations: int, progress: Progress
) -> tuple[Site, int]:
    """The top, and the iterations that it took. Each round scales the coordinates anew."""
    done, rows, likelihood = 0, surface.rows, surface.likelihood
    for _ in range(_MOST_ROUNDS):
        before = site.height
        if rows.rows:
            most = min(_TABLE_ITERATIONS_IN_ROUND, (iterations - done) // 2)
            found = rows.maximize(
                likelihood, site.entries, site.evaluation, most, quiet
            )
            surface.numbers = found.entries[rows.places]
            site, done = surface.at(site.coordinates), done + found.iterations
        if done >= iterations:
            return site, done
        one = _Round(surface, site, progress)
        done += one.run(min(_ITERATIONS_IN_ROUND, iterations - done))
        site = one.best
        if site.height - before <= likelihood.resolution(before):
            break
    return _onto_bounds(surface, site), done


class _Round:
    """SciPy's SLSQP, in the units of the site that it starts from."""

    def __init__(self, surface: Surface, start: Site, progress: Progress) -> None:
        self._surface, self._progress = surface, progress
        self._start = self.best = self._last = start
        self._units = surface.units(start)
        self._last_steps = np.zeros(len(self._units))

    def run(self, iterations: int) -> int:
        surface, start, units = self._surface, self._start, self._units
        rounding = _CLEARANCE * abs(start.tangents) @ abs(start.coordinates)
        floors = np.clip(rounding, _SHRINKING * start.forms, start.forms)
        scales = np.maximum(abs(start.tangents) @ units, start.forms)
        scales[scales < 1e-300] = 1
        # A step of one unit should be about right, even where the slope is steep.
        steepness = max(1.0, abs(start.gradient * units).max() / 1e3)

        def depth(steps: Floats) -> float:
            return min(start.height - self._at(steps).height, 1e100) / steepness

        def gradient(steps: Floats) -> Floats:
            return -self._at(steps).gradient * units / steepness

        def room(steps: Floats) -> Floats:
            return (self._at(steps).forms - floors) / scales

        def room_tangents(steps: Floats) -> Floats:
            return self._at(steps).tangents * units / scales[:, None]

        ends = [
            (end - start.coordinates) / units for end in (surface.low, surface.high)
        ]
        tolerance = surface.likelihood.resolution(start.height) / 10 / steepness
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            result = minimize(  # type: ignore[call-overload]
                depth,
                np.zeros(len(units)),
                jac=gradient,
                method="SLSQP",
                bounds=Bounds(ends[0], ends[1]),
                constraints={"type": "ineq", "fun": room, "jac": room_tangents},
                options={"maxiter": iterations, "ftol": tolerance},
            )
        return max(1, int(result.nit))

    def _at(self, steps: Floats) -> Site:
        if not np.array_equal(steps, self._last_steps):
            self._last_steps = steps.copy()
            site = self._surface.at(self._start.coordinates + steps * self._units)
            self._last = site
            if site.height > self.best.height:
                self.best = site
                self._progress(f"log-likelihood {site.evaluation.log_likelihood:.8g}")
        return self._last


def _onto_bounds(surface: Surface, site: Site) -> Site:
    """Rounds only approach a bound at which an entry is 0."""
    for at in range(len(site.coordinates)):
        if not _is_pushed(site, at):
            continue
        push = site.gradient[at]
        trial = _moved(surface, site, at, np.sign(push) * np.inf)
        if surface.is_as_high(trial, site) and trial.gradient[at] * push >= 0:
            site = trial
    return site


def without_idle_moves(surface: Surface, site: Site, own: Floats) -> Site:
    """Each parameter that makes no difference goes back to its own value."""
    for at in np.flatnonzero(site.coordinates != own).tolist():
        trial = _moved(surface, site, at, own[at])
        if surface.is_as_high(trial, site) and not _is_pushed(trial, at):
            site = trial
    return site


def _moved(surface: Surface, site: Site, at: int, value: float) -> Site:
    coordinates = site.coordinates.copy()
    coordinates[at] = value
    return surface.at(coordinates)


def _is_pushed(site: Site, at: int) -> bool:
    return bool(abs(site.gradient[at]) > _NO_PUSH * site.pull[at])

"""Runs from several starts: for tables alone, and for parameters with any tables."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from propagen.errors import InputError
from propagen.inference.parametric.arrays import Floats
from propagen.progress import Progress
from propagen.tasks.fit.climbing import climb, without_idle_moves
from propagen.tasks.fit.information import settle
from propagen.tasks.fit.likelihood import LogLikelihood
from propagen.tasks.fit.rows import FittedRows, Maximized
from propagen.tasks.fit.starts import restart, trial_points, winner
from propagen.tasks.fit.surface import Site, Surface

# Runs that end closer than this in log-likelihood have found equal maxima.
_EQUAL_HEIGHT = 1e-5


class Effort(NamedTuple):
    iterations: int
    restarts: int
    # Whether restarts move the fitted tables too, and not only the parameters.
    shakes_tables: bool
    random: np.random.Generator
    progress: Progress

    def progress_of(self, run: int) -> Progress:
        def report(stage: str, fraction: float | None = None, /) -> None:
            start = f"start {run + 1} of {self.restarts + 1}, " if self.restarts else ""
            self.progress(start + stage, (run + (fraction or 0)) / (self.restarts + 1))

        return report


class Estimate(NamedTuple):
    value: float
    error: float | None
    is_unidentified: bool
    is_at_bound: bool


class Outcome(NamedTuple):
    before: float | None
    best: Maximized
    estimates: dict[str, Estimate]


def fit_tables(
    likelihood: LogLikelihood, rows: FittedRows, own: Floats, effort: Effort
) -> Outcome:
    """`own` lists all entries of the network."""
    before = likelihood.at(own)
    if before.log_likelihood == -np.inf:
        raise likelihood.refusal(own)
    runs = []
    for run in range(effort.restarts + 1):
        start = own.copy()
        if run:
            start[rows.places] = rows.shaken(effort.random)
        found = likelihood.at(start) if run else before
        progress = effort.progress_of(run)
        runs.append(
            rows.maximize(likelihood, start, found, effort.iterations, progress)
        )
    heights = [r.evaluation.log_likelihood + rows.log_prior(r.entries) for r in runs]
    ends = [run.entries[rows.places] for run in runs]
    best = winner(heights, ends, rows.own, _tolerance(likelihood, heights))
    return Outcome(before.log_likelihood, runs[best], {})


def fit_parameters(
    surface: Surface, values: Mapping[str, Fraction], effort: Effort
) -> Outcome:
    """`values` are the network's own, as far as it has them."""
    rows, own = surface.rows, surface.coordinates(values)
    first = _first_site(surface, own, effort.random)
    is_own = np.array_equal(first.coordinates, own)
    before = first.evaluation.log_likelihood if is_own else None
    own = np.where(np.isnan(own), first.coordinates, own)
    runs = []
    for run in range(effort.restarts + 1):
        start = first
        if run:
            shaken = rows.shaken(effort.random)
            surface.numbers = shaken if effort.shakes_tables else rows.own
            start = restart(surface, first, effort.random)
        runs.append(climb(surface, start, effort.iterations, effort.progress_of(run)))
    heights = [site.height for site, _ in runs]
    ends = [np.append(site.coordinates, site.entries[rows.places]) for site, _ in runs]
    tolerance = _tolerance(surface.likelihood, heights)
    site, done = runs[winner(heights, ends, np.append(own, rows.own), tolerance)]
    surface.numbers = site.entries[rows.places]
    site = surface.release_rows(without_idle_moves(surface, site, own))
    summit = settle(surface, site, effort.iterations - done, effort.progress)
    site, information, converged = summit.site, summit.information, summit.converged
    estimates = {}
    for at, (name, value) in enumerate(surface.values(site.coordinates).items()):
        unidentified = converged and bool(information.unidentified[at])
        at_bound = bool(information.at_bound[at])
        has_error = converged and not (unidentified or at_bound)
        error = float(information.errors[at]) if has_error else None
        estimates[name] = Estimate(value, error, unidentified, at_bound)
    best = Maximized(site.entries, site.evaluation, done + summit.iterations, converged)
    return Outcome(before, best, estimates)


def _tolerance(likelihood: LogLikelihood, heights: list[float]) -> float:
    return _EQUAL_HEIGHT + 10 * likelihood.resolution(max(heights))


def _first_site(surface: Surface, own: Floats, random: np.random.Generator) -> Site:
    proper = None
    for points in trial_points(surface, own, random):
        best = None
        for site in map(surface.at, points):
            if site.is_valid and (best is None or site.height > best.height):
                best = site
            if np.all(site.entries >= 0) and (
                proper is None or _zeros(site) < _zeros(proper)
            ):
                proper = site
        if best:
            return best
    if proper:
        raise surface.likelihood.refusal(proper.entries)
    raise InputError(
        "found no values within the ranges at which every entry is a probability; "
        "give the parameters such defaults"
    )


def _zeros(site: Site) -> int:
    return int(np.sum(site.entries == 0))

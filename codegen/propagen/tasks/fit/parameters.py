"""Runs for parameters, with any tables: where they start, and what they report."""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit, logit

from propagen.errors import InputError
from propagen.inference.parametric.arrays import Floats
from propagen.inference.parametric.tables import EntryList
from propagen.inference.values import ExactValues, defaults
from propagen.tasks.fit.climbing import climb, without_idle_moves
from propagen.tasks.fit.information import Summit, settle
from propagen.tasks.fit.likelihood import LogLikelihood
from propagen.tasks.fit.rows import FittedRows, Maximized
from propagen.tasks.fit.runs import Effort, Estimate, Outcome, winner
from propagen.tasks.fit.surface import Site, Surface

# Of a range. Rates, and many parameters in one row, are valid only near its low end.
_SHARES = (0.5, 0.9, *(0.25**k for k in range(1, 21)))
# Of a restart, in the log-odds of each parameter's place in its range.
_SPREAD = 2.0
_MOST_DRAWS = 20


def fit_parameters(
    tables: EntryList,
    likelihood: LogLikelihood,
    rows: FittedRows,
    held: ExactValues,
    effort: Effort,
) -> Outcome:
    surface = Surface(tables, likelihood, rows, held)
    own = surface.coordinates(defaults(tables.source))
    first = _first_site(surface, own, effort.random)
    is_own = np.array_equal(first.coordinates, own)
    before = first.evaluation.log_likelihood if is_own else None
    own = np.where(np.isnan(own), first.coordinates, own)
    runs = []
    for run in range(effort.restarts + 1):
        start = _restart(surface, first, effort) if run else first
        runs.append(climb(surface, start, effort.iterations, effort.progress_of(run)))
    heights = [site.height for site, _ in runs]
    ends = [np.append(site.coordinates, site.entries[rows.places]) for site, _ in runs]
    site, done = runs[winner(likelihood, heights, ends, np.append(own, rows.own))]
    surface.numbers = site.entries[rows.places]
    site = surface.release_rows(without_idle_moves(surface, site, own))
    summit = settle(surface, site, effort.iterations - done, effort.progress)
    site, done = summit.site, done + summit.iterations
    best = Maximized(site.entries, site.evaluation, done, summit.converged)
    values = surface.values(site.coordinates)
    estimates = {n: _estimate(summit, at, values[n]) for at, n in enumerate(values)}
    return Outcome(before, best, estimates)


def _estimate(summit: Summit, at: int, value: float) -> Estimate:
    """Away from a maximum, the curvature says nothing of errors."""
    information = summit.information
    unidentified = summit.converged and bool(information.unidentified[at])
    at_bound = bool(information.at_bound[at])
    has_error = summit.converged and not (unidentified or at_bound)
    error = float(information.errors[at]) if has_error else None
    return Estimate(value, error, unidentified, at_bound)


def _first_site(surface: Surface, own: Floats, random: np.random.Generator) -> Site:
    """The highest of the first trial points under which every case is possible."""
    tried: list[Floats] = []
    for points in _trial_points(surface, own, random):
        sites = list(map(surface.at, points))
        if (best := max(sites, key=lambda site: site.height)).is_valid:
            return best
        tried += [site.entries for site in sites if np.all(site.entries >= 0)]
    if tried:
        raise surface.likelihood.refusal(max(tried, key=lambda one: np.sum(one > 0)))
    raise InputError(
        "found no values within the ranges at which every entry is a probability; "
        "give the parameters such defaults"
    )


def _trial_points(
    surface: Surface, own: Floats, random: np.random.Generator
) -> Iterator[list[Floats]]:
    """Lists of points to start from, each further from the network's own values.

    `own` is NaN for a parameter that has no value.
    """
    low, width = surface.low, surface.high - surface.low
    ladder = [low + share * width for share in _SHARES]
    lacking = np.isnan(own)
    yield [np.where(lacking, rung, own) for rung in ladder] if lacking.any() else [own]
    # A value on an end of its range may rule out cases that others allow.
    lacking |= (own <= low) | (own >= surface.high)
    yield [np.where(lacking, rung, own) for rung in ladder]
    yield ladder + list(low + width * random.random((_MOST_DRAWS, len(own))))


def _restart(surface: Surface, first: Site, effort: Effort) -> Site:
    """A random valid site, with about the magnitudes of the first."""
    rows, random = surface.rows, effort.random
    surface.numbers = rows.shaken(random) if effort.shakes_tables else rows.own
    low, width = surface.low, surface.high - surface.low
    shares = (first.coordinates - low) / width
    centre = logit(np.where((shares > 0) & (shares < 1), shares, 0.5))
    for draw in range(_MOST_DRAWS):
        moved = centre + random.normal(size=len(low)) * _SPREAD * 0.8**draw
        if (site := surface.at(low + width * expit(moved))).is_valid:
            return site
    return first

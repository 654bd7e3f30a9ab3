"""Runs from several starts, and which of them wins."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from propagen.inference.parametric.arrays import Floats
from propagen.progress import Progress
from propagen.tasks.fit.likelihood import LogLikelihood
from propagen.tasks.fit.rows import FittedRows, Maximized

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
    best = winner(likelihood, heights, ends, rows.own)
    return Outcome(before.log_likelihood, runs[best], {})


def winner(
    likelihood: LogLikelihood,
    heights: Sequence[float],
    ends: Sequence[Floats],
    own: Floats,
) -> int:
    """The highest run, and among equals the one that ends nearest to `own`."""
    tolerance = _EQUAL_HEIGHT + 10 * likelihood.resolution(max(heights))
    best = np.flatnonzero(np.array(heights) >= max(heights) - tolerance)
    points = np.array(ends)[best]
    # Each number is measured against its own magnitude, so that rates count too.
    scales = np.maximum(abs(points), abs(own))
    distances = np.linalg.norm((points - own) / np.where(scales, scales, 1), axis=1)
    return int(best[np.argmax(distances <= 1.001 * distances.min())])

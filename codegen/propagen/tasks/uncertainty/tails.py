"""Refuses draws so skewed that the samples would miss what decides the answer."""

import math
from collections.abc import Collection, Iterable, Mapping

import numpy as np

from propagen.errors import InputError
from propagen.inference.parametric.entries import Entries
from propagen.inference.parametric.posterior import Posterior
from propagen.tasks.uncertainty.distributions import DrawnRows, InputDistribution

MAX_SAMPLES = 2**20
# For each unit of variance over squared mean. An input's mean is then known to 10%.
_SAMPLES_PER_SPREAD = 100
# The shares of the answer's mean and variance that may be owed to unseen entries.
_OF_MEAN, _OF_VARIANCE = 0.01, 0.05
_NOISE = 1e-12


def check_parameters(
    drawn: Mapping[str, InputDistribution], spreads: Iterable[float], samples: int
) -> None:
    """`spreads` holds each one's variance over its squared mean."""
    for (name, distribution), spread in zip(drawn.items(), spreads):
        if _SAMPLES_PER_SPREAD * spread > samples:
            is_beta = distribution.family == "beta"
            remedy = (
                "raise the smaller of A and B" if is_beta else "lower the error factor"
            )
            raise _refusal(name, spread, samples, remedy)


def check_rows(
    posterior: Posterior,
    rows: Collection[DrawnRows],
    entries: Entries,
    samples: int,
    variance: float,
) -> None:
    """An entry may go unseen only if the answer's mean and `variance` owe it little.

    What they owe is judged by the slopes at `entries`, where rows have their means.
    """
    sides = posterior.sides(entries)
    if np.isnan(sides).any():
        return
    slopes, scale = posterior.slopes(entries)[:, 0], float(sides.min())
    values = entries.floats[:, 0]
    # For each unseen entry that matters at all: how much, and where it is.
    unseen: list[tuple[float, int]] = []
    for distribution, positions in rows:
        means, size = values[positions], distribution.arguments[0] + 1
        rare = (means > 0) & (
            _SAMPLES_PER_SPREAD * (1 - means) > samples * size * means
        )
        with np.errstate(all="ignore"):
            own = np.where(means > 0, slopes[positions], 0)
            rates = abs(own - (own * means).sum(axis=1, keepdims=True))
            # A steeper response levels off within the draws, as a probability ends at 1.
            spread = np.minimum(rates, size) ** 2 * means / size
            shares = np.fmax(
                rates * means / (_OF_MEAN * scale), spread / (_OF_VARIANCE * variance)
            )
        rare &= rates > _NOISE * scale
        unseen += zip(shares[rare].tolist(), positions[rare].tolist())
    if sum(share for share, _ in unseen) <= 1:
        return
    # The rarest of those that matter most sets the size that is needed.
    position = min(
        (at for share, at in unseen if share * len(unseen) >= 1),
        key=values.__getitem__,
    )
    mean, tables = float(values[position]), posterior.tables
    size = next(d.arguments[0] + 1 for d, places in rows if position in places)
    # With room for the rounding of its text.
    enough = 1.06 * _SAMPLES_PER_SPREAD / (samples * mean)
    raise _refusal(
        f"{tables.name_of(position).text(tables.source)} = {mean:.3g}",
        (1 - mean) / (mean * size),
        samples,
        f"use dirichlet({enough:.2g}) or more, or make the entry a parameter with a "
        "lognormal distribution",
    )


def _refusal(subject: str, spread: float, samples: int, remedy: str) -> InputError:
    needed = _SAMPLES_PER_SPREAD * spread
    if needed <= MAX_SAMPLES:
        enough = 2 ** math.ceil(math.log2(needed))
        remedy = f"take --samples {enough} (samples={enough}), or {remedy}"
    return InputError(
        f"{subject} owes its mean to draws too rare for {samples:,} samples; {remedy}"
    )

"""The distribution of a probability whose parameters and rows are uncertain."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from propagen.errors import InputError
from propagen.inference.parametric.arrays import Floats
from propagen.inference.parametric.held import settled_events
from propagen.inference.parametric.posterior import Posterior
from propagen.inference.parametric.tables import EntryList
from propagen.inference.question import Conditional
from propagen.inference.values import checked_values, defaults
from propagen.network.model import Network
from propagen.progress import Progress, quiet
from propagen.tasks.uncertainty.distributions import InputDistribution
from propagen.tasks.uncertainty.inputs import chosen_inputs
from propagen.tasks.uncertainty.sampling import Sampler
from propagen.tasks.uncertainty.tails import MAX_SAMPLES
from propagen.text.names import natural_order
from propagen.text.numbers import PrintableNumber, accurate

LEVELS = ("0.05", "0.5", "0.95")
SAMPLES = 8192
MIN_SAMPLES = 256
# Errors come from the spread among so many independent designs.
_REPLICATES = 8
_BINS = 40
# A histogram has a logarithmic axis where its ends differ by more than this factor.
_WIDE = 30


class SobolIndex(NamedTuple):
    """Shares of the variance, with their standard errors."""

    first: float
    total: float
    first_error: float
    total_error: float


class Histogram(NamedTuple):
    """The share of the draws between each two edges. The outer bins hold the tails."""

    edges: list[float]
    shares: list[float]
    # Whether the edges are even on a "linear", a "log" or a "logit" axis.
    scale: str


class Uncertainty(NamedTuple):
    mean: float
    mean_error: float
    standard_deviation: float
    quantiles: dict[str, float]
    # By parameter, or by table as `P(X | *)`; the largest total first.
    sobol: dict[str, SobolIndex]
    histogram: Histogram
    samples: int
    # 1 minus the mean and each quantile, with the digits that a float near 1 has lost.
    mean_complement: float
    quantile_complements: dict[str, float]
    # The parameters that were not drawn.
    held: list[str]

    @property
    def accurate_mean(self) -> PrintableNumber:
        return accurate(self.mean, self.mean_complement)

    @property
    def accurate_quantiles(self) -> dict[str, PrintableNumber]:
        return {
            level: accurate(value, self.quantile_complements[level])
            for level, value in self.quantiles.items()
        }


def uncertainty(
    network: Network,
    variable: str,
    state: object,
    evidence: Mapping[str, object] | None = None,
    *,
    distributions: Mapping[str, str],
    parameters: Mapping[str, object] | None = None,
    samples: int = SAMPLES,
    seed: int = 0,
    sobol: bool = True,
    progress: Progress = quiet,
) -> Uncertainty:
    """How P(variable = state | evidence) varies as parameters and rows are drawn.

    `distributions` is like `{"q": "beta(2, 8)", "P(X | *)": "dirichlet(100)"}`. Other
    parameters keep their defaults, or their values in `parameters`. Without `sobol`,
    there are no indices, and each sample takes one propagation.
    """
    if not distributions:
        raise InputError("give at least one distribution, such as q=beta(2, 8)")
    if not MIN_SAMPLES <= samples <= MAX_SAMPLES:
        raise InputError(f"take from {MIN_SAMPLES} to {MAX_SAMPLES:,} samples")
    if seed < 0:
        raise InputError(f"the seed must be 0 or more, not {seed}")
    parsed = {
        name: InputDistribution.parse(text) for name, text in distributions.items()
    }
    question = Conditional.of(network, variable, state, evidence)
    settings = checked_values(parameters, network)
    mentioned = {*settings, *parsed}
    settled = settled_events(network, question.variables, mentioned, defaults(network))
    network = settled.network
    inputs = chosen_inputs(network, parsed, settings)
    tables = EntryList(network, question.variables, folds=True, runs=samples)
    sampler = Sampler(Posterior(tables, question, progress), inputs, settings, sobol)
    # Sobol's points are balanced only in powers of 2.
    count = 2 ** math.ceil(math.log2(samples / _REPLICATES))
    sampler.check_tails(count * _REPLICATES)
    progress("sampling")
    randoms = np.random.default_rng(seed).spawn(_REPLICATES)
    designs = np.array([sampler.design(count, random) for random in randoms])
    found = _summary(designs, settled.with_held(sampler.held))
    if sobol:
        found = found._replace(
            sobol=_ranked_indices(designs, sampler.names, inputs.named)
        )
    sampler.check_tails(found.samples, found.standard_deviation**2)
    return found


def _summary(designs: Floats, held: list[str]) -> Uncertainty:
    """`designs` runs over replicates, then over A, B and each mixture, sides and draws."""
    sides = np.moveaxis(designs[:, :2], 2, 0).reshape(2, _REPLICATES, -1)
    # Near 1, the complement has the digits, and the same variance.
    smaller = int(sides[1].mean() < sides[0].mean())
    scale = float(sides[smaller].max()) or 1.0
    scaled = sides[smaller] / scale
    levels = np.array([float(level) for level in LEVELS])
    quantiles = np.quantile(sides[0], levels).tolist()
    complements = np.quantile(sides[1], 1 - levels).tolist()
    return Uncertainty(
        mean=float(sides[0].mean()),
        mean_error=float(_error(scaled.mean(axis=1)) * scale),
        standard_deviation=float(scaled.std() * scale),
        quantiles=dict(zip(LEVELS, quantiles)),
        sobol={},
        histogram=_histogram(sides.reshape(2, -1)),
        samples=designs.shape[0] * designs.shape[-1],
        mean_complement=float(sides[1].mean()),
        quantile_complements=dict(zip(LEVELS, complements)),
        held=held,
    )


def _ranked_indices(
    designs: Floats, names: list[str], named: list[str]
) -> dict[str, SobolIndex]:
    """An input that was named is listed even if it cannot move the answer."""
    smaller = designs[:, :, int(designs[:, :2].mean(axis=(0, 1, 3)).argmin())]
    indices = dict.fromkeys(named, SobolIndex(0.0, 0.0, 0.0, 0.0))
    indices.update(zip(names, _indices(smaller / (smaller[:, :2].max() or 1))))
    order = sorted(
        indices, key=lambda name: (-indices[name].total, natural_order(name))
    )
    return {name: indices[name] for name in order}


def _indices(designs: Floats) -> list[SobolIndex]:
    from scipy.stats import sobol_indices

    def of(design: Floats) -> Floats:
        # SciPy cannot take one input with one output, so the output is given twice.
        twice = np.stack([design, design], axis=1)
        outputs: Any = {"f_A": twice[0], "f_B": twice[1], "f_AB": twice[2:]}
        found = sobol_indices(func=outputs, n=design.shape[-1])
        return np.reshape([found.first_order, found.total_order], (2, 2, -1))[:, 0]

    # A probability that does not move has a variance of rounding errors.
    if np.ptp(designs) < 1e-13:
        return [SobolIndex(0.0, 0.0, 0.0, 0.0)] * (designs.shape[1] - 2)
    # The noise of sampling can carry an estimate past what a share can be.
    pooled = of(np.hstack(list(designs))).clip(0, 1)
    errors = _error(np.array(list(map(of, designs))))
    return [SobolIndex(*numbers) for numbers in np.vstack([pooled, errors]).T.tolist()]


def _error(estimates: Floats) -> Floats:
    return np.asarray(estimates.std(axis=0, ddof=1) / math.sqrt(len(estimates)))


def _histogram(sides: Floats) -> Histogram:
    from scipy.special import expit, logit

    low, high = np.quantile(sides[0], [0.001, 0.999])
    scale, edges = "linear", np.linspace(low, high, _BINS + 1)
    if low > 0 and high < 1 / 2 and high > _WIDE * low:
        scale, edges = "log", np.geomspace(low, high, _BINS + 1)
    elif low > 1 / 2 and high < 1 and 1 - low > _WIDE * (1 - high):
        scale, edges = "logit", expit(np.linspace(logit(low), logit(high), _BINS + 1))
    bins = np.searchsorted(edges[1:-1], sides[0], side="right")
    shares = np.bincount(bins, minlength=_BINS) / len(bins)
    return Histogram(edges.tolist(), shares.tolist(), scale)

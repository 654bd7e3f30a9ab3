"""The distributions that parameters and rows may be drawn from."""

import math
import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from propagen.errors import InputError
from propagen.expressions.entries import to_number
from propagen.inference.parametric.arrays import Floats, Indices

_FORM = re.compile(r"\s*([a-z]+)\s*\((.*)\)\s*", re.IGNORECASE)
# An error factor is the 95th percentile over the median: so many deviations.
_NORMAL_95 = 1.6448536269514722
_LARGEST_EXPONENT = 700


class Family(NamedTuple):
    form: str
    condition: str
    accepts: Callable[..., bool]


FAMILIES = {
    "beta": Family("beta(A, B)", "both above 0", lambda a, b: min(a, b) > 0),
    "lognormal": Family(
        "lognormal(MEDIAN, ERROR_FACTOR)",
        "a median above 0 and an error factor above 1",
        lambda median, factor: median > 0 and factor > 1,
    ),
    "uniform": Family("uniform(LOW, HIGH)", "LOW below HIGH", lambda a, b: a < b),
    "triangular": Family(
        "triangular(LOW, MODE, HIGH)",
        "the three in that order, and LOW below HIGH",
        lambda low, mode, high: low <= mode <= high and low < high,
    ),
    "dirichlet": Family("dirichlet(SAMPLE_SIZE)", "a size above 0", lambda n: n > 0),
}


class Distribution(NamedTuple):
    family: str
    arguments: tuple[float, ...]

    @staticmethod
    def parse(text: str) -> "Distribution":
        parts = _FORM.fullmatch(text)
        if not parts or parts[1].lower() not in FAMILIES:
            forms = ", ".join(family.form for family in FAMILIES.values())
            raise InputError(f"expected one of {forms}; not {text[:80]!r}")
        family = FAMILIES[parts[1].lower()]
        cause = f"expected {family.form}, with {family.condition}; not {text[:80]!r}"
        try:
            numbers = [float(to_number(n.strip(), "it")) for n in parts[2].split(",")]
        except InputError:
            raise InputError(cause) from None
        complete = len(numbers) == family.form.count(",") + 1
        if not (
            complete and all(map(math.isfinite, numbers)) and family.accepts(*numbers)
        ):
            raise InputError(cause)
        return Distribution(parts[1].lower(), tuple(numbers))

    def share_up_to_one(self) -> float:
        """That of a lognormal, which may stand for a probability; otherwise 1."""
        from scipy.special import ndtr

        if self.family != "lognormal":
            return 1.0
        median, factor = self.arguments
        return float(ndtr(-math.log(median) * _NORMAL_95 / math.log(factor)))

    def spread(self, cut_off: bool) -> float:
        """The variance over the squared mean, of a family that can have a long tail.

        That of a beta is for its rarer side. A lognormal may be `cut_off` at 1.
        """
        from scipy.special import log_ndtr

        if self.family == "beta":
            a, b = sorted(self.arguments)
            return b / (a + b + 1) / a
        if self.family != "lognormal":
            return 0.0
        median, factor = self.arguments
        centre, width = math.log(median), math.log(factor) / _NORMAL_95
        exponent = width**2
        if cut_off:
            whole, first, second = log_ndtr(-centre / width - width * np.arange(3))
            exponent += whole + second - 2 * first
        return math.expm1(min(exponent, _LARGEST_EXPONENT))

    def quantiles(self, levels: Floats) -> Floats:
        from scipy import stats

        match self.family, self.arguments:
            case "beta", (a, b):
                found = stats.beta.ppf(levels, a, b)
            case "lognormal", (median, factor):
                found = stats.lognorm.ppf(
                    levels, math.log(factor) / _NORMAL_95, 0, median
                )
            case "triangular", (low, mode, high):
                found = stats.triang.ppf(
                    levels, (mode - low) / (high - low), low, high - low
                )
            case _, (low, high):
                found = stats.uniform.ppf(levels, low, high - low)
        return np.asarray(found)

    def rows(self, means: Floats, count: int, random: np.random.Generator) -> Floats:
        """Draws of each row from a Dirichlet with that mean. A 0 stays 0."""
        shapes = np.repeat((self.arguments[0] * means)[..., None], count, -1)
        # A gamma variate of a small shape underflows, and its logarithm does not.
        with np.errstate(divide="ignore", over="ignore"):
            logs = np.log(random.gamma(shapes + 1))
            logs -= random.exponential(size=shapes.shape) / shapes
        weights = np.exp(logs - logs.max(axis=1, keepdims=True))
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))


class DrawnRows(NamedTuple):
    distribution: Distribution
    # The positions of rows. A gate has some in each of several tables.
    positions: Indices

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


class _FamilyRule(NamedTuple):
    text: str
    condition: str
    accepts: Callable[..., bool]


FAMILIES = {
    "beta": _FamilyRule("beta(A, B)", "both above 0", lambda a, b: min(a, b) > 0),
    "lognormal": _FamilyRule(
        "lognormal(MEDIAN, ERROR_FACTOR)",
        "a median above 0 and an error factor above 1",
        lambda median, factor: median > 0 and factor > 1,
    ),
    "uniform": _FamilyRule("uniform(LOW, HIGH)", "LOW below HIGH", lambda a, b: a < b),
    "triangular": _FamilyRule(
        "triangular(LOW, MODE, HIGH)",
        "the three in that order, and LOW below HIGH",
        lambda low, mode, high: low <= mode <= high and low < high,
    ),
    "dirichlet": _FamilyRule(
        "dirichlet(SAMPLE_SIZE)", "a size above 0", lambda n: n > 0
    ),
}


class InputDistribution(NamedTuple):
    family: str
    arguments: tuple[float, ...]

    @staticmethod
    def parse(text: str) -> "InputDistribution":
        parts = _FORM.fullmatch(text)
        if not parts or parts[1].lower() not in FAMILIES:
            forms = ", ".join(family.text for family in FAMILIES.values())
            raise InputError(f"expected one of {forms}; not {text[:80]!r}")
        family = FAMILIES[parts[1].lower()]
        cause = f"expected {family.text}, with {family.condition}; not {text[:80]!r}"
        try:
            numbers = [float(to_number(n.strip(), "it")) for n in parts[2].split(",")]
        except InputError:
            raise InputError(cause) from None
        found = InputDistribution(parts[1].lower(), tuple(numbers))
        # Any median will do to check the error factor.
        checked = [1.0, *numbers] if found.lacks_median else numbers
        complete = len(checked) == family.text.count(",") + 1
        if not (
            complete and all(map(math.isfinite, checked)) and family.accepts(*checked)
        ):
            raise InputError(cause)
        return found

    @property
    def lacks_median(self) -> bool:
        """Whether it is a lognormal that takes its median from what it is given to."""
        return self.family == "lognormal" and len(self.arguments) == 1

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
        from scipy import special, stats

        match self.family, self.arguments:
            case "beta", (a, b):
                found = stats.beta.ppf(levels, a, b)
            case "lognormal", (median, factor):
                found = median * factor ** (special.ndtri(levels) / _NORMAL_95)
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
    distribution: InputDistribution
    # The positions of rows. A gate has some in each of several tables.
    positions: Indices

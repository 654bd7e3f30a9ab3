"""Bounds from a generated module, which are exact where they can be had."""

import math
from collections import Counter
from fractions import Fraction

from propagen.errors import InputError
from propagen.inference.narrowed import load_narrowed
from propagen.inference.parametric.posterior import Posterior
from propagen.inference.values import ExactValues
from propagen.planner.limits import PlanTooLarge
from propagen.progress import Progress
from propagen.runtime import exact_number
from propagen.tasks.bounds.result import Bounds, NamedPoint

# With more coefficients than this, a search is quicker than the formula.
_FEW_COEFFICIENTS = 5_000
# A module refuses far fewer than this, but the count here may be too high.
_HOPELESS_COEFFICIENTS = 2_000_000


def is_quick(posterior: Posterior, held: ExactValues) -> bool:
    return _coefficients(posterior, held) <= _FEW_COEFFICIENTS


def may_fit(posterior: Posterior, held: ExactValues) -> bool:
    return _coefficients(posterior, held) <= _HOPELESS_COEFFICIENTS


def from_module(
    posterior: Posterior, held: ExactValues, progress: Progress
) -> Bounds | None:
    """None if the question is past the module's limits."""
    network, question = posterior.tables.source, posterior.question
    limiting = [name for name, v in network.variables.items() if v.parameters]
    observables = [*question.evidence, *limiting]
    try:
        module = load_narrowed(
            network, [question.variable], observables, ["analysis"], progress=progress
        )
    except PlanTooLarge:
        return None
    ranges = {name: (v, v) for name, v in held.items() if name in module.PARAMETERS}
    try:
        low, high, low_at, high_at, gap = module.bounds(*question, ranges=ranges)
    except (module.TableTooLarge, module.FormulaTooLarge):
        return None
    except ValueError as error:
        raise InputError(str(error)) from None

    def attained(end: float, point: NamedPoint | None) -> float | None:
        if point is None or not gap:
            return None if point is None else end
        values: dict[str, Fraction] = {n: exact_number(v) for n, v in point.items()}
        return min(max(float(posterior.at(values)[0]), low), high)

    reached = attained(low, low_at), attained(high, high_at)
    return Bounds(low, high, low_at, high_at, gap, reached)


def _coefficients(posterior: Posterior, held: ExactValues) -> float:
    """How many the formula may have; none are needed where vertices give the bounds."""
    degrees: Counter[str] = Counter()
    affine = True
    for name in posterior.relevant:
        own: Counter[str] = Counter()
        for formula in posterior.tables.network.variables[name].formulas():
            for powers in formula.terms():
                free = Counter({n: power for n, power in powers if n not in held})
                affine = affine and free.total() <= 1
                own |= free
        degrees += own
    if affine and max(degrees.values(), default=0) <= 1:
        return 0
    return math.prod(degree + 1 for degree in degrees.values())

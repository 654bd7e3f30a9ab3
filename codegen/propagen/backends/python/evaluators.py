"""Which evaluators suit a plan. Only its shape decides, never its numbers."""

import itertools
import math
from collections import Counter
from typing import NamedTuple

from propagen.planner.plan import Plan, Source

# Sizes of plans, in products. Listed ones take about 100 bytes, and a microsecond to list.
MOST_LISTED = 3_000_000
# Up to here a back end lists them all, and has no other way to numbers. In a plan this
# small, neither pruning nor a call to NumPy repays what it costs.
ONLY_LISTED = {"python": 20_000, "numpy": 1_000}
# Formulas come from the listed products while their terms times these are this few.
SMALL_EXACT_WORK = 2_000
# Beyond so many products, or terms, it may pay to seek an order for each question.
REORDERED = 20_000_000
LONG_FORMULA = 50
# Beyond so many entries in messages, a batch may be quicker case by case.
LARGE_MESSAGES = 100_000

# Microseconds that pruning spends on a table, apart from its arithmetic.
_TABLE_TIME, _REORDERED_TABLE_TIME = 8.0, 16.0
# Microseconds for reading arguments, for each marginal, and for a product in a list.
_CALL_TIME, _VARIABLE_TIME, _UNLISTED_PRODUCT_TIME = 4.0, 0.2, 0.06


class _Speeds(NamedTuple):
    """Measured microseconds of a sweep."""

    start: float
    product: float
    step: float
    level: float  # For steps that can run together.


_SPEEDS = {
    "python": _Speeds(1.0, 0.02, 0.2, 0.0),
    "numpy": _Speeds(8.0, 0.0004, 0.11, 1.4),
}


class SweepCosts(NamedTuple):
    """How many tables pruning can go through in the time of a sweep."""

    few_targets: int
    all_targets: int


def is_small(plan: Plan, backend: str) -> bool:
    return products(plan) <= ONLY_LISTED[backend]


def sweep_backend(plan: Plan, backend: str) -> str | None:
    """Whose sweep to use: listed products, arrays, or none for a plan too large."""
    if backend == "numpy" and not is_small(plan, backend):
        # In a long chain of small steps, each call to NumPy has too little to do.
        is_long = _sweep_time(plan, "python") < _sweep_time(plan, "numpy")
        return "python" if is_long else "numpy"
    return "python" if products(plan) <= MOST_LISTED else None


def reordering_can_pay(plan: Plan, backend: str) -> bool:
    return backend == "numpy" and products(plan) > REORDERED


def has_large_messages(plan: Plan) -> bool:
    return plan.cost.message_entries > LARGE_MESSAGES


def formulas_are_short(plan: Plan) -> bool:
    """Whether even the longest possible formula is cheap at every step."""
    return _most_terms(plan) * products(plan) <= SMALL_EXACT_WORK


def formulas_can_be_long(plan: Plan) -> bool:
    return _most_terms(plan) > LONG_FORMULA


def _most_terms(plan: Plan) -> int:
    degrees: Counter[str] = Counter()
    for variable in plan.network.variables.values():
        highest: dict[str, int] = {}
        for entry in variable.formulas():
            for name, exponent in itertools.chain(*entry.terms()):
                highest[name] = max(exponent, highest.get(name, 0))
        degrees.update(highest)
    return math.prod(degree + 1 for degree in degrees.values())


def sweep_costs(plan: Plan, backend: str) -> SweepCosts:
    table = _REORDERED_TABLE_TIME if reordering_can_pay(plan, backend) else _TABLE_TIME
    # A few targets take about a third of the steps.
    times = (_sweep_time(plan, backend, share) for share in (1 / 3, 1))
    return SweepCosts(*(round(time / table) for time in times))


def estimated_microseconds(plan: Plan, backend: str) -> float:
    """Of all marginals, if no entry is 0."""
    calling = _CALL_TIME + _VARIABLE_TIME * len(plan.targets)
    sweep = sweep_backend(plan, backend)
    if sweep is None:
        return calling + _UNLISTED_PRODUCT_TIME * products(plan)
    return calling + _sweep_time(plan, sweep)


def _sweep_time(plan: Plan, backend: str, share: float = 1) -> float:
    speeds = _SPEEDS[backend]
    levels: dict[Source, int] = {}
    for step in plan.steps:
        levels[step.name] = 1 + max(levels.get(one, 0) for one in step.operands)
    work = speeds.step * len(plan.steps) + speeds.product * products(plan)
    waiting = speeds.start + speeds.level * max(levels.values(), default=0)
    return waiting + share * work


def products(plan: Plan) -> int:
    sizes = {name: len(v.states) for name, v in plan.network.variables.items()}
    scopes = (step.variables + step.summed for step in plan.steps)
    return sum(math.prod(map(sizes.__getitem__, scope)) for scope in scopes)

"""Bounds that are never refused: choosing the method, and checking the points."""

import math
from collections.abc import Mapping
from fractions import Fraction

import numpy as np

from propagen.errors import InputError
from propagen.inference.parametric.amounts import Amount
from propagen.inference.parametric.arrays import Floats
from propagen.inference.parametric.held import (
    Settled,
    check_movable,
    held_names,
    settled_events,
)
from propagen.inference.parametric.posterior import MANY_RUNS, Posterior
from propagen.inference.parametric.subjects import by_table
from propagen.inference.parametric.tables import EntryList
from propagen.inference.question import Conditional
from propagen.inference.values import checked_values, defaults
from propagen.network.model import Network
from propagen.progress import Progress, quiet
from propagen.tasks.bounds import exact
from propagen.tasks.bounds.monotone import decisive_part
from propagen.tasks.bounds.region import SearchRegion
from propagen.tasks.bounds.result import Bounds, NamedPoint, as_float, between, tighter
from propagen.tasks.bounds.search import Search

# A point may be just past a limit, or rule out the evidence. It is then moved inward.
_INWARD_SHARES = (0, 1e-15, 1e-12, 1e-9, 1e-6, 1e-3, 0.5)
# Most fault trees need no search, so planning should expect few propagations.
_RUNS_ON_A_TREE = 5


def bounds(
    network: Network,
    variable: str,
    state: object,
    evidence: Mapping[str, object] | None = None,
    *,
    parameters: Mapping[str, object] | None = None,
    vary: Mapping[str, object] | None = None,
    work: float = 1,
    progress: Progress = quiet,
) -> Bounds:
    """The least and the greatest P(variable = state | evidence) over the ranges.

    `parameters` holds some at one value. `vary` lets the entries of tables move, as in
    `{"P(age | *)": "10%"}` or `{"*": 0.01}`. `work` multiplies the cap on the search.
    """
    if not 0 <= work < math.inf:
        raise InputError(f"the work must be a number from 0 up, not {work}")
    question = Conditional.of(network, variable, state, evidence)
    given = {text: Amount.of(amount) for text, amount in (vary or {}).items()}
    settled = Settled(network, set())
    if given:
        settled = settled_events(network, question.variables, parameters or (), {})
        network = settled.network
    amounts = by_table(network, given)
    # A share of 0 is 0, so an event that is certain stays so unless it takes a step.
    folds = all(amount.relative for amount in amounts.values())
    is_tree = question.variable in network.gates and not question.evidence
    runs = _RUNS_ON_A_TREE if is_tree else MANY_RUNS
    tables = EntryList(
        network, question.variables, folds=folds, mirrors=True, runs=runs
    )
    posterior = Posterior(tables, question, progress)
    settings = checked_values(parameters, network)
    if not amounts:
        check_movable(network, tables.parameters.names, settings)
    region = SearchRegion(posterior, settings, amounts)
    found = bounds_over(region, work, progress)
    return found._replace(held=settled.with_held(found.held))


def bounds_over(
    region: SearchRegion, work: float, progress: Progress = quiet
) -> Bounds:
    tables = region.tables
    held = held_names(tables.source, tables.parameters.names, region.held)
    return _by_best_method(region, work, progress)._replace(held=held)


def _by_best_method(region: SearchRegion, work: float, progress: Progress) -> Bounds:
    posterior, held = region.posterior, region.held
    declared = posterior.tables.source.parameters.values()
    # A module bounds neither entries that vary nor derived parameters.
    suits_module = not region.varies and not any(p.formula for p in declared)
    module_first = suits_module and exact.is_quick(posterior, held)
    if module_first and posterior.tables.network.gates:
        module_first = not np.array_equal(*decisive_part(region, 0))
    found = exact.from_module(posterior, held, progress) if module_first else None
    if found and found.is_close:
        return found
    start = _valid_point(region)
    if start is None:
        if found:
            return found
        raise InputError(
            "no valid values were found within the ranges: each that was tried makes "
            "an entry negative, or gives the evidence probability zero"
        )
    searched = _searched(region, start, work, progress)
    module_untried = suits_module and not module_first
    if module_untried and not searched.is_close and exact.may_fit(posterior, held):
        found = exact.from_module(posterior, held, progress)
    return tighter(found, searched) if found else searched


def _valid_point(region: SearchRegion) -> Floats | None:
    for point in region.trial_points(defaults(region.tables.source)):
        if region.exact_sides(point) is not None:
            return point
    return None


def _searched(
    region: SearchRegion, start: Floats, work: float, progress: Progress
) -> Bounds:
    progress("bounding from below")
    lowest = Search(region, 1, start).run(work)
    progress("bounding from above")
    highest = Search(region, 0, start).run(work)
    low_at, low = _witness(region, lowest.point, start)
    high_at, high = _witness(region, highest.point, start)
    ends = _probability(-lowest.bound, 0), _probability(highest.bound, 1)
    return between(ends, (low_at, high_at), (low, high))


def _probability(log_odds: float, outward: int) -> float:
    """Rounded toward `outward`, which is 0 or 1."""
    odds = math.exp(-abs(log_odds))
    smaller = odds / (1 + odds)
    value = smaller if log_odds < 0 else 1 - smaller
    return value if math.isinf(log_odds) else math.nextafter(value, outward)


def _witness(
    region: SearchRegion, point: Floats, start: Floats
) -> tuple[NamedPoint, float]:
    """A valid point at or near this one, and the probability there."""
    nearby = [point + share * (start - point) for share in _INWARD_SHARES]
    for candidate in (*(np.clip(one, *region.box) for one in nearby), start):
        sides = region.exact_sides(candidate)
        if sides is not None:
            return _named(region, candidate), float(sides[0])
    raise AssertionError("the starting point is valid")


def _named(region: SearchRegion, point: Floats) -> NamedPoint:
    tables = region.tables
    values = _values_in_range(tables.source) | region.exact_values(point)
    named = {name: as_float(value) for name, value in values.items()}
    entries = region.entries(point).floats[:, 0]
    for chosen, positions in region.blocks:
        for position in positions[point[chosen, 0].any(axis=1)].ravel().tolist():
            name = tables.name_of(position).text(tables.source)
            named[name] = float(entries[position])
    return named


def _values_in_range(network: Network) -> dict[str, Fraction]:
    """They stand for the parameters that no table needs."""
    known, values = defaults(network), {}
    for name, parameter in network.parameters.items():
        if not parameter.formula:
            low, high = Fraction(parameter.low), Fraction(parameter.high)
            values[name] = min(max(known.get(name, low), low), high)
    return values

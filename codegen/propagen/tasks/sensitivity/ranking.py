"""Which parameters, entries and components a probability depends on most."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from propagen.errors import InputError
from propagen.inference.parametric.amounts import Amount
from propagen.inference.parametric.arrays import Floats, sums_of_others
from propagen.inference.parametric.held import held_names
from propagen.inference.parametric.layout import FEW_RUNS
from propagen.inference.parametric.posterior import Posterior, quotient_slopes
from propagen.inference.parametric.ranks import if_finite, rank_size
from propagen.inference.parametric.responses import Responses, responses
from propagen.inference.parametric.tables import EntryList
from propagen.inference.question import Conditional
from propagen.inference.values import ExactValues, checked_values, with_defaults
from propagen.network.model import Network
from propagen.planner.limits import PlanTooLarge
from propagen.progress import Progress, quiet
from propagen.tasks.sensitivity.importance import Importance, importance
from propagen.text.names import natural_order

# The rankings, and how far each moves an entry unless it is told.
SPREADS = {"relative": Amount(0.1, True), "derivative": Amount(0.01, False)}
# A difference this small, beside what was subtracted, is a rounding error.
_NOISE = 1e-14
# So many products take a fraction of a second.
_FEW_PRODUCTS = 10_000_000


class EntrySensitivity(NamedTuple):
    variable: str
    state: str
    given: dict[str, str]
    value: float
    # As the rest of the row keeps its proportions. None beyond the range of floats.
    derivative: float | None
    # The share by which the probability moves, for each share that the entry moves.
    elasticity: float | None
    # The probability with the entry moved by the spread.
    lowered: float | None
    raised: float | None


class Influences(NamedTuple):
    """Every list and mapping has what matters most first."""

    probability: float
    sensitivities: list[EntrySensitivity]
    gradient: dict[str, float | None]
    elasticities: dict[str, float | None]
    # The probability with each parameter at the ends of its range.
    at_range_ends: dict[str, tuple[float | None, float | None]]
    importance: list[Importance]
    # 1 minus the probability, with the digits that a float near 1 has lost.
    complement: float
    # The parameters whose range is one value.
    held: list[str]
    # The events of probability 0 or 1 that had to be taken as constants.
    unranked: list[str]


def sensitivity(
    network: Network,
    variable: str,
    state: object,
    evidence: Mapping[str, object] | None = None,
    *,
    parameters: Mapping[str, object] | None = None,
    by: str = "relative",
    spread: object = None,
    top: int = 20,
    failure: object = None,
    progress: Progress = quiet,
) -> Influences:
    """Ranks what P(variable = state | evidence) depends on, and keeps `top` entries.

    `by` is "relative" or "derivative". `spread` is a step, or text such as "10%".
    `failure` is the state in which a component has failed, if the gates do not say.
    """
    if by not in SPREADS:
        raise InputError(f"rank by relative or by derivative, not by {by!r}")
    if top < 1:
        raise InputError(f"top must be at least 1, not {top}")
    amount = SPREADS[by] if spread is None else Amount.of(spread)
    question = Conditional.of(network, variable, state, evidence)
    posterior = ranking_posterior(network, question, progress)
    settings = checked_values(parameters, network)
    values = with_defaults(network, settings, posterior.tables.parameters.names)
    return ranked(posterior, values, by == "relative", amount, top, failure)


def ranking_posterior(
    network: Network, question: Conditional, progress: Progress = quiet
) -> Posterior:
    """With events that are certain folded away only if keeping them costs too much."""

    def posterior(folds: bool) -> Posterior:
        tables = EntryList(network, question.variables, folds=folds, runs=FEW_RUNS)
        return Posterior(tables, question, progress)

    folded = posterior(folds=True)
    if not folded.tables.folded:
        return folded
    try:
        whole = posterior(folds=False)
    except PlanTooLarge:
        return folded
    affordable = max(_FEW_PRODUCTS, 2 * sum(folded.layout.products))
    return whole if sum(whole.layout.products) <= affordable else folded


def ranked(
    posterior: Posterior,
    values: ExactValues,
    relative: bool,
    spread: Amount,
    top: int,
    failure: object = None,
    side: int = 0,
) -> Influences:
    """With `side` 1, what moving an entry or a parameter gives is the complement."""
    tables, entries = posterior.tables, posterior.tables.exact_entries(values)
    parameters = tables.parameters
    sides, derivatives = posterior.propagation.derivatives(entries)
    if np.isnan(sides).any() or not posterior.others_allow(entries).all():
        raise posterior.impossible()
    with np.errstate(all="ignore"):
        slopes, sides = quotient_slopes(derivatives, sides), sides[:, 0]
        point = parameters.exact_point(values)
        found = tables.gradient(slopes, point, entries.exponents)[:, 0]
        gradient = dict.fromkeys(values, 0.0)
        gradient.update(zip(parameters.names, found + 0.0))
        changes = {name: gradient[name] * float(values[name]) for name in gradient}
        sizes = changes if relative else gradient
        order = sorted(
            gradient,
            key=lambda name: (-rank_size(sizes[name]), natural_order(name)),
        )
        by_table = sorted(
            responses(posterior, entries, derivatives),
            key=lambda table: natural_order(table.variable.name),
        )
        ends = _at_range_ends(posterior, values, side)
        return Influences(
            float(sides[0]),
            _ranked_entries(posterior, by_table, sides, relative, spread, top, side),
            {name: if_finite(gradient[name]) for name in order},
            {name: if_finite(changes[name] / sides[0]) for name in order},
            {name: ends[name] for name in order if name in ends},
            importance(posterior, by_table, sides, failure),
            float(sides[1]),
            held_names(tables.source, parameters.names),
            sorted(tables.folded, key=natural_order),
        )


def sweep(
    posterior: Posterior, values: ExactValues, name: str, count: int
) -> tuple[Floats, Floats]:
    """Values across a parameter's range, and the probability, or NaN, at each."""
    declared = posterior.tables.source.parameters[name]
    low, high = float(declared.low), float(declared.high)
    points = np.linspace(low, high, count)
    # Rare events need points in every decade, down to well below the present value.
    now = float(values[name])
    if low >= 0 and (least := low or now / 100 or high) < high:
        points = np.union1d(points, np.geomspace(least, high, count))
    parameters = posterior.tables.parameters
    coordinates = np.repeat(parameters.coordinates(values)[:, None], len(points), 1)
    if name in parameters.names:
        coordinates[parameters.names.index(name)] = points
    return points, posterior.sides_near(coordinates)[0]


def _ranked_entries(
    posterior: Posterior,
    by_table: list[Responses],
    sides: Floats,
    relative: bool,
    spread: Amount,
    top: int,
    side: int,
) -> list[EntrySensitivity]:
    positions, columns = [np.zeros(0, np.intp)], [np.zeros((6, 0))]
    for table in by_table:
        values = table.values
        derivative = _slope(table.derivatives, table.of_others, sides)
        giving = table.of_largest if relative else table.of_others
        change = _slope(table.parts, giving * values, sides)
        room = values.max(1, keepdims=True) if relative else sums_of_others(values, 1)
        steps = spread.steps(values)
        down, up = -np.minimum(steps, values), np.minimum(steps, room)
        rates = table.derivatives - giving
        moved = [_moved(rates, sides, step)[side] for step in (down, up)]
        size = abs(change if relative else derivative)
        shown = np.broadcast_to(table.editable, size.shape)
        if relative:
            shown = shown & (size > 0) & ~table.is_largest
        positions.append(table.positions[shown])
        columns.append(
            np.array([size, values, derivative, change / sides[0], *moved])[:, shown]
        )
    places, (sizes, *numbers) = np.concatenate(positions), np.hstack(columns)
    best = np.argsort(-np.array(list(map(rank_size, sizes))), kind="stable")[:top]
    return [
        EntrySensitivity(
            *posterior.tables.name_of(places[at]),
            float(numbers[0][at]),
            *(if_finite(column[at]) for column in numbers[1:]),
        )
        for at in best
    ]


def _slope(taking: Floats, giving: Floats, sides: Floats) -> Floats:
    """The derivative of the probability as one entry takes from others."""
    slopes = quotient_slopes(taking - giving, sides)
    size = quotient_slopes(taking + giving, sides * [-1, 1])
    return np.where(abs(slopes) < _NOISE * size, 0.0, slopes)


def _moved(rates: Floats, sides: Floats, step: Floats) -> Floats:
    weights = np.maximum(sides[:, None, None] + rates * step, 0)
    total = weights.sum(axis=0)
    return np.where(total > _NOISE, weights / total, np.nan)


def _at_range_ends(
    posterior: Posterior, values: ExactValues, side: int
) -> dict[str, tuple[float | None, float | None]]:
    parameters = posterior.tables.parameters
    found = []
    for end in (0, 1):
        points = np.repeat(
            parameters.coordinates(values)[:, None], len(parameters.names), 1
        )
        ends: dict[str, Fraction] = {n: r[end] for n, r in parameters.ranges.items()}
        np.fill_diagonal(points, parameters.coordinates(ends))
        found.append(map(if_finite, posterior.sides_near(points)[side] if ends else []))
    return dict(zip(parameters.names, zip(*found)))

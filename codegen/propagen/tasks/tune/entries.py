"""The changes of one table entry that meet the requirements."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from propagen.inference.parametric.arrays import Floats, Indices, sums_of_others
from propagen.inference.parametric.entries import Entries
from propagen.inference.parametric.ranks import rank_size
from propagen.inference.parametric.responses import Responses, responses
from propagen.runtime import exact_number
from propagen.tasks.tune.requirements import Goals, shortened
from propagen.text.names import natural_order

# Rounding may leave a solution just short, so it is taken further by these shares.
_OVERSHOOTS = (0, 1e-12, 1e-9, 1e-6)


class EntryChange(NamedTuple):
    variable: str
    state: str
    given: dict[str, str]
    value: float
    new_value: float
    # Both distances. The second is None where it is infinite.
    absolute: float
    log_odds: float | None
    # Afterwards: that of the first requirement, and those of all.
    probability: float
    probabilities: list[float]
    # 1 minus each of those, with the digits that a float near 1 has lost.
    complements: list[float]


class ProposedChange(NamedTuple):
    row: Indices
    state: int
    value: float
    new_value: float


def tune_entries(
    goals: Goals, entries: Entries, by_log_odds: bool, structural: bool, top: int
) -> list[EntryChange]:
    """The nearest changes, each of which is confirmed by propagation."""

    def rank(change: ProposedChange | EntryChange) -> tuple[float, float]:
        ends = change.value, change.new_value
        log_odds = _log_odds(*ends) if by_log_odds else 0
        return rank_size(log_odds), rank_size(ends[1] - ends[0])

    by_goal = [
        responses(one, entries, one.propagation.derivatives(entries)[1])
        for one in goals.posteriors
    ]
    candidates = [
        one for table in zip(*by_goal) for one in _solved(goals, table, structural)
    ]
    # Ties keep this order.
    candidates.sort(
        key=lambda one: natural_order(goals.tables.table_of(one.row[0]).name)
    )
    confirmed = (
        _confirmed(goals, entries, one) for one in sorted(candidates, key=rank)
    )
    return sorted(itertools.islice(filter(None, confirmed), top), key=rank)


def _solved(
    goals: Goals, table: Sequence[Responses], structural: bool
) -> Iterator[ProposedChange]:
    """Each side is linear in an entry, so each requirement allows it an interval."""
    positions, editable, values = table[0].positions, table[0].editable, table[0].values
    low, high = np.zeros_like(values), np.ones_like(values)
    possible = np.full(values.shape, True)
    for requirement, own in zip(goals.requirements, table):
        with np.errstate(all="ignore"):
            at_zero = requirement.surplus(own.other_rows + own.of_others)
            at_one = requirement.surplus(own.other_rows + own.derivatives)
            root = np.clip(at_zero / (at_zero - at_one), 0, 1)
        low = np.where(at_zero < 0, np.maximum(low, root), low)
        high = np.where(at_one < 0, np.minimum(high, root), high)
        possible &= np.maximum(at_zero, at_one) >= -1e-14
    new_values = np.clip(values, low, high)
    possible &= editable & (low <= high) & (new_values != values)
    if values.shape[1] == 2:
        # Either entry of such a row moves the other.
        possible &= ~table[0].is_largest
    if not structural:
        possible &= ~goals.tables.is_structural(positions)[:, None]
    if any(variable.undefined for variable in goals.tables.network.variables.values()):
        # A row that was never given might come within reach.
        possible &= sums_of_others(values, 1) * values > 0
    for row, state in zip(*np.nonzero(possible)):
        ends = float(values[row, state]), float(new_values[row, state])
        yield ProposedChange(positions[row], int(state), *ends)


def _confirmed(
    goals: Goals, entries: Entries, change: ProposedChange
) -> EntryChange | None:
    old, new = change.value, change.new_value
    onward = math.copysign(min(new, 1 - new), new - old)
    tries = [new + onward * share for share in _OVERSHOOTS]
    tries.append(math.nextafter(new, new + onward))
    row = entries.rows(change.row).floats[:, 0]
    for value in [*(shortened(one, old) for one in tries[:3]), *tries]:
        value = min(max(value, 0.0), 1.0)
        changed = Entries(_row_with(row, change.state, value)[:, None])
        sides = goals.sides(entries.replaced(change.row, changed))
        if goals.are_met(sides):
            size = _log_odds(old, value)
            probabilities, complements = sides.T.tolist()
            return EntryChange(
                *goals.tables.name_of(change.row[change.state]),
                value=old,
                new_value=value,
                absolute=abs(value - old),
                log_odds=size if size < math.inf else None,
                probability=probabilities[0],
                probabilities=probabilities,
                complements=complements,
            )
    return None


def _row_with(row: Floats, state: int, value: float) -> Floats:
    is_other = np.arange(len(row)) != state
    weights = is_other * (row if row[is_other].any() else 1.0)
    moved: Floats = weights / weights.sum() * float(1 - exact_number(value))
    moved[state] = value
    return moved


def _log_odds(old: float, new: float) -> float:
    if not (0 < old < 1 and 0 < new < 1):
        return math.inf
    return abs(math.log(new / old) - math.log1p(-new) + math.log1p(-old))

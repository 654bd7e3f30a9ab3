"""The importance measures of the components: unobserved roots with two states."""

from collections.abc import Iterable
from typing import NamedTuple

from propagen.errors import InputError
from propagen.evidence.findings import state_named
from propagen.inference.parametric.arrays import Floats
from propagen.inference.parametric.directions import EARLIER, EITHER, directions
from propagen.inference.parametric.posterior import Posterior
from propagen.inference.parametric.ranks import if_finite, rank_size
from propagen.inference.parametric.responses import Responses
from propagen.network.parts import Variable


class Importance(NamedTuple):
    variable: str
    # Its failure, and the probability of that.
    state: str
    value: float
    birnbaum: float | None
    fussell_vesely: float | None
    achievement_worth: float | None
    reduction_worth: float | None


def importance(
    posterior: Posterior,
    by_table: Iterable[Responses],
    sides: Floats,
    failure: object = None,
) -> list[Importance]:
    """The largest Fussell-Vesely first. `failure` is that of all that have the state."""
    network, (target, state, _) = posterior.tables.source, posterior.question
    candidates = set(posterior.relevant).intersection(network.variables) - {target}
    components = [
        table
        for table in by_table
        if table.variable.name in candidates and table.values.shape == (1, 2)
    ]
    pushes = directions(network, target, state, _is_logic)
    chosen = _chosen_failures([table.variable for table in components], failure)
    found = []
    for table in components:
        name = table.variable.name
        failed = chosen.get(name, _usual_failure(table, pushes.get(name, EITHER)))
        found.append(_measures(table, failed, sides))
    return sorted(found, key=lambda one: -rank_size(one.fussell_vesely or 0))


def _is_logic(variable: Variable) -> bool:
    """Whether its parents settle its state, as those of an exclusive or do."""
    return all(sum(map(bool, row)) == 1 for row in variable.rows)


def _usual_failure(table: Responses, direction: int) -> int:
    """The place of the state that favours the event, or else of the rarer."""
    if direction == EITHER:
        return int(table.values.argmin())
    return 0 if direction == EARLIER else 1


def _chosen_failures(components: list[Variable], failure: object) -> dict[str, int]:
    if failure is None:
        return {}
    chosen = {}
    for variable in components:
        try:
            chosen[variable.name] = variable.states.index(
                state_named(variable, failure)
            )
        except ValueError:
            continue
    if not chosen:
        raise InputError(f"no component has the state {failure!r} for its failure")
    return chosen


def _measures(table: Responses, failed: int, sides: Floats) -> Importance:
    weights = table.derivatives[:, 0]
    down, up = (weights[:, k] / weights[:, k].sum() for k in (failed, 1 - failed))
    # This is down[0] - up[0], in a form that is accurate near 1 too.
    birnbaum = down[0] * up[1] - up[0] * down[1]
    value = float(table.values[0, failed])
    share = value * weights[:, failed].sum() * birnbaum / sides[0]
    measures = birnbaum, share + 0.0, down[0] / sides[0], sides[0] / up[0]
    name, state = table.variable.name, table.variable.states[failed]
    return Importance(name, state, value, *map(if_finite, measures))

"""Which way each variable pushes a probability, as far as the gates tell."""

import graphlib
from collections.abc import Callable

from propagen.network.gates import GateVariable
from propagen.network.model import Network
from propagen.network.parts import Variable

# The states that favour the event: the earlier ones, the later ones, or either.
EARLIER, LATER, EITHER = 1, -1, 0


def directions(
    network: Network, name: str, state: str, counts: Callable[[Variable], bool]
) -> dict[str, int]:
    """For the variable and for those ancestors from which a path leads to it.

    A path runs through gates, and through any table that `counts`. Such a table may
    turn it either way.
    """
    variables = network.ancestral([name]).variables
    parents = {one: variable.parents for one, variable in variables.items()}
    found = {name: _direction_of(state, variables[name].states)}
    for child in reversed(list(graphlib.TopologicalSorter(parents).static_order())):
        if child not in found:
            continue
        for parent, turn in _turns(variables[child], counts).items():
            direction = turn * found[child]
            if found.setdefault(parent, direction) != direction:
                found[parent] = EITHER
    return found


def _turns(variable: Variable, counts: Callable[[Variable], bool]) -> dict[str, int]:
    """Which states of each parent favour the variable's earlier states."""
    if not isinstance(variable, GateVariable):
        return dict.fromkeys(variable.parents, EITHER) if counts(variable) else {}
    states = dict(zip(variable.parents, variable.parent_states))
    turns: dict[str, int] = {}
    for parent, state in variable.causes:
        is_second_cause = parent in turns
        turn = _direction_of(state, states[parent])
        turns[parent] = EITHER if is_second_cause else turn
    return turns


def _direction_of(state: str, states: tuple[str, ...]) -> int:
    if state == states[0]:
        return EARLIER
    return LATER if state == states[-1] else EITHER

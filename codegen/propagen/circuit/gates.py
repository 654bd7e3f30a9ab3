"""The tables that gates were unfolded into: which are logic, and what to call them."""

import graphlib

from propagen.identifiers import identifier
from propagen.network.model import Network
from propagen.network.parts import Variable
from propagen.network.unfolding import Link


def is_logic(network: Network, variable: Variable) -> bool:
    """Whether it only spells a gate's rule, so that arithmetic can stand for it."""
    if variable.name not in network.origins:
        return False
    # Such a table is an answer as it stands, and so has to be there to be read.
    is_alone = all(len(states) == 1 for states in variable.parent_states)
    if is_alone and variable.name in network.gates:
        return False
    return all(sum(map(bool, row)) == 1 for row in variable.rows)


def outcomes(variable: Variable) -> list[int]:
    """For each row of a table of logic, the position of its one possible state."""
    return [[*map(bool, row)].index(True) for row in variable.rows]


def titles(network: Network) -> dict[str, str]:
    """An identifier for each variable. A hidden one is called by the causes it joins."""
    found = {name: identifier(name) for name in network.variables}
    hidden = network.hidden
    parents = {name: network.variables[name].parents for name in sorted(hidden)}
    # The first and the last of the causes behind each.
    ends: dict[str, tuple[str, str]] = {}
    for name in graphlib.TopologicalSorter(parents).static_order():
        origin, variable = network.origins.get(name), network.variables[name]
        if origin is None or name not in hidden:
            ends[name] = found[name], found[name]
        elif isinstance(origin, Link):
            cause = identifier(origin.parent or "leak")
            found[name] = f"{identifier(origin.gate)}_by_{cause}"
            ends[name] = cause, cause
        else:
            first, last = ends[variable.parents[0]], ends[variable.parents[-1]]
            ends[name] = first[0], last[1]
            is_pair = first[0] == first[1] and last[0] == last[1]
            word = _connective(variable) if is_pair else "to"
            found[name] = f"{first[0]}_{word}_{last[1]}"
    return found


def _connective(variable: Variable) -> str:
    words: dict[tuple[int, ...], str] = {(0, 0, 0, 1): "or", (0, 1, 1, 1): "and"}
    return words.get(tuple(outcomes(variable)), "with")

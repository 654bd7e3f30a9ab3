"""Takes events that are certain out of the logic gates that they feed."""

import dataclasses
import graphlib
from collections.abc import Collection, Mapping
from typing import NamedTuple

from propagen.network.gates import GateVariable
from propagen.network.model import Network
from propagen.network.narrowing import needed_part
from propagen.network.parts import Variable, certain_row
from propagen.network.replacing import with_variables


class Folded(NamedTuple):
    """`network` has the same variables and the same distribution, with fewer arcs."""

    network: Network
    # The state of each event that some gate no longer reads.
    events: dict[str, str]


def fold_constants(network: Network, kept: Collection[str]) -> Folded:
    """Folds the variables without parents that are certain, and not among `kept`.

    An entry with a parameter is never certain. A gate that is settled loses all its
    arcs, so `ancestral` afterwards leaves out what can no longer matter.
    """
    variables = network.variables
    events = {
        name: state
        for name, variable in variables.items()
        if name not in kept and (state := _certain_state(variable))
    }
    if not events or network.origins:
        return Folded(network, {})
    known, changed = dict(events), []
    parents = {name: gate.parents for name, gate in network.gates.items()}
    for name in graphlib.TopologicalSorter(parents).static_order():
        gate = network.gates.get(name)
        if gate and gate.at_least and any(p in known for p in gate.parents):
            changed.append(_given(gate, gate.at_least, known))
            if state := _certain_state(changed[-1]):
                known[name] = state
    read = {parent for gate in changed for parent in parents[gate.name]}
    folded = {name: state for name, state in events.items() if name in read}
    return Folded(with_variables(network, changed), folded)


def folded_part(network: Network, kept: Collection[str]) -> Network:
    """What these variables still need once the constants are folded."""
    return needed_part(fold_constants(needed_part(network, kept), kept).network, kept)


def _certain_state(variable: Variable) -> str | None:
    if variable.parents or variable.parameters or variable.is_decision:
        return None
    possible = [s for s, entry in zip(variable.states, variable.rows[0]) if entry]
    return possible[0] if len(possible) == 1 else None


def _given(gate: GateVariable, at_least: int, known: Mapping[str, str]) -> Variable:
    at_least -= sum(known.get(parent) == state for parent, state in gate.causes)
    free = {p: s for p, s in zip(gate.parents, gate.parent_states) if p not in known}
    if not 0 < at_least <= len(free):
        row = certain_row(0 if at_least <= 0 else 1, 2)
        return gate.with_table((), (), (row,))
    causes = tuple(cause for cause in gate.causes if cause.parent in free)
    return dataclasses.replace(
        gate,
        parents=tuple(free),
        parent_states=tuple(free.values()),
        rows=gate.rows[: len(causes)],
        causes=causes,
        at_least=at_least,
    )

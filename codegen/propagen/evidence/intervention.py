"""Setting variables from outside, as `--do` does."""

import dataclasses
from collections.abc import Collection, Iterator

from propagen.evidence.text import GivenFindings, given_states
from propagen.network.model import Network
from propagen.network.parts import Variable, certain_row
from propagen.network.replacing import with_variables


def intervened(network: Network, do: GivenFindings | None) -> Network:
    """The parents of each of these variables no longer bear on it.

    A decision that is set is no longer open. The others know all that they knew.
    """
    states = given_states(network, do, "do")
    if not states:
        return network
    fixed = [_set_to(network.variables[name], state) for name, state in states.items()]
    return with_variables(network, [*fixed, *_reminded(network, states)])


def _set_to(variable: Variable, state: str) -> Variable:
    row = certain_row(variable.states.index(state), len(variable.states))
    return dataclasses.replace(variable.with_table((), (), (row,)), is_set=True)


def _reminded(network: Network, fixed: Collection[str]) -> Iterator[Variable]:
    """The open decisions, told outright what they remembered by way of a cut arc."""
    for name in network.decisions:
        if name in fixed:
            continue
        decision = network.variables[name]
        before = _since_last_decisions(network, decision, fixed)
        if not any(one.name in fixed for one in before):
            continue
        knows = list(decision.knows)
        for one in before:
            if one.is_decision:
                knows += one.knows if one.name in fixed else [one.name]
        yield dataclasses.replace(decision, knows=tuple(dict.fromkeys(knows)))


def _since_last_decisions(
    network: Network, decision: Variable, fixed: Collection[str]
) -> list[Variable]:
    """Its ancestors, back to the nearest decisions that stay open."""
    found = [network.variables[name] for name in decision.knows]
    seen = set(decision.knows)
    for variable in found:
        if variable.is_decision and variable.name not in fixed:
            continue
        new = [name for name in variable.predecessors if name not in seen]
        seen.update(new)
        found.extend(network.variables[name] for name in new)
    return found

"""The network that is left to plan once some findings are known to hold."""

import dataclasses
import itertools
import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from propagen.errors import InputError
from propagen.network.gates import GateVariable
from propagen.network.model import Network
from propagen.network.narrowing import limiting_entries
from propagen.network.parts import Variable
from propagen.network.replacing import with_variables
from propagen.planner.reduction import Impossible, NamedArray, Reduction

# A state, or several of which one holds.
Findings = Mapping[str, str | Collection[str]]


class ImpossibleFindings(InputError):
    """They have probability zero."""


class Reduced(NamedTuple):
    """Under the findings and the `implied` ones, `network` weighs every joint state as
    the original does under the findings. It has all variables and all their states.
    """

    network: Network
    implied: dict[str, str]


def after_findings(
    network: Network, findings: Findings, entries_move: bool = False
) -> Reduced:
    """Drops the arcs out of variables with one possible state, and those that then make
    no difference. Gates keep theirs unless they come unfolded, and so do tables whose
    rows limit the values of parameters.

    If `entries_move`, nothing is concluded from zeros or from equal rows.
    """
    found = {n: state for n, state in findings.items() if isinstance(state, str)}
    # Whether an answer depends on an open decision is read from the arcs.
    trusted = not entries_move and found.keys() >= set(network.decisions)
    known = _certain_states(network, findings) if trusted else found
    limits, changed = limiting_entries(network), {}
    for name, variable in network.variables.items():
        if isinstance(variable, GateVariable):
            continue
        changed[name] = _sliced(variable, {} if limits.get(name) else known)
        if trusted and changed[name].parents != variable.parents:
            changed[name] = _without_idle_parents(changed[name])
    implied = {
        name: state
        for name, state in known.items()
        if name not in found and not _is_bound_to(changed.get(name), state)
    }
    return Reduced(with_variables(network, changed.values()), implied)


def allowed_positions(network: Network, findings: Findings) -> dict[str, list[int]]:
    allowed = {}
    for name, found in findings.items():
        states = [found] if isinstance(found, str) else found
        known = network.variables[name].states
        allowed[name] = [at for at, state in enumerate(known) if state in states]
    return allowed


def impossible(
    findings: Findings, weighted: Collection[str] = ()
) -> ImpossibleFindings:
    told = [
        f"{name}={found if isinstance(found, str) else '|'.join(found)}"
        for name, found in findings.items()
    ]
    told += [f"the weights of {name}" for name in weighted]
    listed = ", ".join(told[:20]) + (", ..." if len(told) > 20 else "")
    return ImpossibleFindings(f"the evidence has probability zero: {listed}")


def table_shape(variable: Variable) -> tuple[int, ...]:
    return (*map(len, variable.parent_states), len(variable.states))


def _certain_states(network: Network, findings: Findings) -> dict[str, str]:
    factors = map(support, network.unfolded().variables.values())
    try:
        left = Reduction(factors, allowed_positions(network, findings)).states
    except Impossible:
        raise impossible(findings) from None
    return {
        name: variable.states[left[name][0]]
        for name, variable in network.variables.items()
        if len(left[name]) == 1
    }


def support(variable: Variable) -> NamedArray:
    """1 for each entry that is not zero. One with a parameter never is."""
    flags = map(bool, itertools.chain.from_iterable(variable.rows))
    values = np.fromiter(flags, float).reshape(table_shape(variable))
    return NamedArray((*variable.parents, variable.name), values)


def _sliced(variable: Variable, known: Mapping[str, str]) -> Variable:
    """With only the rows that agree with what is known."""
    for parent in filter(known.__contains__, variable.parents):
        at = variable.parents.index(parent)
        run = math.prod(map(len, variable.parent_states[at + 1 :]))
        states = variable.parent_states[at]
        agrees = [state == known[parent] for state in states for _ in range(run)]
        parents, all_states = variable.parents, variable.parent_states
        variable = dataclasses.replace(
            variable,
            parents=parents[:at] + parents[at + 1 :],
            parent_states=all_states[:at] + all_states[at + 1 :],
            rows=tuple(itertools.compress(variable.rows, itertools.cycle(agrees))),
        )
    # Such a row stays out of reach under the findings, but no longer without them.
    if variable.undefined:
        return dataclasses.replace(variable, undefined=frozenset())
    return variable


def _without_idle_parents(variable: Variable) -> Variable:
    for parent, states in zip(variable.parents, variable.parent_states):
        first, *others = (_sliced(variable, {parent: state}) for state in states)
        if all(other.rows == first.rows for other in others):
            variable = first
    return variable


def _is_bound_to(variable: Variable | None, state: str) -> bool:
    """Whether its own table says so, and no finding need."""
    if variable is None:
        return False
    others = [one != state for one in variable.states]
    return not any(any(itertools.compress(row, others)) for row in variable.rows)

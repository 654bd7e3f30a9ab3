"""Networks as pgmpy's and pyAgrum's models. Parameters take their values."""

import importlib
from typing import Any

from propagen.errors import InputError
from propagen.network.model import Network
from propagen.network.parts import Variable, map_rows, probabilities
from propagen.notes import note
from propagen.text.names import abridged
from propagen.writers.tables import (
    first_parent_fastest,
    numeric_utilities,
    numeric_variables,
    with_whole_utilities,
)


def to_pgmpy(network: Network) -> Any:
    """A `DiscreteBayesianNetwork`, with gates as tables."""
    if network.decisions:
        raise InputError(
            f"pgmpy has no decisions, and would average over {network.decisions[0]!r}; "
            "put a Node in its place"
        )
    if network.utilities:
        names = abridged(tuple(network.utilities), 5)
        note(f"pgmpy has no utilities, so they are left out: {names}")
    variables = numeric_variables(network.without_utilities())
    _note_bounds(variables)
    model = importlib.import_module("pgmpy.models").DiscreteBayesianNetwork()
    table_of = importlib.import_module("pgmpy.factors.discrete").TabularCPD
    model.name = network.name
    model.add_nodes_from(variable.name for variable in variables)
    for variable in variables:
        name, parents = variable.name, list(variable.parents)
        model.add_edges_from((parent, name) for parent in parents)
        states = zip([name, *parents], [variable.states, *variable.parent_states])
        model.add_cpds(
            table_of(
                name,
                len(variable.states),
                list(map(list, zip(*_float_rows(variable)))),
                evidence=parents or None,
                evidence_card=list(map(len, variable.parent_states)) or None,
                state_names={member: list(labels) for member, labels in states},
            )
        )
    return model


def to_pyagrum(network: Network) -> Any:
    """A `BayesNet`, or an `InfluenceDiagram` if need be. Titles become descriptions."""
    network = with_whole_utilities(network)
    variables = numeric_variables(network)
    _note_bounds(variables)
    gum = importlib.import_module("pyagrum")
    if network.decisions or network.utilities:
        model = gum.InfluenceDiagram()
        add_chance = model.addChanceNode
    else:
        model = gum.BayesNet(network.name)
        add_chance = model.add
    for variable in variables:
        name = variable.name
        add = model.addDecisionNode if variable.is_decision else add_chance
        add(gum.LabelizedVariable(name, variable.title, list(variable.states)))
        for parent in variable.predecessors:
            model.addArc(parent, name)
        if not variable.is_decision:
            rows = first_parent_fastest(_float_rows(variable), variable.parent_states)
            model.cpt(name).fillWith([entry for row in rows for entry in row])
    for utility in numeric_utilities(network):
        model.addUtilityNode(gum.LabelizedVariable(utility.name, utility.title, 1))
        for parent in utility.parents:
            model.addArc(parent, utility.name)
        entries = first_parent_fastest(utility.entries, utility.parent_states)
        model.utility(utility.name).fillWith(list(map(float, entries)))
    return model


def _note_bounds(variables: list[Variable]) -> None:
    if names := tuple(v.name for v in variables if v.intervals):
        note(f"the bounds of states are left out: {abridged(names, 5)}")


def _float_rows(variable: Variable) -> list[list[float]]:
    return map_rows(lambda row: list(map(float, probabilities(row))), variable.rows)

"""Networks from pgmpy's and pyAgrum's models. Neither library is imported."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from propagen.errors import InputError
from propagen.network.declarations import Declaration
from propagen.network.gates import NoisyOr
from propagen.network.model import Network
from propagen.network.parts import Decision, Labels, LeftOutUtility, Node, Utility
from propagen.network.slices import SliceNode, check_slices
from propagen.network.validation import check_network_size, check_table_size
from propagen.notes import note
from propagen.readers.agrum_gates import gate_in
from propagen.readers.pgmpy_tables import (
    own_states,
    parent_labels,
    refuse_careless_copy,
    tables_by_node,
)
from propagen.readers.refusals import NOT_DYNAMIC, utilities_left_out


def from_pgmpy(
    model: Any, normalize: bool = False, slices: int | None = None
) -> Network:
    """Convert a `DiscreteBayesianNetwork`. Names and states become text.

    A `DynamicBayesianNetwork` is unrolled to `slices`, by default its own two.
    """
    if not hasattr(model, "get_cpds"):
        raise _wrong_type("pgmpy DiscreteBayesianNetwork", model)
    if slices is not None:
        check_slices(slices)
    if hasattr(model, "get_inter_edges"):
        nodes = _unrolled(model, slices or 2)
    elif slices:
        raise InputError(NOT_DYNAMIC)
    else:
        cpds = tables_by_node(model.get_cpds())
        states = {str(node): own_states(_table(cpds, node)) for node in model.nodes()}
        nodes = []
        for node in model.nodes():
            parents = map(str, _pgmpy_parents(model, cpds[node]))
            nodes.append(_pgmpy_node(cpds[node], str(node), list(parents), states))
    return Network(nodes, name=str(model.name), normalize=normalize)


def _unrolled(model: Any, slices: int) -> list[Declaration]:
    """A node is `(name, 0)` or `(name, 1)`, and one table may serve for both."""
    cpds = {tuple(node): cpd for node, cpd in tables_by_node(model.cpds).items()}
    names = list(dict.fromkeys(node[0] for node in model.nodes()))
    check_network_size(len(names) * slices, 0, None)
    for name in names:
        refuse_careless_copy(cpds.get((name, 0)), cpds.get((name, 1)))
    tables = {}
    for name, index in itertools.product(names, range(slices)):
        node = name, min(index, 1)
        looks_back = (name, 1) in model and any(
            parent[1] == 0 for parent in model.predecessors((name, 1))
        )
        if node not in cpds and not looks_back:
            node = name, 1 - node[1]
        cpd = _table(cpds, node)
        shift = index - node[1]
        parents = [f"{p[0]}_{p[1] + shift}" for p in _pgmpy_parents(model, cpd)]
        tables[f"{name}_{index}"] = cpd, parents
    states = {name: own_states(cpd) for name, (cpd, _) in tables.items()}
    return [
        _pgmpy_node(cpd, name, parents, states)
        for name, (cpd, parents) in tables.items()
    ]


def _table(cpds: Mapping[Any, Any], node: Any) -> Any:
    if node not in cpds:
        raise InputError(f"{node!r} has no table")
    return cpds[node]


def _pgmpy_parents(model: Any, cpd: Any) -> list[Any]:
    parents: list[Any] = cpd.variables[1:]
    _check_parents(cpd.variable, parents, model.predecessors(cpd.variable))
    return parents


def _check_parents(name: Any, in_table: Iterable[Any], in_graph: Iterable[Any]) -> None:
    if set(in_table) != set(in_graph):
        raise InputError(f"the table of '{name}' and the graph differ in its parents")


def _pgmpy_node(
    cpd: Any, name: str, parents: Sequence[str], states: Mapping[str, Labels]
) -> Declaration:
    labels = parent_labels(cpd, name, {parent: states[parent] for parent in parents})
    if _is_noisy_or(cpd):
        causes = [(parent, own[0]) for parent, own in zip(parents, labels)]
        strengths = dict(zip(causes, cpd.prob_values.tolist()))
        return NoisyOr(name, own_states(cpd), strengths)
    table = _labelled(labels, cpd.get_values().T.tolist())
    return Node(name, own_states(cpd), table, parents)


def _is_noisy_or(cpd: Any) -> bool:
    """A NoisyORCPD keeps its strengths even after its table has been changed."""
    strengths, parents = getattr(cpd, "prob_values", ()), cpd.variables[1:]
    if not parents or len(strengths) != len(parents):
        return False
    fresh = type(cpd)(cpd.variable, strengths, parents)
    return bool(fresh.values.tolist() == cpd.values.tolist())


def from_pyagrum(bn: Any, normalize: bool = False) -> Network:
    """Convert a `BayesNet`, or an `InfluenceDiagram`."""
    if not hasattr(bn, "cpt"):
        raise _wrong_type("pyAgrum BayesNet", bn)
    names = {node: bn.variable(node).name() for node in sorted(bn.nodes())}
    nodes: list[SliceNode] = []
    for node, name in names.items():
        parents = [names[parent] for parent in sorted(bn.parents(node))]
        if not hasattr(bn, "isChanceNode") or bn.isChanceNode(node):
            _check_parents(name, set(bn.cpt(node).names) - {name}, parents)
            nodes.append(_agrum_node(bn, name))
        elif bn.isDecisionNode(node):
            nodes.append(Decision(name, bn.variable(node).labels(), knows=parents))
        else:
            nodes.append(_agrum_utility(bn, name))
    title = bn.property("name") if "name" in getattr(bn, "properties", list)() else ""
    network = Network(nodes, name=title, normalize=normalize)
    if network.left_out_utilities:
        note(utilities_left_out(network.left_out_utilities))
    if turned := [node.name for node in nodes if isinstance(node, NoisyOr)]:
        listed = ", ".join(map(repr, turned))
        note(
            f"a noisy-OR lists its effect first, so the states swap places in {listed}"
        )
    return network


def _agrum_node(bn: Any, name: str) -> Declaration:
    cpt = bn.cpt(name)
    parents = {other: tuple(bn.variable(other).labels()) for other in cpt.names}
    states = parents.pop(name)
    if gate := gate_in(cpt, name, states, parents):
        return gate
    check_table_size(name, map(len, [states, *parents.values()]), None)
    # A tensor's first variable changes fastest.
    array = cpt.reorganize([name, *reversed(parents)]).toarray()
    table = _labelled(parents.values(), array.reshape(-1, len(states)).tolist())
    return Node(name, states, table, list(parents))


def _agrum_utility(diagram: Any, name: str) -> Utility | LeftOutUtility:
    tensor = diagram.utility(name)
    parents = [other for other in tensor.names if other != name]
    entries = tensor.reorganize([name, *reversed(parents)]).toarray().flatten().tolist()
    if not all(map(math.isfinite, entries)):
        return LeftOutUtility(name, "it holds an entry that is not a finite number")
    return Utility(name, entries, parents)


def _labelled(
    parent_states: Iterable[Labels], rows: list[list[float]]
) -> dict[Labels, list[float] | None]:
    """By label, since a table may list a parent's states in an order of its own.

    Fitting to data leaves NaN throughout a row that no case reached.
    """
    defined = (None if all(map(math.isnan, row)) else row for row in rows)
    return dict(zip(itertools.product(*parent_states), defined))


def _wrong_type(expected: str, given: Any) -> InputError:
    return InputError(f"expected a {expected}, not a {type(given).__name__}")

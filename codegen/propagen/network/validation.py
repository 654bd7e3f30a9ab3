"""The one validation that every network passes, whatever its source."""

import dataclasses
import decimal
import graphlib
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from propagen import limits
from propagen.errors import InputError, Place
from propagen.expressions.entries import EXACT_SUMS
from propagen.network.declarations import Declaration, declaration_of
from propagen.network.gate_validation import validate_gate
from propagen.network.gates import GateVariable
from propagen.network.parts import (
    Decision,
    Labels,
    Node,
    Parameter,
    T,
    Utility,
    Variable,
    is_list,
    label_of,
    uniform_row,
)
from propagen.network.reachability import reachable_undefined_row
from propagen.network.readings import intervals_in
from propagen.network.rows import RowChecker
from propagen.network.tables import place_of_row, validate_table
from propagen.network.unfolding import Unfolding, unfolded_entries
from propagen.notes import note
from propagen.runtime import unknown_name


def validate_nodes(
    given: Sequence[Declaration | Variable],
    parameters: Mapping[str, Parameter],
    normalize: bool,
) -> dict[str, Variable]:
    """The variables, sorted by name so that the order of a file does not matter."""
    if not given:
        raise InputError("the network has no variables")
    nodes = list(map(declaration_of, knowing_only_these(given)))
    check_network_size(len(nodes), 0, nodes[-1].place)
    states = _validate_states(nodes)
    entries = _validate_families([n for n in nodes if isinstance(n, Node)], states)
    checker = RowChecker(parameters, normalize)
    # The rows of another network's variable stand for their shares, whatever their sum.
    rechecker = RowChecker(parameters, normalize=True)
    variables = {}
    inexact: list[tuple[Declaration, Labels]] = []
    with decimal.localcontext(EXACT_SUMS):
        for item, node in zip(given, nodes):
            variable, adjusted = _validate_node(
                node, states, rechecker if isinstance(item, Variable) else checker
            )
            if isinstance(item, Variable) and item.is_set:
                variable = dataclasses.replace(variable, is_set=True)
            variables[node.name] = _described(variable, node)
            inexact += [(node, labels) for labels in adjusted]
            if isinstance(variable, GateVariable):
                entries += _check_gate_size(variable, node.place)
                check_network_size(len(nodes), entries, node.place)
    _refuse_cycles(variables, nodes)
    variables = dict(sorted(variables.items()))
    check_undefined_rows(variables, nodes)
    if inexact:
        node, labels = inexact[0]
        _note_inexact(node, variables[node.name], labels, others=len(inexact) - 1)
    return variables


def knowing_only_these(nodes: Sequence[T]) -> list[T]:
    """In a part of a network, no decision knows a variable that is gone."""
    decisions = [n for n in nodes if isinstance(n, Variable) and n.knows]
    if not decisions:
        return list(nodes)
    names = {label_of(n.name) for n in nodes if isinstance(n, Declaration | Variable)}
    narrowed: dict[int, Any] = {
        id(one): dataclasses.replace(
            one, knows=tuple(name for name in one.knows if name in names)
        )
        for one in decisions
    }
    return [narrowed.get(id(node), node) for node in nodes]


def check_undefined_rows(
    variables: Mapping[str, Variable], nodes: Iterable[Declaration] = ()
) -> None:
    if not any(variable.undefined for variable in variables.values()):
        return
    if found := reachable_undefined_row(Unfolding(variables).variables):
        variable, labels = found
        places = (_place(n, variable, labels) for n in nodes if n.name == variable.name)
        raise InputError(
            f"{variable.row_name(labels)} is undefined, but may be needed; "
            "give the row its probabilities",
            next(places, None),
        )


def check_table_size(name: str, sizes: Iterable[int], place: Place | None) -> int:
    """The entries in a table over variables of these sizes, if they are not too many."""
    count = math.prod(sizes)
    if count > limits.MAX_TABLE_ENTRIES:
        cause = f"the table of {name!r} has over {limits.MAX_TABLE_ENTRIES:,} entries"
        raise InputError(cause, place)
    return count


def check_network_size(variables: int, entries: int, place: Place | None) -> None:
    if variables > limits.MAX_VARIABLES:
        cause = f"a network may have at most {limits.MAX_VARIABLES:,} variables"
        raise InputError(cause, place)
    if entries > limits.MAX_NETWORK_ENTRIES:
        cause = f"the tables have over {limits.MAX_NETWORK_ENTRIES:,} entries"
        raise InputError(cause, place)


def _check_gate_size(gate: GateVariable, place: Place | None) -> int:
    entries = unfolded_entries(gate)
    if entries > limits.MAX_NETWORK_ENTRIES:
        raise InputError(
            f"the gate {gate.name!r} would need tables of over "
            f"{limits.MAX_NETWORK_ENTRIES:,} entries",
            place,
        )
    return entries


def _validate_states(nodes: Sequence[Declaration]) -> dict[str, Labels]:
    states: dict[str, Labels] = {}
    for node in nodes:
        if not isinstance(node.name, str) or not node.name.strip():
            raise InputError(f"{node.name!r} cannot name a variable", node.place)
        if node.name in states:
            raise InputError(f"variable {node.name!r} is declared twice", node.place)
        if not is_list(node.states) or not len(node.states):
            raise InputError(f"{node.name!r} needs a list of states", node.place)
        labels = states[node.name] = tuple(map(label_of, node.states))
        if not all(map(str.strip, labels)):
            raise InputError(f"{node.name!r} has a state with no name", node.place)
        _refuse_repeats(node, "state", labels)
    return states


def _validate_families(nodes: Sequence[Node], states: Mapping[str, Labels]) -> int:
    """Checks parents, and sizes before any table is built. Returns the total size."""
    entries = 0
    for node in nodes:
        check_parents(node, states)
        sizes = (len(states[name]) for name in (*node.parents, node.name))
        entries += check_table_size(node.name, sizes, node.place)
        check_network_size(len(states), entries, node.place)
    return entries


def check_parents(node: Node | Utility, states: Mapping[str, Labels]) -> None:
    if not _is_list_of_names(node.parents):
        cause = f"the parents of {node.name!r} must be a list of names"
        raise InputError(cause, node.place)
    for parent in node.parents:
        if parent not in states:
            cause = unknown_name("parent", parent, states, node.name)
            raise InputError(cause, node.place)
    _refuse_repeats(node, "parent", node.parents)


def _validate_decision(node: Decision, states: Mapping[str, Labels]) -> Variable:
    if not _is_list_of_names(node.knows):
        cause = f"what {node.name!r} knows must be a list of names"
        raise InputError(cause, node.place)
    for name in node.knows:
        if name not in states:
            cause = unknown_name("variable", name, states)
            raise InputError(f"in what {node.name!r} knows: {cause}", node.place)
    own = states[node.name]
    rows = (uniform_row(len(own)),)
    knows = tuple(dict.fromkeys(node.knows))
    return Variable(node.name, own, (), (), rows, is_decision=True, knows=knows)


def _is_list_of_names(value: Any) -> bool:
    return is_list(value) and all(isinstance(name, str) for name in value)


def _validate_node(
    node: Declaration, states: Mapping[str, Labels], checker: RowChecker
) -> tuple[Variable, list[Labels]]:
    if isinstance(node, Node):
        return validate_table(node, states, checker)
    if isinstance(node, Decision):
        return _validate_decision(node, states), []
    return validate_gate(node, states, checker)


def _described(variable: Variable, node: Declaration) -> Variable:
    """With what the node says of how to read and show it."""
    intervals, state_titles = _intervals(node), _state_titles(node, variable.states)
    title = label_of(node.title or "")
    if not title.strip() or title == variable.name:
        title = ""
    if not (intervals or title or state_titles):
        return variable
    return dataclasses.replace(
        variable, intervals=intervals, title=title, state_titles=state_titles
    )


def _state_titles(node: Declaration, states: Labels) -> Labels:
    given = node.state_titles
    if not is_list(given) or len(given) not in (0, len(states)):
        raise InputError(f"{node.name!r} needs a title for each state", node.place)
    titles = tuple(label_of(title or state) for title, state in zip(given, states))
    return () if titles == states else titles


def _intervals(node: Declaration) -> Labels:
    given = tuple(map(str, node.intervals)) if is_list(node.intervals) else None
    if given == ():
        return ()
    if not given or len(given) != len(node.states) or not intervals_in(given):
        raise InputError(
            f"{node.name!r} needs an interval such as [0, 40) for each state, and no "
            "two may overlap",
            node.place,
        )
    return intervals_in(given)


def _refuse_cycles(
    variables: Mapping[str, Variable], nodes: Sequence[Declaration]
) -> None:
    parents = {name: variable.predecessors for name, variable in variables.items()}
    try:
        graphlib.TopologicalSorter(parents).prepare()
    except graphlib.CycleError as error:
        cycle = error.args[1]
        place = next(node.place for node in nodes if node.name == cycle[0])
        cause = f"the arcs form a cycle: {' -> '.join(cycle)}"
        raise InputError(cause, place) from None


def _refuse_repeats(
    node: Declaration | Utility, kind: str, names: Sequence[str]
) -> None:
    if len(set(names)) < len(names):
        repeated = Counter(names).most_common(1)[0][0]
        raise InputError(f"{node.name!r} has the {kind} {repeated!r} twice", node.place)


def _note_inexact(
    node: Declaration, variable: Variable, labels: Labels, others: int
) -> None:
    place = _place(node, variable, labels)
    where = f"{place}: " if place else ""
    more = f", as were {others} more rows" if others else ""
    row_name = variable.row_name(labels)
    note(f"{where}{row_name} does not quite sum to 1 and was adjusted{more}")


def _place(node: Declaration, variable: Variable, labels: Labels) -> Place | None:
    return (
        place_of_row(node, variable, labels) if isinstance(node, Node) else node.place
    )

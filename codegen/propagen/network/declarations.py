"""All that may stand in a network's list of nodes."""

import dataclasses
from typing import Any

from propagen.errors import InputError
from propagen.network.gates import LEAK, DeclaredGate, Gate, GateVariable, NoisyMax
from propagen.network.parts import Decision, Node, Variable, is_list, label_of

Declaration = Node | Decision | DeclaredGate


def declaration_of(item: Any) -> Declaration:
    """With names as plain text. Another network's variable is declared anew."""
    if isinstance(item, Variable):
        return dataclasses.replace(
            _declared(item),
            intervals=item.intervals,
            title=item.title,
            state_titles=item.state_titles,
        )
    if not isinstance(item, Declaration):
        raise InputError(f"expected a Node, not {item!r}")
    named: Declaration = dataclasses.replace(item, name=_plain(item.name))
    if isinstance(named, Node) and is_list(named.parents):
        return dataclasses.replace(named, parents=list(map(_plain, named.parents)))
    if isinstance(named, Decision) and is_list(named.knows):
        return dataclasses.replace(named, knows=list(map(_plain, named.knows)))
    return named


def _plain(name: Any) -> Any:
    """What is no name at all is left for validation to refuse."""
    return label_of(name) if isinstance(name, str) else name


def _declared(variable: Variable) -> Declaration:
    if variable.is_decision:
        return Decision(variable.name, variable.states, knows=variable.knows)
    if isinstance(variable, GateVariable):
        return _declared_gate(variable)
    table: Any = variable.rows
    if variable.undefined:
        table = dict(variable.labelled_rows()) | dict.fromkeys(variable.undefined)
    return Node(variable.name, variable.states, table, variable.parents)


def _declared_gate(gate: GateVariable) -> DeclaredGate:
    if gate.at_least:
        return Gate(gate.name, gate.states, gate.causes, gate.at_least)
    rows = dict(gate.labelled_rows())
    leak = rows.pop(LEAK)
    return NoisyMax(gate.name, gate.states, rows, leak)

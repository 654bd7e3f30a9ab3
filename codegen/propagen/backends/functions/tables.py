"""A question's tables as labelled rows, in any language's spelling of entries."""

import itertools
from typing import NamedTuple

from propagen.backends.functions.names import label
from propagen.circuit.expressions import Entries
from propagen.circuit.question import Array
from propagen.expressions.entries import Row
from propagen.expressions.tree import Expression, names_in
from propagen.network.gates import GateVariable
from propagen.network.model import Network
from propagen.network.parts import Variable, map_rows
from propagen.network.unfolding import Link


class LabelledRow(NamedTuple):
    entries: list[Expression]
    # The parents' states.
    labels: str


class Table(NamedTuple):
    array: Array
    title: str
    rows: list[LabelledRow]
    # The parameters and derived values that its entries name.
    arguments: list[str]
    # It only spells out a gate's rule, in zeros and ones.
    is_logic: bool


def table(
    array: Array, variable: Variable, network: Network, entries: Entries
) -> Table:
    arguments: set[str] = set()

    def spelt(row: Row) -> list[Expression]:
        expressions = entries.row(row)
        if variable.parameters:
            arguments.update(*map(names_in, expressions))
        return expressions

    parent_labels = [map(label, states) for states in variable.parent_states]
    labels = map(", ".join, itertools.product(*parent_labels))
    rows = list(map(LabelledRow, map_rows(spelt, variable.rows), labels))

    origin = network.origins.get(variable.name)
    is_logic = origin is not None
    given = " | " + ", ".join(map(label, variable.parents)) if variable.parents else ""
    subject = f"P({label(variable.name)}{given})"
    if isinstance(origin, Link) and not network.gates[origin.gate].at_least:
        cause = "the leak" if origin.parent is None else label(origin.parent)
        subject, is_logic = f"{label(origin.gate)}, by {cause} alone", False
    title = f"{subject}: {', '.join(map(label, variable.states))}"
    return Table(array, title, rows, sorted(arguments), is_logic)


def gate_rule(gate: GateVariable) -> str:
    name = label(gate.name)
    if not gate.at_least:
        return (
            f"{name} is a {gate.kind}: it takes the earliest state that a cause gives."
        )
    causes = ", ".join(
        f"{label(parent)}={label(state)}" for parent, state in gate.causes
    )
    return f"{name}={label(gate.states[0])} takes at least {gate.at_least} of {causes}."

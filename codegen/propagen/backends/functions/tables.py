"""A question's tables as labelled rows, in any language's spelling of entries."""

import itertools
from typing import NamedTuple

from propagen.backends.functions.names import label
from propagen.circuit.entries import EntrySpeller
from propagen.circuit.question import CircuitArray
from propagen.expressions.entries import Row, written_text
from propagen.expressions.tree import Expression, names_in
from propagen.network.gates import GateVariable
from propagen.network.model import Network
from propagen.network.parts import map_rows
from propagen.network.unfolding import Link


class LabelledRow(NamedTuple):
    entries: list[Expression]
    # The parents' states, and the row as written if it is computed in another form.
    comment: str


class PrintedTable(NamedTuple):
    array: CircuitArray
    title: str
    rows: list[LabelledRow]
    # The distinct entries that have parameters.
    formulas: list[Expression]
    # The parameters and derived values that those name.
    arguments: list[str]


def table(array: CircuitArray, network: Network, entries: EntrySpeller) -> PrintedTable:
    variable = array.variable
    assert variable
    formulas: dict[Expression, None] = {}

    def spelt(row: Row) -> tuple[list[Expression], str]:
        expressions = entries.row(row)
        if not variable.parameters:
            return expressions, ""
        formulas.update(dict.fromkeys(filter(names_in, expressions)))
        texts = list(map(written_text, row))
        is_respelt = not entries.respelt.isdisjoint(texts)
        return expressions, f"written as {', '.join(texts)}" if is_respelt else ""

    parent_labels = [map(label, states) for states in variable.parent_states]
    labels = map(", ".join, itertools.product(*parent_labels))
    rows = [
        LabelledRow(expressions, "; ".join(filter(None, [states, written])))
        for (expressions, written), states in zip(
            map_rows(spelt, variable.rows), labels
        )
    ]

    origin = network.origins.get(variable.name)
    given = " | " + ", ".join(map(label, variable.parents)) if variable.parents else ""
    subject = f"P({label(variable.name)}{given})"
    if isinstance(origin, Link):
        cause = "the leak" if origin.parent is None else label(origin.parent)
        subject = f"{label(origin.gate)}, by {cause} alone"
    elif origin:
        subject = f"P({label(variable.name)})"
    title = f"{subject}: {', '.join(map(label, variable.states))}"
    arguments = sorted({name for formula in formulas for name in names_in(formula)})
    return PrintedTable(array, title, rows, list(formulas), arguments)


def gate_rule(gate: GateVariable) -> str:
    """A cause whose effect is certain has no table, and so the rule states it."""
    name = label(gate.name)
    causes = [f"{label(parent)}={label(state)}" for parent, state in gate.causes]
    if gate.at_least:
        head = f"{name}={label(gate.states[0])}"
        return f"{head} takes at least {gate.at_least} of {', '.join(causes)}."
    effects = []
    for cause, row in zip([*causes, "a leak"], gate.rows):
        possible = [state for state, entry in zip(gate.states, row) if entry]
        if len(possible) > 1:
            effects.append(cause)
        elif possible[0] != gate.states[-1]:
            effects.append(f"{cause} (surely {label(possible[0])})")
    return f"{name} is a {gate.kind} of {', '.join(effects) or 'nothing'}."

"""What a table or a gate says, apart from the order of its parents, rows and states."""

from typing import NamedTuple

from propagen.expressions.entries import Entry, Row, written_text
from propagen.network.gates import GateVariable
from propagen.network.parts import UtilityTable, Variable, probabilities

# The parents' states, sorted by name. For a gate, one cause, or nothing for the leak.
ParentStates = tuple[tuple[str, str], ...]


class RowByState(NamedTuple):
    states: tuple[str, ...]
    entries: Row

    def says_the_same(self, other: "RowByState") -> bool:
        if self == other:
            return True
        own, others = (
            dict(zip(r.states, probabilities(r.entries))) for r in (self, other)
        )
        return own == others

    def texts(self) -> dict[str, str]:
        return dict(zip(self.states, map(written_text, self.entries)))


def kind_of(variable: Variable) -> str:
    """A gate's states are named, because their order is part of its meaning."""
    if not isinstance(variable, GateVariable):
        return "decision" if variable.is_decision else "table"
    if variable.at_least:
        return f"{variable.states[0]} with at least {variable.at_least}"
    return f"{variable.kind} for {' over '.join(variable.states[:-1])}"


def table_rows(variable: Variable) -> dict[ParentStates, RowByState]:
    if isinstance(variable, GateVariable) or variable.is_decision:
        return {}
    return {
        tuple(sorted(zip(variable.parents, labels))): RowByState(variable.states, row)
        for labels, row in variable.labelled_rows()
    }


def gate_rows(variable: Variable) -> dict[ParentStates, RowByState]:
    if not isinstance(variable, GateVariable):
        return {}
    labels: list[ParentStates] = [*((cause,) for cause in variable.causes), ()]
    return {
        g: RowByState(variable.states, row) for g, row in zip(labels, variable.rows)
    }


def utility_entries(utility: UtilityTable) -> dict[ParentStates, Entry]:
    return {
        tuple(sorted(zip(utility.parents, labels))): entry
        for labels, entry in utility.labelled_entries()
    }


def differing(
    old: dict[ParentStates, RowByState], new: dict[ParentStates, RowByState]
) -> list[ParentStates]:
    return [
        given
        for given in old | new
        if not (given in old and given in new and old[given].says_the_same(new[given]))
    ]


def same_table(old: Variable, new: Variable) -> bool:
    def outline(variable: Variable) -> tuple[str, set[str], set[str]]:
        return kind_of(variable), set(variable.states), set(variable.parents)

    return outline(old) == outline(new) and not any(
        differing(rows(old), rows(new)) for rows in (table_rows, gate_rows)
    )

"""Turns entries of an ordinary table into parameters."""

import dataclasses
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from propagen import limits
from propagen.errors import InputError
from propagen.expressions.arithmetic import minus, times
from propagen.expressions.entries import Row, to_entry
from propagen.identifiers import UniqueNames
from propagen.network.computing import value_at_defaults
from propagen.network.gates import LEAK, GateVariable
from propagen.network.parameters import validate_parameter, with_changes
from propagen.network.parts import Parameter, Variable, probabilities
from propagen.network.references import parse_entry
from propagen.runtime import Formula, symbol


def declare(
    variables: Mapping[str, Variable],
    parameters: Mapping[str, Parameter],
    name: str,
    reference: str,
    interval: tuple[Any, Any] | None,
) -> tuple[Variable, dict[str, Parameter]]:
    """The changed variable, and all parameters with the new ones among them."""
    validate_parameter(name)
    if table := _gate_as_table(variables, reference):
        variables = {**variables, table.name: table}
    variable, entry = parse_entry(reference, variables)
    _check_has_probabilities(variable)
    declared: list[Parameter] = []
    rows = dict(variable.labelled_rows())

    def add(new_name: str, value: Any) -> Formula:
        old = parameters.get(new_name, Parameter(new_name, value))
        tied = value is not None and old.value == value
        ends = old.range if interval is None else interval
        declared.append(Parameter(new_name, value if tied else None, ends))
        return symbol(new_name)

    if entry is None:
        _check_whole_table(variable)
        names = UniqueNames()
        for labels, row in rows.items():
            if labels in variable.undefined:
                continue
            is_leak = isinstance(variable, GateVariable) and labels == LEAK
            suffix = ("leak",) if is_leak else labels
            free = [
                add(names.claim(_entry_name(name, state, suffix)), value)
                for state, value in zip(variable.states[:-1], probabilities(row))
            ]
            rows[labels] = tuple(map(to_entry, [*free, 1 - sum(free, Formula.of(0))]))
    else:
        state, labels = entry
        if labels in variable.undefined:
            raise InputError(f"{variable.row_name(labels)} is undefined")
        position = variable.states.index(state)
        try:
            value, rows[labels] = _free_entry(rows[labels], position, name, parameters)
        except InputError as error:
            cause = f"{variable.row_name(labels, state)}: {error.cause}"
            raise InputError(cause) from None
        add(name, value)
    changed = dataclasses.replace(variable, rows=tuple(rows.values()))
    return changed, with_changes(parameters, declared)


def _gate_as_table(
    variables: Mapping[str, Variable], reference: str
) -> Variable | None:
    """A gate's full table, if the reference gives each parent a state, or is `*`."""
    outlines = {
        name: Variable(name, one.states, one.parents, one.parent_states, ())
        for name, one in variables.items()
    }
    try:
        outline, _ = parse_entry(reference, outlines)
    except InputError:
        return None
    gate = variables[outline.name]
    return gate.expanded() if isinstance(gate, GateVariable) else None


def _check_has_probabilities(variable: Variable) -> None:
    if variable.is_decision:
        raise InputError(f"{variable.name!r} is a decision, and has no probabilities")
    if isinstance(variable, GateVariable) and variable.at_least:
        raise InputError(f"the gate {variable.name!r} is certain, and has no strengths")


def _check_whole_table(variable: Variable) -> None:
    if variable.parameters:
        raise InputError(f"the table of {variable.name!r} already has parameters")
    count = len(variable.rows) * (len(variable.states) - 1)
    if not 0 < count <= limits.MAX_PARAMETERS:
        raise InputError(
            f"the table of {variable.name!r} has {count:,} free entries; "
            f"a network may have from 1 to {limits.MAX_PARAMETERS:,} parameters"
        )


def _entry_name(prefix: str, state: str, labels: tuple[str, ...]) -> str:
    name = "_".join([prefix, state, *labels])
    return "".join(c if f"_{c}".isidentifier() else "_" for c in name)


def _free_entry(
    row: Row, position: int, name: str, parameters: Mapping[str, Parameter]
) -> tuple[Fraction | None, Row]:
    """The entry's present value, and the row with a parameter in its place."""
    entries = [Formula.of(entry) for entry in probabilities(row)]
    if _is_parameter(entries[position]):
        raise InputError(f"the entry is already the parameter {entries[position]}")
    sharing = [
        index
        for index, entry in enumerate(entries)
        if index != position and not _is_parameter(entry)
    ]
    if not sharing:
        raise InputError("no other entry of the row is left to take the remainder")
    pool = sum((entries[index] for index in sharing), Formula.of(0))
    shares = [
        entries[index] / pool if pool else Formula.of(Fraction(1, len(sharing)))
        for index in sharing
    ]
    if any(share.parameters for share in shares):
        raise InputError("the row's other entries are not in a fixed proportion")
    old = entries[position]
    value = value_at_defaults(old, parameters)
    entries[position] = symbol(name)
    remainder = minus(to_entry(pool + old), entries[position])
    for index, share in zip(sharing, shares):
        entries[index] = Formula.of(times(to_entry(share), remainder))
    return value, tuple(map(to_entry, entries))


def _is_parameter(entry: Formula) -> bool:
    return len(entry.parameters) == 1 and entry == symbol(entry.parameters[0])

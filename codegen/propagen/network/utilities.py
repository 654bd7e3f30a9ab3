"""Validation of utilities."""

import dataclasses
import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from propagen.errors import InputError
from propagen.expressions.entries import Entry, to_entry
from propagen.network.parts import (
    CheckedUtility,
    Labels,
    LeftOutUtility,
    Parameter,
    Utility,
    UtilityTable,
    Variable,
    is_list,
    label_of,
)
from propagen.network.tables import labelled_rows
from propagen.network.validation import check_network_size, check_parents
from propagen.runtime import Formula

GivenUtility = Utility | CheckedUtility


def validate_utilities(
    given: Iterable[GivenUtility],
    carried: Iterable[CheckedUtility],
    variables: Mapping[str, Variable],
    parameters: Mapping[str, Parameter],
) -> tuple[CheckedUtility, ...]:
    """Sorted by name. One that another network's variables carry is never an error."""
    states = {name: variable.states for name, variable in variables.items()}
    found: dict[str, CheckedUtility] = {}
    entries = 0
    for one in given:
        place = one.place if isinstance(one, Utility) else None
        if not isinstance(one.name, str) or not one.name.strip():
            raise InputError(f"{one.name!r} cannot name a utility", place)
        name = label_of(one.name)
        if name in found or name in variables:
            raise InputError(f"{name!r} is declared twice", place)
        checked = found[name] = _validated(one, states, parameters)
        if isinstance(checked, UtilityTable):
            entries += len(checked.entries)
            check_network_size(len(found), entries, place)
    for one in carried:
        if one.name in found or one.name in variables:
            continue
        try:
            found[one.name] = _validated(one, states, parameters)
        except InputError as error:
            found[one.name] = LeftOutUtility(one.name, error.cause)
    return tuple(found[name] for name in sorted(found))


def carried_by(nodes: Iterable[object]) -> list[CheckedUtility]:
    """The utilities of the networks that the variables among these come from."""
    shared = {id(v.utilities): v.utilities for v in nodes if isinstance(v, Variable)}
    return list(itertools.chain(*shared.values()))


def declared_utility(table: UtilityTable) -> Utility:
    entries = dict(table.labelled_entries())
    return Utility(table.name, entries, table.parents, title=table.title)


def _validated(
    utility: GivenUtility,
    states: Mapping[str, Labels],
    parameters: Mapping[str, Parameter],
) -> CheckedUtility:
    if isinstance(utility, LeftOutUtility):
        return utility
    if isinstance(utility, UtilityTable):
        utility = declared_utility(utility)
    check_parents(utility, states)
    parents = tuple(map(label_of, utility.parents))
    outline = UtilityTable(
        label_of(utility.name),
        parents,
        tuple(states[parent] for parent in parents),
        entries=(),
        title=label_of(utility.title),
    )
    entries = []
    order = itertools.product(*outline.parent_states)
    for labels, value in zip(order, _values(utility, outline)):
        try:
            entries.append(_entry(value, parameters))
        except InputError as error:
            cause = f"{outline.row_name(labels)}: {error.cause}"
            raise InputError(cause, utility.place) from None
    return dataclasses.replace(outline, entries=tuple(entries))


def _values(utility: Utility, outline: UtilityTable) -> list[Any]:
    if isinstance(utility.table, Mapping):
        rows = labelled_rows(utility, utility.table, outline)
        return [_only(value) for _, value in rows]
    values = list(_flattened(utility.table))
    count = math.prod(map(len, outline.parent_states))
    if len(values) != count:
        cause = f"the table of {outline.name!r} has {len(values)} entries, not {count}"
        raise InputError(cause, utility.place)
    return values


def _only(value: Any) -> Any:
    """A row of one entry may stand for the entry."""
    return value[0] if is_list(value) and len(value) == 1 else value


def _flattened(table: Any) -> Iterator[Any]:
    if is_list(table):
        for part in table:
            yield from _flattened(part)
    else:
        yield table


def _entry(value: Any, parameters: Mapping[str, Parameter]) -> Entry:
    entry = to_entry(value)
    if isinstance(entry, Formula):
        for name in entry.parameters:
            if name not in parameters:
                raise InputError(f"{name!r} is not a declared parameter or a number")
    return entry

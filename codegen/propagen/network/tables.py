"""Turns a node's table, in any of its spellings, into validated rows."""

import dataclasses
import functools
import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from propagen.errors import InputError, Place
from propagen.expressions.entries import Row
from propagen.network.parts import (
    Labels,
    Node,
    Utility,
    UtilityTable,
    Variable,
    batched,
    is_list,
    label_of,
    uniform_row,
)
from propagen.network.rows import RowChecker
from propagen.runtime import unknown_name


def validate_table(
    node: Node, states: Mapping[str, Labels], checker: RowChecker
) -> tuple[Variable, list[Labels]]:
    """The variable, and the labels of its rows that missed a sum of 1."""
    parent_states = tuple(states[parent] for parent in node.parents)
    empty = Variable(
        node.name, states[node.name], tuple(node.parents), parent_states, ()
    )
    width = len(empty.states)
    rows: list[Row] = []
    undefined = set()
    inexact = []
    filler = uniform_row(width)
    for labels, (key, values) in zip(
        itertools.product(*parent_states), _given_rows(node, empty)
    ):
        if values is None:
            undefined.add(labels)
            rows.append(filler)
            continue
        try:
            row, adjusted = checker.check_row(values, width)
        except InputError as error:
            cause = f"{empty.row_name(labels)}: {error.cause}"
            raise InputError(cause, _row_place(node, key)) from None
        if adjusted:
            inexact.append(labels)
        rows.append(row)
    variable = dataclasses.replace(
        empty, rows=tuple(rows), undefined=frozenset(undefined)
    )
    return variable, inexact


def place_of_row(node: Node, variable: Variable, labels: Labels) -> Place | None:
    order = itertools.product(*variable.parent_states)
    keys = (key for key, _ in _given_rows(node, variable))
    return _row_place(node, dict(zip(order, keys))[labels])


def _given_rows(node: Node, variable: Variable) -> Iterable[tuple[Any, Any]]:
    """Each row in order, with the key or position that it has in the node's table."""
    table = node.table
    if isinstance(table, Mapping):
        return labelled_rows(node, table, variable)
    if not is_list(table):
        raise InputError(f"{node.name!r} needs a table of rows", node.place)
    width, count = len(variable.states), math.prod(map(len, variable.parent_states))
    first = next((row for row in table if row is not None), ())
    nested = len(table) > 0 and is_list(first)
    expected, unit = (count, "rows") if nested else (count * width, "entries")
    if len(table) != expected:
        cause = f"the table of {node.name!r} has {len(table)} {unit}, not {expected}"
        raise InputError(cause, node.place)
    return enumerate(table if nested else batched(table, width))


def labelled_rows(
    node: Node | Utility, table: Mapping[Any, Any], variable: Variable | UtilityTable
) -> Iterator[tuple[Any, Any]]:
    """Each row of a mapping in order, with its key."""
    # Listing the labels of a wide table would take more memory than its rows do.
    order = functools.partial(itertools.product, *variable.parent_states)
    count = math.prod(map(len, variable.parent_states))
    if len(table) == count and all(map(table.__contains__, order())):
        return ((labels, table[labels]) for labels in order())
    keys: dict[Labels, Any] = {}
    known_states = [dict.fromkeys(known) for known in variable.parent_states]
    for key in table:
        labels = tuple(map(label_of, key if isinstance(key, tuple) else (key,)))
        place = _row_place(node, key)
        if len(labels) != len(variable.parents):
            raise InputError(
                f"a row of {node.name!r} has {len(labels)} labels "
                f"for {len(variable.parents)} parents",
                place,
            )
        for parent, label, known in zip(variable.parents, labels, known_states):
            if label not in known:
                raise InputError(unknown_name("state", label, known, parent), place)
        if labels in keys:
            raise InputError(f"{variable.row_name(labels)} is given twice", place)
        keys[key if key == labels else labels] = key
    for labels in order():
        if labels not in keys:
            cause = f"the table is incomplete: {variable.row_name(labels)} is missing"
            raise InputError(cause, node.place)
    return ((keys[labels], table[keys[labels]]) for labels in order())


def _row_place(node: Node | Utility, key: Any) -> Place | None:
    if node.place and node.row_lines and key in node.row_lines:
        return Place(node.place.file, node.row_lines[key])
    return node.place

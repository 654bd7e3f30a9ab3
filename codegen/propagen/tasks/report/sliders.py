"""A slider for each underlying parameter, on a scale that suits its range."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Literal, NamedTuple

from propagen.inference.parametric.tables import EntryName
from propagen.network.gates import GateVariable
from propagen.network.model import Network
from propagen.network.parts import Labels, Parameter, Variable
from propagen.runtime import symbol
from propagen.tasks.report.titles import Titles
from propagen.text.names import natural_order

# Ends that differ this many times over get a logarithmic scale.
_DECADES = 20
# A range that reaches 0 or 1 gets one if the value is this near that end, in widths.
_NEAR_THE_END = 0.01
# The scale then stops this many times nearer still, and one last step reaches the end.
_BEYOND = 1_000
_MOST_TABLES_NAMED = 3

Scale = Literal["linear", "log", "log-complement"]


class Slider(NamedTuple):
    name: str
    value: float
    low: float
    high: float
    scale: Scale
    # On a logarithmic scale, the least distance from 0, or from 1, that is not 0.
    nearest: float | None
    # The entry that it is, or the tables that it moves.
    meaning: str


def sliders(
    network: Network, values: Mapping[str, Fraction], titles: Titles
) -> list[Slider]:
    """For the parameters that move a table of this network."""
    tables: dict[str, list[Variable]] = {}
    for variable in network.variables.values():
        declared = (network.parameters[name] for name in variable.parameters)
        for name in {name for one in declared for name in one.underlying}:
            tables.setdefault(name, []).append(variable)
    return [
        _slider(
            network.parameters[name],
            float(values[name]),
            _meaning(name, tables[name], titles),
        )
        for name in sorted(tables, key=natural_order)
    ]


def middle(parameter: Parameter) -> Fraction:
    """Of its slider, for a parameter that has no value."""
    low, high = Fraction(parameter.low), Fraction(parameter.high)
    if low > 0 and high >= _DECADES * low:
        return Fraction(f"{math.sqrt(low) * math.sqrt(high):.3g}")
    return (low + high) / 2


def _slider(parameter: Parameter, value: float, meaning: str) -> Slider:
    low, high = float(parameter.low), float(parameter.high)
    scale: Scale = "linear"
    if nearest := _nearest(low, value, high):
        scale = "log"
    elif low >= 0 and (nearest := _nearest(1 - high, 1 - value, 1 - low)):
        scale = "log-complement"
    return Slider(parameter.name, value, low, high, scale, nearest, meaning)


def _nearest(near: float, value: float, far: float) -> float | None:
    """Where a logarithmic scale starts, if these distances call for one."""
    if near > 0 and far >= _DECADES * near:
        return near
    if near == 0 and 0 < value < _NEAR_THE_END * far:
        return value / _BEYOND
    return None


def _meaning(name: str, tables: list[Variable], titles: Titles) -> str:
    if len(tables) == 1:
        table, itself = tables[0], symbol(name)
        entries = [
            EntryName(table.name, state, _given(table, labels))
            for labels, row in table.labelled_rows()
            for state, entry in zip(table.states, row)
            if entry == itself
        ]
        if len(entries) == 1:
            return titles.entry(entries[0])
    named = titles.listed(table.name for table in tables[:_MOST_TABLES_NAMED])
    more = len(tables) - _MOST_TABLES_NAMED
    return f"Bears on {named}" + (f" and {more:,} more" if more > 0 else "")


def _given(table: Variable, labels: Labels) -> dict[str, str]:
    """A gate's row is labelled by one parent and its state, or not at all."""
    if isinstance(table, GateVariable):
        return {labels[0]: labels[1]} if labels else {}
    return dict(zip(table.parents, labels))

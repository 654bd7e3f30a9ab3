"""Gates in a Mathematica package: their causes, and how their small tables are made."""

from collections.abc import Mapping
from typing import NamedTuple

from propagen.backends.mathematica.text import braces, call, expression, string, strings
from propagen.expressions.entries import Row, to_entry
from propagen.network.gates import GateVariable
from propagen.network.parts import probabilities
from propagen.network.unfolding import Combination, Link, Origin
from propagen.planner.plan import Plan


class GateText(NamedTuple):
    name: str
    states: str
    kind: str
    rows: list[tuple[str, str]]


def declarations(plan: Plan, symbols: Mapping[str, str]) -> list[GateText]:
    gates, variables = plan.network.gates, plan.network.variables
    return [_gate(gate, symbols) for name, gate in gates.items() if name in variables]


def unfolding(plan: Plan) -> list[str]:
    network = plan.network
    return [
        f"{string(name)} -> {_origin(origin, network.variables[name].parents)}"
        for name, origin in network.origins.items()
    ]


def _gate(gate: GateVariable, symbols: Mapping[str, str]) -> GateText:
    def strength(row: Row) -> str:
        if len(row) == 2:
            return expression(to_entry(probabilities(row)[0]), symbols)
        return braces(expression(entry, symbols) for entry in row)

    rows = [(strings(cause), strength(row)) for cause, row in gate.labelled_rows()]
    return GateText(string(gate.name), strings(gate.states), string(gate.rule), rows)


def _origin(origin: Origin, parents: tuple[str, ...]) -> str:
    if isinstance(origin, Link):
        return call("link", origin.gate, *parents)
    assert isinstance(origin, Combination), "packages are planned without diagrams"
    levels = braces(braces(map(str, own)) for own in origin.levels)
    arguments = f"{strings(parents)}, {levels}, {origin.size}"
    if origin.rule == "max":
        return f"highest[{arguments}]"
    return f"count[{arguments}, {origin.drop}]"

"""A plan's steps as the statements of the function that records them."""

import itertools
from typing import NamedTuple

from propagen.backends.python.literals import string, strings, tuple_of
from propagen.network.unfolding import Combination, Link
from propagen.planner.plan import Plan, Source, Stage, Step, Table

_TITLES: dict[Stage, str] = {
    "inward": "Toward the root (equation 7). A clique is named for a variable it sums out.",
    "outward": "Away from the root.",
    "marginal": "Node marginals (equation 6), each to be divided by its sum.",
    "total": "The last step gives the probability of the evidence.",
}


class Paragraph(NamedTuple):
    title: str
    statements: list[str]


def paragraphs(plan: Plan) -> list[Paragraph]:
    # A step that ends in a marginal is stored as that, and needs no name of its own.
    names: dict[Source, str] = {}
    others = []
    for variable, source in plan.answers.items():
        stored = f"marginal[{string(variable)}]"
        if isinstance(source, Table) or source in names:
            others.append(f"{stored} = {_operand(source, names)}")
        else:
            names[source] = stored
    steps = itertools.groupby(plan.steps + plan.total_steps, lambda step: step.stage)
    found = [
        Paragraph(_TITLES[stage], [_statement(step, names) for step in group])
        for stage, group in steps
    ]
    found[-1].statements[-1] = found[-1].statements[-1].partition(" = ")[2]
    if others:
        found.insert(-1, Paragraph("Marginals that take no step of their own.", others))
    return found


def link_items(plan: Plan) -> list[str]:
    return [
        f"{string(name)}: {strings(filter(None, (origin.gate, origin.parent)))},"
        for name, origin in plan.network.origins.items()
        if isinstance(origin, Link)
    ]


def combination_items(plan: Plan) -> list[str]:
    items = []
    for name, origin in plan.network.origins.items():
        if isinstance(origin, Combination):
            inputs = strings(plan.network.variables[name].parents)
            levels = tuple_of(tuple_of(map(str, one)) for one in origin.levels)
            rule, size, drop = string(origin.rule), str(origin.size), str(origin.drop)
            parts = [inputs, rule, levels, size, drop]
            items.append(f"{string(name)}: {tuple_of(parts)},")
    return items


def _statement(step: Step, names: dict[Source, str]) -> str:
    arguments = [_operand(operand, names) for operand in step.operands]
    if step.summed:
        arguments.append(f"over=[{', '.join(map(string, step.summed))}]")
    return f"{_operand(step.name, names)} = product({', '.join(arguments)})"


def _operand(source: Source, names: dict[Source, str]) -> str:
    if isinstance(source, Table):
        return f"table[{string(source.variable)}]"
    return names.get(source, source)

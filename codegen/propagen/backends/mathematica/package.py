"""The Mathematica back end: one package, laid out like the paper's Figure 2."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from importlib import resources
from typing import NamedTuple

from propagen.backends.jinja import environment
from propagen.backends.labels import interval_source, intervals
from propagen.backends.mathematica import equations, gates
from propagen.backends.mathematica.text import (
    braces,
    comment,
    context_name,
    definition,
    expression,
    parameter_symbols,
    string,
    strings,
)
from propagen.backends.options import Options
from propagen.expressions.entries import Row
from propagen.network.parts import Parameter, Variable, map_rows
from propagen.planner.limits import too_large
from propagen.planner.plan import Plan
from propagen.saving.marker import MARKER

# The package multiplies out whole cliques, and an exact entry takes many bytes.
MAX_CLIQUE_ENTRIES = 10_000_000

_SECTIONS = ("normalization", "queries")
_RUN_TIME = ("failures", "arguments", "loading", "propagation", "regions", "bounds")


class _ParameterText(NamedTuple):
    name: str
    symbol: str
    value: str
    low: str
    high: str


class _TableText(NamedTuple):
    name: str
    states: str
    parents: str
    rows: list[tuple[str, str]]


def render(plan: Plan, options: Options) -> str:
    """Every package has random evidence and bounds, so `extras` change nothing."""
    _check_size(plan)
    network = plan.network
    symbols = parameter_symbols(network.parameters)
    context = context_name(options.name or network.name)
    usage = _source("usage")
    public = re.findall(r"^(\w+)::usage", usage, re.MULTILINE)

    def support(name: str) -> str:
        """The package's context is off the path there, so public names carry it."""
        names = "|".join(public)
        return re.sub(rf"\b({names})\b", rf"{context}`\1", _source(name))

    definitions = [
        f"{symbols[name]} -> {definition(parameter.formula, symbols)}"
        for name, parameter in network.parameters.items()
        if parameter.formula
    ]
    readings = [
        f"{string(name)} -> {braces(map(_interval, texts))}"
        for name, texts in intervals(plan).items()
    ]
    used = {
        "gates": network.gates,
        "decisions": network.decisions,
        "derived": definitions,
        "readings": readings,
        "given": plan.given,
    }
    optional = tuple(name for name, parts in used.items() if parts)
    template = environment().get_template("mathematica/package.wl.jinja")
    return template.render(
        marker=MARKER,
        header=list(map(comment, (options.header or "").splitlines())),
        context=context,
        public=_names(f"{context}`{name}" for name in public),
        usage=usage,
        parameters=[_parameter(p, symbols) for p in network.parameters.values()],
        definitions=definitions,
        intervals=readings,
        given=[f"{string(name)} -> {string(s)}" for name, s in plan.given.items()],
        decisions=[
            f"{string(name)} -> {strings(network.variables[name].states)}"
            for name in network.decisions
        ],
        tables=[
            _table(variable, symbols)
            for name, variable in network.variables.items()
            if name not in network.origins and not variable.is_decision
        ],
        gates=gates.declarations(plan, symbols),
        unfolding=gates.unfolding(plan),
        variables=_names(_visible(plan)),
        potentials=equations.potentials(plan),
        has_fans=bool(plan.fans),
        messages=equations.messages(plan),
        clusters=equations.clusters(plan),
        nodes=equations.nodes(plan),
        parts=equations.parts(plan),
        targets=_chosen(plan.targets, plan),
        observables=_chosen(plan.observables, plan),
        support={name: support(name) for name in _SECTIONS},
        run_time=[support(name) for name in _RUN_TIME + optional],
    )


def _check_size(plan: Plan) -> None:
    largest = plan.cost.largest_clique
    if largest.size > MAX_CLIQUE_ENTRIES:
        reason = f"a clique in Mathematica may have {MAX_CLIQUE_ENTRIES:,} entries"
        raise too_large(
            reason, largest.variables, largest.size, "the numpy back end, or "
        )


def _parameter(parameter: Parameter, symbols: Mapping[str, str]) -> _ParameterText:
    value, low, high = (
        "None" if number is None else expression(number, symbols)
        for number in (parameter.value, parameter.low, parameter.high)
    )
    return _ParameterText(
        string(parameter.name), symbols[parameter.name], value, low, high
    )


def _table(variable: Variable, symbols: Mapping[str, str]) -> _TableText:
    def row_source(row: Row) -> str:
        return braces(expression(entry, symbols) for entry in row)

    labels = (strings(given) for given, _ in variable.labelled_rows())
    return _TableText(
        string(variable.name),
        strings(variable.states),
        strings(variable.parents),
        list(zip(labels, map_rows(row_source, variable.rows))),
    )


def _interval(text: str) -> str:
    def exact(end: str) -> str:
        return end.replace("inf", "Infinity") if "inf" in end else str(Fraction(end))

    return braces([interval_source(text, string, exact)])


def _visible(plan: Plan) -> list[str]:
    hidden = plan.network.hidden
    return [name for name in plan.network.variables if name not in hidden]


def _chosen(names: Sequence[str], plan: Plan) -> str:
    if len(names) == len(_visible(plan)):
        return "All"
    return _names(names)


def _names(names: Iterable[str]) -> str:
    return equations.listing("", map(string, names), indent="")


def _source(name: str) -> str:
    folder = resources.files("propagen.templates") / "mathematica"
    return (folder / f"{name}.wl").read_text(encoding="ascii")

"""Exact formulas of all of alarm's marginals, in milliseconds."""

import time
from fractions import Fraction
from types import ModuleType
from typing import Any

import sympy

import propagen
from propagen.network.parts import probabilities

from . import networks
from .rival import fastest
from .timing import check, header, row, timed


def run() -> None:
    header("Parameters", "Peer", "Peer's time", "propagen", "Ratio")
    plain, cases = networks.network_named("alarm"), networks.evidence_cases(
        "alarm", 12, "leaves"
    )
    theirs = fastest(plain, [(evidence, None) for evidence in cases])
    assert theirs
    for count in (8, 4):
        network = networks.with_parameters(plain, count, list(plain.variables))
        module = propagen.load(network)
        ours = timed(module.symbolic_marginals, cases)
        defaults = {name: p.value for name, p in module.PARAMETERS.items()}
        for answer, expected in zip(ours.answers, theirs.answers):
            for name, values in expected.items():
                check([f(**defaults) for f in answer[name].values()], values)
        peer, seconds, own = "one pyAgrum propagation", theirs.seconds, ours.seconds
        if count == 4:
            peer, own = "SymPy expressions", ours.each[0]
            seconds = _sympy_seconds(network, module, cases[1], ours.answers[1])
        row(count, peer, 1000 * seconds, 1000 * own, seconds / own)


def _sympy_seconds(
    network: propagen.Network, module: ModuleType, evidence: Any, answer: Any
) -> float:
    """The paper's section 4: expressions through every message, expanded at each."""
    model = module._MODEL
    algebra, values = module._Lists(model.sizes), {module._ONE: module._Factor((), [1])}
    for table, (name, variable) in enumerate(network.variables.items()):
        entries = [
            sympy.sympify(entry if evidence.get(name, state) == state else 0)
            for row in variable.rows
            for state, entry in zip(variable.states, probabilities(row))
        ]
        values[table] = module._Factor(model.scopes[table], entries)
    start = time.perf_counter()
    for step, (left, right) in model.operands.items():
        scope, entries = algebra.multiply(
            values[left], values[right], model.scopes[step]
        )
        values[step] = module._Factor(scope, list(map(sympy.expand, entries)))
    seconds = time.perf_counter() - start
    point = {name: Fraction(1, 3 + at) for at, name in enumerate(network.parameters)}
    for variable, step in model.roots.items():
        entries = [entry.subs(point) for entry in values[step].entries]
        first = next(iter(answer[model.names[variable]].values()))
        assert entries[0] / sum(entries) == first.exact(**point)
    return seconds

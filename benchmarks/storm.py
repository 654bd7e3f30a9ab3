"""The exact formula of one marginal beside Storm, in milliseconds.

Only Storm's solving time counts, with or without bisimulation, whichever is less. It is
not asked to divide the two reachability probabilities that make up a posterior.
"""

import functools
import statistics
import tempfile
import time
from fractions import Fraction
from pathlib import Path
from typing import Any

import stormpy

import propagen

from . import networks
from .markov_chain import markov_chain
from .timing import check, header, isolated, row, timed

QUERIES = {
    "alarm": [
        ("BP", "LOW", {}),
        ("LVFAILURE", "TRUE", {"CVP": "HIGH", "BP": "LOW", "HISTORY": "TRUE"}),
    ],
    "hepar2": [
        ("bleeding", "present", {}),
        ("Cirrhosis", "decompensate", {"jaundice": "present", "fatigue": "present"}),
    ],
}
# Of hailfinder: a target, its state, and three tables whose entries are all parameters.
WHOLE_TABLES = [
    ("CldShadeOth", "Cloudy", ["CombVerMo", "AreaMeso_ALS", "CldShadeOth"]),
    ("R5Fcst", "XNIL", ["AMInsWliScen", "CldShadeOth", "Boundaries"]),
]
PATIENCE = 40


def run() -> None:
    header(
        "Network",
        "Findings",
        "Parameters",
        "Tables",
        "Terms",
        "Storm",
        "propagen",
        "Ratio",
    )
    for name in networks.chosen([*QUERIES, "hailfinder"]):
        network = networks.network_named(name)
        for query in QUERIES.get(name, []):
            ancestors = list(network.ancestral([query[0], *query[2]]).variables)
            for count, tables in ((2, 2), (4, 4), (8, 8), (16, 16), (32, 8)):
                varied = networks.with_parameters(network, count, ancestors, tables)
                _compare(name, varied, query)
        for target, state, whole in WHOLE_TABLES if name == "hailfinder" else ():
            varied = network
            for at, table in enumerate(whole):
                varied = varied.with_parameter(f"h{at}", f"P({table} | *)")
            _compare(name, varied, (target, state, {}))


def _compare(name: str, network: propagen.Network, query: Any) -> None:
    target, state, evidence = query
    module = propagen.load(network)
    ours = timed(
        lambda _: module.symbolic_marginals(evidence, targets=[target]), range(10)
    )
    point = {p: Fraction(1, 7 + at) for at, p in enumerate(network.parameters)}
    formula = ours.answers[-1][target][state]
    assert all(answer[target][state]._top == formula._top for answer in ours.answers)
    floats = {name: float(value) for name, value in point.items()}
    value = formula.exact(**point)
    check(
        [float(value)], [module.marginals(evidence, parameters=floats)[target][state]]
    )
    times = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "chain.drn")
        path.write_text(markov_chain(network, *query))
        for reduce in (True, False):
            solve = functools.partial(_solve, path, evidence, reduce)
            runs: list[float] = []
            while (
                len(runs) < 3
                and sum(runs) < 2
                and (result := isolated(solve, PATIENCE))
            ):
                runs.append(result[0])
            if runs:
                times.append((statistics.median(runs), reduce))
        if times:
            # Storm may take far longer to evaluate its function than to find it.
            solve = functools.partial(_solve, path, evidence, min(times)[1], point)
            result = isolated(solve, PATIENCE + min(times)[0])
            assert not result or result[1] == value, "Storm's function differs"
            name += "" if result else " (Storm's function not evaluated)"
    terms = len(formula.numerator.terms())
    tables = sum(bool(variable.parameters) for variable in network.variables.values())
    sizes = len(evidence), len(network.parameters), tables, terms
    if times:
        seconds = min(times)[0]
        row(name, *sizes, 1000 * seconds, 1000 * ours.seconds, seconds / ours.seconds)
    else:
        row(name, *sizes, f"over {PATIENCE} s", 1000 * ours.seconds, None)


def _solve(
    path: Path, evidence: Any, reduce: bool, point: Any = None
) -> tuple[float, Fraction | None]:
    model = stormpy.build_model_from_drn[stormpy.numbers.RationalFunction](str(path))
    ends = ["hit", "miss"] if evidence else ["hit"]
    properties = stormpy.parse_properties("; ".join(f'P=? [F "{end}"]' for end in ends))
    start = time.perf_counter()
    if reduce:
        model = stormpy.transformations.perform_bisimulation(model, properties)
    results = [
        stormpy.model_checking(model, p, only_initial_states=True) for p in properties
    ]
    seconds = time.perf_counter() - start
    if point is None:
        return seconds, None
    values = []
    for result in results:
        function = result.get_value(model.initial_states[0])
        at = {
            variable: stormpy.RationalFunctionCoefficient(str(point[variable.name]))
            for variable in function.gather_variables()
        }
        values.append(Fraction(str(function.evaluate(at))))
    return seconds, values[0] / sum(values) if evidence else values[0]

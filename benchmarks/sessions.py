"""Sessions of 30 steps: one finding changes, then one to three targets are asked.

Times are milliseconds for a whole session, and counts are thousands of multiplications.
"""

import math
import random
import statistics
from collections.abc import Callable
from types import ModuleType
from typing import Any

import networkx as nx

import propagen
from propagen import Network
from propagen.planner.pairing import Pairing
from propagen.planner.planning import arc_graph, make_plan
from propagen.planner.triangulation import HEURISTICS, eliminate

from . import networks
from .peer import sampler
from .rival import INCREMENTAL, Query, check_against, fastest
from .timing import default_and_better, header, mean, row, timed

NETWORKS = ["alarm", "hepar2", "pathfinder", "andes", "pigs", "munin2"]
STEPS, SEEDS = 30, 3


def run() -> None:
    header(
        *("Network", "pyAgrum", "One-way", "Full", "Session", "default", "better"),
        *("One-way, count", "Full, count", "Session, count", "Planned afresh, count"),
    )
    ratios = []
    for name in networks.chosen(NETWORKS):
        network, scripts = networks.network_named(name), _scripts(name)
        theirs = [fastest(network, s, math.inf, INCREMENTAL) for s in scripts[SEEDS:]]
        ours = [
            _replay(name, way, scripts, theirs) for way in (_one_way, _full, _session)
        ]
        peer = _milliseconds(theirs)
        ratios.append(default_and_better(peer, ours[-1]))
        times = [min(by_backend.values()) for by_backend in ours]
        row(name, peer, *times, *ratios[-1], *_counts(network, scripts[SEEDS:]))
    row("geometric mean", *[""] * 4, *map(mean, zip(*ratios)), *[""] * 4)


def _replay(
    name: str, way: Any, scripts: list[list[Query]], theirs: list[Any]
) -> dict[str, float]:
    """New modules, warmed on other scripts, so that none has seen the timed ones."""
    modules = networks.modules_for(networks.network_named(name), "sessions")
    if way is _full and name != "alarm":
        modules.pop("python", None)
    times = {}
    for backend, module in modules.items():
        replays = [timed(way(module), script, math.inf) for script in scripts][SEEDS:]
        for replay, expected in zip(replays, theirs):
            check_against(replay, expected)
        times[backend] = _milliseconds(replays)
    return times


def _counts(network: Network, scripts: list[list[Query]]) -> list[float]:
    module = propagen.load(network, "numpy", ["sessions"])
    full = STEPS * make_plan(network).cost.multiplications
    counts = [
        [
            _multiplications(module, _one_way, script),
            full,
            _multiplications(module, _session, script),
            sum(_planned_afresh(network, *query) for query in script[1:]),
        ]
        for script in scripts
    ]
    return [statistics.mean(column) / 1000 for column in zip(*counts)]


def _milliseconds(replays: list[Any]) -> float:
    return 1000 * statistics.mean(sum(replay.each) for replay in replays)


def _scripts(name: str) -> list[list[Query]]:
    network = networks.network_named(name)
    module = propagen.load(network, "numpy")
    seeds = (random.Random(f"{name} {seed}") for seed in range(2 * SEEDS))
    return [_script(network, module.log_evidence_probability, seed) for seed in seeds]


def _script(network: Network, possible: Any, chance: random.Random) -> list[Query]:
    """Findings are sampled from the network, and always possible together."""
    sample, names = sampler(network, chance), list(network.variables)
    world, evidence = sample(), dict[str, str]()
    script: list[Query] = [({}, names[:1])]
    while len(script) <= STEPS:
        action = (
            chance.choice(["add", "add", "change", "retract"]) if evidence else "add"
        )
        name = chance.choice(names if action == "add" else sorted(evidence))
        changed = {**evidence, name: (world if action == "add" else sample())[name]}
        if action == "retract":
            del changed[name]
        if changed != evidence and possible(changed) > -math.inf:
            evidence = changed
            hidden = [name for name in names if name not in evidence]
            script.append((evidence, chance.sample(hidden, chance.randint(1, 3))))
    return script


def _one_way(module: ModuleType) -> Callable[[Query], Any]:
    """Pruned, with nothing stored; `marginals` itself may choose a sweep instead."""
    model, engine = module._MODEL, module._ENGINE
    return lambda query: engine.pruned(
        engine.pruning(model.question(*query, None, None))
    )


def _full(module: ModuleType) -> Callable[[Query], Any]:
    return lambda query: module.marginals(query[0])


def _session(module: ModuleType) -> Callable[[Query], Any]:
    session, previous = module.Session(), {}

    def ask(query: Query) -> Any:
        nonlocal previous
        session.retract(*previous.keys() - query[0].keys())
        session.observe(dict(query[0].items() - previous.items()))
        previous = query[0]
        return session.marginals(targets=query[1])

    return ask


def _multiplications(module: ModuleType, way: Any, script: list[Query]) -> int:
    algebra, counts = module._ENGINE.leaves(False).algebra, []
    multiply = algebra.multiply

    def counting(left: Any, right: Any, kept: Any) -> Any:
        counts.append(module._MODEL.size({*left.scope, *right.scope}))
        return multiply(left, right, kept)

    algebra.multiply = counting
    list(map(way(module), script[1:]))
    del algebra.multiply
    return sum(counts)


def _planned_afresh(network: Network, evidence: Any, targets: Any) -> int:
    """Weighted min-fill elimination for each target, over the tables that it needs."""
    sizes = {name: len(variable.states) for name, variable in network.variables.items()}
    total = 0
    for target in targets:
        arcs = arc_graph(network.ancestral([target, *evidence]))
        moral = nx.moral_graph(arcs)
        moral.remove_nodes_from(evidence)
        piece = nx.node_connected_component(moral, target)
        scopes = {name: frozenset({name, *arcs.pred[name]} & piece) for name in arcs}
        families = {name: scope for name, scope in scopes.items() if scope}
        steps = eliminate(moral.subgraph(piece), sizes, HEURISTICS["weighted min-fill"])
        order = [name for name, _ in steps if name != target]
        pairing = Pairing(families | {"": frozenset({target})}, sizes, [*order, target])
        clusters = map(pairing.cluster, pairing.children)
        total += sum(map(pairing.size, clusters))
    return total

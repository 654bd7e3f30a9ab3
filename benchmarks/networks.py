"""The networks that are measured: public ones, and seeded random ones."""

import functools
import math
import os
import random
import sys
from pathlib import Path
from types import ModuleType

import propagen
from propagen import Network, Node, NoisyOr
from propagen.backends.options import Options
from propagen.backends.python import render_for_memory
from propagen.loading import import_source
from propagen.planner.planning import make_plan

from .peer import leaves, sampler

PUBLIC = [
    *("cancer", "earthquake", "survey", "asia", "child", "alarm", "hepar2"),
    *("hailfinder", "insurance", "pathfinder", "andes", "pigs", "munin2", "diabetes"),
    *("barley", "link", "munin1"),
]
RANDOM = ["chain-200", "naive-200", "grid-10", "states-30", "zeros-80", "dag-60"]

Evidence = dict[str, str]


def chosen(names: list[str]) -> list[str]:
    """PROPAGEN_BENCHMARK_NETWORKS narrows a run to a list, separated by commas."""
    wanted = os.environ.get("PROPAGEN_BENCHMARK_NETWORKS")
    return wanted.split(",") if wanted else names


def data_folder() -> Path:
    folder = os.environ.get("PROPAGEN_TEST_DATA")
    if not folder:
        sys.exit("set PROPAGEN_TEST_DATA to the folder that holds networks/")
    return Path(folder)


def public_file(name: str) -> Path:
    return data_folder() / "networks" / f"{name}.bif.gz"


@functools.cache
def network_named(name: str) -> Network:
    if name.startswith("published/"):
        return propagen.read(data_folder() / f"{name}.bif.gz")
    if "-" not in name:
        return propagen.read(public_file(name))
    kind, size = name.split("-")
    if kind in ("gate", "slices"):
        return {"gate": _noisy_or, "slices": _time_slices}[kind](int(size))
    return _random_network(kind, int(size), random.Random(name))


def modules_for(
    network: Network, *extras: str, targets: list[str] | None = None
) -> dict[str, ModuleType]:
    """Both back ends, or `numpy` alone where `python` would take minutes."""
    plan = make_plan(network, targets)
    backends = ["python"] * (plan.cost.multiplications < 3_000_000) + ["numpy"]
    return {
        backend: import_source(
            render_for_memory(plan, Options(backend, frozenset(extras)))
        )
        for backend in backends
    }


def evidence_cases(
    name: str, count: int, pattern: str, never: str = ""
) -> list[Evidence]:
    """Findings drawn from the network's own distribution, never twice in a row.

    "leaves": a new half of the leaves each time. "fixed": the same half each time.
    "any": a new tenth of all variables. "few": three leaves.
    "quarter": a new quarter of all variables.
    """
    network, chance = network_named(name), random.Random(f"{name} {pattern}")
    share = {"any": 10, "quarter": 4}.get(pattern)
    pool = list(network.variables) if share else leaves(network)
    pool = [variable for variable in pool if variable != never]
    size = math.ceil(len(pool) / (share or 2))
    size = min(3, size) if pattern == "few" else size
    sample, observed, cases = sampler(network, chance), chance.sample(pool, size), []
    while len(cases) < count:
        world = sample()
        if pattern != "fixed":
            observed = chance.sample(pool, size)
        evidence = {variable: world[variable] for variable in observed}
        if [evidence] != cases[-1:]:
            cases.append(evidence)
    return cases


def with_parameters(
    network: Network, count: int, among: list[str], spread: int | None = None
) -> Network:
    """One entry of each of `count` rows as a parameter, taking the tables in turn.

    With `spread`, only that many tables are used, or more if they have too few rows.
    """
    chance = random.Random(count)
    tables = chance.sample(among, len(among))
    rows = {name: list(network.variables[name].labelled_rows()) for name in tables}
    for name in tables:
        chance.shuffle(rows[name])
    spread = spread or len(tables)
    while sum(len(rows[name]) for name in tables[:spread]) < count:
        spread += 1
    places = [
        (name, rows[name][turn][0])
        for turn in range(count)
        for name in tables[:spread]
        if turn < len(rows[name])
    ]
    for number, (name, labels) in enumerate(places[:count]):
        variable = network.variables[name]
        entry = variable.row_name(labels, variable.states[0])
        network = network.with_parameter(f"p{number}", entry)
    return network


def _noisy_or(size: int) -> Network:
    causes = [Node(f"X{k}", ["t", "f"], [0.01, 0.99]) for k in range(1, size)]
    gate = NoisyOr("X0", ["t", "f"], {f"{cause.name}=t": 0.01 for cause in causes})
    return Network([*causes, gate], name="gate")


def _time_slices(size: int) -> Network:
    """Two hidden processes that bear on each other, and a sensor on each."""
    states, rows = ["t", "f"], [[0.9, 0.1], [0.6, 0.4], [0.3, 0.7], [0.05, 0.95]]
    nodes = [Node(name, states, [0.3, 0.7]) for name in "AB"]
    nodes += [Node(a, states, rows, [f"{a}[-1]", f"{b}[-1]"]) for a, b in ("AB", "BA")]
    nodes += [Node(f"See{name}", states, rows[::3], [name]) for name in "AB"]
    return Network(propagen.unroll(nodes, size // 4), name="slices")


def _random_network(kind: str, size: int, chance: random.Random) -> Network:
    def earlier(node: int, count: int, window: int) -> list[int]:
        near = range(max(0, node - window), node)
        return chance.sample(near, min(count, len(near)))

    def above_and_left(node: int) -> list[int]:
        return [node - size] * (node >= size) + [node - 1] * (node % size > 0)

    parents_of, states = {
        "chain": (lambda node: earlier(node, 1, 1), [2]),
        "naive": (lambda node: [0] * (node > 0), [2, 3]),
        "grid": (above_and_left, [2]),
        "states": (lambda node: earlier(node, chance.randint(1, 2), 4), [12, 20]),
        "zeros": (lambda node: earlier(node, chance.randint(1, 3), 10), [3, 4]),
        "wide": (lambda node: earlier(node, size * (node == size - 1), size), [2]),
        "dag": (lambda node: earlier(node, chance.randint(0, 3), 20), [2, 3]),
    }[kind]
    sizes = [chance.choice(states) for _ in range(size**2 if kind == "grid" else size)]
    nodes = []
    for node, width in enumerate(sizes):
        parents, rows = parents_of(node), []
        for _ in range(math.prod(sizes[parent] for parent in parents)):
            row = [chance.randint(1, 99) for _ in range(width)]
            if kind == "zeros":
                kept = chance.sample(range(width), chance.choice([1, 1, 2]))
                row = [count * (at in kept) for at, count in enumerate(row)]
            rows.append(row)
        labels = [f"s{state}" for state in range(width)]
        nodes.append(Node(f"X{node}", labels, rows, [f"X{p}" for p in parents]))
    return Network(nodes, name=kind, normalize=True)

"""Generated source is deterministic, and its diffs are local."""

import dataclasses
import difflib
import os
import random
import statistics
import subprocess
import sys

import pytest
from builders import ROOT, binary, example, grid, star

import propagen
from propagen import Network, Node
from propagen.backends.sections import PARTS, parts_of


def differing_parts(old, new):
    before, after = parts_of(old), parts_of(new)
    return [part for part in PARTS if before[part] != after[part]]


def nodes_of(network):
    return [
        Node(v.name, v.states, v.rows, v.parents) for v in network.variables.values()
    ]


def changed_lines(old, new, backend):
    sources = (propagen.generate(n, backend).splitlines() for n in (old, new))
    lines = difflib.unified_diff(*sources, n=0, lineterm="")
    return [line for line in list(lines)[2:] if line[0] in "+-"]


@pytest.mark.parametrize("row", [(0.5, 0.5), (0, 1), ("1/3", "2/3"), ("1e-400", 1)])
def test_one_changed_row_is_one_changed_line(backend, row):
    nodes = nodes_of(grid(4))
    edited = dataclasses.replace(nodes[6], table=[row, *nodes[6].table[1:]])
    new = Network([*nodes[:6], edited, *nodes[7:]])
    removed, added = changed_lines(Network(nodes), new, backend)
    assert removed == "-        t, t: 0.2, 0.8"
    assert added == f"+        t, t: {row[0]}, {row[1]}"


def test_the_order_of_nodes_changes_nothing(backend):
    nodes = nodes_of(example("asia"))
    assert not changed_lines(Network(nodes), Network(nodes[::-1]), backend)


@pytest.mark.parametrize(
    "network", [grid(4), example("asia"), star(0.5, (9, 0.1, 0.2))]
)
def test_a_new_leaf_leaves_the_tree_and_its_names_alone(network):
    from propagen.planner.planning import make_plan

    old = make_plan(network)
    for parent in network.variables:
        leaf = binary("Added", 0.1, 0.6, parents=[parent])
        new = make_plan(Network([*nodes_of(network), leaf]))
        (added,) = set(new.cliques) - set(old.cliques)
        assert set(old.cliques) < set(new.cliques)
        assert [(m.source, m.target) for m in old.messages] == [
            (m.source, m.target)
            for m in new.messages
            if added.name not in (m.source, m.target)
        ]


def test_same_bytes_whatever_the_environment(tmp_path):
    script = """
import hashlib, builders, propagen
for network in (builders.example("pump"), builders.grid(9)):
    for backend in ("python", "numpy", "mathematica"):
        print(hashlib.sha256(propagen.generate(network, backend).encode()).hexdigest())
"""
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script],
            cwd=folder,
            env=os.environ
            | {
                "PYTHONHASHSEED": seed,
                "LC_ALL": locale,
                "PYTHONPATH": str(ROOT / "tests"),
            },
        )
        for seed, locale, folder in [("1", "C", ROOT), ("2", "C.UTF-8", tmp_path)]
    }
    assert len(outputs) == 1


def with_arc(network, parent, child):
    """The child's rows are repeated for each state of its new parent."""
    old, states = network.variables[child], network.variables[parent].states
    new = Node(child, old.states, old.rows * len(states), (parent, *old.parents))
    return Network([new if n.name == child else n for n in nodes_of(network)])


def test_a_new_arc_changes_few_lines_and_no_support_code(public_data):
    network = propagen.read(public_data / "networks" / "alarm.bif.gz")
    draw, old, sizes = random.Random(0), propagen.generate(network), []
    while len(sizes) < 12:
        parent, child = draw.sample(list(network.variables), 2)
        is_new = parent not in network.variables[child].parents
        if is_new and child not in network.ancestral([parent]).variables:
            changed = with_arc(network, parent, child)
            changed.name = network.name
            sizes.append(len(changed_lines(network, changed, "python")))
            assert "support" not in differing_parts(old, propagen.generate(changed))
    assert statistics.median(sizes) <= 400


def test_a_new_state_changes_only_the_model():
    def source(*states):
        root = Node("A", states, [1] * len(states))
        child = binary("B", *[0.2] * len(states), parents=["A"])
        return propagen.generate(Network([root, child], normalize=True))

    assert differing_parts(source("x", "y"), source("x", "y", "z")) == ["model"]

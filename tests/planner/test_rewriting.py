"""Rewritten gates, folded constants and decision diagrams, against enumeration."""

import itertools
import math
import random
import re
import shutil
import subprocess
from fractions import Fraction

import pytest
from builders import binary
from click.testing import CliRunner

import propagen
from propagen import Gate, Network, Node, Parameter
from propagen.cli.main import main
from propagen.inference.direct.marginals import direct_marginals
from propagen.inference.narrowed import load_narrowed
from propagen.network.folding import fold_constants
from propagen.network.unfolding import Branching
from propagen.planner import diagram
from propagen.planner.findings import ImpossibleFindings
from propagen.planner.planning import make_plan

TF = ["t", "f"]


def tangle(seed, chances=("0.3", "0.5", "1e-9", "0.9", "0", "1")):
    """Gates that share inputs, with negations, votes and a root of three states."""
    draw = random.Random(seed)
    roots = [Node("M", ["a", "b", "c"], ["0.2", "0.3", "0.5"])]
    for k in range(6):
        chance = Fraction(draw.choice(chances))
        roots.append(Node(f"E{k}", TF, [chance, 1 - chance]))
    names, gates = [root.name for root in roots], []
    for k in range(14):
        causes = []
        parents = sorted(
            {*draw.sample(names, draw.randint(1, 3)), *names[-1 - k % 2 :]}
        )
        for parent in parents:
            if parent == "M":
                causes += [("M", s) for s in draw.sample("abc", draw.randint(1, 2))]
            else:
                causes.append((parent, draw.choice("ttttf")))
        at_least = draw.choice([1, 1, len(parents), min(2, len(parents))])
        gates.append(Gate(f"G{k}", TF, causes, at_least))
        names.append(f"G{k}")
    return roots, gates


def enumerated(roots, gates, targets, findings):
    weights = {name: {} for name in targets}
    for drawn in itertools.product(*(zip(r.states, r.table) for r in roots)):
        world = {root.name: state for root, (state, _) in zip(roots, drawn)}
        for gate in gates:
            held = sum(world[parent] == state for parent, state in gate.causes)
            world[gate.name] = "t" if held >= gate.at_least else "f"
        if all(world[name] == state for name, state in findings.items()):
            weight = math.prod(Fraction(chance) for _, chance in drawn)
            for name, row in weights.items():
                row[world[name]] = row.get(world[name], 0) + weight
    total = sum(weights[targets[0]].values())
    if total:
        return {n: {s: w / total for s, w in row.items()} for n, row in weights.items()}
    return None


def assert_close(found, expected):
    for name, row in found.items():
        wanted = {state: float(expected[name].get(state, 0)) for state in row}
        assert row == pytest.approx(wanted, rel=1e-10, abs=0)


def question(seed):
    draw = random.Random(seed)
    targets = ["G13", *draw.sample(["G12", "G7", "G4", "E1", "M"], draw.randrange(3))]
    observed = draw.sample(["G11", "G5", "E0", "E2"], draw.randrange(3))
    return targets, {name: draw.choice(TF) for name in observed}


@pytest.fixture
def always_a_diagram(monkeypatch):
    monkeypatch.setattr(diagram, "_products", lambda network: 10**9)


def check_direct(seed, **options):
    (roots, gates), (targets, findings) = tangle(seed, **options), question(seed)
    asked = Network([*roots, *gates]), targets, findings, {}, {}
    if expected := enumerated(roots, gates, targets, findings):
        assert_close(direct_marginals(*asked), expected)
    else:
        with pytest.raises(ImpossibleFindings):
            direct_marginals(*asked)


@pytest.mark.parametrize("seed", range(60))
def test_rewriting_and_folding_keep_the_answers(seed):
    check_direct(seed)


@pytest.mark.parametrize("seed", range(60))
def test_a_diagram_keeps_the_answers(seed, always_a_diagram):
    check_direct(seed, chances=("0.3", "0.5", "1e-9", "0.9"))


@pytest.mark.parametrize("seed", range(20))
def test_a_diagram_in_wide_numbers(seed, always_a_diagram):
    check_direct(seed, chances=("1e-200", "1e-400", "0.5"))


@pytest.mark.parametrize("seed", range(8))
def test_modules_rebuild_rewritten_gates(seed):
    roots, gates = tangle(seed, chances=("0.3", "0.5", "0.9"))
    targets = question(seed)[0]
    narrowed = {"targets": targets, "observables": ["E0"]} if seed % 4 else {}
    module = propagen.load(Network([*roots, *gates]), **narrowed)
    found = module.marginals({"E0": "t"})
    expected = enumerated(roots, gates, targets, {"E0": "t"})
    assert_close({name: found[name] for name in targets}, expected)


def trains(count, supports):
    """Each train fails with its own pump, or with any of the supports, in its own order."""
    shared = [f"S{k}" for k in range(supports)]
    nodes = [binary(name, 0.01) for name in shared]
    for k in range(count):
        causes = [f"{name}=t" for name in random.Random(k).sample(shared, supports)]
        nodes += [binary(f"P{k}", 0.1), Gate(f"T{k}", TF, [f"P{k}=t", *causes])]
    return Network([*nodes, Gate("Top", TF, [f"T{k}=t" for k in range(count)], 3)])


def test_shared_inputs_no_longer_make_large_cliques():
    network = trains(30, 30)
    assert make_plan(network, ["Top"], ["S0"]).cost.largest_clique.size <= 128
    assert make_plan(network).cost.largest_clique.size <= 128
    few = sum(math.comb(30, k) * 0.1**k * 0.9 ** (30 - k) for k in range(3))
    found = propagen.query(network, ["Top"])["Top"]["f"]
    assert found == pytest.approx(few * 0.99**30, rel=1e-12)


def test_only_gates_that_are_not_kept_may_go():
    roots, gates = tangle(3)
    network = Network([*roots, *gates, binary("S", 0.9, 0.1, parents=["G8"])])
    unfolded = network.unfolded(["G13", "G2"])
    visible = unfolded.variables.keys() - unfolded.hidden
    assert visible == {"G13", "G2", "G8", "S", *(root.name for root in roots)}
    assert network.unfolded().variables.keys() >= network.variables.keys()


def test_a_module_s_plan_ignores_probabilities():
    plans = [
        make_plan(Network([*tangle(5, [chance] * 2)[0], *tangle(5)[1]]), ["G13"], [])
        for chance in ("0", "0.5")
    ]
    assert plans[0].steps == plans[1].steps


def test_folding_spares_what_is_kept_and_what_has_a_parameter():
    nodes = [binary("A", 0), binary("B", 1), binary("C", 0), binary("D", "p")]
    nodes += [Gate("G", TF, ["A=t", "B=t", "C=t", "D=t"], 2)]
    nodes += [Gate("H", TF, ["A=t", "D=t"], "all")]
    network, events = fold_constants(Network(nodes, [Parameter("p", 0)]), ["C"])
    assert events == {"A": "f", "B": "t"}
    assert (network.gates["G"].parents, network.gates["G"].at_least) == (("C", "D"), 1)
    assert network.variables["H"].rows == ((0, 1),)


def cut_sets(count, size, events):
    draw = random.Random(0)
    names = [f"E{k}" for k in range(events)]
    sets = [draw.sample(names, size) for _ in range(count)]
    nodes = [binary(name, 0.5) for name in names]
    for k, members in enumerate(sets):
        nodes.append(Gate(f"K{k}", TF, [f"{name}=t" for name in members], "all"))
    return Network([*nodes, Gate("Top", TF, [f"K{k}=t" for k in range(count)])]), sets


def test_a_diagram_is_chosen_where_tables_are_too_large():
    network, sets = cut_sets(300, 7, 16)
    origins = diagram.unfolded_for(network, ["Top"], runs=1).origins
    assert any(isinstance(origin, Branching) for origin in origins.values())
    masks = [sum(1 << int(name[1:]) for name in members) for members in sets]
    failing = set(masks)
    for world in range(2**16):
        if world in failing:
            failing.update(world | 1 << k for k in range(16))
    found = propagen.query(network, ["Top"])["Top"]["t"]
    assert found == pytest.approx(len(failing) / 2**16, rel=1e-12)


@pytest.mark.parametrize(
    ("arguments", "advised"),
    [
        (["query"], {"--target"}),
        (["sensitivity", "Top=t"], set()),
        (["generate", "-o", "-"], {"--target", "--observable"}),
    ],
)
def test_a_refusal_advises_the_command_s_own_options(
    arguments, advised, tmp_path, monkeypatch
):
    monkeypatch.setattr(diagram, "_MOST_WORK", 10**6)
    propagen.write(cut_sets(120, 8, 90)[0], tmp_path / "large.bif")
    command, *options = arguments
    done = CliRunner().invoke(main, [command, str(tmp_path / "large.bif"), *options])
    assert done.exit_code == 2 and "does not fit in memory" in done.output
    assert set(re.findall("--[a-z]+", done.output)) == advised
    assert "[" not in done.output


@pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")
@pytest.mark.parametrize("seed", range(4))
def test_a_diagram_in_c(seed, always_a_diagram, tmp_path):
    roots, gates = tangle(seed, chances=("0.3", "0.5", "1e-9"))
    question = {"targets": ["G13"], "observables": ["E0"], "function": "ask"}
    (tmp_path / "ask.h").write_text(
        propagen.generate(Network([*roots, *gates]), "c", **question)
    )
    (tmp_path / "main.c").write_text(
        '#include <stdio.h>\n#include "ask.h"\n'
        "int main(void) { ask_evidence known = {ask_E0_t}; ask_marginals found;"
        'ask(&known, &found); printf("%.17g", found.G13[0]); }'
    )
    subprocess.run(["gcc", "main.c", "-o", "main", "-lm"], cwd=tmp_path, check=True)
    found = float(subprocess.check_output(tmp_path / "main"))
    expected = enumerated(roots, gates, ["G13"], {"E0": "t"})
    assert_close({"G13": {"t": found}}, expected)


def test_commands_that_run_a_module_fold_constants():
    network = cut_sets(120, 8, 90)[0]
    nodes = [*network.variables.values(), binary("Off", 0), binary("A", "p")]
    nodes += [Gate("Masked", TF, ["Top=t", "Off=t"], "all")]
    nodes += [Gate("Lost", TF, ["Masked=t", "A=t"])]
    network = Network(nodes, ["p"])
    module = load_narrowed(network, ["Lost"], ["A"])
    assert module.marginals(parameters={"p": 0.25})["Lost"]["t"] == 0.25
    assert propagen.query(network, ["Lost"], order=1)["Lost"]["t"] == "p"

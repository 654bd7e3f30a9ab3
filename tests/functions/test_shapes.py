"""Written out or in loops, and gates as arithmetic."""

import re
from fractions import Fraction

import pytest
from builders import binary, example, grid
from runners import Job
from test_answers import enumerated, plant

import propagen
from propagen import Gate, Network, Node
from propagen.planner import diagram


def source(network, language, **options):
    return propagen.generate(network, language, function="ask", **options)


def after_tables(text):
    return text.partition("--- Messages")[2]


def has_loops(text):
    return bool(re.search(r"for \(?(let |int )?i_", text))


def test_the_size_decides_unless_the_user_does(language):
    small = {"targets": "N0_0", "observables": "N1_1"}
    large = {"targets": "A", "observables": "D"}
    nodes = [Node(name, range(6), [1] * 6) for name in "ABC"]
    wide = Network(
        [*nodes, Node("D", range(2), [[1, 2]] * 216, [*"ABC"])], normalize=True
    )
    assert not has_loops(source(grid(2), language, **small))
    assert has_loops(source(grid(2), language, **small, unroll=False))
    assert has_loops(source(wide, language, **large))
    assert not has_loops(source(wide, language, **large, unroll=True))


@pytest.mark.parametrize("name", ["flood", "coral1", "propellant", "onlinerisk"])
def test_a_published_network_gives_a_short_file(name, language, public_data):
    network = propagen.read(public_data / "published" / f"{name}.bif.gz")
    depths = {n: len(network.ancestral([n]).variables) for n in network.variables}
    target, *observables = sorted(depths, key=depths.get, reverse=True)[:6]
    text = source(network, language, targets=[target], observables=observables)
    tables = text.partition("--- Probability tables")[2].partition("--- Support")[0]
    assert text.count("\n") - tables.count("\n") <= 1000


def test_gates_are_arithmetic_without_subtraction(language):
    text = source(example("coolant"), language, targets="Cooling", observables="Train*")
    assert re.search(
        r"PumpA_or_ValveA_no = (PumpA|ValveA)_ok \* (PumpA|ValveA)_ok", text
    )
    arithmetic = re.findall(r"(?:Train|Pump|Cooling)\w* =\s+[^;=]*", after_tables(text))
    assert len(arithmetic) > 10 and not any(" - " in line for line in arithmetic[10:])
    tables = re.findall(r"(?m)^(?:#|//) (.*): \w+, \w+$", text)
    events = [f"P({kind}{train})" for kind in ("Pump", "Valve") for train in "ABC"]
    assert set(tables) == {
        *events,
        "P(AllPumps)",
        "P(Flood)",
        "Cooling, by Flood alone",
    }
    if language == "python":
        assert text.count("\n") < 330


def expanded(network):
    variables = network.variables.items()
    tables = [v.expanded() if name in network.gates else v for name, v in variables]
    return Network(tables, network.parameters)


def test_gates_in_loops(holds, in_loops):
    findings = [{}, {"Vote": "t"}, {"Or": "t", "B": "f"}, {"Max": "h", "A": "f"}]
    job = Job(plant(), [(evidence, {"p": Fraction(1, 8)}) for evidence in findings])
    holds(enumerated(job, expanded(plant())))


def test_a_decision_diagram_and_its_rerun(holds, language, monkeypatch):
    monkeypatch.setattr(diagram, "_WORTH_A_DIAGRAM", 0)
    monkeypatch.setattr(diagram, "_OUTCOME_COST", 0)
    monkeypatch.setattr(diagram, "_KEPT_RUNS", 10**9)
    chances = {"A": 1e-100, "B": 2e-100, "C": 3e-100, "D": 0.25, "E": 0.5}
    gates = [
        Gate("G", [*"tf"], ["A=t", "B=t", "C=t"], at_least=2),
        Gate("H", [*"tf"], ["A=t", "D=t", "E=f"], at_least=2),
        Gate("K", [*"tf"], ["B=t", "C=t", "D=f"]),
        Gate("Top", [*"tf"], ["G=t", "H=t", "K=t"], at_least="all"),
    ]
    network = Network([*(binary(name, p) for name, p in chances.items()), *gates])
    findings = [{}, {"D": "f"}, {"Top": "t"}, {"Top": "t", "B": "t"}]
    job = Job(network, [(e, {}) for e in findings], ["A", "Top"], ["B", "D", "Top"])
    assert re.search(r"i_\w+ = (rule_|left|right)\w*\[", job.source(language))
    assert "self_test" in job.source(language, extras="self-test")
    holds(enumerated(job, expanded(network)))

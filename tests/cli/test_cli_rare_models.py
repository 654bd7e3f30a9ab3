"""What the commands show of gates, decisions and very rare events."""

import json
import re
from fractions import Fraction
from pathlib import Path

import pytest
from builders import ROOT

import propagen
from propagen import Decision, Gate, InputError, Network, Node, NoisyOr, Parameter
from propagen.tasks.report.building import make_report

STATES = ["f", "ok"]
PARTS = ["C1", "C2", "C10"]


def plant(strength="1e-15"):
    nodes = [Node(name, STATES, ["1e-12", "1 - 1e-12"]) for name in PARTS]
    causes = [f"{name}=f" for name in PARTS]
    strengths = dict.fromkeys(causes, 0.5) | {"Act=go": strength}
    nodes += [
        Decision("Act", ["go", "stay"]),
        Gate("All", STATES, causes, at_least="all"),
        NoisyOr("Any", STATES, strengths, leak=1e-12),
    ]
    return Network(nodes)


@pytest.fixture(autouse=True)
def saved(cli):
    propagen.write(plant(), "plant.bif")
    propagen.write(plant("2e-15"), "new.bif")


def test_components_are_roots_and_ties_are_in_natural_order(cli):
    line = "sensitivity plant.bif Any=f -e Act=go --importance --format json"
    found = json.loads(cli(line).stdout)
    assert [one["variable"] for one in found["importance"]] == PARTS
    ranked = [one["variable"] for one in found["sensitivities"]]
    assert [name for name in ranked if name in PARTS] == PARTS
    tuned = cli("tune plant.bif Any=f -e Act=go --at-least 0.1").stdout
    assert re.findall(r"P\((C\d+)=", tuned) == PARTS


@pytest.mark.parametrize("line", ["sensitivity {}", "tune {} --at-least 0.5"])
def test_a_probability_near_one_keeps_its_complement(cli, line):
    assert "P(All=ok) = 1 - 1e-36" in cli(line.format("plant.bif All=ok")).stdout


def test_moved_probabilities_near_one_keep_their_complements(cli):
    assert "1 - 9e-37  1 - 1.1e-36" in cli("sensitivity plant.bif All=ok").stdout


@pytest.fixture
def pair(cli):
    """Writes pair.bif, in which P(Both=f) = q * 1e-12."""
    nodes = [
        Node("A", STATES, ["q", "1 - q"]),
        Node("B", STATES, ["1e-12", "1 - 1e-12"]),
        Gate("Both", STATES, ["A=f", "B=f"], at_least="all"),
    ]
    propagen.write(Network(nodes, [Parameter("q", 1e-3)]), "pair.bif")


@pytest.mark.parametrize("option, answers", [("", 1), ("--entries", 2)])
def test_tuned_probabilities_near_one_keep_their_complements(
    cli, pair, option, answers
):
    line = f"tune pair.bif Both=ok --at-least 0.{'9' * 20} {option}"
    start, result = cli(line).stdout.split("\n", 1)
    assert start.endswith("wanted at least 1 - 1e-20")
    assert result.count("1 - 1e-20") == answers
    found = json.loads(cli(f"{line} --format json").stdout)
    for change in found.get("changes") or [found["change"]]:
        assert change["complements"] == pytest.approx([1e-20], rel=1e-6, abs=0)


def test_a_tuned_value_is_saved_where_floats_cannot_tell_it_from_the_old(cli):
    low, high = "0." + "9" * 17, "0." + "9" * 20
    nodes = [Node("A", STATES, ["1 - r", "r"])]
    propagen.write(Network(nodes, [Parameter("r", low, (low, high))]), "r.bif")
    assert "1 - 1e-17" in cli("tune r.bif A=f --at-most 1e-20 -o tuned.bif").stdout
    assert propagen.read("tuned.bif").parameters["r"].value == Fraction(high)


def test_uncertain_probabilities_near_one_keep_their_complements(cli, pair):
    drawn = "--distribution 'q=uniform(1e-8, 3e-8)'"
    shown = cli(f"uncertainty pair.bif Both=ok {drawn} --plot drawn.svg").stdout
    expected = ["2e-20", "2.9e-20", "2e-20", "1.1e-20"]
    assert re.findall(r"1 - (\S+)", shown) == expected
    assert "mean: 1 - 2e-20" in Path("drawn.svg").read_text()


def test_diagnosed_probabilities_near_one_keep_their_complements(cli):
    shown = cli("diagnose plant.bif -t All -e Act=go -e C1=f").stdout
    assert re.search(r"ok +1 - 1e-24", shown)
    assert re.search(r"C1=f +1 - 1e-36", shown)


def test_explain_shows_no_hidden_name(cli):
    shown = cli("explain plant.bif --picture plan.dot").stdout
    assert "effect of C1 on Any" in shown and "leak of Any" in shown
    shown += (
        cli("explain plant.bif --format json").stdout + Path("plan.dot").read_text()
    )
    assert not re.search(r"(Any|All)(\[|_(with|leak|C\d|Act))", shown)


def test_small_numbers_have_exponents(cli):
    shown = cli("diff plant.bif new.bif -e Act=go").stdout
    assert "f: 2e-15" in shown and "0.00000" not in shown
    network = Network([Node("A", STATES, ["q", "1 - q"])], [Parameter("q", 1e-15)])
    propagen.write(network, "q.bif")
    noted = cli("query q.bif --range q=1e-12:1e-9").stderr
    assert "q=1e-15 is outside its range 1e-12:1e-9" in noted


def test_a_case_without_its_decision_is_named_by_line(cli):
    Path("cases.csv").write_text("Act,C1\ngo,f\n,ok\n")
    line = "diff plant.bif new.bif -t Any --cases cases.csv"
    assert "cases.csv:3: a case cannot be compared" in cli(line, 2).stderr
    cli(f"{line} -e Act=go")


def test_a_dynamic_network_is_compared_with_an_unrolled_one(cli):
    seal = next((ROOT / "tests").rglob("seal.xdsl"))
    cli(f"convert {seal} unrolled.bif --slices 4")
    assert "the same" in cli(f"diff {seal} unrolled.bif --slices 4").stdout
    assert "not dynamic" in cli("diff plant.bif new.bif --slices 4", 2).stderr


@pytest.mark.parametrize("finding", [["f", "ok"], {"f", "ok"}, {"f": 0.2, "ok": 0.8}])
def test_a_report_takes_only_single_states(finding):
    with pytest.raises(InputError, match="takes one state of C1"):
        make_report(plant(), evidence={"C1": finding, "Act": "go"})

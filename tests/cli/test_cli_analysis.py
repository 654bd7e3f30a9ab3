"""`propagen bounds`, `sensitivity` and `tune`."""

import json
import math
import shlex
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pytest
from enumeration import enumerate_marginals

import propagen

PUMP = "pump.bif Bearing=worn -e Vibration=raised -e Temperature=hot"
PUMP_EVIDENCE = {"Vibration": "raised", "Temperature": "hot"}
Q = "--param 'q=P(HISTORY=TRUE | LVFAILURE=FALSE)'"


@pytest.fixture
def answer(cli):
    return lambda line, status=0: json.loads(
        cli(f"{line} --format json", status).stdout
    )


@pytest.fixture
def alarm(public_data):
    path = shlex.quote(str(public_data / "networks" / "alarm.bif.gz"))
    return f"{path} LVFAILURE=TRUE -e CVP=HIGH -e BP=LOW -e HISTORY=TRUE"


def write_network(tables, parameters=""):
    """net.bif, from {"B | A": "(t) 0.1, 0.9; ..."}. States are t, f and perhaps u."""
    text = "network net { }\n" + parameters
    for family, rows in tables.items():
        count = rows.partition(";")[0].rpartition(")")[2].count(",") + 1
        states = ", ".join("tfu"[:count])
        text += f"variable {family[0]} {{ type discrete [{count}] {{ {states} }}; }}\n"
        text += f"probability ( {family} ) {{ {rows} }}\n"
    Path("net.bif").write_text(text)


def svg_text(file):
    return " ".join(ElementTree.parse(file).getroot().itertext())


def test_the_papers_bounds(cli, answer):
    assert "P(H=0) lies in [0.3596, 0.372]" in cli("bounds castillo.bif H=0").stdout
    assert "[0.35333333, 0.3536]" in cli("bounds castillo.bif H=0 -e D=0,E=0").stdout
    assert answer("bounds castillo.bif H=0 --set p1=0") == {
        "low": 0.3704,
        "high": 0.372,
        "low_at": {"p0": 1, "p1": 0},
        "high_at": {"p0": 0, "p1": 0},
        "gap": 0,
        "attained": [0.3704, 0.372],
        "held": ["p1"],
    }


def test_the_alarm_figures(answer, alarm):
    others = "--param 'p=P(LVFAILURE=TRUE)' --param 'r=P(HYPOVOLEMIA=TRUE)'"
    ranges = "--range p=0.02:0.08 --range q=0.005:0.02 --range r=0.1:0.3"
    found = answer(f"bounds {alarm} {Q} {others} {ranges}")
    assert (found["low"], found["high"]) == pytest.approx((0.09023482, 0.79775858))
    found = answer(f"sensitivity {alarm} --top 1 --by derivative")
    assert found["probability"] == pytest.approx(0.41716494)
    assert found["sensitivities"][0]["derivative"] == pytest.approx(-24.313835)
    first = answer(f"tune {alarm} --at-least 0.9")["changes"][0]
    assert (first["variable"], first["given"]) == ("HISTORY", {"LVFAILURE": "FALSE"})
    assert first["new_value"] == pytest.approx(0.00079528, abs=5e-9)
    joint = answer(f"tune {alarm} {Q} --at-least 0.9")["change"]
    assert joint["values"] == pytest.approx({"q": 0.00079528}, abs=5e-9)


def test_a_barren_table_limits_the_ranges(answer):
    write_network(
        {"A": "table p, 1 - p;", "Z": "table 2*p, 1 - 2*p;"}, "parameter p { }"
    )
    assert answer("bounds net.bif A=t")["high"] == 0.5
    assert answer("tune net.bif A=t --at-least 0.6", 1)["status"] == "impossible"


@pytest.mark.parametrize("distance", ["absolute", "log-odds"])
def test_each_change_of_one_entry_just_reaches_the_threshold(answer, distance):
    line = "tune asia.bif lung=yes -e xray=yes -e smoke=yes --at-most 0.3"
    changes = answer(f"{line} --distance {distance}")["changes"]
    sizes = [change[distance.replace("-", "_")] for change in changes]
    sizes = [math.inf if size is None else size for size in sizes]
    assert len(changes) > 3 and sizes == sorted(sizes)
    for change in changes:
        given = ", ".join(map("=".join, change["given"].items()))
        entry = f"P({change['variable']}={change['state']} | {given})"
        network = propagen.read("asia.bif").with_parameter("x", entry)
        values = {"x": Fraction(str(change["new_value"]))}
        found = enumerate_marginals(network, {"xray": "yes", "smoke": "yes"}, values)
        assert 0.3 - 1e-6 < found[1]["lung"]["yes"] <= 0.3 + 1e-15


def test_entries_of_0_move_and_rows_are_shared_by_their_changes(answer):
    write_network({"A": "table 0, 0.25, 0.75;"})
    changes = answer("tune net.bif A=f --at-most 0.2")["changes"]
    moves = {change["state"]: change["new_value"] for change in changes}
    assert moves == pytest.approx({"t": 0.2, "f": 0.2, "u": 0.8})
    assert changes[-1]["log_odds"] is None
    assert answer("tune net.bif A=f --at-least 1")["changes"][0]["new_value"] == 1


def test_no_single_entry_is_not_called_impossible(cli):
    rows = "(t, t) 0.5, 0.5; (t, f) 0.5, 0.5; (f, t) 0.5, 0.5; (f, f) 0.5, 0.5;"
    write_network({"A": "table 0.5, 0.5;", "B": "table 0.5, 0.5;", "C | A, B": rows})
    assert "None found" in cli("tune net.bif C=t --at-least 0.9", 1).stdout


@pytest.mark.parametrize("goal, threshold", [("least", 0.95), ("most", 0.6)])
def test_a_joint_change_is_within_the_ranges_and_nearest(answer, goal, threshold):
    found = answer(f"tune {PUMP} --at-{goal} {threshold} --distance absolute")
    network, values = propagen.read("pump.bif"), found["change"]["values"]
    exact = {name: Fraction(str(value)) for name, value in values.items()}
    assert all(p.low <= exact[n] <= p.high for n, p in network.parameters.items())
    sign = 1 if goal == "least" else -1
    reached = enumerate_marginals(network, PUMP_EVIDENCE, exact)[1]["Bearing"]["worn"]
    assert 0 <= sign * (reached - threshold) < 1e-6
    module = propagen.load(network)
    axes = [
        [float(p.low + (p.high - p.low) * k / 12) for k in range(13)]
        for p in network.parameters.values()
    ]
    for point in ((a, b, c) for a in axes[0] for b in axes[1] for c in axes[2]):
        marginals = module.marginals(PUMP_EVIDENCE, parameters=dict(zip(values, point)))
        if sign * (marginals["Bearing"]["worn"] - threshold) >= 0:
            distance = math.dist(point, found["start"].values())
            assert distance >= found["change"]["distance"]


def test_a_joint_change_stays_on_the_simplex(answer):
    """The answer is p + q/2, so from (0.2, 0.7) it reaches 0.8 on the edge p + q = 1."""
    tables = {
        "A": "table p, q, 1 - p - q;",
        "B | A": "(t) 1, 0; (f) 0.5, 0.5; (u) 0, 1;",
    }
    write_network(tables, "parameter p { value 0.2; } parameter q { value 0.7; }")
    values = answer("tune net.bif B=t --at-least 0.8")["change"]["values"]
    assert values == pytest.approx({"p": 0.6, "q": 0.4}, abs=1e-6)


def test_tuning_leaves_a_stationary_point(answer):
    tables = {"A": "table p, 1 - p;", "B | A": "(t) 1 - p, p; (f) 0, 1;"}
    write_network(tables, "parameter p { value 0.5; }")
    change = answer("tune net.bif B=t --at-most 0.16")["change"]
    assert change["distance"] == pytest.approx(0.3, abs=1e-6)


def test_impossible_needs_the_bounds_to_prove_it(cli, answer):
    assert "Impossible" in cli("tune castillo.bif H=0 --at-least 0.3721", 1).stdout
    change = answer("tune castillo.bif H=0 --at-least 0.372")["change"]
    assert change["values"] == {"p0": 0, "p1": 0}
    # The supremum is 1, where the evidence is impossible.
    tables = {"A": "table p, 1 - p;", "B": "table p, 1 - p;"}
    write_network(tables, "parameter p { value 0.5; }")
    found = answer("tune net.bif A=t -e B=f --at-least 1", 1)
    assert (found["status"], found["change"]) == ("none found", None)


def test_two_whole_tables_are_bounded_and_tuned(cli, answer, alarm):
    tables = "--param 'g=P(CO | *)' --param 'h=P(BP | *)'"
    assert (
        "These values give 0.45" in cli(f"tune {alarm} {tables} --at-least 0.45").stdout
    )
    found = answer(f"bounds {alarm} {tables} --work 0")
    low, high = found["attained"]
    assert found["low"] <= low < 0.4 and 0.45 < high <= found["high"]


def test_one_table_within_ten_percent_is_bounded_exactly(cli, answer):
    """The last entry may move by 0.01, so the first two cannot both take their 10%."""
    tables = {"A": "table 0.5, 0.4, 0.1;", "B | A": "(t) 1, 0; (f) 1, 0; (u) 0, 1;"}
    write_network(tables)
    found = answer("bounds net.bif B=t --vary 'P(A | *)=10%'")
    assert [found["low"], found["high"]] == pytest.approx([0.89, 0.91], rel=1e-11)
    assert found["low_at"]["P(A=u)"] == pytest.approx(0.11)
    assert "P(A=u)  0.11    0.09" in cli("bounds net.bif B=t --vary 'P(A)=10%'").stdout


def test_a_gap_is_shown_with_what_is_attained(cli):
    line = "bounds asia.bif lung=yes -e dysp=yes --vary '*=30%' --work 0"
    assert "It attains [" in cli(line).stdout and "--work" in cli(line).stdout


def test_numbers_near_one_are_told_apart(cli):
    tables = {"A": "table 1 - r, r;", "B | A": "(t) 0.5, 0.5; (f) 1e-9, 0.999999999;"}
    write_network(tables, "parameter r { value 0.999999998; range 0.999999996, 1; }")
    text = cli("bounds net.bif B=f").stdout
    assert "0.999999996:1  0.999999996  1" in text
    assert "lies in [0.999999997, 0.999999999]" in text
    text = cli("tune net.bif B=f --at-least 0.9999999985").stdout
    assert "P(B=f) = 0.999999998; wanted at least 0.9999999985" in text
    assert "These values give 0.9999999985" in text


def test_a_rare_hump_is_bounded_relative_to_its_height(answer):
    tables = {
        "A": "table p, 1 - p;",
        "B | A": "(t) 4e-11 - 4e-11*p, 1 - 4e-11 + 4e-11*p; (f) 0, 1;",
    }
    write_network(tables, "parameter p { value 0.1; range 0, 0.7; }")
    assert 1e-11 <= answer("bounds net.bif B=t")["high"] <= 1.000001e-11
    assert answer("tune net.bif B=t --at-least 1.01e-11", 1)["status"] == "impossible"
    assert answer("tune net.bif B=t --at-least 0.99e-11")["status"] == "found"


def test_a_start_outside_its_range_is_named(cli, answer):
    line = "tune pump.bif Bearing=worn --set wear_rate=0.8 --at-least 0.2"
    assert "wear_rate=0.8 lies outside its range 0.05:0.25" in cli(line, 1).stdout
    assert answer(line, 1)["outside"] == ["wear_rate"]


def test_several_requirements_are_met_and_saved(cli):
    hot, cool = (
        "P(Bearing=worn | Temperature=hot)",
        "P(Bearing=worn | Temperature=normal)",
    )
    cli(f"tune pump.bif --require '{hot} >= 0.6' --require '{cool} <= 0.015' -o t.bif")
    network = propagen.read("t.bif")
    values = {name: p.value for name, p in network.parameters.items()}

    def worn(state):
        found = enumerate_marginals(network, {"Temperature": state}, values)[1]
        return found["Bearing"]["worn"]

    assert worn("hot") >= Fraction("0.6") and worn("normal") <= Fraction("0.015")
    text = cli(f"tune pump.bif --require '{hot} >= 0.1' --require '{cool} >= 0.9'", 1)
    assert f"within the ranges {cool} lies in" in text.stdout


def test_saving_loses_nothing(cli):
    line = "tune asia.bif lung=yes --at-least 0.06"
    assert "is an input" in cli(f"{line} -o asia.bif --force", 2).stderr
    assert "--force" in cli(f"{line} -o pump.bif", 2).stderr
    cli("tune asia.bif lung=yes --at-least 0.99 -o none.bif", 1)
    assert not Path("none.bif").exists()
    cli(f"{line} -o tuned.net")
    reached = enumerate_marginals(propagen.read("tuned.net"))[1]["lung"]["yes"]
    assert 0.06 <= float(reached) < 0.0600001


def test_uncertainty_is_printed_and_drawn(cli, answer):
    line = "uncertainty asia.bif lung=yes --param 'q=P(smoke=yes)'"
    line += " --distribution 'q=beta(2, 8)'"
    found = answer(line)
    assert found["mean"] == pytest.approx(0.01 + 0.09 * 0.2, rel=1e-3)
    assert list(found["quantiles"]) == ["0.05", "0.5", "0.95"]
    assert found["sobol"]["q"]["total"] == pytest.approx(1, abs=0.01)
    assert "has mean 0.028" in cli(f"{line} --plot u.svg --threshold 0.05").stdout
    assert "threshold 0.05" in svg_text("u.svg")


def test_a_threshold_that_is_met_needs_no_change(answer):
    for option in ("", "--entries"):
        assert answer(f"tune {PUMP} --at-least 0.5 {option}")["status"] == "already met"


def test_plots_repeat_and_replace_only_their_own_files(cli):
    line = f"sensitivity {PUMP} --top 4 --plot"
    assert "wrote" in cli(f"{line} a.svg").stderr
    assert "P(Temperature=hot | Bearing=sound) = 0.04" in svg_text("a.svg")
    assert "unchanged" in cli(f"{line} a.svg").stderr
    cli(f"{line} a.svg --curve wear_rate")
    assert "now 0.8684, at 0.12" in svg_text("a.svg")
    Path("a.png").write_text("mine")
    assert "--force" in cli(f"{line} a.png", 2).stderr
    cli(f"{line} a.png --force")
    assert "unchanged" in cli(f"{line} a.png").stderr
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")


def test_names_in_a_plot_stay_text(cli, odd_names):
    Path("odd.xml").write_text(Path("odd.xml").read_text().replace("a:b", r"$\bad{$"))
    event = shlex.quote(f"{odd_names[1]}=@x=y")
    cli(f"sensitivity odd.xml {event} --plot odd.svg")
    assert r"$\bad{$" in svg_text("odd.svg") and "<b>`雨`</b>" in svg_text("odd.svg")
    assert "font lacks" in cli(f"sensitivity odd.xml {event} --plot odd.png").stderr


@pytest.mark.parametrize(
    "line, message",
    [
        ("bounds castillo.bif H", "expected VARIABLE=STATE"),
        ("bounds castillo.bif H=0 -e D=0 --set p1=0", "probability zero"),
        ("sensitivity castillo.bif H=0", "--set p0=VALUE"),
        (f"sensitivity {PUMP} --plot a.pdf", ".svg or .png"),
        (f"sensitivity {PUMP} --curve wear_rate", "needs --plot"),
        (f"sensitivity {PUMP} --curve x --plot a.svg", "unknown parameter"),
        (f"sensitivity {PUMP} --spread 0", "above 0"),
        (f"sensitivity {PUMP} --threshold 0.5", "needs --plot"),
        (f"sensitivity {PUMP} --importance --spread 5%", "leaves out"),
        (f"bounds {PUMP} --vary 10%", "expected P(X | *)=AMOUNT"),
        (f"bounds {PUMP} --vary '*=10'", "percentage"),
        (f"bounds {PUMP} --vary 'P(Service=recent)=1%'", "is one entry"),
        ("bounds coolant.bif Flood=yes --vary 'P(PumpA | *)=1%'", "has parameters"),
        (f"bounds {PUMP} --work nan", "from 0 up"),
        ("bounds coolant.bif Cooling=lost --vary 'P(Trains | *)=1%'", "could move"),
        ("bounds coolant.bif Cooling=lost --set q_pump=0.1", "is derived"),
        ("tune coolant.bif Cooling=lost --at-most 0 --distance log-odds", "beyond 0:1"),
        (f"tune {PUMP} --at-least 0.9 --top 3", "add --entries"),
        (f"tune {PUMP} --at-least 0.9 --force", "needs -o"),
        ("tune pump.bif --require 'P(Flow=low) > 0.5'", ">= P"),
        ("tune pump.bif --require 'P(Flow=low) >= 0.5' -e Seal=tight", "needs X=x"),
        (f"uncertainty {PUMP}", "at least one distribution"),
        (f"uncertainty {PUMP} --distribution 'wear_rate=normal(0, 1)'", "one of"),
        (f"uncertainty {PUMP} --distribution 'wear_rate=beta(2)'", "beta(A, B)"),
        (f"uncertainty {PUMP} --distribution 'wear=beta(2, 8)'", "unknown parameter"),
        (f"uncertainty {PUMP} --distribution 'wear_rate=uniform(0, 2)'", "negative"),
        (
            f"uncertainty {PUMP} --distribution 'P(Bearing | *)=beta(2, 8)'",
            "take dirichlet",
        ),
        (f"sensitivity {PUMP} -e Bearing=worn --plot a.svg", "nothing to plot"),
        (f"tune {PUMP}", "either --at-least or --at-most"),
        (f"tune {PUMP} --at-least 0.9 --at-most 1", "either"),
        (f"tune {PUMP} --at-least 90", "from 0 to 1"),
        (f"tune {PUMP} --at-most nan", "expected a number"),
    ],
)
def test_bad_input(cli, line, message):
    assert message in cli(line, 2).stderr

"""What a report says, and the command that writes it."""

import decimal
import json
import shlex
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from builders import ROOT, binary, chain, example, star
from click.testing import CliRunner

import propagen
from propagen import Decision, InputError, Network, Parameter
from propagen.cli.main import main
from propagen.tasks.report.building import make_report
from propagen.tasks.report.texts import bound_text

TEST = Network(
    [binary("Ill", "q"), binary("Test", 0.9, 0.1, parents=["Ill"])],
    [Parameter("q", 0.2, (0.1, 0.5))],
)


def analysis_text(report):
    section = BeautifulSoup(report.html, "html.parser").find(id="analysis")
    return " ".join(section.get_text().split())


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def ran(line, status=0):
        words = ["report", str(ROOT / "examples" / "asia.bif"), *shlex.split(line)]
        result = CliRunner().invoke(main, words, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return ran


def test_a_target_gets_formula_bounds_and_ranking():
    report = make_report(TEST, ["Ill"], {"Test": "t"})
    (summary,) = report.summaries
    # By Bayes' rule it is 9q / (8q + 1), whose elasticity is 1 / (8q + 1).
    assert summary.state == "t"
    assert summary.probability == pytest.approx(1.8 / 2.6)
    assert str(summary.formula) == "9*q/(8*q + 1)"
    assert summary.bounds[:2] == pytest.approx((0.5, 0.9))
    assert summary.parameters == [("q", 0.2, pytest.approx(1 / 2.6), "q")]
    text = analysis_text(report)
    for part in ("For Test=t, at q=0.2", "9·q divided by 8·q + 1", "+0.385%"):
        assert part in text
    assert "between 0.5 and 0.9 wherever" in text


def test_without_parameters_the_entries_move():
    report = make_report(Network([binary("A", "1 - 2e-12")]), ["A"])
    (summary,) = report.summaries
    assert (summary.state, summary.formula) == ("f", None)
    assert summary.bounds[:2] == pytest.approx((1.8e-12, 2.2e-12), rel=1e-3, abs=0)
    assert "off by up to 10%" in analysis_text(report)


def test_held_parameters_are_listed_and_stay_at_the_pages_value():
    parameters = [Parameter("q", 0.1, (0.05, 0.2)), Parameter("years", 2, (2, 2))]
    network = Network([binary("A", "q*years"), binary("B", "years/10")], parameters)
    report = make_report(network, ["A", "B"], parameters={"years": 3})
    moving, held = (summary.bounds for summary in report.summaries)
    assert moving[:2] == pytest.approx((0.15, 0.6))
    assert moving.held == held.held == {"years": 3}
    assert not held.over_ranges and held.low <= 0.3 <= held.high
    assert "Held at one value: years=3." in analysis_text(report)


def test_json_has_a_formula_that_stands_alone_and_one_with_names():
    (summary,) = make_report(example("coolant"), ["PumpA"]).summaries
    definition = "1 - exp(-(1 - beta)*pump_rate*hours)"
    assert str(summary.formula) == definition
    assert str(summary.named_formula.text) == "q_pump"
    assert summary.named_formula.definitions == {"q_pump": definition}


def test_a_huge_formula_is_left_out():
    groups = [(1, f"p{k}", 0.3) for k in range(12)]
    network = star(
        0.5, *groups, parameters=[Parameter(p, 0.4, (0.3, 0.5)) for _, p, _ in groups]
    )
    report = make_report(network, ["C"], {f"X{k}": "f" for k in range(12)})
    assert report.summaries[0].formula is None
    assert "too many for a page" in analysis_text(report)


@pytest.mark.parametrize(
    "end, low, high",
    [
        (0.12345, "0.123", "0.124"),
        (1.2345e-12, "1.23e-12", "1.24e-12"),
        (0.99123, "0.9912", "0.9913"),
        (1 - 1.234e-9, "1 − 1.3e-9", "1 − 1.2e-9"),
        (0.0, "0", "0"),
        (1.0, "1", "1"),
    ],
)
def test_bounds_are_rounded_outward(end, low, high):
    assert bound_text(end, decimal.ROUND_FLOOR) == low
    assert bound_text(end, decimal.ROUND_CEILING) == high


def test_a_parameter_without_a_value_starts_in_mid_range():
    report = make_report(example("castillo"), parameters={"p1": 0.1})
    assert "gives no value for p0, so" in report.html
    sliders = report.sliders
    assert [(slider.name, slider.value) for slider in sliders] == [
        ("p0", 0.5),
        ("p1", 0.1),
    ]


def test_a_page_that_could_not_open_is_refused():
    nodes = [Decision("D", ["go", "stay"]), binary("X", 0.2, 0.7, parents=["D"])]
    with pytest.raises(InputError, match=r"decision D \(go, stay\)"):
        make_report(Network(nodes))
    with pytest.raises(InputError, match="probability zero"):
        make_report(example("asia"), evidence={"lung": "yes", "either": "no"})
    with pytest.raises(InputError, match="Strainer"):
        make_report(example("pump"), ["Service"], parameters={"clog_rate": 2})


def test_a_network_too_large_for_a_browser_can_be_narrowed():
    network = chain(520, 0.9, 0.2)
    with pytest.raises(InputError, match="521 variables.*-t.*--observable"):
        make_report(network)
    report = make_report(network, ["X520"], {"X520": "t"}, observables=["X519"])
    assert report.variables == ["X519", "X520"]
    assert "519 more of the network" in report.html


def test_the_command_prints_the_library_functions_result(run):
    found = json.loads(run("-t lung -e xray=yes -o r.html --format json").stdout)
    asia = example("asia")
    report = make_report(asia, ["lung"], {"xray": "yes"}, title="asia")
    assert Path("r.html").read_text(encoding="utf-8") == report.html
    assert found["evidence"] == {"xray": "yes"}
    (summary,) = found["summaries"]
    expected = propagen.load(asia).marginals({"xray": "yes"})["lung"]["yes"]
    assert summary["probability"] == pytest.approx(expected)
    assert summary["bounds"]["low"] < expected < summary["bounds"]["high"]
    assert "default-src 'none'" in report.html


def test_only_its_own_pages_are_replaced(run):
    Path("r.html").write_text("<p>Mine</p>")
    assert "--force" in run("-o r.html", status=2).stderr
    run("-o r.html --force -e lung=yes,either=no", status=2)
    assert Path("r.html").read_text() == "<p>Mine</p>"
    assert "wrote r.html" in run("-o r.html --force").stderr
    assert "unchanged r.html" in run("-o r.html").stderr
    assert ".html" in run("-o r.pdf", status=2).stderr

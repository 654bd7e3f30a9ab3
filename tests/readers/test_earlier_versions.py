"""Parametric BIF from earlier releases opens as it did, and is saved as it was."""

import pytest
from reader_samples import FIXTURES, fixture, read_text, refusal

import propagen
from propagen import Decision, Gate, Network, Node, NoisyOr, Parameter


def test_version_1():
    rows = [["1 - q", "3*q/4", "q/4"], [0.5, 0.25, 0.25]]
    nodes = [
        Node("utility", ["knows", "gate"], ["p", "1 - p"]),
        Node("decision", ["none", "minor", "major"], rows, ["utility"]),
    ]
    parameters = [Parameter("p", 0.02, (0.01, 0.05)), "q"]
    assert fixture("version_1.bif") == Network(nodes, parameters)


def test_version_2():
    """Version 0.2 saved the file, from these declarations."""
    nodes = [
        Decision("knows", ["go", "stay"]),
        Node("utility", ["low", "high"], ["q", "1 - q"]),
        NoisyOr(
            "Trip hazard", ["t", "f"], {"utility=high": 0.25, "knows=go": "s"}, 1e-12
        ),
        Gate("Stop", ["t", "f"], ["Trip hazard=t", "utility=low"], "all"),
    ]
    parameters = [
        Parameter("q", formula="1 - exp(-rate*t)"),
        Parameter("rate", 1e-3, (0, 0.01)),
        Parameter("t", 24),
        Parameter("s", 0.5),
    ]
    network = fixture("version_2.bif")
    assert network == Network(nodes, parameters)
    assert network.variables["utility"].intervals == ("(-inf, 80)", "[80, inf)")


def test_a_file_of_version_2_is_saved_unchanged(tmp_path):
    copy = tmp_path / "a.bif"
    copy.write_text((FIXTURES / "version_2.bif").read_text())
    assert not propagen.write(propagen.read(copy), copy)["changed"]


AND_GATE = """variable A { type discrete [ 3 ] { a, b, c }; }
    variable B { type discrete [ 2 ] { t, f }; }
    variable G { type discrete [ 2 ] { t, f }; }
    probability ( A ) { table 0.5, 0.25, 0.25; }
    probability ( B ) { table 0.5, 0.5; }
    gate G { and; (A, a); (A, b); (B, t); }"""


def test_and_over_several_states_of_an_input_keeps_its_meaning(tmp_path):
    network = read_text(tmp_path, "a.bif", AND_GATE)
    assert propagen.load(network).marginals()["G"]["t"] == 0.75 * 0.5


def test_a_vote_with_an_input_that_always_counts_reads_back(tmp_path):
    text = AND_GATE.replace("and;", "at-least 2; (A, c);")
    network = read_text(tmp_path, "a.bif", text)
    propagen.write(network, tmp_path / "b.bif")
    assert propagen.read(tmp_path / "b.bif") == network


@pytest.mark.parametrize("last", ["", "(B, t); (B, f);"])
def test_and_of_what_cannot_hold_together_is_refused(tmp_path, last):
    assert refusal(tmp_path, "a.bif", AND_GATE.replace("(B, t);", last), "gate 'G'")

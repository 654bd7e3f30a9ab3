"""Parametric BIF from earlier releases opens as it did, and is saved as it was."""

from reader_samples import FIXTURES, fixture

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

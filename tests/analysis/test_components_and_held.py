"""Which state of a component is its failure, and which parameters stay where they are."""

import math

import pytest
from builders import binary

from propagen import (
    Gate,
    InputError,
    Network,
    Node,
    Parameter,
    bounds,
    sensitivity,
    tune,
)

STATES = ["t", "f"]


def measures(nodes, state="t", **options):
    found = sensitivity(Network(nodes), "Top", state, **options)
    return {one.variable: one for one in found.importance}


def test_a_failure_favours_the_event_however_common_it_is():
    nodes = [binary("A", 0.7), binary("B", 0.1), binary("Works", 0.2)]
    nodes.append(Gate("Either", STATES, ["A=t", "B=t"]))
    nodes.append(Gate("Top", STATES, ["Either=t", "Works=f"], "all"))
    found = measures(nodes)
    assert {n: one.state for n, one in found.items()} == {
        "A": "t",
        "B": "t",
        "Works": "f",
    }
    assert found["A"].fussell_vesely == pytest.approx(1 - 0.1 / 0.73)
    assert found["A"].achievement_worth == pytest.approx(1 / 0.73)
    assert measures(nodes, "f")["A"].state == "f"


def test_the_rarer_state_fails_where_both_can_or_no_gate_leads():
    nodes = [binary("A", 0.7), binary("B", 0.8), binary("C", 0.9), binary("D", 0.6)]
    nodes.append(binary("Soft", 0.9, 0.1, parents="C"))
    nodes.append(binary("Xor", 0, 1, 1, 0, parents="BD"))
    nodes.append(Gate("Both", STATES, ["A=f", "B=t"], "all"))
    nodes.append(Gate("Top", STATES, ["A=t", "Both=t", "Soft=t", "Xor=t"]))
    assert {one.state for one in measures(nodes).values()} == {"f"}
    assert {one.state for one in measures(nodes, failure="t").values()} == {"t"}


def test_a_named_failure_is_for_the_components_that_have_it():
    nodes = [Node("A", ["up", "down"], [0.3, 0.7]), binary("B", 0.1)]
    nodes.append(binary("Top", 0.5, 0.1, 0.9, 0.6, parents="AB"))
    found = measures(nodes, failure="down")
    assert (found["A"].state, found["B"].state) == ("down", "t")
    with pytest.raises(InputError, match="no component has the state 'broken'"):
        measures(nodes, failure="broken")


def test_a_component_that_never_fails_has_an_achievement_worth():
    nodes = [binary("A", 0), binary("B", 1e-12), Gate("Top", STATES, ["A=t", "B=t"])]
    found = measures(nodes)["A"]
    assert found[1:] == pytest.approx(("t", 0, 1, 0, 1e12, 1))


def wearing(rate_range):
    parameters = [Parameter("rate", 0.01, rate_range), Parameter("age", 1, (1, 1))]
    parameters.append(Parameter("q", formula="1 - exp(-rate*age)"))
    return Network([binary("A", "q"), binary("B", 0.5, 0.1, parents="A")], parameters)


def test_results_list_what_was_held():
    network = wearing((0.005, 0.02))
    found = bounds(network, "A", "t")
    assert found[:2] == pytest.approx((-math.expm1(-0.005), -math.expm1(-0.02)))
    assert found.held == ["age"]
    assert bounds(network, "A", "t", parameters={"rate": 1, "age": 1}).held == [
        "age",
        "rate",
    ]
    assert tune(network, "P(A=t) <= 0.008").held == ["age"]
    assert sensitivity(network, "A", "t").held == ["age"]


def test_nothing_left_to_move_is_refused():
    network = wearing((0.01, 0.01))
    with pytest.raises(InputError, match="age, rate are held.*--range age="):
        bounds(network, "A", "t")
    with pytest.raises(InputError, match="--range"):
        tune(network, "P(A=t) <= 0.008")
    assert bounds(network, "B", "t", vary={"*": "10%"}).held == ["age", "rate"]
    assert tune(network, "P(B=t) <= 0.05", entries=True).solved

"""Samples, against the exact probability of every joint state."""

from collections import Counter

import pytest
from builders import all_children, binary, example, grid, star
from enumeration import joint_states
from scipy.stats import chisquare

import propagen
from propagen import Decision, Network, Node, NoisyOr

RARE = Network(
    [
        Node("A", list("xyz"), [[1e-6, 2e-6, 1 - 3e-6]]),
        binary("B", 3e-7, 1e-7, 0, parents=["A"]),
        binary("C", 0.3, 0.9, 0.6, 0.2, 0.5, 0.5, parents=["A", "B"]),
        binary("D", 0.7, 0.1, parents=["C"]),
        Node("One", ["only"], [[1], [1]], ["D"]),
    ]
)
GATED = Network(
    [
        *(binary(n, 0.3) for n in "ABC"),
        NoisyOr("E", list("tf"), {"A=t": 0.8, "B=f": 0.4, "C=t": 0.6}, 0.1),
    ]
)


@pytest.mark.parametrize(
    "network, evidence",
    [
        (example("asia"), {}),
        (example("asia"), {"xray": "yes", "dysp": {"yes": 3, "no": 1}}),
        (grid(3), {"N2_2": "t", "N1_1": "f", "N0_2": "t"}),
        (RARE, {"B": "t"}),
        (RARE, {"A": ["x", "y"], "D": "t", "One": "only"}),
        (GATED, {"E": "t"}),
    ],
)
def test_frequencies_agree_with_the_joint_probabilities(network, evidence):
    def weight(name, state):
        found = evidence.get(name, state)
        if isinstance(found, dict):
            return found[state]
        return state in ([found] if isinstance(found, str) else found)

    columns = propagen.sample(network, 50_000, evidence)
    assert columns.keys() == network.variables.keys()
    drawn = Counter(zip(*map(columns.get, network.variables)))
    tables = [
        network.gates[n].expanded() if n in network.gates else v
        for n, v in network.variables.items()
    ]
    exact = {}
    for world, probability in joint_states(Network(tables)):
        for name, state in world.items():
            probability *= weight(name, state)
        if probability:
            exact[tuple(world.values())] = probability
    assert drawn.keys() <= exact.keys()
    total = sum(exact.values())
    # Rare states are pooled with the commonest, as the test needs.
    seen, expected, commonest = Counter(), Counter(), max(exact, key=exact.get)
    for states, probability in exact.items():
        count = float(50_000 * probability / total)
        seen[states if count > 5 else commonest] += drawn[states]
        expected[states if count > 5 else commonest] += count
    assert chisquare(list(seen.values()), list(expected.values())).pvalue > 0.001


def test_evidence_below_the_range_of_floats():
    network = star(0.25, (300, 1e-3, 1e-6), (300, 1e-6, 1e-3))
    drawn = propagen.sample(network, 2000, all_children(network, "t"))["C"]
    assert drawn.count("t") / 2000 == pytest.approx(0.25, abs=0.04)


def test_the_seed_decides_and_a_longer_sample_extends_a_shorter():
    pump = example("pump")
    short, long = (propagen.sample(pump, n, seed=3) for n in (50, 80))
    assert short == {name: column[:50] for name, column in long.items()}
    assert short != propagen.sample(pump, 50, seed=4)
    assert propagen.sample(pump, 0) == {name: [] for name in pump.variables}


def test_decisions_and_parameters_must_be_given():
    network = Network(
        [Decision("D", ["t", "f"]), binary("W", "p", 0, parents="D")], ["p"]
    )
    assert propagen.sample(network, 2, {"D": "t"}, {"p": 1})["W"] == ["t", "t"]
    for evidence, values, message in [
        ({}, {"p": 1}, "the decision 'D'"),
        ({"D": "t"}, {}, "no value for parameter p"),
        ({"D": "f", "W": "t"}, {"p": 1}, "probability zero"),
    ]:
        with pytest.raises(ValueError, match=message):
            propagen.sample(network, 2, evidence, values)


def test_entries_below_the_range_of_floats():
    survivals = {"a": "exp(-800)", "b": "3*exp(-800)"}
    derived = [propagen.Parameter(n, formula=text) for n, text in survivals.items()]
    network = Network([binary("K", 0.5), binary("S", "a", "b", parents="K")], derived)
    drawn = propagen.sample(network, 2000, {"S": "t"})["K"]
    assert drawn.count("t") / 2000 == pytest.approx(0.25, abs=0.04)

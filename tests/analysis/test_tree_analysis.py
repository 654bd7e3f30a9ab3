"""Importance, bounds and uncertainty on fault trees."""

import itertools
import json
import math
import random
from fractions import Fraction

import pytest
from builders import binary, grid

import propagen
from propagen import (
    Gate,
    InputError,
    Network,
    NoisyOr,
    Parameter,
    bounds,
    sensitivity,
    uncertainty,
)
from propagen.inference.parametric import layout
from propagen.inference.question import Conditional
from propagen.planner import diagram
from propagen.tasks.sensitivity import ranking

STATES = ["t", "f"]


def random_tree(seed, chances, negates):
    """Gates that share their inputs, under the gate Top."""
    chance = random.Random(seed)
    nodes = [binary(name, value) for name, value in chances.items()]
    for name in ("G1", "G2", "G3", "Top"):
        inputs = [*chance.sample(nodes[:-1], 2), nodes[-1]]
        causes = [
            (one.name, "f" if negates and chance.random() < 0.3 else "t")
            for one in inputs
        ]
        nodes.append(Gate(name, STATES, causes, chance.randint(1, 3)))
    return Network(nodes)


CHANCES = {
    "A": Fraction(1, 10**9),
    "B": Fraction(1, 5),
    "C": Fraction(3, 100),
    "D": Fraction(2, 5),
}


def top(seed, chances, negates, evidence=None):
    """Exactly, from every state of the events."""
    gates = random_tree(seed, chances, negates).gates
    weights = {"t": 0, "f": 0}
    for states in itertools.product(STATES, repeat=len(chances)):
        world = dict(zip(chances, states))
        weight = math.prod(p if world[n] == "t" else 1 - p for n, p in chances.items())
        for name, gate in gates.items():
            votes = sum(world[parent] == state for parent, state in gate.causes)
            world[name] = "t" if votes >= gate.at_least else "f"
        if (evidence or {}).items() <= world.items():
            weights[world["Top"]] += weight
    return weights["t"] / sum(weights.values())


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("evidence", [{}, {"B": "t"}, {"G1": "f"}])
def test_bounds_are_the_extremes_of_the_corners(seed, evidence):
    negates = seed % 2
    ends = [(value / 2, value * 3 / 2) for value in CHANCES.values()]
    corners = [dict(zip(CHANCES, corner)) for corner in itertools.product(*ends)]
    values = [top(seed, corner, negates, evidence) for corner in corners]
    is_monotone = not negates and "G1" not in evidence
    network = random_tree(seed, CHANCES, negates)
    work = 0 if is_monotone else 0.01
    found = bounds(network, "Top", "t", evidence, vary={"*": "50%"}, work=work)
    assert found.low <= min(values) and max(values) <= found.high
    if is_monotone:
        assert found[:2] == pytest.approx((min(values), max(values)), rel=1e-11, abs=0)


def test_a_parameter_that_pulls_both_ways_is_not_taken_to_an_end():
    nodes = [binary("A", "p"), binary("B", "1 - p"), binary("C", "q")]
    nodes.append(Gate("Top", STATES, ["A=t", "B=t", "C=t"], "all"))
    parameters = [Parameter("p", 0.2, (0.1, 0.8)), Parameter("x", 1, (1, 2))]
    parameters.append(Parameter("q", formula="exp(-x)"))
    found = bounds(Network(nodes, parameters), "Top", "t")
    assert found[:2] == pytest.approx((0.09 * math.exp(-2), 0.25 / math.e), rel=1e-6)


def test_many_rates_with_one_mission_time_are_bounded_without_a_search():
    parameters = [Parameter("t", 100, (50, 200))]
    for k in range(30):
        parameters.append(Parameter(f"r{k}", 1e-5, (1e-7, 1e-4)))
        parameters.append(Parameter(f"q{k}", formula=f"1 - exp(-r{k}*t)"))
    nodes = [binary(f"E{k}", f"q{k}") for k in range(30)]
    nodes.append(Gate("Top", STATES, [f"E{k}=t" for k in range(30)]))
    found = bounds(Network(nodes, parameters), "Top", "t", work=0)
    assert found[:2] == pytest.approx(
        (-math.expm1(-15e-5), -math.expm1(-0.6)), rel=1e-11
    )


@pytest.mark.parametrize("seed", range(6))
def test_importance_is_that_of_enumeration(seed):
    chances = CHANCES | {"E": Fraction(0)}
    found = sensitivity(random_tree(seed, chances, False), "Top", "t")
    assert found.importance and not found.unranked
    for one in found.importance:
        failed, working = (
            top(seed, chances | {one.variable: p}, False) for p in (1, 0)
        )
        assert one.birnbaum == pytest.approx(
            failed - working, rel=1e-9, abs=1e-15 * failed
        )


@pytest.mark.parametrize("evidence", [{}, {"B": "t"}, {"G1": "f"}])
def test_a_decision_diagram_gives_the_same_answers(monkeypatch, evidence):
    question = random_tree(2, CHANCES, True), "Top", "t", evidence
    expected = sensitivity(*question).importance
    least, most = bounds(*question, vary={"*": "50%"}, work=0).attained
    monkeypatch.setattr(diagram, "_products", lambda network: 2**40)
    posterior = ranking.ranking_posterior(question[0], Conditional(*question[1:]))
    assert posterior.layout.levels
    found = {one.variable: one.birnbaum for one in sensitivity(*question).importance}
    for one in expected:
        if one.birnbaum is None:
            assert found[one.variable] is None
        else:
            assert found[one.variable] == pytest.approx(one.birnbaum, abs=1e-15)
    interval = bounds(*question, vary={"*": "50%"}, work=0)
    assert interval.low <= least < most <= interval.high


@pytest.mark.parametrize("chance", [0.3, 1e-200])
def test_case_by_case_gives_the_same_answers(monkeypatch, chance):
    nodes = [
        *grid(5).variables.values(),
        binary("Z", 0),
        binary("Rare", chance, chance / 3, parents=["N2_3"]),
    ]
    network = Network([*nodes, Gate("Top", STATES, ["N4_4=t", "N0_4=f", "Z=t"], 2)])
    question = network, "Top", "t", {"Rare": "t"}
    expected = sensitivity(*question, by="derivative", top=1000)
    monkeypatch.setattr(layout, "_ROOM", 150)
    posterior = ranking.ranking_posterior(network, Conditional(*question[1:]))
    assert len(list(posterior.layout.cases())) > 1
    found = sensitivity(*question, by="derivative", top=1000)
    derivatives = {str(one[:3]): one.derivative for one in found.sensitivities}
    for one in expected.sensitivities:
        assert derivatives[str(one[:3])] == pytest.approx(one.derivative, rel=1e-9)


def test_events_that_had_to_be_folded_are_listed(monkeypatch):
    nodes = [binary("A", 0.1), binary("B", 0.2), binary("Never", 0)]
    nodes += [binary(f"C{k}", 0.3) for k in range(20)]
    nodes.append(Gate("Many", STATES, [f"C{k}=t" for k in range(20)], 5))
    nodes.append(Gate("Both", STATES, ["Never=t", "Many=t"], "all"))
    network = Network([*nodes, Gate("Top", STATES, ["A=t", "B=t", "Both=t"])])
    monkeypatch.setattr(ranking, "_FEW_PRODUCTS", 0)
    found = sensitivity(network, "Top", "t")
    assert found.unranked == ["Never"]
    assert [one.variable for one in found.importance] == ["B", "A"]
    found = sensitivity(network.with_parameter("x", "P(Never=t)"), "Top", "t")
    assert not found.unranked and found.gradient["x"] > 0


def pumps():
    nodes = [binary("pump_a", 1e-3), binary("pump_b", 2e-3), binary("works", 1 - 1e-6)]
    nodes.append(Gate("pumps", STATES, ["pump_a=t", "pump_b=t"], "all"))
    return Network([*nodes, NoisyOr("Top", STATES, {"pumps=t": 1, "works=f": 1})])


def test_a_name_overrides_a_pattern_and_a_pattern_the_star():
    for pattern in ("pump*", "P(pump* | *)"):
        vary = {"*": "10%", pattern: "50%", "pump_b": "20%"}
        high = bounds(pumps(), "Top", "t", vary=vary).high_at
        found = [high[f"P({name})"] for name in ("pump_a=t", "pump_b=t", "works=f")]
        assert found == pytest.approx([1.5e-3, 2.4e-3, 1.1e-6])
    with pytest.raises(InputError, match="no variable matches"):
        bounds(pumps(), "Top", "t", vary={"valve*": "10%"})
    with pytest.raises(InputError, match="pump_a is given twice"):
        bounds(pumps(), "Top", "t", vary={"pump*": "10%", "*_a": "20%"})


def test_one_pattern_centres_a_lognormal_on_each_event_and_parameter():
    growth = math.exp((math.log(2) / 1.6448536) ** 2 / 2)
    network = pumps().with_parameter("b", "P(pump_b=t)")
    found = uncertainty(network, "Top", "t", distributions={"*": "lognormal(2)"})
    assert found.mean == pytest.approx(2e-6 * growth**2 + 1e-6 * growth, rel=2e-3)
    assert set(found.sobol) == {"b", "P(pump_a | *)", "P(works | *)"}
    given = {"pump_*": "lognormal(2)"}
    found = uncertainty(network, "pumps", "t", distributions=given, sobol=False)
    assert (found.sobol, found.held, found.samples) == ({}, ["b"], 8192)
    assert list(found.quantiles.values()) == pytest.approx([1e-6, 2e-6, 4e-6], rel=5e-3)


@pytest.mark.parametrize("name", ["das9201", "das9601", "pwr_LOOPGR"])
def test_the_importance_of_public_trees(public_data, name):
    folder = public_data / "fault-trees"
    expected = json.loads((folder / "expected.json").read_text())[name]
    found = sensitivity(
        propagen.read(folder / f"{name}.xml.gz"), expected["variable"], "true"
    )
    assert found.probability == pytest.approx(expected["true"], rel=1e-5)
    assert found.importance


def test_the_bounds_of_a_public_tree(public_data):
    network = propagen.read(public_data / "fault-trees" / "das9201.xml.gz")
    found = bounds(network, "r1", "true", vary={"*": "50%"}, work=0)
    assert found.is_close and found[:2] == pytest.approx((0.00288, 0.0323), rel=2e-3)


def test_a_pattern_moves_an_event_that_is_derived_from_held_parameters():
    parameters = [
        Parameter("hours", 8760),
        Parameter("q", formula="1 - exp(-1e-5*hours)"),
    ]
    top = Gate("Top", ["t", "f"], ["A=t", "B=t"], at_least="all")
    network = Network([binary("A", "q"), binary("B", 0.01), top], parameters)
    middle = -math.expm1(-0.0876) * 0.01
    found = bounds(network, "Top", "t", vary={"*": "50%"})
    assert [found.low, found.high] == pytest.approx([middle / 4, middle * 9 / 4])
    drawn = propagen.uncertainty(
        network, "Top", "t", distributions={"A": "lognormal(2)"}
    )
    assert found.held == drawn.held == ["hours"]
    assert drawn.mean == pytest.approx(
        middle * math.exp((math.log(2) / 1.645) ** 2 / 2), rel=0.01
    )

    # Bounds follow the range, and draws keep the default, as for any other table.
    shorter = network.with_range("hours", (100, 100))
    found = bounds(shorter, "Top", "t", vary={"*": "50%"})
    assert found.low == pytest.approx(-math.expm1(-0.001) * 0.01 / 4)
    again = propagen.uncertainty(
        shorter, "Top", "t", distributions={"A": "lognormal(2)"}
    )
    assert again.mean == drawn.mean

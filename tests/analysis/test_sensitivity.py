"""Relative sensitivity and importance, against enumeration and closed forms."""

import math
from fractions import Fraction

import pytest
from analysis_samples import analysed, star
from builders import binary, example
from rare_samples import points_in, rare_question, truth

from propagen import Gate, Network, Node, Parameter
from propagen.tasks.sensitivity.ranking import sensitivity


@pytest.mark.parametrize("seed", range(12))
def test_elasticities_of_rare_events(seed):
    network, *rest = question = rare_question(seed)
    found = sensitivity(network, *rest)
    values, step = next(points_in(network, seed)), Fraction(1, 10**40)
    now = truth(question, values)
    for name, value in values.items():
        moved = truth(question, values | {name: value * (1 + step)})
        # Rounding errors are relative to how far the odds could move.
        noise = 1e-13 * (1 - now) / (1 - value)
        expected = float((moved / now - 1) / step)
        assert found.elasticities[name] == pytest.approx(
            expected, rel=1e-9, abs=float(noise)
        )
    sizes = [abs(size) for size in found.elasticities.values()]
    assert sizes == pytest.approx(sorted(sizes, reverse=True))


def test_derivatives_are_those_of_a_module():
    pump, question = example("pump"), ("Bearing", "worn", {"Vibration": "raised"})
    found = sensitivity(pump, *question, by="derivative", top=1000).sensitivities
    expected = {
        str(e[:3]): e.derivative for e in analysed(pump).sensitivities(*question)
    }
    assert len(found) > 20
    for entry in found:
        assert entry.derivative == pytest.approx(expected[str(entry[:3])], abs=1e-13)


def test_the_largest_entry_takes_up_the_remainder():
    nodes = [
        Node("A", ["t", "f", "u"], [0.1, 0.7, 0.2]),
        Node("B", ["t", "f"], [[1, 0], [0, 1], [1, 0]], ["A"]),
    ]
    found = sensitivity(Network(nodes), "B", "t", spread="50%").sensitivities
    assert [entry.state for entry in found] == ["u", "t"]
    assert found[0][-3:] == pytest.approx((2 / 3, 0.2, 0.4))


def test_importance_of_a_component_in_series_with_a_pair():
    a, b, c = 1e-9, 1e-4, 2e-4
    nodes = [binary(*pair) for pair in zip("ABC", (a, b, c))]
    nodes.append(Gate("Pair", ["t", "f"], ["B=t", "C=t"], "all"))
    nodes.append(Gate("Top", ["t", "f"], ["A=t", "Pair=t"]))
    found = sensitivity(Network(nodes), "Top", "t")
    top = a + b * c * (1 - a)
    assert [one.variable for one in found.importance] == ["B", "C", "A"]
    expected = c * (1 - a), 1 - a / top, (a + c * (1 - a)) / top, top / a
    assert found.importance[0][3:] == pytest.approx(expected, rel=1e-12)
    assert {entry.variable for entry in found.sensitivities} == {"A", "B", "C"}


def test_the_gradient_is_in_the_underlying_parameters():
    parameters = [Parameter("lam", 1e-7), Parameter("t", 8760)]
    parameters.append(Parameter("q", formula="1 - exp(-lam*t)"))
    found = sensitivity(Network([binary("A", "q")], parameters), "A", "t")
    rest = math.exp(-8760e-7)
    assert found.gradient == pytest.approx({"lam": 8760 * rest, "t": 1e-7 * rest})


def test_derivatives_survive_opposing_underflow():
    network, evidence = star("p", [(0.5, 1e-7)] * 60 + [(1e-7, 0.5)] * 60, ["p"])
    found = sensitivity(network, "C", "t", evidence, parameters={"p": 0.3})
    assert (found.probability, found.gradient["p"]) == pytest.approx((0.3, 1))

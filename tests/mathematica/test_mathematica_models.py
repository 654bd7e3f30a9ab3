"""Gates, derived parameters and decisions in a package."""

from fractions import Fraction

import pytest
import sympy
from builders import binary
from enumeration import enumerate_marginals
from wolfram import Package, decoded, evaluate, refusal, run

import propagen
from propagen import Decision, Gate, Network, NoisyMax, NoisyOr, Parameter

STATES = ["t", "f"]
GATES = Network(
    [
        *map(binary, "ABC", [0.1, 0.2, 1e-12]),
        Gate("Vote", STATES, ["A=t", "B=f", "C=t"], at_least=2),
        NoisyOr("Or", STATES, {"Vote=t": "lambda", "A=f": 0.25}, leak=0.01),
        NoisyMax(
            "Max", ["hi", "lo", "no"], {"Or=t": [0.5, 0.3, 0.2], "B=t": [0, 1, 0]}
        ),
    ],
    ["lambda"],
)


def test_gates_agree_with_their_tables():
    tables = {name: gate.expanded() for name, gate in GATES.gates.items()}
    expanded = Network({**GATES.variables, **tables}, GATES.parameters)
    _, expected = enumerate_marginals(
        expanded, {"Max": "lo"}, {"lambda": Fraction(1, 3)}
    )
    package = Package(GATES)
    call = package.call("Marginals", {"Max": "lo"})
    assert run(f"Block[{{lambda = 1/3}}, {call}]") == expected
    assert list(package.ask("NetworkVariables")) == list(GATES.variables)
    assert package.refusal("Marginal", "Or[A]", "t") == "unknown"


def test_a_gate_is_written_as_its_causes():
    text = propagen.generate(GATES, "mathematica")
    assert '{"Vote", "t"} -> lambda' in text and '"at least 2"' in text
    assert "loadGates" not in propagen.generate(
        Network([binary("A", 0.5)]), "mathematica"
    )


@pytest.fixture(scope="module")
def plant():
    parameters = [
        Parameter("lam", 1e-7, (1e-8, 1e-6)),
        Parameter("t", 8760),
        Parameter("dose", formula="lam*t"),
        Parameter("q", formula="1 - exp(-0.5*dose)"),
    ]
    nodes = [binary("A", "q"), Decision("Act", ["go", "stay"])]
    nodes.append(binary("Wet", 0.8, 0.1, parents=["Act"]))
    return Package(Network(nodes, parameters), name="plant")


def test_a_derived_parameter_is_its_definition(plant):
    call = plant.call("Marginal", "A", "t")
    assert run(f"Simplify[{call} - (1 - Exp[-lam*t/2])]") == 0
    assert run(f"Block[{{t = 0}}, {call}]") == 0
    assert list(plant.ask("NetworkParameters")) == ["lam", "t"]
    assert refusal(f"Block[{{t = I}}, {call}]") == "value"


def test_bounds_over_a_derived_parameter(plant):
    tree, ((tag, _),) = evaluate(plant.call("MarginalBounds", "A", "t"))
    assert tag == "derived"
    for found, rate in zip(decoded(tree), ["1e-8", "1e-6"]):
        truth = 1 - sympy.exp(-sympy.Rational(rate) * 4380)
        assert abs((found / truth).evalf(30) - 1) < 1e-15
    assert plant.refusal("MarginalBounds", "A", "t", {}, {"t": (1, 2)}) == "derived"
    assert plant.ask("MarginalBounds", "A", "t", {}, {"q": (0, 1)}) == [0, 1]


def test_a_decision_must_be_given(plant):
    assert plant.refusal("Marginal", "Wet", "t") == "decision"
    assert plant.refusal("EvidenceProbability", {"Wet": "t"}) == "decision"
    assert plant.ask("Marginal", "Wet", "t", {"Act": "go"}) == Fraction(4, 5)
    given = {"Act": "stay", "Wet": "t"}
    assert plant.ask("EvidenceProbability", given) == Fraction(1, 10)


def test_a_finding_separates_a_decision_from_what_follows():
    nodes = [Decision("D", ["go", "stay"]), binary("X", 0.8, 0.1, parents=["D"])]
    network = Network([*nodes, binary("Y", 0.7, 0.2, parents=["X"])])
    assert Package(network).ask("Marginal", "Y", "t", {"X": "t"}) == Fraction(7, 10)
    assert Package(network).refusal("Marginal", "X", "t", {"Y": "t"}) == "decision"
    given = Package(network, given={"X": "t"})
    for evidence in {"Y": "t"}, {"D": "go", "Y": "t"}:
        assert given.ask("EvidenceProbability", evidence) == Fraction(7, 10)


def test_weights_above_1_keep_their_scale():
    package = Package(Network([binary("A", 0.5)]))
    assert package.ask("EvidenceProbability", {"A": {"t": 4, "f": 2}}) == 3


def test_entries_are_shown_as_written():
    network = Network([binary("A", "0.5*(1 - p)**60/0.8")], ["p"])
    assert "(5/10)*(1 - p)^60/(8/10)" in propagen.generate(
        network, backend="mathematica"
    )
    call = Package(network).call("Marginal", "A", "t")
    assert run(f"Block[{{p = 1/2}}, {call}]") == Fraction(5, 8) / 2**60

"""Gates, against their definitions and against closed forms."""

import itertools
import math
import pickle
import random
import re
from fractions import Fraction

import pytest
from builders import binary
from enumeration import enumerate_marginals

import propagen
from propagen import Gate, InputError, Network, Node, NoisyMax, NoisyOr, Parameter
from propagen.network.narrowing import needed_part
from propagen.network.parts import probabilities
from propagen.network.unfolding import Combination, Link
from propagen.runtime import symbol

TF = ["t", "f"]
ROOTS = [binary("A", 0.1), binary("B", 0.2)]
NOISY = NoisyOr("E", TF, {"A=t": 0.5, "B=t": 0.25}, leak=0.01)


def near(value):
    return pytest.approx(float(value), rel=1e-12, abs=0)


def random_row(draw, width):
    rare = [Fraction(draw.choice([0, 1, 3]), 10 ** draw.choice([1, 12]))] * (width - 1)
    return draw.sample([*rare, 1 - sum(rare)], width)


def random_gate(draw, roots):
    pairs = [(root.name, state) for root in roots for state in root.states]
    causes = draw.sample(pairs, draw.randint(1, len(pairs) - 1))
    kind = draw.choice([Gate, Gate, NoisyOr, NoisyMax])
    if kind is Gate:
        return Gate("G", TF, causes, draw.randint(1, len(dict(causes))))
    if kind is NoisyOr:
        strengths = {cause: random_row(draw, 2)[0] for cause in causes}
        return NoisyOr("G", TF, strengths, random_row(draw, 2)[0])
    rows = {cause: random_row(draw, 3) for cause in causes}
    return NoisyMax("G", ["high", "low", "none"], rows, random_row(draw, 3))


def defined_row(gate, world):
    """From the chance that every effect is at most as strong as each state."""
    held = [cause for cause in gate.causes if world[cause[0]] == cause[1]]
    if isinstance(gate, Gate):
        return [1, 0] if len(held) >= gate.at_least else [0, 1]
    rows = [gate.leak, *(gate.causes[cause] for cause in held)]
    if isinstance(gate, NoisyOr):
        rows = [[strength, 1 - strength] for strength in rows]
    at_most = [math.prod(sum(r[k:]) for r in rows) for k in range(len(gate.states) + 1)]
    return [a - b for a, b in itertools.pairwise(at_most)]


@pytest.mark.parametrize("seed", range(24))
def test_a_gate_equals_its_table(seed):
    draw = random.Random(seed)
    sizes = [3, 2, 2, 2, 2][: draw.choice([1, 3, 5, 5])]
    roots = [
        Node(f"C{k}", list("xyz"[:size]), random_row(draw, size))
        for k, size in enumerate(sizes)
    ]
    gate = random_gate(draw, roots)
    sensor = binary("S", *[0.5, 1e-12, 0.25][: len(gate.states)], parents=["G"])
    network = Network([*roots, gate, sensor])
    table = network.variables["G"].expanded()
    for labels, row in table.labelled_rows():
        expected = defined_row(gate, dict(zip(table.parents, labels)))
        assert list(probabilities(row)) == expected
    _, marginals = enumerate_marginals(Network([*roots, table, sensor]), {"S": "t"})
    answers = propagen.load(network.unfolded()).marginals({"S": "t"})
    for name, row in marginals.items():
        assert answers[name] == {state: near(p) for state, p in row.items()}


def inputs(count, chance):
    roots = [binary(f"C{k}", chance) for k in range(count)]
    return roots, [f"{root.name}=t" for root in roots]


def forward(network, name):
    """Exact for a tree, in which parents are independent."""
    variable = network.variables[name]
    weights = itertools.product(*(forward(network, p) for p in variable.parents))
    terms = [(math.prod(ws), row) for ws, row in zip(weights, variable.rows)]
    return [
        sum(weight * Fraction(row[k]) for weight, row in terms if row[k])
        for k in range(len(variable.states))
    ]


@pytest.mark.parametrize(
    ("k", "n"), [(k, 7) for k in range(1, 8)] + [(1, 1), (20, 100), (99, 100)]
)
def test_a_vote_is_binomial(k, n):
    roots, causes = inputs(n, 0.25)
    network = Network([*roots, Gate("G", TF, causes, k)]).unfolded()
    tail = sum(math.comb(n, j) * 3 ** (n - j) for j in range(k, n + 1))
    assert forward(network, "G")[0] == Fraction(tail, 4**n)
    nonzero = sum(len(network.variables[name].rows) for name in network.origins)
    assert nonzero <= 2 * n * (min(k, n - k + 1) + 2)


def test_a_wide_noisy_or_stays_small_and_exact():
    roots, causes = inputs(500, 1e-6)
    network = Network([*roots, NoisyOr("E", TF, dict.fromkeys(causes, 1e-6))])
    unfolded = network.unfolded()
    assert sum(len(unfolded.variables[n].rows) for n in unfolded.origins) == 6 * 500 + 1
    assert forward(unfolded, "E")[1] == (1 - Fraction(1, 10**12)) ** 500
    with pytest.raises(InputError, match="the gate 'E' is too large to write out"):
        network.variables["E"].expanded()


def test_a_shared_strength_gives_the_exact_formula():
    roots, causes = inputs(20, 0.1)
    network = Network([*roots, NoisyOr("E", TF, dict.fromkeys(causes, "q"))], ["q"])
    module = propagen.load(network.unfolded(), targets=["E"], observables=[])
    assert module.symbolic_marginals()["E"]["f"] == (1 - symbol("q") / 10) ** 20


def test_origins_lead_back_to_the_gate():
    network = Network([*ROOTS, NOISY])
    unfolded = network.unfolded()
    assert list(network.variables) == ["A", "B", "E"]
    assert not network.hidden
    assert unfolded.hidden == {"E[by A]", "E[by B]", "E[leak]", "E[with A]"}
    assert unfolded.unfolded() is unfolded
    assert unfolded.origins["E"] == Combination("E", "max", ((1, 0), (1, 0)), 2)
    found = [
        (origin.gate_row(labels), row)
        for name, origin in unfolded.origins.items()
        if isinstance(origin, Link)
        for labels, row in unfolded.variables[name].labelled_rows()
        if origin.gate_row(labels) is not None
    ]
    assert found == list(unfolded.gates["E"].labelled_rows())
    assert not unfolded.ancestral(["A"]).hidden
    assert unfolded.ancestral(["E"]).hidden == unfolded.hidden
    plain = Network(ROOTS)
    assert plain.unfolded() is plain


def test_hidden_names_keep_clear_of_the_network_s_own():
    nodes = [binary("leak", 0.5), binary("E[leak]", 0.5)]
    network = Network([*nodes, NoisyOr("E", TF, {"leak=t": 0.5}, 0.5)]).unfolded()
    assert len(network.hidden) == 2
    assert network.hidden.isdisjoint(["leak", "E[leak]", "E"])
    assert forward(network, "E")[1] == Fraction(3, 8)


def test_strengths_become_parameters():
    network = Network([*ROOTS, NOISY]).with_parameter("q", "P(E=t | B=t)")
    network = network.with_parameter("r", "P(E=t | leak)")
    expected = NoisyOr("E", TF, {"A=t": 0.5, "B=t": "q"}, leak="r")
    parameters = [Parameter("q", 0.25), Parameter("r", 0.01)]
    assert network == Network([*ROOTS, expected], parameters)
    assert network.gates["E"].parameters == ("q", "r")
    assert list(needed_part(network, ["A"]).variables) == ["A"]
    whole = Network([*ROOTS, NOISY]).with_parameter("h", "P(E | * alone)")
    assert list(whole.parameters) == ["h_t_A_t", "h_t_B_t", "h_t_leak"]
    table = Network([*ROOTS, NOISY]).with_parameter("h", "P(E | *)")
    assert list(table.parameters) == ["h_t_f_f", "h_t_f_t", "h_t_t_f", "h_t_t_t"]
    assert table.parameters["h_t_t_f"].value == Fraction(505, 1000)
    with pytest.raises(InputError, match="one of its causes, such as A=t"):
        network.with_parameter("s", "P(E=t | A=f)")


@pytest.mark.parametrize(
    ("given", "default", "expected"),
    [("A=t", "0.6", "0.9"), ("A=t alone", "0.5", "0.92")],
)
def test_a_gate_s_only_parent_names_a_probability_unless_alone(
    given, default, expected
):
    gate = Network([*ROOTS, NoisyOr("E", TF, {"A=t": 0.5}, leak=0.2)])
    network = gate.with_parameter("q", f"P(E=t | {given})")
    assert network.parameters["q"].value == Fraction(default)
    found = propagen.query(network, ["E"], {"A": "t"}, parameters={"q": 0.9})
    assert found["E"]["t"] == pytest.approx(float(expected), rel=1e-14)
    assert gate.gates["E"].row_name(("A", "t"), "t") == "P(E=t | A=t alone)"


def test_any_strength_may_be_named_alone():
    gate = Network([*ROOTS, NOISY])
    plain = gate.with_parameter("q", "P(E=t | B=t)")
    assert gate.with_parameter("q", "P(E=t | B=t alone)") == plain


def test_a_gate_can_make_a_row_unreachable():
    both = Gate("G", TF, ["A=t", "B=t"], "all")
    child = Node("C", TF, [[1, 0], None, [1, 0], [0, 1]], ["G", "A"])
    assert Network([*ROOTS, both, child]).variables["C"].undefined == {("t", "f")}
    with pytest.raises(InputError, match="undefined"):
        Network([*ROOTS, Gate("G", TF, both.causes), child])


def test_a_network_s_own_variables_build_another():
    nodes = [
        *ROOTS,
        NOISY,
        Gate("G", TF, ["A=t", "E=f"], 2),
        propagen.Decision("D", TF),
        Node("Counts", TF, [3, 0]),
        Node("U", TF, [["q", "1 - q"], None], ["Counts"]),
    ]
    parameters = [Parameter("t", 5), Parameter("q", formula="1/t")]
    network = Network(nodes, parameters, normalize=True)
    assert Network(network.variables.values(), network.parameters.values()) == network
    assert Network(network.variables, network.parameters) == network
    assert pickle.loads(pickle.dumps(network)) == network
    assert network.decisions == ("D",)
    for entry in ["P(D=t)", "P(G | * alone)"]:
        with pytest.raises(InputError, match="has no"):
            network.with_parameter("p", entry)


@pytest.mark.parametrize(
    ("gate", "cause"),
    [
        (Gate("G", TF, []), "needs a list of causes"),
        (Gate("G", TF, "A=t"), "needs a list of causes"),
        (Gate("G", TF, ["A"]), "a cause is VARIABLE=STATE"),
        (Gate("G", TF, ["Z=t"]), "unknown variable 'Z'"),
        (Gate("G", TF, ["A=x"]), "unknown state 'x' of 'A'"),
        (Gate("G", TF, ["A=t", ("A", "t")]), "A=t is given twice"),
        (Gate("G", TF, ["A=t", "A=f"], 2), "from 1 to 1"),
        (Gate("G", TF, ["A=t"], 0), "from 1 to 1"),
        (Gate("G", TF, ["A=t", "A=f"], "all"), "A=t and A=f cannot hold together"),
        (Gate("G", TF, ["B=t", "A=f", "A=t"], "all"), "A=f and A=t cannot hold"),
        (Gate("G", ["a", "b", "c"], ["A=t"]), "needs two states"),
        (Gate("G", TF, ["G=t"]), "cycle: G -> G"),
        (NoisyOr("G", TF, ["A=t"]), "needs a mapping"),
        (NoisyOr("G", TF, {"A=t": 1.5}), "P(G | A=t alone): the strength 1.5 is not"),
        (NoisyOr("G", TF, {}, "q"), "P(G | leak): 'q' is not a declared"),
        (NoisyMax("G", TF, {"A=t": [0.5, 0.2]}), "sum to 0.7"),
        (NoisyMax("G", TF, {"A=t": 0.5}), "a row is a list"),
    ],
)
def test_invalid_gates(gate, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        Network([*ROOTS, gate])


def test_a_vote_that_is_too_wide_is_refused_unbuilt():
    roots, causes = inputs(600, 0.5)
    with pytest.raises(InputError, match="the gate 'G' would need tables of over"):
        Network([*roots, Gate("G", TF, causes, 300)])

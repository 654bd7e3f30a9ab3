"""Inputs on which inference engines commonly go wrong."""

import math
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest
import sympy
from builders import all_children, binary, chain, example, grid, star
from pytest import approx

import propagen
from propagen import InputError, Network, Node, Parameter


def both_ways(bn, evidence, name, **options):
    """P(name=t) from all marginals, after checking it against a one-target call."""
    value = bn.marginals(evidence, **options)[name]["t"]
    assert bn.marginals(evidence, targets=[name], **options)[name]["t"] == approx(value)
    return value


def test_rows_go_by_their_labels(backend):
    chances = {("t", "t"): 0.1, ("f", "t"): 0.3, ("t", "f"): 0.2, ("f", "f"): 0.4}
    rows = {labels: [p, round(1 - p, 9)] for labels, p in chances.items()}
    nodes = [
        binary("A", 0.2),
        binary("B", 0.7),
        Node("C", ["t", "f"], rows, ["A", "B"]),
    ]
    assert both_ways(propagen.load(Network(nodes), backend), {}, "C") == approx(0.29)


@pytest.mark.parametrize("evidence", [{"A": "t", "B": "f"}, {"Z": "t"}])
def test_impossible_evidence_away_from_the_target(backend, evidence):
    nodes = [binary("A", 0.5), binary("B", 1, 0, parents=["A"]), binary("Z", 0)]
    bn = propagen.load(Network([*nodes, binary("C", 0.9, 0.2, parents=["B"])]), backend)
    for ask in (bn.marginals, bn.symbolic_marginals):
        with pytest.raises(bn.ImpossibleEvidence, match="probability zero"):
            ask(evidence, targets=["C"])
    assert bn.evidence_probability(evidence) == 0
    assert bn.log_evidence_probability(evidence) == -math.inf


def test_underflow(backend):
    network = star(0.3, (60, 1e-6, 1e-6))
    bn, evidence = propagen.load(network, backend), all_children(network, "t")
    assert both_ways(bn, evidence, "C") == approx(0.3)
    assert bn.log_evidence_probability(evidence) == approx(60 * math.log(1e-6))


@pytest.mark.parametrize("count", [60, 200])
def test_opposing_underflow(backend, count):
    network = star(0.3, (count, 0.5, 1e-7), (count, 1e-7, 0.5))
    bn = propagen.load(network, backend)
    assert both_ways(bn, all_children(network, "t"), "C") == approx(0.3, abs=1e-12)


def test_an_entry_too_small_for_a_float_is_still_possible(backend):
    nodes = [binary("A", 0.3), binary("B", "1e-400", "3e-400", parents=["A"])]
    bn = propagen.load(Network(nodes), backend)
    assert both_ways(bn, {"B": "t"}, "A") == approx(0.125)


def test_disconnected_and_degenerate_graphs(backend):
    nodes = [binary("A", 0.9), binary("B", 0.9, 0.1, parents=["A"])]
    nodes += [binary("C", 0.9), binary("D", 0.9, 0.1, parents=["C"])]
    assert both_ways(propagen.load(Network(nodes), backend), {"B": "t"}, "D") == approx(
        0.82
    )
    assert both_ways(propagen.load(Network(nodes[:1]), backend), {}, "A") == approx(0.9)
    only = propagen.load(Network([Node("S", ["t"], [1])]), backend)
    assert only.marginals() == only.marginals({"S": "t"}) == {"S": {"t": 1}}


def test_shared_parameter(backend):
    nodes = [
        binary("A", "p"),
        binary("B", "p"),
        binary("C", 0, 1, 0, 0, parents=["A", "B"]),
    ]
    bn = propagen.load(Network(nodes, ["p"]), backend)
    assert str(bn.symbolic_marginals()["C"]["t"]) == "p - p**2"


def test_long_chains(backend):
    bn = propagen.load(chain(2000, 0.9, 0.2), backend)
    assert both_ways(bn, {}, "X2000") == approx(2 / 3)
    bn = propagen.load(chain(60, "p", 0.2, ["p"]), backend)
    formula = bn.symbolic_marginals(targets=["X60"])["X60"]["t"]
    assert sympy.degree(sympy.sympify(formula)) == 60
    assert formula(p=0.9) == approx(2 / 3 - 0.7**60 / 6)


def test_rounded_rows(backend):
    bn = propagen.load(Network([Node("A", ["x", "y", "z"], [0.3333] * 3)]), backend)
    assert bn.symbolic_marginals()["A"]["x"].exact() == Fraction(1, 3)
    assert bn.marginals()["A"]["x"] == approx(1 / 3, abs=1e-15)


def test_two_equal_findings(backend):
    bn = propagen.load(star(0.001, (2, 0.99, 0.05)), backend)
    for evidence in ({"X0": "t", "X1": "t"}, {"X1": "t", "X0": "t"}):
        assert both_ways(bn, evidence, "C") == approx(0.2818323, abs=1e-7)


def test_labels_are_not_positions(backend):
    nodes = [
        Node("N", ["1", "0"], [0.9, 0.1]),
        Node("B", ["TRUE", "FALSE"], [0.2, 0.8]),
    ]
    nodes.append(Node("U", ["ab", "AB"], [0.5, 0.5]))
    bn = propagen.load(Network(nodes), backend)
    for zero in (0, "0", 0.0, " 0 "):
        assert bn.evidence_probability({"N": zero}) == approx(0.1)
    assert bn.evidence_probability({"B": True, "N": None}) == approx(0.2)
    for evidence in ({"B": 0}, {"N": True}, {"U": "Ab"}):
        with pytest.raises(ValueError, match="unknown state|ambiguous"):
            bn.marginals(evidence)
    for column in ([], ["1", "0", "1"]):
        with pytest.raises(ValueError, match="a column of cases is not evidence"):
            bn.log_evidence_probability({"N": column})


NAMES = [
    *("class", "0", "wet grass", ">=7.5", "Asy/Patch", "Não", "肺癌", "a-b", "a_b"),
    *('say "hi"', "back\\slash\\", '"""', "{{ x }}", "*)", "line\nbreak", "\u202e\x00"),
    *("table", "fmt: on", "a_to_b", "😀"),
]


def test_any_name_stays_text(backend):
    parameters = ["E", "I", "N", "beta", "lambda", "self", "α"]
    nodes = []
    for at, name in enumerate(NAMES):
        p = parameters[at % len(parameters)]
        parents = NAMES[max(0, at - 2) : at]
        rows = [[p, f"1 - {p}"]] * 2 ** len(parents)
        nodes.append(Node(name, [name, "other"], rows, parents))
    bn = propagen.load(Network(nodes, parameters, name='"""\n{{ 1 }}\\'), backend)
    values = {name: (at + 1) / 10 for at, name in enumerate(parameters)}
    numbers = bn.marginals({"class": "class"}, parameters=values)
    formulas = bn.symbolic_marginals()
    for at, name in list(enumerate(NAMES))[1:]:
        p = parameters[at % len(parameters)]
        assert numbers[name][name] == approx(values[p])
        assert formulas[name][name](**values) == values[p]
        assert sympy.sympify(formulas[name][name]) == sympy.Symbol(p)


def test_formulas_do_not_lose_digits_to_cancellation(backend):
    network = star(0.3, (20, "p", 0.8), parameters=["p"])
    bn, evidence = propagen.load(network, backend), all_children(network, "f")
    assert bn.symbolic_marginals(evidence)["C"]["t"](p=0.8) == 0.3
    assert both_ways(bn, evidence, "C", parameters={"p": 0.8}) == approx(0.3)


def test_an_entry_that_cancels_to_zero_is_zero(backend):
    network = Network([Node("A", ["x", "y", "z"], ["p", "q", "1 - p - q"])], ["p", "q"])
    bn = propagen.load(network, backend)
    for point in (
        {"p": 0.7, "q": 0.3},
        {"p": 0.9, "q": 0.1},
        {"p": 0.1 + 0.2, "q": 0.7},
    ):
        with pytest.raises(bn.ImpossibleEvidence):
            bn.marginals({"A": "z"}, parameters=point)


def test_bad_arguments_name_the_cause(backend):
    bn = propagen.load(
        example("pump"), backend, targets=["Bearing"], observables=["Flow"]
    )
    for call, cause in [
        (lambda: bn.marginals({"Flw": "low"}), "'Flw'.*'Flow'"),
        (lambda: bn.marginals({"Flow": "lo"}), "'lo' of 'Flow'.*'low'"),
        (
            lambda: bn.marginals({"Service": "recent"}),
            "'Service' is not among the observables",
        ),
        (lambda: bn.marginals(targets=["Flow"]), "'Flow' is not among the targets"),
        (lambda: bn.marginals(["Flow"]), "evidence must map"),
        (lambda: bn.marginals(parameters={"wear": 0.1}), "'wear'.*'wear_rate'"),
        (lambda: bn.marginals(parameters={"wear_rate": math.nan}), "finite"),
        (
            lambda: bn.marginals(parameters={"clog_rate": 1.5}),
            "Strainer=clear.*negative",
        ),
        (lambda: bn.symbolic_marginals(parameters={"clog_rate": -1}), "negative"),
        (lambda: bn.evidence_probability(parameters={"clog_rate": 2}), "negative"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()
    with pytest.raises(ValueError, match="no value for parameter 'p1'"):
        propagen.load(example("castillo"), backend).marginals(parameters={"p0": 0.1})


def test_defaults_apply_to_numbers_only(backend):
    network = Network([binary("A", "p")], [Parameter("p", "1/3", (0.1, 0.5))])
    bn = propagen.load(network, backend)
    assert bn.PARAMETERS == {"p": (1 / 3, 0.1, 0.5)}
    assert bn.marginals()["A"]["t"] == approx(1 / 3)
    assert str(bn.symbolic_marginals()["A"]["t"]) == "p"


def test_a_huge_formula_is_refused(backend):
    nodes = [binary(f"X{k}", f"p{k}", 0.25, parents=["C"]) for k in range(60)]
    network = Network([binary("C", 0.3), *nodes], [f"p{k}" for k in range(60)])
    bn = propagen.load(network, backend)
    with pytest.raises(bn.FormulaTooLarge):
        bn.symbolic_marginals(all_children(network, "f"), targets=["C"])


def test_a_huge_plan_is_refused_but_can_be_narrowed(backend):
    network = grid(45)
    with pytest.raises(InputError, match=r"clique has .*N\d+_\d+"):
        propagen.generate(network, backend)
    bn = propagen.load(network, backend, targets=["N0_1"], observables=["N3_3"])
    assert len(bn.VARIABLES) == 16
    assert bn.marginals()["N0_1"]["t"] == approx(0.2 * 0.2 + 0.8 * 0.7)


def test_threads_share_a_module(backend):
    network = grid(5)
    cases = [{name: "tf"[k % 2]} for k, name in enumerate(network.variables)] * 8
    expected = list(map(propagen.load(network, backend).marginals, cases))
    with ThreadPoolExecutor(8) as pool:
        assert (
            list(pool.map(propagen.load(network, backend).marginals, cases)) == expected
        )

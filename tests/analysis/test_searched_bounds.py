"""Bounds from the library: shared and derived parameters, and tables that vary."""

import math
import random
from fractions import Fraction

import pytest
from analysis_samples import ALARM_QUESTION, alarm, questions, star
from builders import binary, chain
from enumeration import enumerate_marginals
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from rare_samples import close, points_in, rare_question, truth
from strategies import values_for

import propagen
from propagen import Decision, InputError, Network, Node, NoisyOr, Parameter
from propagen.network.parts import probabilities
from propagen.tasks.bounds.bounding import bounds


def searched(network):
    """A derived parameter leaves the bounds to the search, and not to a module."""
    unused = Parameter("unused", formula="exp(-1)")
    return Network(network.variables, [*network.parameters.values(), unused])


def with_entries(network, entries):
    """With the entries that are named, as `low_at` names them, replaced."""
    variables = []
    for variable in network.variables.values():
        rows = [
            [
                entries.get(variable.row_name(labels, state), entry)
                for state, entry in zip(variable.states, probabilities(row))
            ]
            for labels, row in variable.labelled_rows()
        ]
        variables.append(Node(variable.name, variable.states, rows, variable.parents))
    return Network(variables, network.parameters)


@pytest.mark.parametrize("seed", range(16))
def test_bounds_of_rare_events_hold_and_are_attained_whatever_the_cap(seed):
    network, *rest = question = rare_question(seed)
    values = [truth(question, point) for point in points_in(network, seed)]
    for model, work in [
        (searched(network), 0),
        (searched(network), 0.05),
        (network, 1),
    ]:
        found = bounds(model, *rest, work=work)
        assert Fraction(str(found.low)) <= min(values)
        assert max(values) <= Fraction(str(found.high))
        for point, reached in zip((found.low_at, found.high_at), found.attained):
            assert close(reached, truth(question, point), 1e-9)
        if work == 1:
            assert close(found.low, truth(question, found.low_at), 1e-6)
            assert close(found.high, truth(question, found.high_at), 1e-6)


@pytest.mark.parametrize("seed", range(12))
def test_varied_entries_stay_within_the_bounds(seed):
    network, *rest = rare_question(seed, parameters=0)
    chance = random.Random(seed)
    text, size = chance.choice([("10%", 0.1), ("60%", 0.6), ("0.01", 0.01)])
    found = bounds(network, *rest, vary={"*": text}, work=chance.choice([0, 0.02]))

    def room(entry):
        return Fraction(str(size)) * (entry if "%" in text else 1)

    rows = [
        {v.row_name(labels, s): e for s, e in zip(v.states, probabilities(row))}
        for v in network.variables.values()
        for labels, row in v.labelled_rows()
    ]
    for point, reached in zip((found.low_at, found.high_at), found.attained):
        assert close(reached, truth((with_entries(network, point), *rest), {}), 1e-9)
        for name, entry in (item for row in rows for item in row.items()):
            assert (
                abs(point.get(name, entry) - entry)
                <= room(entry) * 1.000000001 + 1e-16 * entry
            )
    for _ in range(8):
        moved = {}
        for row in rows:
            (up, more), (down, less) = chance.sample(list(row.items()), 2)
            step = min(room(more), room(less), less * Fraction(999, 1000))
            moved |= {up: more + step, down: less - step}
        assert (
            found.low <= truth((with_entries(network, moved), *rest), {}) <= found.high
        )


def test_a_long_chain_with_shared_parameters_is_bounded_closely():
    parameters = [Parameter("a", 0.9, (0.8, 0.95)), Parameter("b", 0.1, (0.01, 0.2))]
    found = bounds(chain(80, "a", "b", parameters), "X80", "t")

    def last(a, b):
        return b / (1 - a + b) + (0.5 - b / (1 - a + b)) * (a - b) ** 80

    assert found[:2] == pytest.approx((last(0.8, 0.01), last(0.95, 0.2)), rel=1e-6)


def test_opposing_underflow_is_bounded():
    children = [("p", 1e-7)] * 60 + [(1e-7, 0.5)] * 60
    network, evidence = star(0.3, children, [Parameter("p", 0.5, (0.49, 0.5))])
    found = bounds(searched(network), "C", "t", evidence)
    odds = 3 / 7 * 0.98**60
    assert found[:2] == pytest.approx((odds / (1 + odds), 0.3), rel=1e-6)


def test_a_derived_parameter_is_bounded_through_those_behind_it():
    """x*exp(-x) is greatest at x = 1, inside the ranges."""
    parameters = [
        Parameter("rate", 1e-4, (1e-5, 1e-2)),
        Parameter("t", 500),
        Parameter("q", formula="1e-9*rate*t*exp(-rate*t)"),
    ]
    found = bounds(Network([binary("A", "q")], parameters), "A", "t")
    ends = 1e-9 * 0.005 * math.exp(-0.005), 1e-9 / math.e
    assert found[:2] == pytest.approx(ends, rel=1e-6, abs=0)
    assert found.low <= ends[0] and ends[1] <= found.high
    assert found.high_at == pytest.approx({"rate": 0.002, "t": 500}, rel=1e-2)


def test_only_the_strengths_of_a_gate_vary():
    gate = NoisyOr("E", ["t", "f"], {"A=t": 0.5, "B=t": 0.2}, leak=0.1)
    network = Network([binary("A", 0.5), binary("B", 0.5), gate])
    found = bounds(network, "E", "t", vary={"P(E | *)": 0.05})
    ends = 1 - 0.95 * 0.775 * 0.925, 1 - 0.85 * 0.725 * 0.875
    assert found[:2] == pytest.approx(ends, rel=1e-6)
    rows = {name.partition("|")[2] for name in found.high_at}
    assert rows == {" A=t)", " B=t)", " leak)"}


def test_a_decision_must_be_given():
    network = Network([Decision("D", ["t", "f"]), binary("A", 0.8, 0.1, parents="D")])
    with pytest.raises(InputError, match="depends on the decision 'D'"):
        bounds(network, "A", "t")
    found = bounds(network, "A", "t", {"D": "f"}, vary={"*": "10%"})
    assert found[:2] == pytest.approx((0.09, 0.11))


def test_the_limits_of_a_row_are_kept():
    nodes = [
        Node("A", ["t", "f", "u"], ["p", "q", "1 - p - q"]),
        Node("B", ["t", "f"], [[1, 0], [0.5, 0.5], [0, 1]], ["A"]),
    ]
    network = searched(Network(nodes, [Parameter("p", 0.1, (0, 0.6)), "q"]))
    found = bounds(network, "B", "t", work=0.1)
    assert found.attained == pytest.approx((0, 0.8)) and 0.8 <= found.high < 0.81


def test_every_table_of_alarm_within_ten_percent(public_data):
    found = bounds(alarm(public_data, {}), *ALARM_QUESTION, vary={"*": "10%"}, work=0)
    assert found.attained == pytest.approx((0.298815, 0.549542), abs=1e-6)
    assert found.high - found.low < 1.1 * (0.549542 - 0.298815)


def test_the_tables_of_hepar2_within_ten_percent(public_data):
    network = propagen.read(public_data / "networks" / "hepar2.bif.gz")
    signs = dict.fromkeys(["jaundice", "itching", "alcoholism", "spiders"], "present")
    question = network, "PBC", "present", signs | {"ama": "absent", "sex": "female"}
    found = bounds(*question, vary={"P(age | *)": "10%"})
    assert found[:2] == pytest.approx((0.497780, 0.519731), abs=1e-6)
    found = bounds(*question, vary={"*": "10%"}, work=0)
    assert found.attained == pytest.approx((0.387357, 0.637696), abs=1e-6)
    assert found.high - found.low < 1.6 * (0.637696 - 0.387357)


@settings(max_examples=40)
@given(questions(shared=True), st.sampled_from([None, "0.05", "150%"]), st.data())
def test_zeros_and_impossible_evidence(question, amount, data):
    network, target, state, evidence = question
    values = data.draw(values_for(network))
    marginals = enumerate_marginals(network, evidence, values)[1]
    assume(marginals)
    vary = amount and {"*": amount}
    found = bounds(searched(network), *question[1:], vary=vary, work=0.01)
    assert found.low <= marginals[target][state] <= found.high
    for point, reached in zip((found.low_at, found.high_at), found.attained):
        moved = with_entries(network, point), *question[1:]
        assert reached == pytest.approx(truth(moved, point), abs=1e-12)
    if not amount:
        exact = bounds(*question)
        assert (
            found.low <= exact.low + exact.gap and exact.high - exact.gap <= found.high
        )

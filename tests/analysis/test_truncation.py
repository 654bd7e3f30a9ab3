"""Truncated formulas are the leading terms of exact ones."""

import pytest
import sympy
from builders import binary
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import evidence_for, networks

from propagen import InputError, Network
from propagen.runtime import Formula
from propagen.tasks.query.answering import answer
from propagen.tasks.query.library import query
from propagen.tasks.query.request import Query


def lowest_degree(polynomial):
    return min(sum(n for _, n in powers) for powers in polynomial.terms())


def leading(polynomial, order):
    limit = max(order, lowest_degree(polynomial))
    terms = polynomial.terms().items()
    return Formula.from_terms({m: c for m, c in terms if sum(n for _, n in m) <= limit})


@settings(max_examples=60)
@given(
    st.data(), networks(shared=True).filter(lambda n: n.parameters), st.integers(0, 2)
)
def test_the_series_are_those_of_exact_formulas(data, network, order):
    question = list(network.variables), data.draw(evidence_for(network)), [], {}, {}
    try:
        exact = answer(network, Query(*question))
    except ValueError:
        with pytest.raises(InputError, match="impossible"):
            answer(network, Query(*question, order=order))
        return
    for name, row in answer(network, Query(*question, order=order)).items():
        for state, found in row.items():
            truth = exact[name][state]
            if found == truth:
                continue
            top, bottom = truth.numerator, truth.denominator
            # The first term that is dropped, relative to those that are kept.
            agreeing = max(order - max(map(lowest_degree, (top, bottom))), 0)
            error = found.numerator * bottom - top * found.denominator
            assert (
                lowest_degree(error) > lowest_degree(top * found.denominator) + agreeing
            )


@pytest.mark.parametrize("order", range(5))
def test_each_part_keeps_its_terms_once_common_factors_are_out(order):
    nodes = [
        binary("Seen", "s"),
        binary("A", "p", "q", parents=["Seen"]),
        binary("B", "q*r", "r*p**2", parents=["A"]),
        binary("C", "1 - p", 0.25, parents=["B"]),
    ]
    network = Network(nodes, list("pqrs"))
    question = ["A"], {"Seen": "f", "B": "t"}, [], {}, {}
    found = answer(network, Query(*question, order=order))["A"]
    for state, truth in answer(network, Query(*question))["A"].items():
        parts = leading(truth.numerator, order), leading(truth.denominator, order)
        assert found[state] == parts[0] / parts[1]


def test_lowest_terms_that_cancel_give_way_to_the_next():
    nodes = [binary("A", 0.5), binary("B", "p**2 + q**3", "q**3 - p**2", parents="A")]
    found = query(Network(nodes, ["p", "q"]), "B", order=1)
    assert found["B"] == {"t": "q**3", "f": "1"}


def test_values_and_likelihoods():
    nodes = [binary("A", "p"), binary("B", "q", 0.25, parents="A")]
    network = Network(nodes, ["p", "q"])
    given = {"parameters": {"q": 0.5}, "likelihoods": {"B": {"t": 0.8, "f": 0.1}}}
    found = query(network, "A", order=3, **given)
    assert found.pop("truncated_at_order") == 3
    assert found == query(network, "A", **given)
    with pytest.raises(InputError, match="negative"):
        query(network, "B", parameters={"q": 2}, order=1)


def test_two_of_three_long_trains_to_second_order():
    """The exact formula would have 2**60 terms."""
    nodes, sums = [], []
    for train in "ABC":
        rates = [f"{train.lower()}{k}" for k in range(20)]
        nodes.append(binary(f"{train}0", rates[0]))
        for k, rate in enumerate(rates[1:], start=1):
            nodes.append(binary(f"{train}{k}", 1, rate, parents=[f"{train}{k - 1}"]))
        sums.append(sum(map(sympy.Symbol, rates)))
    nodes.append(binary("Top", 1, 1, 1, 0, 1, 0, 0, 0, parents=["A19", "B19", "C19"]))
    network = Network(nodes, [str(rate) for total in sums for rate in total.args])
    a, b, c = sums
    top = answer(network, Query(["Top"], {}, [], {}, {}, order=2))["Top"]["t"]
    assert sympy.sympify(top) == sympy.expand(a * b + a * c + b * c)


def test_too_much_work_is_refused(monkeypatch):
    monkeypatch.setattr("propagen.formulas.series.MAX_PRODUCTS", 5)
    network = Network([binary("A", "p"), binary("B", "p", 0.5, parents="A")], ["p"])
    with pytest.raises(InputError, match="lower the order"):
        query(network, order=2)

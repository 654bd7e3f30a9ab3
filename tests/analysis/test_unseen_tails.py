"""Draws whose mean lies where the samples do not reach."""

import re

import pytest
from builders import binary

from propagen import InputError, Network
from propagen.tasks.uncertainty.estimation import uncertainty


@pytest.mark.parametrize("state", ["t", "f"])
@pytest.mark.parametrize("rare", [1e-6, 1e-12])
def test_a_rare_entry_is_refused_with_a_size_that_works(rare, state):
    network = Network([binary("A", rare)])
    with pytest.raises(InputError, match=r"P\(A=t\) = 1e-") as refusal:
        uncertainty(network, "A", state, distributions={"*": "dirichlet(1000)"})
    advised = re.search(r"dirichlet\(.*?\)", str(refusal.value))[0]
    found = uncertainty(network, "A", "t", distributions={"*": advised})
    assert abs(found.mean - rare) < 4 * found.mean_error < rare
    assert 0.5 < found.sobol["P(A | *)"].first <= 1


def test_a_rare_entry_that_hardly_bears_on_the_answer_is_drawn():
    network = Network([binary("A", 1e-12), binary("B", 0.9, 0.2, parents="A")])
    found = uncertainty(network, "B", "t", distributions={"*": "dirichlet(100)"})
    assert found.mean == pytest.approx(0.2, rel=0.01)


def test_a_rare_entry_that_holds_the_variance_is_refused():
    network = Network([binary("A", 1e-9), binary("B", 1, "p", parents="A")], ["p"])
    given = {"*": "dirichlet(100)", "p": "uniform(1e-6, 2e-6)"}
    with pytest.raises(InputError, match=r"P\(A=t\)"):
        uncertainty(network, "B", "t", distributions=given)


@pytest.mark.parametrize(
    "text", ["beta(1e-6, 1000)", "beta(1000, 1e-6)", "lognormal(1e-12, 1000)"]
)
def test_a_parameter_with_an_unseen_tail_is_refused(text):
    network = Network([binary("A", "p")], ["p"])
    with pytest.raises(InputError, match="p owes its mean to draws too rare"):
        uncertainty(network, "A", "t", distributions={"p": text})

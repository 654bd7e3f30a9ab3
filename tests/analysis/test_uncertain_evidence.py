import itertools
from fractions import Fraction

import pytest
from analysis_samples import BACKENDS, CASTILLO, questions, star
from builders import binary
from enumeration import enumerate_marginals
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import values_for

import propagen


def assert_answers(module, expected, evidence, values, **uncertain):
    """Numbers and formulas both give these marginals, or None if it is impossible."""
    if expected is None:
        for ask in (module.marginals, module.symbolic_marginals):
            with pytest.raises(module.ImpossibleEvidence):
                ask(evidence, parameters=values, **uncertain)
        return
    numbers = module.marginals(evidence, parameters=values, **uncertain)
    formulas = module.symbolic_marginals(evidence, **uncertain)
    for name, marginal in expected.items():
        assert numbers[name] == pytest.approx(marginal, abs=1e-12)
        assert {s: f.exact(**values) for s, f in formulas[name].items()} == marginal


@settings(max_examples=40)
@given(questions(shared=True), BACKENDS, st.data())
def test_likelihoods_agree_with_enumeration(question, backend, data):
    network, _, _, evidence = question
    values = data.draw(values_for(network))
    weight = st.sampled_from([0.5, 3, 0, 0.01])
    likelihoods = {
        name: {state: data.draw(weight) for state in variable.states}
        for name, variable in network.variables.items()
        if data.draw(st.booleans())
    }
    expected = enumerate_marginals(network, evidence, values, likelihoods)[1]
    module = propagen.load(network, backend)
    assert_answers(module, expected, evidence, values, likelihoods=likelihoods)


@settings(max_examples=40)
@given(questions(shared=True), BACKENDS, st.data())
def test_joint_lotteries_agree_with_enumeration(question, backend, data):
    network, target, _, evidence = question
    values = data.draw(values_for(network))
    names = sorted({target, data.draw(st.sampled_from(list(network.variables)))})
    evidence = {name: state for name, state in evidence.items() if name not in names}
    joint = itertools.product(*[network.variables[name].states for name in names])
    outcomes = [dict(zip(names, states)) for states in joint][-2:]
    weights = data.draw(st.sampled_from([(Fraction(1, 4), Fraction(3, 4)), (0, 1)]))
    parts = [
        (weight, enumerate_marginals(network, evidence | outcome, values)[1])
        for outcome, weight in zip(outcomes, weights)
        if weight
    ]
    expected = None
    if all(part for _, part in parts):
        expected = {
            name: {s: sum(w * part[name][s] for w, part in parts) for s in v.states}
            for name, v in network.variables.items()
        }
    module, lottery = propagen.load(network, backend), list(zip(outcomes, weights))
    assert_answers(module, expected, evidence, values, lottery=lottery)


def test_the_papers_random_evidence(backend):
    module = propagen.load(propagen.read(CASTILLO), backend)
    a, p = module.symbol("a"), module.symbol("p1")
    lottery = [({"F": "0"}, a), ({"F": "1"}, 1 - a)]
    top = 2 * (3 * p**2 + 40 * a * p - 8 * p - 20 * a - 28)
    paper = top / (3 * p**2 + 22 * p - 168)
    assert module.symbolic_marginals(lottery=lottery)["C"]["0"] == paper
    found = module.marginals(lottery=lottery, parameters={"p0": 0, "p1": 0.2, "a": 0.7})
    assert found["C"]["0"] == pytest.approx(paper(a=0.7, p1=0.2))
    with pytest.raises(ValueError, match="no value for parameter 'a'"):
        module.marginals(lottery=lottery, parameters={"p0": 0, "p1": 0.2})


def test_large_likelihoods(backend):
    network, children = star(0.3, [(1, 0)] * 100)
    weights = itertools.cycle([1e-7, 1e7])
    likelihoods = {name: {"t": 1, "f": next(weights)} for name in sorted(children)}
    module = propagen.load(network, backend)
    for targets in (None, ["C"]):
        found = module.marginals(likelihoods=likelihoods, targets=targets)
        assert found["C"]["t"] == pytest.approx(0.3)


@pytest.mark.parametrize(
    "lottery, message",
    [
        ([({"A": "t"}, 0.5), ({"A": "f"}, 0.4)], "must sum to 1"),
        ([({"A": "t"}, 0.5), ({"A": "t"}, 0.5)], "distinct"),
        ([({"A": "t"}, 0.5), ({"B": "f"}, 0.5)], "same variables"),
        ([({"A": "t"}, 1.5), ({"A": "f"}, -0.5)], "negative"),
        ([({"B": "t"}, 0.5), ({"B": "f"}, 0.5)], "probability zero"),
        ([{"A": "t"}], "pairs"),
        ([], "must sum to 1"),
    ],
)
def test_bad_lotteries(lottery, message):
    module = propagen.load(propagen.Network([binary("A", 0.5), binary("B", 1)]))
    with pytest.raises(ValueError, match=message):
        module.marginals(lottery=lottery)

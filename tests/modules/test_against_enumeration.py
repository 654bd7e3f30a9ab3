"""Both back ends against exact enumeration, on random networks."""

import math
from fractions import Fraction

import pytest
from enumeration import enumerate_marginals, joint_states
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import evidence_for, networks, values_for

import propagen
from propagen.backends.python import evaluators


def close(answer, expected, targets=None):
    """Whether it has just these targets, by default all, to a relative 1e-12."""
    return set(answer) == set(expected if targets is None else targets) and all(
        list(answer[name]) == list(expected[name])
        and answer[name] == pytest.approx(as_floats(expected[name]), rel=1e-12, abs=0)
        for name in answer
    )


def as_floats(marginal):
    return {state: float(value) for state, value in marginal.items()}


def subsets(names):
    return st.lists(st.sampled_from(list(names)), min_size=1, unique=True)


@pytest.mark.parametrize("backend", ["python", "numpy"])
@settings(max_examples=70)
@given(networks(max_variables=8, shared=True), st.data())
def test_every_way_of_asking(backend, network, data):
    bn = propagen.load(network, backend, ["sessions"])
    for _ in range(3):
        evidence = data.draw(evidence_for(network))
        values = data.draw(values_for(network))
        targets = data.draw(subsets(network.variables))
        total, expected = enumerate_marginals(network, evidence, values)
        probability = bn.evidence_probability(evidence, parameters=values)
        logarithm = bn.log_evidence_probability(evidence, parameters=values)
        assert probability == pytest.approx(float(total), rel=1e-12, abs=0)
        assert logarithm == pytest.approx(math.log(total) if total else -math.inf)
        assert bn.symbolic_evidence_probability(evidence).exact(**values) == total
        session = bn.Session(evidence, parameters=values)
        if expected is None:
            for ask in (bn.marginals, bn.symbolic_marginals):
                for some in (None, targets, []):
                    with pytest.raises(bn.ImpossibleEvidence):
                        ask(evidence, targets=some, parameters=values)
            with pytest.raises(bn.ImpossibleEvidence):
                bn.joint(targets, evidence, parameters=values)
            continue
        assert close(bn.marginals(evidence, parameters=values), expected)
        assert close(session.marginals(), expected)
        answer = bn.marginals(evidence, targets=targets, parameters=values)
        assert list(answer) == targets
        assert close(answer, expected, targets)
        some = dict(list(values.items())[:1])
        for fixed in ({}, some):
            for name, formulas in bn.symbolic_marginals(
                evidence, parameters=fixed
            ).items():
                assert {s: f.exact(**values) for s, f in formulas.items()} == expected[
                    name
                ]
        joint = dict.fromkeys(bn.joint(targets, evidence, parameters=values), 0.0)
        for world, weight in joint_states(network, values):
            if evidence.items() <= world.items():
                joint[tuple(world[name] for name in targets)] += float(weight / total)
        assert session.joint(targets) == pytest.approx(joint, rel=1e-12, abs=0)


@pytest.mark.parametrize(
    "kind, limits",
    [
        ("python", {"SMALL_EXACT_WORK": 10**9}),
        ("python", {"LONG_FORMULA": 0}),
        ("numpy", {}),
        ("python", {"ONLY_LISTED": {"python": -1}, "MOST_LISTED": -1}),
    ],
    ids=[
        "listed products alone",
        "long formulas",
        "listed products with NumPy",
        "pruning alone",
    ],
)
@settings(max_examples=30)
@given(networks(max_variables=7, shared=True), st.data())
def test_each_choice_of_evaluators(kind, limits, network, data):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in limits.items():
            patch.setattr(evaluators, name, value)
        bn = propagen.load(network, kind)
    evidence, values = data.draw(evidence_for(network)), data.draw(values_for(network))
    total, expected = enumerate_marginals(network, evidence, values)
    assert bn.symbolic_evidence_probability(evidence).exact(**values) == total
    probability = bn.evidence_probability(evidence, parameters=values)
    assert probability == pytest.approx(float(total), rel=1e-12, abs=0)
    if expected is None:
        for ask in (bn.marginals, bn.symbolic_marginals):
            with pytest.raises(bn.ImpossibleEvidence):
                ask(evidence, parameters=values)
        return
    assert close(bn.marginals(evidence, parameters=values), expected)
    for name, formulas in bn.symbolic_marginals(evidence).items():
        assert {s: f.exact(**values) for s, f in formulas.items()} == expected[name]


@pytest.mark.parametrize("backend", ["python", "numpy"])
@settings(max_examples=50)
@given(networks(max_variables=8), st.data())
def test_narrowed_modules(backend, network, data):
    targets = data.draw(subsets(network.variables))
    evidence = data.draw(evidence_for(network))
    values = data.draw(values_for(network))
    bn = propagen.load(network, backend, targets=targets, observables=evidence)
    _, expected = enumerate_marginals(network, evidence, values)
    if expected is None:
        with pytest.raises(bn.ImpossibleEvidence):
            bn.marginals(evidence, parameters=values)
    else:
        answer = bn.marginals(evidence, parameters=values)
        assert sorted(answer) == sorted(targets)
        assert close(answer, expected, targets)


@pytest.mark.parametrize("backend", ["python", "numpy"])
@settings(max_examples=40)
@given(networks(), st.data())
def test_likelihoods_of_any_scale(backend, network, data):
    bn = propagen.load(network, backend)
    weight = st.sampled_from([1, 0.25, 0, 1e-200, 1e200])
    likelihoods = {
        name: {state: data.draw(weight) for state in network.variables[name].states}
        for name in data.draw(subsets(network.variables))
    }
    evidence, values = data.draw(evidence_for(network)), data.draw(values_for(network))
    _, expected = enumerate_marginals(network, evidence, values, likelihoods)
    for targets in (None, list(network.variables)[:1]):
        options = {"targets": targets, "parameters": values, "likelihoods": likelihoods}
        if expected is None:
            with pytest.raises(bn.ImpossibleEvidence):
                bn.marginals(evidence, **options)
            continue
        assert close(bn.marginals(evidence, **options), expected, options["targets"])
        for name, formulas in bn.symbolic_marginals(evidence, **options).items():
            assert {s: f.exact() for s, f in formulas.items()} == expected[name]


@pytest.mark.parametrize("backend", ["python", "numpy"])
@settings(max_examples=40)
@given(networks(max_parameters=4), st.data())
def test_theorem_1_and_corollary_3(backend, network, data):
    bn = propagen.load(network, backend)
    owner = {p: name for name, v in network.variables.items() for p in v.parameters}

    def is_first_degree_in_each_table(polynomial):
        return all(
            all(exponent == 1 for _, exponent in powers)
            and len({owner[name] for name, _ in powers}) == len(powers)
            for powers in polynomial.terms()
        )

    world = {
        name: data.draw(st.sampled_from(variable.states))
        for name, variable in network.variables.items()
    }
    assert is_first_degree_in_each_table(bn.symbolic_evidence_probability(world))
    for formulas in bn.symbolic_marginals().values():
        assert all(map(is_first_degree_in_each_table, formulas.values()))
    evidence = data.draw(evidence_for(network))
    common = bn.symbolic_evidence_probability(evidence)
    if not common:
        return
    for name, formulas in bn.symbolic_marginals(evidence).items():
        assert sum(formulas.values()) == Fraction(1)
        for state, formula in formulas.items():
            assert is_first_degree_in_each_table(formula.numerator)
            assert is_first_degree_in_each_table(formula.denominator)
            if name not in evidence:
                both = bn.symbolic_evidence_probability({**evidence, name: state})
                assert formula * common == both

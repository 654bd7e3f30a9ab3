"""Lists of states, weights and missing values, wherever a module takes evidence."""

import math
from fractions import Fraction

import numpy as np
import pytest
from builders import binary
from enumeration import enumerate_marginals
from forms import forms_for, likelihoods_of
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from strategies import networks, values_for

import propagen
from propagen import Network, Node
from propagen.tasks.query.library import query

pd = pytest.importorskip("pandas")

COMMUTE = Network(
    [
        Node("Sky", ["dry", "wet", "icy"], [0.6, 0.3, 0.1]),
        Node("Strike", ["None", "full"], [0.9, 0.1]),
        binary("Late", 0.1, 1, 0.2, 1, 0.8, 1, parents=["Sky", "Strike"]),
    ]
)
GAPS = [None, math.nan, np.float32("nan"), pd.NA, "", " "]


def close(marginal):
    return pytest.approx(marginal, rel=1e-9, abs=0)


def exactly(network, evidence, values=None):
    return enumerate_marginals(network, {}, values, likelihoods_of(network, evidence))


@pytest.fixture(scope="module")
def commute():
    return propagen.load(COMMUTE, "numpy", extras=["sessions"])


def test_one_of_two_states(commute):
    found = commute.marginals({"Sky": ["wet", "icy"], "Strike": "None"})
    assert found["Late"]["t"] == close((0.3 * 0.2 + 0.1 * 0.8) / 0.4)
    assert found["Sky"] == close({"dry": 0, "wet": 0.75, "icy": 0.25})


@settings(max_examples=30)
@given(networks(5, shared=True), st.data())
def test_single_calls_agree_with_enumeration(network, data):
    evidence, values = data.draw(forms_for(network)), data.draw(values_for(network))
    module, (total, expected) = propagen.load(network), exactly(
        network, evidence, values
    )
    assert module.evidence_probability(evidence, parameters=values) == close(total)
    if expected is None:
        for ask in (module.marginals, module.symbolic_marginals):
            with pytest.raises(module.ImpossibleEvidence):
                ask(evidence, parameters=values)
        return
    numbers = module.marginals(evidence, parameters=values)
    formulas = module.symbolic_marginals(evidence)
    for name, marginal in expected.items():
        assert numbers[name] == close(marginal)
        assert {s: f.exact(**values) for s, f in formulas[name].items()} == marginal


@settings(max_examples=15)
@given(networks(5, shared=True), st.data())
def test_sessions_and_batches_agree_with_enumeration(network, data):
    cases = [data.draw(forms_for(network)) for _ in range(4)]
    values = data.draw(values_for(network))
    module = propagen.load(network, "numpy", extras=["sessions"])
    columns = {name: [case.get(name) for case in cases] for name in network.variables}
    batch = module.marginals_batch(columns, parameters=values, on_impossible="nan")
    session = module.Session(parameters=values)
    for row, case in enumerate(cases):
        session.observe({name: column[row] for name, column in columns.items()})
        _, expected = exactly(network, case, values)
        if expected is None:
            assert all(np.isnan(answers[row]).all() for answers in batch.values())
            with pytest.raises(module.ImpossibleEvidence):
                session.marginals()
            continue
        numbers, formulas = session.marginals(), session.symbolic_marginals()
        for name, marginal in expected.items():
            assert numbers[name] == close(marginal)
            assert list(batch[name][row]) == close(list(marginal.values()))
            assert {s: f.exact(**values) for s, f in formulas[name].items()} == marginal


@settings(max_examples=20)
@given(networks(4, max_parameters=1), st.data())
def test_gradients_and_bounds_agree_with_enumeration(network, data):
    assume(network.parameters)
    evidence = data.draw(forms_for(network))
    name = data.draw(st.sampled_from(list(network.variables)))

    def probability(p0):
        _, marginals = exactly(network, evidence, {"p0": Fraction(p0)})
        assume(marginals)
        return marginals[name]["s0"]

    # In one table, a parameter moves the answer one way only.
    ends = sorted([probability("1/10"), probability("2/5")])
    step = Fraction(1, 10**40)
    slope = (probability(Fraction(1, 4) + step) - probability("1/4")) / step
    module = propagen.load(network, extras=["analysis"])
    bounds = module.bounds(name, "s0", evidence, ranges={"p0": (0.1, 0.4)})
    assert [bounds.low, bounds.high] == close(ends)
    gradient = module.gradient(name, "s0", evidence, parameters={"p0": 0.25})
    noise = 1e-12 * float(ends[1])
    assert gradient["p0"] == pytest.approx(slope, rel=1e-9, abs=noise)


@pytest.mark.parametrize("gap", GAPS, ids=repr)
def test_a_missing_value_is_unobserved(commute, gap):
    expected = close(exactly(COMMUTE, {"Late": "t"})[1]["Sky"])
    evidence = {"Sky": gap, "Late": "t"}
    session = commute.Session({"Sky": "dry"})
    session.observe(evidence)
    assert session.evidence == {"Late": "t"}
    assert commute.marginals(evidence)["Sky"] == expected
    assert query(COMMUTE, "Sky", evidence)["Sky"] == expected
    batch = commute.marginals_batch({"Sky": [gap], "Late": ["t"]})
    assert dict(zip(commute.VARIABLES["Sky"], batch["Sky"][0])) == expected


@pytest.mark.parametrize("gap", [math.nan, pd.NA], ids=repr)
def test_nan_is_refused_where_a_state_looks_missing(commute, gap):
    for ask in (commute.marginals, commute.symbolic_marginals, commute.Session):
        with pytest.raises(ValueError, match="might be the state 'None'"):
            ask({"Strike": gap})
    with pytest.raises(ValueError, match="might be the state 'None'"):
        query(COMMUTE, "Sky", {"Strike": gap})
    assert commute.marginals({"Strike": None})["Strike"]["full"] == close(0.1)


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_a_pandas_row_is_evidence(commute, dtype):
    frame = pd.DataFrame({"Sky": [None, "wet"], "Late": ["t", None]}, dtype=dtype)
    for (_, row), meaning in zip(frame.iterrows(), [{"Late": "t"}, {"Sky": "wet"}]):
        expected = close(exactly(COMMUTE, meaning)[1]["Strike"])
        assert commute.marginals(row)["Strike"] == expected
        assert commute.Session(row).marginals()["Strike"] == expected
        assert query(COMMUTE, "Strike", row)["Strike"] == expected

import math
from fractions import Fraction

import pytest
import sympy
from analysis_samples import ALARM_QUESTION, BACKENDS, alarm, analysed, questions, star
from builders import binary
from enumeration import enumerate_marginals
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import values_for

from propagen import Network, Node
from propagen.network.parts import probabilities


def with_entry_moved(network, values, entry, step):
    """The network at these values, with the rest of the entry's row in proportion."""
    nodes = []
    for name, variable in network.variables.items():
        rows = {
            labels: [
                (
                    e.exact(**{p: values[p] for p in e.parameters})
                    if hasattr(e, "exact")
                    else e
                )
                for e in probabilities(row)
            ]
            for labels, row in variable.labelled_rows()
        }
        if name == entry.variable:
            row = rows[tuple(entry.given.values())]
            at = variable.states.index(entry.state)
            old = row[at]
            for k, other in enumerate(row):
                share = other / (1 - old) if old < 1 else Fraction(1, len(row) - 1)
                row[k] = old + step if k == at else (1 - old - step) * share
        nodes.append(Node(name, variable.states, rows, variable.parents))
    return Network(nodes)


@settings(max_examples=60)
@given(questions(shared=True), BACKENDS, st.data())
def test_gradients_equal_the_derivatives_of_the_formula(question, backend, data):
    network, target, state, evidence = question
    module, values = analysed(network, backend), data.draw(values_for(network))
    if not enumerate_marginals(network, evidence, values)[0]:
        with pytest.raises(module.ImpossibleEvidence):
            module.gradient(target, state, evidence, parameters=values)
        return
    formula = sympy.sympify(module.symbolic_marginals(evidence)[target][state])
    expected = {n: float(formula.diff(sympy.Symbol(n)).subs(values)) for n in values}
    found = module.gradient(target, state, evidence, parameters=values)
    assert found == pytest.approx(expected, rel=1e-9, abs=1e-9)


@settings(max_examples=40)
@given(questions(), BACKENDS, st.data())
def test_sensitivities_and_responses_follow_a_changed_network(question, backend, data):
    network, target, state, evidence = question
    values = data.draw(values_for(network))
    before = enumerate_marginals(network, evidence, values)[1]
    if before is None:
        evidence = {}
        before = enumerate_marginals(network, evidence, values)[1]
    module = analysed(network, backend)
    entries = module.sensitivities(target, state, evidence, parameters=values)
    variables = network.variables.values()
    assert len(entries) == sum(len(v.rows) * len(v.states) for v in variables)
    sizes = [abs(entry.derivative) for entry in entries]
    assert sizes == sorted(sizes, reverse=True)
    top = module.sensitivities(target, state, evidence, parameters=values, top=3)
    assert top == entries[:3]
    responses = module.responses(target, state, evidence, parameters=values)
    bends = {repr(response[:3]): response.bend for response in responses}
    for entry in entries[:4] + entries[4::7]:
        if len(network.variables[entry.variable].states) > 1:
            step = Fraction(1 if entry.value < 0.5 else -1, 4)
            moved = with_entry_moved(network, values, entry, step)
            after = enumerate_marginals(moved, evidence)[1]
            change = after[target][state] - before[target][state]
            bend = bends.get(repr(entry[:3]), 0)
            predicted = entry.derivative * step / (1 + bend * step)
            assert predicted == pytest.approx(change, abs=1e-9)


def test_alarm(public_data, backend):
    module = analysed(alarm(public_data), backend)
    assert module.gradient(*ALARM_QUESTION)["q"] == pytest.approx(-24.313835)
    (first,) = module.sensitivities(*ALARM_QUESTION, top=1)
    assert first[:4] == ("HISTORY", "TRUE", {"LVFAILURE": "FALSE"}, 0.01)
    assert first.derivative == pytest.approx(-24.313835)


def test_derivatives_survive_underflow(backend):
    network, evidence = star("p", [(0.5, 1e-7), (1e-7, 0.5)] * 60, ["p"])
    found = analysed(network, backend).gradient(
        "C", "t", evidence, parameters={"p": 0.3}
    )
    assert found == pytest.approx({"p": 1})


def test_a_derivative_beyond_all_floats_is_infinite(backend):
    network, evidence = star(0, [(0.5, 1e-7)] * 60)
    entries = analysed(network, backend).sensitivities("C", "t", evidence)
    assert [entry.derivative for entry in entries[:3]] == [math.inf, -math.inf, 0]


def test_an_observed_target_has_no_slopes(backend):
    module = analysed(Network([binary("A", "p")], ["p"]), backend)
    assert module.gradient("A", "t", {"A": "t"}, parameters={"p": 0.5}) == {"p": 0}
    assert module.sensitivities("A", "t", parameters={"p": 0.5}, top=0) == []
    with pytest.raises(ValueError, match="top must be a count"):
        module.sensitivities("A", "t", parameters={"p": 0.5}, top=-1)

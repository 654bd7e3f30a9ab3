"""The functions of a generated module, as entry points."""

import math

import pytest
from entry_points import (
    IMPOSSIBLE,
    OF_BATCHES,
    OF_MODULES,
    REFUSED,
    Outcome,
    about,
    between,
    columns,
    each,
    one_state,
    outcome_of,
    together,
)


def _each_answer(marginals, convert):
    return {
        name: {state: convert(found) for state, found in row.items()}
        for name, row in marginals.items()
    }


@each(OF_MODULES)
def marginals(module, question):
    return Outcome(module.marginals(question.evidence, parameters=question.parameters))


@each(OF_MODULES)
def one_marginal(module, question):
    found = module.marginals(
        question.evidence, targets=[question.variable], parameters=question.parameters
    )
    return Outcome(found)


@each(OF_MODULES)
def log_evidence_probability(module, question):
    arguments = {"evidence": question.evidence, "parameters": question.parameters}
    logarithm = module.log_evidence_probability(**arguments)
    plain = module.evidence_probability(**arguments)
    assert plain == pytest.approx(math.exp(logarithm), rel=1e-9, abs=1e-159)
    return IMPOSSIBLE if logarithm == -math.inf else Outcome(log_probability=logarithm)


@each(OF_MODULES)
def exact_marginals(module, question):
    found = module.symbolic_marginals(question.evidence, parameters=question.parameters)
    return Outcome(_each_answer(found, float))


@each(OF_MODULES)
def formula_at_a_point(module, question):
    """Some parameters are fixed before propagating, and the others after."""
    fixed = dict(question.parameters)
    late = {name: fixed.pop(name) for name in ["x"] if name in fixed}
    if late.get("x") == 0:
        # A formula holds only where the evidence is possible.
        return REFUSED
    found = module.symbolic_marginals(
        question.evidence, targets=[question.variable], parameters=fixed
    )
    return Outcome(_each_answer(found, lambda formula: formula(**late)))


@each(OF_MODULES)
def joint(module, question):
    names = [question.variable, "Act"]
    found = module.joint(names, question.evidence, parameters=question.parameters)
    return one_state(question, found[question.state, question.evidence["Act"]])


@each(OF_MODULES)
def gradient(module, question):
    found = module.gradient(*about(question), parameters=question.parameters)
    return Outcome(gradient=found)


@each(OF_MODULES)
def bounds_at_a_point(module, question):
    if "x" in question.parameters:
        # A module does not bound derived parameters.
        return REFUSED
    ranges = {name: (value, value) for name, value in question.parameters.items()}
    found = module.bounds(*about(question), ranges=ranges)
    return between(question, found.low, found.high)


@each(OF_MODULES)
def most_probable(module, question):
    found = module.most_probable(
        question.evidence, [question.variable], parameters=question.parameters
    )
    state = found.states[question.variable]
    return Outcome({question.variable: {state: found.probability}})


@together(OF_MODULES)
def session(module, questions):
    """One for all questions, so that it has stored messages to get wrong."""
    kept = module.Session()

    def ask(_, question):
        kept.retract(*kept.evidence)
        kept.observe(question.evidence)
        kept.set_parameters(question.parameters)
        return Outcome(kept.marginals())

    return [outcome_of(ask, module, question) for question in questions]


@together(OF_BATCHES)
def batch(module, questions):
    cases = columns([question.evidence for question in questions])
    values = columns([question.parameters for question in questions])
    found = module.marginals_batch(cases, parameters=values, on_impossible="nan")
    return [_row_of(found, at, module) for at in range(len(questions))]


@together(OF_BATCHES)
def batch_at_one_point(module, questions):
    outcomes = []
    for question in questions:
        cases, values = columns([question.evidence] * 2), question.parameters
        found = module.marginals_batch(cases, parameters=values, on_impossible="nan")
        outcomes.append(_row_of(found, -1, module))
    return outcomes


def _row_of(found, at, module):
    rows = {n: dict(zip(module.VARIABLES[n], found[n][at])) for n in found}
    return IMPOSSIBLE if math.isnan(rows["Act"]["go"]) else Outcome(rows)


@together(OF_BATCHES)
def batch_of_probabilities(module, questions):
    cases = columns([question.evidence for question in questions])
    values = columns([question.parameters for question in questions])
    found = module.log_evidence_probability_batch(cases, parameters=values)
    return [Outcome(log_probability=x) if x > -math.inf else IMPOSSIBLE for x in found]

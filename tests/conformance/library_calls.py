"""The functions of the library, as entry points."""

from collections import Counter
from fractions import Fraction

import sympy
from adapted_networks import made_uniform, with_a_prize, with_a_spare_parameter
from entry_points import (
    DRAWS,
    OF_NETWORKS,
    REFUSED,
    Outcome,
    about,
    after_the_moves,
    before_fitting,
    between,
    columns,
    each,
    one_state,
)

import propagen


@each(OF_NETWORKS)
def query(network, question):
    found = propagen.query(
        network, None, question.evidence, parameters=question.parameters
    )
    return Outcome(found)


@each(OF_NETWORKS)
def query_with_a_lottery(network, question):
    evidence = dict(question.evidence)
    seen = [n for n, one in evidence.items() if isinstance(one, str) and n != "Act"]
    lottery = [({name: evidence.pop(name) for name in seen}, 1)] if seen else []
    found = propagen.query(
        network, None, evidence, parameters=question.parameters, lottery=lottery
    )
    return Outcome(found)


@each(OF_NETWORKS)
def query_after_an_intervention(network, question):
    evidence = dict(question.evidence)
    do = {"Act": evidence.pop("Act")}
    found = propagen.query(
        network, [question.variable], evidence, parameters=question.parameters, do=do
    )
    return Outcome(found)


def _formula(network, question, **options):
    """With b left free, since its value changes nothing but one entry's size."""
    fixed = dict(question.parameters)
    free = Fraction(repr(fixed.pop("b")))
    if fixed["a"] + free >= 1 or fixed.get("x") == 0:
        # A formula holds only where no entry is negative, even by a rounding.
        return REFUSED
    found = propagen.query(
        network, [question.variable], question.evidence, parameters=fixed, **options
    )
    formula = sympy.sympify(found[question.variable][question.state])
    return one_state(question, float(formula.subs("b", free).evalf(20, maxn=2000)))


@each(OF_NETWORKS)
def query_for_a_formula(network, question):
    return _formula(network, question)


@each(OF_NETWORKS)
def query_to_an_order(network, question):
    return _formula(network, question, order=100)


@each(OF_NETWORKS)
def sensitivity(network, question):
    found = propagen.sensitivity(
        network, *about(question), parameters=question.parameters
    )
    return one_state(question, found.probability, gradient=found.gradient)


@each(OF_NETWORKS)
def bounds_at_a_point(network, question):
    wider = with_a_spare_parameter(network)
    found = propagen.bounds(wider, *about(question), parameters=question.parameters)
    return between(question, found.low, found.high)


@each(OF_NETWORKS)
def uncertainty_at_a_point(network, question):
    found = propagen.uncertainty(
        with_a_spare_parameter(network),
        *about(question),
        distributions={"spare": "uniform(0.1, 0.2)"},
        parameters=question.parameters,
        samples=256,
    )
    return one_state(question, found.mean)


@each(OF_NETWORKS)
def tune_with_nothing_to_do(network, question):
    if not question.has_only_states:
        return Outcome()
    given = ", ".join(f"{name}={state}" for name, state in question.evidence.items())
    found = propagen.tune(
        with_a_spare_parameter(network),
        f"P({question.variable}={question.state} | {given}) >= 0",
        parameters=question.parameters,
    )
    return one_state(question, found.probability)


@each(OF_NETWORKS)
def diagnose(network, question):
    found = propagen.diagnose(
        network,
        question.variable,
        question.evidence,
        parameters=question.parameters,
    )
    return Outcome({question.variable: found.posterior})


@each(OF_NETWORKS)
def score(network, question):
    found = propagen.score(
        network,
        columns([question.evidence]),
        [question.variable],
        parameters=question.parameters,
        log_probability=True,
    )
    (row,) = found["rows"]
    return Outcome(row["marginals"], row["log_probability"])


@each(OF_NETWORKS)
def fit(network, question):
    found = propagen.fit(
        network.with_values(question.parameters),
        columns([question.evidence]),
        iterations=0,
        restarts=0,
    )
    return before_fitting(question, found.log_likelihood_before)


@each(OF_NETWORKS)
def sample(network, question):
    drawn = propagen.sample(network, DRAWS, question.evidence, question.parameters)
    counts = {name: Counter(column) for name, column in drawn.items()}
    return Outcome(counts=counts)


@each(OF_NETWORKS)
def decide(network, question):
    wider = with_a_prize(network, question)
    found = propagen.decide(wider, question.evidence, question.parameters)
    return one_state(question, found.expected_utility)


@each(OF_NETWORKS)
def diff(network, question):
    old = made_uniform(network)
    new = network.with_values(question.parameters)
    found = propagen.diff(old, new, None, question.evidence, top=None)
    return after_the_moves(found)

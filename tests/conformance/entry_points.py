"""Every way to ask a question. To add one, write a function and register it.

An entry point takes a sample and its questions, and gives an `Outcome` for each.
"""

import json
import math
import re
import tempfile
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

import pytest
import sympy
from click.testing import CliRunner

import propagen
from propagen.cli.main import main


class Outcome(NamedTuple):
    """Whatever is left at None is not checked."""

    # For some variables, the probability of some states.
    marginals: dict | None = None
    log_probability: float | None = None
    # Of the question's own state, by parameter.
    gradient: dict | None = None
    # Of each variable's states, among DRAWS cases.
    counts: dict | None = None
    is_impossible: bool = False
    # One that the manual states, and that the entry point is entitled to here.
    is_refused: bool = False
    error: str | None = None


DRAWS = 2000
IMPOSSIBLE = Outcome(is_impossible=True)
REFUSED = Outcome(is_refused=True)

# Those in the first table take a network, and those in the second a loaded module.
OF_NETWORKS = {}
OF_MODULES = {}


def each(table):
    """Registers a function of one question, which may raise for impossible evidence."""

    def register(ask):
        def ask_all(subject, questions):
            return [_outcome(ask, subject, question) for question in questions]

        table[ask.__name__] = ask_all
        return ask

    return register


def together(table):
    def register(ask_all):
        table[ask_all.__name__] = ask_all
        return ask_all

    return register


def _outcome(ask, subject, question):
    try:
        return ask(subject, question)
    except ValueError as error:
        if re.search(
            "impossible|probability zero|denominator is 0|no values were", str(error)
        ):
            return IMPOSSIBLE
        return Outcome(error=str(error))


def _one(question, probability, **others):
    return Outcome({question.variable: {question.state: probability}}, **others)


def _about(question):
    return question.variable, question.state, question.evidence


def _each_answer(marginals, convert):
    return {
        name: {state: convert(found) for state, found in row.items()}
        for name, row in marginals.items()
    }


def _columns(dicts):
    names = sorted({name for one in dicts for name in one})
    return {name: [one.get(name) for one in dicts] for name in names}


# The library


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
    return _one(question, float(formula.subs("b", free).evalf(20, maxn=2000)))


@each(OF_NETWORKS)
def query_for_a_formula(network, question):
    return _formula(network, question)


@each(OF_NETWORKS)
def query_to_an_order(network, question):
    return _formula(network, question, order=100)


@each(OF_NETWORKS)
def sensitivity(network, question):
    found = propagen.sensitivity(
        network, *_about(question), parameters=question.parameters
    )
    return _one(question, found.probability, gradient=found.gradient)


def _with_a_spare_parameter(network):
    """It bears on nothing, so the others can all be held."""
    spare = propagen.Node("Spare", ["t", "f"], ["spare", "1 - spare"])
    nodes = [*network.variables.values(), spare]
    return propagen.Network(
        nodes, [*network.parameters.values(), propagen.Parameter("spare", 0.5)]
    )


@each(OF_NETWORKS)
def bounds_at_a_point(network, question):
    wider = _with_a_spare_parameter(network)
    found = propagen.bounds(wider, *_about(question), parameters=question.parameters)
    if found.low != pytest.approx(found.high, rel=1e-9, abs=1e-159):
        return Outcome(error=f"the bounds are apart: {found}")
    return _one(question, found.high)


@each(OF_NETWORKS)
def uncertainty_at_a_point(network, question):
    found = propagen.uncertainty(
        _with_a_spare_parameter(network),
        *_about(question),
        distributions={"spare": "uniform(0.1, 0.2)"},
        parameters=question.parameters,
        samples=256,
    )
    return _one(question, found.mean)


@each(OF_NETWORKS)
def tune_with_nothing_to_do(network, question):
    if not question.has_only_states:
        return Outcome()
    given = ", ".join(f"{name}={state}" for name, state in question.evidence.items())
    found = propagen.tune(
        _with_a_spare_parameter(network),
        f"P({question.variable}={question.state} | {given}) >= 0",
        parameters=question.parameters,
    )
    return _one(question, found.probability)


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
        _columns([question.evidence]),
        [question.variable],
        parameters=question.parameters,
        log_probability=True,
    )
    (row,) = found["rows"]
    return Outcome(row["marginals"], row["log_probability"])


@each(OF_NETWORKS)
def fit(network, question):
    if question.parameters.get("x") == 7.5:
        return Outcome()
    found = propagen.fit(
        network.with_values(question.parameters),
        _columns([question.evidence]),
        iterations=0,
        restarts=0,
    )
    if found.log_likelihood_before is None:
        return IMPOSSIBLE
    return Outcome(log_probability=found.log_likelihood_before)


@each(OF_NETWORKS)
def sample(network, question):
    drawn = propagen.sample(network, DRAWS, question.evidence, question.parameters)
    counts = {name: Counter(column) for name, column in drawn.items()}
    return Outcome(counts=counts)


@each(OF_NETWORKS)
def decide(network, question):
    """A prize of 1 for the question's state is worth its probability."""
    states = network.variables[question.variable].states
    prizes = {state: int(state == question.state) for state in states}
    prize = propagen.Utility("Prize", prizes, [question.variable])
    nodes = [*network.variables.values(), prize]
    wider = propagen.Network(nodes, network.parameters)
    found = propagen.decide(wider, question.evidence, question.parameters)
    return _one(question, found.expected_utility)


@each(OF_NETWORKS)
def diff(network, question):
    """From a network in which all states are equally likely."""
    nodes = [
        propagen.Node(name, one.states, [1] * len(one.states))
        for name, one in network.variables.items()
    ]
    old = propagen.Network(nodes, normalize=True)
    new = network.with_values(question.parameters)
    found = propagen.diff(old, new, None, question.evidence, top=None)
    if found["not_compared"]:
        raise ValueError(found["not_compared"])
    moves = found["marginals"]
    return Outcome({one["variable"]: {one["state"]: one["new"]} for one in moves})


# The commands, which read the network from a saved file


def _command(network, question, *words):
    if not question.has_only_states:
        return None
    options = [f"-e{name}={state}" for name, state in question.evidence.items()]
    options += [
        f"--set={name}={value!r}" for name, value in question.parameters.items()
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/saved.bif"
        propagen.write(network, path)
        arguments = [words[0], path, *words[1:], *options, "--format=json"]
        done = CliRunner().invoke(main, arguments, catch_exceptions=False)
    if done.exit_code:
        raise ValueError(done.output)
    return json.loads(done.stdout)


@each(OF_NETWORKS)
def query_command(network, question):
    return Outcome(_command(network, question, "query"))


@each(OF_NETWORKS)
def sensitivity_command(network, question):
    asked = f"{question.variable}={question.state}"
    if found := _command(network, question, "sensitivity", asked):
        return _one(question, found["probability"], gradient=found["gradient"])
    return Outcome()


# Modules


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
    return _one(question, found[question.state, question.evidence["Act"]])


@each(OF_MODULES)
def gradient(module, question):
    found = module.gradient(*_about(question), parameters=question.parameters)
    return Outcome(gradient=found)


@together(OF_MODULES)
def session(module, questions):
    """One for all questions, so that it has stored messages to get wrong."""
    kept = module.Session()

    def ask(_, question):
        kept.retract(*kept.evidence)
        kept.observe(question.evidence)
        kept.set_parameters(question.parameters)
        return Outcome(kept.marginals())

    return [_outcome(ask, module, question) for question in questions]


@together(OF_MODULES)
def batch(module, questions):
    if not hasattr(module, "marginals_batch"):
        return [Outcome() for _ in questions]
    cases = _columns([question.evidence for question in questions])
    values = _columns([question.parameters for question in questions])
    found = module.marginals_batch(cases, parameters=values, on_impossible="nan")
    return [_row_of(found, at, module) for at in range(len(questions))]


@together(OF_MODULES)
def batch_at_one_point(module, questions):
    if not hasattr(module, "marginals_batch"):
        return [Outcome() for _ in questions]
    outcomes = []
    for question in questions:
        cases, values = _columns([question.evidence] * 2), question.parameters
        found = module.marginals_batch(cases, parameters=values, on_impossible="nan")
        outcomes.append(_row_of(found, -1, module))
    return outcomes


def _row_of(found, at, module):
    rows = {n: dict(zip(module.VARIABLES[n], found[n][at])) for n in found}
    return IMPOSSIBLE if math.isnan(rows["Act"]["go"]) else Outcome(rows)


@together(OF_MODULES)
def batch_of_probabilities(module, questions):
    if not hasattr(module, "marginals_batch"):
        return [Outcome() for _ in questions]
    cases = _columns([question.evidence for question in questions])
    values = _columns([question.parameters for question in questions])
    found = module.log_evidence_probability_batch(cases, parameters=values)
    return [Outcome(log_probability=x) if x > -math.inf else IMPOSSIBLE for x in found]

"""The register of ways to ask a question. To add one, write a function and register it.

An entry point takes a sample and its questions, and gives an `Outcome` for each.
"""

import re
from typing import NamedTuple

import pytest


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
# Only a `numpy` module has these.
OF_BATCHES = {}


def each(table):
    """Registers a function of one question, which may raise for impossible evidence."""

    def register(ask):
        def ask_all(subject, questions):
            return [outcome_of(ask, subject, question) for question in questions]

        table[ask.__name__] = ask_all
        return ask

    return register


def together(table):
    def register(ask_all):
        table[ask_all.__name__] = ask_all
        return ask_all

    return register


def outcome_of(ask, subject, question):
    try:
        return ask(subject, question)
    except ValueError as error:
        if re.search(
            "impossible|probability zero|denominator is 0|no values were", str(error)
        ):
            return IMPOSSIBLE
        return Outcome(error=str(error))


def one_state(question, probability, **others):
    return Outcome({question.variable: {question.state: probability}}, **others)


def between(question, low, high):
    """Of bounds over a single point."""
    if low != pytest.approx(high, rel=1e-9, abs=1e-159):
        return Outcome(error=f"the bounds are apart: {low}, {high}")
    return one_state(question, high)


def before_fitting(question, log_likelihood):
    if log_likelihood is not None:
        return Outcome(log_probability=log_likelihood)
    # For `fit`, an entry below the range of floats is 0.
    return REFUSED if question.parameters.get("x") == 7.5 else IMPOSSIBLE


def after_the_moves(found):
    """Of what `diff` found."""
    if found["not_compared"]:
        raise ValueError(found["not_compared"])
    moves = found["marginals"]
    return Outcome({one["variable"]: {one["state"]: one["new"]} for one in moves})


def about(question):
    return question.variable, question.state, question.evidence


def columns(dicts):
    names = sorted({name for one in dicts for name in one})
    return {name: [one.get(name) for one in dicts] for name in names}

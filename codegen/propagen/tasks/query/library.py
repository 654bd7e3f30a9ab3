"""`propagen.query`, which checks a caller's arguments."""

from collections.abc import Iterable, Mapping
from typing import Any

from propagen.errors import InputError
from propagen.evidence.findings import (
    checked_evidence,
    checked_states,
    checked_weights,
    variable_named,
)
from propagen.evidence.intervention import intervened
from propagen.expressions.entries import to_entry
from propagen.inference.question import Likelihoods, chosen_variables
from propagen.inference.values import checked_values, with_defaults
from propagen.network.model import Network
from propagen.runtime import Formula
from propagen.tasks.query.answering import answer
from propagen.tasks.query.output import as_data
from propagen.tasks.query.request import Query, weight_symbols


def query(
    network: Network,
    targets: Iterable[str] | None = None,
    evidence: Mapping[str, Any] | None = None,
    *,
    parameters: Mapping[str, Any] | None = None,
    defaults: bool = False,
    lottery: Iterable[tuple[Mapping[str, Any], Any]] = (),
    likelihoods: Mapping[str, Mapping[str, Any]] | None = None,
    exact: bool = False,
    order: int | None = None,
    do: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """What `propagen query --format json` prints: each target's states, with a float or
    the text of a formula for each.
    """
    network = intervened(network, do)
    outcomes = [
        (checked_states(network, outcome, "an outcome"), Formula.of(to_entry(weight)))
        for outcome, weight in lottery
    ]
    values = checked_values(parameters, network, weight_symbols(outcomes))
    question = Query(
        chosen_variables(network, targets),
        checked_evidence(network, evidence),
        outcomes,
        _checked_likelihoods(network, likelihoods or {}),
        with_defaults(network, values) if defaults else values,
        exact,
        order,
    )
    return as_data(answer(network, question), network, question)


def _checked_likelihoods(
    network: Network, likelihoods: Mapping[str, Mapping[str, Any]]
) -> Likelihoods:
    checked = {}
    for given, weights in likelihoods.items():
        variable = variable_named(network, given)
        if not hasattr(weights, "items"):
            raise InputError(f"the likelihood of {given!r} must map states to weights")
        checked[variable.name] = checked_weights(variable, weights.items())
    return checked

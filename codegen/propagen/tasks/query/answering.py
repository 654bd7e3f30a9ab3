"""Chooses how a query is answered, and answers it."""

import dataclasses
from collections.abc import Mapping
from fractions import Fraction
from types import ModuleType
from typing import Any

from propagen.errors import InputError
from propagen.formulas.substitution import substituted
from propagen.inference.derived_parameters import with_derived, with_plain_denominator
from propagen.inference.entry_values import EntryValues
from propagen.inference.narrowed import load_narrowed, values_for
from propagen.network.folding import folded_part
from propagen.network.model import Network
from propagen.network.narrowing import needed_part
from propagen.progress import Progress, quiet
from propagen.runtime import Formula
from propagen.tasks.query.request import Query, weight_symbols

QueryAnswers = Mapping[str, Mapping[str, float | Formula]]

MAX_PRINTED_TERMS = 300_000
# Exact arithmetic takes at least as long as this many runs in NumPy.
_RUNS = 1_000


def answer(
    network: Network,
    question: Query,
    progress: Progress = quiet,
) -> QueryAnswers:
    """Floats when every parameter has a value, unless `exact`; otherwise formulas.

    A derived parameter is a symbol in them, which `formula_writer` writes out.
    """
    network = network.without_utilities()
    underlying = {name for name, p in network.parameters.items() if not p.formula}
    numeric = underlying | weight_symbols(question.lottery) <= question.values.keys()
    exactly = question.exact or not numeric
    if question.order is not None and numeric:
        raise InputError("--order shortens formulas, and no parameter is left free")
    if not exactly and not question.lottery:
        from propagen.inference.direct.marginals import direct_marginals

        asked = question.targets, question.known, question.weights
        return direct_marginals(network, *asked, question.values, progress)
    kept = [*question.targets, *_observed(question)]
    _refuse_negative_entries(needed_part(network, kept), question.values)
    if not exactly:
        return _from_module(network, question, False, progress)
    values = with_derived(network, question.values)
    question = dataclasses.replace(question, values=values)
    if question.order is not None:
        progress("propagating")
        formulas = _truncated(network, question, question.order)
    else:
        formulas = _from_module(network, question, True, progress)
    return _in_lowest_terms(formulas, network, values, progress)


def _observed(question: Query) -> list[str]:
    drawn = [name for outcome, _ in question.lottery for name in outcome]
    return [*question.known, *drawn, *question.weights]


def _refuse_negative_entries(network: Network, values: Mapping[str, Fraction]) -> None:
    """Up front, since the findings may leave out the row that holds one."""
    entries = EntryValues(network, values)
    for variable in network.variables.values():
        for entry in variable.formulas():
            parameters = map(network.parameters.__getitem__, entry.parameters)
            if all(values.keys() >= {*one.underlying} for one in parameters):
                entries.of(entry, variable)


def _from_module(
    network: Network, question: Query, symbolic: bool, progress: Progress
) -> dict[str, Any]:
    from propagen.planner.findings import after_findings, impossible

    observed = _observed(question)
    kept = [*question.targets, *observed]
    unfolded = folded_part(network, kept).unfolded(kept)
    network, implied = after_findings(unfolded, question.known)
    if symbolic:
        network = network.with_derived_as_symbols()
    module = load_narrowed(
        network, question.targets, [*observed, *implied], progress=progress, runs=_RUNS
    )
    arguments: dict[str, Any] = {"parameters": values_for(module, question.values)}
    if question.weights:
        arguments["likelihoods"] = question.weights
    if question.lottery:
        arguments["lottery"] = [
            (outcome, _for_module(module, substituted(weight, question.values)))
            for outcome, weight in question.lottery
        ]
    ask = module.symbolic_marginals if symbolic else module.marginals
    try:
        found = ask({**question.known, **implied}, **arguments)
    except module.ImpossibleEvidence:
        if question.lottery:
            raise
        raise impossible(question.known, question.weights) from None
    return {name: found[name] for name in question.targets}


def _truncated(
    network: Network, question: Query, order: int
) -> dict[str, dict[str, Formula]]:
    from propagen.formulas.truncation import Truncation
    from propagen.planner.findings import after_findings

    if order < 0:
        raise InputError(f"the order must be 0 or more, not {order}")
    if question.lottery:
        raise InputError(
            "--order cannot be combined with --lottery; ask for each outcome"
        )
    network = folded_part(network, [*question.targets, *_observed(question)])
    network, _ = after_findings(network, question.known, entries_move=True)
    truncation = Truncation(
        network, question.known, question.weights, question.values, order
    )
    return {name: truncation.marginal(name) for name in question.targets}


def _in_lowest_terms(
    formulas: Mapping[str, Mapping[str, Formula]],
    network: Network,
    values: Mapping[str, Fraction],
    progress: Progress,
) -> QueryAnswers:
    from propagen.formulas.lowest_terms import lowest_terms

    terms = sum(f.term_count for row in formulas.values() for f in row.values())
    if terms > MAX_PRINTED_TERMS:
        raise InputError(
            f"the formulas have {terms:,} terms, and query prints {MAX_PRINTED_TERMS:,}; "
            "choose targets with -t, give parameters values with --set, or keep the "
            "leading terms with --order"
        )
    progress("cancelling common factors")
    return {
        name: {
            state: with_plain_denominator(lowest_terms(found), network, values)
            for state, found in row.items()
        }
        for name, row in formulas.items()
    }


def _for_module(module: ModuleType, weight: Formula) -> Any:
    """A number, or the module's own kind of Formula."""
    if weight.parameters:
        return module.Formula.from_terms(weight.terms())
    return weight.exact()

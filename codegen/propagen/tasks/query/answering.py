"""Chooses how a query is answered, and answers it."""

import dataclasses
from collections.abc import Mapping
from fractions import Fraction
from types import ModuleType
from typing import Any

from propagen.errors import InputError
from propagen.formulas.substitution import substituted
from propagen.inference.derived_parameters import with_derived, without_definitions
from propagen.inference.narrowed import load_narrowed, values_for
from propagen.network.folding import folded_part
from propagen.network.model import Network
from propagen.progress import Progress, quiet
from propagen.runtime import Formula
from propagen.tasks.query.request import Query, weight_symbols

Marginals = Mapping[str, Mapping[str, float | Formula]]

MAX_PRINTED_TERMS = 300_000
# Exact arithmetic takes at least as long as this many runs in NumPy.
_RUNS = 1_000


def answer(
    network: Network,
    question: Query,
    progress: Progress = quiet,
) -> Marginals:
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
    values = with_derived(network, question.values, exactly)
    question = dataclasses.replace(question, values=values)
    network = without_definitions(network, {} if exactly else values)
    if question.order is not None:
        progress("propagating")
        return _in_lowest_terms(_truncated(network, question, question.order), progress)
    found = _from_module(network, question, exactly, progress)
    return _in_lowest_terms(found, progress) if exactly else found


def _from_module(
    network: Network, question: Query, symbolic: bool, progress: Progress
) -> dict[str, Any]:
    from propagen.planner.findings import after_findings, impossible

    drawn = [name for outcome, _ in question.lottery for name in outcome]
    observed = [*question.known, *drawn, *question.weights]
    kept = [*question.targets, *observed]
    network = folded_part(network, kept)
    implied: dict[str, str] = {}
    # The module refuses a negative entry, and so must still have its row.
    if not _has_negative_entry(network, question.values):
        network, implied = after_findings(network.unfolded(kept), question.known)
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


def _has_negative_entry(network: Network, values: Mapping[str, Fraction]) -> bool:
    entries = (e for table in network.variables.values() for e in table.formulas())
    left = (substituted(entry, values) for entry in entries)
    return any(not entry.parameters and entry.exact() < 0 for entry in left)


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
    if not _has_negative_entry(network, question.values):
        network, _ = after_findings(network, question.known, entries_move=True)
    truncation = Truncation(
        network, question.known, question.weights, question.values, order
    )
    return {name: truncation.marginal(name) for name in question.targets}


def _in_lowest_terms(
    formulas: Mapping[str, Mapping[str, Formula]], progress: Progress
) -> Marginals:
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
        name: {state: lowest_terms(found) for state, found in row.items()}
        for name, row in formulas.items()
    }


def _for_module(module: ModuleType, weight: Formula) -> Any:
    """A number, or the module's own kind of Formula."""
    if weight.parameters:
        return module.Formula.from_terms(weight.terms())
    return weight.exact()

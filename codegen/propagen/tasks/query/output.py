"""A query's answers as text and as plain data."""

import dataclasses
from collections.abc import Callable
from typing import Any

from propagen.formulas.definitions import Definitions
from propagen.formulas.rounding import FormulaText, Rounder, exact_text
from propagen.formulas.substitution import substituted
from propagen.inference.derived_parameters import with_derived
from propagen.network.model import Network
from propagen.network.parts import Parameter
from propagen.runtime import Formula, symbol
from propagen.tasks.query.answering import QueryAnswers
from propagen.tasks.query.request import Query, weight_symbols


def as_data(
    marginals: QueryAnswers, network: Network, question: Query
) -> dict[str, Any]:
    text = formula_writer(network, dataclasses.replace(question, exact=True))
    data: dict[str, Any] = {
        name: {s: str(text(p)) if isinstance(p, Formula) else p for s, p in row.items()}
        for name, row in marginals.items()
    }
    if question.order is not None:
        key = "truncated_at_order"
        while key in data:
            key += "_"
        data[key] = question.order
    return data


def formula_writer(
    network: Network, question: Query
) -> Callable[[Formula], FormulaText]:
    """How to show the question's formulas, which are rounded if they may be.

    Exact ones have derived parameters written out. Others keep their names, and need
    `Definitions.beneath`.
    """
    if question.exact:
        definitions = Definitions(network, question.values)
        return lambda formula: definitions.written_out(exact_text(formula))
    return _rounder(network, question).text if question.order is None else exact_text


def _rounder(network: Network, question: Query) -> Rounder:
    values = with_derived(network, question.values)
    # The ranges of derived parameters must allow for the values that were given.
    behind = {n for p in network.parameters.values() if p.formula for n in p.underlying}
    if fixed := {name: (values[name],) * 2 for name in behind & values.keys()}:
        network = network.with_ranges(fixed)
    weights = [weight for _, weight in question.lottery]
    # Only a symbol that is a weight itself is known to lie between 0 and 1.
    parameters = {
        name: Parameter(name)
        for name in weight_symbols(question.lottery)
        if symbol(name) in weights
    }
    entries = [
        e for variable in network.variables.values() for e in variable.formulas()
    ]
    return Rounder(
        parameters | dict(network.parameters),
        (substituted(entry, values) for entry in [*entries, *weights]),
    )

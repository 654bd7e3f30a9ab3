"""The network that a tuning describes."""

import dataclasses
from fractions import Fraction

from propagen.errors import InputError
from propagen.expressions.entries import Row, to_entry
from propagen.inference.values import defaults
from propagen.network.model import Network
from propagen.network.parts import probabilities
from propagen.network.replacing import with_variables
from propagen.runtime import Formula, exact_number
from propagen.tasks.tune.entries import EntryChange
from propagen.tasks.tune.search import Tuning


def tuned(network: Network, tuning: Tuning) -> Network:
    """With the tuned values as defaults, or with the first change of one entry made."""
    if not tuning.solved:
        raise InputError("the tuning found no change to make")
    old = defaults(network)
    values = tuning.change.values if tuning.change else tuning.start
    changed = {n: v for n, v in values.items() if exact_number(v) != old.get(n)}
    network = network.with_values(changed)
    return _with_change(network, tuning.changes[0]) if tuning.changes else network


def _with_change(network: Network, change: EntryChange) -> Network:
    variable = network.variables[change.variable]
    labels = tuple(change.given.values())
    if variable.name in network.gates:
        labels = (*change.given, *labels)
    rows = dict(variable.labelled_rows())
    others = _numbers(network, rows[labels])
    at = variable.states.index(change.state)
    del others[at]
    weights = others if any(others) else [Fraction(1)] * len(others)
    value = exact_number(change.new_value)
    row = [weight * (1 - value) / sum(weights) for weight in weights]
    row.insert(at, value)
    rows[labels] = tuple(map(to_entry, row))
    changed = dataclasses.replace(variable, rows=tuple(rows.values()))
    return with_variables(network, [changed])


def _numbers(network: Network, row: Row) -> list[Fraction]:
    return [
        entry.exact(
            **{name: network.parameters[name].value for name in entry.parameters}
        )
        for entry in map(Formula.of, probabilities(row))
    ]

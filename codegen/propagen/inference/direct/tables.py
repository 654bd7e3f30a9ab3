"""A network's tables and the likelihoods as floats, in which 0 means exactly zero."""

import itertools
from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np

from propagen.expressions.entries import Entry, Number
from propagen.inference.question import Likelihoods
from propagen.network.model import Network
from propagen.planner.findings import table_shape
from propagen.planner.reduction import Factor, Floats
from propagen.runtime import Formula

# Between these, floats keep all their digits, also once a row is divided by its sum.
_LEAST, _MOST = 1e-280, 10**20


def float_factors(
    network: Network, likelihoods: Likelihoods, values: Mapping[str, Fraction]
) -> list[Factor] | None:
    """None if some number is negative, or out of the reach of floats."""
    factors = []
    # Large networks repeat a few rows, which validation makes the same objects.
    known: dict[tuple[int, ...], Floats | None] = {}
    for name, variable in network.variables.items():
        key = tuple(map(id, variable.rows))
        if key not in known:
            entries = itertools.chain.from_iterable(variable.rows)
            numbers = [_number(entry, values) for entry in entries]
            known[key] = _shares(numbers, len(variable.states))
        if (rows := known[key]) is None:
            return None
        axes = (*variable.parents, name)
        factors.append(Factor(axes, rows.reshape(table_shape(variable))))
    for name, weights in likelihoods.items():
        row = [weights[state] for state in network.variables[name].states]
        if not any(row) or (rows := _shares(row, len(row))) is None:
            return None
        factors.append(Factor((name,), rows[0]))
    return factors


def _number(entry: Entry, values: Mapping[str, Fraction]) -> Number:
    if isinstance(entry, Formula):
        return entry.exact(**{name: values[name] for name in entry.parameters})
    return entry


def _shares(numbers: Sequence[Number], width: int) -> Floats | None:
    """Rows of this width, each divided by its sum."""
    if max(numbers) > _MOST or min(numbers) < 0:
        return None
    rows = np.fromiter(map(float, numbers), float).reshape(-1, width)
    if np.count_nonzero(rows > _LEAST) < sum(map(bool, numbers)):
        return None
    shares: Floats = rows / rows.sum(axis=1, keepdims=True)
    return shares

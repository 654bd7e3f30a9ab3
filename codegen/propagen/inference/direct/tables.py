"""A network's tables and the likelihoods as numbers, in which 0 means exactly zero."""

import graphlib
import itertools
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction

import numpy as np

from propagen.expressions.entries import Number, Row
from propagen.inference.engine import Factor, NumericAlgebra
from propagen.inference.entry_values import EntryValues
from propagen.inference.question import Likelihoods
from propagen.inference.selections import selection
from propagen.network.model import Network
from propagen.network.parts import Variable, batched
from propagen.network.unfolding import Branching
from propagen.planner.findings import table_shape
from propagen.planner.reduction import Floats, NamedArray
from propagen.runtime import Formula

# Between these, floats keep all their digits, also once a row is divided by its sum.
_LEAST, _MOST = 1e-280, 10**20


class NumericTables:
    """Of an unfolded network at one point. Parents come before their children."""

    def __init__(
        self, network: Network, likelihoods: Likelihoods, values: Mapping[str, Fraction]
    ) -> None:
        self._network, self._values = network, EntryValues(network, values)
        self._variables = in_order_of_arcs(network)
        # A likelihood counts only by its proportions, like a row of numbers.
        for name, weights in likelihoods.items():
            states = network.variables[name].states
            row: Row = tuple(weights[state] for state in states)
            self._variables.append(Variable(name, states, (), (), (row,)))

    def as_arrays(self) -> list[NamedArray] | None:
        """None if some table has no rows, or a number that is out of floats' reach."""
        tables = []
        # Large networks repeat a few rows, which validation makes the same objects.
        known: dict[tuple[int, ...], Floats | None] = {}
        for variable in self._variables:
            key = tuple(map(id, variable.rows))
            if key not in known:
                known[key] = _shares(self._numbers(variable), len(variable.states))
            if (rows := known[key]) is None:
                return None
            axes = (*variable.parents, variable.name)
            tables.append(NamedArray(axes, rows.reshape(table_shape(variable))))
        return tables

    def scopes(self) -> list[tuple[str, ...]]:
        return [(*variable.parents, variable.name) for variable in self._variables]

    def factors(self, algebra: NumericAlgebra) -> Iterator[Factor]:
        """For any tables, with one factor for each of the `scopes`."""
        for variable, axes in zip(self._variables, self.scopes()):
            origin = self._network.origins.get(variable.name)
            if isinstance(origin, Branching):
                yield selection(variable, origin)
                continue
            shares: list[Decimal] = []
            numbers = list(map(_as_decimal, self._numbers(variable)))
            for row in batched(numbers, len(variable.states)):
                total = sum(row) or 1
                shares += [number / total for number in row]
            yield algebra.from_decimals(axes, table_shape(variable), shares)

    def _numbers(self, variable: Variable) -> list[Number]:
        return [
            self._values.of(entry, variable) if isinstance(entry, Formula) else entry
            for entry in itertools.chain.from_iterable(variable.rows)
        ]


def in_order_of_arcs(network: Network) -> list[Variable]:
    variables = network.variables
    parents = {name: variable.parents for name, variable in variables.items()}
    return [variables[n] for n in graphlib.TopologicalSorter(parents).static_order()]


def _as_decimal(number: Number) -> Decimal:
    if isinstance(number, Fraction):
        return Decimal(number.numerator) / number.denominator
    return number


def _shares(numbers: Sequence[Number], width: int) -> Floats | None:
    """Rows of this width, each divided by its sum."""
    if not any(numbers) or max(numbers) > _MOST:
        return None
    rows = np.fromiter(map(float, numbers), float).reshape(-1, width)
    if np.count_nonzero(rows > _LEAST) < sum(map(bool, numbers)):
        return None
    shares: Floats = rows / rows.sum(axis=1, keepdims=True)
    return shares

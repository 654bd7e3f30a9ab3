"""The entries of a network's tables, in one list."""

import bisect
import math
from collections.abc import Collection, Iterable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from propagen.errors import InputError
from propagen.expressions.entries import entry_text
from propagen.inference.parametric.arrays import Flags, Floats, Indices, sums_by
from propagen.inference.parametric.parameters import Parameters
from propagen.inference.parametric.polynomials import Polynomial, Polynomials
from propagen.inference.values import Values
from propagen.network.model import Network
from propagen.network.parts import Variable
from propagen.network.unfolding import Link
from propagen.runtime import Formula

# The list starts with these two numbers, each at the place of its value.
ZERO, ONE = 0, 1


class EntryName(NamedTuple):
    variable: str
    state: str
    given: dict[str, str]

    def text(self, network: Network) -> str:
        """As `--param` takes it. A gate's row is a cause, or else the leak."""
        labels = list(self.given.values())
        if self.variable in network.gates:
            labels = [*self.given, *labels]
        return network.variables[self.variable].row_name(labels, self.state)


class Tables:
    """The tables of some variables and their ancestors, and those with parameters.

    A table with parameters limits their values even where it changes no answer.
    """

    def __init__(self, network: Network, names: Iterable[str]) -> None:
        self.source, network = network, network.unfolded()
        limiting = [name for name, v in network.variables.items() if v.parameters]
        self.network = network.ancestral([*names, *limiting])
        self._variables = list(self.network.variables.values())
        self.parameters = Parameters(network, self._variables)
        self._starts: dict[str, int] = {}
        self._formulas: dict[int, Formula] = {}
        blocks = [np.array([ZERO, ONE], float)]
        start = len(blocks[0])
        for variable in self._variables:
            self._starts[variable.name] = start
            blocks.append(self._numbers(variable, start).ravel())
            start += len(blocks[-1])
        # An entry with parameters is 0 here.
        self.constants = np.concatenate(blocks)
        distinct: dict[str, int] = {}
        polynomials: list[Polynomial] = []
        numbers = []
        for formula in self._formulas.values():
            numbers.append(distinct.setdefault(str(formula), len(distinct)))
            if len(distinct) > len(polynomials):
                polynomials.append(self.parameters.polynomial(formula))
        self.polynomials = Polynomials(polynomials)
        # The places of the entries with parameters, and the polynomial of each.
        self.parametric = np.array(list(self._formulas), np.intp)
        self.polynomial_numbers = np.array(numbers, np.intp)

    def positions(self, name: str) -> Indices:
        """Where a table's entries are, by row and state."""
        variable = self.network.variables[name]
        count = len(variable.rows) * len(variable.states)
        return self._starts[name] + np.arange(count).reshape(len(variable.rows), -1)

    def add_weights(self, weights: Collection[Fraction]) -> Indices:
        """Lists a likelihood after the tables, scaled to at most 1, and says where."""
        largest, start = max(weights), len(self.constants)
        scaled = [max(float(w / largest), math.ulp(0)) if w else 0.0 for w in weights]
        self.constants = np.append(self.constants, scaled)
        return start + np.arange(len(weights))

    def owner(self, name: str) -> str:
        """The user's variable that a table belongs to."""
        origin = self.network.origins.get(name)
        return origin.gate if origin else name

    def editable(self, name: str) -> Flags:
        """Which rows hold the user's numbers, and not the inner workings of a gate."""
        variable, origin = self.network.variables[name], self.network.origins.get(name)
        if isinstance(origin, Link) and not self.network.gates[origin.gate].at_least:
            labels = (labels for labels, _ in variable.labelled_rows())
            return np.array([origin.gate_row(row) is not None for row in labels])
        is_chosen = variable.is_decision or variable.is_set
        fixed = origin or is_chosen or len(variable.states) == 1
        return np.full(len(variable.rows), not fixed)

    def has_parameters(self, rows: Indices) -> Flags:
        return np.asarray(np.isin(rows, self.parametric).any(axis=1))

    def is_structural(self, rows: Indices) -> Flags:
        """Whether each row is certain of one state, as those of a logic gate are."""
        possible = np.count_nonzero(self.constants[rows], axis=1)
        return np.asarray((possible == 1) & ~self.has_parameters(rows))

    def table_of(self, position: int) -> Variable:
        at = bisect.bisect(self._variables, position, key=self._start_of) - 1
        return self._variables[at]

    def name_of(self, position: int) -> EntryName:
        variable = self.table_of(position)
        sizes = [*map(len, variable.parent_states), len(variable.states)]
        *row, state = np.unravel_index(position - self._starts[variable.name], sizes)
        labels = [states[k] for states, k in zip(variable.parent_states, row)]
        given = dict(zip(variable.parents, labels))
        return EntryName(self.owner(variable.name), variable.states[state], given)

    def at(self, values: Values) -> Floats:
        """The entries at one point, each computed exactly and rounded once."""
        exact = self.polynomials.exact(self.parameters.exact_symbols(values))
        for position, number in zip(self._formulas, self.polynomial_numbers):
            if exact[number] < 0:
                formula = self._formulas[position]
                raise InputError(
                    f"the entry {entry_text(formula)} of "
                    f"{self.name_of(position).variable} is negative at these values"
                )
        return self.filled(np.array(exact, float).reshape(-1, 1))

    def near(self, coordinates: Floats) -> Floats:
        """The entries at many points, in floats. NaN stands for a negative one."""
        symbols = self.parameters.symbols(coordinates)
        values = self.polynomials.values(symbols)
        allowed = values >= -self.polynomials.noise(symbols)
        return self.filled(np.where(allowed, np.maximum(values, 0), np.nan))

    def filled(self, polynomial_values: Floats) -> Floats:
        entries = np.repeat(self.constants[:, None], polynomial_values.shape[-1], 1)
        entries[self.parametric] = polynomial_values[self.polynomial_numbers]
        return entries

    def by_polynomial(self, amounts: Floats) -> Floats:
        """An amount for each entry, added up over the entries of each polynomial."""
        count = len(self.polynomials)
        return sums_by(self.polynomial_numbers, amounts[self.parametric], count)

    def gradient(self, slopes: Floats, coordinates: Floats) -> Floats:
        """Derivatives in the entries, as derivatives in the coordinates."""
        polynomials, parameters = self.polynomials, self.parameters
        partials = polynomials.partials(parameters.symbols(coordinates))
        with np.errstate(invalid="ignore"):
            terms = self.by_polynomial(slopes)[polynomials.owners] * partials
            terms = np.where(partials == 0, 0.0, terms)
            sums = sums_by(polynomials.symbols, terms, parameters.symbol_count)
            return parameters.chain(sums, coordinates)

    def tangents(self, coordinates: Floats) -> tuple[Floats, Floats]:
        """At one point, each polynomial's value and its slope in each coordinate."""
        polynomials, parameters = self.polynomials, self.parameters
        symbols = parameters.symbols(coordinates)
        slopes = np.zeros((parameters.symbol_count, len(polynomials)))
        partials = polynomials.partials(symbols)[:, 0]
        slopes[polynomials.symbols, polynomials.owners] = partials
        return (
            polynomials.values(symbols)[:, 0],
            parameters.chain(slopes, coordinates).T,
        )

    def _start_of(self, variable: Variable) -> int:
        return self._starts[variable.name]

    def _numbers(self, variable: Variable, start: int) -> Floats:
        numbers = np.zeros((len(variable.rows), len(variable.states)))
        for at, row in enumerate(variable.rows):
            if not (variable.parameters and any(isinstance(e, Formula) for e in row)):
                numbers[at] = list(map(float, row))
                numbers[at] /= numbers[at].sum()
                continue
            for state, entry in enumerate(row):
                if isinstance(entry, Formula):
                    self._formulas[start + at * len(row) + state] = entry
                else:
                    numbers[at, state] = float(entry)
        return numbers

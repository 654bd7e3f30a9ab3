"""The entries of a network's tables, in one list."""

import bisect
import math
from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from propagen.errors import InputError
from propagen.expressions.entries import written_text
from propagen.inference.parametric.arrays import Flags, Floats, Indices, sums_by
from propagen.inference.parametric.enclosures import may_be_negative
from propagen.inference.parametric.entries import TINY, Entries
from propagen.inference.parametric.functions import EntryFunctions, split
from propagen.inference.parametric.parameters import ExactRange, Underlying
from propagen.inference.values import ExactValues
from propagen.network.computing import computation_of, computed_tree
from propagen.network.folding import Folded, fold_constants
from propagen.network.model import Network
from propagen.network.parts import Variable
from propagen.network.unfolding import Link
from propagen.planner.diagram import unfolded_for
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


class EntryList:
    """The tables of some variables and their ancestors, and those with parameters.

    A table with parameters limits their values even where it changes no answer.
    """

    def __init__(
        self,
        network: Network,
        names: Iterable[str],
        *,
        folds: bool = False,
        mirrors: bool = False,
        runs: int = 0,
    ) -> None:
        """If it `folds`, events that are certain may be left out, and cannot move.

        Given the number of `runs` to expect, gates may become a decision diagram.
        """
        self.source, self.runs = network, runs
        limiting = [name for name, v in network.variables.items() if v.parameters]
        kept = [*names, *limiting]
        part = Folded(network.ancestral(kept), {})
        if folds:
            part = fold_constants(part.network, kept)
        self.folded = list(part.events)
        needed = part.network.ancestral(kept)
        unfolded = unfolded_for(needed, kept, runs) if runs else needed.unfolded(kept)
        self.network = unfolded.ancestral(kept)
        self._variables = list(self.network.variables.values())
        self.parameters = Underlying(network, self._variables, mirrors)
        self._starts: dict[str, int] = {}
        self._formulas: dict[int, Formula] = {}
        self._tiny: dict[int, Fraction] = {}
        blocks = [np.array([ZERO, ONE], float)]
        start = len(blocks[0])
        for variable in self._variables:
            self._starts[variable.name] = start
            blocks.append(self._numbers(variable, start).ravel())
            start += len(blocks[-1])
        # An entry with parameters is 0 here.
        self.constants = np.concatenate(blocks)
        texts = list(map(written_text, self._formulas.values()))
        distinct = dict(zip(texts, self._formulas.values()))
        trees = [computed_tree(one, network.parameters) for one in distinct.values()]
        trees = list(map(self.parameters.in_coordinates, trees))
        self.functions = EntryFunctions(trees, self.parameters.names)
        numbers = {text: at for at, text in enumerate(distinct)}
        # The places of the entries with parameters, and the function of each.
        self.parametric = np.array(list(self._formulas), np.intp)
        self.function_numbers = np.array([numbers[text] for text in texts], np.intp)

    def positions(self, name: str) -> Indices:
        """Where a table's entries are, by row and state."""
        variable = self.network.variables[name]
        shape = len(variable.rows), len(variable.states)
        return self._starts[name] + np.arange(math.prod(shape)).reshape(shape)

    def add_weights(self, weights: Collection[Fraction]) -> Indices:
        """Lists a likelihood after the tables, scaled to at most 1, and says where."""
        largest, start = max(weights), len(self.constants)
        shares = [weight / largest for weight in weights]
        scaled = [self._float(start + at, share) for at, share in enumerate(shares)]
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
        is_gate = origin or name in self.source.gates
        fixed = is_gate or is_chosen or len(variable.states) == 1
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

    @property
    def numbers(self) -> Entries:
        """The constants, as the entries of one point."""
        scaled = self.constants[:, None].copy()
        if not self._tiny:
            return Entries(scaled)
        exponents = np.zeros(scaled.shape, np.intp)
        for position, number in self._tiny.items():
            scaled[position], exponents[position] = split(number)
        return Entries(scaled, exponents)

    def exact_entries(self, values: ExactValues) -> Entries:
        """The entries at one point, each rounded once. It refuses a negative one."""
        entries = self.entries(self.parameters.exact_point(values))
        for position in np.flatnonzero(np.isnan(entries.scaled)).tolist():
            entry = computation_of(self._formulas[position], self.source.parameters)
            try:
                entry.wide_probability(values)
            except InputError as error:
                table = self.name_of(position).variable
                raise InputError(f"in the table of {table}, {error.cause}") from None
        return entries

    def at(self, values: ExactValues) -> Floats:
        """Likewise, as plain floats."""
        return self.exact_entries(values).floats

    def entries(self, points: Floats) -> Entries:
        """At many points. NaN stands for one that is negative, or has no value."""
        return self.filled(self.functions.entries(points))

    def near(self, points: Floats) -> Floats:
        """Likewise, as plain floats."""
        return self.entries(points).floats

    def filled(self, of_functions: Entries) -> Entries:
        count = of_functions.scaled.shape[-1]
        parametric = of_functions.rows(self.function_numbers)
        return self.numbers.repeated(count).replaced(self.parametric, parametric)

    def limiting(self, ranges: Sequence[ExactRange]) -> Flags:
        """Which functions may be negative, or have no value, within these ranges."""
        found = np.full(len(self.functions), False)
        for shape in self.functions.shapes:
            whole = shape.computation.expression
            found[shape.members] = may_be_negative(whole, shape, ranges)
        return found

    def by_function(self, amounts: Floats) -> Floats:
        """An amount for each entry, added up over the entries of each function."""
        count = len(self.functions)
        return sums_by(self.function_numbers, amounts[self.parametric], count)

    def by_parameter(self, amounts: Floats) -> Floats:
        """An amount for each slot, added up over the slots of each parameter."""
        return sums_by(self.functions.inputs, amounts, len(self.parameters.names))

    def gradient(
        self, slopes: Floats, points: Floats, exponents: Indices | None = None
    ) -> Floats:
        """Derivatives in the entries, which have these exponents, as derivatives in
        the parameters.
        """
        own = np.zeros((len(self.functions), points.shape[-1]), np.intp)
        if exponents is not None:
            own[self.function_numbers] = exponents[self.parametric]
        partials = self.functions.partials(points, own)
        with np.errstate(all="ignore"):
            shared = self.by_function(slopes)[self.functions.owners]
            # Either may exceed every float where the other is 0.
            is_zero = (partials == 0) | (shared == 0)
            return self.by_parameter(np.where(is_zero, 0.0, shared * partials))

    def tangents(self, point: Floats) -> tuple[Floats, Floats]:
        """At one point, each function's value and its slope in each parameter."""
        functions = self.functions
        slopes = np.zeros((len(functions), len(self.parameters.names)))
        slopes[functions.owners, functions.inputs] = functions.partials(point)[:, 0]
        return functions.values(point)[:, 0], slopes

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
        for at, state in np.argwhere(numbers < TINY).tolist():
            entry = variable.rows[at][state]
            if entry and not isinstance(entry, Formula):
                position = start + at * len(variable.states) + state
                numbers[at, state] = self._float(position, Fraction(entry))
        return numbers

    def _float(self, position: int, number: Fraction) -> float:
        """It is 0 only if the number is. One that loses digits is kept as well."""
        if not 0 < number < TINY:
            return float(number)
        self._tiny[position] = number
        return max(float(number), math.ulp(0))

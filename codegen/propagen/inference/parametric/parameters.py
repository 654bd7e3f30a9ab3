"""The parameters behind some tables, as coordinates that floats can hold."""

import itertools
import math
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from propagen.errors import InputError
from propagen.expressions.accuracy import complement
from propagen.expressions.tree import names_in
from propagen.inference.parametric.arrays import Floats, Interval
from propagen.inference.parametric.derived import Derived
from propagen.inference.parametric.polynomials import Monomial, Polynomial
from propagen.inference.values import Values
from propagen.network.cancelling import cancelling_entries, entry_definition
from propagen.network.definitions import precise_value
from propagen.network.model import Network
from propagen.network.parts import Parameter, Variable
from propagen.runtime import Formula, exact_number


class Parameters:
    """Entries are polynomials in symbols: the coordinates, then the derived parameters.

    A symbol stands for its parameter, or for 1 minus it if that lies just below 1.
    An entry in which derived parameters cancel is one more of them, named by its text.
    """

    def __init__(self, network: Network, variables: Sequence[Variable]) -> None:
        used = {name for variable in variables for name in variable.parameters}
        in_tables = [network.parameters[name] for name in sorted(used)]
        self._definitions = {p.name: p.definition for p in in_tables if p.definition}
        # Those that the entries hold directly, and that are not derived.
        self.direct = {p.name for p in in_tables} - self._definitions.keys()
        for entry in cancelling_entries(variables, network.parameters):
            self._definitions[str(entry)] = entry_definition(entry, network.parameters)
        behind = {n for tree in self._definitions.values() for n in names_in(tree)}
        self.names = sorted(self.direct | behind)
        declared = [network.parameters[name] for name in self.names]
        self.ranges = {p.name: (Fraction(p.low), Fraction(p.high)) for p in declared}
        self._numbers = {
            n: at for at, n in enumerate([*self.names, *self._definitions])
        }
        self._mirrored = {p.name for p in in_tables if _is_near_one(p)} - behind
        self.derived = [
            Derived(complement(tree) if name in self._mirrored else tree, self._numbers)
            for name, tree in self._definitions.items()
        ]
        self.symbol_count = len(self._numbers)
        # The derivative of each coordinate in its parameter.
        self.signs = np.array([-1.0 if n in self._mirrored else 1 for n in self.names])

    def coordinates(self, values: Values) -> Floats:
        return np.array([float(self._flipped(n, values[n])) for n in self.names])

    def coordinate(self, name: str, values: Floats) -> Floats:
        """That of one parameter, for many of its values."""
        return 1 - values if name in self._mirrored else values

    def values(self, coordinates: Floats) -> dict[str, Fraction]:
        return {
            name: self._flipped(name, exact_number(coordinate))
            for name, coordinate in zip(self.names, coordinates.tolist())
        }

    def box(self, held: Values) -> Interval:
        """The ranges, with some parameters held at one value."""
        ends = [
            self.coordinates({n: held.get(n, r[end]) for n, r in self.ranges.items()})
            for end in (0, 1)
        ]
        return Interval(np.minimum(*ends)[:, None], np.maximum(*ends)[:, None])

    def polynomial(self, entry: Formula) -> Polynomial:
        if str(entry) in self._definitions and str(entry) not in entry.parameters:
            return {(self._numbers[str(entry)],): Fraction(1)}
        terms: dict[Monomial, Fraction] = defaultdict(Fraction)
        for powers, coefficient in entry.terms().items():
            for parts in itertools.product(*(self._power(*power) for power in powers)):
                monomial = tuple(sorted(s for symbols, _ in parts for s in symbols))
                terms[monomial] += coefficient * math.prod(c for _, c in parts)
        return {monomial: value for monomial, value in terms.items() if value}

    def exact_symbols(self, values: Values) -> list[Fraction]:
        derived = {}
        for name, tree in self._definitions.items():
            try:
                derived[name] = Fraction(precise_value(tree, values))
            except InputError as error:
                raise InputError(f"{name}: at these values, {error.cause}") from None
        known = {**values, **derived}
        return [self._flipped(name, known[name]) for name in self._numbers]

    def symbols(self, coordinates: Floats) -> Floats:
        return np.vstack(
            [coordinates, *(one.values(coordinates) for one in self.derived)]
        )

    def symbol_intervals(self, box: Interval) -> Interval:
        ends = zip(box, *(one.enclosure(box) for one in self.derived))
        return Interval(*map(np.vstack, ends))

    def chain(self, slopes: Floats, coordinates: Floats) -> Floats:
        """Derivatives in the symbols, as derivatives in the coordinates."""
        found = slopes[: len(self.names)].copy()
        for slope, one in zip(slopes[len(self.names) :], self.derived):
            for at, partial in zip(one.inputs, one.partials):
                found[at] += np.where(
                    slope == 0, 0, slope * partial.values(coordinates)
                )
        return found

    def linear_bound(
        self, slopes: Floats, box: Interval, symbols: Interval
    ) -> tuple[Floats, Floats]:
        """Slopes in the coordinates and a constant, which bound slopes in the symbols.

        Symbols and coordinates are each scaled to [-1, 1] here.
        """
        found, constant = slopes[: len(self.names)].copy(), np.zeros(slopes.shape[-1])
        for at, one in enumerate(self.derived, len(self.names)):
            rate = slopes[at] / symbols.radius[at]
            centre = one.enclosure(Interval(box.middle, box.middle))
            moves = self._moves(one, box)
            shift = rate * (centre.middle - symbols.middle[at])
            error = abs(rate) * (centre.radius + moves.radius.sum(axis=0))
            closer = error < abs(slopes[at])
            found[one.inputs] += np.where(closer, rate * moves.middle, 0)
            constant += np.where(closer, shift + error, abs(slopes[at]))
        return found, constant

    def shares(self, amounts: Floats, box: Interval) -> Floats:
        """Hands the amount of each derived parameter to the coordinates that move it."""
        found = amounts[: len(self.names)].copy()
        for amount, one in zip(amounts[len(self.names) :], self.derived):
            moves = np.nan_to_num(
                self._moves(one, box).magnitude, nan=1e300, posinf=1e300
            )
            found[one.inputs] += np.nan_to_num(amount * (moves / moves.sum(axis=0)))
        return found

    def _moves(self, derived: Derived, box: Interval) -> Interval:
        """Each derivative over the box, times the radius of its coordinate."""
        radii = box.radius[derived.inputs]
        ends = np.zeros((2, *radii.shape))
        for at in np.flatnonzero(radii.any(axis=1)):
            ends[:, at] = derived.partials[at].enclosure(box)
        return Interval(*np.where(radii > 0, ends * radii, 0.0))

    def _flipped(self, name: str, value: Fraction) -> Fraction:
        return 1 - value if name in self._mirrored else value

    def _power(self, name: str, exponent: int) -> list[tuple[Monomial, int]]:
        symbol = (self._numbers[name],)
        if name not in self._mirrored:
            return [(symbol * exponent, 1)]
        return [
            (symbol * k, (-1) ** k * math.comb(exponent, k))
            for k in range(exponent + 1)
        ]


def _is_near_one(parameter: Parameter) -> bool:
    usually = 2 * parameter.low >= 1 or (parameter.value or 0) > 0.999
    return bool(usually and parameter.high <= 1)

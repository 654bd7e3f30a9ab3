"""The parameters behind some tables, in the order that the rows of points have."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from propagen.expressions.accuracy import accurate
from propagen.expressions.tree import ONE, Expression, Name, call, names_in, substituted
from propagen.inference.parametric.arrays import Ends, Floats
from propagen.inference.values import ExactValues
from propagen.network.model import Network
from propagen.network.parts import Parameter, Variable
from propagen.runtime import exact_number

ExactRange = tuple[Fraction, Fraction]


class Underlying:
    """None of them is derived. A float stands for its shortest decimal.

    A parameter's coordinate is its value. A search cannot step between floats just
    below 1, so it asks for `mirrors`: the coordinate there is 1 minus the value.
    """

    def __init__(
        self, network: Network, variables: Sequence[Variable], mirrors: bool
    ) -> None:
        used = {name for variable in variables for name in variable.parameters}
        declared = network.parameters
        self.names = sorted({n for name in used for n in declared[name].underlying})
        # Those that the entries hold themselves, and not through a formula.
        self.direct = used.intersection(self.names)
        self.ranges = {
            name: (Fraction(declared[name].low), Fraction(declared[name].high))
            for name in self.names
        }
        self.mirrored = {n for n in self.names if mirrors and _is_near_one(declared[n])}

    def coordinates(self, values: ExactValues) -> Floats:
        return self.exact_point(values)[:, 0].astype(float)

    def exact_point(self, values: ExactValues) -> Floats:
        """A column that holds the coordinates as fractions."""
        exact = [self.flipped(name, values[name]) for name in self.names]
        return np.array(exact, object).reshape(-1, 1)

    def values(self, coordinates: Floats) -> dict[str, Fraction]:
        return {
            name: self.flipped(name, exact_number(coordinate))
            for name, coordinate in zip(self.names, coordinates.tolist())
        }

    def exact_box(self, held: ExactValues) -> list[ExactRange]:
        """The ranges of the coordinates, with some parameters held at one value."""
        found = []
        for name, ends in self.ranges.items():
            low, high = sorted(self.flipped(name, held.get(name, end)) for end in ends)
            found.append((low, high))
        return found

    def box(self, held: ExactValues) -> Ends:
        """Likewise, as two columns of floats."""
        return Ends(*np.array(self.exact_box(held), float).T.reshape(2, -1, 1))

    def in_coordinates(self, tree: Expression) -> Expression:
        names = self.mirrored.intersection(names_in(tree))
        mirrors = {name: call("subtract", ONE, Name(name)) for name in names}
        return accurate(substituted(tree, mirrors)) if mirrors else tree

    def flipped(self, name: str, number: Fraction) -> Fraction:
        """A value as a coordinate, or a coordinate as a value."""
        return 1 - number if name in self.mirrored else number


def _is_near_one(parameter: Parameter) -> bool:
    usually = 2 * parameter.low >= 1 or (parameter.value or 0) > 0.999
    return bool(usually and parameter.high <= 1)

"""Expected utilities along a route, in any kind of number.

Each message is a pair: a weight, and the weight times the sum of the utilities behind
it. So one forward pass serves any number of utilities.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from propagen.expressions.entries import Entry, to_entry
from propagen.inference.engine import FLOATS, Factor, Route
from propagen.network.parts import Labels
from propagen.runtime import Formula
from propagen.tasks.decide.diagram import InfluenceDiagram

Objects = NDArray[Any]

# No variable has a blank name. The first axis has one place, and keeps a product an
# array. Along the second lie the numbers that an arithmetic keeps for each utility.
_ANCHOR, PARTS = "", " "


class Arithmetic(Protocol):
    def number(self, entry: Entry) -> Any: ...

    def parts(self, utilities: Objects) -> Objects:
        """With one more axis, whose first place holds the utilities themselves."""

    def multiply(self, left: Factor, right: Factor, kept: Labels) -> Factor: ...


class WeightedWorth(NamedTuple):
    """Its quotient is an expected utility. Both have `PARTS` as their last axis."""

    worth: Objects
    weight: Objects


class DiagramTables:
    """A diagram's tables in one arithmetic, with the findings entered."""

    def __init__(self, diagram: InfluenceDiagram, arithmetic: Arithmetic) -> None:
        self._diagram, self._arithmetic = diagram, arithmetic

    def probability(self, name: str) -> Factor:
        variable = self._diagram.network.variables[name]
        table = self._numbers([entry for row in variable.rows for entry in row])
        table = table.reshape(len(variable.rows), -1)
        # A row of numbers stands for their shares. One with parameters sums to 1.
        plain = [Formula not in map(type, row) for row in variable.rows]
        table[plain] /= table[plain].sum(axis=1, keepdims=True)
        if weights := self._diagram.likelihoods.get(name):
            table = table * self._numbers(
                [to_entry(weights[s]) for s in variable.states]
            )
        return self._entered((*variable.parents, name), table)

    def utility(self, name: str) -> Factor:
        utility = self._diagram.utilities[name]
        scope, table = self._entered(utility.parents, self._numbers(utility.entries))
        return Factor((*scope, PARTS), self._arithmetic.parts(table))

    def _numbers(self, entries: Sequence[Entry]) -> Objects:
        return np.fromiter(map(self._arithmetic.number, entries), object, len(entries))

    def _entered(self, family: Labels, table: Objects) -> Factor:
        diagram = self._diagram
        index = [diagram.fixed.get(name, slice(None)) for name in family]
        shaped = table.reshape([diagram.sizes[name] for name in family])
        return Factor(diagram.scope(family), shaped[(*index, ...)])


def expected(
    route: Route,
    tables: Sequence[Factor],
    utilities: Sequence[Factor],
    kept: Labels,
    arithmetic: Arithmetic,
) -> WeightedWorth:
    """The route's leaves are the tables and then the utilities.

    An axis of the result has one place if nothing depends on its variable.
    """
    zero, one = (np.array([arithmetic.number(to_entry(n))], object) for n in (0, 1))
    unit = Factor((_ANCHOR,), one)
    pairs = [_PairOfTables(_anchored(table), None) for table in tables]
    pairs += [_PairOfTables(unit, utility) for utility in utilities]
    leaves = [Factor((), pair) for pair in pairs]
    start = Factor((), _PairOfTables(unit, None))
    pair = route.forward(leaves, _Pairs(arithmetic), start, wanted=()).total.entries
    worth = pair.worth or Factor((PARTS,), arithmetic.parts(zero)[0])
    order = (_ANCHOR, *kept, PARTS)
    return WeightedWorth(
        FLOATS.floats(worth, order)[0], FLOATS.floats(pair.weight, order)[0]
    )


class _PairOfTables(NamedTuple):
    weight: Factor
    # None where no utility lies behind the message.
    worth: Factor | None


def _anchored(table: Factor) -> Factor:
    return Factor((_ANCHOR, *table.scope), table.entries[np.newaxis])


class _Pairs(NamedTuple):
    arithmetic: Arithmetic

    def multiply(self, left: Factor, right: Factor, kept: Labels) -> Factor:
        multiply, axes = self.arithmetic.multiply, (*kept, _ANCHOR, PARTS)
        one, other = left.entries, right.entries
        terms = [
            multiply(side.worth, opposite.weight, axes)
            for side, opposite in ((one, other), (other, one))
            if side.worth
        ]
        weight = multiply(one.weight, other.weight, axes)
        return Factor((), _PairOfTables(weight, _sum(terms) if terms else None))


def _sum(terms: Sequence[Factor]) -> Factor:
    scope = tuple(dict.fromkeys(axis for term in terms for axis in term.scope))
    first, *others = (FLOATS.floats(term, scope) for term in terms)
    return Factor(scope, sum(others, start=first))

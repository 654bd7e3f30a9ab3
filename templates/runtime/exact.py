"""Exact propagation with polynomials (section 4)

Each table is scaled to integers. A message that no parameter reaches holds integers,
and any other holds polynomials.
"""

from __future__ import annotations

import math
import operator

from .lists import ListAlgebra, matrix_kernel
from .packing import packed_sum_of_products
from .polynomial import Budget, Ring, sum_of_products

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from .algebra import Factor, Kernel
    from .circuit import Axes, Scope
    from .model import Model
    from .polynomial import Terms
    from .tables import Point

_MANY_PRODUCTS = 1_000


def as_terms(entries: Sequence[Any]) -> Sequence[Terms]:
    if isinstance(entries[0], int):
        return [{0: entry} if entry else {} for entry in entries]
    return entries


def sum_of(polynomials: Sequence[Terms], combine: Kernel = operator.add) -> Terms:
    """With `operator.sub`, the first less all the others."""
    total = polynomials[0].copy()
    get = total.get
    for terms in polynomials[1:]:
        for key, size in terms.items():
            total[key] = combine(get(key, 0), size)
    return total


class PolynomialSteps(ListAlgebra):
    def __init__(self, model: Model, dot: Kernel) -> None:
        super().__init__(model)
        self._dot = dot

    def kernel(
        self, left: Scope, right: Scope, kept: frozenset[int], sizes: Sequence[int]
    ) -> tuple[Scope, Kernel]:
        return matrix_kernel(left, right, kept, sizes, self._dot)


class ExactTables:
    """What all exact questions about a model share."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.integer_steps = ListAlgebra(model)
        self.short_steps = PolynomialSteps(model, sum_of_products)
        self.long_steps = PolynomialSteps(model, packed_sum_of_products)
        degrees: dict[str, int] = {}
        # A parameter multiplies the terms once. In further tables it only adds some.
        self.new_parameters: dict[int, set[str]] = {}
        for number in model.parametric:
            self.new_parameters[number] = set(
                model.tables[number].parameters
            ).difference(degrees)
            entries = model.tables[number].entries.values()
            powers = {p for entry in entries for term, _ in entry.floats for p in term}
            for name, exponent in dict(sorted(powers)).items():
                degrees[name] = degrees.get(name, 0) + exponent
        self.ring = Ring(degrees, max(degrees.values(), default=0))
        self.accepted = frozenset(model.parameters)
        self._unfixed: dict[int, tuple[int, list[Any]]] = {}

    def scaled(self, number: int, point: Point) -> tuple[int, list[Any]]:
        """A common denominator of a table, and its entries times that."""
        if not point.keys().isdisjoint(self.model.tables[number].parameters):
            return self._scale(number, point)
        if number not in self._unfixed:
            self._unfixed[number] = self._scale(number, {})
        return self._unfixed[number]

    def _scale(self, number: int, point: Point) -> tuple[int, list[Any]]:
        table = self.model.tables[number]
        numbers: list[Any] = table.fractions.copy()
        polynomials = {}
        for position, entry in table.entries.items():
            terms = entry.substituted(point)
            numbers[position] = terms.get((), 0)
            if any(size for powers, size in terms.items() if powers):
                polynomials[position] = terms
            elif numbers[position] < 0:
                table.check(position, numbers[position], point)
                numbers[position] = 0
        sizes = [size for terms in polynomials.values() for size in terms.values()]
        scale = math.lcm(*{size.denominator for size in numbers + sizes})
        values: list[Any] = [n.numerator * (scale // n.denominator) for n in numbers]
        if polynomials:
            values = list(as_terms(values))
        for position, terms in polynomials.items():
            values[position] = {
                self.ring.pack(powers): size.numerator * (scale // size.denominator)
                for powers, size in terms.items()
                if size
            }
        return scale, values


class ExactAlgebra(ListAlgebra):
    """The arithmetic of one exact question, which may only grow so large."""

    def __init__(self, tables: ExactTables) -> None:
        super().__init__(tables.model)
        self._tables = tables
        self._budget = Budget()

    def factor(self, scope: Scope, values: Sequence[Any]) -> Factor:
        scale = math.lcm(*[value.denominator for value in values])
        return scope, [int(value * scale) for value in values]

    def table(self, number: int, point: Point) -> Factor:
        return self.model.tables[number].scope, self._tables.scaled(number, point)[1]

    def terms(self, number: int, factor: Factor) -> int:
        if type(factor[1][0]) is int:
            return 1
        most = 1 + len(self._tables.new_parameters[number])
        return min(most, len(set().union(*factor[1])) or 1)

    @classmethod
    def memory(cls, factors: Iterable[Factor]) -> int:
        polynomials = [terms for _, values in factors for terms in as_terms(values)]
        sizes = (size for terms in polynomials for size in terms.values())
        return sum([150 + size.bit_length() // 7 for size in sizes])

    def select(self, factor: Factor, findings: Any) -> Factor:
        return self._tables.integer_steps.select(factor, findings)

    def multiply(self, left: Factor, right: Factor, kept: Axes) -> Factor:
        integers = self._tables.integer_steps
        products = self.size({*left[0], *right[0]})
        self._budget.spend(products // 4)
        if type(left[1][0]) is int is type(right[1][0]):
            return integers.multiply(left, right, kept)
        one, other = as_terms(left[1]), as_terms(right[1])
        lengths = list(map(len, one)), list(map(len, other))
        # Products of terms: a bound while that is small, and otherwise each entry's own.
        counts = [products * max(lengths[0]) * max(lengths[1])]
        if counts[0] > _MANY_PRODUCTS:
            counts = integers.multiply(
                (left[0], lengths[0]), (right[0], lengths[1]), kept
            )[1]
        self._budget.afford(counts, one, other)
        long = max(counts) > _MANY_PRODUCTS
        steps = self._tables.long_steps if long else self._tables.short_steps
        product = steps.multiply((left[0], one), (right[0], other), kept)
        self._budget.hold(product[1])
        return product

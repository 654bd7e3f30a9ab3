"""Exact propagation with polynomials (section 4)

Each table is scaled to integers. A message that no parameter reaches holds integers,
and any other holds polynomials.
"""

from __future__ import annotations

import functools
import math

from .circuit import UNIT
from .formula import Formula
from .lists import ListAlgebra, matrix_kernel
from .model import Question
from .polynomial import Budget, Ring, sum_of_products
from .relevance import Relevance, members
from .reordering import Reordering

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from .algebra import Algebra, Factor, Kernel
    from .circuit import Axes, Scope
    from .engine import Engine, Solve
    from .model import Model
    from .polynomial import Terms
    from .routing import Sum
    from .tables import Point

    Formulas = dict[str, dict[str, Formula]]


def as_terms(entries: Sequence[Any]) -> Sequence[Terms]:
    if isinstance(entries[0], int):
        return [{0: entry} if entry else {} for entry in entries]
    return entries


def sum_of(polynomials: Sequence[Terms]) -> Terms:
    return sum_of_products([{0: 1}] * len(polynomials), polynomials)


class PolynomialSteps(ListAlgebra):
    def kernel(
        self, left: Scope, right: Scope, kept: frozenset[int], sizes: Sequence[int]
    ) -> tuple[Scope, Kernel]:
        return matrix_kernel(left, right, kept, sizes, sum_of_products)


class ExactTables:
    """What all exact questions about a model share."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.integer_steps = ListAlgebra(model)
        self.polynomial_steps = PolynomialSteps(model)
        degrees: dict[str, int] = {}
        for number in model.parametric:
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

    def terms(self, factor: Factor) -> int:
        if type(factor[1][0]) is int:
            return 1
        return len(set().union(*factor[1])) or 1

    def memory(self, factors: Iterable[Factor]) -> int:
        polynomials = [terms for _, values in factors for terms in as_terms(values)]
        sizes = (size for terms in polynomials for size in terms.values())
        return sum([150 + size.bit_length() // 7 for size in sizes])

    def select(self, factor: Factor, findings: Any) -> Factor:
        return self._tables.integer_steps.select(factor, findings)

    def multiply(self, left: Factor, right: Factor, kept: Axes) -> Factor:
        integers = self._tables.integer_steps
        self._budget.spend(self.size({*left[0], *right[0]}) // 4)
        if type(left[1][0]) is int is type(right[1][0]):
            return integers.multiply(left, right, kept)
        one, other = as_terms(left[1]), as_terms(right[1])
        lengths = (left[0], list(map(len, one))), (right[0], list(map(len, other)))
        counts = integers.multiply(*lengths, kept)[1]
        self._budget.afford(counts, one, other)
        steps = self._tables.polynomial_steps
        product = steps.multiply((left[0], one), (right[0], other), kept)
        self._budget.hold(product[1])
        return product


class Symbolic:
    """Exact answers."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._model = engine, engine.model

    @functools.cached_property
    def tables(self) -> ExactTables:
        return ExactTables(self._model)

    def marginals(
        self,
        question: Question,
        targets: Scope,
        solve: Solve | None = None,
    ) -> Formulas:
        """Each target gets only the tables that it needs, so common factors stay out."""
        model, router = self._model, self._engine.router
        relevance = Relevance(router.graph, question)
        hidden = [number for number in targets if number not in question.findings]
        sums = router.marginal_sums(relevance, hidden, separately=True)
        factors = (solve or self.solve)(self._algebra(question), sums, question)
        if not self.possible(question, router.checks(relevance, sums)):
            raise model.impossible(question)
        solved = zip(sums, factors)
        formulas = {}
        for number in targets:
            if number in question.findings:
                tables, state = 0, question.findings[number]
                tops = as_terms([int(s == state) for s in range(model.sizes[number])])
            else:
                (_, tables, _), factor = next(solved)
                tops = as_terms(factor[1])
            bottom = self._denominator(tops, tables, relevance)
            if not any(bottom.values()):
                raise model.impossible(question)
            formulas[model.names[number]] = {
                state: Formula(self.tables.ring, top, bottom, self.tables.accepted)
                for state, top in zip(model.states[number], tops)
            }
        return formulas

    def evidence_probability(self, question: Question) -> Formula:
        needed = self._engine.router.graph.ancestral(question.findings)
        top, scale = self._total(needed, question), self._scale(needed, question)
        return Formula(self.tables.ring, top, {0: scale}, self.tables.accepted)

    def solve(
        self, algebra: Algebra, sums: list[Sum], question: Question
    ) -> list[Factor]:
        router, terms = self._engine.router, 1
        for number in self._model.parametric:
            names = self._model.tables[number].parameters
            terms *= 1 + len(set(names).difference(question.point))
        # With few terms, the messages that targets share are worth more than an order.
        if terms < (500 if len(sums) > 1 else 50):
            return router.walk(sums, question, algebra, {})
        return Reordering(algebra, algebra, 200).solve(router, sums, question)

    def _denominator(
        self, tops: Sequence[Terms], tables: int, relevance: Relevance
    ) -> Terms:
        """Barren parameters cancel from it, so it may be far smaller than the tops."""
        question, barren = relevance.question, tables & ~relevance.informed
        if len(tops[0]) > 2000 and barren & self._engine.router.graph.parametric:
            total = self._total(tables ^ barren, question)
            return sum_of_products([{0: self._scale(barren, question)}], [total])
        return sum_of(tops)

    def _total(self, tables: int, question: Question) -> Terms:
        """The product of these tables, as scaled, summed over all their variables."""
        algebra = self._algebra(question)
        total = algebra.leaf(UNIT, question)
        for factor in self.solve(algebra, self._engine.router.totals(tables), question):
            total = algebra.multiply(total, factor, frozenset())
        return as_terms(total[1])[0]

    def _scale(self, tables: int, question: Question) -> int:
        return math.prod(
            self.tables.scaled(n, question.point)[0] for n in members(tables)
        )

    def _algebra(self, question: Question) -> ExactAlgebra:
        for number in self._model.parametric if question.point else ():
            self.tables.scaled(number, question.point)  # refuses negative entries
        return ExactAlgebra(self.tables)

    def possible(self, question: Question, checks: list[Sum]) -> bool:
        """Whether no check is the zero polynomial. One point usually shows that."""
        if not checks:
            return True
        names = enumerate(self.tables.ring.names)
        somewhere = {name: 1 / (1009 + at) for at, name in names} | dict(question.point)
        probe = Question(question.findings, somewhere, question.likelihoods)
        try:
            self._engine.conditionals(probe, checks, self._engine.solve)
        except ValueError:
            totals = self.solve(self._algebra(question), checks, question)
            return all(any(as_terms(total[1])[0].values()) for total in totals)
        return True

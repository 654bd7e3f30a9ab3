"""Expected utilities as exact polynomials, and the formula of a policy."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np
from sympy import QQ, Symbol
from sympy.polys.fields import FracElement
from sympy.polys.rings import PolyElement, ring

from propagen.expressions.entries import Entry
from propagen.formulas.definitions import Definitions
from propagen.formulas.lowest_terms import lowest_terms
from propagen.formulas.rounding import exact_text
from propagen.inference.engine import FLOATS, Factor
from propagen.inference.values import ExactValues
from propagen.network.parts import Labels
from propagen.runtime import Formula
from propagen.tasks.decide.diagram import InfluenceDiagram
from propagen.tasks.decide.expectations import DiagramTables, Objects, expected
from propagen.tasks.decide.policy import Policy
from propagen.tasks.decide.stages import TooMuchWork, planned_route, products_in

# In products of two short terms: about a second of work.
_FORMULA_WORK = 400_000
_MOST_SYMBOLS = 200
_BITS_IN_SHORT_TERM = 400

# One of SymPy's rationals, polynomials or quotients of them.
Exact = Any


def rational(number: Any) -> Exact:
    return QQ(*number.as_integer_ratio())


def as_fraction(number: Exact) -> Fraction:
    return Fraction(int(number.numerator), int(number.denominator))


class PolynomialArithmetic:
    """An arithmetic in which each parameter has its form. It gives up after some work."""

    def __init__(self, forms: Mapping[str, Exact], work: int) -> None:
        self._forms, self._work = forms, float(work)

    def number(self, entry: Entry) -> Exact:
        if not isinstance(entry, Formula):
            return rational(entry)
        total = QQ(0)
        for powers, size in entry.terms().items():
            factors = (self._forms[name] ** exponent for name, exponent in powers)
            total = math.prod(factors, start=rational(size)) + total
        return total

    def parts(self, utilities: Objects) -> Objects:
        return utilities[..., np.newaxis]

    def multiply(self, left: Factor, right: Factor, kept: Labels) -> Factor:
        sizes = dict(
            zip(left.scope + right.scope, left.entries.shape + right.entries.shape)
        )
        self.spend(math.prod(sizes.values()) * _mean_size(left) * _mean_size(right))
        return FLOATS.multiply(left, right, kept)

    def spend(self, work: float) -> None:
        self._work -= work
        if self._work < 0:
            raise TooMuchWork("the formulas are too large")


def size_in_terms(number: Exact) -> int:
    """A long coefficient counts as several terms."""
    if isinstance(number, FracElement):
        return 10 * (size_in_terms(number.numer) + size_in_terms(number.denom))
    if isinstance(number, PolyElement):
        return sum(map(size_in_terms, number.values())) or 1
    return 1 + int(number.denominator).bit_length() // _BITS_IN_SHORT_TERM


def policy_formula(
    diagram: InfluenceDiagram, policy: Policy, values: ExactValues
) -> str | None:
    """Its expected utility, in the parameters without a value. None if too large."""
    network = diagram.source
    names = [name for name in diagram.parameters() if name not in values]
    if len(names) > _MOST_SYMBOLS:
        return None
    polynomials, *symbols = ring([Symbol(name) for name in names], QQ)
    forms = {name: rational(value) for name, value in values.items()}
    arithmetic = PolynomialArithmetic(forms | dict(zip(names, symbols)), _FORMULA_WORK)
    try:
        sides = _quotient(diagram, [one.simplified() for one in policy], arithmetic)
    except TooMuchWork:
        return None
    top, bottom = (_formula(polynomials(side), names) for side in sides)
    if not bottom:
        return None
    formula = lowest_terms(top / bottom)
    return str(Definitions(network, values).written_out(exact_text(formula)))


def _quotient(
    diagram: InfluenceDiagram, policy: Policy, arithmetic: PolynomialArithmetic
) -> tuple[Exact, Exact]:
    utilities = diagram.utilities.values()
    needed = [name for one in policy for name in one.given]
    needed += [name for utility in utilities for name in utility.parents]
    names = diagram.chance_behind(needed)
    scopes = [(*one.given, one.decision) for one in policy]
    scopes += map(diagram.family, names)
    scopes += [diagram.scope(utility.parents) for utility in utilities]
    route = planned_route(diagram, scopes, (), "the formula")
    arithmetic.spend(products_in(diagram, route))

    leaves = DiagramTables(diagram, arithmetic)
    chosen = [one.indicator(diagram.sizes[one.decision]) for one in policy]
    tables = [Factor(scope, entries.astype(object)) for scope, entries in chosen]
    tables += map(leaves.probability, names)
    worths = [leaves.utility(utility.name) for utility in utilities]
    worth, weight = expected(route, tables, worths, (), arithmetic)
    return worth[0], weight[0]


def _formula(polynomial: Exact, names: list[str]) -> Formula:
    terms = {}
    for exponents, size in polynomial.items():
        powers = tuple((name, k) for name, k in zip(names, exponents) if k)
        terms[powers] = as_fraction(size)
    return Formula.from_terms(terms)


def _mean_size(factor: Factor) -> float:
    total: int = sum(map(size_in_terms, factor.entries.flat))
    return total / int(factor.entries.size)

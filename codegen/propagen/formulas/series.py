"""Polynomials with integer coefficients, of which only the low degrees are kept."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from propagen.errors import InputError
from propagen.expressions.positive_form import Monomial

SeriesTerms = dict[Monomial, int]

MAX_PRODUCTS = 20_000_000
MAX_TERMS = 3_000_000


class Series(NamedTuple):
    by_degree: dict[int, SeriesTerms]
    # The terms up to this degree are all there. It is infinite if none was dropped.
    known: float = math.inf

    @property
    def lowest(self) -> float:
        """No term, kept or dropped, has a lower degree."""
        return min(self.by_degree, default=self.known + 1)

    @staticmethod
    def of(terms: SeriesTerms) -> "Series":
        by_degree: dict[int, SeriesTerms] = {}
        for monomial, size in terms.items():
            by_degree.setdefault(len(monomial), {})[monomial] = size
        return Series(by_degree)

    def leading(self, order: int) -> SeriesTerms:
        """The terms up to this degree, and at least the lowest ones."""
        limit = max(order, self.lowest)
        kept = (terms for degree, terms in self.by_degree.items() if degree <= limit)
        return {monomial: size for terms in kept for monomial, size in terms.items()}

    def factor(self) -> Counter[str]:
        """The monomial that divides every term."""
        first, *others = (m for terms in self.by_degree.values() for m in terms)
        common = Counter(first)
        for monomial in others:
            common &= Counter(monomial)
        return common


class SeriesBudget:
    """Refuses work before it takes too much time or memory."""

    def __init__(self) -> None:
        self._products = self._terms = 0

    def spend(self, products: int = 0, terms: int = 0) -> None:
        self._products += products
        self._terms += terms
        if self._products > MAX_PRODUCTS or self._terms > MAX_TERMS:
            raise InputError(
                f"the truncated formula takes more than {MAX_PRODUCTS:,} products or "
                f"{MAX_TERMS:,} terms; lower the order, give some parameters a value, "
                "or ask for fewer targets"
            )


def sum_of_products(
    pairs: Iterable[tuple[Series, Series]], order: int, budget: SeriesBudget
) -> Series:
    """It keeps the terms up to the order, and its lowest ones unless they cancel."""
    factors = list(pairs)
    limit = max(order, min(left.lowest + right.lowest for left, right in factors))
    known = math.inf
    for left, right in factors:
        known = min(known, left.known + right.lowest, right.known + left.lowest)
    total: dict[int, SeriesTerms] = {}
    for left, right in factors:
        for left_degree, left_terms in left.by_degree.items():
            for right_degree, right_terms in right.by_degree.items():
                degree = left_degree + right_degree
                if degree > limit:
                    known = min(known, degree - 1)
                    continue
                terms = total.setdefault(degree, {})
                _add_product(terms, left_terms, right_terms, budget)
    by_degree = {
        degree: {monomial: size for monomial, size in terms.items() if size}
        for degree, terms in total.items()
        if degree <= known and any(terms.values())
    }
    return Series(by_degree, known)


def _add_product(
    total: SeriesTerms, left: SeriesTerms, right: SeriesTerms, budget: SeriesBudget
) -> None:
    budget.spend(products=len(left) * len(right))
    for one, one_size in left.items():
        before = len(total)
        for other, other_size in right.items():
            monomial = tuple(sorted(one + other))
            total[monomial] = total.get(monomial, 0) + one_size * other_size
        budget.spend(terms=len(total) - before)

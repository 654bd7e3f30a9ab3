"""Writes a polynomial as a sum of products in which nothing is negative.

The factors are parameters, and remainders such as `1 - p - q`: the Bernstein form, and
for one table the paper's canonical components. Such a sum cannot cancel.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from propagen.expressions.entries import expanded_text
from propagen.runtime import Formula, symbol

# The factors' names, sorted, each as often as its exponent says.
Monomial = tuple[str, ...]
SumOfProducts = dict[Monomial, Fraction]
# A polynomial in some factors, whose coefficients are polynomials in the others.
Split = dict[Monomial, SumOfProducts]

MAX_TERMS_VISITED = 300_000
_ALWAYS_VISITED = 1_000
_CHOICES_TRIED = 3


class Remainder(NamedTuple):
    """`whole` less a positive multiple of each parameter. It is never negative."""

    whole: Fraction
    shares: Mapping[str, Fraction]

    def within(self, names: set[str]) -> "Remainder":
        """Leaving out parameters only makes it larger."""
        shares = {name: share for name, share in self.shares.items() if name in names}
        return Remainder(self.whole, shares)

    def parts_of_one(self) -> dict[str, Fraction]:
        """The weights with which this remainder and its parameters sum to 1."""
        taken = (share * symbol(name) for name, share in self.shares.items())
        text = expanded_text(self.whole - sum(taken, Formula.of(0)))
        weights = {f"({text})": Fraction(1), **self.shares}
        return {factor: weight / self.whole for factor, weight in weights.items()}


class _TooCostly(Exception):
    pass


class PositiveForms:
    """Finds them for many polynomials, with a limit on the work for all together."""

    def __init__(self) -> None:
        self._terms_left = MAX_TERMS_VISITED

    def find(
        self, polynomial: Formula, remainders: Mapping[str, Remainder]
    ) -> SumOfProducts | None:
        """An equal polynomial whose coefficients are positive, if one is found.

        No parameter may be negative. Each needs a remainder that holds it, and the
        result has these as factors, named by their text in brackets.
        """
        # A small polynomial is rounded even after large ones have used up the rest.
        self._terms_left = max(self._terms_left, _ALWAYS_VISITED)
        try:
            self._visit(polynomial.term_count)
            terms = {
                tuple(name for name, exponent in powers for _ in range(exponent)): size
                for powers, size in polynomial.terms().items()
            }
            return self._search(terms, remainders)
        except _TooCostly:
            return None

    def _search(
        self, polynomial: SumOfProducts, remainders: Mapping[str, Remainder]
    ) -> SumOfProducts | None:
        found: SumOfProducts = defaultdict(Fraction)
        pending: list[tuple[Monomial, SumOfProducts]] = [((), polynomial)]
        while pending:
            outer, part = pending.pop()
            negative = [monomial for monomial, size in part.items() if size < 0]
            if not negative:
                for monomial, size in part.items():
                    found[_times(outer, monomial)] += size
                continue
            if () in negative:
                return None
            suspects = Counter(name for m in negative for name in dict.fromkeys(m))
            names = {name for monomial in part for name in monomial}
            splits = [
                self._split(part, remainders[name].within(names))
                for name, _ in suspects.most_common(_CHOICES_TRIED)
            ]
            shortest = min(splits, key=_term_count)
            pending += [(_times(outer, m), rest) for m, rest in shortest.items()]
        return found

    def _split(self, polynomial: SumOfProducts, remainder: Remainder) -> Split:
        """Multiplies terms by 1 until all have one degree in the remainder's factors."""
        by_degree: dict[int, list[tuple[Monomial, Monomial, Fraction]]] = {}
        for monomial, size in polynomial.items():
            own = tuple(name for name in monomial if name in remainder.shares)
            rest = tuple(name for name in monomial if name not in remainder.shares)
            by_degree.setdefault(len(own), []).append((own, rest, size))
        parts = remainder.parts_of_one()
        split: Split = {}
        one: Split = {(): {(): Fraction(1)}}
        for degree in range(max(by_degree) + 1):
            if degree:
                split, one = self._raised(split, parts), self._raised(one, parts)
            for own, rest, size in by_degree.get(degree, ()):
                coefficient = split.setdefault(own, {})
                coefficient[rest] = coefficient.get(rest, 0) + size
        self._visit(len(polynomial))
        split = {monomial: _without_zeros(part) for monomial, part in split.items()}
        return _with_least_apart(split, {m: weight[()] for m, weight in one.items()})

    def _raised(self, split: Split, parts_of_one: Mapping[str, Fraction]) -> Split:
        self._visit(_term_count(split) * len(parts_of_one))
        raised: Split = {}
        for monomial, coefficient in split.items():
            for factor, weight in parts_of_one.items():
                total = raised.setdefault(_times(monomial, (factor,)), {})
                for rest, size in coefficient.items():
                    total[rest] = total.get(rest, 0) + weight * size
        return raised

    def _visit(self, terms: int) -> None:
        self._terms_left -= terms
        if self._terms_left < 0:
            raise _TooCostly


def _with_least_apart(split: Split, one: SumOfProducts) -> Split:
    """If a coefficient is least in every term, it is written once and not in each.

    `3*p + 2*(1 - p)` becomes `2 + p`. Otherwise every split would double a long sum.
    """
    levels = [
        {rest: size / weight for rest, size in split.get(monomial, {}).items()}
        for monomial, weight in one.items()
    ]
    least = min(levels, key=lambda level: sum(level.values()))
    excesses = [
        {
            rest: level.get(rest, 0) - least.get(rest, Fraction(0))
            for rest in level | least
        }
        for level in levels
    ]
    if any(size < 0 for excess in excesses for size in excess.values()):
        return split
    apart: Split = {(): least}
    for (monomial, weight), excess in zip(one.items(), excesses):
        apart[monomial] = {rest: size * weight for rest, size in excess.items() if size}
    return apart


def _times(one: Monomial, other: Monomial) -> Monomial:
    return tuple(sorted(one + other))


def _term_count(split: Split) -> int:
    return sum(map(len, split.values()))


def _without_zeros(polynomial: SumOfProducts) -> SumOfProducts:
    return {monomial: size for monomial, size in polynomial.items() if size}

"""Many polynomials at once: values, derivatives, and intervals that hold them."""

import functools
import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np

from propagen.inference.parametric.arrays import Floats, Interval, sums_by

# A term's factors, by number. A square lists its factor twice.
Monomial = tuple[int, ...]
Polynomial = Mapping[Monomial, Fraction]

# The relative error of one rounding.
_EPSILON = float(np.finfo(float).eps) / 2


class Polynomials:
    """A slot is one symbol in one polynomial. Derivatives are listed by slot."""

    def __init__(self, polynomials: Sequence[Polynomial]) -> None:
        self._polynomials = polynomials
        slots: dict[tuple[int, int], int] = {}
        in_slots = [
            {
                tuple(slots.setdefault((at, s), len(slots)) for s in monomial): value
                for monomial, value in polynomial.items()
            }
            for at, polynomial in enumerate(polynomials)
        ]
        self.owners, self.symbols = np.array(list(slots), np.intp).reshape(-1, 2).T
        self._values = _Terms(in_slots)
        self._partials = _Terms(
            [_derivative(in_slots[at], slot) for (at, _), slot in slots.items()]
        )

    def __len__(self) -> int:
        return len(self._polynomials)

    def exact(self, symbols: Sequence[Fraction]) -> list[Fraction]:
        def value(polynomial: Polynomial) -> Fraction:
            total = Fraction(0)
            for monomial, coefficient in polynomial.items():
                total += math.prod((symbols[s] for s in monomial), start=coefficient)
            return total

        return [value(polynomial) for polynomial in self._polynomials]

    def values(self, symbols: Floats) -> Floats:
        return self._values.sums(symbols[self.symbols])

    def noise(self, symbols: Floats) -> Floats:
        """A bound on the rounding error of `values`."""
        return self._values.noise(symbols[self.symbols])

    def partials(self, symbols: Floats) -> Floats:
        return self._partials.sums(symbols[self.symbols])

    def enclosures(self, symbols: Interval) -> tuple[Interval, Interval]:
        """Intervals for the values and for the partials, but for rounding errors."""
        low, high = slots = symbols.rows(self.symbols)
        partials = self._partials.enclosure(slots)
        # A slot in which the polynomial is monotonic needs only one of its ends.
        rising = partials.low >= 0
        falling = (partials.high <= 0) & ~rising
        least = Interval(np.where(falling, high, low), np.where(rising, low, high))
        most = Interval(np.where(rising, high, low), np.where(falling, low, high))
        values = self._values.enclosure(least).low, self._values.enclosure(most).high
        return Interval(*values), partials


class _Terms:
    def __init__(self, polynomials: Sequence[Polynomial]) -> None:
        monomials = [monomial for terms in polynomials for monomial in terms]
        degree = max(map(len, monomials), default=0)
        # Short terms are padded with -1, the place of a last factor that is always 1.
        padded = [monomial + (-1,) * (degree - len(monomial)) for monomial in monomials]
        self._factors = np.array(padded, np.intp).reshape(len(padded), degree).T
        coefficients = [float(c) for terms in polynomials for c in terms.values()]
        self._coefficients = np.array(coefficients).reshape(-1, 1)
        lengths = np.array([len(terms) for terms in polynomials], np.intp)
        owners = np.repeat(np.arange(len(lengths)), lengths)
        self._add = functools.partial(sums_by, owners, count=len(lengths))
        self._roundings = (lengths + 2 * degree)[:, None]

    def sums(self, slots: Floats) -> Floats:
        return self._add(self._terms(slots))

    def noise(self, slots: Floats) -> Floats:
        sizes = self._add(abs(self._terms(slots)))
        return np.asarray(sizes * self._roundings * _EPSILON)

    def enclosure(self, slots: Interval) -> Interval:
        factors = Interval(*map(_with_one, slots))
        start = self._coefficients * np.ones(slots.low.shape[-1])
        terms = Interval(start, start)
        for chosen in self._factors:
            terms = terms.times(factors.rows(chosen))
        return Interval(*map(self._add, terms))

    def _terms(self, slots: Floats) -> Floats:
        products: Floats = _with_one(slots)[self._factors].prod(axis=0)
        return np.asarray(self._coefficients * products)


def _with_one(slots: Floats) -> Floats:
    return np.vstack([slots, np.ones(slots.shape[-1])])


def _derivative(polynomial: Polynomial, factor: int) -> Polynomial:
    terms = {}
    for monomial, coefficient in polynomial.items():
        if factor in monomial:
            at = monomial.index(factor)
            rest = monomial[:at] + monomial[at + 1 :]
            terms[rest] = coefficient * monomial.count(factor)
    return terms

"""Bernstein coefficients, between which a polynomial lies"""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from ..core.errors import FormulaTooLarge
from ..core.powers import _Powers
from ..symbolic.polynomial import _dot, _Terms
from .polytope import _ExactPoint, _names_in

_MAX_BERNSTEIN_WORK = 5_000_000


def _check_bernstein_work(additions: int) -> None:
    if additions > _MAX_BERNSTEIN_WORK:
        raise FormulaTooLarge(
            "the formula has too many Bernstein coefficients for bounds; "
            "use fewer parameters, or fix some with a range of one value"
        )


class _Chart:
    """Maps the unit cube onto a product of simplices.

    The simplex of v0, v1, v2 is v0 + s*(v1 - v0) + s*t*(v2 - v1) for s and t in [0, 1].
    Coefficients are flat lists with an axis for each of s, t, ...
    """

    def __init__(
        self,
        simplices: Sequence[Sequence[_ExactPoint]],
        polynomials: Sequence[Mapping[_Powers, Any]],
    ) -> None:
        self._simplices = simplices
        monomials = {powers for polynomial in polynomials for powers in polynomial}
        self.sizes: list[int] = []
        self._degrees: dict[str, int] = {}
        for first, *others in simplices:
            degree = max(
                (sum([n for name, n in m if name in first]) for m in monomials),
                default=0,
            )
            self.sizes += [degree + 1] * len(others)
            self._degrees |= dict.fromkeys(first, degree)
        self._used = sorted(set().union(*map(_names_in, polynomials)))
        *self.strides, self.count = itertools.accumulate(
            self.sizes, operator.mul, initial=1
        )
        self.work = self.count * sum(self.sizes)
        _check_bernstein_work(self.work)

    def point(self, place: Sequence[Fraction]) -> _ExactPoint:
        """The values of the parameters at a place in the cube."""
        point: _ExactPoint = {}
        coordinates = iter(place)
        for simplex in self._simplices:
            point |= simplex[0]
            share: Any = 1
            for before, after in itertools.pairwise(simplex):
                share *= next(coordinates)
                for name in after:
                    point[name] += share * (after[name] - before[name])
        return point

    def coefficients(self, polynomial: Mapping[_Powers, Any]) -> list[int]:
        """Times a positive factor, which all polynomials over the integers share."""
        scale = math.lcm(*[size.denominator for size in polynomial.values()])
        terms = {powers: {0: int(size * scale)} for powers, size in polynomial.items()}
        images = self._images()
        for name in self._used:
            terms = _put_in(terms, name, images[name], self._degrees[name])
        values = [0] * self.count
        for position, size in terms.get((), {}).items():
            values[position] = size
        for axis, size in enumerate(self.sizes):
            binomials = [math.comb(size - 1, k) for k in range(size)]
            common = math.lcm(*binomials)
            weights = [common // binomial for binomial in binomials]
            for line in self._lines(axis):
                scaled = list(map(operator.mul, values[line], weights))
                values[line] = [row[0] for row in _pascal_rows(scaled)]
        return values

    def halves(self, values: list[int], axis: int) -> tuple[list[int], list[int]]:
        """The coefficients on both halves of an axis, by de Casteljau's algorithm."""
        lower, upper = values.copy(), values.copy()
        shifts = range(self.sizes[axis])
        for line in self._lines(axis):
            firsts, lasts = zip(*[(r[0], r[-1]) for r in _pascal_rows(values[line])])
            lower[line] = map(operator.lshift, firsts, reversed(shifts))
            upper[line] = map(operator.lshift, reversed(lasts), shifts)
        return lower, upper

    def indices(self, position: int) -> list[int]:
        return [position // step % n for step, n in zip(self.strides, self.sizes)]

    def corners(self) -> list[int]:
        """The positions at which a coefficient is the polynomial's value."""
        ends = [{0, step * (n - 1)} for step, n in zip(self.strides, self.sizes)]
        return sorted(map(sum, itertools.product(*ends)))

    def _lines(self, axis: int) -> Iterator[slice]:
        stride = self.strides[axis]
        span = stride * self.sizes[axis]
        for outer in range(0, self.count, span):
            for start in range(outer, outer + stride):
                yield slice(start, outer + span, stride)

    def _images(self) -> dict[str, dict[int, Fraction]]:
        """Each parameter as a polynomial on the cube, whose monomials are positions."""
        images: dict[str, dict[int, Fraction]] = {}
        strides = iter(self.strides)
        for simplex in self._simplices:
            images |= {name: {0: value} for name, value in simplex[0].items()}
            position = 0
            for before, after in itertools.pairwise(simplex):
                position += next(strides)
                for name in after:
                    images[name][position] = after[name] - before[name]
        return images


def _put_in(
    terms: dict[_Powers, _Terms], name: str, image: dict[int, Fraction], degree: int
) -> dict[_Powers, _Terms]:
    """Replace the first parameter by its image, and clear the denominators."""
    scale = math.lcm(*[size.denominator for size in image.values()])
    whole = {position: int(size * scale) for position, size in image.items() if size}
    raised = [{0: scale**degree}]
    for _ in range(degree):
        product = _dot([raised[-1]], [whole])
        raised.append({position: size // scale for position, size in product.items()})
    groups: dict[_Powers, list[tuple[_Terms, _Terms]]] = {}
    for powers, factor in terms.items():
        exponent = powers[0][1] if powers and powers[0][0] == name else 0
        rest = powers[1:] if exponent else powers
        groups.setdefault(rest, []).append((factor, raised[exponent]))
    return {rest: _dot(*zip(*pairs)) for rest, pairs in groups.items()}


def _pascal_rows(row: list[int]) -> Iterator[list[int]]:
    """A row, the sums of its neighbours, the sums of theirs, and so on."""
    while row:
        yield row
        row = list(map(operator.add, row, row[1:]))

"""Sparse polynomials with integer coefficients"""

from __future__ import annotations

import keyword
from collections.abc import Iterable, Sequence
from typing import Any

from ..core.errors import FormulaTooLarge
from ..core.powers import _Powers

_Terms = dict[int, int]  # The coefficient of each monomial, as a _Ring packs it.


class _Ring:
    """Packs a monomial into one integer, so that multiplying monomials is adding."""

    # Dicts hash an integer modulo 2**61 - 1, so exponents 61 bits apart would collide.
    # The low bits of each monomial therefore hold a checksum of its exponents.
    CHECKSUM_BITS = 48

    def __init__(self, names: Iterable[str], degree: int) -> None:
        if degree > 100_000:
            raise FormulaTooLarge("the formula's degree is above 100,000")
        self.names, self.width = sorted(names), max(degree, 1).bit_length()
        self.units = {}
        for at, name in enumerate(self.names):
            checksum = pow(48271, at + 2, 2**28 - 57)
            self.units[name] = checksum + (1 << self.CHECKSUM_BITS + self.width * at)

    def pack(self, powers: _Powers) -> int:
        return sum([self.units[name] * exponent for name, exponent in powers])

    def unpack(self, monomial: int) -> _Powers:
        monomial, powers = monomial >> self.CHECKSUM_BITS, []
        while monomial:
            at = (monomial.bit_length() - 1) // self.width
            exponent, monomial = divmod(monomial, 1 << at * self.width)
            powers.append((self.names[at], exponent))
        return tuple(reversed(powers))

    def spelling(self, name: str) -> str:
        """A name that Python can read: `lambda` becomes `lambda_`."""
        spelt = name
        while keyword.iskeyword(name) and spelt in self.units:
            spelt += "_"
        return spelt


def _dot(lefts: Sequence[_Terms], rights: Sequence[_Terms]) -> _Terms:
    """The sum of left * right over the pairs. Terms that cancel stay, as zeros."""
    total: _Terms = {}
    for short, long in zip(lefts, rights):
        if len(short) > len(long):
            short, long = long, short
        for shift, factor in short.items():
            if not total:
                total = {shift + key: factor * size for key, size in long.items()}
                continue
            get = total.get
            for key, size in long.items():
                key += shift
                total[key] = get(key, 0) + factor * size
    return total


def _total(polynomials: Sequence[_Terms], sign: int = 1) -> _Terms:
    """The first, plus or minus all the others."""
    total = polynomials[0].copy()
    for terms in polynomials[1:]:
        for key, size in terms.items():
            total[key] = total.get(key, 0) + size * sign
    return total


def _without_zeros(terms: _Terms) -> _Terms:
    return terms if all(terms.values()) else {k: n for k, n in terms.items() if n}


def _as_terms(entries: list[Any]) -> list[_Terms]:
    """Polynomials, from a list of them or of integers."""
    if isinstance(entries[0], int):
        return [{0: number} if number else {} for number in entries]
    return entries

"""Sparse polynomials with integer coefficients"""

from __future__ import annotations

import functools
import itertools
import operator

from .errors import FormulaTooLarge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    # A monomial packed by a Ring, and its coefficient.
    Terms = dict[int, int]
    # A monomial spelt out: (parameter, exponent) pairs in the order of the names.
    Powers = tuple[tuple[str, int], ...]

MAX_TERM_PRODUCTS = 40_000_000
MAX_FORMULA_BYTES = 1_000_000_000
MAX_DEGREE = 100_000


class Ring:
    """Packs a monomial into one integer, so that multiplying monomials is adding."""

    # Dicts hash an integer modulo 2**61 - 1, so exponents 61 bits apart would collide.
    # The low bits of each monomial therefore hold a checksum of its exponents.
    CHECKSUM_BITS = 48

    def __init__(self, names: Iterable[str], degree: int) -> None:
        """`degree` is the largest exponent that any one parameter may reach."""
        if degree > MAX_DEGREE:
            raise FormulaTooLarge(f"the formula's degree is above {MAX_DEGREE:,}")
        self.names = tuple(sorted(names))
        self.width = max(degree, 1).bit_length()
        self.units = {
            name: (1 << (self.CHECKSUM_BITS + self.width * position))
            + pow(48271, position + 2, 268435399)
            for position, name in enumerate(self.names)
        }

    def pack(self, powers: Powers) -> int:
        return sum([self.units[name] * exponent for name, exponent in powers])

    def unpack(self, monomial: int) -> Powers:
        monomial >>= self.CHECKSUM_BITS
        powers = []
        while monomial:
            position = (monomial.bit_length() - 1) // self.width
            exponent = monomial >> (position * self.width)
            monomial -= exponent << (position * self.width)
            powers.append((self.names[position], exponent))
        return tuple(reversed(powers))


class Budget:
    """Refuses a formula before the step that would take too much time or memory."""

    def __init__(self) -> None:
        self._products = 0
        self._bytes = 0
        self._term_bytes = 0

    def spend(self, products: int) -> None:
        self._products += products
        if self._products > MAX_TERM_PRODUCTS:
            self._refuse(f"{MAX_TERM_PRODUCTS:,} products of terms")

    def afford(
        self, counts: Sequence[int], lefts: Sequence[Terms], rights: Sequence[Terms]
    ) -> None:
        """Before making polynomials, each from so many products of terms of both sides."""
        terms = sum(counts)
        self._term_bytes = 100
        if terms > 1000:
            for side in (lefts, rights):
                key, size = next(reversed(max(side, key=len).items()))
                self._term_bytes += (key.bit_length() + size.bit_length()) // 7
        self.spend(terms * (1 + self._term_bytes // 400))
        if self._bytes + terms * self._term_bytes > MAX_FORMULA_BYTES:
            # Like terms merge, so there are no more than the monomials allow.
            monomials = len(set().union(*lefts)) * len(set().union(*rights))
            terms = sum([min(count, monomials) for count in counts])
            if self._bytes + terms * self._term_bytes > MAX_FORMULA_BYTES:
                self._refuse(f"{MAX_FORMULA_BYTES // 10**6:,} MB")

    def hold(self, polynomials: Sequence[Terms]) -> None:
        self._bytes += sum(map(len, polynomials)) * self._term_bytes

    def _refuse(self, limit: str) -> None:
        raise FormulaTooLarge(
            f"the exact formula takes more than {limit}; give some parameters a value, "
            "ask for fewer targets, or ask for numbers"
        )


def exponent_bits(monomials: Iterable[int]) -> int:
    bits = functools.reduce(operator.or_, monomials, 0)
    return bits >> Ring.CHECKSUM_BITS << Ring.CHECKSUM_BITS


def sum_of_products(lefts: Sequence[Terms], rights: Sequence[Terms]) -> Terms:
    """The sum of left * right over the pairs. Terms that cancel stay, as zeros."""
    total: Terms = {}
    for short, long in zip(lefts, rights):
        if len(short) > len(long):
            short, long = long, short
        for shift, factor in short.items():
            if not total:
                total = {shift + key: factor * value for key, value in long.items()}
                continue
            get = total.get
            for key, value in long.items():
                key += shift
                total[key] = get(key, 0) + factor * value
    return total


def without_zeros(terms: Terms) -> Terms:
    if all(terms.values()):
        return terms
    rest = terms.copy()  # which hashes no monomial again
    for key in itertools.compress(terms, map(operator.not_, terms.values())):
        del rest[key]
    return rest

"""Where polynomials in one variable are zero: exactly, wherever that is rational."""

import functools
import itertools
from fractions import Fraction
from typing import NamedTuple

from sympy import QQ, ZZ
from sympy.polys.densetools import dup_clear_denoms, dup_transform
from sympy.polys.factortools import dup_factor_list
from sympy.polys.rootisolation import dup_isolate_real_roots_sqf, dup_refine_real_root

from propagen.tasks.decide.polynomials import Exact, as_fraction, rational

# An irrational root, and 1 minus it, are known to one part in so many.
_ACCURACY = 10**25


class Threshold(NamedTuple):
    """One root always gets the same value, whichever polynomial it was found in."""

    value: Fraction
    is_exact: bool = True


def roots_within(polynomial: Exact, low: Fraction, high: Fraction) -> list[Threshold]:
    """Those strictly between the ends."""
    if polynomial.is_ground:
        return []
    whole = dup_clear_denoms(polynomial.to_dense(), QQ, ZZ, convert=True)[1]
    if not _may_have_root(whole, low, high):
        return []
    return [root for root in _roots(tuple(whole)) if low < root.value < high]


def _may_have_root(whole: list[int], low: Fraction, high: Fraction) -> bool:
    """Descartes' rule of signs, with the interval stretched over all positive numbers."""
    above = [high.numerator * low.denominator, low.numerator * high.denominator]
    below = [high.denominator * low.denominator] * 2
    signs = {size > 0 for size in dup_transform(whole, above, below, ZZ) if size}
    return len(signs) > 1


@functools.lru_cache(maxsize=1024)
def _roots(whole: tuple[int, ...]) -> list[Threshold]:
    """From the coefficients, with the highest power first."""
    factors = (factor for factor, _ in dup_factor_list(list(whole), ZZ)[1])
    return list(itertools.chain.from_iterable(map(_irreducible_roots, factors)))


def _irreducible_roots(factor: list[int]) -> list[Threshold]:
    if len(factor) == 2:
        return [Threshold(Fraction(-int(factor[1]), int(factor[0])))]
    roots = []
    for low, high in dup_isolate_real_roots_sqf(factor, ZZ, fast=True):
        while (high - low) * _ACCURACY > min(abs(low), abs(1 - low)):
            width = (high - low) * rational(Fraction(1, 10**10))
            low, high = dup_refine_real_root(factor, low, high, ZZ, width, fast=True)
        roots.append(Threshold(as_fraction(low), is_exact=False))
    return roots

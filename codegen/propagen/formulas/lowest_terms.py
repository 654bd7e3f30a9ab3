"""Cancels the common factors of a formula, in bounded time.

A multivariate gcd can take hours, so it comes last. Gcds in one parameter at a time, at
a random point modulo a large prime, first show which parameters a common factor holds.
Usually there are none, or they drop out of the formula altogether.
"""

import math
import random
from collections import defaultdict
from typing import Any

from sympy import ZZ, Symbol
from sympy.polys.galoistools import gf_gcd, gf_strip
from sympy.polys.polyerrors import HeuristicGCDFailed
from sympy.polys.rings import ring

from propagen.notes import note
from propagen.runtime import Formula

NamedPowers = tuple[tuple[str, int], ...]
IntegerPolynomial = dict[NamedPowers, int]

MAX_DEGREE = 1_000
# SymPy packs a polynomial, with all its absent terms, into one integer.
MAX_DENSE_TERMS = 4_000
MAX_PACKED_BITS = 600_000

_PRIME = 2**89 - 1


class _CancellingTooCostly(Exception):
    pass


def lowest_terms(formula: Any) -> Formula:
    """Any generated module's exact Formula, as an equal one with nothing to cancel."""
    top, bottom = (
        {monomial: int(size) for monomial, size in part.terms().items()}
        for part in (formula.numerator, formula.denominator)
    )
    top, bottom = _without_common_monomial(top, bottom)
    try:
        top, bottom = _cancelled(top, bottom)
    except (_CancellingTooCostly, HeuristicGCDFailed):
        note("a formula is too large to bring to lowest terms; it is still exact")
    return Formula.from_terms(top) / Formula.from_terms(bottom)


def _without_common_monomial(
    top: IntegerPolynomial, bottom: IntegerPolynomial
) -> tuple[IntegerPolynomial, IntegerPolynomial]:
    shared = dict(next(iter(bottom)))
    for monomial in (*top, *bottom):
        shared = {name: min(n, shared[name]) for name, n in monomial if name in shared}
        if not shared:
            return top, bottom

    def divided(monomial: NamedPowers) -> NamedPowers:
        lowered = ((name, n - shared.get(name, 0)) for name, n in monomial)
        return tuple(power for power in lowered if power[1])

    top, bottom = ({divided(m): c for m, c in part.items()} for part in (top, bottom))
    return top, bottom


def _cancelled(
    top: IntegerPolynomial, bottom: IntegerPolynomial
) -> tuple[IntegerPolynomial, IntegerPolynomial]:
    above, below = _degrees(top), _degrees(bottom)
    common = _common_factor_degrees(top, bottom)
    idle = [name for name in common if common[name] == above[name] == below[name]]
    for name in idle:
        # The quotient is free of this parameter, so its leading coefficients have it.
        # Taking them may lower the degrees in the other parameters too.
        if degree := max(dict(monomial).get(name, 0) for monomial in bottom):
            leading = (name, degree)
            top, bottom = _coefficient(top, leading), _coefficient(bottom, leading)
    if idle:
        common = _common_factor_degrees(top, bottom)
    return _divided_by_gcd(top, bottom, common) if common else (top, bottom)


def _degrees(polynomial: IntegerPolynomial) -> dict[str, int]:
    return dict(sorted({power for monomial in polynomial for power in monomial}))


def _common_factor_degrees(
    top: IntegerPolynomial, bottom: IntegerPolynomial
) -> dict[str, int]:
    """The degree of the gcd in each parameter that it holds."""
    above, below = _degrees(top), _degrees(bottom)
    shared = sorted(above.keys() & below.keys())
    if any(max(above[name], below[name]) > MAX_DEGREE for name in shared):
        raise _CancellingTooCostly
    generator = random.Random(0)
    point = {name: generator.randrange(1, _PRIME) for name in above | below}
    tops, bottoms = _images(top, point), _images(bottom, point)
    found = {n: len(gf_gcd(tops[n], bottoms[n], _PRIME, ZZ)) - 1 for n in shared}
    return {name: degree for name, degree in found.items() if degree > 0}


def _images(
    polynomial: IntegerPolynomial, point: dict[str, int]
) -> dict[str, list[int]]:
    """For each parameter, the polynomial in t got by multiplying its value by t."""
    images = {name: [0] * (n + 1) for name, n in _degrees(polynomial).items()}
    total = 0
    for monomial, value in polynomial.items():
        for name, exponent in monomial:
            value = value * pow(point[name], exponent, _PRIME) % _PRIME
        for name, exponent in monomial:
            images[name][exponent] += value
        total += value
    for image in images.values():
        image[0] = total - sum(image)
    return {
        name: gf_strip([ZZ(value % _PRIME) for value in reversed(image)])
        for name, image in images.items()
    }


def _coefficient(
    polynomial: IntegerPolynomial, power: tuple[str, int]
) -> IntegerPolynomial:
    return {
        tuple(other for other in monomial if other != power): value
        for monomial, value in polynomial.items()
        if power in monomial
    }


def _divided_by_gcd(
    top: IntegerPolynomial, bottom: IntegerPolynomial, degrees: dict[str, int]
) -> tuple[IntegerPolynomial, IntegerPolynomial]:
    """The gcd holds only these parameters, so it is the gcd of the parts in them."""
    names = list(degrees)
    above, below = _degrees(top), _degrees(bottom)
    dense = math.prod(1 + max(above.get(n, 0), below.get(n, 0)) for n in names)
    bits = max(value.bit_length() for part in (top, bottom) for value in part.values())
    if dense > MAX_DENSE_TERMS or dense * bits > MAX_PACKED_BITS:
        raise _CancellingTooCostly
    tops, bottoms = _parts(top, names), _parts(bottom, names)
    divisor, *others = sorted([*tops.values(), *bottoms.values()], key=len)
    for part in others:
        if divisor.degrees() == tuple(degrees.values()):
            break
        divisor = divisor.gcd(part)
    divisor = divisor.primitive()[1]
    top, bottom = (
        {
            tuple(sorted([*rest, *(p for p in zip(names, exponents) if p[1])])): int(c)
            for rest, part in parts.items()
            for exponents, c in part.exquo(divisor).items()
        }
        for parts in (tops, bottoms)
    )
    return top, bottom


def _parts(polynomial: IntegerPolynomial, names: list[str]) -> dict[NamedPowers, Any]:
    """SymPy polynomials in `names`, under the monomials in the other parameters."""
    parts: dict[NamedPowers, dict[tuple[int, ...], int]] = defaultdict(dict)
    for monomial, value in polynomial.items():
        rest = dict(monomial)
        exponents = tuple(rest.pop(name, 0) for name in names)
        parts[tuple(rest.items())][exponents] = value
    polynomials = ring(list(map(Symbol, names)), ZZ)[0]
    return {rest: polynomials.from_dict(terms) for rest, terms in parts.items()}

"""Puts numbers, or other names, in the place of parameters."""

import math
from collections.abc import Mapping
from fractions import Fraction

from propagen.runtime import Formula, symbol


def substituted(
    polynomial: Formula, values: Mapping[str, Fraction | Formula]
) -> Formula:
    if not any(name in values for name in polynomial.parameters):
        return polynomial
    known = {n: Formula.of(values.get(n, symbol(n))) for n in polynomial.parameters}
    total = Formula.of(0)
    for powers, size in polynomial.terms().items():
        factors = [known[name] ** exponent for name, exponent in powers]
        total += math.prod(factors, start=Formula.of(size))
    return total

"""Fractions that stand for derived parameters in formulas"""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping
from fractions import Fraction

from ..core.powers import _Powers
from ..core.types import _Values
from .bounded import _Bounded
from .derived import _RealCalculation
from .expansion import _Coefficients, _substituted
from .functions import _BoundedDecimal, _settled

# For each derived parameter, its definition and the values of that one's parameters.
_Inputs = Mapping[str, tuple[_RealCalculation, _Values]]


def _rational(definition: _RealCalculation, point: _Values) -> Fraction:
    """A derived parameter's value, such that one minus it keeps its digits too."""
    value = definition.precise(point)
    if not 0.999 < float(value) < 1.001:
        return Fraction(value)
    rest = _RealCalculation(definition.text, ["1", *definition.postfix, "-"])
    return 1 - Fraction(rest.precise(point))


def _with_derived(
    terms: _Coefficients, point: _Values, derived: _Inputs
) -> _Coefficients:
    """The terms that are left when some derived parameters have values too.

    Coefficients are exact in the rounded values, so that a row still sums to 1. One
    in which those values cancel starts again from the definitions.
    """
    rounded = {name: _rational(*inputs) for name, inputs in derived.items()}
    groups: dict[_Powers, _Coefficients] = {}
    for powers, size in _substituted(terms, point).items():
        free = tuple(power for power in powers if power[0] not in derived)
        known = tuple(power for power in powers if power[0] in derived)
        groups.setdefault(free, {})[known] = size
    left = {}
    for free, group in groups.items():
        total = _substituted(group, rounded).get((), Fraction(0))
        precise = Fraction(_settled(functools.partial(_bounded_sum, group, derived)))
        if precise:
            is_close = abs(total - precise) * 10**14 <= abs(precise)
            left[free] = total if is_close else precise
    return left


def _bounded_sum(terms: _Coefficients, derived: _Inputs) -> _Bounded:
    values = {name: one.in_decimals(point) for name, (one, point) in derived.items()}
    total = _BoundedDecimal.of(0)
    for powers, size in terms.items():
        factors = [values[name] for name, exponent in powers for _ in range(exponent)]
        total += math.prod(factors, start=_BoundedDecimal.of(size))
    return total

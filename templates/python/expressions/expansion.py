"""Entries multiplied out, for exact arithmetic"""

from __future__ import annotations

import math
from collections.abc import Mapping
from fractions import Fraction

from ..core.numbers import _exact
from ..core.powers import _Powers
from ..core.types import _Values
from .postfix import _evaluate, _numbers, _parse, _Postfix

_Coefficients = dict[_Powers, Fraction]


class _Expansion:
    """A polynomial. None of its `terms` is 0."""

    def __init__(self, terms: Mapping[_Powers, Fraction]) -> None:
        self.terms = {powers: size for powers, size in terms.items() if size}

    def __neg__(self) -> _Expansion:
        return _Expansion({powers: -size for powers, size in self.terms.items()})

    def __add__(self, other: _Expansion) -> _Expansion:
        sums = {p: self.terms.get(p, 0) + size for p, size in other.terms.items()}
        return _Expansion(self.terms | sums)

    def __sub__(self, other: _Expansion) -> _Expansion:
        return self + -other

    def __mul__(self, other: _Expansion) -> _Expansion:
        terms: _Coefficients = {}
        for left, left_size in self.terms.items():
            for right, right_size in other.terms.items():
                exponents = dict(left)
                for name, exponent in right:
                    exponents[name] = exponents.get(name, 0) + exponent
                powers = tuple(sorted(exponents.items()))
                terms[powers] = terms.get(powers, 0) + left_size * right_size
        return _Expansion(terms)

    def __truediv__(self, number: _Expansion) -> _Expansion:
        return self * _Expansion({(): 1 / number.terms[()]})

    def __pow__(self, whole: _Expansion) -> _Expansion:
        factors = [self] * int(whole.terms.get((), 0))
        return math.prod(factors, start=_Expansion({(): Fraction(1)}))


def _leaves(postfix: _Postfix) -> dict[str, _Expansion]:
    numbers = {token: _Expansion({(): one}) for token, one in _numbers(postfix).items()}
    names = filter(str.isidentifier, postfix)
    return numbers | {name: _Expansion({((name, 1),): Fraction(1)}) for name in names}


def _multiplied_out(text: str) -> _Coefficients:
    """An entry's terms, in which derived parameters are names like any other."""
    postfix = _parse(text)
    expansion: _Expansion = _evaluate(postfix, _leaves(postfix))
    return expansion.terms


def _substituted(terms: _Coefficients, point: _Values) -> _Coefficients:
    """The terms that are left when some parameters have values."""
    left: _Coefficients = {}
    for powers, size in terms.items():
        size *= math.prod(_exact(point[n]) ** k for n, k in powers if n in point)
        free = tuple(power for power in powers if power[0] not in point)
        left[free] = left.get(free, 0) + size
    return _Expansion(left).terms

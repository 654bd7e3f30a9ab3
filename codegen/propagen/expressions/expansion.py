"""Multiplies an entry out, if it is a polynomial within the limits."""

import itertools
from collections.abc import Callable
from fractions import Fraction

from propagen import limits
from propagen.errors import InputError
from propagen.expressions.numbers import check_digits
from propagen.runtime import Formula
from propagen.templates.python.expressions.expansion import _Expansion, _leaves
from propagen.templates.python.expressions.postfix import _evaluate, _parse

USE_A_FORMULA = "for more, declare a parameter with a formula"

_TOO_LARGE = (
    f"an entry may expand to at most {limits.MAX_EXPRESSION_TERMS:,} terms "
    f"of degree {limits.MAX_EXPRESSION_DEGREE}, "
    f"in {limits.MAX_EXPRESSION_STEPS:,} steps"
)


def expanded(text: str) -> Formula:
    """Of text that is `tidied`. Raises ZeroDivisionError if it divides by 0."""
    postfix = _parse(text)
    for before, token in itertools.pairwise(postfix):
        if token == "**" and not before.isdigit():
            raise InputError(
                f"an exponent in {text[:80]!r} is not a whole number; {USE_A_FORMULA}"
            )
    found = _evaluate(postfix, _leaves(postfix), _LimitedExpansion().operations())
    return Formula.from_terms(found.terms)


class _LimitedExpansion:
    """The arithmetic of modules, with the checks that users' entries need."""

    def __init__(self) -> None:
        self._steps = 0

    def operations(self) -> dict[str, Callable[..., _Expansion]]:
        return {
            "+": lambda left, right: self._checked(left + right),
            "-": lambda left, right: self._checked(left - right),
            "~": lambda operand: self._checked(-operand),
            "*": self._multiply,
            "/": self._divide,
            "**": self._power,
        }

    def _multiply(self, left: _Expansion, right: _Expansion) -> _Expansion:
        self._spend(len(left.terms) * len(right.terms))
        return self._checked(left * right)

    def _divide(self, left: _Expansion, right: _Expansion) -> _Expansion:
        if not right.terms:
            raise ZeroDivisionError
        if any(right.terms):
            raise InputError(
                f"division by {Formula.from_terms(right.terms)}: "
                f"entries must be polynomials; {USE_A_FORMULA}"
            )
        return self._checked(left / right)

    def _power(self, base: _Expansion, exponent: _Expansion) -> _Expansion:
        count = exponent.terms.get((), 0)
        if count > limits.MAX_EXPRESSION_DEGREE:
            raise InputError(_TOO_LARGE)
        result = _Expansion({(): Fraction(1)})
        for _ in range(int(count)):
            result = self._multiply(result, base)
        return result

    def _checked(self, result: _Expansion) -> _Expansion:
        self._spend(len(result.terms))
        if len(result.terms) > limits.MAX_EXPRESSION_TERMS:
            raise InputError(_TOO_LARGE)
        for powers, coefficient in result.terms.items():
            if sum(power for _, power in powers) > limits.MAX_EXPRESSION_DEGREE:
                raise InputError(_TOO_LARGE)
            check_digits(coefficient)
        return result

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > limits.MAX_EXPRESSION_STEPS:
            raise InputError(_TOO_LARGE)

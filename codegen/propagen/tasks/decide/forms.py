"""Every parameter as a rational function of one variable, where that can be done.

The variable is the parameter that moves. Where that only acts through one function that
is not rational, such as exp(-rate*t), and that is monotonic, it is the function.
"""

import operator
from collections.abc import Callable
from fractions import Fraction

from sympy import QQ
from sympy.polys.fields import field

from propagen import limits
from propagen.errors import InputError
from propagen.expressions.accuracy import accurate
from propagen.expressions.computation import Computation
from propagen.expressions.derivatives import derivative
from propagen.expressions.monotonic import Enclosure
from propagen.expressions.tree import (
    Constant,
    Expression,
    Name,
    names_in,
    substituted,
)
from propagen.inference.values import ExactValues
from propagen.network.model import Network
from propagen.tasks.decide.polynomials import Exact, as_fraction, rational

QUOTIENTS, _VARIABLE = field("t", QQ)

_OPERATORS: dict[str, Callable[..., Exact]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "negate": operator.neg,
}


class Unprovable(Exception):
    """With the reason."""


def simplest(quotient: Exact) -> Exact:
    """As a polynomial or a number if it is one, since those are much quicker."""
    if not quotient.denom.is_ground:
        return quotient
    polynomial = quotient.numer.quo_ground(quotient.denom.LC)
    return polynomial.LC if polynomial.is_ground else polynomial


class Forms:
    def __init__(
        self, network: Network, names: list[str], over: str, values: ExactValues
    ) -> None:
        self._parameters, self._over, self._values = network.parameters, over, values
        self._variable: Expression | None = None
        self._is_rounded = False
        self.of = {name: simplest(self._form(Name(name))) for name in names}
        variable = accurate(self._variable or Name(over))
        self._check_monotonic(variable)
        self._computation = Computation(variable)
        self.is_direct = variable == Name(over)
        # Whether a rational root in the variable is a rational threshold.
        self.is_exact = self.is_direct and not self._is_rounded

    def variable_at(self, value: Fraction) -> Fraction:
        return self._computation.rational({**self._values, self._over: value})

    def _form(self, expression: Expression) -> Exact:
        if isinstance(expression, Constant):
            return QUOTIENTS(rational(expression.value))
        if isinstance(expression, Name):
            if formula := self._parameters[expression.name].formula:
                return self._form(formula)
        elif expression.operation in _OPERATORS:
            operands = map(self._form, expression.operands)
            return _OPERATORS[expression.operation](*operands)
        elif expression.operation == "power":
            base, exponent = expression.operands
            if whole := self._whole_number(exponent):
                return self._form(base) ** whole
        return self._leaf(self._written_out(expression))

    def _leaf(self, expression: Expression) -> Exact:
        if self._over not in names_in(expression):
            self._is_rounded |= not isinstance(expression, Name)
            value = Computation(accurate(expression)).rational(self._values)
            return QUOTIENTS(rational(value))
        if self._variable not in (None, expression):
            raise Unprovable(
                f"{self._over} acts through functions that are not rational"
            )
        self._variable = expression
        return _VARIABLE

    def _whole_number(self, exponent: Expression) -> int | None:
        if self._over in names_in(self._written_out(exponent)):
            return None
        value = as_fraction(simplest(self._form(exponent)))
        is_small = abs(value) <= limits.MAX_EXPRESSION_DEGREE
        return int(value) if value.denominator == 1 and is_small else None

    def _written_out(self, expression: Expression) -> Expression:
        used = (self._parameters[name] for name in names_in(expression))
        formulas = {p.name: self._written_out(p.formula) for p in used if p.formula}
        return substituted(expression, formulas)

    def _check_monotonic(self, variable: Expression) -> None:
        ranges = {name: (value, value) for name, value in self._values.items()}
        ranges[self._over] = self._parameters[self._over].range
        refusal = Unprovable(f"{self._over} acts through a function that may turn")
        try:
            slope = Enclosure(derivative(variable, self._over)).over(ranges)
        except InputError:
            raise refusal from None
        if slope.low < 0 < slope.high:
            raise refusal

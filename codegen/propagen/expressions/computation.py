"""Evaluates and differentiates an expression, with the code that modules have."""

import functools
import math
from collections.abc import Callable, Mapping
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any, TypeVar

from propagen import limits
from propagen.errors import InputError
from propagen.expressions.accuracy import complement
from propagen.expressions.derivatives import derivative
from propagen.expressions.entries import EXACT_SUMS
from propagen.expressions.parsing import to_postfix
from propagen.expressions.text import expression_text
from propagen.expressions.tree import Call, Constant, Expression, names_in
from propagen.templates.python.expressions.calculation import _Calculation
from propagen.templates.python.expressions.derived import _RealCalculation
from propagen.templates.python.expressions.rational import _rational

# A float stands for its shortest decimal.
Point = Mapping[str, float | Fraction]
T = TypeVar("T")

_SHORT = Context(19, Emin=-400, traps=[])


class Computation:
    """Of an expression in parameters that are not derived. Keep it for reuse.

    Values are right to a relative 1e-12 at a point, and 1e-11 in arrays. Where there is
    none, or an entry is negative, a point raises InputError and an array holds NaN.
    `points` has a number or an array for each parameter, which are broadcast together.
    """

    def __init__(self, expression: Expression, text: str = "") -> None:
        """`text` names it in messages."""
        self.expression = expression
        kind = _Calculation if is_polynomial(expression) else _RealCalculation
        self.text = text or expression_text(expression)[:80]
        self._calculation = kind(self.text, to_postfix(expression))
        self.names = tuple(self._calculation.names)
        self._derivatives: dict[str, Computation] = {}

    def derivative(self, name: str) -> "Computation":
        if name not in self._derivatives:
            text = f"the derivative of {self.text} in {name}"
            slope = derivative(self.expression, name)
            self._derivatives[name] = Computation(slope, text)
        return self._derivatives[name]

    def value(self, point: Point) -> float:
        return _at(self._calculation.value, point)

    def precise(self, point: Point) -> Decimal:
        """To 19 digits, however small it is."""
        return _at(self._calculation.precise, point)

    def rational(self, point: Point) -> Fraction:
        """Exact for a polynomial. Otherwise it, and 1 minus it, have 19 digits."""
        if isinstance(self._calculation, _RealCalculation):
            return _at(functools.partial(_rational, self._calculation), point)
        return self._calculation.exact(point)

    def short(self, point: Point) -> Decimal:
        """Fit to be saved: it and 1 minus it have 19 digits, or are 0 below 1e-400."""
        value = self.precise(point)
        if not 0.999 < float(value) < 1.001:
            return _SHORT.plus(value)
        rest = Computation(complement(self.expression)).precise(point)
        return EXACT_SUMS.subtract(1, _SHORT.plus(rest))

    def probability(self, point: Point) -> float:
        """An entry's value, which is 0 only if the entry is."""
        return _at(self._calculation.probability, point)

    def wide_probability(self, point: Point) -> Decimal:
        return _at(self._calculation.wide_probability, point)

    def floats_suffice(self, point: Point) -> bool:
        """Whether plain floats are sure to give its `reshaped` form to 1e-12."""
        from propagen.expressions.arrays import bounded_array

        found = bounded_array(self._in_floats, point)
        return bool(found.is_within(_Calculation.TOLERANCE))

    def values(self, points: Mapping[str, Any]) -> Any:
        return self._array(points, self._calculation.value, least=-math.inf)

    def probabilities(self, points: Mapping[str, Any]) -> Any:
        return self._array(points, self._calculation.probability, least=0)

    def _array(
        self,
        points: Mapping[str, Any],
        at_point: Callable[[Point], float],
        least: float,
    ) -> Any:
        from propagen.expressions.arrays import computed_array

        return computed_array(self._in_floats, points, at_point, least)

    @functools.cached_property
    def _in_floats(self) -> _Calculation:
        from propagen.expressions.arrays import reshaped_calculation

        if isinstance(self._calculation, _RealCalculation):
            return reshaped_calculation(self.expression)
        return self._calculation


def is_polynomial(expression: Expression) -> bool:
    """Whether fractions can compute it exactly."""
    match expression:
        case Call("add" | "subtract" | "multiply" | "negate", operands):
            return all(map(is_polynomial, operands))
        case Call("divide", (top, bottom)):
            return is_polynomial(top) and _is_divisor(bottom)
        case Call("power", (base, Constant(exponent))):
            is_whole = exponent == int(exponent) <= limits.MAX_EXPRESSION_DEGREE
            return is_whole and is_polynomial(base)
    return not isinstance(expression, Call)


def _is_divisor(expression: Expression) -> bool:
    """A rational number other than 0."""
    if names_in(expression) or not is_polynomial(expression):
        return False
    return bool(_Calculation("", to_postfix(expression)).exact({}))


def _at(compute: Callable[[Point], T], point: Point) -> T:
    try:
        return compute(point)
    except ValueError as error:
        raise InputError(str(error)) from None

"""Formulas for people to read: exact, or rounded with a proven relative error.

Expanded polynomials subtract, so six digits of (1 - p)**20 say nothing at p = 0.8. Only
a sum of products that are not negative is rounded. Moving each of its coefficients by a
relative 5e-6 moves it by no more, and a quotient of two by about 1e-5, everywhere.
"""

import keyword
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from propagen.expressions.positive_form import (
    PositiveForms,
    Remainder,
    SumOfProducts,
)
from propagen.network.parts import Parameter
from propagen.runtime import Formula, polynomial_text
from propagen.text.numbers import DIGITS, number_text

# An exact formula of no more characters is easy enough to read.
_SHORT = 40
# Python reads a smaller coefficient with fewer digits, or as 0.
_SMALLEST = Fraction(1, 10**300)


class FormulaText(NamedTuple):
    """Both parts are in Python's syntax."""

    numerator: str
    denominator: str = "1"
    rounded: bool = False

    def __str__(self) -> str:
        top, bottom = self.numerator, self.denominator
        mark = "≈ " if self.rounded else ""
        if bottom == "1":
            return mark + top
        if " " in _outside_brackets(top):
            top = f"({top})"
        if re.search("[ */]", _outside_brackets(bottom)):
            bottom = f"({bottom})"
        return f"{mark}{top}/{bottom}"


def _outside_brackets(text: str) -> str:
    while (shorter := re.sub(r"\([^()]*\)", "", text)) != text:
        text = shorter
    return text


def exact_text(formula: Formula) -> FormulaText:
    return FormulaText(str(formula.numerator), str(formula.denominator))


class Rounder:
    """Rounds formulas that hold where these parameters lie in their ranges.

    `entries` are polynomials that are known not to be negative, such as a network's.
    """

    def __init__(
        self, parameters: Mapping[str, Parameter], entries: Iterable[Formula] = ()
    ) -> None:
        highs = {
            name: Fraction(max(parameter.high, parameter.value or 0))
            for name, parameter in parameters.items()
            if min(parameter.low, parameter.value or 0) >= 0
        }
        in_range = {
            name: Remainder(high or Fraction(1), {name: Fraction(1)})
            for name, high in highs.items()
        }
        natural = {
            name: remainder._replace(whole=max(remainder.whole, Fraction(1)))
            for name, remainder in in_range.items()
        }
        for remainder in sorted(_remainders(entries), key=_tightness):
            if remainder.shares.keys() <= highs.keys():
                natural.update(dict.fromkeys(remainder.shares, remainder))
        self._forms = PositiveForms()
        # The first reads better, and holds beyond the ranges.
        self._choices = [natural] if natural == in_range else [natural, in_range]

    def text(self, formula: Formula) -> FormulaText:
        """Rounded only where the error is proven small, and the text gets shorter."""
        exact = exact_text(formula)
        parts = formula.numerator, formula.denominator
        if all(abs(size) < 10**DIGITS for p in parts for size in p.terms().values()):
            return exact
        rounded = self._rounded(formula) if len(str(exact)) > _SHORT else None
        return rounded if rounded and len(str(rounded)) < len(str(exact)) else exact

    def _rounded(self, formula: Formula) -> FormulaText | None:
        if not set(formula.parameters) <= self._choices[0].keys():
            return None
        for remainders in self._choices:
            # A cancelled factor may have taken the sign of both parts with it.
            for sign in (1, -1):
                bottom = self._forms.find(sign * formula.denominator, remainders)
                top = bottom and self._forms.find(sign * formula.numerator, remainders)
                if top and bottom:
                    return _rounded_text(top, bottom, formula.parameters)
        return None


def _remainders(entries: Iterable[Formula]) -> Iterator[Remainder]:
    """The entries that are a constant less multiples of parameters, scaled to 1."""
    for entry in entries:
        terms = entry.terms()
        whole = terms.pop((), Fraction(0))
        affine = all(len(powers) == 1 and powers[0][1] == 1 for powers in terms)
        if whole > 0 and affine and all(size < 0 for size in terms.values()):
            shares = {powers[0][0]: -size / whole for powers, size in terms.items()}
            yield Remainder(Fraction(1), shares)


def _tightness(remainder: Remainder) -> Fraction:
    return sum(remainder.shares.values(), Fraction(0))


def _rounded_text(
    top: SumOfProducts, bottom: SumOfProducts, names: Collection[str]
) -> FormulaText | None:
    unit = max(bottom.values())
    sizes = [size / unit for size in (*top.values(), *bottom.values())]
    if min(sizes) < _SMALLEST or max(sizes) > 1 / _SMALLEST:
        return None
    above, below = (_in_python(_sum_text(part, unit), names) for part in (top, bottom))
    return FormulaText(above, below, rounded=True)


def _in_python(text: str, names: Collection[str]) -> str:
    """`lambda` becomes `lambda_`, as in an exact formula."""
    for name in filter(keyword.iskeyword, names):
        spelt = name
        while spelt in names:
            spelt += "_"
        text = re.sub(rf"\b{name}\b", spelt, text)
    return text


def _sum_text(polynomial: SumOfProducts, unit: Fraction) -> str:
    terms = []
    for monomial in sorted(polynomial, key=lambda monomial: (len(monomial), monomial)):
        parameters_first = sorted(monomial, key=lambda factor: factor.startswith("("))
        powers = tuple(Counter(parameters_first).items())
        terms.append((powers, number_text(float(polynomial[monomial] / unit))))
    return polynomial_text(terms)

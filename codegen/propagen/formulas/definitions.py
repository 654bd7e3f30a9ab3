"""Derived parameters in formulas, printed as they are defined."""

import re
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction

from propagen.expressions.text import expression_text
from propagen.expressions.tree import ONE, Call, Expression
from propagen.formulas.rounding import FormulaText
from propagen.network.model import Network
from propagen.runtime import symbol


class Definitions:
    """Writes the definitions into formulas, with these values of underlying parameters."""

    def __init__(self, network: Network, values: Mapping[str, Fraction]) -> None:
        self._parameters, self._values = network.parameters, values
        self._derived = {
            str(symbol(name)): parameter.formula
            for name, parameter in network.parameters.items()
            if parameter.formula
        }

    def written_out(self, text: FormulaText) -> FormulaText:
        if not self._derived:
            return text
        top, bottom = map(self._in_polynomial, (text.numerator, text.denominator))
        return FormulaText(top, bottom, text.rounded)

    def _in_polynomial(self, polynomial: str) -> str:
        def replacement(found: re.Match[str]) -> str:
            formula = self._derived.get(found["complement"] or found["name"])
            if not formula:
                return found[0]
            if found["complement"]:
                return self._complement(formula)
            text = self._text(formula)
            return text if found[0] == polynomial else f"({text})"

        name = r"[^-+*/() ]+"
        complement = rf"(?:^|(?<=\())1 - (?P<complement>{name})(?=\)|$)"
        return re.sub(f"{complement}|(?P<name>{name})", replacement, polynomial)

    def _complement(self, formula: Expression) -> str:
        match formula:
            case Call("subtract", (left, right)) if left == ONE:
                return self._text(right)
        return self._text(Call("subtract", (ONE, formula)))

    def _text(self, formula: Expression) -> str:
        return expression_text(formula, _number_text, self._name_text)

    def _name_text(self, name: str) -> str:
        if name in self._values:
            return _number_text(self._values[name])
        formula = self._parameters[name].formula
        return f"({self._text(formula)})" if formula else str(symbol(name))


def _number_text(number: Decimal | Fraction) -> str:
    text = str(Fraction(number))
    return text if text.isdigit() else f"({text})"

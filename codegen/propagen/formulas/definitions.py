"""Derived parameters in formulas: defined beneath them, or written out in them."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction

from propagen.expressions.entries import readable_text, to_entry
from propagen.expressions.text import expression_text
from propagen.expressions.tree import ONE, Call, Expression, names_in
from propagen.formulas.rounding import FormulaText
from propagen.network.model import Network
from propagen.runtime import symbol

_NAME = r"[^-+*/() ]+"


class Definitions:
    """Those of a network, with these values of underlying parameters."""

    def __init__(self, network: Network, values: Mapping[str, Fraction]) -> None:
        self._parameters, self._values = network.parameters, values
        self._derived = {
            _spelt(name): parameter.formula
            for name, parameter in network.parameters.items()
            if parameter.formula
        }

    def beneath(self, texts: Iterable[FormulaText]) -> dict[str, str]:
        """What a reader of these formulas must be told, each name once.

        That is each name in them that is derived or has a value, and then the same
        for the names in those definitions.
        """
        used = {name for text in texts for name in re.findall(_NAME, str(text))}
        pending = [name for name in self._parameters if _spelt(name) in used]
        found: dict[str, str] = {}
        for name in pending:
            formula = self._parameters[name].formula
            if formula:
                found[_spelt(name)] = expression_text(formula, readable_text, _spelt)
                pending += [one for one in names_in(formula) if one not in pending]
            elif name in self._values:
                found[_spelt(name)] = value_text(self._values[name])
        return found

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

        complement = rf"(?:^|(?<=\())1 - (?P<complement>{_NAME})(?=\)|$)"
        return re.sub(f"{complement}|(?P<name>{_NAME})", replacement, polynomial)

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
        return f"({self._text(formula)})" if formula else _spelt(name)


def value_text(value: Fraction) -> str:
    """Exact, and as a decimal if it is one."""
    return readable_text(to_entry(value))


def _spelt(name: str) -> str:
    """As in a formula, where `lambda` is `lambda_`."""
    return str(symbol(name))


def _number_text(number: Decimal | Fraction) -> str:
    text = str(Fraction(number))
    return text if text.isdigit() else f"({text})"

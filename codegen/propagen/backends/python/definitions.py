"""Derived parameters as Python functions. No text of a user's gets into them."""

import keyword
from decimal import Decimal

from propagen.expressions.entries import entry_text
from propagen.expressions.text import FUNCTIONS, expression_text
from propagen.expressions.tree import Expression, fold
from propagen.identifiers import UniqueNames, identifier

# Each function's first argument holds the mathematics, for floats or for SymPy.
_FUNCTIONS = {operation: f"m.{text}" for operation, text in FUNCTIONS.items()}


def lambda_text(
    expression: Expression, inputs: tuple[str, ...], plain_integers: bool
) -> str:
    names = UniqueNames()
    for taken in ("m", *keyword.kwlist):
        names.claim(taken)
    arguments = {name: names.claim(_argument(name)) for name in inputs}

    def constant(value: Decimal) -> str:
        text = entry_text(value)
        return text if plain_integers and text.isdigit() else f'm.number("{text}")'

    body = expression_text(expression, constant, arguments.__getitem__, _FUNCTIONS)
    return f"lambda {', '.join(['m', *arguments.values()])}: {body}"


def _argument(name: str) -> str:
    plain = identifier(name)
    return f"x{plain}" if plain[0].isdigit() else plain


def _has_constant_operation(expression: Expression) -> bool:
    """Python would work out `1/3` in floats, even for SymPy."""
    found = []

    def is_constant(_: object, operands: list[bool]) -> bool:
        found.append(all(operands) and len(operands) > 1)
        return all(operands)

    fold(expression, lambda value: True, lambda name: False, is_constant)
    return any(found)

"""Derived parameters as Python functions. No text of a user's gets into them."""

import keyword
from decimal import Decimal

from propagen.backends.python.literals import string, strings, tuple_of
from propagen.expressions.accuracy import complement
from propagen.expressions.cancellation import may_cancel, signed_names
from propagen.expressions.derivatives import derivative
from propagen.expressions.entries import entry_text
from propagen.expressions.text import FUNCTIONS, expression_text
from propagen.expressions.tree import Expression, fold, names_in
from propagen.identifiers import UniqueNames, identifier
from propagen.network.cancelling import cancelling_entries
from propagen.planner.plan import Plan

# Each function's first argument holds the mathematics, for floats or for SymPy.
_FUNCTIONS = {operation: f"m.{text}" for operation, text in FUNCTIONS.items()}


class Definitions:
    """The items of one mapping in a module: the values, or else their derivatives."""

    def __init__(self, plan: Plan, derivatives: bool) -> None:
        parameters = plan.source.parameters
        self.items: list[str] = []
        # Those in which digits may cancel, and which the module computes in decimals.
        self.precise: list[str] = []
        signed = signed_names(parameters)
        # Entries that cancel may compute any of the values in decimals.
        in_entries = not derivatives and has_cancelling_entry(plan)
        for name, parameter in parameters.items():
            if not (definition := parameter.definition):
                continue
            inputs = names_in(definition)
            if derivatives:
                trees, parts = [derivative(definition, one) for one in inputs], []
            else:
                trees, parts = [definition, complement(definition)], [strings(inputs)]
            if cancels := any(may_cancel(tree, signed) for tree in trees):
                self.precise.append(name)
            in_decimals = cancels or in_entries
            for tree in trees:
                plain_integers = not (in_decimals or _has_constant_operation(tree))
                parts.append(lambda_text(tree, inputs, plain_integers))
            self.items.append(f"{string(name)}: {tuple_of(parts)},")


def has_cancelling_entry(plan: Plan) -> bool:
    network = plan.network
    return bool(cancelling_entries(network.variables.values(), network.parameters))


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

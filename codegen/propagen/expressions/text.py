"""Expressions as text: canonical, or in another language."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import NamedTuple

from propagen.expressions.numbers import number_text
from propagen.expressions.tree import Expression, Operation, fold

_SUM, _PRODUCT, _SIGNED, _POWER, _ATOM = range(5)


class _Text(NamedTuple):
    text: str
    binding: int


class _Operator(NamedTuple):
    template: str
    binding: int
    # How tightly each operand must bind to go without parentheses.
    operand_bindings: tuple[int, ...]


_OPERATORS: Mapping[Operation, _Operator] = {
    "add": _Operator("{} + {}", _SUM, (_SUM, _PRODUCT)),
    "subtract": _Operator("{} - {}", _SUM, (_SUM, _PRODUCT)),
    "multiply": _Operator("{}*{}", _PRODUCT, (_PRODUCT, _POWER)),
    "divide": _Operator("{}/{}", _PRODUCT, (_PRODUCT, _POWER)),
    "negate": _Operator("-{}", _SIGNED, (_POWER,)),
    "power": _Operator("{}**{}", _POWER, (_ATOM, _ATOM)),
}
FUNCTIONS: Mapping[Operation, str] = {
    "exp": "exp({})",
    "log": "log({})",
    "expm1": "expm1({})",
    "log1p": "log1p({})",
    "any_of": "any_of({}, {})",
}


def expression_text(
    expression: Expression,
    constant: Callable[[Decimal], str] = number_text,
    name: Callable[[str], str] = str,
    functions: Mapping[Operation, str] = FUNCTIONS,
) -> str:
    """By default, the canonical text, which a formula is parsed back from unchanged.

    Another language gives its own constants, names and templates of functions. One
    without `**` adds a template for it, such as `"power": "pow({}, {})"`.
    """

    def spell(operation: Operation, operands: list[_Text]) -> _Text:
        if operation in functions:
            return _Text(
                functions[operation].format(*(o.text for o in operands)), _ATOM
            )
        operator = _OPERATORS[operation]
        texts = [
            operand.text if operand.binding >= needed else f"({operand.text})"
            for operand, needed in zip(operands, operator.operand_bindings)
        ]
        return _Text(operator.template.format(*texts), operator.binding)

    return fold(
        expression,
        lambda value: _Text(constant(value), _ATOM),
        lambda parameter: _Text(name(parameter), _ATOM),
        spell,
    ).text

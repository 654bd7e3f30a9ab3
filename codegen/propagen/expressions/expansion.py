"""Expressions in tables. They are parsed, never evaluated as code."""

import functools
from typing import Any

from lark import Lark, UnexpectedInput

from propagen import limits
from propagen.errors import InputError
from propagen.expressions.entries import check_digits, to_entry
from propagen.runtime import Formula, symbol

# The formulas of derived parameters share this, with powers and atoms of their own.
SHARED_GRAMMAR = r"""
?sum: product | sum "+" product -> add | sum "-" product -> subtract
?product: signed | product "*" signed -> multiply | product "/" signed -> divide
?signed: power | "-" signed -> negate | "+" signed
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,9})?/
NAME: /[^\W\d]\w*/
%ignore /\s+/
"""
_GRAMMAR = SHARED_GRAMMAR + r"""
?power: atom | atom ("**" | "^") NUMBER -> raise_to
?atom: NUMBER -> number | NAME -> name | "(" sum ")"
"""
_USE_A_FORMULA = "for more, declare a parameter with a formula"

_TOO_LARGE = (
    f"an entry may expand to at most {limits.MAX_EXPRESSION_TERMS:,} terms "
    f"of degree {limits.MAX_EXPRESSION_DEGREE}, "
    f"in {limits.MAX_EXPRESSION_STEPS:,} steps"
)


def parse_expression(text: str) -> Formula:
    if len(text) > limits.MAX_EXPRESSION_LENGTH:
        limit = limits.MAX_EXPRESSION_LENGTH
        raise InputError(f"an entry may have at most {limit:,} characters")
    try:
        tree = _parser().parse(text)
    except UnexpectedInput:
        raise InputError(
            f"syntax error in the entry {text[:80]!r}: expected a number, or numbers "
            f"and parameters joined by + - * / ** and parentheses; {_USE_A_FORMULA}"
        ) from None
    expansion = _Expansion()
    values: dict[int, Formula] = {}
    try:
        # From the leaves up, without recursion, since a long sum is a deep tree.
        for branch in tree.iter_subtrees():
            operands = [values.pop(id(child), child) for child in branch.children]
            values[id(branch)] = getattr(expansion, branch.data)(*operands)
    except ZeroDivisionError:
        raise InputError(f"the entry {text[:80]!r} divides by zero") from None
    return values[id(tree)]


def from_sympy(expression: Any) -> Formula:
    return _Expansion().of_sympy(expression)


class _Expansion:
    """The arithmetic of one entry, a method for each rule, within the limits."""

    def __init__(self) -> None:
        self._steps = 0

    def of_sympy(self, expression: Any) -> Formula:
        if expression.is_Symbol:
            return self.name(expression.name)
        if expression.is_Rational or expression.is_Float:
            return Formula.of(to_entry(expression))
        if expression.is_Add or expression.is_Mul:
            operation = self.add if expression.is_Add else self.multiply
            return functools.reduce(operation, map(self.of_sympy, expression.args))
        if expression.is_Pow and expression.exp.is_Integer and expression.exp >= 0:
            return self.raise_to(self.of_sympy(expression.base), str(expression.exp))
        raise InputError(f"{expression} is not a polynomial with rational coefficients")

    def number(self, text: str) -> Formula:
        return Formula.of(to_entry(str(text)))

    def name(self, name: str) -> Formula:
        if not name.isidentifier():
            raise InputError(f"a parameter's name must be an identifier, not {name!r}")
        return symbol(str(name))

    def add(self, left: Formula, right: Formula) -> Formula:
        return self._checked(left + right)

    def subtract(self, left: Formula, right: Formula) -> Formula:
        return self._checked(left - right)

    def negate(self, operand: Formula) -> Formula:
        return self._checked(-operand)

    def multiply(self, left: Formula, right: Formula) -> Formula:
        self._spend(len(left.terms()) * len(right.terms()))
        return self._checked(left * right)

    def divide(self, left: Formula, right: Formula) -> Formula:
        if right.parameters:
            raise InputError(
                f"division by {right}: entries must be polynomials; {_USE_A_FORMULA}"
            )
        return self.multiply(left, 1 / right)

    def raise_to(self, base: Formula, exponent: str) -> Formula:
        if not exponent.isdigit():
            raise InputError(f"the exponent {exponent} is not a whole number")
        if float(exponent) > limits.MAX_EXPRESSION_DEGREE:
            raise InputError(_TOO_LARGE)
        factors = [base] * round(float(exponent))
        return functools.reduce(self.multiply, factors, Formula.of(1))

    def _checked(self, result: Formula) -> Formula:
        terms = result.terms()
        self._spend(len(terms))
        if len(terms) > limits.MAX_EXPRESSION_TERMS:
            raise InputError(_TOO_LARGE)
        for powers, coefficient in terms.items():
            if sum(power for _, power in powers) > limits.MAX_EXPRESSION_DEGREE:
                raise InputError(_TOO_LARGE)
            check_digits(coefficient)
        return result

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > limits.MAX_EXPRESSION_STEPS:
            raise InputError(_TOO_LARGE)


@functools.cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="sum", parser="lalr")

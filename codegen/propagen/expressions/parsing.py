"""The text of entries and derived parameters. It is parsed, never evaluated as code.

Users' text is checked and tidied here, and then goes to the parser that modules have.
"""

import functools
import re
from decimal import Decimal
from typing import Any, NamedTuple

from propagen import limits
from propagen.errors import InputError
from propagen.expressions.numbers import checked_decimal, number_text
from propagen.expressions.tree import Constant, Expression, Name, Operation, call, fold
from propagen.runtime import unknown_name
from propagen.templates.python.expressions.postfix import _TOKEN, _evaluate, _parse

FUNCTIONS = ("exp", "log", "sqrt")

_NUMBER = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,9})?")
_SYMBOLS: dict[Operation, str] = {
    "add": "+",
    "subtract": "-",
    "multiply": "*",
    "divide": "/",
    "negate": "~",
    "power": "**",
}
_KINDS: dict[Operation, tuple[Operation, Operation]] = {
    "add": ("add", "subtract"),
    "subtract": ("add", "subtract"),
    "multiply": ("multiply", "divide"),
    "divide": ("multiply", "divide"),
}
# A sum or product with more parts is taken in groups, so that its tree is not deep.
_LONGEST_CHAIN, _GROUP = 60, 16


def parse_formula(text: str) -> Expression:
    """That of a derived parameter."""
    if len(text) > limits.MAX_EXPRESSION_LENGTH:
        limit = limits.MAX_EXPRESSION_LENGTH
        raise InputError(f"a formula may have at most {limit:,} characters")
    tidy = tidied(text)
    if tidy is None:
        raise InputError(
            f"syntax error in the formula {text[:80]!r}: expected numbers and "
            "parameters joined by + - * / **, exp, log, sqrt and parentheses"
        )
    for function in functions_in(tidy):
        if function not in FUNCTIONS:
            raise InputError(unknown_name("function", function, FUNCTIONS))
    expression = parse(tidy)
    check_depth(expression)
    return expression


def check_depth(expression: Expression) -> None:
    if expression.depth > limits.MAX_FORMULA_DEPTH:
        limit = limits.MAX_FORMULA_DEPTH
        raise InputError(f"a formula may nest at most {limit} operations")


def tidied(text: str) -> str | None:
    """With even spaces, and `**` for `^`. None if it is no expression."""
    parts = []
    wants_operand, open_parentheses = True, 0
    for token in _TOKEN.findall(re.sub(r"(?<=\w)\s+\(", "(", text)):
        if wants_operand and token in ("+", "-"):
            parts.append(token.strip("+"))
        elif wants_operand and token.endswith("("):
            parts.append(token)
            open_parentheses += 1
        elif wants_operand and token.isidentifier():
            parts.append(token)
            wants_operand = False
        elif wants_operand and _NUMBER.fullmatch(token):
            parts.append(token if checked_decimal(Decimal(token)) else "0")
            wants_operand = False
        elif not wants_operand and token == ")" and open_parentheses:
            parts.append(token)
            open_parentheses -= 1
        elif not wants_operand and token in ("+", "-", "*", "/", "**", "^"):
            parts.append(f" {token} " if token in "+-" else token.replace("^", "**"))
            wants_operand = True
        else:
            return None
    return None if wants_operand or open_parentheses else "".join(parts)


def functions_in(text: str) -> list[str]:
    return [t[:-1] for t in _TOKEN.findall(text) if t.endswith("(") and t != "("]


def names_in_text(text: str) -> set[str]:
    return set(filter(str.isidentifier, _TOKEN.findall(text)))


@functools.lru_cache(maxsize=1 << 14)
def parse(text: str) -> Expression:
    """Of text that is `tidied`."""
    postfix = _parse(text)
    leaves: dict[str, Expression] = {t: Name(t) for t in postfix if t.isidentifier()}
    for number in filter(_NUMBER.fullmatch, postfix):
        leaves[number] = Constant(Decimal(number_text(Decimal(number))))
    names: dict[str, Any] = {symbol: name for name, symbol in _SYMBOLS.items()}
    names |= {token: token[:-1] for token in postfix if token.endswith("(")}
    operations = {token: functools.partial(_built, n) for token, n in names.items()}
    return _finished(_evaluate(postfix, leaves, operations))


def token_of(operation: Operation) -> str:
    return _SYMBOLS.get(operation, f"{operation}(")


def to_postfix(expression: Expression) -> list[str]:
    """The form in which support code evaluates it."""
    postfix: list[str] = []
    fold(
        expression,
        lambda value: postfix.append(str(value)),
        postfix.append,
        lambda operation, _: postfix.append(token_of(operation)),
    )
    return postfix


class _Chain(NamedTuple):
    """A sum or a product that may go on. Each part has the operation before it."""

    kind: tuple[Operation, Operation]
    parts: list[tuple[Operation, Expression]]


def _built(operation: Any, *operands: Expression | _Chain) -> Expression | _Chain:
    first, last = operands[0], operands[-1]
    if operation == "sqrt":
        return call("power", _finished(first), Constant(Decimal("0.5")))
    if operation not in _KINDS:
        return call(operation, *map(_finished, operands))
    kind = _KINDS[operation]
    if not (isinstance(first, _Chain) and first.kind == kind):
        first = _Chain(kind, [(kind[0], _finished(first))])
    first.parts.append((operation, _finished(last)))
    return first


def _finished(chain: Expression | _Chain) -> Expression:
    if not isinstance(chain, _Chain):
        return chain
    kind, parts = chain
    if len(parts) > _LONGEST_CHAIN:
        groups = [parts[at : at + _GROUP] for at in range(0, len(parts), _GROUP)]
        parts = [(group[0][0], _finished(_Chain(kind, group))) for group in groups]
        return _finished(_Chain(kind, parts))
    # In a group that is subtracted as a whole, the signs change.
    leading, result = parts[0]
    for operation, part in parts[1:]:
        result = call(kind[0] if operation == leading else kind[1], result, part)
    return result

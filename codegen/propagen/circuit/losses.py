"""How a function can tell that an entry has underflowed, and is not truly 0."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from propagen.expressions.tree import Call, Constant, Expression, names_in

# One parameter times numbers this large is lost only if the parameter nearly is.
_HARMLESS_FACTOR = Decimal("1e-10")


class Loss(NamedTuple):
    """`value` has underflowed if it is tiny, and none of its `factors` is 0."""

    value: Expression
    factors: tuple[Expression, ...]


def losses(expression: Expression) -> Iterator[Loss]:
    """Every way in which underflow can take the digits of the expression."""
    if not isinstance(expression, Call) or not names_in(expression):
        return
    if expression.operation == "or_zero":
        yield from losses(expression.operands[0])
    elif expression.operation in ("add", "subtract"):
        # Beside a number, a term that underflows is of no account.
        if all(map(names_in, expression.operands)):
            for operand in expression.operands:
                yield from losses(operand)
    else:
        factors = list(_factors(expression))
        varying = tuple(dict.fromkeys(filter(names_in, factors)))
        if _can_underflow(expression):
            yield Loss(expression, varying)
        for factor in varying:
            if factor != expression:
                yield from losses(factor)


def _factors(expression: Expression) -> Iterator[Expression]:
    """In exact arithmetic, the expression is 0 only if one of these is."""
    match expression:
        case Call("multiply" | "any_of", operands):
            for operand in operands:
                yield from _factors(operand)
        case Call("divide" | "power" | "negate" | "expm1" | "log1p", (first, *_)):
            yield from _factors(first)
        case Call("exp", _):
            pass
        case _:
            yield expression


def _can_underflow(expression: Expression) -> bool:
    match expression:
        case Constant(value):
            return value < _HARMLESS_FACTOR
        case Call("exp" | "power", _):
            return True
        case Call("multiply" | "any_of", (x, y)) if names_in(x) and names_in(y):
            return True
        case Call("divide", (_, bottom)) if names_in(bottom):
            return True
        case Call("add" | "subtract" | "or_zero" | "log", _):
            return False
        case Call(_, operands):
            return any(map(_can_underflow, operands))
    return False

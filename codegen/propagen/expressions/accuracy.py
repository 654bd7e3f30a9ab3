"""Equal expressions that keep their digits in floating point."""

from propagen import limits
from propagen.errors import InputError
from propagen.expressions.tree import (
    ONE,
    Call,
    Constant,
    Expression,
    Operation,
    call,
    rebuilt,
)


def accurate(expression: Expression) -> Expression:
    """With `1 - exp(-x)`, `log(1 + x)` and their like respelt for tiny x."""

    def respelt_within_limit(
        operation: Operation, operands: list[Expression]
    ) -> Expression:
        # Some spellings repeat an operand, and so can double with each level of nesting.
        part = _respelt(operation, operands)
        if isinstance(part, Call) and part.size > 5 * limits.MAX_FORMULA_SIZE:
            raise InputError("the formula nests too many differences from 1")
        return part

    return rebuilt(expression, respelt_within_limit)


def complement(expression: Expression) -> Expression:
    """One minus an `accurate` expression, for use where that is close to 1."""
    return _without_subtraction(expression) or call("subtract", ONE, expression)


def logarithm(expression: Expression) -> Expression:
    """Of an `accurate` expression."""
    return _respelt("log", [expression])


def rest_of_share(expression: Expression) -> Expression | None:
    """The b of `a / (a + b)`."""
    match expression:
        case Call("divide", (part, Call("add", (left, right)))):
            if part in (left, right):
                return right if part == left else left
    return None


def _respelt(operation: Operation, operands: list[Expression]) -> Expression:
    plain = call(operation, *operands)
    match operation, operands:
        case "subtract", [Constant(1), x]:
            return complement(x)
        case "add", [Constant(1), Call("negate", (x,))]:
            return complement(x)
        case "add", [Call("negate", (x,)), Constant(1)]:
            return complement(x)
        case "add", [Call("negate", (Constant(1),)), x]:
            return _minus_one(x) or plain
        case "subtract", [Constant() as c, Call("multiply", (d, x))] if c == d:
            return call("multiply", c, complement(x))
        case "subtract", [x, Constant(1)]:
            return _minus_one(x) or plain
        case "log", [Call("add", (Constant(1), x) | (x, Constant(1)))]:
            return call("log1p", x)
        case "log", [Call("subtract", (Constant(1), x))]:
            return call("log1p", negated(x))
        case "log", [Call("exp", (x,))]:
            return x
    return plain


def _minus_one(expression: Expression) -> Expression | None:
    opposite = _without_subtraction(expression)
    return negated(opposite) if opposite else None


def _without_subtraction(expression: Expression) -> Expression | None:
    """One minus the expression, if it has a form in which nothing cancels."""
    match expression:
        case Call("subtract", (Constant(1), x)):
            return x
        case Call("subtract", (x, y)) if rest := _without_subtraction(x):
            return call("add", rest, y)
        case Call("exp", (x,)):
            return call("negate", call("expm1", x))
        case Call("negate", (Call("expm1", (x,)),)):
            return call("exp", x)
        case Call("any_of", (p, n)):
            return call("power", complement(p), n)
        case Call("power", (base, n)) if rest := _without_subtraction(base):
            return call("any_of", rest, n)
        case Call("divide", (_, whole)) if rest := rest_of_share(expression):
            return call("divide", rest, whole)
        case Call("multiply", (left, right)):
            left_rest, right_rest = map(_without_subtraction, (left, right))
            if left_rest and right_rest:
                return call("add", right_rest, call("multiply", right, left_rest))
        case Call("add", (x, Call("multiply", (rest, y)))) if rest == complement(x):
            return call("multiply", complement(y), rest)
    return None


def negated(expression: Expression) -> Expression:
    match expression:
        case Call("negate", (x,)):
            return x
    return call("negate", expression)

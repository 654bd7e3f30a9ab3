"""The expression of an entry or a derived parameter, and the one way to walk it."""

import functools
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal, TypeVar

# Users write the first eight. The others stand for spellings that would lose digits:
# expm1(x) is exp(x) - 1, log1p(x) is log(1 + x), and any_of(p, n) is 1 - (1 - p)**n.
# mean_failure(x) is 1 - (1 - exp(-x))/x, and only `reshaped` expressions hold it.
# or_zero(x, noise) is x, or 0 if it is within that of 0. Only functions' entries hold it.
Operation = Literal[
    "add",
    "subtract",
    "multiply",
    "divide",
    "negate",
    "power",
    "exp",
    "log",
    "expm1",
    "log1p",
    "any_of",
    "mean_failure",
    "or_zero",
]


@dataclass(frozen=True)
class Constant:
    """A number that is not negative."""

    value: Decimal
    size = depth = 1


@dataclass(frozen=True)
class Name:
    name: str
    size = depth = 1


@dataclass(frozen=True)
class Call:
    operation: Operation
    operands: tuple["Expression", ...]
    # Its numbers, names and operations, counting a shared part each time.
    size: int = field(init=False, compare=False, repr=False)
    depth: int = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "size", 1 + sum(x.size for x in self.operands))
        object.__setattr__(self, "depth", 1 + max(x.depth for x in self.operands))

    def __deepcopy__(self, memo: object) -> "Call":
        # It is immutable, and copying a deep one would pass the recursion limit.
        return self


Expression = Constant | Name | Call
T = TypeVar("T")

ZERO = Constant(Decimal(0))
ONE = Constant(Decimal(1))


def call(operation: Operation, *operands: Expression) -> Call:
    return Call(operation, operands)


def multiplied(factors: Sequence[Expression]) -> Expression:
    return functools.reduce(functools.partial(call, "multiply"), factors or [ONE])


def raised(base: Expression, exponent: int) -> Expression:
    return base if exponent == 1 else call("power", base, Constant(Decimal(exponent)))


def fold(
    expression: Expression,
    constant: Callable[[Decimal], T],
    name: Callable[[str], T],
    operation: Callable[[Operation, list[T]], T],
) -> T:
    """Combine results from the leaves up."""
    if isinstance(expression, Constant):
        return constant(expression.value)
    if isinstance(expression, Name):
        return name(expression.name)
    results = [fold(part, constant, name, operation) for part in expression.operands]
    return operation(expression.operation, results)


def names_in(expression: Expression) -> tuple[str, ...]:
    """The parameters that an expression names, sorted."""
    names: set[str] = set()
    fold(expression, lambda value: None, names.add, lambda operation, parts: None)
    return tuple(sorted(names))


def has_operation(expression: Expression, operations: Container[Operation]) -> bool:
    if not isinstance(expression, Call):
        return False
    inside = (has_operation(operand, operations) for operand in expression.operands)
    return expression.operation in operations or any(inside)


def rebuilt(
    expression: Expression, build: Callable[[Operation, list[Expression]], Expression]
) -> Expression:
    """With each operation built anew from its operands, from the leaves up."""
    return fold(expression, Constant, Name, build)


def substituted(expression: Expression, names: Mapping[str, Expression]) -> Expression:
    return fold(
        expression,
        Constant,
        lambda name: names.get(name, Name(name)),
        lambda operation, operands: call(operation, *operands),
    )

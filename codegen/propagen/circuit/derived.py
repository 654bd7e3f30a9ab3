"""The values that a function works out before its tables, and the care that each needs."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from propagen.expressions.cancellation import may_cancel, signed_names
from propagen.expressions.computation import Computation, is_polynomial
from propagen.expressions.shapes import reshaped
from propagen.expressions.tree import (
    Constant,
    Expression,
    Name,
    Operation,
    call,
    has_operation,
    names_in,
    rebuilt,
)
from propagen.network.parts import Parameter

_LEAST_FLOAT = Decimal("1e-300")


class Derived(NamedTuple):
    expression: Expression
    # Plain floats will not do for it.
    cancels: bool
    at_defaults: float | None
    # It counts as 0 where its error bound reaches 0.
    may_be_zero: bool = False


def derived_value(
    expression: Expression, parameters: Mapping[str, Parameter]
) -> Derived:
    """Of an `accurate` expression, in parameters that are not derived."""
    signed, shaped = signed_names(parameters), reshaped(expression)

    def without_complement(
        operation: Operation, operands: list[Expression]
    ) -> Expression:
        """`1 - p` loses only what the argument p has lost, and so counts as p does."""
        match operation, operands:
            case "subtract", [Constant(1), Name(name)] if parameters[name].high <= 1:
                return Name(name)
        return call(operation, *operands)

    for form in expression, shaped:
        if has_operation(form, ["mean_failure"]):
            continue
        if not may_cancel(form, signed):
            return Derived(form, False, None)
        if not may_cancel(rebuilt(form, without_complement), signed):
            return Derived(form, False, stated_value(expression, parameters))
    return Derived(expression, True, stated_value(expression, parameters))


def stated_value(
    expression: Expression, parameters: Mapping[str, Parameter]
) -> float | None:
    """Its value at the defaults, if floats may miss that."""
    defaults = [parameters[name].value for name in names_in(expression)]
    if not defaults or None in defaults:
        return None
    point = dict(zip(names_in(expression), map(Fraction, defaults)))
    # Floats hold numbers such as 0 and 1 exactly, and their differences too.
    if set(point.values()) <= {0, 1} and is_polynomial(expression):
        return None
    computation = Computation(expression)
    if computation.floats_suffice(point):
        return None
    exact = computation.precise(point)
    # Stating 0 for it would hide the underflow from a rerun.
    return None if 0 < abs(exact) < _LEAST_FLOAT else float(exact)

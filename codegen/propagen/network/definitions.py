"""Gives each derived parameter its definition, its default and its range."""

import dataclasses
import decimal
import graphlib
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from propagen import limits
from propagen.errors import InputError
from propagen.expressions.accuracy import accurate
from propagen.expressions.computation import Computation
from propagen.expressions.entries import EXACT_SUMS
from propagen.expressions.intervals import enclose
from propagen.expressions.monotonic import Enclosure
from propagen.expressions.parsing import check_depth
from propagen.expressions.tree import Expression, names_in, substituted
from propagen.network.parts import Parameter
from propagen.runtime import unknown_name

_LARGEST = Decimal("1e308")
_DIGITS = 20


def with_definitions(parameters: Mapping[str, Parameter]) -> dict[str, Parameter]:
    """The same parameters, whose formulas are parsed, with all that follows from them."""
    result = dict(parameters)
    written_out: dict[str, Expression] = {}
    for name in _in_order(parameters):
        parameter = parameters[name]
        try:
            for used in names_in(parameter.formula):
                if used not in parameters:
                    raise InputError(unknown_name("parameter", used, parameters))
            written_out[name] = substituted(parameter.formula, written_out)
            _check_size(written_out[name])
            result[name] = _defined(parameter, accurate(written_out[name]), parameters)
        except InputError as error:
            cause = f"parameter {name!r}: {error.cause}"
            raise InputError(cause, parameter.place) from None
    return result


def precise_value(definition: Expression, values: Mapping[str, Any]) -> Decimal:
    """The value at a point, such that it and one minus it are right to 18 digits."""
    point = {name: Fraction(values[name]) for name in names_in(definition)}
    try:
        value = Computation(definition).short(point)
    except InputError:
        # Intervals name the cause, if it is not the size.
        enclose(definition, {name: (one, one) for name, one in point.items()})
        raise InputError("it is too large") from None
    return _shortened(value, decimal.ROUND_HALF_EVEN)


def _in_order(parameters: Mapping[str, Parameter]) -> list[str]:
    """The derived parameters, each after those that it names."""
    uses = {name: names_in(p.formula) for name, p in parameters.items() if p.formula}
    try:
        return [n for n in graphlib.TopologicalSorter(uses).static_order() if n in uses]
    except graphlib.CycleError as error:
        cycle = error.args[1]
        cause = f"the formulas form a cycle: {' -> '.join(cycle)}"
        raise InputError(cause, parameters[cycle[0]].place) from None


def _check_size(written_out: Expression) -> None:
    check_depth(written_out)
    if written_out.size > limits.MAX_FORMULA_SIZE:
        raise InputError(
            f"a formula may have at most {limits.MAX_FORMULA_SIZE:,} numbers, names "
            "and operations, with those of the formulas that it names"
        )


def _defined(
    parameter: Parameter, definition: Expression, parameters: Mapping[str, Parameter]
) -> Parameter:
    used = [parameters[name] for name in names_in(definition)]
    defaults = {p.name: p.value for p in used}
    try:
        value = (
            None if None in defaults.values() else precise_value(definition, defaults)
        )
    except InputError as error:
        raise InputError(f"at the default values, {error.cause}") from None
    try:
        low, high = Enclosure(definition).over({p.name: p.range for p in used})
    except InputError as error:
        raise InputError(f"throughout the parameters' ranges, {error.cause}") from None
    low = _shortened(low, decimal.ROUND_FLOOR)
    high = _shortened(high, decimal.ROUND_CEILING)
    return dataclasses.replace(
        parameter, value=value, range=(low, high), definition=definition
    )


def _shortened(number: Decimal, rounding: str) -> Decimal:
    """Finite, and with no more digits than it and one minus it need."""
    number = max(_LARGEST.copy_negate(), min(number, _LARGEST))
    number = decimal.Context(400, rounding, Emin=-400, traps=[]).plus(number)
    nines = max(-EXACT_SUMS.subtract(1, number).adjusted() - 1, 0)
    context = decimal.Context(_DIGITS + nines, rounding)
    return context.normalize(number) if number else Decimal(0)

"""Derived parameters in formulas, where they are symbols until they are known exactly."""

from collections.abc import Mapping
from fractions import Fraction

from propagen.errors import InputError
from propagen.expressions.intervals import enclose
from propagen.network.computing import hidden_constant
from propagen.network.model import Network
from propagen.runtime import Formula

_MOST_TERMS = 200


def with_derived(
    network: Network, values: Mapping[str, Fraction]
) -> dict[str, Fraction]:
    """The values, and those that follow from them as finite decimals."""
    found = dict(values)
    for name, parameter in network.parameters.items():
        if not parameter.definition or not values.keys() >= {*parameter.underlying}:
            continue
        point = {n: (values[n], values[n]) for n in parameter.underlying}
        try:
            low, high = enclose(parameter.definition, point)
        except InputError as error:
            raise InputError(f"parameter {name!r}: {error.cause}") from None
        if low == high:
            found[name] = Fraction(low)
    return found


def with_plain_denominator(
    formula: Formula, network: Network, values: Mapping[str, Fraction]
) -> Formula:
    """Rows that sum to 1 only through definitions leave a number in disguise there."""
    bottom = formula.denominator
    is_known = network.parameters.keys() >= {*bottom.parameters}
    if not is_known or bottom.term_count > _MOST_TERMS:
        return formula
    number = hidden_constant(bottom, network.parameters, values)
    return formula.numerator / number if number else formula

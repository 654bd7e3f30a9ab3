"""Derived parameters in formulas, where they are symbols until they are known exactly."""

from collections.abc import Mapping
from fractions import Fraction

from propagen.errors import InputError
from propagen.expressions.intervals import enclose
from propagen.network.model import Network


def with_derived(
    network: Network, values: Mapping[str, Fraction], exactly: bool = True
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

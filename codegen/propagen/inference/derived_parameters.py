"""Derived parameters in formulas, where they are symbols like any other."""

from collections.abc import Mapping
from fractions import Fraction

from propagen.errors import InputError
from propagen.expressions.intervals import enclose
from propagen.network.definitions import precise_value
from propagen.network.model import Network
from propagen.network.parts import Parameter


def without_definitions(network: Network, values: object = None) -> Network:
    """Each derived parameter becomes an ordinary one, with its range and no default."""
    plain = {
        name: Parameter(name, None, one.range) if one.formula else one
        for name, one in network.parameters.items()
    }
    # Rows are not checked again, since some sum to 1 only through the definitions.
    return network._with_parameters(plain)


def with_derived(
    network: Network, values: Mapping[str, Fraction], exactly: bool = False
) -> dict[str, Fraction]:
    """The values, and those that follow from them: to 20 digits, or only if exact."""
    found = dict(values)
    for name, parameter in network.parameters.items():
        if not parameter.definition or not values.keys() >= {*parameter.underlying}:
            continue
        try:
            point = {n: (values[n], values[n]) for n in parameter.underlying}
            low, high = enclose(parameter.definition, point)
            if low == high:
                found[name] = Fraction(low)
            elif not exactly:
                found[name] = Fraction(precise_value(parameter.definition, values))
        except InputError as error:
            raise InputError(f"parameter {name!r}: {error.cause}") from None
    return found

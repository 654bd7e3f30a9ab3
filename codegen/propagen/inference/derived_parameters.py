"""Derived parameters, which answers are computed with as if they were ordinary ones."""

import dataclasses
from collections.abc import Mapping
from fractions import Fraction

from propagen.errors import InputError
from propagen.expressions.entries import Entry, Row, readable_text, to_entry
from propagen.expressions.intervals import enclose
from propagen.network.cancelling import cancels, entry_value
from propagen.network.definitions import precise_value
from propagen.network.model import Network
from propagen.network.parts import Parameter, Variable, map_rows
from propagen.runtime import Formula


def without_definitions(network: Network, values: Mapping[str, Fraction]) -> Network:
    """Each derived parameter becomes an ordinary one, with its range.

    Its value is rounded, so a row in which such values cancel becomes numbers.
    """
    declared = network.parameters.values()
    if not any(parameter.formula for parameter in declared):
        return network
    plain = [
        Parameter(p.name, None if p.formula else p.value, p.range) for p in declared
    ]
    variables = [_settled(one, network, values) for one in network.variables.values()]
    return Network(variables, plain, network.name, normalize=True)


def _settled(
    variable: Variable, network: Network, values: Mapping[str, Fraction]
) -> Variable:
    parameters = network.parameters

    def number(entry: Entry) -> Entry:
        if not isinstance(entry, Formula):
            return entry
        if (value := entry_value(entry, parameters, values)) < 0:
            raise InputError(
                f"the entry {readable_text(entry)} of {variable.name} "
                "is negative at these values"
            )
        return to_entry(value)

    def settled(row: Row) -> Row:
        formulas = [entry for entry in row if isinstance(entry, Formula)]
        is_known = all(values.keys() >= {*entry.parameters} for entry in formulas)
        if is_known and any(cancels(entry, parameters) for entry in formulas):
            return tuple(map(number, row))
        return row

    if not variable.parameters:
        return variable
    return dataclasses.replace(variable, rows=tuple(map_rows(settled, variable.rows)))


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

"""A network's variables as other tools take them: in order, as tables, as numbers."""

import dataclasses
import decimal
import functools
import graphlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction

from propagen.errors import InputError
from propagen.expressions.entries import (
    EXACT_SUMS,
    Entry,
    Number,
    Row,
    to_entry,
    written_text,
)
from propagen.network.computing import rational_value
from propagen.network.gates import GateVariable
from propagen.network.model import Network
from propagen.network.parts import (
    Labels,
    T,
    UtilityTable,
    Variable,
    batched,
    map_rows,
    probabilities,
)
from propagen.network.rows import ROUNDING
from propagen.notes import note
from propagen.runtime import Formula

# As many digits as tell any two doubles apart.
_DOUBLE = decimal.Context(prec=17)


def generations(variables: Iterable[Variable]) -> list[list[Variable]]:
    """The roots, then those with only roots for parents, and so on, each by name."""
    by_name = {variable.name: variable for variable in variables}
    sorter = graphlib.TopologicalSorter({n: v.predecessors for n, v in by_name.items()})
    sorter.prepare()
    result = []
    while ready := sorter.get_ready():
        result.append([by_name[name] for name in sorted(ready)])
        sorter.done(*ready)
    return result


def numeric_variables(
    network: Network, keeps_gate: Callable[[GateVariable], bool] = lambda gate: False
) -> list[Variable]:
    """Parents first, with only decimals, and with other gates as their tables."""
    values = values_used(network)

    def numbers(row: Row) -> Row:
        return _decimal_row(tuple(_at_values(entry, network, values) for entry in row))

    variables = []
    for generation in generations(network.variables.values()):
        for variable in generation:
            variable = with_rows(variable, numbers)
            if isinstance(variable, GateVariable) and not keeps_gate(variable):
                variable = variable.expanded()
            variables.append(with_rows(variable, _decimal_row))
    _note_undefined_rows(variables)
    return variables


def numeric_utilities(network: Network) -> list[UtilityTable]:
    values = values_used(network)

    def number(entry: Entry) -> Entry:
        value = _at_values(entry, network, values)
        return _decimal(value) if isinstance(value, Fraction) else value

    return [
        dataclasses.replace(utility, entries=tuple(map(number, utility.entries)))
        for utility in network.utilities.values()
    ]


def with_whole_utilities(network: Network) -> Network:
    """With all its utilities or none, since a part would pass for the whole."""
    if not network.left_out_utilities:
        return network
    missing = next(iter(network.left_out_utilities))
    note(f"all utilities are left out, since they are not complete without {missing!r}")
    return network.without_utilities()


def values_used(network: Network) -> dict[str, Number]:
    """The defaults of the parameters in the tables, and of those that they come from."""
    names = {name for v in network.variables.values() for name in v.parameters}
    names.update(name for u in network.utilities.values() for name in u.parameters)
    underlying = _underlying(names, network)
    missing = sorted(n for n in underlying if network.parameters[n].value is None)
    if missing:
        raise InputError(
            f"only numbers can be written here, and {', '.join(missing[:10])} "
            f"{'has' if len(missing) == 1 else 'have'} no value; "
            "use --set NAME=VALUE (network.with_values)"
        )
    return {name: network.parameters[name].value for name in sorted(names | underlying)}


def with_rows(variable: Variable, change: Callable[[Row], Row]) -> Variable:
    return dataclasses.replace(variable, rows=tuple(map_rows(change, variable.rows)))


def rescaled(row: Row) -> Row:
    """Its own digits, unless they miss a sum of 1 by more than rounding."""
    decimals = [entry for entry in row if isinstance(entry, Decimal)]
    if len(decimals) == len(row):
        gap = functools.reduce(EXACT_SUMS.add, decimals, Decimal(-1))
        if gap.copy_abs() <= ROUNDING:
            return row
    return tuple(map(to_entry, probabilities(row)))


def utility_rows(utility: UtilityTable) -> list[Row]:
    """A row for each combination of all its parents but the last."""
    width = len(utility.parent_states[-1]) if utility.parents else 1
    return list(batched(utility.entries, width))


def first_parent_fastest(rows: Sequence[T], parent_states: Sequence[Labels]) -> list[T]:
    """A table's rows in pyAgrum's order."""
    positions = [0]
    stride = len(rows)
    for states in parent_states:
        stride //= len(states)
        positions = [at + k * stride for k in range(len(states)) for at in positions]
    return [rows[at] for at in positions]


def row_text(row: Row, separator: str = " ") -> str:
    return separator.join(map(written_text, row))


def _at_values(entry: Entry, network: Network, values: Mapping[str, Number]) -> Entry:
    if not isinstance(entry, Formula):
        return entry
    point = {
        name: Fraction(values[name]) for name in _underlying(entry.parameters, network)
    }
    return _decimal(rational_value(entry, network.parameters, point))


def _underlying(names: Iterable[str], network: Network) -> set[str]:
    return {u for name in names for u in network.parameters[name].underlying}


def _decimal_row(row: Row) -> Row:
    return tuple(_decimal(e) if isinstance(e, Fraction) else e for e in rescaled(row))


def _decimal(number: Fraction) -> Decimal:
    return _DOUBLE.divide(number.numerator, number.denominator)


def _note_undefined_rows(variables: Iterable[Variable]) -> None:
    names = [v.row_name(labels) for v in variables for labels in sorted(v.undefined)]
    if names:
        more = f", as are {len(names) - 1:,} more rows" if len(names) > 1 else ""
        note(f"{names[0]} is undefined and cannot be reached; it is made uniform{more}")

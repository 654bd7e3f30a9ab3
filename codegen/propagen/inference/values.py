"""The values of parameters: those given, and the defaults."""

import keyword
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from propagen.errors import InputError
from propagen.expressions.entries import to_number
from propagen.network.model import Network
from propagen.runtime import unknown_name

ExactValues = Mapping[str, Fraction]


def checked_values(
    values: Mapping[str, Any] | None, network: Network, symbols: Iterable[str] = ()
) -> dict[str, Fraction]:
    """Each is for one of the network's underlying parameters, or for a symbol."""
    known = {*network.parameters, *symbols}
    checked = {}
    for given, value in (values or {}).items():
        name = given
        # Formulas spell `lambda` as `lambda_`.
        if given not in known and keyword.iskeyword(given.removesuffix("_")):
            name = given.removesuffix("_")
        if name not in known:
            raise InputError(unknown_name("parameter", given, sorted(known)))
        parameter = network.parameters.get(name)
        if parameter and parameter.formula:
            others = " or ".join(parameter.underlying) or "its formula"
            raise InputError(f"parameter {name!r} is derived; change {others} instead")
        checked[name] = Fraction(to_number(value, f"the value of {name}"))
    return checked


def defaults(network: Network) -> dict[str, Fraction]:
    """Those of the underlying parameters that have one."""
    return {
        name: Fraction(parameter.value)
        for name, parameter in network.parameters.items()
        if parameter.value is not None and not parameter.formula
    }


def with_defaults(
    network: Network, settings: ExactValues, needed: Iterable[str] = ()
) -> dict[str, Fraction]:
    """The settings, and the other defaults. Each of `needed` must be among them."""
    values = defaults(network) | dict(settings)
    missing = sorted(set(needed) - values.keys())
    if missing:
        raise InputError(
            f"no value for parameter {', '.join(missing)}; "
            f"give one with --set {missing[0]}=VALUE (parameters=)"
        )
    return dict(sorted(values.items()))


def without_values(network: Network, values: Mapping[str, Fraction]) -> list[str]:
    """The parameters in the tables that have neither a value nor a default."""
    used = {name for table in network.variables.values() for name in table.parameters}
    return sorted(
        n for n in used - values.keys() if network.parameters[n].value is None
    )

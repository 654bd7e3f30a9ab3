"""Evidence as text: `W=rain|snow`, `W!=sun`, `W=sun:0.1|rain:0.8|snow:1` and `Age=25`.

Names and states may hold these marks themselves, so a label that matches always wins.
"""

import contextlib
import functools
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from propagen.errors import InputError
from propagen.evidence.findings import (
    Finding,
    add_finding,
    checked_evidence,
    one_of,
    only_states,
    state_for,
    state_named,
    variable_named,
    weighed,
)
from propagen.expressions.entries import Number, to_number
from propagen.network.model import Network
from propagen.network.parts import Variable
from propagen.network.references import items_in, splits

# Variables and their states, or texts such as `X=x, Y=y`.
GivenFindings = Mapping[str, object] | Iterable[str]


class _Way(NamedTuple):
    """One way to cut a finding at an equals sign."""

    name: str
    value: str
    read: Callable[[str, Variable], Finding]


def add_text(findings: dict[str, Finding], network: Network, text: str) -> None:
    """The text holds one finding, or several with commas between them."""
    for variable, finding in items_in(text, ",", functools.partial(_finding, network)):
        add_finding(findings, variable, finding)


def given_states(
    network: Network, given: GivenFindings | None, option: str
) -> dict[str, str]:
    """One state for each variable, from a mapping or from texts."""
    findings: dict[str, Finding] = {}
    try:
        if given is None or hasattr(given, "items"):
            findings = checked_evidence(network, given)
        else:
            for text in [given] if isinstance(given, str) else given:
                add_text(findings, network, text)
        return only_states(findings, "it")
    except ValueError as error:
        raise InputError(f"{option}: {error}") from None


def read_value(text: str, variable: Variable) -> Finding:
    """What follows `W=`. In a cell, `!=sun` stands for `W!=sun`."""
    with contextlib.suppress(ValueError):
        return state_for(variable, text)
    if text.startswith("!="):
        return _none_of(text.removeprefix("!="), variable)
    try:
        return one_of(
            variable, items_in(text, "|", lambda one: state_for(variable, one))
        )
    except ValueError:
        if not _starts_with_weight(text, variable):
            raise
    return weighed(variable, items_in(text, "|", lambda one: _weight(one, variable)))


def _finding(network: Network, text: str) -> tuple[Variable, Finding]:
    ways = []
    for name, value in splits(text, "="):
        ways.append(_Way(name, value, read_value))
        if name.endswith("!"):
            ways.append(_Way(name.removesuffix("!").strip(), value, _none_of))
    if not ways:
        raise InputError(f"expected VARIABLE=STATE, not {text!r}")
    likeliest = ways[1] if ways[0].name.endswith("!") else ways[0]
    errors = []
    for way in [way for way in ways if way.name in network.variables] or [likeliest]:
        try:
            variable = variable_named(network, way.name)
            return variable, way.read(way.value, variable)
        except ValueError as error:
            errors.append(error)
    raise errors[0]


def _none_of(text: str, variable: Variable) -> Finding:
    # No reading: that the age is not 25 rules out no interval.
    excluded = items_in(text, "|", lambda one: state_named(variable, one))
    return one_of(variable, set(variable.states).difference(excluded))


def _starts_with_weight(text: str, variable: Variable) -> bool:
    for label, _ in splits(text, ":"):
        with contextlib.suppress(ValueError):
            return bool(state_named(variable, label))
    return False


def _weight(text: str, variable: Variable) -> tuple[str, Number]:
    # States may hold colons, and weights cannot.
    label, colon, weight = text.rpartition(":")
    if not colon:
        raise InputError(f"expected STATE:WEIGHT, not {text!r}")
    state = state_named(variable, label)
    return state, to_number(weight.strip(), f"the weight of {variable.name}={state}")

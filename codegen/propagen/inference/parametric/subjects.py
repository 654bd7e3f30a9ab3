"""Which tables a setting such as `P(pump_* | *)=10%` is for."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from propagen.errors import InputError
from propagen.network.choosing import matching_names
from propagen.network.model import Network
from propagen.network.parts import Variable
from propagen.network.references import parse_entry
from propagen.runtime import Formula

Setting = TypeVar("Setting")
Subject = TypeVar("Subject")

# `P(X | *)`, or `P(X)`.
_TABLE = re.compile(r"\s*[Pp]\s*\(\s*(.*?)\s*(\|\s*\*\s*)?\)\s*", re.DOTALL)


def chosen_tables(network: Network, texts: Iterable[str]) -> list[str]:
    """Each text is `X`, `P(X | *)`, or either of them with a pattern in place of X.

    A pattern passes over the tables that have no numbers to move. A name is refused.
    """
    found = (name for text in texts for name in _tables(network, text))
    return list(dict.fromkeys(found))


def by_table(network: Network, settings: Mapping[str, Setting]) -> dict[str, Setting]:
    return by_subject(settings, lambda text: _tables(network, text))


def by_subject(
    settings: Mapping[str, Setting], subjects: Callable[[str], Iterable[Subject]]
) -> dict[Subject, Setting]:
    """The setting of each subject. A name overrides a pattern, and both override `*`."""
    everything: dict[Subject, Setting] = {}
    by_pattern: dict[Subject, Setting] = {}
    by_name: dict[Subject, Setting] = {}
    for text, setting in settings.items():
        found = by_pattern if is_pattern(text) else by_name
        if name_in(text) == "*":
            found = everything
        for subject in subjects(text):
            if found.setdefault(subject, setting) != setting:
                raise InputError(f"{subject} is given twice")
    return everything | by_pattern | by_name


def name_in(text: str) -> str:
    """The name or the pattern, without any `P( | *)` around it."""
    table = _TABLE.fullmatch(text)
    return table[1] if table else text.strip()


def is_pattern(text: str) -> bool:
    name = name_in(text)
    return "*" in name and "|" not in name


def _tables(network: Network, text: str) -> list[str]:
    variables = network.variables
    if text in variables:
        names = [text]
    elif _TABLE.fullmatch(text) and not is_pattern(text):
        names = [_named_table(network, text)]
    else:
        names = matching_names([name_in(text)], list(variables))
    obstacles = {name: _obstacle(variables[name]) for name in names}
    movable = [name for name in names if not obstacles[name]]
    if is_pattern(text) and (movable or name_in(text) == "*"):
        return movable
    if refusals := list(filter(None, obstacles.values())):
        raise InputError(refusals[0])
    return names


def _named_table(network: Network, text: str) -> str:
    variable, entry = parse_entry(text, network.variables)
    if entry is not None:
        raise InputError(
            f"{text} is one entry; name a table, as in P({variable.name} | *), "
            "or make the entry a parameter with --param (Network.with_parameter)"
        )
    return variable.name


def _obstacle(variable: Variable) -> str | None:
    """Why none of a table's numbers can move, if none can."""
    if variable.is_decision or getattr(variable, "at_least", None):
        return f"{variable.name} has no probabilities that could move"
    if all(any(isinstance(e, Formula) for e in row) for row in variable.rows):
        return (
            f"every row of {variable.name} has parameters, which decide its entries; "
            "give those a range with --range NAME=LOW:HIGH (Network.with_range)"
        )
    return None

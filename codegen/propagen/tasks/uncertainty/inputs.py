"""What is drawn: the parameters, events and tables that the distributions are for."""

import functools
from collections.abc import Mapping
from typing import NamedTuple

from propagen.errors import InputError
from propagen.inference.parametric.held import held_names
from propagen.inference.parametric.subjects import (
    by_subject,
    by_table,
    is_pattern,
    name_in,
)
from propagen.inference.values import ExactValues, checked_values
from propagen.network.choosing import matching_names
from propagen.network.model import Network
from propagen.network.parts import Variable, probabilities
from propagen.tasks.uncertainty.distributions import InputDistribution


class DrawnInputs(NamedTuple):
    parameters: dict[str, InputDistribution]
    # Roots with two states and no parameters. It is the rarer state's that is drawn.
    events: dict[str, InputDistribution]
    tables: dict[str, InputDistribution]
    # Those that were given by name, as results spell them.
    named: list[str]


class _DrawnInput(NamedTuple):
    name: str
    is_parameter: bool

    def __str__(self) -> str:
        return self.name if self.is_parameter else table_label(self.name)


def table_label(name: str) -> str:
    return f"P({name} | *)"


def rarer_state(event: Variable) -> int:
    first, second = probabilities(event.rows[0])
    return 0 if float(first) <= float(second) else 1


def chosen_inputs(
    network: Network, given: Mapping[str, InputDistribution], settings: ExactValues
) -> DrawnInputs:
    of_tables = {text: d for text, d in given.items() if d.family == "dirichlet"}
    for text in of_tables:
        if text in network.parameters and text not in network.variables:
            raise InputError(f"{text}: a Dirichlet is for a table, such as P(X | *)")
    others = {text: d for text, d in given.items() if text not in of_tables}
    subjects = functools.partial(_subjects, network, settings)
    inputs = DrawnInputs({}, {}, by_table(network, of_tables), [])
    for subject, distribution in by_subject(others, subjects).items():
        found = inputs.parameters if subject.is_parameter else inputs.events
        found[subject.name] = _centred(distribution, subject, network)
    for text in given:
        if is_pattern(text):
            continue
        if text in others:
            inputs.named.extend(map(str, subjects(text)))
            continue
        for name in by_table(network, {text: None}):
            inputs.named.append(table_label(name))
            inputs.events.pop(name, None)
    for name in inputs.events:
        inputs.tables.pop(name, None)
    return inputs


def _subjects(network: Network, settings: ExactValues, text: str) -> list[_DrawnInput]:
    if is_pattern(text):
        return _matching(network, settings, text)
    if text.isidentifier() and (
        text in network.parameters or text not in network.variables
    ):
        (name,) = checked_values({text: 0}, network)
        if name in settings:
            raise InputError(f"{name} has both a value and a distribution")
        return [_DrawnInput(name, True)]
    names = list(by_table(network, {text: None}))
    if not all(_is_event(network.variables[name]) for name in names):
        raise InputError(
            f"{text}: the rows of a table take dirichlet(SAMPLE_SIZE), unless it has "
            "two states, no parents, and a probability that is neither 0 nor 1"
        )
    return [_DrawnInput(name, False) for name in names]


def _matching(network: Network, settings: ExactValues, text: str) -> list[_DrawnInput]:
    """The events and, unless the text is `P(... | *)`, the parameters that are not held."""
    found = [
        _DrawnInput(n, False) for n, v in network.variables.items() if _is_event(v)
    ]
    if name_in(text) == text.strip():
        names = [name for name, p in network.parameters.items() if not p.formula]
        held = set(held_names(network, names, settings))
        found += [_DrawnInput(name, True) for name in names if name not in held]
    try:
        chosen = set(matching_names([name_in(text)], [one.name for one in found]))
    except ValueError:
        raise InputError(
            f"{text} matches no parameter that may move, and no root with two states; "
            "other tables take dirichlet(SAMPLE_SIZE)"
        ) from None
    return [subject for subject in found if subject.name in chosen]


def _is_event(variable: Variable) -> bool:
    if variable.parents or variable.parameters or variable.is_decision:
        return False
    return len(variable.states) == 2 and all(variable.rows[0])


def _centred(
    distribution: InputDistribution, subject: _DrawnInput, network: Network
) -> InputDistribution:
    """With the subject's own value as the median, if a lognormal gives none."""
    if not distribution.lacks_median:
        return distribution
    if subject.is_parameter:
        median = float(network.parameters[subject.name].value or 0)
    else:
        event = network.variables[subject.name]
        median = float(probabilities(event.rows[0])[rarer_state(event)])
    if median <= 0:
        raise InputError(
            f"{subject} has no value above 0 to centre a lognormal on; "
            "give it lognormal(MEDIAN, ERROR_FACTOR)"
        )
    return distribution._replace(arguments=(median, *distribution.arguments))

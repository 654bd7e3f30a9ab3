"""What is known of a variable: its state, or a weight for each of its states."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from propagen.errors import InputError
from propagen.expressions.entries import to_entry, written_text
from propagen.network.model import Network
from propagen.network.parts import Variable
from propagen.network.readings import reader_of
from propagen.runtime import (
    guarding_state,
    match_label,
    read_finding,
    read_weights,
    unchanged,
)

# What pandas.read_csv turns into NaN unless it is told otherwise.
_READ_AS_MISSING = {
    *("#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND"),
    *("1.#QNAN", "<NA>", "N/A", "NA", "NULL", "NaN", "None", "n/a", "nan", "null"),
}


class Weights(Mapping[str, Fraction]):
    """A likelihood that says more than one state does. Modules take it as evidence.

    Its text is as `-e` reads it: `rain|snow`, or `sun:0.1|rain:0.8|snow:1`.
    """

    def __init__(self, weights: Mapping[str, Fraction]) -> None:
        self._weights = dict(weights)
        self.allowed = [state for state, weight in weights.items() if weight]
        # Whether it says only that the state is one of those allowed.
        self.is_list = {0, 1}.issuperset(weights.values())
        pairs = (f"{state}:{written_text(to_entry(w))}" for state, w in weights.items())
        self._text = "|".join(self.allowed if self.is_list else pairs)

    def __getitem__(self, state: str) -> Fraction:
        return self._weights[state]

    def __iter__(self) -> Iterator[str]:
        return iter(self._weights)

    def __len__(self) -> int:
        return len(self._weights)

    def __hash__(self) -> int:
        return hash(self._text)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Weights({self._weights!r})"


Finding = str | Weights
Evidence = Mapping[str, Finding]


def checked_evidence(network: Network, evidence: Any) -> dict[str, Finding]:
    """Evidence in any form that a module takes, in the network's own spelling."""
    if evidence is not None and not hasattr(evidence, "items"):
        raise InputError(f"evidence must map names to values, not be {evidence!r}")
    findings: dict[str, Finding] = {}
    for given, value in () if evidence is None else evidence.items():
        variable = variable_named(network, given)
        found: dict[str, Finding] = {}
        add_value(found, variable, value)
        if found and variable.name in findings:
            raise InputError(f"the evidence names {variable.name} twice")
        findings |= found
    return findings


def add_value(findings: dict[str, Finding], variable: Variable, value: object) -> None:
    reader, name = reader_of(variable), variable.name
    translate: Callable[[object], object] = reader.read if reader else unchanged
    if state := null_state(variable):
        translate = guarding_state(name, state, translate)
    with _as_input_error():
        found = read_finding(name, variable.states, value, translate)
    if isinstance(found, list):
        add_finding(findings, variable, _from_weights(variable, found))
    elif found is not None:
        add_finding(findings, variable, variable.states[found])


def checked_states(network: Network, evidence: Any, role: str) -> dict[str, str]:
    """For a role, such as that of a lottery's outcome, that takes one state each."""
    return only_states(checked_evidence(network, evidence), role)


def only_states(evidence: Evidence, role: str) -> dict[str, str]:
    states = {}
    for name, finding in evidence.items():
        if isinstance(finding, Weights) and len(finding.allowed) > 1:
            raise InputError(f"{role} takes one state of {name}, not {finding}")
        states[name] = finding if isinstance(finding, str) else finding.allowed[0]
    return states


def variable_named(network: Network, name: object) -> Variable:
    if isinstance(name, str) and name in network.variables:
        return network.variables[name]
    names = list(network.variables)
    return network.variables[names[match_label(name, names, "variable")]]


def state_named(variable: Variable, label: object) -> str:
    states = variable.states
    return states[match_label(label, states, "state", variable.name)]


def state_for(variable: Variable, value: object) -> str:
    """The state that a label names, or that holds a reading."""
    reader = reader_of(variable)
    return state_named(variable, reader.read(value) if reader else value)


def one_of(variable: Variable, states: Iterable[str]) -> Finding:
    allowed = set(states)
    return weighed(variable, [(s, s in allowed) for s in variable.states])


def weighed(variable: Variable, pairs: Iterable[tuple[object, object]]) -> Finding:
    """From a weight for each state. If one state is left, with the weight 1, it is that."""
    return _from_weights(variable, checked_weights(variable, pairs).values())


def checked_weights(
    variable: Variable, pairs: Iterable[tuple[object, object]]
) -> dict[str, Fraction]:
    with _as_input_error():
        weights = read_weights(variable.name, variable.states, pairs)
    return dict(zip(variable.states, weights))


def _from_weights(variable: Variable, weights: Iterable[Fraction]) -> Finding:
    name, found = variable.name, Weights(dict(zip(variable.states, weights)))
    if not found.allowed:
        raise InputError(f"this rules out every state of {name}")
    # Another weight than 1 still counts in the probability of the evidence.
    if len(found.allowed) == 1 and found.is_list:
        return found.allowed[0]
    if variable.is_decision:
        raise InputError(f"{name} is a decision, so it takes one state")
    return found


def add_finding(findings: dict[str, Finding], variable: Variable, new: Finding) -> None:
    """Two findings on one variable narrow each other: `W!=sun` and `W!=rain`."""
    old = findings.setdefault(variable.name, new)
    if old == new:
        return
    product = {s: weight_of(old, s) * weight_of(new, s) for s in variable.states}
    are_likelihoods = all(isinstance(f, Weights) and not f.is_list for f in (old, new))
    if are_likelihoods or not any(product.values()):
        raise InputError(f"{variable.name} is already observed as {old}")
    findings[variable.name] = weighed(variable, product.items())


def weight_of(finding: Finding, state: str) -> Fraction:
    return Fraction(finding == state) if isinstance(finding, str) else finding[state]


def known_states(evidence: Evidence) -> dict[str, str]:
    return {name: one for name, one in evidence.items() if isinstance(one, str)}


def likelihoods_in(evidence: Evidence) -> dict[str, Weights]:
    return {name: one for name, one in evidence.items() if isinstance(one, Weights)}


def as_plain_data(evidence: Evidence) -> dict[str, str | list[str] | dict[str, float]]:
    """For JSON, in the forms that the library takes."""
    plain: dict[str, str | list[str] | dict[str, float]] = {}
    for name, one in evidence.items():
        if isinstance(one, str):
            plain[name] = one
        elif one.is_list:
            plain[name] = list(one.allowed)
        else:
            plain[name] = {state: float(weight) for state, weight in one.items()}
    return plain


def null_state(variable: Variable) -> str | None:
    """A state that a missing value in pandas might stand for."""
    return next((s for s in variable.states if s in _READ_AS_MISSING), None)


@contextlib.contextmanager
def _as_input_error() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(str(error)) from None

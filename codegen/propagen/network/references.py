"""Text that points into a network: `X=x`, `X=x, Y=y` and `P(X=x | Y=y)`.

Names and states may hold `=`, `,` and `|` themselves, so the text is matched against
the network's own names and not split at the first mark.
"""

import contextlib
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TypeVar

from propagen.errors import InputError
from propagen.network.gates import ALONE, LEAK, GateVariable
from propagen.network.parts import Labels, Variable
from propagen.runtime import match_label, unknown_name

StatesByVariable = Mapping[str, Sequence[str]]
Item = TypeVar("Item")


def parse_finding(text: str, states: StatesByVariable) -> tuple[str, str]:
    """`X=x` as a variable and one of its states."""
    ways = splits(text, "=")
    if not ways:
        raise InputError(f"expected VARIABLE=STATE, not {text!r}")
    known = [split for split in ways if split[0] in states] or ways[:1]
    errors = []
    for name, label in known:
        try:
            variable = _spelt(name, states)
            labels = states[variable]
            return variable, labels[match_label(label, labels, "state", variable)]
        except ValueError as error:
            errors.append(str(error))
    raise InputError(errors[0])


def parse_findings(text: str, states: StatesByVariable) -> dict[str, str]:
    """`X=x, Y=y` as a mapping."""
    findings: dict[str, str] = {}
    for name, state in items_in(text, ",", lambda one: parse_finding(one, states)):
        if name in findings:
            raise InputError(f"{name!r} is given twice in {text!r}")
        findings[name] = state
    return findings


def states_in(variables: Mapping[str, Variable]) -> StatesByVariable:
    return {name: variable.states for name, variable in variables.items()}


def _spelt(given: object, names: Collection[str]) -> str:
    if type(given) is str and given in names:
        return given
    return list(names)[match_label(given, list(names), "variable")]


def parse_entry(
    text: str, variables: Mapping[str, Variable]
) -> tuple[Variable, tuple[str, tuple[str, ...]] | None]:
    """A table, with the state and the parents' states unless all of it is meant."""
    inside = re.fullmatch(r"\s*[Pp]\s*\((.*)\)\s*", text, re.DOTALL)
    if not inside:
        raise InputError(f"expected P(X=x | Y=y) or P(X | *), not {text!r}")
    errors = []
    for head, given in [*splits(inside[1], "|"), (inside[1].strip(), "")]:
        try:
            return _entry(head, given, variables)
        except InputError as error:
            errors.append(error.cause)
    raise InputError(f"{text}: {errors[0]}")


def _entry(
    head: str, given: str, variables: Mapping[str, Variable]
) -> tuple[Variable, tuple[str, tuple[str, ...]] | None]:
    is_bare_root = not given and head in variables and not variables[head].parents
    is_gate = isinstance(variables.get(head), GateVariable)
    if given == "*" or is_bare_root or (is_gate and given == "*" + ALONE):
        if head not in variables:
            raise InputError(unknown_name("variable", head, variables))
        return variables[head], None
    states = states_in(variables)
    name, state = parse_finding(head, states)
    variable = variables[name]
    if isinstance(variable, GateVariable):
        return variable, (state, _gate_row(variable, given))
    labels = parse_findings(given, states) if given else {}
    if labels.keys() != set(variable.parents):
        parents = ", ".join(variable.parents) or "none"
        raise InputError(f"give a state for each parent of {name} ({parents})")
    return variable, (state, tuple(labels[parent] for parent in variable.parents))


def _gate_row(gate: GateVariable, given: str) -> Labels:
    if given == "leak":
        return LEAK
    states = dict(zip(gate.parents, gate.parent_states))
    for text in (given, given.removesuffix(ALONE)):
        with contextlib.suppress(InputError):
            if (cause := parse_finding(text, states)) in gate.causes:
                return cause
    example = f", such as {gate.cause_name(gate.causes[0])}" if gate.causes else ""
    raise InputError(
        f"{gate.name} is a gate; give `leak` or one of its causes{example}"
    )


def splits(text: str, mark: str) -> list[tuple[str, str]]:
    """Each way to cut the text in two at a mark."""
    positions = [at for at, character in enumerate(text) if character == mark]
    return [(text[:at].strip(), text[at + 1 :].strip()) for at in positions]


def items_in(text: str, mark: str, read: Callable[[str], Item]) -> list[Item]:
    """The whole text as one item, or else the shortest pieces that can be read."""
    with contextlib.suppress(ValueError):
        return [read(text)]
    pieces, found = text.split(mark), []
    while pieces:
        errors = []
        for count in range(1, len(pieces) + 1):
            try:
                found.append(read(mark.join(pieces[:count])))
                break
            except ValueError as error:
                errors.append(error)
        else:
            raise InputError(str(errors[0]))
        del pieces[:count]
    return found

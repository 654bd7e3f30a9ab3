"""Turns a declared gate into a validated one."""

import dataclasses
from collections import Counter
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

from propagen.errors import InputError
from propagen.expressions.arithmetic import minus
from propagen.expressions.entries import Row, readable_text, to_entry
from propagen.network.gates import (
    LEAK,
    Cause,
    DeclaredGate,
    Gate,
    GateVariable,
    NoisyMax,
    NoisyOr,
)
from propagen.network.parts import Labels, certain_row, is_list, label_of
from propagen.network.references import splits
from propagen.network.rows import RowChecker
from propagen.runtime import Formula, unknown_name

States = Mapping[str, Labels]


def validate_gate(
    gate: DeclaredGate, states: States, checker: RowChecker
) -> tuple[GateVariable, list[Labels]]:
    """The gate, and the labels of its rows that missed a sum of 1."""
    try:
        given = _given_rows(gate, states)
        empty = _without_rows(gate, list(given), states)
    except InputError as error:
        raise InputError(f"gate {gate.name!r}: {error.cause}", gate.place) from None
    labelled: dict[Labels, Any] = {cause: given[cause] for cause in empty.causes}
    if isinstance(gate, NoisyOr):
        labelled[LEAK] = 0 if gate.leak is None else gate.leak
    elif isinstance(gate, NoisyMax):
        labelled[LEAK] = empty.no_effect if gate.leak is None else gate.leak
    rows, inexact = [], []
    for labels, values in labelled.items():
        try:
            entries = _strength_row(values) if isinstance(gate, NoisyOr) else values
            row, adjusted = checker.check_row(entries, len(empty.states))
        except InputError as error:
            cause = f"{empty.row_name(labels)}: {error.cause}"
            raise InputError(cause, gate.place) from None
        rows.append(row)
        if adjusted:
            inexact.append(labels)
    return dataclasses.replace(empty, rows=tuple(rows)), inexact


def _given_rows(gate: DeclaredGate, states: States) -> dict[Cause, Any]:
    pairs: list[tuple[Any, Any]]
    if isinstance(gate, Gate):
        if not is_list(gate.causes) or not len(gate.causes):
            raise InputError("it needs a list of causes, such as ['A=failed']")
        pairs = [(cause, certain_row(0, 2)) for cause in gate.causes]
    elif isinstance(gate.causes, Mapping):
        pairs = list(gate.causes.items())
    else:
        raise InputError(
            "it needs a mapping from causes, such as 'A=yes', to strengths"
        )
    rows: dict[Cause, Any] = {}
    for written, row in pairs:
        cause = _cause(written, states)
        if cause in rows:
            raise InputError(f"the cause {'='.join(cause)} is given twice")
        rows[cause] = row
    return rows


def _cause(written: Any, states: States) -> Cause:
    if isinstance(written, str):
        ways = splits(label_of(written), "=")
    elif isinstance(written, tuple | list) and len(written) == 2:
        ways = [(label_of(written[0]), label_of(written[1]))]
    else:
        ways = []
    if not ways:
        raise InputError(f"a cause is VARIABLE=STATE, not {written!r}")
    causes = [Cause(*pair) for pair in ways if pair[1] in states.get(pair[0], ())]
    if len(causes) > 1:
        raise InputError(f"{written!r} is ambiguous; give a pair, {tuple(causes[0])}")
    if causes:
        return causes[0]
    for parent, state in ways:
        if parent in states:
            raise InputError(unknown_name("state", state, states[parent], parent))
    raise InputError(unknown_name("variable", ways[0][0], states))


def _without_rows(
    gate: DeclaredGate, causes: Sequence[Cause], states: States
) -> GateVariable:
    own = states[gate.name]
    if len(own) != 2 and not isinstance(gate, NoisyMax):
        raise InputError(f"it needs two states, the effect first, and has {len(own)}")
    parents = tuple(dict.fromkeys(cause.parent for cause in causes))
    listed = set(causes)
    if isinstance(gate, Gate) and _needs_all(gate):
        _refuse_rival_states(causes, states)
    return GateVariable(
        gate.name,
        own,
        parents,
        tuple(states[parent] for parent in parents),
        rows=(),
        causes=tuple(
            Cause(p, s) for p in parents for s in states[p] if (p, s) in listed
        ),
        at_least=_threshold(gate, len(parents)) if isinstance(gate, Gate) else None,
    )


def _refuse_rival_states(causes: Sequence[Cause], states: States) -> None:
    """Several states of one variable mean any of them, which can undo an AND."""
    counts = Counter(cause.parent for cause in causes)
    for parent, count in counts.items():
        if count > 1 and (count == len(states[parent]) or len(counts) == 1):
            listed = [f"{parent}={c.state}" for c in causes if c.parent == parent]
            raise InputError(
                f"it needs all its causes, but {' and '.join(listed)} cannot hold together"
            )


def _needs_all(gate: Gate) -> bool:
    wanted: Any = gate.at_least
    return wanted is all or wanted == "all"


def _threshold(gate: Gate, inputs: int) -> int:
    wanted: Any = gate.at_least
    if _needs_all(gate):
        return inputs
    if not (isinstance(wanted, Integral) and 1 <= int(wanted) <= inputs):
        raise InputError(
            f"at_least must be 'all' or a whole number from 1 to {inputs}, "
            f"the number of its input variables, not {wanted!r}"
        )
    return int(wanted)


def _strength_row(strength: Any) -> Row:
    entry = to_entry(strength)
    if not isinstance(entry, Formula) and not 0 <= entry <= 1:
        raise InputError(f"the strength {readable_text(entry)} is not a probability")
    return entry, minus(1, entry)

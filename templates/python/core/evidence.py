"""What a caller says about one variable"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any

from .labels import _label, _match
from .numbers import _exact

_StateOrWeights = int | list[Fraction]  # One state, or a weight for each.
_Translator = Callable[[object], object]  # From a caller's value to a label.


def _finding(
    name: str, states: Sequence[str], value: Any, translate: _Translator
) -> _StateOrWeights | None:
    """From a state, a list of states, or a weight for each state. None if missing."""
    if hasattr(value, "items"):
        weights = _weights(name, states, value.items())
    elif isinstance(value, (list, tuple, set, frozenset)):
        allowed = {_match(translate(one), states, "state", name) for one in value}
        repeats = len(set(map(_label, value))) < len(value) or len(value) > len(states)
        if repeats or not allowed:
            raise ValueError(
                f"a list for {name!r} names each state that it may be in, once; "
                "a column of cases is not evidence"
            )
        weights = [Fraction(state in allowed) for state in range(len(states))]
    elif _is_missing(value := translate(value)):
        return None
    else:
        return _match(value, states, "state", name)
    is_one_state = max(weights) == sum(weights) == 1
    return weights.index(Fraction(1)) if is_one_state else weights


def _weights(
    name: str, states: Sequence[str], pairs: Iterable[tuple[object, object]]
) -> list[Fraction]:
    weights: dict[str, Fraction] = {}
    for label, weight in pairs:
        state = states[_match(label, states, "state", name)]
        if state in weights:
            raise ValueError(f"{name}={state} already has a weight")
        weights[state] = _exact(weight, f"the weight of {name}={state}")
        if weights[state] < 0:
            raise ValueError(f"the weight of {name}={state} is negative")
    for state in states:
        if state not in weights:
            raise ValueError(f"every state of {name} needs a weight; {state} has none")
    return [weights[state] for state in states]


def _is_missing(value: object) -> bool:
    if isinstance(value, str):
        return not value.strip()
    return str(value).lower() in ("none", "nan", "<na>", "nat")


def _unchanged(value: object) -> object:
    return value


def _guarding_state(name: str, state: str, translate: _Translator) -> _Translator:
    """For a variable with a state, such as `None`, that pandas reads as missing."""

    def guarded(value: object) -> object:
        if not isinstance(value, str) and str(value).lower() in ("nan", "<na>"):
            raise ValueError(
                f"a missing value of {name!r} might be the state {state!r}, which "
                "pandas reads as missing: read the file with keep_default_na=False, "
                "and leave unobserved cells empty"
            )
        return translate(value)

    return guarded

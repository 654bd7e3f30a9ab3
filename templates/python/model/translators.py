"""Observables that take more than labels"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..core.evidence import _guarding_state
from ..core.intervals import _Intervals
from .model import _Model


def _take_readings(model: _Model, intervals: Mapping[str, Sequence[str]]) -> None:
    for name, texts in intervals.items():
        variable = model.index[name]
        reader = _Intervals(name, model.states[variable], texts)
        model.translators[variable] = reader.read


def _guard_null_states(model: _Model, null_states: Mapping[str, str]) -> None:
    for name, state in null_states.items():
        variable = model.index[name]
        translate = model.translators[variable]
        model.translators[variable] = _guarding_state(name, state, translate)

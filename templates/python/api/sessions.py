"""Joint distributions and query sessions"""

from __future__ import annotations

import copy
from typing import Any

from ..core.labels import _items
from ..core.types import _ByName, _Names
from ..engine.joint import _joint
from ..model.questions import _Question
from ..sessions.store import _MessageStore, _StoredPruning, _unproven
from ..symbolic.formula import Formula
from .linked import _ENGINE, _FORMULAS, _MODEL, PARAMETERS


def joint(
    targets: _Names, evidence: _ByName = None, *, parameters: _ByName = None
) -> dict[tuple[str, ...], float]:
    """P(targets | evidence), keyed by the targets' states in the order given."""
    question = _MODEL.question(evidence, targets, parameters, None)
    return _joint(_ENGINE, _ENGINE.pruning(question))


class Session:
    """Answers a sequence of questions, computing only messages that it does not hold.

    Past `max_bytes` it forgets the older ones. Give each thread a session of its own.
    """

    def __init__(
        self,
        evidence: _ByName = None,
        *,
        parameters: _ByName = None,
        max_bytes: int = 256_000_000,
    ) -> None:
        self._evidence: dict[str, Any] = {}
        self._values: dict[str, Any] = {}
        # Evidence that a numeric answer has shown to be possible together.
        self._proven: _Question | None = None
        self._max_bytes, self._store = max_bytes, _MessageStore(_MODEL, max_bytes)
        self.observe(evidence)
        self.set_parameters(parameters)

    @property
    def evidence(self) -> dict[str, Any]:
        """A copy of the current findings."""
        return copy.deepcopy(self._evidence)

    @property
    def messages_computed(self) -> int:
        """How many products of two tables this session has computed so far."""
        return self._store.computed

    def observe(self, evidence: _ByName) -> None:
        """Add or change findings; a missing state, such as None, retracts one."""
        found = {}
        for name, value in _items(evidence, "evidence"):
            variable = _MODEL.find(name, _MODEL.observables, "observable")
            found[variable] = _MODEL.finding(variable, value)
        for variable, finding in found.items():
            name, states = _MODEL.names[variable], _MODEL.states[variable]
            if finding is None:
                self._evidence.pop(name, None)
            elif isinstance(finding, list):
                self._evidence[name] = dict(zip(states, finding))
            else:
                self._evidence[name] = states[finding]

    def retract(self, *variables: str) -> None:
        """Withdraw the findings on these variables, if there are any."""
        found = [_MODEL.find(v, _MODEL.observables, "observable") for v in variables]
        for variable in found:
            self._evidence.pop(_MODEL.names[variable], None)

    def set_parameters(self, parameters: _ByName) -> None:
        """Change some values. Like defaults, they apply to numeric questions only."""
        values = {**self._values, **_MODEL.tables.values(parameters)}
        defaults = {name for name, one in PARAMETERS.items() if one[0] is not None}
        for table, parametric in _MODEL.parametric.items():
            # Other values may come later.
            if defaults.union(values).issuperset(parametric.names):
                _MODEL.tables.numbers(
                    table, values, False
                )  # It refuses negative entries.
        self._values, self._proven = values, None

    def marginals(self, *, targets: _Names = None) -> dict[str, dict[str, float]]:
        pruning = self._numeric(targets)
        answer = _ENGINE.pruned(pruning, _unproven(pruning, self._proven))
        self._proven = pruning.question
        return answer

    def symbolic_marginals(
        self, *, targets: _Names = None, parameters: _ByName = None
    ) -> dict[str, dict[str, Formula]]:
        question = _MODEL.question(self._evidence, targets, parameters, None)
        return _FORMULAS.pruned(_StoredPruning(self._store, question))

    def joint(self, targets: _Names) -> dict[tuple[str, ...], float]:
        return _joint(_ENGINE, self._numeric(targets))

    def _numeric(self, targets: _Names) -> _StoredPruning:
        question = _MODEL.question(self._evidence, targets, self._values, None)
        _ENGINE.check_values(question)
        return _StoredPruning(self._store, question)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds no messages, so it outlives changes to the module."""
        return {**vars(self), "_proven": None, "_store": self.messages_computed}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._proven, self._store = None, _MessageStore(_MODEL, self._max_bytes)
        self._store.computed = state["_store"]

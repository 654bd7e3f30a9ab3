"""The network and its plan, and a caller's arguments in their terms"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from ..core.errors import ImpossibleEvidence, UnknownName
from ..core.evidence import _finding, _is_missing, _Translator, _unchanged, _weights
from ..core.labels import _items, _label, _match
from ..core.types import _ONE, _ByName, _Names, _Scope, _Sizes
from .questions import _Conditions, _Question
from .tables import _Tables


class _Model:
    """Variable i has table i. The results of the steps are numbered after those."""

    def __init__(
        self,
        tables: _Tables,
        messages: Callable[..., Mapping[str, int]],
        targets: Sequence[str],
        observables: Sequence[str],
    ) -> None:
        self.tables, self.parametric = tables, tables.parametric
        self.names, self.states, self.index = tables.names, tables.states, tables.index
        self.sizes = list(map(len, self.states))
        self.targets = {name: self.index[name] for name in targets}
        self.observables = {name: self.index[name] for name in observables}
        self.translators: list[_Translator] = [_unchanged] * len(self.names)
        self.conditions = _Conditions(tables)
        self.scopes: dict[int, _Scope] = {_ONE: ()}
        for table, parents in enumerate(tables.parents):
            family = [self.index[parent] for parent in parents] + [table]
            self.scopes[table] = tuple(v for v in family if self.sizes[v] > 1)
        self.operands: dict[int, tuple[int, int]] = {}
        marginals = messages(self.index, self._record)
        self.roots = {self.index[name]: marginals[name] for name in marginals}
        self.total = max(self.operands)

    def _record(self, left: int, right: int = _ONE, over: Sequence[str] = ()) -> int:
        step = len(self.names) + len(self.operands)
        kept = {*self.scopes[left], *self.scopes[right]} - {self.index[v] for v in over}
        self.operands[step], self.scopes[step] = (left, right), tuple(sorted(kept))
        return step

    def size(self, variables: Iterable[int]) -> int:
        return math.prod(map(self.sizes.__getitem__, variables))

    def needed(self, targets: Iterable[int]) -> list[int]:
        """The tables and steps behind the total and some marginals, in order."""
        needed = {self.total, *(self.roots[target] for target in targets)}
        for step, operands in reversed(self.operands.items()):
            if step in needed:
                needed.update(operands)
        return sorted(needed)

    def products(
        self, left: _Scope, right: _Scope, kept: _Scope
    ) -> list[list[tuple[int, int]]]:
        """For each entry of a step, the positions of the pairs that it adds up."""
        summed = tuple(sorted({*left, *right}.difference(kept)))
        lefts = _positions(left, kept + summed, self.sizes)
        pairs = list(zip(lefts, _positions(right, kept + summed, self.sizes)))
        length = self.size(summed)
        return [pairs[at : at + length] for at in range(0, len(pairs), length)]

    def question(
        self, evidence: _ByName, targets: _Names, parameters: _ByName, weights: _ByName
    ) -> _Question:
        question = self.read(evidence, targets, parameters, weights)
        return self.conditions.completed(question)

    def read(
        self, evidence: _ByName, targets: _Names, parameters: _ByName, weights: _ByName
    ) -> _Question:
        chosen = list(self.targets.values())
        if targets is not None:
            names = [targets] if isinstance(targets, (str, int)) else targets
            chosen = [self.find(name, self.targets, "target") for name in names]
        question = _Question({}, {}, [], self.tables.values(parameters), chosen)
        unusual = []
        for name, value in _items(evidence, "evidence"):
            try:
                variable = self.observables[name]
                question.findings[variable] = self.states[variable].index(value)
            except (KeyError, TypeError, ValueError):
                unusual.append((name, value))
        for name, value in unusual:
            self._observe(question, name, value)
        for name, row in _items(weights, "likelihoods"):
            variable = self.find(name, self.observables, "observable")
            pairs = _items(row, f"the likelihood of {name!r}")
            question.weigh(variable, _weights(name, self.states[variable], pairs))
        return question

    def _observe(self, question: _Question, name: object, value: object) -> None:
        if name not in self.observables and name in self.index and _is_missing(value):
            return
        variable = self.find(name, self.observables, "observable")
        found = self.finding(variable, value)
        if found is None:
            return
        if variable in question.findings or variable in question.likelihoods:
            raise ValueError(f"the evidence names {self.names[variable]} twice")
        if isinstance(found, list):
            question.weigh(variable, found)
        else:
            question.findings[variable] = found

    def find(self, name: object, allowed: Mapping[str, int], role: str) -> int:
        text = _label(name)
        if text in allowed:
            return allowed[text]
        if text in self.index:
            raise UnknownName(f"{text!r} is not among the {role}s", name, allowed, text)
        try:
            return list(allowed.values())[_match(name, list(allowed), "variable")]
        except UnknownName as error:
            raise UnknownName(error.problem, name, error.choices, text) from None

    def finding(self, variable: int, value: object) -> Any:
        name, states = self.names[variable], self.states[variable]
        if isinstance(value, str) and value in states:
            return states.index(value)
        return _finding(name, states, value, self.translators[variable])

    def state(self, variable: int, value: object) -> int:
        return _match(value, self.states[variable], "state", self.names[variable])

    def impossible(self, question: _Question) -> ImpossibleEvidence:
        return self.conditions.impossible(question)


def _positions(scope: _Scope, order: _Scope, sizes: _Sizes) -> list[int]:
    """Where a table's entries stand, as `order` runs through its joint states."""
    strides, stride, found = {}, 1, [0]
    for variable in reversed(scope):
        strides[variable] = stride
        stride *= sizes[variable]
    for variable in reversed(order):
        moves = [state * strides.get(variable, 0) for state in range(sizes[variable])]
        found = [move + start for move in moves for start in found]
    return found


def _agreeing(scope: _Scope, findings: Mapping[int, int], sizes: _Sizes) -> list[int]:
    """Where a table's entries stand that agree with the findings."""
    start = 0
    for variable in scope:
        start = start * sizes[variable] + findings.get(variable, 0)
    free = tuple(variable for variable in scope if variable not in findings)
    return [start + at for at in _positions(scope, free, sizes)]

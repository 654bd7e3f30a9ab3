"""The arguments of a batch"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ..algebras.matrices import _Array
from ..core.labels import _items
from ..core.types import _ByName, _Names, _Values
from ..model.model import _Model
from ..model.questions import _Question
from .columns import _Column, _evidence_column, _parameter_column


class _Cases(NamedTuple):
    length: int
    columns: dict[int, _Column]
    varying: dict[str, _Array]  # The parameters that have a value for each case.
    values: _Values
    targets: list[int]

    def values_in(self, row: int) -> _Values:
        own = {name: float(column[row]) for name, column in self.varying.items()}
        return {**self.values, **own}

    def question_in(self, row: int) -> _Question:
        """Which variables a case has evidence on, without the weights."""
        question = _Question({}, {}, [], {}, self.targets)
        for variable, column in self.columns.items():
            kind = column.codes[row]
            if column.states[kind] >= 0:
                question.findings[variable] = int(column.states[kind])
            elif kind:
                question.likelihoods[variable] = []
        return question


def _read_cases(
    model: _Model, cases: Any, targets: _Names, parameters: _ByName
) -> _Cases:
    given, listed = dict(_items(parameters, "parameters")), _items(cases, "cases")
    arrays = {name: column for name, column in given.items() if np.ndim(column)}
    varying = {name: _parameter_column(name, arrays[name]) for name in arrays}
    columns: dict[int, _Column] = {}
    for name, cells in listed:
        variable = model.find(name, model.observables, "observable")
        if variable in columns:
            raise ValueError(f"there are two columns for {name!r}")
        columns[variable] = _evidence_column(model, variable, cells)
    length = _case_count(cases, [*dict(listed).values(), *arrays.values()])
    columns = {v: column for v, column in columns.items() if column.codes.any()}
    asked = model.read(None, targets, given | dict.fromkeys(arrays, 0.0), None)
    read = _Cases(length, columns, varying, asked.values, asked.targets)
    if model.conditions.fixed.difference(model.conditions.given):
        _check_decisions(model, read)
    return read


def _check_decisions(model: _Model, cases: _Cases) -> None:
    """Once for each way in which the cases have a state, weights or nothing."""
    columns = cases.columns.values()
    ways = [(one.codes > 0) * (1 + (one.states[one.codes] < 0)) for one in columns]
    by_case = np.array(ways, np.int8).reshape(len(ways), cases.length).T
    first_rows: dict[bytes, int] = {}
    for row, way in enumerate(by_case):
        first_rows.setdefault(way.tobytes(), row)
    for row in first_rows.values():
        try:
            model.conditions.completed(cases.question_in(row))
        except ValueError as error:
            raise ValueError(f"row {row}: {error}") from None


def _case_count(cases: Any, columns: list[Any]) -> int:
    lengths = sorted(set(map(len, columns)))
    if len(lengths) > 1:
        raise ValueError(f"the columns differ in length: {lengths}")
    indexes = [column.index for column in columns if hasattr(column, "iloc")]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise ValueError(
            "the columns differ in their index: align them, or pass arrays"
        )
    return lengths[0] if lengths else len(getattr(cases, "index", [0]))

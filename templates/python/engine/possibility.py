"""Showing that findings are possible, without propagating them"""

from __future__ import annotations

import functools
from typing import NamedTuple

from ..core.types import _Scope
from ..model.model import _Model
from ..model.tables import _row_numbers
from .relevance import _TableSet


class _Rows(NamedTuple):
    parents: _Scope
    rows: list[list[float]]
    risky: set[int]  # The states that have a zero. No other can be impossible.


class _Possibility:
    """One world of positive probability is proof enough, and is often easy to find."""

    def __init__(self, model: _Model) -> None:
        self._model = model
        self._rows = functools.cache(self._read)

    def doubts(self, findings: dict[int, int], among: _TableSet) -> _TableSet:
        """The tables that may be 0 if each unobserved variable is at its likeliest."""
        world, doubts = findings.copy(), 0
        for suspect, state in findings.items():
            if among >> suspect & 1 and state in self._rows(suspect).risky:
                doubts |= self._settle(suspect, world)
        return doubts

    def _settle(self, suspect: int, world: dict[int, int]) -> _TableSet:
        """Give states to its ancestors, as far up as the findings."""
        sizes, pending, doubts = self._model.sizes, [suspect], 0
        while pending:
            table, at = pending[-1], 0
            parents, rows, _ = self._rows(table)
            for parent in parents:
                if parent not in world:
                    pending.append(parent)
                    break
                at = at * sizes[parent] + world[parent]
            else:
                row = rows[at]
                if not row[world.setdefault(pending.pop(), row.index(max(row)))]:
                    doubts |= 1 << table
        return doubts

    def _read(self, table: int) -> _Rows:
        model, texts = self._model, self._model.tables.rows(table)
        distinct = {text: _row_numbers(text, False) for text in set(texts)}
        if table in model.parametric:  # Any entry may be 0 for some values.
            distinct = dict.fromkeys(distinct, [0.0] * model.sizes[table])
        columns = enumerate(zip(*distinct.values()))
        return _Rows(
            parents=tuple(v for v in model.scopes[table] if v != table),
            rows=list(map(distinct.__getitem__, texts)),
            risky={state for state, column in columns if not all(column)},
        )

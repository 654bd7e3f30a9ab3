"""The engine's route, with the cases along one more axis"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from ..algebras.arrays import _Arrays
from ..algebras.matrices import _arranged, _Array
from ..algebras.wide import _narrow, _wide_log, _WideArrays
from ..core.bits import _union
from ..core.errors import ImpossibleEvidence
from ..core.types import _Scope
from ..engine.leaves import _Algebra, _NumericLeaves
from ..engine.passes import _Factor, _forward
from ..engine.routes import _Goal, _Pruning, _RouteMessage
from ..engine.underflow import _LEAST_TOTAL
from ..model.model import _Model
from ..model.questions import _Question
from .cases import _Cases

# A chunk's messages take about this many entries, unless one case alone takes more.
_CHUNK_ENTRIES = 4_000_000
_CHUNK_CASES = 2048

# The table with this number, for these rows of the cases.
_ChunkTable = Callable[[_Cases, _NumericLeaves, int, _Array], _Factor]


class _Weighted(NamedTuple):
    """A table or a message, and evidence that is still to be multiplied in."""

    factor: _Factor
    weights: _Factor | None = None


class _Batch:
    """Answers the cases, a chunk at a time.

    `logs` has the logarithm of each case's least total. Without targets there is just
    one total, which is the probability of the evidence.
    """

    def __init__(self, model: _Model, read: _ChunkTable, cases: _Cases) -> None:
        self._model, self._cases, self._read = model, cases, read
        self._axis, given = len(model.names), dict(model.conditions.given)
        # To the route, every column is a likelihood.
        weighted: dict[int, Any] = dict.fromkeys(cases.columns)
        pruning = _Pruning(model, _Question(given, weighted, [], {}, cases.targets))
        self._queries = list(pruning.queries.values())
        if unused := pruning.informed & ~_union(one.tables for one in self._queries):
            self._queries.append(_Goal(model.total, unused))  # It must not be 0.
        self._goals, self._route = pruning.route(self._queries)
        self._floats = {v: _narrow(*one.weights) for v, one in cases.columns.items()}
        # Each chunk replaces them one by one, so that their memory is used again.
        self._messages: dict[_RouteMessage, _Weighted] = {}
        self.marginals = {
            t: np.zeros((cases.length, model.sizes[t])) for t in cases.targets
        }
        self.logs = np.zeros(cases.length)
        for target in given.keys() & self.marginals:
            self.marginals[target][:, given[target]] = 1
        products = (one for one, sides in self._route.items() if sides)
        self._answer_all(sum(model.size(one.kept) for one in products))

    def _answer_all(self, entries: int) -> None:
        """One case has so many entries in its messages."""
        model, length = self._model, self._cases.length
        entries += sum(model.size(model.scopes[table]) for table in model.parametric)
        size = max(1, min(_CHUNK_CASES, _CHUNK_ENTRIES // (entries + 1)))
        floats = _NumericLeaves(model, _Arrays(model.sizes), False)
        wide = _NumericLeaves(model, _WideArrays(model.sizes), True)
        for start in range(0, length, size):
            rows = np.arange(start, min(start + size, length))
            self._answer(floats, rows)
            doubtful = rows[self.logs[rows] < math.log(_LEAST_TOTAL)]
            if doubtful.size:
                self._answer(wide, doubtful)

    def _answer(self, leaves: _NumericLeaves, rows: _Array) -> None:
        tables = {
            t: self._read(self._cases, leaves, t, rows) for t in self._model.parametric
        }
        leaf = functools.partial(self._leaf, leaves, tables, rows)
        multiply = functools.partial(self._multiply, leaves.algebra)
        _forward(self._route, leaf, multiply, self._messages)
        place = rows if leaves.wide else slice(rows[0], rows[-1] + 1)
        least, logs = np.ones(rows.size), np.zeros(rows.size)
        for query, goal in zip(self._queries, self._goals):
            factor, weights = self._messages[goal]
            one = weights or leaves.factor((), [Fraction(1)])
            if weights or len(factor.scope) > len(query.kept):
                factor = leaves.algebra.multiply(factor, one, (*query.kept, self._axis))
            table = _arranged(factor, (*(query.kept or [None]), self._axis))
            if leaves.wide:
                top = table[1].max(axis=0)
                table = _narrow(table[0], table[1] - top)
                logs = np.minimum(logs, _wide_log(np.array([table.sum(axis=0), top])))
            totals = table.sum(axis=0)
            least = np.minimum(least, totals)
            for target in query.kept:
                self.marginals[target][place] = (table / np.where(totals, totals, 1)).T
        with np.errstate(divide="ignore"):
            self.logs[place] = logs if leaves.wide else np.log(least)

    def _leaf(
        self,
        leaves: _NumericLeaves,
        tables: Mapping[int, _Factor],
        rows: _Array,
        message: _RouteMessage,
    ) -> _Weighted:
        table, select = message.table, leaves.algebra.select
        given = self._model.conditions.given
        factor = select(tables.get(table) or leaves.table(table, {}), given)
        if table not in self._cases.columns:
            return _Weighted(factor)
        column = self._cases.columns[table]
        by_kind = column.weights if leaves.wide else self._floats[table]
        weights = _Factor(
            (table, self._axis), by_kind.take(column.codes[rows], axis=-1)
        )
        only_state = {table: 0} if self._model.sizes[table] == 1 else given
        return _Weighted(factor, select(weights, only_state))

    def _multiply(
        self, algebra: _Algebra, left: _Weighted, right: _Weighted, kept: _Scope
    ) -> _Weighted:
        """Evidence on a table goes where it is cheapest to apply."""

        def times(one: _Factor, other: _Factor, scope: _Scope) -> _Factor:
            return algebra.multiply(one, other, (*scope, self._axis))

        sides, afterwards = [left.factor, right.factor], []
        for own, weights in enumerate((left.weights, right.weights)):
            if weights is None:
                continue
            variable, other = weights.scope[0], 1 - own
            if variable in kept:
                afterwards.append(weights)
            elif variable in sides[other].scope:
                sides[other] = times(sides[other], weights, sides[other].scope)
            else:
                rest = tuple(v for v in sides[own].scope if v != variable)
                sides[own] = times(sides[own], weights, rest)
        product = times(sides[0], sides[1], kept)
        for weights in afterwards:
            product = times(product, weights, kept)
        return _Weighted(product)


_NewBatch = Callable[[_Cases], _Batch]


def _fixed_table(
    cases: _Cases, leaves: _NumericLeaves, table: int, rows: _Array
) -> _Factor:
    return leaves.table(table, cases.values)


def _batch_marginals(
    model: _Model, cases: _Cases, new_batch: _NewBatch, impossible_is_nan: bool
) -> dict[str, _Array]:
    batch = new_batch(cases)
    impossible = np.flatnonzero(batch.logs == -math.inf)
    if impossible.size and not impossible_is_nan:
        error = model.impossible(cases.question_in(impossible[0]))
        raise ImpossibleEvidence(f"row {impossible[0]}: {error}")
    for marginal in batch.marginals.values():
        marginal[impossible] = np.nan
    return {model.names[target]: batch.marginals[target] for target in cases.targets}


def _batch_logarithms(model: _Model, cases: _Cases, new_batch: _NewBatch) -> _Array:
    logs, fixed = new_batch(cases).logs, model.conditions.fixed
    if fixed:
        decided = cases.columns.keys() & fixed - model.conditions.given.keys()
        alone = cases._replace(columns={v: cases.columns[v] for v in decided})
        divisors = new_batch(alone).logs
        if divisors.min(initial=0) == -math.inf:
            row = int(divisors.argmin())
            error = model.impossible(alone.question_in(row))
            raise ImpossibleEvidence(f"row {row}: {error}")
        logs = np.minimum(logs - divisors, 0)
    for column in cases.columns.values():
        logs += column.log_scales[column.codes]
    return logs

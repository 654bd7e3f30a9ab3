"""Many cases at once, along one more axis"""

from __future__ import annotations

from collections.abc import Iterator
from decimal import localcontext
from fractions import Fraction
from typing import Any, NamedTuple, cast

import numpy as np

from ..algebras.matrices import _Array
from ..core.bits import _union
from ..core.errors import ImpossibleEvidence
from ..core.labels import _items
from ..core.types import _WIDE, _ByName, _Names, _Scope, _Values
from ..model.lottery import _Model
from ..model.questions import _Question
from ..numeric.engine import _LIKELY
from ..pruning.algebra import _Factor
from ..pruning.relevance import _graph_of
from ..pruning.routes import _follow, _Message, _Pruning, _Query
from .algebra import _arranged, _ArrayAlgebra
from .columns import _case_count, _Column, _evidence_column, _parameter_column
from .wide import _has_tiny, _narrow

# A chunk's messages take about this many entries, unless one case alone takes more.
_CHUNK_ENTRIES = 4_000_000
_CHUNK_CASES = 2048


class _Weighted(NamedTuple):
    """A table or a message, and evidence that is still to be multiplied in."""

    factor: _Factor
    weights: _Factor | None = None


class _Batch:
    """The cases of one call."""

    def __init__(
        self, model: _Model, cases: Any, targets: _Names, parameters: _ByName
    ) -> None:
        self.model = model
        given, listed = dict(_items(parameters, "parameters")), _items(cases, "cases")
        varying = {name: column for name, column in given.items() if np.ndim(column)}
        self.varying = {
            name: _parameter_column(name, varying[name]) for name in varying
        }
        columns: dict[int, _Column] = {}
        for name, cells in listed:
            variable = model.find(name, model.observables, "observable")
            if variable in columns:
                raise ValueError(f"there are two columns for {name!r}")
            columns[variable] = _evidence_column(model, model.names[variable], cells)
        self.count = _case_count(cases, [*dict(listed).values(), *varying.values()])
        for name in getattr(model, "given", ()):  # Every case has these findings.
            empty = _Column([_Question({}, {}, {}, [])], np.zeros(self.count, int))
            kinds, codes = columns.get(model.index[name], empty)
            held = [cast(Any, model).hold(kind, name) for kind in kinds]
            columns[model.index[name]] = _Column([held[0], *held], codes + 1)
        self.columns = {
            v: column for v, column in columns.items() if column.codes.any()
        }
        typical = {model.names[v]: self._typical(v) for v in self.columns}
        asked = model.question(
            typical, targets, given | dict.fromkeys(varying, 0.0), None
        )
        # To the route, every column is a likelihood.
        self.question = _Question({}, {v: [] for v in self.columns}, *asked[2:])
        pruning = _Pruning(_graph_of(model), self.question)
        self.queries = list(pruning.queries.values())
        if unused := pruning.informed & ~_union(query.tables for query in self.queries):
            self.queries.append(_Query(model.total, unused))  # It must not be 0.
        self.goals, self.route = pruning.route(self.queries)
        # Each chunk replaces them one by one, so that their memory is used again.
        self.messages: dict[_Message, _Weighted] = {}
        self._weights: dict[tuple[int, bool], _Array] = {}

    def marginals(self, impossible_is_nan: bool) -> dict[str, _Array]:
        model, targets = self.model, self.question.targets
        results = {t: np.empty((self.count, model.sizes[t])) for t in targets}
        for chunk in self.chunks():
            rows = chunk.fill(results)
            if rows.size:
                with localcontext(_WIDE):
                    wide = _ArrayAlgebra(model, True, [rows.size])
                    rows = _Chunk(self, wide, rows).fill(results)
            if rows.size and not impossible_is_nan:
                raise self._impossible(rows[0])
            for result in results.values() if rows.size else ():
                result[rows] = np.nan
        return {model.names[target]: result for target, result in results.items()}

    def chunks(self) -> Iterator[_Chunk]:
        model = self.model
        entries = sum(model.size(m.kept) for m, sides in self.route.items() if sides)
        for algebra, rows in self.divided(entries):
            yield _Chunk(self, algebra, rows)

    def divided(self, entries: int) -> Iterator[tuple[_ArrayAlgebra, _Array]]:
        """The rows in chunks, if each row takes so many entries."""
        model = self.model
        entries += sum(model.size(model.scopes[table]) for table in model.parametric)
        size = max(1, min(_CHUNK_CASES, _CHUNK_ENTRIES // (entries + 1)))
        algebra = _ArrayAlgebra(model, False, [size])
        for start in range(0, self.count, size):
            rows = np.arange(start, min(start + size, self.count))
            if rows.size < size:
                algebra = _ArrayAlgebra(model, False, [rows.size])
            yield algebra, rows

    def weights(self, variable: int, algebra: _ArrayAlgebra, rows: _Array) -> _Array:
        """For each state, the weight that each of these rows gives it."""
        (kinds, codes), key = self.columns[variable], (variable, algebra.wide)
        if key not in self._weights:
            each = [self._weights_of(kind, variable) for kind in kinds]
            arrays = [algebra.factor((variable,), one).entries for one in each]
            self._weights[key] = np.stack(arrays, axis=-1)
        return self._weights[key].take(codes[rows], axis=-1)

    def _weights_of(self, kind: _Question, variable: int) -> list[Fraction]:
        states = range(self.model.sizes[variable])
        agree = [Fraction(kind.findings.get(variable, s) == s) for s in states]
        return kind.likelihoods.get(variable, agree)

    def values(self, row: int) -> _Values:
        own = {name: float(column[row]) for name, column in self.varying.items()}
        return {**self.question.values, **own}

    def _typical(self, variable: int) -> object:
        """Evidence that says no more than every case does about what is observed."""
        (kinds, codes), states = self.columns[variable], self.model.states[variable]
        always = codes.all() and all(kind.findings for kind in kinds[1:])
        return states[0] if always else states

    def _impossible(self, row: int) -> ImpossibleEvidence:
        case = _Question({}, {}, {}, [])
        for kinds, codes in self.columns.values():
            case.findings.update(kinds[codes[row]].findings)
            case.likelihoods.update(kinds[codes[row]].likelihoods)
        return ImpossibleEvidence(f"row {row}: {self.model.impossible(case)}")


class _Chunk:
    """Some rows of a batch, on their way through its route."""

    def __init__(self, batch: _Batch, algebra: _ArrayAlgebra, rows: _Array) -> None:
        self._batch, self._model, self._algebra = batch, batch.model, algebra
        self._rows, self._axis = rows, len(batch.model.names)
        self._tables = {table: self._table(table) for table in self._model.parametric}
        self._values = batch.messages

    def fill(self, results: dict[int, _Array]) -> _Array:
        """Fill in the rows, and return those that are impossible or in doubt."""
        rows, wide = self._rows, self._algebra.wide
        place = rows if wide else slice(rows[0], rows[-1] + 1)
        least = np.ones(rows.size)
        for kept, table in self._answers():
            totals = table.sum(axis=0)
            least = np.minimum(least, totals)
            for target in kept:
                results[target][place] = (table / np.where(totals, totals, 1)).T
        if not wide and least.min() < _LIKELY and self._may_have_underflowed():
            return rows.compress(least < _LIKELY)
        return rows.compress(least == 0)

    def _answers(self) -> Iterator[tuple[_Scope, _Array]]:
        """Each query's target, if any, and a multiple of its marginal in each case."""
        batch, algebra = self._batch, self._algebra
        _follow(batch.route, self._leaf, self._multiply, self._values)
        for query, goal in zip(batch.queries, batch.goals):
            factor = self._times(*self._values[goal], query.kept)
            table = _arranged(factor, (*query.kept, self._axis), algebra.sizes)
            table = table if query.kept else np.expand_dims(table, -2)
            if algebra.wide:
                table = _narrow(table[0], table[1] - table[1].max(axis=0))
            yield query.kept, table

    def _may_have_underflowed(self) -> bool:
        factors = (
            factor for pair in self._values.values() for factor in pair if factor
        )
        return any(_has_tiny(np.ravel(factor.entries, "K")) for factor in factors)

    def _leaf(self, table: int) -> _Weighted:
        algebra, nothing = self._algebra, _Question({}, {}, {}, [])
        factor = self._tables.get(table) or algebra.leaf(nothing, table)
        if table not in self._batch.columns:
            return _Weighted(factor)
        weights = self._batch.weights(table, algebra, self._rows)
        if self._model.sizes[table] == 1:
            return _Weighted(factor, _Factor((self._axis,), weights[..., 0, :]))
        return _Weighted(factor, _Factor((table, self._axis), weights))

    def _multiply(self, left: _Weighted, right: _Weighted, kept: _Scope) -> _Weighted:
        """Evidence on a table goes where it is cheapest to apply."""
        sides, afterwards = [left.factor, right.factor], []
        for own, weights in enumerate((left.weights, right.weights)):
            if weights is None:
                continue
            variable = weights.scope[0]
            if variable in kept:
                afterwards.append(weights)
            elif variable in sides[1 - own].scope:
                sides[1 - own] = self._times(
                    sides[1 - own], weights, sides[1 - own].scope
                )
            else:
                others = tuple(v for v in sides[own].scope if v != variable)
                sides[own] = self._times(sides[own], weights, others)
        product = self._times(sides[0], sides[1], kept)
        for weights in afterwards:
            product = self._times(product, weights, kept)
        return _Weighted(product)

    def _times(self, left: _Factor, right: _Factor | None, kept: _Scope) -> _Factor:
        if right is None:
            return left
        return self._algebra.multiply(left, right, (*kept, self._axis))

    def _table(self, table: int) -> _Factor:
        batch, model, algebra = self._batch, self._model, self._algebra
        scope, parametric = (*model.scopes[table], self._axis), model.parametric[table]
        if batch.varying.keys().isdisjoint(parametric.inputs):
            return algebra.table(table, batch.question.values)
        if algebra.wide or parametric.inputs != parametric.names:
            by_case = [self._in_case(table, row) for row in self._rows]
            return algebra.stored(scope, [e for entry in zip(*by_case) for e in entry])
        fixed = cast(Any, model).point(parametric.names, batch.question.values)
        point: dict[str, Any] = {name: float(value) for name, value in fixed.items()}
        point |= {n: batch.varying[n][self._rows] for n in fixed if n in batch.varying}
        entries = np.repeat(np.array(parametric.floats)[:, None], self._rows.size, 1)
        doubtful = np.zeros(self._rows.size, dtype=bool)
        for position, entry in parametric.entries.items():
            with np.errstate(all="ignore"):
                entries[position], scale = entry.in_floats(point)
            if entry.names:
                doubtful |= ~(entries[position] > entry.CANCELLING * scale)
        for at in np.flatnonzero(doubtful):
            entries[:, at] = self._in_case(table, self._rows[at])
        return _Factor(scope, entries.reshape([algebra.sizes[v] for v in scope]))

    def _in_case(self, table: int, row: int) -> list[Any]:
        read = self._model.decimals if self._algebra.wide else self._model.floats
        try:
            return list(read(table, self._batch.values(row)))
        except ValueError as error:
            raise ValueError(f"row {row}: {error}") from None

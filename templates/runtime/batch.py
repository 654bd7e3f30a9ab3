"""Many cases at once, along one more axis"""

from __future__ import annotations

import numpy as np

from .algebra import wide_numbers
from .arrays import ArrayAlgebra
from .columns import UNOBSERVED, parameter_column, state_codes
from .errors import ImpossibleEvidence
from .model import Question, items_of
from .routes import NOTHING, in_order, marginal_routes
from .tables import CANCELLING, written_float
from .wide_arrays import WideArrayAlgebra

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from .algebra import Factor
    from .arrays import Array
    from .circuit import Scope
    from .engine import Engine
    from .routes import Route
    from .tables import Point

# A chunk's messages take about this many entries, unless one case alone takes more.
_CHUNK_ENTRIES = 4_000_000
_CHUNK_CASES = 2048


class Batch:
    """The cases of one call."""

    def __init__(
        self, engine: Engine, cases: Any, targets: Scope, parameters: Point | None
    ) -> None:
        self._model = model = engine.model
        self._targets = targets
        self._codes: dict[int, Array] = {}
        for name, column in items_of(cases, "cases", "variables to columns"):
            number = model.observable(name)
            if number in self._codes:
                raise ValueError(f"there are two columns for {name!r}")
            self._codes[number] = state_codes(model, number, column)
        given = dict(items_of(parameters, "parameters", "names to numbers"))
        self._varying = {
            name: parameter_column(model, name, given.pop(name))
            for name in list(given)
            if np.ndim(given[name])
        }
        self._point = model.defaults | model.values(given)
        model.require([*self._point, *self._varying])
        lengths = {len(c) for c in (*self._codes.values(), *self._varying.values())}
        if len(lengths) > 1:
            raise ValueError(f"the columns differ in length: {sorted(lengths)}")
        self._count = lengths.pop() if lengths else len(getattr(cases, "index", [0]))
        self._codes = {n: c for n, c in self._codes.items() if (c != UNOBSERVED).any()}
        # To the router, a column that is observed in some cases is a likelihood.
        question = Question({}, {}, {number: [] for number in self._codes})
        self._routes, self._checks = marginal_routes(engine.router, question, targets)
        self._order = in_order([*self._routes.values(), *self._checks])
        entries = sum(engine.floats.size(r.kept) for r in self._order if r.sides)
        entries += sum(
            engine.floats.size(model.tables[n].scope) for n in model.parametric
        )
        self._chunk = max(1, min(_CHUNK_CASES, _CHUNK_ENTRIES // (entries + 1)))
        self._axis = len(model.sizes)

    def marginals(self, impossible_is_nan: bool) -> dict[str, Array]:
        model = self._model
        results = {n: np.empty((self._count, model.sizes[n])) for n in self._targets}
        algebra = ArrayAlgebra(model, [self._chunk])
        for start in range(0, self._count, self._chunk):
            rows = slice(start, min(start + self._chunk, self._count))
            if rows.stop - start < self._chunk:
                algebra = ArrayAlgebra(model, [rows.stop - start])
            doubtful = start + np.flatnonzero(self._run(algebra, rows, results))
            if doubtful.size:
                with wide_numbers():
                    wide = WideArrayAlgebra(model, [doubtful.size])
                    impossible = doubtful[self._run(wide, doubtful, results)]
                if impossible.size and not impossible_is_nan:
                    raise self._impossible(impossible[0])
                for result in results.values():
                    result[impossible] = np.nan
        return {model.names[number]: result for number, result in results.items()}

    def _run(
        self, algebra: ArrayAlgebra, rows: Any, results: Mapping[int, Array]
    ) -> Array:
        """Fill in these rows, and say which of them had a sum too small to trust."""
        model, axis = self._model, self._axis
        tables = {n: self._table(algebra, n, rows) for n in model.parametric}
        weights = {}
        for number, column in self._codes.items():
            if model.sizes[number] > 1:
                codes, states = column[rows], np.arange(model.sizes[number])
                agree = (codes == states[:, None]) | (codes == UNOBSERVED)
                weights[number] = algebra.of_floats((number, axis), agree.astype(float))
        values = {NOTHING: algebra.factor((), [1.0])}
        for route in self._order:
            if route.sides:
                values[route] = _weighted_product(algebra, route, values, weights)
            elif route is not NOTHING:
                values[route] = tables.get(route.number) or algebra.table(
                    route.number, {}
                )
        unsound = np.zeros(algebra.sizes[axis], dtype=bool)
        for number, route in self._routes.items():
            marginal = values[route]
            if not route.sides and route.number in weights:
                marginal = algebra.multiply(marginal, weights[route.number], route.kept)
            shares, failed = algebra.normalised(marginal, (number, axis))
            results[number][rows] = shares.T
            unsound |= failed
        for route in self._checks:
            unsound |= algebra.normalised(values[route], (-1, axis))[1]
        return unsound

    def _table(self, algebra: ArrayAlgebra, number: int, rows: Any) -> Factor:
        table = self._model.tables[number]
        if self._varying.keys().isdisjoint(table.parameters):
            return algebra.table(number, self._point)
        scope, cases = (*table.scope, self._axis), np.r_[rows]
        if isinstance(algebra, WideArrayAlgebra):
            by_case = [table.precise(self._point_of(row)) for row in cases]
            return algebra.factor(scope, [e for entry in zip(*by_case) for e in entry])
        point: dict[str, Any] = {n: written_float(v) for n, v in self._point.items()}
        point.update((name, column[rows]) for name, column in self._varying.items())
        values = np.repeat(np.array(table.constants)[:, None], cases.size, axis=1)
        for position, entry in table.entries.items():
            with np.errstate(all="ignore"):
                values[position], scale = entry.rough(point)
            if not entry.names:
                continue
            for at in np.flatnonzero(~(values[position] > CANCELLING * scale)):
                try:
                    values[position, at] = table.value(
                        position, self._point_of(cases[at])
                    )
                except ValueError as error:
                    raise ValueError(f"row {cases[at]}: {error}") from None
        return scope, values.reshape(algebra.shape(scope))

    def _point_of(self, row: int) -> Point:
        return self._point | {n: float(c[row]) for n, c in self._varying.items()}

    def _impossible(self, row: int) -> ImpossibleEvidence:
        findings = {n: c[row] for n, c in self._codes.items() if c[row] != UNOBSERVED}
        cause = self._model.impossible(Question(findings, {}))
        return ImpossibleEvidence(f"row {row}: {cause}")


def _weighted_product(
    algebra: ArrayAlgebra,
    route: Route,
    values: Mapping[Route, Factor],
    weights: Mapping[int, Factor],
) -> Factor:
    """A product of two routes. Evidence on a table goes where it is cheapest to apply."""
    assert route.sides
    sides = [values[side] for side in route.sides]
    afterwards = []
    for at, side in enumerate(route.sides):
        if side.number in weights:
            weight = weights[side.number]
            if side.number in route.kept:
                afterwards.append(weight)
            elif side.number in sides[1 - at][0]:
                other = sides[1 - at]
                sides[1 - at] = algebra.multiply(other, weight, frozenset(other[0]))
            else:
                sides[at] = algebra.multiply(
                    sides[at], weight, side.kept - {side.number}
                )
    product = algebra.multiply(sides[0], sides[1], route.kept)
    for weight in afterwards:
        product = algebra.multiply(product, weight, route.kept)
    return product

"""Canonical components (section 6)"""

from __future__ import annotations

import itertools
import math

from .algebra import wide_numbers
from .errors import TableTooLarge
from .formula import Formula
from .polytope import is_affine
from .relevance import members
from .rescaling import SAFE_SUM
from .routes import follow, in_order, marginal_routes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from typing import Any

    from .algebra import Algebra, Factor
    from .circuit import Scope
    from .engine import Engine
    from .model import Model, Question
    from .routes import Route
    from .symbolic import Symbolic
    from .tables import Point, Table

MAX_COMPONENTS = 2**20


def theorem_1_obstacle(model: Model, tables: Iterable[int]) -> str | None:
    """Why these tables may give a degree above one in a parameter, if they may."""
    owners: dict[str, str] = {}
    for table in map(model.tables.__getitem__, sorted(tables)):
        for position, entry in table.entries.items():
            if not is_affine(entry.terms):
                return f"{table.entry_name(position)} = {entry.text} is not affine"
        for name in table.parameters:
            if owners.setdefault(name, table.name) != table.name:
                return (
                    f"{name} is in the tables of both {owners[name]} and {table.name}"
                )
    return None


class GridPropagation:
    """Numeric propagation at every combination of a few points for each table.

    Each table with points has an axis that numbers them, and a message has only the
    axes of the tables behind it. That is the sharing of section 6.1.
    """

    def __init__(
        self,
        engine: Engine,
        question: Question,
        routes: Sequence[Route],
        points: Mapping[int, Sequence[Point]],
    ) -> None:
        """`points` covers every table with parameters that the routes use."""
        self._model, self._question = engine.model, question
        self._points = points
        self._sizes = {n: len(some) for n, some in points.items() if len(some) > 1}
        self._axes = {
            n: at for at, n in enumerate(self._sizes, len(engine.model.sizes))
        }
        self._varied = sum(1 << number for number in self._sizes)
        self._order = in_order(routes)
        for route in routes:
            check_components(self._count(route))
        entries = sum(
            engine.floats.size(route.kept) * self._count(route) for route in self._order
        )
        engine.floats.check_size(entries, "propagating at all these points")
        self._tables: dict[int, list[Any]] = {}
        self._propagate(engine, routes)

    def tables_of(self, route: Route) -> list[int]:
        """The tables with several points behind a route."""
        return sorted(members(route.tables & self._varied))

    def read(self, route: Route, variables: Scope) -> Sequence[Any]:
        """Numbers over the variables and then the points of `tables_of`."""
        axes = [self._axes[number] for number in self.tables_of(route)]
        with wide_numbers():
            return self._algebra.flat(self._values[route], (*variables, *axes))

    def _count(self, route: Route) -> int:
        return math.prod([self._sizes[n] for n in members(route.tables & self._varied)])

    def _propagate(self, engine: Engine, routes: Sequence[Route]) -> None:
        self._run(engine.Floats)
        if self._may_underflow() and any(map(self._is_doubtful, routes)):
            with wide_numbers():
                self._run(engine.Wide)

    def _entries(self, number: int) -> list[Any]:
        table = self._model.tables[number]
        return entries_at(table, table.unrounded, self._points[number])

    def _run(self, kind: type[Algebra]) -> None:
        self._algebra = algebra = kind(self._model, [*self._sizes.values()])
        self._tables = self._tables or {n: self._entries(n) for n in self._points}
        values: dict[Route, Factor] = {}
        for route in self._order:
            if route.number in self._tables:
                scope = self._model.tables[route.number].scope
                if route.number in self._axes:
                    scope += (self._axes[route.number],)
                table = algebra.factor(scope, self._tables[route.number])
                values[route] = algebra.select(table, self._question.findings)
        rest = [route for route in self._order if route not in values]
        self._values = follow(algebra, rest, self._question, values)

    def _may_underflow(self) -> bool:
        """Unless it may, a sum of 0 is truly 0, as is common where parameters are 0."""
        least = 1.0
        for route in self._order:
            if route.number in self._tables:
                least *= min(filter(None, map(abs, self._tables[route.number])))
            elif route.sides is None and route.tables:
                least *= self._model.tables[route.number].least
        return least < SAFE_SUM

    def _is_doubtful(self, route: Route) -> bool:
        """Whether underflow may have changed the sum at some point."""
        unit = self._algebra.factor((), [1.0])
        sums = self._algebra.multiply(self._values[route], unit, frozenset())
        return bool(self._algebra.smallest(sums) < SAFE_SUM)


def entries_at(
    table: Table, constants: Sequence[Any], points: Sequence[Point]
) -> list[Any]:
    """Each entry at each point. A canonical point may make an entry negative."""
    entries: list[Any] = []
    for position, constant in enumerate(constants):
        entry = table.entries.get(position)
        if entry is None:
            entries += [constant] * len(points)
        else:
            entries += [entry.substituted(point)[()] for point in points]
    return entries


def as_integers(values: Iterable[Any]) -> list[int]:
    """Numbers of any kind, times their common denominator."""
    ratios = [value.as_integer_ratio() for value in values]
    scale = math.lcm(*{bottom for _, bottom in ratios})
    return [top * (scale // bottom) for top, bottom in ratios]


def check_components(count: int) -> None:
    if count > MAX_COMPONENTS:
        raise TableTooLarge(
            f"too many components: about 2**{count.bit_length() - 1}, and the limit is "
            f"{MAX_COMPONENTS:,}; ask for fewer targets, or use fewer parameters"
        )


def _canonical_points(table: Table) -> list[Point]:
    """The origin, and a unit step in each parameter."""
    origin = dict.fromkeys(table.parameters, 0)
    return [origin, *[origin | {name: 1} for name in table.parameters]]


class Components:
    """Unnormalised marginals at the canonical points, and the formulas that they fix."""

    def __init__(
        self, engine: Engine, symbolic: Symbolic, question: Question, targets: Scope
    ) -> None:
        self._model = model = engine.model
        self._symbolic, self._question, self._targets = symbolic, question, targets
        self._routes, _ = marginal_routes(engine.router, question, targets)
        used = 0
        for route in self._routes.values():
            used |= route.tables & engine.router.graph.parametric
        obstacle = theorem_1_obstacle(model, members(used))
        if obstacle:
            raise ValueError(
                f"canonical components need Theorem 1, but {obstacle}; "
                "symbolic_marginals has no such condition"
            )
        points = {n: _canonical_points(model.tables[n]) for n in sorted(members(used))}
        self._grid = GridPropagation(engine, question, [*self._routes.values()], points)
        informed = engine.router.graph.ancestral(question.findings)
        if not symbolic.possible(question, engine.router.totals(informed)):
            raise model.impossible(question)

    @property
    def points(self) -> list[dict[str, float]]:
        """Every combination of the 1 + s points of each table with s parameters."""
        each = [
            _canonical_points(self._model.tables[n]) for n in self._model.parametric
        ]
        check_components(math.prod(map(len, each)))
        return [
            {name: float(value) for point in points for name, value in point.items()}
            for points in itertools.product(*each)
        ]

    def formula(self, variable: str, state: Any) -> Formula:
        """P(variable = state | evidence), by solving equation 11."""
        model, tables = self._model, self._symbolic.tables
        number = model.target(variable)
        position = model.state(number, state)
        if number not in self._targets:
            raise ValueError(
                f"{variable!r} was not among the targets of these components"
            )
        if number in self._question.findings:
            top = {0: int(self._question.findings[number] == position)}
            return Formula(tables.ring, top, {0: 1}, tables.accepted, exact=False)
        route = self._routes[number]
        # Integers keep the subtractions exact, so no value at a point is lost in them.
        values = as_integers(self._grid.read(route, (number,)))
        count = len(values) // model.sizes[number]
        units = [
            [0, *[tables.ring.units[name] for name in model.tables[n].parameters]]
            for n in self._grid.tables_of(route)
        ]
        monomials = list(map(sum, itertools.product(*units)))
        sides = (
            values[position * count : (position + 1) * count],
            [sum(values[at::count]) for at in range(count)],
        )
        top, bottom = (
            dict(zip(monomials, _coefficients(side, list(map(len, units)))))
            for side in sides
        )
        return Formula(tables.ring, top, bottom, tables.accepted, exact=False)


def _coefficients(values: list[int], sizes: Sequence[int]) -> list[int]:
    """From values at the canonical points: subtract the origin along each axis."""
    for subtract in (False, True):
        for size in reversed(sizes):
            origin, *steps = (values[at::size] for at in range(size))
            values = origin.copy()
            for step in steps:
                if subtract:
                    values += [b - a for a, b in zip(origin, step)]
                else:
                    # A step that changes nothing but rounding would leave false terms.
                    idle = all(abs(b - a) << 46 <= abs(a) for a, b in zip(origin, step))
                    values += origin if idle else step
    return values

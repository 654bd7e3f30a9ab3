"""Canonical components (section 6)"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Sequence
from typing import Any

from ..core.bits import _members, _union
from ..core.types import _Values
from ..engine.pruned import _Engine
from ..engine.routes import _Pruning
from ..model.model import _Model
from ..model.parameters import _parametric_tables, _ParametricTable
from ..model.questions import _Question
from ..symbolic.formula import Formula
from ..symbolic.parameters import _terms_of
from ..symbolic.routed import _RoutedFormulas
from .grid import _as_integers, _check_components, _Grid
from .polytope import _is_affine, _names_in


class _RoundedFormula(Formula):
    """Its coefficients come from floats, and are shown as floats."""

    def _texts(self, spec: str, latex: bool = False) -> list[str]:
        return super()._texts(spec or ".15g", latex)

    @property
    def numerator(self) -> Formula:
        return super().numerator / self._unit()

    @property
    def denominator(self) -> Formula:
        return super().denominator / self._unit()

    def _sympy_(self) -> Any:
        top, bottom = (
            Formula._sympy_(side) for side in (self.numerator, self.denominator)
        )
        return top.evalf() / bottom.evalf()

    def _unit(self) -> int:
        return max(map(abs, self._reduced()[1].values()))


def _theorem_1_obstacle(model: _Model, tables: Iterable[int]) -> str | None:
    """Why these tables may give a degree above one in a parameter, if they may."""
    owners: dict[str, int] = {}
    for table in tables:
        for position, entry in model.parametric[table].entries.items():
            terms = _terms_of(entry.text)
            if not _is_affine(terms):
                label = _parametric_tables(model).label(table, position)
                return f"{label} = {entry.text} is not affine"
            if derived := sorted(_names_in(terms).difference(entry.names)):
                return f"{derived[0]} is derived"
        for name in model.parametric[table].names:
            if owners.setdefault(name, table) != table:
                both = f"{model.names[owners[name]]} and {model.names[table]}"
                return f"{name} is in the tables of both {both}"
    return None


def _canonical_points(table: _ParametricTable) -> list[_Values]:
    """The origin, and a unit step in each parameter."""
    origin = dict.fromkeys(table.names, 0)
    return [origin, *[origin | {name: 1} for name in table.names]]


class Components:
    """Unnormalised marginals at the canonical points, and the formulas they fix."""

    def __init__(
        self, engine: _Engine, symbolic: _RoutedFormulas, question: _Question
    ) -> None:
        self._model = model = engine.model
        self._ring, self._question = symbolic.tables.ring, question
        pruning = _Pruning(model, question)
        queries = pruning.queries
        needed = _union(query.tables for query in queries.values())
        used = sorted(model.parametric.keys() & _members(needed))
        if obstacle := _theorem_1_obstacle(model, used):
            raise ValueError(
                f"canonical components need Theorem 1, but {obstacle}; "
                "symbolic_marginals has no such condition"
            )
        points = {table: _canonical_points(model.parametric[table]) for table in used}
        self._grid = _Grid(engine, pruning, list(queries.values()), points)
        self._goals = dict(zip(queries, self._grid.goals))
        if not symbolic.is_possible(question, pruning.informed):
            raise model.impossible(question)

    @property
    def points(self) -> list[dict[str, float]]:
        """Every combination of the 1 + s points of each table with s parameters."""
        each = list(map(_canonical_points, self._model.parametric.values()))
        _check_components(math.prod(map(len, each)))
        return [
            {name: float(value) for point in points for name, value in point.items()}
            for points in itertools.product(*each)
        ]

    def formula(self, variable: str, state: object) -> Formula:
        """P(variable = state | evidence), by solving equation 11."""
        model, ring, findings = self._model, self._ring, self._question.findings
        target = model.find(variable, model.targets, "target")
        position = model.state(target, state)
        if target not in self._question.targets:
            raise ValueError(
                f"{variable!r} was not among the targets of the components"
            )
        if target in findings:
            return _RoundedFormula(ring, {0: int(findings[target] == position)}, {0: 1})
        # Integers keep the subtractions exact, so no value at a point is lost in them.
        values = _as_integers(self._grid.read(self._goals[target], (target,)))
        count = len(values) // model.sizes[target]
        units = [
            [0, *[ring.units[name] for name in model.parametric[table].names]]
            for table in self._grid.tables_of(self._goals[target])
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
        return _RoundedFormula(ring, top, bottom)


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

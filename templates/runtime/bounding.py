"""Bounds: choosing the method, rounding outward, and checking the points"""

from __future__ import annotations

import collections
import math

from .errors import ImpossibleEvidence
from .formula import exact_number
from .model import Question
from .polytope import between
from .region import End
from .routes import marginal_routes
from .subdivision import subdivided_ends
from .vertices import VertexSearch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from fractions import Fraction
    from typing import Any

    from .engine import Engine
    from .model import Findings
    from .polytope import ExactPoint
    from .region import Region
    from .symbolic import Symbolic
    from .tables import Point

Bounds = collections.namedtuple("Bounds", "low high low_at high_at gap")

# How far the probability at a point that stands in for another may be from its own.
_STAND_IN_ERROR = 1e-9
_INNER_POINTS = 20


def find_bounds(
    engine: Engine,
    symbolic: Symbolic,
    event: tuple[int, int],
    findings: Findings,
    region: Region,
) -> Bounds:
    model = engine.model
    target, state = event

    def probability(point: Point) -> float:
        marginals = engine.one_way(Question(findings, point), (target,))
        return marginals[model.names[target]][model.states[target][state]]

    for inside in region.inner_points(_INNER_POINTS):
        try:
            value = exact_number(probability(inside))
            break
        except ImpossibleEvidence:
            continue
    else:
        raise model.impossible(Question(findings, {}))
    question = Question(findings, region.fixed)
    if target in findings or model.sizes[target] == 1:
        low = high = End(value, value, {})
    else:
        route = marginal_routes(engine.router, question, [target])[0][target]
        search = VertexSearch(engine, question, route, region, inside)
        if search.applies:
            low, high = search.ends(target, state)
        else:
            tables = symbolic.tables
            low, high = subdivided_ends(tables, question, route, state, region, inside)
    ends = rounded_outward(low.outer, -1), rounded_outward(high.outer, 1)
    points, gaps = [], []
    for end, shown in zip((low, high), map(exact_number, ends)):
        point, error = _witness(end, region, inside, probability)
        points.append(point and {name: point[name] for name in model.parameters})
        gaps.append(abs(end.inner - shown) + error)
    return Bounds(*ends, points[0], points[1], rounded_outward(max(gaps), 1))


def rounded_outward(value: Fraction, direction: int) -> float:
    """The float whose shortest decimal is the value, or else the next one beyond it."""
    near = float(value)
    if exact_number(near) != value:
        while any(
            reading < value if direction > 0 else reading > value
            for reading in (near, exact_number(near))
        ):
            near = math.nextafter(near, direction * math.inf)
    return near


def _witness(
    end: End, region: Region, inside: ExactPoint, probability: Callable[[Point], float]
) -> tuple[Point | None, Fraction]:
    """A point for an end that `marginals` accepts, and how far it may fall short."""
    for exact, moved in _stand_ins(end.point, region, inside):
        floats = {name: float(value) for name, value in exact.items()}
        # Floats will not do where, say, a row must come to exactly 0 at 1/3.
        fractions: dict[str, Any] = {
            name: floats[name] if exact_number(floats[name]) == value else value
            for name, value in exact.items()
        }
        for point in (floats, fractions):
            try:
                error = abs(exact_number(probability(point)) - end.inner)
            except ValueError:
                continue
            if error <= _STAND_IN_ERROR:
                same = not moved and all(
                    exact_number(point[name]) == exact[name] for name in end.point
                )
                return point, exact_number(0) if same else error + exact_number(1e-14)
    return None, exact_number(0)


def _stand_ins(
    point: ExactPoint, region: Region, inside: ExactPoint
) -> Iterator[tuple[ExactPoint, bool]]:
    """The point with all other parameters, then points moved a little inward.

    Findings that the target is separated from may be impossible at the point itself.
    """
    yield inside | region.defaults() | point, False
    yield inside | point, False
    for digits in (12, 24, 100, 1000):
        yield between(inside | point, inside, exact_number(1) / 10**digits), True

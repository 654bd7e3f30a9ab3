"""Bounds: choosing the method, rounding outward, and checking the points"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

from ..core.errors import ImpossibleEvidence
from ..core.numbers import _exact
from ..core.types import _Values
from ..engine.pruned import _Engine
from ..engine.routes import _Pruning
from ..model.questions import _Question
from ..symbolic.routed import _RoutedFormulas
from .polytope import _between, _ExactPoint
from .region import _End, _Region
from .subdivision import _subdivided_ends
from .vertices import _VertexSearch

# By what share the probability at a point that stands in for another may be off.
_STAND_IN_ERROR = Fraction(1, 10**9)
_ROUNDING_ERROR = Fraction(1, 10**14)
_INNER_POINTS = 20


class Bounds(NamedTuple):
    low: float
    high: float
    low_at: _Values | None
    high_at: _Values | None
    gap: float


def _find_bounds(
    engine: _Engine,
    symbolic: _RoutedFormulas,
    question: _Question,
    state: int,
    region: _Region,
) -> Bounds:
    model, (target,) = engine.model, question.targets

    def probability(point: _Values) -> float:
        marginals = engine.pruned(engine.pruning(question._replace(values=point)))
        return float(marginals[model.names[target]][model.states[target][state]])

    for inside in region.inner_points(_INNER_POINTS):
        try:
            value = _exact(probability(inside))
            break
        except ImpossibleEvidence:
            continue
    else:
        raise model.impossible(question)
    pruning = _Pruning(model, question._replace(values=region.fixed))
    if target in question.findings or model.sizes[target] == 1:
        low = high = _End(value, value, {})
    elif (search := _VertexSearch(engine, pruning, region, inside)).applies:
        low, high = search.ends(state)
    else:
        low, high = _subdivided_ends(symbolic, pruning, state, region, inside)
    ends = _rounded_outward(low.outer, -1), _rounded_outward(high.outer, 1)
    points, gaps = [], []
    for end, shown in zip((low, high), map(_exact, ends)):
        scale = min(end.inner, 1 - end.inner) or high.inner - low.inner
        tolerance = _STAND_IN_ERROR * abs(scale) + _ROUNDING_ERROR * end.inner
        point, error = _witness(end, tolerance, region, inside, probability)
        points.append(point and {name: point[name] for name in region.names})
        gaps.append(abs(end.inner - shown) + error)
    return Bounds(*ends, points[0], points[1], _rounded_outward(max(gaps), 1))


def _rounded_outward(value: Fraction, direction: int) -> float:
    """The float whose shortest decimal is the value, or else the next one beyond it."""
    near = float(value)
    if _exact(near) != value:
        while any(
            reading < value if direction > 0 else reading > value
            for reading in (near, _exact(near))
        ):
            near = math.nextafter(near, direction * math.inf)
    return near


def _witness(
    end: _End,
    tolerance: Fraction,
    region: _Region,
    inside: _ExactPoint,
    probability: Callable[[_Values], float],
) -> tuple[_Values | None, Fraction]:
    """A point for an end that `marginals` accepts, and how far it may fall short."""
    for exact, moved in _stand_ins(end.point, region, inside):
        floats = {name: float(value) for name, value in exact.items()}
        # Floats will not do where, say, a row must come to exactly 0 at 1/3.
        fractions: dict[str, float | Fraction] = {
            name: floats[name] if _exact(floats[name]) == value else value
            for name, value in exact.items()
        }
        for point in (floats, fractions):
            try:
                error = abs(_exact(probability(point)) - end.inner)
            except ValueError:
                continue
            if error <= tolerance:
                same = not moved and all(
                    _exact(point[name]) == exact[name] for name in end.point
                )
                return point, (
                    Fraction(0) if same else error + _ROUNDING_ERROR * end.inner
                )
    return None, Fraction(0)


def _stand_ins(
    point: _ExactPoint, region: _Region, inside: _ExactPoint
) -> Iterator[tuple[_ExactPoint, bool]]:
    """The point with all other parameters, then points moved a little inward.

    Findings that the target is separated from may be impossible at the point itself.
    """
    yield inside | region.defaults() | point, False
    yield inside | point, False
    for digits in (12, 24, 100, 1000):
        yield _between(inside | point, inside, Fraction(1, 10**digits)), True

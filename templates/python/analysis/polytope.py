"""A box of parameters, cut by the affine entries that must not be negative"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction

from ..core.errors import TableTooLarge
from ..core.numbers import _exact
from ..core.powers import _Powers

_Polynomial = Mapping[_Powers, Fraction]
_Box = Mapping[str, tuple[Fraction, Fraction]]
_ExactPoint = dict[str, Fraction]
# A vertex, and one bit for each plane that it lies on.
_Corner = tuple[_ExactPoint, int]

_MAX_POLYTOPE_VERTICES = 1_000


def _value_at(polynomial: _Polynomial, point: Mapping[str, Fraction]) -> Fraction:
    terms = (
        math.prod([point[name] ** exponent for name, exponent in powers], start=size)
        for powers, size in polynomial.items()
    )
    return sum(terms, _exact(0))


def _names_in(polynomial: _Polynomial) -> set[str]:
    return {name for powers in polynomial for name, _ in powers}


def _is_affine(polynomial: _Polynomial) -> bool:
    return all(sum(n for _, n in powers) <= 1 for powers in polynomial)


def _slopes_of(affine: _Polynomial) -> _ExactPoint:
    return {powers[0][0]: size for powers, size in affine.items() if powers}


def _between(start: _ExactPoint, end: _ExactPoint, share: Fraction) -> _ExactPoint:
    return {name: x + share * (end[name] - x) for name, x in start.items()}


def _too_many_vertices(detail: str) -> TableTooLarge:
    return TableTooLarge(
        f"too many vertices for bounds: {detail}; "
        "use fewer parameters, or fix some with a range of one value"
    )


class _Polytope:
    """The points of a box at which no cut is negative. No range is a single value."""

    def __init__(self, box: _Box, cuts: Sequence[_Polynomial]) -> None:
        self.box, self.cuts = box, cuts

    def vertices(self) -> list[_ExactPoint]:
        return [point for point, _ in self._listed()]

    def vertex_count(self) -> float:
        """Infinite if there are too many to list."""
        return math.inf if self._corners is None else len(self._corners)

    def lowest(self, costs: Mapping[str, Fraction]) -> _ExactPoint:
        """A point at which a linear function is least."""
        if len(self.cuts) > 1:
            return min(
                self.vertices(), key=lambda v: sum([costs[n] * v[n] for n in self.box])
            )
        point = {name: ends[costs[name] < 0] for name, ends in self.box.items()}
        for cut in self.cuts:
            # As in a fractional knapsack, the cheapest parameters make up the rest.
            slopes, short = _slopes_of(cut), -_value_at(cut, point)
            for name in sorted(slopes, key=lambda n: abs(costs[n] / slopes[n])):
                room = slopes[name] * (self.box[name][slopes[name] > 0] - point[name])
                if short > 0:
                    point[name] += min(short, room) / slopes[name]
                    short -= room
        return point

    def inner_point(self, draw: Callable[[], Fraction]) -> _ExactPoint | None:
        """A point on no face, unless all are. `draw` gives numbers inside (0, 1)."""
        if len(self.cuts) > 1:
            weighted = [(draw() ** 4, vertex) for vertex in self.vertices()]
            if not weighted:
                return None
            total, point = weighted[0]
            for weight, vertex in weighted[1:]:
                total += weight
                point = _between(point, vertex, weight / total)
            return point
        point = {n: low + draw() * (high - low) for n, (low, high) in self.box.items()}
        for cut in self.cuts:
            best = {n: self.box[n][slope > 0] for n, slope in _slopes_of(cut).items()}
            most, here = _value_at(cut, best), _value_at(cut, point)
            if most < 0:
                return None
            if here <= 0:
                point = _between(best, point, most and draw() * most / (most - here))
        return point

    def simplices(self) -> Iterator[list[_ExactPoint]]:
        """The vertices of simplices that fill the polytope."""
        corners = self._listed()
        planes = [
            frozenset(at for at, (_, on) in enumerate(corners) if on >> bit & 1)
            for bit in range(max(on for _, on in corners).bit_length())
        ]
        # A face is the union of the cones from one vertex over its other facets.
        work: list[tuple[list[_ExactPoint], frozenset[int]]]
        work = [([], frozenset(range(len(corners))))]
        while work:
            apexes, face = work.pop()
            apex = min(face)
            apexes = [*apexes, corners[apex][0]]
            if len(face) == 1:
                yield apexes
                continue
            sides = dict.fromkeys(face & on for on in planes if not face <= on)
            work += [
                (apexes, side)
                for side in sides
                if apex not in side and not any(side < other for other in sides)
            ]

    def _listed(self) -> list[_Corner]:
        if self._corners is None:
            first, *others = self.box
            raise _too_many_vertices(
                f"{first} and the {len(others)} parameters in its rows have over "
                f"{_MAX_POLYTOPE_VERTICES:,}"
            )
        return self._corners

    @functools.cached_property
    def _corners(self) -> list[_Corner] | None:
        """By double description: a simplex around the box, cut plane by plane."""
        count = len(self.box)
        origin = {name: low for name, (low, _) in self.box.items()}
        corners = [(origin, (1 << count) - 1)]
        planes = [*self.cuts]
        for bit, (name, (low, high)) in enumerate(self.box.items()):
            far = origin | {name: low + (count + 1) * (high - low)}
            corners.append((far, (2 << count) - 1 - (1 << bit)))
            planes.append({(): high, ((name, 1),): _exact(-1)})
        for bit, plane in enumerate(planes, count + 1):
            corners = _cut(corners, plane, 1 << bit)
            if len(corners) > _MAX_POLYTOPE_VERTICES:
                return None
        return sorted(corners, key=lambda corner: [*corner[0].values()])


def _cut(corners: list[_Corner], plane: _Polynomial, bit: int) -> list[_Corner]:
    """The vertices that stay, and a new one on each edge that crosses the plane."""
    heights = [(_value_at(plane, point), point, on) for point, on in corners]
    kept = [(point, on if h else on | bit) for h, point, on in heights if h >= 0]
    outside = [corner for corner in heights if corner[0] < 0]
    for height, point, on in heights:
        if height > 0 and len(kept) <= _MAX_POLYTOPE_VERTICES:
            for depth, other, other_on in outside:
                shared = on & other_on
                if shared.bit_count() >= len(point) - 1 and 2 == sum(
                    [shared & third == shared for _, third in corners]
                ):
                    crossing = _between(point, other, height / (height - depth))
                    kept.append((crossing, shared | bit))
    return kept

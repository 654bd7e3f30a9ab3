"""Bounds where Theorem 1 fails: subdividing the exact formula's Bernstein form"""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from ..core.numbers import _exact
from ..engine.routes import _Pruning
from ..symbolic.polynomial import _as_terms, _total
from ..symbolic.routed import _RoutedFormulas
from .bernstein import _Chart, _check_bernstein_work
from .polytope import _ExactPoint, _value_at
from .region import _End, _Region

# As a share of an end or of its complement: half of the promised 1e-6, which leaves
# room for rounding.
_BOUNDS_TOLERANCE = Fraction(5, 10**7)
# In additions, for each end. Work is counted and not timed, so answers repeat.
_MAX_SUBDIVISION_WORK = 10_000_000
_CELL_OVERHEAD = 1_000
_MAX_HALVINGS = 100


def _subdivided_ends(
    symbolic: _RoutedFormulas,
    pruning: _Pruning,
    state: int,
    region: _Region,
    inside: _ExactPoint,
) -> tuple[_End, _End]:
    """`inside` is a feasible point at which the evidence is possible."""
    queries, ring = list(pruning.queries.values()), symbolic.tables.ring
    (factor,) = pruning.solve(queries, symbolic.leaves(region.fixed))
    tops = _as_terms(factor.entries)
    polynomials: list[Any] = [
        {ring.unpack(key): size for key, size in terms.items() if size}
        for terms in (tops[state], _total(tops))
    ]
    clusters = region.touching({n for p in polynomials for m in p for n, _ in m})
    polynomials += [curve for cluster in clusters for curve in cluster.curves]
    charts = _charts([p for c in clusters for p in c.polytopes], polynomials)
    start = _value_at(polynomials[0], inside) / _value_at(polynomials[1], inside)
    # The highest value is 1 less the lowest value of the other states.
    own, others = _Descent(start, inside), _Descent(1 - start, inside)
    for chart in charts:
        top, bottom, *curves = map(chart.coefficients, polynomials)
        own.add(chart, [top, bottom, *curves])
        others.add(chart, [[d - n for n, d in zip(top, bottom)], bottom, *curves])
    low, rest = own.run(), others.run()
    return low, _End(1 - rest.outer, 1 - rest.inner, rest.point)


def _charts(polytopes: Sequence[Any], polynomials: Sequence[Any]) -> list[_Chart]:
    first = _Chart([next(p.simplices()) for p in polytopes], polynomials)
    work = first.work + _CELL_OVERHEAD
    choices = []
    for polytope in polytopes:
        simplices = []
        for simplex in polytope.simplices():
            simplices.append(simplex)
            _check_bernstein_work(work * len(simplices))
        choices.append(simplices)
        work *= len(simplices)
    return [_Chart(choice, polynomials) for choice in itertools.product(*choices)]


class _Descent:
    """Branch and bound for the least value of a quotient that lies in [0, 1].

    A cell is a box in a chart: for each axis, the box's place among the 2**depth equal
    parts. It holds the coefficients of the numerator, the denominator and the curves.
    """

    def __init__(self, value: Fraction, point: _ExactPoint) -> None:
        self._value, self._point = value, point
        self._cells: list[Any] = []
        self._serial = itertools.count()
        self._corners: list[int] = []

    def add(self, chart: _Chart, forms: list[list[int]]) -> None:
        self._corners = self._corners or chart.corners()
        self._visit(chart, [(0, 0)] * len(chart.sizes), forms, _exact(0))

    def run(self) -> _End:
        work = 0
        # The least bound of a cell that is too small to halve again.
        stuck = self._value
        while self._cells and work < _MAX_SUBDIVISION_WORK:
            scale = min(self._value, 1 - self._value)
            enough = max(_BOUNDS_TOLERANCE * scale, (self._value - stuck) / 100)
            if self._value - self._cells[0][0] <= enough:
                break
            bound, _, axis, chart, box, forms = heapq.heappop(self._cells)
            depth, place = box[axis]
            if depth >= _MAX_HALVINGS:
                stuck = min(stuck, bound)
                continue
            words = 1 + max(forms[1]).bit_length() // 1_000
            additions = len(forms) * chart.count * (chart.sizes[axis] + 10) * words
            work += additions + _CELL_OVERHEAD
            for side, half in enumerate(zip(*[chart.halves(f, axis) for f in forms])):
                part = [*box[:axis], (depth + 1, 2 * place + side), *box[axis + 1 :]]
                self._visit(chart, part, half, bound)
        outer = min(self._value, stuck, *[cell[0] for cell in self._cells[:1]])
        return _End(outer, self._value, self._point)

    def _visit(
        self,
        chart: _Chart,
        box: list[tuple[int, int]],
        forms: Sequence[list[int]],
        known: Fraction,
    ) -> None:
        """Try a cell's corners, and keep the cell if it may hold a lower value."""
        top, bottom, *curves = forms
        if max(bottom) <= 0 or any(max(curve) < 0 for curve in curves):
            return
        curves = [curve for curve in curves if min(curve) < 0]
        feasible = [at for at in self._corners if all(c[at] >= 0 for c in curves)]
        value, corner = _least_ratio(top, bottom, feasible)
        if corner is not None and value <= self._value:
            place = [
                _exact(start + bool(index)) / 2**depth
                for (depth, start), index in zip(box, chart.indices(corner))
            ]
            self._value, self._point = value, chart.point(place)
        bound, position = _least_ratio(top, bottom, range(chart.count))
        # The bound holds if no coefficient of top - bound * bottom is negative.
        n, d = bound.as_integer_ratio()
        if any(b <= 0 and t * d < n * b for t, b in zip(top, bottom)):
            bound, position = known, None
        bound = max(bound, known)
        if bound >= self._value:
            return
        axes = [axis for axis, size in enumerate(chart.sizes) if size > 1]
        if position is not None and not curves:
            # Along an axis where the least coefficient is at an end, it is exact.
            indices = chart.indices(position)
            axes = [a for a in axes if 0 < indices[a] < chart.sizes[a] - 1] or axes
        axis = min(axes, key=lambda a: box[a][0])
        cell = bound, next(self._serial), axis, chart, box, [top, bottom, *curves]
        heapq.heappush(self._cells, cell)


def _least_ratio(
    tops: Sequence[int], bottoms: Sequence[int], places: Iterable[int]
) -> tuple[Fraction, int | None]:
    """The least quotient with a positive denominator, and its position, if any."""
    top, bottom, found = 1, 1, None
    for at in places:
        if bottoms[at] > 0 and (found is None or tops[at] * bottom < top * bottoms[at]):
            top, bottom, found = tops[at], bottoms[at], at
    return _exact(top) / bottom, found

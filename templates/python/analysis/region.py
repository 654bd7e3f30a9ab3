"""The feasible values: within the ranges, and with no entry of any table negative"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from ..core.errors import FormulaTooLarge, UnknownName
from ..core.labels import _items
from ..core.numbers import _exact
from ..expressions.calculation import _Calculation
from ..expressions.expansion import _substituted
from ..model.model import _Model
from ..model.parameters import _parametric_tables, _ParametricTables
from ..symbolic.parameters import _terms_of
from .bernstein import _Chart
from .polytope import (
    _Box,
    _ExactPoint,
    _is_affine,
    _names_in,
    _Polynomial,
    _Polytope,
    _slopes_of,
    _value_at,
)


class _Cluster(NamedTuple):
    """Parameters that limit one another."""

    names: list[str]
    polytopes: list[_Polytope]
    curves: list[_Polynomial]  # The limits that are not affine.


class _End(NamedTuple):
    """One end of an interval: the truth lies between `outer` and `inner`.

    The probability at `point` is `inner`, but for the rounding that `outer` allows for.
    """

    outer: Fraction
    inner: Fraction
    point: _ExactPoint


_DRAWS_FOR_CURVES = 2_000


class _Region:
    """The product of its clusters, with the parameters that have one value apart."""

    def __init__(self, model: _Model, ranges: Mapping[str, Any] | None) -> None:
        self._tables = _parametric_tables(model)
        self.names = list(self._tables.parameters)
        intervals = _ranges(self._tables, ranges)
        self.fixed = {n: low for n, (low, high) in intervals.items() if low == high}
        self.box = {n: ends for n, ends in intervals.items() if n not in self.fixed}
        limits = self._limits()
        self.clusters = []
        for names, own in _linked(self.box, limits):
            polytopes = [
                _Polytope({name: self.box[name] for name in some}, cuts)
                for some, cuts in _linked(names, filter(_is_affine, own))
            ]
            curves = [limit for limit in own if not _is_affine(limit)]
            self.clusters.append(_Cluster(names, polytopes, curves))

    def polynomial(self, entry: _Calculation) -> _Polynomial:
        """An entry in the parameters that are free."""
        return _substituted(_terms_of(entry.text), self.fixed)

    def touching(self, names: set[str]) -> list[_Cluster]:
        return [c for c in self.clusters if not names.isdisjoint(c.names)]

    def inner_points(self, count: int) -> Iterator[_ExactPoint]:
        """Points in general position. An affine entry that is 0 at one is always 0."""
        generator = random.Random(0)

        def draw() -> Fraction:
            return Fraction(generator.randrange(1, 10_000), 10_000)

        for _ in range(count):
            point = self.fixed.copy()
            for cluster in self.clusters:
                point |= self._inner_point(cluster, draw)
            yield point

    def defaults(self) -> _ExactPoint:
        """The default values of each cluster for which they are feasible."""
        declared = self._tables.parameters.items()
        given = {name: _exact(p[0]) for name, p in declared if p[0] is not None}
        point: _ExactPoint = {}
        for names, polytopes, curves in self.clusters:
            limits = curves + [cut for polytope in polytopes for cut in polytope.cuts]
            if all(
                n in given and self.box[n][0] <= given[n] <= self.box[n][1]
                for n in names
            ) and all(_value_at(limit, given) >= 0 for limit in limits):
                point |= {name: given[name] for name in names}
        return point

    def _inner_point(
        self, cluster: _Cluster, draw: Callable[[], Fraction]
    ) -> _ExactPoint:
        names = ", ".join(cluster.names[:8]) + ", ..." * (len(cluster.names) > 8)
        for attempt in range(_DRAWS_FOR_CURVES):
            point: _ExactPoint = {}
            for polytope in cluster.polytopes:
                inner = polytope.inner_point(draw)
                if inner is None:
                    raise ValueError(
                        f"all values of {names} within the ranges make an entry "
                        "negative"
                    )
                if attempt % 2:
                    # What the curves leave may be a sliver beside a vertex.
                    vertex = polytope.lowest({n: 2 * draw() - 1 for n in inner})
                    share = draw() ** 8 if attempt < _DRAWS_FOR_CURVES // 2 else 0
                    inner = {n: x + share * (inner[n] - x) for n, x in vertex.items()}
                point |= inner
            if all(_value_at(curve, point) >= 0 for curve in cluster.curves):
                return point
        point = self.defaults()
        if cluster.names[0] in point:
            return {name: point[name] for name in cluster.names}
        raise ValueError(
            f"found no values of {names} that leave no entry negative; "
            "narrow the ranges"
        )

    def _limits(self) -> list[_Polynomial]:
        """The entries that may be negative within the ranges, without multiples."""
        limits: dict[Any, _Polynomial] = {}
        for table, parametric in self._tables.parametric.items():
            for position, entry in parametric.entries.items():
                terms = self.polynomial(entry)
                if not _names_in(terms):
                    point = dict.fromkeys(entry.names, Fraction(0)) | self.fixed
                    self._tables.entry(table, position, point, True)  # It may refuse.
                    continue
                unit = abs(terms[max(terms)])
                terms = {powers: size / unit for powers, size in terms.items()}
                limits[frozenset(terms.items())] = terms
        return [terms for terms in limits.values() if self._may_be_negative(terms)]

    def _may_be_negative(self, terms: _Polynomial) -> bool:
        if _is_affine(terms):
            worst = {
                n: self.box[n][slope < 0] for n, slope in _slopes_of(terms).items()
            }
            return _value_at(terms, worst) < 0
        edges = [[{n: end} for end in self.box[n]] for n in sorted(_names_in(terms))]
        try:
            return min(_Chart(edges, [terms]).coefficients(terms)) < 0
        except FormulaTooLarge:
            return True


def _ranges(tables: _ParametricTables, ranges: Mapping[str, Any] | None) -> _Box:
    for table in tables.parametric.values():
        for entry in table.entries.values():
            if _names_in(_terms_of(entry.text)).difference(entry.names):
                raise ValueError("for derived parameters, use `propagen bounds`")
    intervals = {
        name: (_exact(low), _exact(high))
        for name, (_, low, high) in tables.parameters.items()
    }
    for name, ends in _items(ranges, "ranges"):
        if name not in intervals:
            raise UnknownName(f"unknown parameter {name!r}", name, intervals)
        meaning = f"the range of {name!r}"
        if isinstance(ends, str) or not hasattr(ends, "__len__") or len(ends) != 2:
            raise ValueError(f"{meaning} must be a pair (low, high), not {ends!r}")
        low, high = (_exact(end, f"each end of {meaning}") for end in ends)
        if low > high:
            raise ValueError(f"{meaning} is empty: {ends!r}")
        intervals[name] = low, high
    return intervals


def _linked(
    names: Iterable[str], limits: Iterable[_Polynomial]
) -> list[tuple[list[str], list[_Polynomial]]]:
    """The names in groups that no limit spans, each with its limits."""
    groups: dict[str, tuple[list[str], list[_Polynomial]]]
    groups = {name: ([name], []) for name in names}
    for limit in limits:
        first, *others = sorted(_names_in(limit))
        group = groups[first]
        group[1].append(limit)
        for other in map(groups.__getitem__, others):
            if other is not group:
                group[0].extend(other[0])
                group[1].extend(other[1])
                groups.update(dict.fromkeys(other[0], group))
    return [group for name, group in groups.items() if name == group[0][0]]

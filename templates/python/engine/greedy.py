"""A greedy order of multiplication"""

from __future__ import annotations

import heapq
import math
from collections import defaultdict
from collections.abc import Sequence

from .routes import _PrunedRoute, _RouteMessage

# Storing and rearranging one entry of a message takes about this many multiplications.
_ENTRY_COST = 6


class _GreedyOrder:
    """Always multiplies the two neighbours whose product grows the least.

    A factor's weight is the number of its entries, times the terms of each.
    """

    def __init__(
        self,
        weights: dict[_RouteMessage, int],
        goal: _RouteMessage,
        sizes: Sequence[int],
    ) -> None:
        self.route: _PrunedRoute = {}
        self.cost = 0
        self._goal, self._sizes = goal, sizes
        self._factors: list[_RouteMessage] = []
        self._weights: dict[int, int] = {}  # Of the factors that remain, by place.
        self._holders: dict[int, list[int]] = defaultdict(list)  # By variable.
        self._offers: list[tuple[int, int, int]] = []
        for factor, weight in weights.items():
            self._add(factor, weight)
        for place in self._weights:
            self._offer(place)
        while len(self._weights) > 1:
            self._multiply(*self._next_pair())

    def _add(self, factor: _RouteMessage, weight: int) -> int:
        place = len(self._factors)
        self._factors.append(factor)
        self._weights[place] = weight
        for variable in factor.kept:
            self._holders[variable].append(place)
        return place

    def _offer(self, place: int) -> None:
        """Price this factor's products with its earlier neighbours."""
        shrinking: dict[int, int] = {}
        for variable in self._factors[place].kept:
            holders, size = self._holders[variable], self._sizes[variable]
            is_summed = len(holders) == 2 and variable not in self._goal.kept
            for other in holders[: holders.index(place)]:
                shrinking[other] = shrinking.get(other, 1) * size ** (1 + is_summed)
        own = self._weights[place]
        for other, shrink in shrinking.items():
            growth = own * self._weights[other] // shrink - own - self._weights[other]
            heapq.heappush(self._offers, (growth, place, other))

    def _next_pair(self) -> Sequence[int]:
        while self._offers:
            _, first, second = heapq.heappop(self._offers)
            if first in self._weights and second in self._weights:
                return first, second
        return heapq.nsmallest(2, self._weights, key=self._weights.__getitem__)

    def _multiply(self, first: int, second: int) -> None:
        left, right = self._factors[first], self._factors[second]
        for place in (first, second):
            for variable in self._factors[place].kept:
                self._holders[variable].remove(place)
        variables, shared = {*left.kept, *right.kept}, set(left.kept) & set(right.kept)
        summed = {v for v in variables if not self._holders[v]} - set(self._goal.kept)
        products = self._weights.pop(first) * self._weights.pop(second)
        products //= self._size(shared)
        weight = products // self._size(summed)
        product = _RouteMessage(
            left.tables | right.tables, (*sorted(variables - summed),), 0
        )
        self.route[product if self._weights else self._goal] = [left, right]
        self.cost += products + _ENTRY_COST * weight
        self._offer(self._add(product, weight))

    def _size(self, variables: set[int]) -> int:
        return math.prod(map(self._sizes.__getitem__, variables))

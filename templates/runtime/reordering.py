"""Reordering the costly steps of one question

The plan's order suits the whole network in floats. Without barren tables and observed
variables, or with polynomials of many terms, another order can be far cheaper.
"""

from __future__ import annotations

import heapq

from .circuit import ENTRY_COST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from .algebra import Algebra, Factor
    from .circuit import Axes, Scope
    from .model import Question
    from .routing import Arithmetic, Router, Sum

    # The places of two factors in a list, and the variables kept. The product is appended.
    Pair = tuple[int, int, Scope]

# A message of up to this many numbers is computed as planned.
_SMALL_MESSAGE = 300
# No formula is this long, so a larger estimate of the terms is no guide to an order.
_MOST_TERMS = 10_000_000


class Deferred:
    """A large product, put off until it is summed down to a small message again."""

    __slots__ = ("cost", "kept", "sides", "terms", "value")

    def __init__(self, kept: Axes, terms: int, value: Factor | None = None) -> None:
        self.kept, self.terms, self.value = kept, terms, value
        self.sides: tuple[Deferred, ...] = ()
        # The multiplications that it takes in the plan's order.
        self.cost = 0


class Reordering:
    """Arithmetic that tries another order where steps cost `worthwhile` on average."""

    def __init__(
        self, algebra: Algebra, arithmetic: Arithmetic, worthwhile: float
    ) -> None:
        self._algebra, self._worthwhile = algebra, worthwhile
        self._leaf, self._multiply = arithmetic.leaf, arithmetic.multiply

    def solve(
        self, router: Router, sums: list[Sum], question: Question
    ) -> list[Factor]:
        return list(map(self._value, router.walk_all(sums, question, self)))

    def leaf(self, number: int, question: Question) -> Deferred:
        factor = self._leaf(number, question)
        return Deferred(factor[0], self._algebra.terms(number, factor), factor)

    def multiply(self, left: Deferred, right: Deferred, kept: Axes) -> Deferred:
        product = Deferred(kept, left.terms * right.terms)
        entries = self._algebra.size(kept) * product.terms
        if entries <= _SMALL_MESSAGE and left.value and right.value:
            product.value = self._multiply(left.value, right.value, kept)
            return product
        steps = self._algebra.size({*left.kept, *right.kept}) * product.terms
        product.sides, product.cost = (left, right), steps + ENTRY_COST * entries
        for side in product.sides:
            product.cost += 0 if side.value else side.cost
        if entries <= _SMALL_MESSAGE:
            self._value(product)
        return product

    def _value(self, product: Deferred) -> Factor:
        steps, factors = [], []
        found = [product]
        for node in found:
            if node.value:
                factors.append(node)
            else:
                steps.append(node)
                found += node.sides
        costly = product.cost > self._worthwhile * len(factors)
        if costly and len(factors) > 2 and product.terms <= _MOST_TERMS:
            cost, pairs = greedy_pairs(factors, product.kept, self._algebra.sizes)
            if cost < product.cost:
                values: list[Any] = [factor.value for factor in factors]
                for first, second, kept in pairs:
                    values.append(self._multiply(values[first], values[second], kept))
                product.value, steps = values[-1], []
        for step in reversed(steps):
            left, right = step.sides
            step.value = self._multiply(left.value, right.value, step.kept)
        assert product.value
        return product.value


def greedy_pairs(
    factors: Sequence[Deferred], kept: Axes, sizes: Sequence[int]
) -> tuple[int, list[Pair]]:
    """A cost and an order: always the two neighbours whose product grows the least."""
    scopes: list[Axes | None] = []
    # A factor's weight is its entries times their terms.
    weights: list[int] = []
    # For each variable, the remaining factors that have it.
    holders: dict[int, list[int]] = {}
    for number, factor in enumerate(factors):
        weight = factor.terms
        for axis in factor.kept:
            holders.setdefault(axis, []).append(number)
            weight *= sizes[axis]
        scopes.append(factor.kept)
        weights.append(weight)
    offers: list[tuple[int, int, int]] = []

    def offer(number: int, scope: Axes) -> None:
        shrinking: dict[int, int] = {}
        for axis in scope:
            others, shrink = holders[axis], sizes[axis]
            if len(others) == 2 and axis not in kept:
                shrink *= shrink
            for other in others:
                if other == number:
                    break
                shrinking[other] = shrinking.get(other, 1) * shrink
        own = weights[number]
        for other, shrink in shrinking.items():
            growth = own * weights[other] // shrink - own - weights[other]
            heapq.heappush(offers, (growth, number, other))

    for number, factor in enumerate(factors):
        offer(number, factor.kept)
    cost, pairs = 0, []
    for number in range(len(factors), 2 * len(factors) - 1):
        while offers:
            _, first, second = heapq.heappop(offers)
            if scopes[first] is not None and scopes[second] is not None:
                break
        else:
            remaining = [at for at, scope in enumerate(scopes) if scope is not None]
            first, second = heapq.nsmallest(2, remaining, key=weights.__getitem__)
        one, other = scopes[first] or (), scopes[second] or ()
        products = weights[first] * weights[second]
        for axis in one:
            holders[axis].remove(first)
        for axis in other:
            holders[axis].remove(second)
            if axis in one:
                products //= sizes[axis]
        scope: Scope = ()
        weight = products
        for axis in sorted({*one, *other}):
            if holders[axis] or axis in kept:
                holders[axis].append(number)
                scope += (axis,)
            else:
                weight //= sizes[axis]
        scopes[first] = scopes[second] = None
        scopes.append(scope)
        weights.append(weight)
        pairs.append((first, second, scope))
        cost += products + ENTRY_COST * weight
        offer(number, scope)
    return cost, pairs

"""Reordering the costly steps of one question

The plan's order suits the whole network in floats. Without barren tables and observed
variables, or with polynomials of many terms, another order can be far cheaper.
"""

from __future__ import annotations

from collections.abc import Container

from .greedy import _ENTRY_COST, _GreedyOrder
from .leaves import _Leaves
from .passes import _Factor
from .routes import _Goal, _PrunedRoute, _Pruning, _RouteMessage

# A message of up to this many numbers is computed as planned.
_SMALL_MESSAGE = 300
# No formula is this long, so a larger estimate of the terms is no guide to an order.
_MOST_TERMS = 10_000_000


class _ReorderedPruning(_Pruning):
    """Between one small message and the next, it tries a greedy order too."""

    # The multiplications for each factor from which a search for an order pays.
    worthwhile = 80_000

    def terms(self, table: int, factor: _Factor) -> int:
        """By about what factor a table lengthens the entries of a product."""
        return 1

    def solve(self, queries: list[_Goal], leaves: _Leaves) -> list[_Factor]:
        if len(queries) > 4:  # Many targets gain more from the messages they share.
            return super().solve(queries, leaves)
        goals, planned = self.route(queries)
        values: dict[_RouteMessage, _Factor] = {}
        terms: dict[_RouteMessage, int] = {}
        route: _PrunedRoute = {}
        put_off: set[_RouteMessage] = set()  # The large messages.
        size = self.model.size
        for message, sides in planned.items():
            if not sides:
                values[message] = leaves.leaf(self.question, message.table)
                terms[message] = self.terms(message.table, values[message])
                continue
            terms[message] = terms[sides[0]] * terms[sides[1]]
            is_large = size(message.kept) * terms[message] > _SMALL_MESSAGE
            if is_large and message not in goals:
                put_off.add(message)
            elif put_off.isdisjoint(sides):
                route[message] = sides
            else:
                route |= self._cheaper(message, planned, put_off, terms)
        self.follow(route, leaves, values)
        return [values[goal] for goal in goals]

    def _cheaper(
        self,
        goal: _RouteMessage,
        planned: _PrunedRoute,
        put_off: Container[_RouteMessage],
        terms: dict[_RouteMessage, int],
    ) -> _PrunedRoute:
        """A route to a message from the nearest ones that were not put off."""
        model, found, steps = self.model, [goal], []
        weights: dict[_RouteMessage, int] = {}
        cost = 0
        for message in found:
            weight = model.size(message.kept) * terms[message]
            if message != goal and message not in put_off:
                weights[message] = weight
                continue
            left, right = planned[message]
            cost += model.size({*left.kept, *right.kept}) * terms[message]
            cost += _ENTRY_COST * weight
            steps.append(message)
            found.extend([left, right])
        if cost > self.worthwhile * len(weights) and terms[goal] <= _MOST_TERMS:
            greedy = _GreedyOrder(weights, goal, model.sizes)
            if greedy.cost < cost:
                return greedy.route
        return {message: planned[message] for message in reversed(steps)}

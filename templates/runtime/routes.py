"""One-way propagation written down, to be measured or run several times"""

from __future__ import annotations

from .circuit import UNIT
from .relevance import Relevance

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .algebra import Factor
    from .circuit import Axes
    from .model import Model, Question
    from .routing import Arithmetic, Router, Sum


class Route:
    """How to get the product of `tables`, summed down to `kept`. It holds no numbers.

    It is table `number`, or else the product of two other routes.
    """

    __slots__ = ("kept", "number", "sides", "tables")

    def __init__(
        self,
        tables: int,
        kept: frozenset[int],
        sides: tuple[Route, Route] | None = None,
        number: int = UNIT,
    ) -> None:
        self.tables, self.kept, self.number, self.sides = tables, kept, number, sides


# The empty product.
NOTHING = Route(0, frozenset())


class RouteArithmetic:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._leaves = {UNIT: NOTHING}

    def leaf(self, number: int, question: Question) -> Route:
        if number not in self._leaves:
            kept = frozenset(self._model.tables[number].scope).difference(
                question.findings
            )
            self._leaves[number] = Route(1 << number, kept, None, number)
        return self._leaves[number]

    def multiply(self, left: Route, right: Route, kept: Axes) -> Route:
        return Route(left.tables | right.tables, frozenset(kept), (left, right))


def routes_for(router: Router, sums: list[Sum], question: Question) -> list[Route]:
    return router.walk_all(sums, question, RouteArithmetic(router.model))


def marginal_routes(
    router: Router, question: Question, targets: Iterable[int]
) -> tuple[dict[int, Route], list[Route]]:
    """A route for each unobserved target, and routes to sums that must not be 0."""
    relevance = Relevance(router.graph, question)
    hidden = question.hidden(targets)
    sums = router.marginal_sums(relevance, hidden)
    routes = routes_for(router, sums + router.checks(relevance, sums), question)
    return dict(zip(hidden, routes)), routes[len(hidden) :]


def in_order(roots: Iterable[Route]) -> list[Route]:
    """All routes behind these, each once, and each after its sides."""
    order: dict[Route, None] = {}
    for root in roots:
        found = [] if root in order else [root]
        for route in found:
            found += [side for side in route.sides or () if side not in order]
        order.update(dict.fromkeys(reversed(found)))
    return list(order)


def follow(
    arithmetic: Arithmetic,
    order: Iterable[Route],
    question: Question,
    values: dict[Route, Factor] | None = None,
) -> dict[Route, Factor]:
    """Compute the routes in order, adding to the `values` that are already known."""
    values = {} if values is None else values
    multiply = arithmetic.multiply
    for route in order:
        if route.sides is None:
            values[route] = arithmetic.leaf(route.number, question)
        else:
            left, right = route.sides
            values[route] = multiply(values[left], values[right], route.kept)
    return values

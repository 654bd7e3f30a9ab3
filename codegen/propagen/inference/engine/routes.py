"""A route through a list of tables, and the messages along it."""

import itertools
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Protocol

from propagen.inference.engine.algebras import Axes, Factor
from propagen.planner.pairing import Pairing, numbered
from propagen.planner.search import quick_pairing
from propagen.progress import Progress, quiet
from propagen.templates.python.engine.passes import _backward, _forward, _RouteStep

RouteStep = _RouteStep


class Multiplying(Protocol):
    """All that the passes need of an algebra."""

    def multiply(self, left: Factor, right: Factor, kept: Axes, /) -> Factor: ...


class Route:
    """Binary products that lead from some tables to their product, summed to a goal.

    `steps` maps each step to its two sides, which come before it, or to none for a
    leaf. `leaves[i]` stands for table i. One more leaf, `unit`, stands for the number 1.
    """

    def __init__(self, scopes: Sequence[Axes]) -> None:
        """Only the leaves. `product` adds the rest, and the last step is the goal."""
        self.leaves = [RouteStep(at, tuple(scope)) for at, scope in enumerate(scopes)]
        self.unit = RouteStep(len(self.leaves), ())
        self.steps: dict[RouteStep, tuple[RouteStep, ...]] = dict.fromkeys(
            self.leaves, ()
        )
        self.steps[self.unit] = ()

    @staticmethod
    def planned(
        scopes: Sequence[Axes],
        sizes: Mapping[str, int],
        kept: Axes = (),
        runs: int = 1,
        progress: Progress = quiet,
    ) -> "Route":
        """The search for a cheap order stops when so many runs cannot repay it."""
        every = [*scopes, kept] if kept else scopes
        tree = quick_pairing(numbered(every), sizes, progress, runs)
        return Route.along(tree, scopes, kept)

    @staticmethod
    def along(tree: Pairing, scopes: Sequence[Axes], kept: Axes = ()) -> "Route":
        """The tree's tables are the scopes, in order, and then `kept` if it has any."""
        route = Route(scopes)
        downward = list(tree.roots)
        for node in downward:
            downward += tree.children.get(node, ())
        made = dict(enumerate(route.leaves))
        detour = []  # From the table that stands for `kept`, up to its root.
        for node in reversed(downward):
            sides = tree.children.get(node)
            if sides and made.keys() >= set(sides):
                scope = tuple(sorted(tree.scopes[node]))
                made[node] = route.product(made[sides[0]], made[sides[1]], scope)
            elif node not in made:
                detour.append(node)
        rest = route._joined([made[root] for root in tree.roots if root in made])
        for node, below in itertools.pairwise(reversed(detour)):
            (other,) = set(tree.children[node]) - {below}
            rest = route.product(rest, made[other], tuple(sorted(tree.scopes[below])))
        return route

    @property
    def goal(self) -> RouteStep:
        return next(reversed(self.steps))

    def product(self, left: RouteStep, right: RouteStep, kept: Axes) -> RouteStep:
        step = RouteStep(len(self.steps), kept)
        self.steps[step] = (left, right)
        return step

    def forward(
        self,
        tables: Sequence[Factor],
        algebra: Multiplying,
        one: Factor,
        carried: Axes = (),
        wanted: Iterable[int] | None = None,
    ) -> "Messages":
        """`one` is the number 1 in the algebra. The `carried` axes are never summed.

        Only what `backward` needs for the `wanted` tables, by default all, is kept.
        """
        return Messages(self, [*tables, one], algebra, carried, wanted)

    def _joined(self, parts: Sequence[RouteStep]) -> RouteStep:
        """The product of unconnected parts, each summed to a number."""
        joined = self.unit
        for part in parts:
            joined = self.product(joined, part, ())
        return joined


class Messages:
    """The result of a forward pass. `total` is the value of the route's goal."""

    def __init__(
        self,
        route: Route,
        tables: Sequence[Factor],
        algebra: Multiplying,
        carried: Axes,
        wanted: Iterable[int] | None,
    ) -> None:
        self._route, self._algebra, self._carried = route, algebra, carried
        self._wanted: Collection[RouteStep] = route.steps.keys() - {route.unit}
        self.values: dict[RouteStep, Factor] = {}
        if wanted is not None:
            self._wanted = _leading_to(route, wanted)
            sides = (side for step in self._wanted for side in route.steps[step])
            self.values = _Forgetting(set(sides))

        def multiply(left: Factor, right: Factor, kept: Axes) -> Factor:
            return algebra.multiply(left, right, kept + carried)

        _forward(route.steps, lambda leaf: tables[leaf.number], multiply, self.values)
        self.total = self.values[route.goal]

    def backward(
        self, seed: Factor, carried: Axes | None = None
    ) -> Iterator[tuple[int, Factor]]:
        """Each wanted table's number, and the derivative of seed times total in it.

        A derivative lacks the axes that it is constant along. By default it has the
        carried axes of the forward pass. The seed may bring more.
        """
        extra = self._carried if carried is None else carried

        def multiply(left: Factor, right: Factor, kept: Axes) -> Factor:
            return self._algebra.multiply(left, right, kept + extra)

        steps, goal = self._route.steps, self._route.goal
        found = _backward(steps, self.values, multiply, goal, seed, self._wanted)
        for leaf, outside in found:
            if leaf in self._wanted:
                yield leaf.number, outside


class _Forgetting(dict[RouteStep, Factor]):
    """Frees each value at its one use, unless it is needed again."""

    def __init__(self, needed: Collection[RouteStep]) -> None:
        super().__init__()
        self._needed = needed

    def __getitem__(self, step: RouteStep) -> Factor:
        return super().__getitem__(step) if step in self._needed else self.pop(step)


def _leading_to(route: Route, tables: Iterable[int]) -> set[RouteStep]:
    found = {route.leaves[table] for table in tables}
    for step, sides in route.steps.items():
        if not found.isdisjoint(sides):
            found.add(step)
    return found

"""What each decision needs, worked out from the graph alone, from the last backward.

A decision needs only the utilities that it bears on, the tables that link them with
what it knows, and the known variables in those. Once it is solved, its expected
utility is one more utility over these variables, and goes by the decision's name.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from propagen.errors import InputError
from propagen.inference.engine import Route
from propagen.network.parts import Labels
from propagen.planner.relevance import Dependence
from propagen.tasks.decide.diagram import InfluenceDiagram
from propagen.text.names import abridged

# Of one decision: the combinations of the states of what matters to it.
MAX_SITUATIONS = 500_000
# Of the expectations behind one decision.
MAX_ENTRIES = 5_000_000
MAX_PRODUCTS = 200_000_000
# A product of long decimals takes about as long as this many in floats.
_RUNS = 200


class TooMuchWork(InputError):
    pass


class Expectation(NamedTuple):
    """The route's leaves are these variables' tables, and then these utilities."""

    tables: list[str]
    utilities: list[str]
    kept: Labels
    route: Route


class DecisionStage(NamedTuple):
    decision: str
    # The variables that can matter to it, in the order in which they become known.
    given: Labels
    expectation: Expectation


class Stages(NamedTuple):
    # In the order in which the decisions are made.
    stages: list[DecisionStage]
    # Of what is left when all decisions are solved.
    total: Expectation
    # Of each utility, and of each decision's expected utility.
    scopes: dict[str, Labels]


def plan_stages(diagram: InfluenceDiagram) -> Stages:
    dependence = Dependence(diagram.network)
    scopes = {n: diagram.scope(u.parents) for n, u in diagram.utilities.items()}
    waiting: dict[int, list[str]] = {at: [] for at in range(-1, len(diagram.order))}
    for name, scope in scopes.items():
        waiting[diagram.last_cause(scope)].append(name)
    news = diagram.news()
    history = [name for new, made in zip(news, diagram.order) for name in (*new, made)]
    turn = {name: at for at, name in enumerate(history)}
    known = {*history, *diagram.fixed}

    def expectation(position: int, decision: Labels, subject: str) -> Expectation:
        utilities = waiting[position]
        targets = {name for utility in utilities for name in scopes[utility]}
        tables = dependence.tables(targets, known, diagram.likelihoods)
        leaves = [*map(diagram.family, tables), *(scopes[name] for name in utilities)]
        seen = {name for leaf in leaves for name in leaf if name in known}
        given = tuple(sorted(seen.difference(decision), key=turn.__getitem__))
        _check_situations(diagram, given, subject)
        route = planned_route(diagram, leaves, given + decision, subject)
        return Expectation(tables, utilities, given + decision, route)

    stages = []
    for position, decision in reversed(list(enumerate(diagram.order))):
        found = expectation(position, (decision,), f"the decision {decision!r}")
        given = scopes[decision] = found.kept[:-1]
        stages.append(DecisionStage(decision, given, found))
        waiting[diagram.last_cause(given)].append(decision)
        known.difference_update(diagram.scope([*news[position], decision]))
    return Stages(stages[::-1], expectation(-1, (), "the expected utility"), scopes)


def planned_route(
    diagram: InfluenceDiagram, leaves: Sequence[Labels], kept: Labels, subject: str
) -> Route:
    too_large = TooMuchWork(
        f"{subject} is too large to work out: it needs a table of over "
        f"{MAX_ENTRIES:,} entries, or over {MAX_PRODUCTS:,} products"
    )
    if not leaves:
        return Route([])
    try:
        route = Route.planned(leaves, diagram.sizes, kept, _RUNS)
    except InputError:
        raise too_large from None
    largest = max(size_of(diagram, step.kept) for step in route.steps)
    if largest > MAX_ENTRIES or products_in(diagram, route) > MAX_PRODUCTS:
        raise too_large
    return route


def products_in(diagram: InfluenceDiagram, route: Route) -> int:
    pairs = filter(None, route.steps.values())
    return sum(size_of(diagram, {*left.kept, *right.kept}) for left, right in pairs)


def size_of(diagram: InfluenceDiagram, names: Iterable[str]) -> int:
    return math.prod(diagram.sizes[name] for name in names)


def _check_situations(diagram: InfluenceDiagram, given: Labels, subject: str) -> None:
    if size_of(diagram, given) > MAX_SITUATIONS:
        raise TooMuchWork(
            f"{subject} is too large to work out: {len(given):,} variables matter to "
            f"it ({abridged(given, 6)}), and they make over {MAX_SITUATIONS:,} "
            "situations; give some as findings, or let it know the state behind them"
        )

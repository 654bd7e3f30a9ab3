"""The search for a cheap tree. Its effort depends on the network, never on a clock."""

import math
from collections.abc import Callable, Mapping

import networkx as nx

from propagen.planner import limits
from propagen.planner.pairing import Pairing
from propagen.planner.triangulation import HEURISTICS, Heuristic, eliminate

Progress = Callable[[str], None]

# Below this cost a query's time is overhead, and a plain search keeps diffs local.
_WORTH_ANNEALING = 15_000
_MAX_ATTEMPTS = 400_000


def cheapest_pairing(
    arcs: "nx.DiGraph[str]", sizes: Mapping[str, int], progress: Progress
) -> Pairing:
    moral = nx.moral_graph(arcs)
    families = {name: frozenset({name, *arcs.pred[name]}) for name in arcs}
    orders: list[list[str]] = []
    for title, heuristic in HEURISTICS.items():
        progress(f"triangulating by {title}")
        # The first heuristic is never so far from the best that another could help.
        order = _order(moral, sizes, heuristic, required=not orders)
        if order is not None and order not in orders:
            orders.append(order)
    pairings = [Pairing(families, sizes, order) for order in orders]
    for pairing in pairings:
        pairing.descend()
    pairings.sort(key=Pairing.cost)
    cost = pairings[0].cost()
    if cost < _WORTH_ANNEALING:
        return pairings[0]
    attempts = min(_MAX_ATTEMPTS, 60 * math.isqrt(cost))
    progress("improving the order of multiplication")
    for pairing in pairings[:3]:
        pairing.anneal(attempts // 5)
    best = min(pairings[:3], key=Pairing.cost)
    best.anneal(attempts, seed=1)
    return best


def _order(
    moral: "nx.Graph[str]",
    sizes: Mapping[str, int],
    heuristic: Heuristic,
    required: bool,
) -> list[str] | None:
    """An elimination order. A hopeless clique gives None, or raises if `required`."""
    order: list[str] = []
    for name, clique in eliminate(moral, sizes, heuristic):
        size = math.prod(map(sizes.__getitem__, clique))
        if size > limits.HOPELESS_CLIQUE_ENTRIES:
            if required:
                limits.check_clique(clique, size)
            return None
        order.append(name)
    return order

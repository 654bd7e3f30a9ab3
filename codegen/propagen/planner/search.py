"""The search for a cheap tree. Its effort depends on the network, never on a clock."""

import math
from collections.abc import Iterable, Mapping

from propagen.planner import limits
from propagen.planner.pairing import Pairing, VariableSet
from propagen.planner.triangulation import (
    HEURISTICS,
    Neighbours,
    StateCounts,
    by_fewest_neighbours,
    eliminate,
    moral_graph,
    sweep,
)
from propagen.progress import Progress

# Below this cost a query's time is overhead, and a plain search keeps diffs local.
_WORTH_ANNEALING = 15_000
_WORTH_ANNEALING_PER_TABLE = 100
# No search is worth less than this share of the cost, as in a decision diagram.
_NEGLIGIBLE = 0.05
_MAX_ATTEMPTS = 400_000
_LARGE_GRAPH = 3_000

# Measured: NumPy gets through this much of a tree's cost, inward and outward, in a
# second. The search's own work is in the same unit.
COST_PER_SECOND = 400_000_000
_ORDER_COST_PER_TABLE = 60_000
_ATTEMPT_COST = 2_500
# Annealing also looks at every table, about as long as this many attempts take.
_ATTEMPTS_PER_TABLE = 15
_MOST_SEARCH = 4 * COST_PER_SECOND
_PAST_SAVING = 1_000_000 * COST_PER_SECOND


class _Hopeless(Exception):
    def __init__(self, clique: VariableSet, size: int) -> None:
        self.clique, self.size = clique, size


def cheapest_pairing(
    families: Mapping[str, VariableSet], sizes: StateCounts, progress: Progress
) -> Pairing:
    """For a plan that is kept."""
    moral = moral_graph(families.values())
    _refuse_at_a_glance(moral, sizes)
    orders: list[list[str]] = []
    for title, heuristic in HEURISTICS.items():
        progress(f"triangulating by {title}")
        try:
            order = _order(eliminate(moral, sizes, heuristic), sizes)
        except _Hopeless as found:
            # The first heuristic is never so far from the best that another could help.
            if not orders:
                limits.check_clique(found.clique, found.size)
            continue
        if order not in orders:
            orders.append(order)
    pairings = [Pairing(families, sizes, order) for order in orders]
    for pairing in pairings:
        pairing.descend()
    pairings.sort(key=Pairing.cost)
    cost = pairings[0].cost()
    if cost < max(_WORTH_ANNEALING, _WORTH_ANNEALING_PER_TABLE * len(families)):
        return pairings[0]
    if pairings[0].avoidable_cost() / cost < _NEGLIGIBLE:
        return pairings[0]
    attempts = min(_MAX_ATTEMPTS, 60 * math.isqrt(cost))
    progress("improving the order of multiplication")
    for pairing in pairings[:3]:
        pairing.anneal(attempts // 5)
    best = min(pairings[:3], key=Pairing.cost)
    best.anneal(attempts, seed=1)
    return best


def quick_pairing(
    families: Mapping[str, VariableSet],
    sizes: StateCounts,
    progress: Progress,
    runs: int = 1,
) -> Pairing:
    """Searches for no longer than about half of what the runs would then take."""
    progress("planning")
    moral = moral_graph(families.values())
    _refuse_at_a_glance(moral, sizes)
    first, *others = (eliminate(moral, sizes, one) for one in HEURISTICS.values())
    pairings: list[Pairing] = []
    refusals: list[_Hopeless] = []
    spent, worth = 0, _MOST_SEARCH
    for cliques in (first, sweep(moral), *others):
        try:
            pairing = Pairing(families, sizes, _order(cliques, sizes))
        except _Hopeless as found:
            refusals.append(found)
            if len(refusals) == 2 and not pairings:
                limits.check_clique(refusals[0].clique, refusals[0].size)
        else:
            if pairing.cost() * runs > _ORDER_COST_PER_TABLE * len(families):
                pairing.descend()
            pairings.append(pairing)
            worth = min(worth, pairing.avoidable_cost() * runs // 2)
        spent += _ORDER_COST_PER_TABLE * len(families)
        if pairings and 3 * spent > worth:
            break
    best = min(pairings, key=Pairing.cost)
    if best.cost() > _PAST_SAVING:
        return best
    overhead = _ATTEMPTS_PER_TABLE * len(families)
    # A short search lowers the cost, and with it what a longer one can save.
    for seed, share in enumerate((4, 2, 1)):
        attempts = (worth - spent) // (share * _ATTEMPT_COST)
        if attempts > 2 * overhead:
            progress("improving the order of multiplication")
            best.anneal(attempts - overhead, seed)
            spent += attempts * _ATTEMPT_COST
            worth = min(worth, best.avoidable_cost() * runs // 2)
    return best


def _refuse_at_a_glance(moral: Neighbours, sizes: StateCounts) -> None:
    """On a large graph, a careful heuristic takes long to fail. None halves a width."""
    if len(moral) > _LARGE_GRAPH:
        for _, clique in by_fewest_neighbours(moral):
            size = math.prod(map(sizes.__getitem__, clique))
            if size > limits.HOPELESS_CLIQUE_ENTRIES**2:
                limits.check_clique(clique, size)


def _order(cliques: Iterable[tuple[str, VariableSet]], sizes: StateCounts) -> list[str]:
    order: list[str] = []
    for name, clique in cliques:
        size = math.prod(map(sizes.__getitem__, clique))
        if size > limits.HOPELESS_CLIQUE_ENTRIES:
            raise _Hopeless(clique, size)
        order.append(name)
    return order

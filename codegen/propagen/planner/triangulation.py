"""Elimination orders, from greedy heuristics on the moral graph."""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Mapping

StateCounts = Mapping[str, int]
# The neighbours of each variable.
Neighbours = Mapping[str, set[str]]
# Takes the fill-in's edge count and weight, and the clique's size. Lowest goes first.
Heuristic = Callable[[int, int, int], tuple[int, ...]]

HEURISTICS: dict[str, Heuristic] = {
    "weighted min-fill": lambda edges, weight, size: (weight, size),
    "min-fill": lambda edges, weight, size: (edges, size),
    "min-weight": lambda edges, weight, size: (edges > 0, size, weight),
    "min-fill, widest first": lambda edges, weight, size: (edges, -size),
    "fill times weight": lambda edges, weight, size: (weight**4 * size,),
}

# Counting the fill-in around a hub is quadratic, and a hub is never the best choice.
_HUB_DEGREE = 48


def moral_graph(families: Iterable[frozenset[str]]) -> Neighbours:
    graph: dict[str, set[str]] = {}
    for family in families:
        for name in family:
            graph.setdefault(name, set()).update(family - {name})
    return graph


def connected_parts(graph: Neighbours) -> Iterator[list[str]]:
    seen: set[str] = set()
    for name in sorted(graph):
        if name not in seen:
            part = _by_distance(graph, name)
            seen.update(part)
            yield part


def sweep(moral: Neighbours) -> Iterator[tuple[str, frozenset[str]]]:
    """As `eliminate`, with one front that moves from end to end, which suits lattices."""
    for part in connected_parts(moral):
        order = _by_distance(moral, _by_distance(moral, part[-1])[-1])
        rank = {name: at for at, name in enumerate(order)}
        front, reached = {order[0]}, {order[0]}
        while front:
            name = min(front, key=lambda n: (len(moral[n] - reached), rank[n]))
            front |= moral[name] - reached
            reached |= moral[name]
            yield name, frozenset(front)
            front.remove(name)


def by_fewest_neighbours(moral: Neighbours) -> Iterator[tuple[str, frozenset[str]]]:
    """As `eliminate`, and far quicker, but with somewhat larger cliques."""
    neighbours = {name: set(moral[name]) for name in moral}
    heap = sorted((len(around), name) for name, around in neighbours.items())
    while heap:
        count, name = heapq.heappop(heap)
        if name in neighbours and len(neighbours[name]) == count:
            around = neighbours.pop(name)
            yield name, frozenset({name, *around})
            for one in around:
                neighbours[one] |= around
                neighbours[one] -= {one, name}
                heapq.heappush(heap, (len(neighbours[one]), one))


def _by_distance(graph: Neighbours, start: str) -> list[str]:
    order, seen = [start], {start}
    for name in order:
        order += sorted(graph[name] - seen)
        seen |= graph[name]
    return order


def eliminate(
    moral: Neighbours, sizes: StateCounts, heuristic: Heuristic
) -> Iterator[tuple[str, frozenset[str]]]:
    """Each variable in turn, with the clique that its elimination makes."""
    neighbours = {name: set(moral[name]) for name in moral}

    # Each missing edge around a variable counts from both its ends.
    edges: dict[str, int] = {}
    weights: dict[str, int] = {}
    size_of, is_uniform = sizes.__getitem__, len({sizes[n] for n in moral}) == 1

    def count_fill(name: str) -> None:
        around = neighbours[name]
        edges[name] = weights[name] = 0
        if len(around) > _HUB_DEGREE:
            return
        missing = [around - neighbours[one] for one in around]
        edges[name] = sum(map(len, missing)) - len(around)
        if is_uniform:
            weights[name] = edges[name] * sizes[name] ** 2
            return
        for one, others in zip(around, missing):
            weights[name] += sizes[one] * (sum(map(size_of, others)) - sizes[one])

    def score(name: str) -> tuple[int, ...]:
        around = neighbours[name]
        if len(around) > _HUB_DEGREE:
            return (1, len(around))
        size = sizes[name] * math.prod(map(size_of, around))
        return (0, *heuristic(edges[name], weights[name], size))

    for name in neighbours:
        count_fill(name)
    scores = {name: score(name) for name in neighbours}
    heap = [(value, name) for name, value in scores.items()]
    heapq.heapify(heap)
    while heap:
        value, name = heapq.heappop(heap)
        if scores.get(name) != value:
            continue
        del scores[name]
        around = neighbours.pop(name)
        yield name, frozenset({name, *around})
        affected = set(around)
        for one in around:
            neighbours[one].remove(name)
        for one in around:
            for other in around - neighbours[one] - {one}:
                for common in (neighbours[one] & neighbours[other]) - around:
                    edges[common] -= 2
                    weights[common] -= 2 * sizes[one] * sizes[other]
                    affected.add(common)
                neighbours[one].add(other)
                neighbours[other].add(one)
        for one in around:
            count_fill(one)
        for one in affected:
            if (value := score(one)) != scores[one]:
                scores[one] = value
                heapq.heappush(heap, (value, one))

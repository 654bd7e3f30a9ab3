"""Orders in which a decision diagram may read its inputs. None is best for every tree."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propagen.network.gate_graph import TRUE
from propagen.planner.levels import Ors


def input_orders(ors: Ors, outputs: list[int]) -> Iterator[list[int]]:
    readers = Counter(abs(signal) for inputs in ors.values() for signal in inputs)
    below: dict[int, int] = {}
    for node, inputs in ors.items():
        below[node] = 0
        for inner in map(abs, inputs):
            below[node] |= below.get(inner, 1 << inner)

    def size(node: int) -> int:
        return below.get(node, 1).bit_count()

    largest_first = _depth_first(ors, outputs, lambda n: (-size(n), -readers[n]))
    yield largest_first
    yield _drawn_together(ors, largest_first, rounds=15)
    yield _drawn_together(ors, largest_first, rounds=60)
    yield _depth_first(ors, outputs, lambda n: (n not in ors, -readers[n]))
    yield _depth_first(ors, outputs, lambda n: (size(n), -readers[n]))


def _depth_first(
    ors: Ors, outputs: list[int], rank: Callable[[int], tuple[int, int]]
) -> list[int]:
    seen, order, pending = {TRUE}, [], outputs[::-1]
    while pending:
        node = pending.pop()
        if node in seen:
            continue
        seen.add(node)
        if node in ors:
            pending += sorted(map(abs, ors[node]), key=rank)[::-1]
        else:
            order.append(node)
    return order


def _drawn_together(ors: Ors, order: list[int], rounds: int) -> list[int]:
    """FORCE, by Aloul, Markov and Sakallah: a node moves to the middle of its families."""
    if not ors:
        return order
    start: dict[int, float] = {node: at for at, node in enumerate(order)}
    for node, inputs in ors.items():
        start[node] = max(start[abs(signal)] for signal in inputs) + 0.1
    index = {node: at for at, node in enumerate(start)}
    pairs = [(index[n], index[abs(s)]) for n in ors for s in (n, *ors[n])]
    families, members = np.array(pairs).T
    places = np.array(list(start.values()))
    for _ in range(rounds):
        middles = _means(families, places[members])
        wishes = _means(members, middles[families], len(places))
        places = wishes.argsort(kind="stable").argsort()
    return sorted(order, key=lambda node: places[index[node]])


def _means(groups: NDArray[Any], values: NDArray[Any], length: int = 0) -> NDArray[Any]:
    counts = np.bincount(groups, minlength=length)
    return np.bincount(groups, values, length) / np.maximum(counts, 1)

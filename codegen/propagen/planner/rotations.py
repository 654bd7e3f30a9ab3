"""Rotations, which make a tree of multiplications cheaper."""

import math
from collections.abc import Callable, Iterable
from typing import Any

from propagen.templates.runtime.circuit import ENTRY_COST


class RotatingTree:
    """Each inner node multiplies its two children, and sums down to its scope."""

    def __init__(self, sizes: Any) -> None:
        self.sizes = sizes
        self._size_of: Callable[[Any], int] = sizes.__getitem__
        self.children: dict[int, tuple[int, int]] = {}
        self.scopes: list[frozenset[Any]] = []

    def size(self, scope: Iterable[Any]) -> int:
        return math.prod(map(self._size_of, scope))

    def node_cost(self, node: int) -> int:
        left, right = self.children[node]
        products = self.size(self.scopes[left] | self.scopes[right])
        return products + ENTRY_COST * self.size(self.scopes[node])

    def descend(self, nodes: Iterable[int]) -> None:
        """Take every rotation at these nodes that lowers the cost."""
        allowed = pending = list(nodes)
        for _ in range(10):
            changed: set[int] = set()
            for node in pending:
                for move in range(4):
                    if self.rotate(node, move, 1.0):
                        changed.update((node, self.children[node][0]))
            pending = [
                n for n in allowed if not changed.isdisjoint((n, *self.children[n]))
            ]

    def rotate(self, node: int, move: int, tolerance: float) -> bool:
        """Turn (a, (b, c)) into ((a, b), c), if that is within tolerance of cheaper."""
        children, scopes, size = self.children, self.scopes, self.size
        a, inner = children[node] if move & 1 else children[node][::-1]
        if inner not in children:
            return False
        b, c = children[inner] if move & 2 else children[inner][::-1]
        cluster = scopes[a] | scopes[b]
        scope = cluster & (scopes[c] | scopes[node])
        new = size(cluster) + size(scope | scopes[c]) + ENTRY_COST * size(scope)
        old = size(scopes[a] | scopes[inner]) + size(scopes[b] | scopes[c])
        if new / (old + ENTRY_COST * size(scopes[inner])) >= tolerance:
            return False
        children[inner], children[node], scopes[inner] = (a, b), (inner, c), scope
        return True

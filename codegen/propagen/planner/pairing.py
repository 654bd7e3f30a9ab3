"""A binary tree over the tables: which two are multiplied at each step.

The tree starts from an elimination order, and is then improved by rotations, which
change the triangulation and the order of multiplication together.
"""

import heapq
import itertools
import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

VariableSet = frozenset[str]

# Storing and rearranging one entry of a message takes about this many multiplications.
ENTRY_COST = 6
# Above this many factors, comparing all pairs of them costs more than it saves.
_FEW_FACTORS = 8
# At its start, annealing may take a rotation that adds this many times its own cost.
_HEAT = 4.0


def numbered(scopes: Iterable[Iterable[str]]) -> dict[str, VariableSet]:
    """Names for tables that keep them in order, since a tree sorts its tables by name."""
    return {f"{at:09}": frozenset(scope) for at, scope in enumerate(scopes)}


class Pairing:
    """Nodes are numbers, and the first are the `tables`.

    Each inner node multiplies its two `children`, and sums down to its scope. That is
    what it shares with the rest of the tree, so it is the scope of the messages that
    pass between the node and its parent.
    """

    def __init__(
        self,
        families: Mapping[str, VariableSet],
        sizes: Mapping[str, int],
        order: Iterable[str],
    ) -> None:
        self.tables = sorted(families)
        self.children: dict[int, tuple[int, int]] = {}
        self.scopes: list[VariableSet] = []
        self._size_of = sizes.__getitem__
        self._families = families
        self._mentions = Counter(
            name for family in families.values() for name in family
        )
        # For each node, how many of its tables mention each variable of its scope.
        self._counts: list[dict[str, int]] = []
        self._depths = [0] * len(self.tables)
        self._holders: dict[str, set[int]] = defaultdict(set)
        for table in self.tables:
            self._add(dict.fromkeys(families[table], 1))
        for name in order:
            self._multiply_all(sorted(self._holders[name]))
        inner = {child for pair in self.children.values() for child in pair}
        self.roots = [node for node in range(len(self.scopes)) if node not in inner]

    def family(self, table: str) -> VariableSet:
        return self._families[table]

    def cluster(self, node: int) -> VariableSet:
        """The variables that the node's multiplication runs over."""
        if node not in self.children:
            return self.family(self.tables[node])
        left, right = self.children[node]
        return self.scopes[left] | self.scopes[right]

    def largest_cluster(self) -> VariableSet:
        return max(map(self.cluster, range(len(self.scopes))), key=self.size)

    def size(self, scope: Iterable[str]) -> int:
        return math.prod(map(self._size_of, scope))

    def cost(self) -> int:
        return sum(map(self._node_cost, self.children))

    def avoidable_cost(self) -> int:
        """Whatever the order, each entry of each table is multiplied once."""
        return max(0, self.cost() - sum(map(self.size, self._families.values())))

    def descend(self) -> None:
        """Take every rotation that lowers the cost."""
        inner = pending = list(self.children)
        for _ in range(10):
            changed: set[int] = set()
            for node in pending:
                for move in range(4):
                    if self._rotate(node, move, 1.0):
                        changed.update((node, self.children[node][0]))
            pending = [
                n for n in inner if not changed.isdisjoint((n, *self.children[n]))
            ]

    def anneal(self, attempts: int, seed: int = 0) -> None:
        """Also take rotations that cost a little, fewer of them as the search goes on."""
        # Only random() is guaranteed to give the same sequence in every Python.
        chance = random.Random(seed).random
        least, best = self.cost(), (dict(self.children), list(self.scopes))
        rounds = 40
        for remaining in range(rounds, -1, -1):
            costs = {node: self._node_cost(node) for node in sorted(self.children)}
            total = sum(costs.values())
            if total < least:
                least, best = total, (dict(self.children), list(self.scopes))
            if not remaining:
                break
            threshold = total // (20 * len(costs))
            costly = [node for node, cost in costs.items() if cost >= threshold]
            heat = _HEAT * remaining / rounds
            for _ in range(attempts // rounds):
                node, move = divmod(int(chance() * 4 * len(costly)), 4)
                # Small tolerances are the likeliest. ** may round differently by platform.
                luck = chance()
                self._rotate(costly[node], move, 1 + heat * luck * luck * luck * luck)
        self.children, self.scopes = best
        self.descend()

    def _node_cost(self, node: int) -> int:
        left, right = self.children[node]
        products = self.size(self.scopes[left] | self.scopes[right])
        return products + ENTRY_COST * self.size(self.scopes[node])

    def _rotate(self, node: int, move: int, tolerance: float) -> bool:
        """Turn (a, (b, c)) into ((a, b), c), if that is within tolerance of cheaper.

        The two bits of `move` choose which child is a, and which grandchild is b.
        """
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

    def _add(self, counts: dict[str, int]) -> int:
        node = len(self.scopes)
        self._counts.append({n: k for n, k in counts.items() if k < self._mentions[n]})
        self.scopes.append(frozenset(self._counts[node]))
        for name in self.scopes[node]:
            self._holders[name].add(node)
        return node

    def _multiply(self, left: int, right: int) -> int:
        counts = dict(self._counts[left])
        for name, count in self._counts[right].items():
            counts[name] = counts.get(name, 0) + count
        for name in counts:
            self._holders[name].discard(left)
            self._holders[name].discard(right)
        node = self._add(counts)
        self.children[node] = left, right
        self._depths.append(1 + max(self._depths[left], self._depths[right]))
        return node

    def _multiply_all(self, nodes: Sequence[int]) -> None:
        def rank(node: int) -> tuple[int, list[str], int, int]:
            scope = self.scopes[node]
            return self.size(scope), sorted(scope), self._depths[node], node

        def price(pair: tuple[int, int]) -> tuple[int, int]:
            union = self.scopes[pair[0]] | self.scopes[pair[1]]
            return self.size(union), max(map(self._depths.__getitem__, pair))

        heap = sorted(map(rank, nodes))
        while len(heap) > _FEW_FACTORS:
            left, right = heapq.heappop(heap)[-1], heapq.heappop(heap)[-1]
            heapq.heappush(heap, rank(self._multiply(left, right)))
        few = sorted(entry[-1] for entry in heap)
        while len(few) > 1:
            pair = min(itertools.combinations(few, 2), key=price)
            few = [node for node in few if node not in pair] + [self._multiply(*pair)]

"""Puts an acyclic graph in layers, in an order with few crossings (Sugiyama's method)."""

import bisect
import itertools
import random
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import networkx as nx

Parents = Mapping[str, Sequence[str]]

_SWEEPS, _MOST_STARTS = 8, 12
# A graph gets fewer starts as it grows, so that they pass about this many links in all.
_LINKS_IN_ALL_STARTS = 1_500


class Slot(NamedTuple):
    """A place in a layer: a node's own, or the lane that its longer arcs share."""

    node: str
    layer: int


Links = Mapping[Slot, Sequence[Slot]]


class Layers:
    def __init__(self, parents: Parents) -> None:
        self.homes = {node: Slot(node, at) for node, at in _ranks(parents).items()}
        self.before: dict[Slot, list[Slot]] = {s: [] for s in self.homes.values()}
        self.after: dict[Slot, list[Slot]] = {s: [] for s in self.homes.values()}
        links = {
            link: None
            for child in parents
            for parent in parents[child]
            for link in itertools.pairwise(self.route(parent, child))
        }
        for earlier, later in links:
            self.after.setdefault(earlier, []).append(later)
            self.before.setdefault(later, []).append(earlier)
        starts = min(max(_LINKS_IN_ALL_STARTS // (len(links) + 1), 1), _MOST_STARTS)
        self.rows = min(map(self._untangled, range(starts)), key=self.crossings)

    def route(self, parent: str, child: str) -> list[Slot]:
        first, last = self.homes[parent], self.homes[child]
        return [*(Slot(parent, at) for at in range(first.layer, last.layer)), last]

    def crossings(self, rows: Sequence[Sequence[Slot]]) -> int:
        places, count = _places(rows), 0
        for row in rows:
            passed: list[int] = []
            for slot in row:
                ends = [places[later] for later in self.after[slot]]
                count += sum(len(passed) - bisect.bisect(passed, end) for end in ends)
                for end in ends:
                    bisect.insort(passed, end)
        return count

    def _untangled(self, seed: int) -> list[list[Slot]]:
        rows = self._first_order(seed)
        best, fewest = [list(row) for row in rows], self.crossings(rows)
        for sweep in range(_SWEEPS):
            if not fewest:
                break
            places = _places(rows)
            for row in reversed(rows) if sweep % 2 else rows:
                _sort_by_neighbours(
                    row, self.after if sweep % 2 else self.before, places
                )
            for row in rows * 2:
                self._swap_neighbours(row, places)
            if (count := self.crossings(rows)) < fewest:
                best, fewest = [list(row) for row in rows], count
        return best

    def _first_order(self, seed: int) -> list[list[Slot]]:
        """As a depth-first search meets the slots, which keeps relatives together."""
        slots = list(self.before)
        if seed:
            random.Random(seed).shuffle(slots)
        graph: nx.Graph[Slot] = nx.Graph()
        graph.add_nodes_from(slots)
        graph.add_edges_from((s, later) for s in slots for later in self.after[s])
        depth = 1 + max((slot.layer for slot in slots), default=-1)
        rows: list[list[Slot]] = [[] for _ in range(depth)]
        for slot in nx.dfs_preorder_nodes(graph):
            rows[slot.layer].append(slot)
        return rows

    def _swap_neighbours(self, row: list[Slot], places: dict[Slot, int]) -> None:
        for at in range(len(row) - 1):
            left, right = row[at], row[at + 1]
            saved = sum(
                (places[one] > places[other]) - (places[one] < places[other])
                for links in (self.before, self.after)
                for one, other in itertools.product(links[left], links[right])
            )
            if saved > 0:
                row[at], row[at + 1] = right, left
                places[right], places[left] = at, at + 1


def _ranks(parents: Parents) -> dict[str, int]:
    """Each node's layer: after its parents, and where its arcs are shortest."""
    arcs: nx.DiGraph[str] = nx.DiGraph()
    arcs.add_nodes_from(parents)
    arcs.add_edges_from((p, child) for child in parents for p in parents[child])
    ranks = {
        node: rank
        for rank, generation in enumerate(nx.topological_generations(arcs))
        for node in generation
    }
    for node in reversed(list(ranks)):
        if len(arcs.succ[node]) >= max(len(arcs.pred[node]), 1):
            ranks[node] = min(ranks[child] for child in arcs.succ[node]) - 1
    return {node: ranks[node] for node in parents}


def _places(rows: Sequence[Sequence[Slot]]) -> dict[Slot, int]:
    return {slot: at for row in rows for at, slot in enumerate(row)}


def _sort_by_neighbours(row: list[Slot], links: Links, places: dict[Slot, int]) -> None:
    """A slot with no neighbour on that side stays where it is."""
    linked = [slot for slot in row if links[slot]]
    moved = iter(sorted(linked, key=lambda s: fmean(places[n] for n in links[s])))
    row[:] = [next(moved) if links[slot] else slot for slot in row]
    places.update(_places([row]))

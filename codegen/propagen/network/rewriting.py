"""Rewrites logic gates so that fewer paths lead from one input to an output.

Each pair of such paths is a loop, and loops make cliques large. Only structure is used.
"""

import graphlib
import heapq
import itertools
from collections import Counter, defaultdict
from collections.abc import Sequence

from propagen.network.gate_graph import TRUE, GateGraph, Signal, Vote

_ROUNDS = 4
# Gates that have more pairs in common are out of reach whatever is done.
_MOST_PAIRS = 1_000_000


def rewrite(graph: GateGraph) -> None:
    # Sharing brings out more common factors, so all is done twice.
    for _ in range(2):
        _simplify(graph)
        _Sharing(graph).apply()


def _simplify(graph: GateGraph) -> None:
    for _ in range(_ROUNDS):
        before = graph.outputs
        _splice(graph)
        _drop_settled_inputs(graph)
        _factor(graph)
        if graph.outputs == before:
            return
    _splice(graph)


def _splice(graph: GateGraph) -> None:
    """(a or b) or c is one gate, if nothing else reads the inner one."""
    readers, gates = graph.readers(), graph.live()
    for node in reversed(list(gates)):
        if node not in gates or not graph.is_or(node):
            continue
        pending, inputs = list(gates[node].inputs), []
        for signal in pending:
            if graph.is_or(signal) and readers[signal] == 1:
                pending += gates.pop(signal).inputs
            else:
                inputs.append(signal)
        gates[node] = Vote(1, tuple(inputs))
    graph.replace(gates)


def _drop_settled_inputs(graph: GateGraph) -> None:
    """In `a or g`, g matters only where a is false, and so may take that for granted."""
    gates = graph.live()
    # The signals that are false wherever a node matters, as bits.
    granted = dict.fromkeys(map(abs, graph.outputs.values()), 0)
    for node in reversed(gates):
        at_least, inputs = gates[node]
        known = granted.pop(node, 0)
        left = [signal for signal in inputs if not known & _bit(signal)]
        settled = [TRUE if known & _bit(-signal) else signal for signal in left]
        gates[node] = Vote(at_least, tuple(settled))
        # Each relies only on those before it, so that no two rely on each other.
        for signal in sorted(inputs, key=lambda signal: abs(signal) in gates):
            if abs(signal) in gates:
                granted[abs(signal)] = granted.get(abs(signal), known) & known
            if at_least == 1:
                known |= _bit(signal)
    graph.replace(gates)


def _bit(signal: Signal) -> int:
    position = 2 * abs(signal) + int(signal < 0)
    return 1 << position


def _factor(graph: GateGraph) -> None:
    """(a and b) or (a and c) is a and (b or c), if nothing else reads the two."""
    readers = graph.readers()

    def factored(at_least: int, inputs: Sequence[Signal]) -> Signal:
        if at_least > 1:
            return graph.vote(at_least, inputs)
        # Each AND, under the negation of each of its inputs.
        holders = defaultdict(list)
        for signal in inputs:
            if graph.is_or(-signal) and readers[-signal] <= 1:
                for inner in graph.votes[-signal].inputs:
                    holders[inner].append(signal)
        left = set(inputs)
        for terms in sorted(holders.values(), key=len, reverse=True):
            parts = [set(graph.votes[-term].inputs) for term in terms if term in left]
            if len(parts) > 1:
                common = set.intersection(*parts)
                rest = graph.any_of([-graph.any_of(part - common) for part in parts])
                left.difference_update(terms)
                left.add(-graph.any_of([*common, -rest]))
        return graph.any_of(left)

    graph.replace(graph.live(), factored)


class _Sharing:
    """Inputs that several ORs have in common become one gate, commonest first."""

    def __init__(self, graph: GateGraph) -> None:
        self._graph, self._gates = graph, graph.live()
        self._inputs = {n: set(v.inputs) for n, v in self._gates.items()}
        self._holders: dict[Signal, set[int]] = defaultdict(set)
        for node in filter(graph.is_or, self._gates):
            for signal in self._inputs[node]:
                self._holders[signal].add(node)
        # New gates have passing numbers, above all of the graph's.
        self._numbers = itertools.count(len(graph.tests) + len(graph.votes) + TRUE + 1)

    def apply(self) -> None:
        twins = defaultdict(list)
        for signal, holders in self._holders.items():
            twins[frozenset(holders)].append(signal)
        for readers, signals in twins.items():
            if len(readers) > 1 and len(signals) > 1:
                self._join(signals, set(readers))
        self._join_pairs()
        gates = self._gates
        for node, inputs in self._inputs.items():
            if node not in gates or gates[node].at_least == 1:
                gates[node] = Vote(1, tuple(inputs))
        needs = {node: sorted(map(abs, vote.inputs)) for node, vote in gates.items()}
        order = graphlib.TopologicalSorter(needs).static_order()
        self._graph.replace({node: gates[node] for node in order if node in gates})

    def _join_pairs(self) -> None:
        shared = [
            sorted(s for s in self._inputs[node] if len(self._holders[s]) > 1)
            for node in filter(self._graph.is_or, self._gates)
        ]
        if sum(len(signals) ** 2 for signals in shared) > 2 * _MOST_PAIRS:
            return
        counts = Counter(p for some in shared for p in itertools.combinations(some, 2))
        heap = sorted((-count, pair) for pair, count in counts.items() if count > 1)
        while heap:
            rank, pair = heapq.heappop(heap)
            readers = self._holders[pair[0]] & self._holders[pair[1]]
            if len(readers) < 2:
                continue
            if len(readers) < -rank:
                heapq.heappush(heap, (-len(readers), pair))
                continue
            joined = self._join(pair, readers)
            beside = Counter(s for node in readers for s in self._inputs[node])
            for signal, count in beside.items():
                if count > 1 and signal != joined:
                    heapq.heappush(heap, (-count, (signal, joined)))

    def _join(self, signals: Sequence[Signal], readers: set[int]) -> Signal:
        joined = next(self._numbers)
        self._inputs[joined], self._holders[joined] = set(signals), readers
        for signal in signals:
            self._holders[signal] -= readers
        for node in readers:
            self._inputs[node].difference_update(signals)
            self._inputs[node].add(joined)
        return joined

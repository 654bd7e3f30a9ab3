"""The levels of a decision diagram, found from the top down.

Inputs are read one at a time. What is left of a graph of ORs is then told by which gates
are *open*: not yet settled, and still able to move an output. Histories that leave the
same gates open share a state. A set of states is an integer, with a bit for each.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from propagen.network.gate_graph import TRUE, Signal

# The inputs of each OR, which come before it.
Ors = Mapping[int, Sequence[Signal]]

# Handling a gate takes as long as handling this many of its states.
_GATE_OVERHEAD = 1_000


class Levels:
    """`outcomes[i][state, value]` is the next state, when `order[i]` is 0 or 1."""

    def __init__(
        self, ors: Ors, outputs: Collection[int], order: Sequence[int]
    ) -> None:
        self.order = order
        self.outcomes: list[NDArray[np.intp]] = []
        self.width = 1
        # The number of gates times the number of states, summed over the levels.
        self.work = 0
        self._ors, self._outputs = ors, outputs
        self._unread = set(order)
        # The states in which each gate is open, and in which each output is true.
        self._open = dict.fromkeys(ors, 1)
        self._true = {node: int(node == TRUE) for node in outputs}

    @property
    def is_complete(self) -> bool:
        return not self._unread

    def truths(self, output: int) -> NDArray[np.uint8]:
        """1 for each state of the last level in which it is true."""
        return np.asarray(_as_bits([self._true[output]], self.width)[0])

    def advance(self) -> int:
        """Each state splits in two, with the input false in the lower half.

        Returns the work that this took.
        """
        width = self.width
        work = len(self._open) * (width + _GATE_OVERHEAD)
        self.work += work
        for states in (self._open, self._true):
            for node, bits in states.items():
                states[node] = bits | bits << width
        self._settle(self.order[len(self.outcomes)], (1 << width) - 1)
        self._close_idle_gates()
        self._merge_equal_states()
        return work

    def _settle(self, read: int, lower_half: int) -> None:
        self._unread.remove(read)
        # The states in which each signal has just become true.
        risen = {-read: lower_half, read: lower_half << self.width}
        for node, was_open in self._open.items():
            inputs = self._ors[node]
            if risen.keys().isdisjoint(inputs):
                continue
            true = undecided = 0
            for signal in inputs:
                true |= risen.get(signal, 0)
                is_unread = abs(signal) in self._unread
                undecided |= was_open if is_unread else self._open.get(abs(signal), 0)
            self._open[node] = was_open & undecided & ~true
            if self._open[node] != was_open:
                risen[node] = was_open & true
                risen[-node] = was_open & ~undecided & ~true
        for node in self._true:
            self._true[node] |= risen.get(node, 0)

    def _close_idle_gates(self) -> None:
        needed = {node: self._open.get(node, 0) for node in self._outputs}
        for node in reversed(list(self._open)):
            bits = self._open[node] = self._open[node] & needed.get(node, 0)
            if not bits:
                del self._open[node]
                continue
            for inner in map(abs, self._ors[node]):
                needed[inner] = needed.get(inner, 0) | bits

    def _merge_equal_states(self) -> None:
        sets = list(dict.fromkeys([*self._open.values(), *self._true.values()]))
        bits = _as_bits(sets, 2 * self.width)
        columns = np.packbits(np.ascontiguousarray(bits.T), axis=1)
        keys = columns.view(f"V{columns.shape[1]}").ravel()
        _, firsts, outcomes = np.unique(keys, return_index=True, return_inverse=True)
        self.outcomes.append(outcomes.reshape(2, -1).T)
        self.width = len(firsts)
        rows = np.packbits(bits.take(firsts, axis=1), axis=1, bitorder="little")
        merged = {old: int.from_bytes(row, "little") for old, row in zip(sets, rows)}
        for states in (self._open, self._true):
            for node, old in states.items():
                states[node] = merged[old]


def _as_bits(sets: Iterable[int], width: int) -> NDArray[np.uint8]:
    length = width // 8 + 1
    packed = b"".join(bits.to_bytes(length, "little") for bits in sets)
    rows = np.frombuffer(packed, np.uint8).reshape(-1, length)
    return np.unpackbits(rows, axis=1, count=width, bitorder="little")

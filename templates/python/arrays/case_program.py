"""The listed products, with a row of cases in each cell"""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..algebras.matrices import _Array
from ..core.numbers import _to_float
from ..model.lottery import _Model
from ..numeric.listed import _Sum
from ..numeric.trimmed import _TrimmedSweep

# The cells of the cases that run together, and the factors of one call, fit in caches.
_CELLS_AT_ONCE, _FACTORS_AT_ONCE = 3_000_000, 64_000


class _Sums(NamedTuple):
    """Sums of one length that can run together. A factor has a row for each term."""

    results: slice
    lefts: _Array
    rights: _Array


class _CaseProgram:
    """The listed sums for some targets, with a row of cases in each cell."""

    def __init__(self, listed: _ListedCases, targets: Sequence[int]) -> None:
        levels = [_by_length(level) for level in listed.levels(*targets)]
        size = len(listed.entries)
        total = size + sum(len(sums) for level in levels for sums in level.values())
        self.width = min(max(_CELLS_AT_ONCE // total, 32), 1024)
        self.start = np.pad(listed.entries, (0, total - size))
        self.sums: list[_Sums] = []
        # Results move to consecutive places, so that none need be scattered.
        places = np.arange(listed.size)
        for length, sums in (group for level in levels for group in level.items()):
            count = 1 + _FACTORS_AT_ONCE // (self.width * length)
            for at in range(0, len(sums), count):
                results, *factors = np.array(sums[at : at + count]).T
                places[results] = size + np.arange(results.size)
                sides = places.take(factors[0::2]), places.take(factors[1::2])
                self.sums.append(_Sums(slice(size, size + results.size), *sides))
                size += results.size
        roots = [listed.model.total, *map(listed.model.roots.__getitem__, targets)]
        self.answers = places[[cell for root in roots for cell in listed.cells[root]]]
        self.ends = np.cumsum([len(listed.cells[root]) for root in roots])

    def run(self, x: _Array) -> _Array:
        for results, lefts, rights in self.sums:
            factors = x.take(lefts, 0, mode="clip"), x.take(rights, 0, mode="clip")
            np.einsum("ksc,ksc->sc", *factors, out=x[results])
        return x.take(self.answers, 0)


class _ListedCases(_TrimmedSweep):
    """Only lists the products. A program runs them."""

    def __init__(self, model: _Model) -> None:
        super().__init__(model, model.floats, _to_float)
        self.model, self.cells, self.by_state = model, self._cells, self._by_state
        self.levels, self.size = self._arrange, len(self._start)
        last = max(max(self._cells[table]) for table in range(len(model.names)))
        self.entries = np.array(self._start[: last + 1], float)  # Those of the tables.
        self.program = functools.lru_cache(4)(functools.partial(_CaseProgram, self))


def _by_length(level: Sequence[Sequence[_Sum]]) -> dict[int, list[list[int]]]:
    """Whole sums. Long ones are padded with cell 0, so that few lengths occur."""
    whole: dict[int, list[int]] = defaultdict(list)
    for sums in level:
        for cell, *factors in sums:
            whole[cell] += factors
    found = defaultdict(list)
    for cell, factors in whole.items():
        length = len(factors) // 2
        padding = -length % (1 << max(length.bit_length() - 3, 0))
        found[length + padding].append([cell, *factors, *[0, 0] * padding])
    return found


_listed_cases = functools.cache(_ListedCases)

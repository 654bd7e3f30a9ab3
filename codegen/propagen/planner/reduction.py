"""What findings leave of a product of tables.

Only zeros and equal entries matter here, and nothing is multiplied, so nothing
underflows. A state is known by its position in its variable.
"""

import functools
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Positions = tuple[int, ...]

# Large networks repeat a few small tables, whose structure is worked out once.
_SMALL_TABLE = 256
# The sums of rows miss each other by about this share.
_ROUNDING = 1e-15


class NamedArray(NamedTuple):
    axes: tuple[str, ...]
    values: Floats


class Impossible(Exception):
    """The findings have probability zero."""


class Copy(NamedTuple):
    """A variable that is in `states[s]` whenever its `original` is in state s."""

    name: str
    original: str
    states: Mapping[int, int]


class Reduction:
    """Strikes out the states that some factor has only zeros for, until none is left.

    `states` lists those that remain. The `factors` keep their numbers, and run over
    those states alone; a variable with one state left is on no axis.
    """

    def __init__(
        self, factors: Iterable[NamedArray], allowed: Mapping[str, Sequence[int]]
    ) -> None:
        self.factors = dict(enumerate(factors))
        self.states: dict[str, Positions] = {}
        self._holders: dict[str, set[int]] = defaultdict(set)
        self._pending = dict.fromkeys(self.factors)
        for number, (axes, values) in self.factors.items():
            for name, size in zip(axes, values.shape):
                self.states[name] = tuple(range(size))
                self._holders[name].add(number)
        single = {name: (0,) for name, left in self.states.items() if len(left) == 1}
        for name, kept in {**single, **allowed}.items():
            self._keep(name, kept)
        while self._pending:
            self._visit(self._pending.popitem()[0])

    def _visit(self, number: int) -> None:
        axes, values = self.factors[number]
        for name, size, kept in zip(axes, values.shape, _structure(values).possible):
            if len(kept) < size:
                self._keep(name, kept)

    def _keep(self, name: str, kept: Sequence[int]) -> None:
        """`kept` counts among the states that the variable has left."""
        if not kept:
            raise Impossible
        self.states[name] = tuple(self.states[name][at] for at in kept)
        for number in sorted(self._holders[name]):
            axes, values = self.factors[number]
            axis = axes.index(name)
            if len(kept) == 1:
                self._replace(number, _without(axes, name), _at(values, axis, kept[0]))
            else:
                self._replace(number, axes, values.take(kept, axis))

    def _replace(self, number: int, axes: tuple[str, ...], values: Floats) -> None:
        for name in self.factors[number].axes:
            self._holders[name].discard(number)
        for name in axes:
            self._holders[name].add(number)
        self.factors[number] = NamedArray(axes, values)
        self._pending[number] = None


class Simplification(Reduction):
    """Keeps only the marginals of the `targets`, and whether the product is zero.

    It also drops axes that make no difference, merges variables that a factor makes
    equal, and sums out the other variables that are in one factor alone.
    """

    def __init__(
        self,
        factors: Iterable[NamedArray],
        allowed: Mapping[str, Sequence[int]],
        targets: Collection[str],
    ) -> None:
        self.targets = set(targets)
        # A later one may be a copy of the original of an earlier one.
        self.copies: list[Copy] = []
        super().__init__(factors, allowed)
        self.factors = {at: one for at, one in self.factors.items() if one.axes}

    def _visit(self, number: int) -> None:
        super()._visit(number)
        if number in self._pending:
            return
        axes, values = self.factors[number]
        structure = _structure(values)
        if structure.idle_axis is not None:
            self._drop(number, structure.idle_axis, _at(values, structure.idle_axis, 0))
        elif structure.is_one_to_one:
            self._merge(number)
        else:
            for axis, name in enumerate(axes):
                if name not in self.targets and len(self._holders[name]) == 1:
                    self._drop(number, axis, _levelled(values.sum(axis)))
                    break

    def _drop(self, number: int, axis: int, values: Floats) -> None:
        axes = self.factors[number].axes
        self._replace(number, _without(axes, axes[axis]), values)
        if len(self._holders[axes[axis]]) == 1:
            self._pending.update(dict.fromkeys(self._holders[axes[axis]]))

    def _merge(self, number: int) -> None:
        (kept, copy), values = self.factors[number]
        if len(self._holders[kept]) < len(self._holders[copy]):
            kept, copy, values = copy, kept, values.T
        matches = values.argmax(axis=1)
        states = [self.states[copy][at] for at in matches]
        if copy in self.targets:
            self.targets.add(kept)
            self.copies.append(Copy(copy, kept, dict(zip(self.states[kept], states))))
        for holder in sorted(self._holders[copy]):
            axes, values = self.factors[holder]
            values = values.take(matches, axes.index(copy))
            if kept in axes:
                values = values.diagonal(0, axes.index(kept), axes.index(copy))
                axes = (*_without(_without(axes, kept), copy), kept)
            else:
                axes = tuple(kept if name == copy else name for name in axes)
            self._replace(holder, axes, values)


class _Structure(NamedTuple):
    # For each axis, the states that have an entry other than zero.
    possible: list[list[int]]
    # An axis along which no entry changes.
    idle_axis: int | None
    # Whether it pairs off the possible states of two variables.
    is_one_to_one: bool


def _structure(values: Floats) -> _Structure:
    if values.size > _SMALL_TABLE:
        return _examine(values)
    return _examine_small(values.shape, values.tobytes())


@functools.lru_cache(maxsize=1 << 14)
def _examine_small(shape: tuple[int, ...], entries: bytes) -> _Structure:
    return _examine(np.frombuffer(entries).reshape(shape))


def _examine(values: Floats) -> _Structure:
    count = np.count_nonzero(values)
    if not count:
        raise Impossible
    possible, idle_axis = [], None
    for axis, size in enumerate(values.shape):
        rows = values.swapaxes(0, axis).reshape(size, -1)
        states = range(size) if count == values.size else np.flatnonzero(rows.any(1))
        possible.append(list(map(int, states)))
        if idle_axis is None and (rows[1:] == rows[0]).all():
            idle_axis = axis
    return _Structure(possible, idle_axis, values.shape == (count, count))


def _levelled(sums: Floats) -> Floats:
    """Sums that differ only by rounding become equal, so that their axes drop out."""
    largest = sums.max()
    if largest - sums.min() <= _ROUNDING * largest:
        return np.ones(sums.shape)
    return sums


def _at(values: Floats, axis: int, state: int) -> Floats:
    return np.asarray(values.take(state, axis))


def _without(axes: tuple[str, ...], name: str) -> tuple[str, ...]:
    return tuple(axis for axis in axes if axis != name)

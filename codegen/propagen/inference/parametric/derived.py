"""A derived parameter as a function of the coordinates, at points and over boxes."""

import functools
from collections.abc import Mapping
from decimal import Decimal

import numpy as np

from propagen.errors import InputError
from propagen.expressions.derivatives import derivative
from propagen.expressions.evaluation import evaluate
from propagen.expressions.monotonic import Enclosure
from propagen.expressions.tree import Expression, names_in
from propagen.inference.parametric.arrays import Floats, Interval


class Derived:
    def __init__(self, expression: Expression, numbers: Mapping[str, int]) -> None:
        """`numbers` says which coordinate each underlying parameter is."""
        self._expression, self._names = expression, names_in(expression)
        self.inputs = np.array([numbers[name] for name in self._names], np.intp)
        # Boxes that differ only in other parameters are many.
        self._enclosed = functools.lru_cache(1 << 14)(self._enclose)
        self._numbers, self._enclosure = numbers, Enclosure(expression)

    @property
    def steps(self) -> int:
        """What its enclosures, and its derivatives', have taken beyond a plain pass."""
        return sum(one._enclosure.steps for one in (self, *self.partials))

    @functools.cached_property
    def partials(self) -> list["Derived"]:
        """The derivative in each of the inputs."""
        return [
            Derived(derivative(self._expression, name), self._numbers)
            for name in self._names
        ]

    def values(self, coordinates: Floats) -> Floats:
        """NaN where it has none."""
        count = coordinates.shape[-1]
        given = dict(zip(self._names, coordinates[self.inputs]))
        try:
            return np.broadcast_to(evaluate(self._expression, given), count)
        except InputError:
            if count == 1:
                return np.array([np.nan])
            return np.hstack(list(map(self.values, np.array_split(coordinates, 2, -1))))

    def enclosure(self, boxes: Interval) -> Interval:
        lows, highs = (map(tuple, end[self.inputs].T.tolist()) for end in boxes)
        return Interval(*np.array(list(map(self._enclosed, lows, highs))).T)

    def _enclose(
        self, low: tuple[float, ...], high: tuple[float, ...]
    ) -> tuple[float, float]:
        # As at a point, a float stands for its shortest decimal.
        sides = (map(Decimal, map(repr, side)) for side in (low, high))
        try:
            ends = self._enclosure.over(dict(zip(self._names, zip(*sides))))
        except InputError:
            return -np.inf, np.inf
        return float(ends.low), float(ends.high)

"""Entries as functions of the parameters, with those of one shape computed together."""

import math
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from propagen.errors import InputError
from propagen.expressions.computation import Computation
from propagen.expressions.tree import Expression, Name, names_in, substituted
from propagen.inference.parametric.arrays import Floats, Indices
from propagen.inference.parametric.entries import TINY, Entries

_AtPoint = Callable[[dict[str, Any]], Decimal]


class Shape(NamedTuple):
    """Functions that differ only in their parameters, as `1 - p` and `1 - q` do."""

    computation: Computation
    members: Indices
    # By the computation's name and by member: the parameter, and the number of the slot.
    inputs: Indices
    slots: Indices


class EntryFunctions:
    """A slot is one parameter of one function. Derivatives are listed by slot.

    Points hold floats, or fractions where every digit counts.
    """

    def __init__(self, trees: Sequence[Expression], names: Sequence[str]) -> None:
        self._count = len(trees)
        numbers = {name: at for at, name in enumerate(names)}
        used = [names_in(tree) for tree in trees]
        counts = np.array(list(map(len, used)), np.intp)
        # For each slot, its function and its parameter.
        self.owners = np.repeat(np.arange(len(trees)), counts)
        self.inputs = np.array([numbers[n] for own in used for n in own], np.intp)
        groups: dict[Expression, list[int]] = {}
        for at, (tree, own) in enumerate(zip(trees, used)):
            neutral = {name: Name(f"x{k:05}") for k, name in enumerate(own)}
            groups.setdefault(substituted(tree, neutral), []).append(at)
        starts = np.cumsum(counts) - counts
        self.shapes = []
        for tree, members in groups.items():
            slots = starts[members] + np.arange(counts[members[0]])[:, None]
            shape = Shape(
                Computation(tree), np.array(members), self.inputs[slots], slots
            )
            self.shapes.append(shape)

    def __len__(self) -> int:
        return self._count

    def values(self, points: Floats) -> Floats:
        """Negative ones too. NaN where a function has no value."""
        found = np.zeros((len(self), points.shape[-1]))
        for shape in self.shapes:
            found[shape.members] = shape.computation.values(_arguments(shape, points))
        return found

    def entries(self, points: Floats) -> Entries:
        """NaN where one is negative, or has no value."""
        scaled = np.zeros((len(self), points.shape[-1]))
        exponents = np.zeros(scaled.shape, np.intp)
        for shape in self.shapes:
            computation, members = shape.computation, shape.members
            doubtful = np.full(scaled[members].shape, True)
            if points.dtype != object:
                scaled[members] = computation.probabilities(_arguments(shape, points))
                doubtful = (scaled[members] > 0) & (scaled[members] < TINY)
            precise = _precisely(computation.wide_probability, shape, points, doubtful)
            for member, point, value in precise:
                where = members[member], point
                scaled[where], exponents[where] = split(value)
        return Entries(scaled, exponents if exponents.any() else None)

    def partials(self, points: Floats, exponents: Indices | None = None) -> Floats:
        """The derivatives of the functions, once those are scaled by their exponents."""
        found = np.zeros((len(self.owners), points.shape[-1]))
        if exponents is None:
            exponents = np.zeros((len(self), points.shape[-1]), np.intp)
        for shape in self.shapes:
            own = exponents[shape.members]
            doubtful = (own != 0) | (points.dtype == object)
            for name, slots in zip(shape.computation.names, shape.slots):
                slope = shape.computation.derivative(name)
                if points.dtype != object:
                    found[slots] = slope.values(_arguments(shape, points))
                precise = _precisely(slope.precise, shape, points, doubtful)
                for member, point, value in precise:
                    found[slots[member], point] = _scaled(value, own[member, point])
        return found


def split(number: Decimal | Fraction | float) -> tuple[float, int]:
    """A number that is not negative, as a float and a binary exponent."""
    if not number or not float(number) < TINY:
        return float(number), 0
    top, bottom = number.as_integer_ratio()
    exponent = top.bit_length() - bottom.bit_length()
    return _scaled(number, exponent), exponent


def _scaled(number: Decimal | Fraction | float, exponent: int) -> float:
    if not exponent or math.isnan(number):
        return float(number)
    return float(Fraction(number) * 2 ** -int(exponent))


def _arguments(shape: Shape, points: Floats) -> dict[str, Floats]:
    return dict(zip(shape.computation.names, points[shape.inputs]))


def _precisely(
    compute: _AtPoint, shape: Shape, points: Floats, chosen: Any
) -> Iterator[tuple[int, int, Decimal | float]]:
    """Each chosen member and point, with the value there, or NaN."""
    for member, point in np.argwhere(chosen).tolist():
        numbers = points[shape.inputs[:, member], point].tolist()
        try:
            yield member, point, compute(dict(zip(shape.computation.names, numbers)))
        except InputError:
            yield member, point, math.nan

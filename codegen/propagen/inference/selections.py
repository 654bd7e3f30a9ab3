"""The levels of a decision diagram as tables for the engine, stored without their zeros."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propagen.inference.engine import Factor, NumericAlgebra
from propagen.inference.engine.algebras import Axes
from propagen.inference.parametric.arrays import Indices
from propagen.network.parts import Variable
from propagen.network.unfolding import Branching
from propagen.templates.python.algebras.wide import _ZERO_EXPONENT, _narrow, _widen


class Selection:
    """The entries of a table that is 1 at some places, and 0 at all others."""

    def __init__(self, axes: Axes, outcomes: Indices, states: int) -> None:
        self.sizes = dict(zip(axes, (*outcomes.shape, states)))
        parents = np.indices(outcomes.shape).reshape(outcomes.ndim, -1)
        # For each axis, where along it each 1 lies.
        self._places = dict(zip(axes, [*parents, outcomes.ravel()]))
        self._count = outcomes.size
        self._matrices: dict[tuple[Axes, Axes], Any] = {}

    def matrix(self, rows: Axes, columns: Axes) -> Any:
        """Sparse, and summed over the axes that are in neither group."""
        from scipy.sparse import csr_array

        if (rows, columns) not in self._matrices:
            places = self._flat(rows), self._flat(columns)
            shape = math.prod(self.shape(rows)), math.prod(self.shape(columns))
            matrix = csr_array((np.ones(self._count), places), shape=shape)
            self._matrices[rows, columns] = matrix
        return self._matrices[rows, columns]

    def shape(self, axes: Axes) -> tuple[int, ...]:
        return tuple(self.sizes[axis] for axis in axes)

    def _flat(self, axes: Axes) -> Indices:
        flat = np.zeros(self._count, np.intp)
        for axis in axes:
            flat = flat * self.sizes[axis] + self._places[axis]
        return flat


def selection(variable: Variable, origin: Branching) -> Factor:
    """It is the same in floats and in wide numbers."""
    axes = (*variable.parents, variable.name)
    return Factor(axes, Selection(axes, origin.outcomes, len(variable.states)))


class Selecting:
    """Multiplies as an algebra does, and takes selections too."""

    def __init__(self, algebra: NumericAlgebra) -> None:
        self._algebra = algebra

    def multiply(self, left: Factor, right: Factor, kept: Axes) -> Factor:
        if isinstance(left.entries, Selection):
            return self._selected(left, self._dense(right), kept)
        if isinstance(right.entries, Selection):
            return self._selected(right, left, kept)
        return self._algebra.multiply(left, right, kept)

    def _dense(self, factor: Factor) -> Factor:
        """A plan multiplies two selections only where they are small."""
        if not isinstance(factor.entries, Selection):
            return factor
        return self._selected(factor, self._algebra.table((), 1.0), factor.scope)

    def _selected(self, table: Factor, other: Factor, kept: Axes) -> Factor:
        own = tuple(axis for axis in table.scope if axis in kept)
        shared = tuple(axis for axis in table.scope if axis in other.scope)
        if not set(other.scope) <= {*shared, *kept}:
            other = self._algebra.summed(other, (*shared, *kept))
        rest = tuple(axis for axis in other.scope if axis not in shared)
        matrix = table.entries.matrix(own, shared)
        # Wide numbers have one more axis, which comes first.
        lead = int(self._algebra.is_wide)
        order = [lead + other.scope.index(axis) for axis in shared + rest]
        entries = np.transpose(other.entries, [*range(lead), *order])
        shape = table.entries.shape(own) + entries.shape[lead + len(shared) :]
        if self._algebra.is_wide:
            product = _wide_product(matrix, entries.reshape(2, matrix.shape[1], -1))
            return Factor(own + rest, product.reshape(2, *shape))
        product = matrix @ entries.reshape(matrix.shape[1], -1)
        return Factor(own + rest, product.reshape(shape))


def _wide_product(matrix: Any, wide: NDArray[np.float64]) -> NDArray[np.float64]:
    """The terms of each sum are brought to the exponent of the largest."""
    places = matrix.tocoo()
    mantissas, exponents = wide[:, places.col]
    largest = np.full((matrix.shape[0], wide.shape[2]), _ZERO_EXPONENT)
    np.maximum.at(largest, places.row, exponents)
    terms = _narrow(mantissas, exponents - largest[places.row]) * places.data[:, None]
    sums = np.zeros(largest.shape)
    np.add.at(sums, places.row, terms)
    return _widen(sums, largest)

"""What a function computes: arrays, and the operations that make them."""

import math
import string
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from propagen.network.parts import Variable
from propagen.planner.plan import Plan


@dataclass(frozen=True, eq=False)
class CircuitArray:
    """Numbers over the states of `axes`, with the last axis changing fastest."""

    name: str
    axes: tuple[str, ...]
    shape: tuple[int, ...]
    # No argument of the function reaches it.
    constant: bool
    # The variable whose probability table this is.
    variable: Variable | None = field(default=None, repr=False)
    # It sums to 1 over these axes, if there are any, whatever the arguments.
    heads: frozenset[str] = frozenset()
    # It is a table that spells a gate's rule. Arithmetic stands for it.
    is_logic: bool = False
    # The gate, part of a gate or cause whose probabilities it holds, if it has just one.
    event: str | None = None
    # In a level of a decision diagram, which is too wide for a table: each row's state.
    outcomes: NDArray[Any] | None = field(default=None, repr=False)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def stride(self, axis: str) -> int:
        if axis not in self.axes:
            return 0
        return math.prod(self.shape[self.axes.index(axis) + 1 :])


class Observation(NamedTuple):
    """All ones, unless the observable is observed.

    Then it is that state's column of `table` or, without one, 1 for that state alone.
    """

    result: CircuitArray
    observable: str
    table: CircuitArray | None = None


class Contraction(NamedTuple):
    """The product of one or two arrays, summed over the axes that the result lacks."""

    result: CircuitArray
    factors: tuple[CircuitArray, ...]

    def sizes(self) -> dict[str, int]:
        """The result's axes, and then the summed ones."""
        arrays = self.result, *self.factors
        return {a: n for array in arrays for a, n in zip(array.axes, array.shape)}

    def level(self) -> CircuitArray | None:
        """The factor that is a level of a decision diagram, if one is."""
        return next((one for one in self.factors if one.outcomes is not None), None)

    def products(self) -> int:
        level = self.level()
        return math.prod(self.sizes().values()) // (level.shape[-1] if level else 1)

    def applied(self, factors: Sequence[NDArray[Any]]) -> NDArray[Any]:
        """The result, for these values of the factors."""
        if not factors:
            return np.array(1)
        if level := self.level():
            return self._through(level, factors)
        letters = dict(zip(self.sizes(), string.ascii_letters))
        result, *inputs = (
            "".join(letters[axis] for axis in array.axes)
            for array in (self.result, *self.factors)
        )
        return np.asarray(np.einsum(f"{','.join(inputs)}->{result}", *factors))

    def _through(
        self, level: CircuitArray, factors: Sequence[NDArray[Any]]
    ) -> NDArray[Any]:
        *parents, own = level.axes
        sizes = {axis: size for axis, size in self.sizes().items() if axis != own}
        grids = dict(zip(sizes, np.indices(list(sizes.values()))))
        grids[own] = np.asarray(level.outcomes)[tuple(map(grids.get, parents))]
        terms = np.array(1)
        for array, values in zip(self.factors, factors):
            if array is not level:
                terms = np.asarray(values[tuple(map(grids.get, array.axes))])
        places = sum(self.result.stride(axis) * grid for axis, grid in grids.items())
        result = np.zeros(self.result.size, terms.dtype)
        np.add.at(result, places, terms)
        return result.reshape(self.result.shape)


Instruction = Observation | Contraction


class Answer(NamedTuple):
    """Weights in proportion to a target's probabilities.

    They sum to the probability of the evidence in one part of the network. A part with
    no target has an answer too, without one, since its evidence may be impossible.
    """

    target: str | None
    weights: CircuitArray
    first_of_part: bool
    # No evidence reaches the part, so that they sum to 1.
    barren: bool


class CircuitQuestion(NamedTuple):
    plan: Plan
    tables: dict[str, CircuitArray]
    operations: list[Instruction]
    answers: list[Answer]
    # What the code calls each variable.
    titles: dict[str, str]

    def read(self) -> set[CircuitArray]:
        """The arrays that an operation or an answer reads."""
        arrays = {answer.weights for answer in self.answers}
        for operation in self.operations:
            if isinstance(operation, Contraction):
                arrays.update(operation.factors)
            elif operation.table:
                arrays.add(operation.table)
        return arrays

    def products(self, constant_too: bool = True) -> int:
        steps = (step for step in self.operations if isinstance(step, Contraction))
        return sum(s.products() for s in steps if constant_too or not s.result.constant)

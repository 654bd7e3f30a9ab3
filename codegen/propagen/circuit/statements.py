"""The statements that a printer has to spell."""

from collections.abc import Mapping
from typing import NamedTuple

from propagen.circuit.question import CircuitArray, Instruction, Observation


class ArrayEntry(NamedTuple):
    """An entry of an array. Each axis is at a state's position, or at a loop's index."""

    array: CircuitArray
    at: Mapping[str, int | str]


class Likelihood(NamedTuple):
    """An entry of a finding, read from the function's arguments."""

    finding: Observation
    at: Mapping[str, int | str]


# Text is the name of an earlier Let.
Multiplicand = str | ArrayEntry | Likelihood
# An empty product is 1, and an empty sum is 0.
ProductTerm = tuple[Multiplicand, ...]
Sum = tuple[ProductTerm, ...]


class Let(NamedTuple):
    name: str
    value: Sum


class Index(NamedTuple):
    """Sets a counter to the state that a level of a diagram has in one of its rows."""

    counter: str
    row: ArrayEntry


class Store(NamedTuple):
    element: ArrayEntry
    value: Sum
    add: bool = False


class Clear(NamedTuple):
    array: CircuitArray


class Loop(NamedTuple):
    counter: str
    length: int
    body: list["CodeStatement"]


class UnlessZero(NamedTuple):
    """Skips work that would add nothing. A printer may run the body regardless."""

    name: str
    body: list["CodeStatement"]


class StateList(NamedTuple):
    """A list of some of a variable's states."""

    name: str
    variable: str
    most: int


class Select(NamedTuple):
    """Lists the states at which the array is not 0. A printer may list them all."""

    states: StateList
    array: CircuitArray


class LoopOver(NamedTuple):
    counter: str
    states: StateList
    body: list["CodeStatement"]


CodeStatement = Let | Index | Store | Clear | Loop | UnlessZero | Select | LoopOver


class CodeBlock(NamedTuple):
    """The statements that compute one array."""

    result: CircuitArray
    statements: list[CodeStatement]
    # No argument reaches them, so once is enough.
    constant: bool
    # The observable that they read.
    observable: str | None = None
    # In a circuit of loops, what they compute.
    operation: Instruction | None = None
    # They are skipped if this is observed.
    needless_with: str | None = None

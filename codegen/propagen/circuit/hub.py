"""Skipping the states that the evidence rules out, of a variable that most steps have.

A diagnosis is such a variable: a few findings leave few of its many states possible.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from propagen.circuit.magnitudes import Magnitude
from propagen.circuit.question import (
    CircuitArray,
    Contraction,
    Instruction,
    Observation,
)

_FEWEST_STATES = 8
# The shares of all products that may go into finding the possible states: first by
# cheap findings, and then by all.
_SHARES = (0.1, 0.5)


class Sieve(NamedTuple):
    # An array over the variable alone. Where it is 0, so is the state's probability.
    array: CircuitArray
    # What that array is made from, and itself.
    needs: frozenset[CircuitArray]


def find_sieves(
    operations: Sequence[Instruction], magnitudes: Mapping[CircuitArray, Magnitude]
) -> list[Sieve]:
    """All are over one variable, and each takes in more findings than the last."""
    steps = [step for step in operations if isinstance(step, Contraction)]
    total = sum(step.products() for step in steps)
    work: Counter[str] = Counter()
    for step in steps:
        for axis, size in step.sizes().items():
            work[axis] += step.products() * (size >= _FEWEST_STATES)
    # A gate's arithmetic is written out state by state, and so can skip none.
    rules = (factor for step in steps for factor in step.factors if factor.is_logic)
    for axis in {axis for rule in rules for axis in rule.axes}:
        del work[axis]
    variable = max(sorted(work), key=work.__getitem__, default="")
    if 2 * work[variable] <= total:
        return []

    made_by = {operation.result: operation for operation in operations}
    arrays = [
        array
        for array in made_by
        if array.axes == (variable,) and not magnitudes[array].least.all()
    ]

    def findings(sieve: Sieve) -> int:
        return sum(isinstance(made_by[array], Observation) for array in sieve.needs)

    sieves: list[Sieve] = []
    most = 0
    for share in _SHARES if arrays else ():
        offers = (Sieve(a, _needed(a, made_by, share * total)) for a in arrays)
        best = max(offers, key=findings)
        if findings(best) > most and all(best.array not in s.needs for s in sieves):
            sieves.append(best)
            most = findings(best)
    return sieves


def _needed(
    array: CircuitArray, made_by: Mapping[CircuitArray, Instruction], budget: float
) -> frozenset[CircuitArray]:
    """The array and those that it is made from, or none if that is past the budget."""
    found, pending = {array}, [array]
    while pending:
        operation = made_by[pending.pop()]
        if isinstance(operation, Contraction):
            budget -= operation.products()
            if budget < 0:
                return frozenset()
            new = {one for one in operation.factors if one in made_by} - found
            found |= new
            pending += new
    return frozenset(found)

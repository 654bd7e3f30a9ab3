"""Gates from pyAgrum's computed tables.

pyAgrum does not say which function such a table computes, so it is asked for a few
rows, enough to tell its functions apart. In its gates, the second state is "on".
"""

import math
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

from propagen.expressions.entries import EXACT_SUMS
from propagen.network.gates import DeclaredGate, Gate, NoisyOr
from propagen.network.parts import Labels

_BYTES_IN_ENTRY = 8
_ON = 1
# Well above the rounding in a product of 62 doubles, pyAgrum's most.
_ROUNDING = 1e-13

# The position of each parent's state.
_StateNumbers = tuple[int, ...]


def gate_in(
    cpt: Any, name: str, states: Labels, parents: Mapping[str, Labels]
) -> DeclaredGate | None:
    """The OR, AND or noisy-OR that a table computes, if it is one of these."""
    sizes = [len(labels) for labels in parents.values()]
    stored = cpt.memoryFootprint() >= _BYTES_IN_ENTRY * cpt.domainSize()
    if stored or len(states) != 2 or min(sizes, default=0) < 2:
        return None
    off: dict[_StateNumbers, float] = {}
    for positions in _probes(sizes):
        given = dict(zip(parents, positions))
        off[positions] = cpt[{**given, name: 0}]
        # Other functions compute a tiny "on" directly, where "off" would not show it.
        if cpt[{**given, name: _ON}] != 1 - off[positions]:
            return None
    # The first state is "off": in an AND when any input is, and in an OR when all are.
    inputs_off = [
        (parent, label)
        for parent, labels in parents.items()
        for label in labels
        if label != labels[_ON]
    ]
    if all(value == (_ON not in positions) for positions, value in off.items()):
        return Gate(name, states, inputs_off, len(parents))
    if all(value == ({*positions} != {_ON}) for positions, value in off.items()):
        return Gate(name, states, inputs_off, 1)
    return _noisy_or(name, states, parents, off)


def _noisy_or(
    name: str,
    states: Labels,
    parents: Mapping[str, Labels],
    off: Mapping[_StateNumbers, float],
) -> NoisyOr | None:
    nothing = (0,) * len(parents)
    if not off[nothing]:
        return None
    misses = [off[_with(nothing, i, _ON)] / off[nothing] for i in range(len(parents))]
    if max(misses) > 1 + _ROUNDING:
        return None
    for positions, value in off.items():
        active = (miss for miss, at in zip(misses, positions) if at == _ON)
        if abs(off[nothing] * math.prod(active) - value) > _ROUNDING:
            return None
    causes = {
        (parent, labels[_ON]): _complement(miss)
        for (parent, labels), miss in zip(parents.items(), misses)
    }
    return NoisyOr(name, states[::-1], causes, _complement(off[nothing]))


def _probes(sizes: list[int]) -> Iterator[_StateNumbers]:
    """All off and all on, each with one parent changed, and the steps between them."""
    count = len(sizes)
    for index, size in enumerate(sizes):
        yield (_ON,) * index + (0,) * (count - index)
        for position in range(size):
            yield _with((0,) * count, index, position)
            yield _with((_ON,) * count, index, position)


def _with(positions: _StateNumbers, index: int, position: int) -> _StateNumbers:
    return (*positions[:index], position, *positions[index + 1 :])


def _complement(probability: float) -> Decimal:
    """Fifteen digits undo the rounding of pyAgrum's own subtraction."""
    return EXACT_SUMS.subtract(1, Decimal(f"{min(probability, 1):.15g}"))

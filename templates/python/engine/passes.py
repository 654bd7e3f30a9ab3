"""The forward pass and the backward pass"""

from __future__ import annotations

import functools
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from ..core.types import _Scope


class _Factor(NamedTuple):
    """A table or a message. Its algebra chooses the form of the entries."""

    scope: _Scope
    entries: Any


_new_factor = functools.partial(tuple.__new__, _Factor)  # Quicker than _Factor(...).

# The product of two factors, summed over the variables that are not kept.
_Multiply = Callable[[_Factor, _Factor, _Scope], _Factor]


class _RouteStep(NamedTuple):
    """A table or a product, by its number in a plan."""

    number: int
    kept: _Scope


_Key = TypeVar("_Key", bound=Any)  # A step, with the variables that it has `kept`.
_Value = TypeVar("_Value")


def _forward(
    route: Mapping[_Key, Sequence[_Key]],
    leaf: Callable[[_Key], _Value],
    multiply: Callable[[_Value, _Value, _Scope], _Value],
    values: dict[_Key, _Value],
) -> dict[_Key, _Value]:
    """Adds the value of each step: a leaf, or the product of two earlier steps."""
    for step, sides in route.items():
        if sides:
            values[step] = multiply(values[sides[0]], values[sides[1]], step.kept)
        else:
            values[step] = leaf(step)
    return values


def _backward(
    route: Mapping[_Key, Sequence[_Key]],
    values: Mapping[_Key, _Factor],
    multiply: _Multiply,
    goal: _Key,
    seed: _Factor,
    wanted: Container[_Key],
) -> Iterator[tuple[_Key, _Factor]]:
    """For each leaf, the product of the seed and all other leaves behind the goal.

    That is the derivative of the sum of seed times goal, in the leaf's entries. The
    pass goes only through the steps that are wanted.
    """
    pending = [(goal, seed)]
    while pending:
        step, outside = pending.pop()
        sides = route[step]
        if not sides:
            yield step, outside
        for side, other in zip(sides, reversed(sides)):
            if side in wanted:
                pending.append((side, multiply(outside, values[other], side.kept)))

"""Pieces of text that every language spells alike."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from propagen.backends.functions.names import label
from propagen.circuit.question import Contraction
from propagen.circuit.statements import ArrayEntry

T = TypeVar("T")

INDENT = "    "
_MOST_NAMES_IN_TITLE = 8


def exported(function: str) -> list[str]:
    """The names that a file in Python or JavaScript may offer."""
    own = [function, f"{function}_log_probability", f"{function}_self_test"]
    return [*own, "FINGERPRINT", "ImpossibleEvidence", "OBSERVABLES", "STATES"]


def indented(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        yield textwrap.indent(line, INDENT)


def padded(factors: Sequence[T], absent: T) -> list[T]:
    """Support code multiplies two factors, and a step may have fewer."""
    return [*factors, absent, absent][:2]


def strides(step: Contraction) -> list[tuple[int, int, int, int]]:
    """For each axis: its length, and its stride in the result and in two factors."""
    axes = []
    for axis, size in step.sizes().items():
        left, right = padded([factor.stride(axis) for factor in step.factors], 0)
        axes.append((size, step.result.stride(axis), left, right))
    return axes


def offset(element: ArrayEntry, axes: Sequence[str], unit: int = 1) -> str:
    terms, constant = [], 0
    for axis in axes:
        stride, position = element.array.stride(axis) // unit, element.at[axis]
        if isinstance(position, int):
            constant += stride * position
        else:
            terms.append(position if stride == 1 else f"{stride} * {position}")
    return " + ".join([*terms, str(constant)] if constant or not terms else terms)


def wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, 84, break_long_words=False, break_on_hyphens=False)


def listed(names: Sequence[str]) -> str:
    if not 0 < len(names) <= _MOST_NAMES_IN_TITLE:
        return f"{len(names):,} variables"
    return ", ".join(map(label, names))

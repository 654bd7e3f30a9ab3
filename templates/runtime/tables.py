"""Probability tables, as floats or exactly"""

from __future__ import annotations

import functools
import itertools
import math

from .formula import exact_number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence
    from fractions import Fraction
    from typing import Any

    from .circuit import Scope
    from .polynomial import Powers

    Rows = Mapping[tuple[str, ...], Sequence[float | str]]
    # Values of parameters: numbers, or the text of a default that no float holds.
    Point = Mapping[str, Any]

# Values such as 1/3 and 2/3, rounded to floats, may leave an entry this far below 0.
ROUNDING_SLACK = 1e-15
# Where terms cancel down to this share of their size, floats would turn an exact 0 into
# 1e-17 of either sign, so fractions take over.
CANCELLING = 1e-3


def written_float(number: float | str) -> float:
    """A number as the tables write it, `0.25` or `"1/3"`."""
    if isinstance(number, str) and "/" in number:
        top, bottom = number.split("/")
        return int(top) / int(bottom)
    return float(number)


def written_fraction(number: Any) -> Fraction:
    from fractions import Fraction

    return Fraction(number) if isinstance(number, str) else exact_number(number)


class Entry:
    """An entry of a row with parameters, such as `1 - 0.5*p - 1/3*p*q**2`."""

    def __init__(self, written: float | str) -> None:
        self.text = str(written)
        self._terms: list[tuple[Powers, str]] = []
        for term in self.text.replace(" - ", " + -").split(" + "):
            sign = "-" if term.startswith("-") else ""
            factors = term.removeprefix("-").replace("**", "^").split("*")
            size = factors.pop(0) if factors[0][0] in "0123456789" else "1"
            split = [factor.partition("^") for factor in factors]
            powers = tuple((name, int(exponent or 1)) for name, _, exponent in split)
            self._terms.append((powers, sign + size))
        self.floats = [(powers, written_float(size)) for powers, size in self._terms]
        self.names = {name for powers, _ in self._terms for name, _ in powers}

    @functools.cached_property
    def terms(self) -> dict[Powers, Fraction]:
        return {powers: written_fraction(size) for powers, size in self._terms}

    def substituted(self, point: Point) -> dict[Powers, Fraction]:
        """The exact terms that are left when some parameters have values."""
        if self.names.isdisjoint(point):
            return self.terms
        terms: dict[Powers, Fraction] = {}
        for powers, size in self.terms.items():
            for name, exponent in powers:
                if name in point:
                    size *= written_fraction(point[name]) ** exponent
            left = tuple(power for power in powers if power[0] not in point)
            terms[left] = terms.get(left, 0) + size
        return terms

    def rough(self, point: Point) -> tuple[Any, Any]:
        """The value in floats or arrays of them, and the size of the terms summed."""
        total = scale = 0.0
        for powers, size in self.floats:
            for name, exponent in powers:
                size = size * point[name] ** exponent
            total, scale = total + size, scale + abs(size)
        return total, scale

    def value(self, point: Point) -> float:
        total, scale = self.rough({n: written_float(point[n]) for n in self.names})
        exact = total <= CANCELLING * scale and self.names
        return float(self.substituted(point)[()] if exact else total)

    def partials(self, point: Point) -> Iterator[tuple[str, float]]:
        """Each term's derivative in each of its parameters."""
        for powers, size in self.floats:
            for varied, power in powers:
                yield varied, size * power * math.prod(
                    written_float(point[name]) ** (exponent - (name == varied))
                    for name, exponent in powers
                )


class Table:
    """P(variable | parents), flat, with the variable's own state changing fastest."""

    def __init__(
        self,
        family: Sequence[str],
        scope: Scope,
        states: Mapping[str, Sequence[str]],
        rows: Rows,
    ) -> None:
        *self.parents, self.name = family
        self.scope = scope
        self.states = states[self.name]
        self.labels = list(itertools.product(*[states[name] for name in self.parents]))
        self.rows: list[Any] = [rows[labels] for labels in self.labels]
        # Rows that floats cannot hold: for each, its first position and its entries.
        self._written: dict[int, list[Entry]] = {}
        if str in set(map(type, itertools.chain.from_iterable(self.rows))):
            self._written = {
                at * len(row): list(map(Entry, row))
                for at, row in enumerate(self.rows)
                if str in map(type, row)
            }
        self.has_text = bool(self._written)
        # The entries of the rows with parameters, by position.
        self.entries = {
            start + at: entry
            for start, row in self._written.items()
            if any(entry.names for entry in row)
            for at, entry in enumerate(row)
        }
        self._latest: tuple[list[Any], list[float]] = [], []
        self.parameters = sorted({n for e in self.entries.values() for n in e.names})

    @functools.cached_property
    def constants(self) -> list[float]:
        """The table as floats, with a uniform row for each that has parameters."""
        rows = self.rows.copy()
        for start in self._written:
            at = start // len(self.states)
            rows[at] = list(map(float, self._exact_row(start, rows[at])))
        totals = map(math.fsum, rows)
        return [entry / total for row, total in zip(rows, totals) for entry in row]

    def states_with_zero(self) -> set[int]:
        """The states that some row makes impossible, or might through a parameter."""
        if self.has_text:
            return set(range(len(self.states)))
        return {at for at, column in enumerate(zip(*self.rows)) if not all(column)}

    @functools.cached_property
    def unrounded(self) -> list[Any]:
        """Like `constants`, with fractions wherever a float might have underflowed."""
        values: list[Any] = self.constants.copy()
        for start in self._written:
            row = self.rows[start // len(self.states)]
            values[start : start + len(row)] = self._exact_row(start, row)
        return values

    @functools.cached_property
    def least(self) -> float:
        """The smallest of the constants that are not 0."""
        return float(min(filter(None, self.unrounded)))

    def floats(self, point: Point) -> list[float]:
        if not self.entries:
            return self.constants
        # One question asks several times, to check the values and to use them.
        latest, key = self._latest, list(map(point.__getitem__, self.parameters))
        key += list(map(type, key))  # 0.1 equals a fraction that is not one tenth
        if latest[0] != key:
            values = self.constants.copy()
            for position in self.entries:
                values[position] = self.value(position, point)
            latest = self._latest = key, values
        return latest[1]

    def value(self, position: int, point: Point) -> float:
        try:
            value = self.entries[position].value(point)
        except OverflowError:
            value = -math.inf
        return value if value > 0 else self.check(position, value, point)

    def precise(self, point: Point) -> Sequence[Any]:
        """Like `floats`, but from `unrounded` and with exact entries."""
        values = self.unrounded.copy()
        for position, entry in self.entries.items():
            values[position] = entry.substituted(point)[()]
            if values[position] < 0:
                values[position] = self.check(position, values[position], point)
        return values

    @functools.cached_property
    def fractions(self) -> list[Fraction]:
        """Like `constants`, exactly."""
        values: list[Fraction] = []
        known: dict[Sequence[float | str], list[Fraction]] = {}
        for row in self.rows:
            if row not in known:
                known[row] = self._exact_row(len(values), row)
            values += known[row]
        return values

    def check(self, position: int, value: Any, point: Point) -> float:
        """Refuse a negative entry; one that is 0 but for rounding counts as 0."""
        if value >= -ROUNDING_SLACK:
            return 0.0
        entry = self.entries[position]
        at = ", ".join(f"{name}={point[name]}" for name in sorted(entry.names))
        raise ValueError(
            f"{self.entry_name(position)} = {entry.text} is negative at {at}"
        )

    def given(self, position: int) -> dict[str, str]:
        return dict(zip(self.parents, self.labels[position // len(self.states)]))

    def entry_name(self, position: int) -> str:
        given = ", ".join(map("=".join, self.given(position).items()))
        state = self.states[position % len(self.states)]
        return f"P({self.name}={state}{' | ' if given else ''}{given})"

    def _exact_row(self, start: int, row: Sequence[float | str]) -> list[Fraction]:
        exact = [written_fraction(1 if start in self.entries else e) for e in row]
        total = sum(exact)
        return exact if total == 1 else [entry / total for entry in exact]

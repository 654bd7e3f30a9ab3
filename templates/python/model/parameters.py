"""Tables with parameters"""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from ..core.errors import UnknownName
from ..core.labels import _items
from ..core.numbers import _exact
from ..core.types import _ByName, _Values
from ..expressions.calculation import _Calculation
from ..expressions.derived import _respelt
from .model import _Model
from .tables import _Tables

_Calculator = Callable[[str], _Calculation]  # From the text of an entry.
_Declarations = Mapping[str, Sequence[Any]]  # Each default, lowest and highest value.

_PLAIN_ROW = re.compile(r"([\d\s.,/]|(?<=\d)e[-+])*")


class Parameter(NamedTuple):
    value: float | None
    low: float
    high: float


class _ParametricTable(NamedTuple):
    rows: list[str]  # With ones in place of each row that has parameters.
    entries: dict[int, _Calculation]  # Those of such rows, by position.
    names: list[str]  # The parameters that callers give values to.


class _ParametricTables(_Tables):
    def __init__(
        self,
        variables: Mapping[str, Sequence[str]],
        tables: Mapping[str, tuple[Sequence[str], str]],
        parameters: _Declarations,
        parametric: Sequence[str],
        calculator: _Calculator = _Calculation,
    ) -> None:
        super().__init__(variables, tables)
        self.parameters = {
            name: [Fraction(n) if isinstance(n, str) else n for n in numbers]
            for name, numbers in parameters.items()
        }
        calculator = functools.cache(calculator)
        for name in parametric:
            self.parametric[self.index[name]] = self._read(self.index[name], calculator)
        # Most questions leave most values as they were.
        remembered = functools.lru_cache(2 * len(parametric), typed=True)
        self._computed = remembered(self._compute)

    def _read(self, table: int, calculator: _Calculator) -> _ParametricTable:
        rows, width, entries = self.rows(table), len(self.states[table]), {}
        for at, row in enumerate(rows):
            if not _PLAIN_ROW.fullmatch(row):
                for position, text in enumerate(row.split(","), at * width):
                    entries[position] = calculator(text.strip())
                rows[at] = ",".join("1" * width)
        names = {name for entry in entries.values() for name in entry.names}
        return _ParametricTable(rows, entries, sorted(names))

    def declared(self) -> dict[str, Parameter]:
        declared = {}
        for name, (value, low, high) in self.parameters.items():
            default = None if value is None else float(value)
            declared[name] = Parameter(default, float(low), float(high))
        return declared

    def values(self, parameters: _ByName) -> _Values:
        values: dict[str, float | Fraction] = {}
        for name, value in _items(parameters, "parameters"):
            if name not in self.parameters:
                raise self.unknown(name)
            if type(value) is not float or not math.isfinite(value):
                value = _exact(value, f"parameter {name!r}")
                if abs(value) > 10**308:
                    raise ValueError(f"parameter {name!r} is too large")
            values[name] = value
        return values

    def unknown(self, name: str) -> ValueError:
        return UnknownName(f"unknown parameter {name!r}", name, self.parameters)

    def point(self, table: int, values: _Values) -> dict[str, Any]:
        """For each parameter of the table, the value given or else its default."""
        names = self.parametric[table].names
        point = {name: values.get(name, self.parameters[name][0]) for name in names}
        if missing := [repr(name) for name in point if point[name] is None]:
            raise ValueError(f"no value for parameter {', '.join(missing)}")
        return point

    def rows(self, table: int) -> list[str]:
        if table in self.parametric:
            return list(self.parametric[table].rows)
        return super().rows(table)

    def numbers(self, table: int, values: _Values, wide: bool) -> list[Any]:
        if table not in self.parametric:
            return super().numbers(table, values, wide)
        return self._computed(table, wide, *self.point(table, values).values())

    def _compute(self, table: int, wide: bool, *values: float | Fraction) -> list[Any]:
        _, entries, names = self.parametric[table]
        numbers, point = super().numbers(table, {}, wide), dict(zip(names, values))
        for position in entries:
            numbers[position] = self.entry(table, position, point, wide)
        return numbers

    def entry(self, table: int, position: int, point: _Values, wide: bool) -> Any:
        entry = self.parametric[table].entries[position]
        try:
            return entry.wide_probability(point) if wide else entry.probability(point)
        except ValueError as error:
            raise ValueError(f"{self.label(table, position)} = {error}") from None

    def place(self, table: int, position: int) -> tuple[str, dict[str, str]]:
        """The state that an entry is for, and those of the parents."""
        row, state = divmod(position, len(self.states[table]))
        given = {}
        for parent in reversed(self.parents[table]):
            states = self.states[self.index[parent]]
            row, at = divmod(row, len(states))
            given[parent] = states[at]
        return self.states[table][state], dict(reversed(given.items()))

    def label(self, table: int, position: int) -> str:
        state, given = self.place(table, position)
        event = f"{self.names[table]}={state}"
        condition = ", ".join(f"{name}={label}" for name, label in given.items())
        return f"P({event} | {condition})" if given else f"P({event})"


class _RespeltTables(_ParametricTables):
    """`spellings` defines the derived parameters, and some entries more accurately."""

    def __init__(
        self,
        variables: Mapping[str, Sequence[str]],
        tables: Mapping[str, tuple[Sequence[str], str]],
        parameters: _Declarations,
        parametric: Sequence[str],
        spellings: Mapping[str, str],
        kind: type[_Calculation],
    ) -> None:
        def calculator(text: str) -> _Calculation:
            return kind(text, _respelt(text, spellings))

        super().__init__(variables, tables, parameters, parametric, calculator)
        self._spellings = spellings

    def unknown(self, name: str) -> ValueError:
        if name not in self._spellings:
            return super().unknown(name)
        inputs = ", ".join(_Calculation(self._spellings[name]).names)
        return ValueError(f"{name!r} is derived: give values to {inputs}")


def _parametric_tables(model: _Model) -> _ParametricTables:
    assert isinstance(model.tables, _ParametricTables)
    return model.tables

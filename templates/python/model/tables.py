"""The tables, from their text"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Mapping, Sequence
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import Any

from ..core.errors import UnknownName
from ..core.labels import _items
from ..core.numbers import _rounded, _to_decimal
from ..core.types import _WIDE, _ByName, _Values


class _Tables:
    """Variable i has table i. Its rows are read when they are first needed."""

    def __init__(
        self,
        variables: Mapping[str, Sequence[str]],
        tables: Mapping[str, tuple[Sequence[str], str]],
    ) -> None:
        self.names, self.states = list(variables), list(variables.values())
        self.index = {name: table for table, name in enumerate(variables)}
        self.parents = [tables[name][0] for name in variables]
        self._texts = [tables[name][1] for name in variables]
        self.parametric: dict[int, Any] = {}  # The tables that hold parameters.

    def values(self, parameters: _ByName) -> _Values:
        """A caller's values for the parameters, checked."""
        if given := _items(parameters, "parameters"):
            name = given[0][0]
            raise UnknownName(f"unknown parameter {name!r}", name, ())
        return {}

    def rows(self, table: int) -> list[str]:
        lines = self._texts[table].strip().split("\n")
        return [line.rpartition(":")[2] for line in lines]

    def numbers(self, table: int, values: _Values, wide: bool) -> list[Any]:
        """The entries, as floats or as wide decimals."""
        rows = map(_row_numbers, self.rows(table), itertools.repeat(wide))
        return list(itertools.chain.from_iterable(rows))


@functools.lru_cache(maxsize=4096)
def _row_numbers(text: str, wide: bool) -> list[Any]:
    with localcontext(_WIDE):
        entries = text.split(",")
        row = [_to_decimal(Fraction(e)) if "/" in e else Decimal(e) for e in entries]
        total = sum(row)
        return _rounded([entry / total for entry in row], wide)

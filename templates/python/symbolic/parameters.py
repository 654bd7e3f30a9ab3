"""Exact tables with parameters"""

from __future__ import annotations

import functools
import math
from collections import Counter
from collections.abc import Iterable

from ..core.types import _Values
from ..expressions.expansion import _Coefficients, _multiplied_out, _substituted
from ..model.model import _Model
from ..model.parameters import _parametric_tables
from .polynomial import _Ring
from .tables import _ExactTables, _fractions, _Scaled

_terms_of = functools.cache(_multiplied_out)


class _PolynomialTables(_ExactTables):
    """`symbols` are the names that formulas may hold."""

    def __init__(self, model: _Model, symbols: Iterable[str]) -> None:
        super().__init__(model)
        self._symbols = list(symbols)

    @functools.cached_property
    def ring(self) -> _Ring:
        degrees = Counter[str]()
        for table in self.model.parametric.values():
            entries = [_terms_of(entry.text) for entry in table.entries.values()]
            powers = {power for terms in entries for term in terms for power in term}
            degrees.update(dict(sorted(powers)))  # The highest of each name.
        return _Ring(self._symbols, max(degrees.values(), default=0))

    def table(self, table: int, values: _Values) -> _Scaled:
        if values and table in self.model.parametric:
            return self._at(table, values)
        return super().table(table, values)

    def substituted(self, terms: _Coefficients, values: _Values) -> _Coefficients:
        return _substituted(terms, values)

    def _scale(self, table: int) -> _Scaled:
        if table in self.model.parametric:
            return self._at(table, {})
        return super()._scale(table)

    def _at(self, table: int, values: _Values) -> _Scaled:
        entries: list[_Coefficients] = [
            {(): number} for number in _fractions(self.model, table)
        ]
        for position, entry in self.model.parametric[table].entries.items():
            terms = self.substituted(_terms_of(entry.text), values)
            if terms.keys() == {()} and terms[()] < 0:
                # This refuses the entry, unless it is 0 but for rounding.
                point = {**dict.fromkeys(entry.names, 0), **values}
                _parametric_tables(self.model).entry(table, position, point, True)
                terms = {}
            entries[position] = terms
        scale = math.lcm(*{n.denominator for terms in entries for n in terms.values()})
        pack = self.ring.pack
        packed = [{pack(p): int(n * scale) for p, n in e.items() if n} for e in entries]
        return _Scaled(scale, packed)

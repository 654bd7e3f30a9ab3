"""Exact tables, scaled to integers"""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from ..core.types import _Marginals, _Values
from ..model.model import _Model
from ..model.questions import _Question
from .formula import Formula
from .polynomial import _Ring, _Terms, _total, _without_zeros

_Numerators = dict[int, list[_Terms]]  # For each target, and each of its states.


class _Scaled(NamedTuple):
    scale: int
    entries: list[Any]  # Integers, or else the terms of polynomials.


def _scaled(numbers: Sequence[Fraction]) -> _Scaled:
    scale = math.lcm(*{number.denominator for number in numbers})
    return _Scaled(scale, [n.numerator * (scale // n.denominator) for n in numbers])


@functools.lru_cache(maxsize=4096)
def _exact_row(text: str) -> list[Fraction]:
    row = list(map(Fraction, text.split(",")))
    total = sum(row)
    return [entry / total for entry in row]


def _fractions(model: _Model, table: int) -> list[Fraction]:
    """The exact entries, with a uniform row for each that has parameters."""
    return [entry for row in model.tables.rows(table) for entry in _exact_row(row)]


class _ExactTables:
    def __init__(self, model: _Model) -> None:
        self.model = model
        self._unfixed = functools.cache(self._scale)

    @functools.cached_property
    def ring(self) -> _Ring:
        return _Ring((), 0)

    def table(self, table: int, values: _Values) -> _Scaled:
        """A table, with values for some of its parameters."""
        return self._unfixed(table)

    def _scale(self, table: int) -> _Scaled:
        return _scaled(_fractions(self.model, table))

    def formula(self, top: _Terms, bottom: _Terms, values: _Values) -> Formula:
        return Formula(self.ring, top, bottom)

    def formulas(self, question: _Question, tops: _Numerators) -> _Marginals:
        """The marginals, from the numerators of the targets that are not observed."""
        model, formulas = self.model, {}
        for target in question.targets:
            states, seen = model.states[target], question.findings.get(target)
            own = tops.get(target) or [{0: int(s == seen)} for s in range(len(states))]
            bottom = _without_zeros(_total(own))
            if not bottom:
                raise model.impossible(question)
            answers = [self.formula(top, bottom, question.values) for top in own]
            formulas[model.names[target]] = dict(zip(states, answers))
        return formulas

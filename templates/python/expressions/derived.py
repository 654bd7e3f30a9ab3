"""Derived parameters, and the entries that hold them"""

from __future__ import annotations

import math
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from ..core.types import _WIDE, _Values
from .bounded import _Bounded
from .calculation import _Calculation
from .functions import _BoundedDecimal, _DecimalFunctions, _Functions, _settled
from .postfix import _evaluate, _Operations, _parse, _spliced


class _RealCalculation(_Calculation):
    """It may hold functions, so where floats will not do, it takes long decimals."""

    def operations(self, library: Any) -> _Operations:
        return _Functions(library).operations

    def in_decimals(self, point: _Values) -> _Bounded:
        numbers = self.numbers | {name: point[name] for name in self.names}
        leaves = {token: _BoundedDecimal.of(one) for token, one in numbers.items()}
        found: _Bounded = _evaluate(
            self.postfix, leaves, _DecimalFunctions().operations
        )
        return found

    def precise(self, point: _Values) -> Decimal:
        value = _settled(lambda: self.in_decimals(point))
        if not math.isfinite(value):
            raise self.refusal("has no finite value", point)
        return _WIDE.plus(value)


def _respelt(text: str, spellings: Mapping[str, str]) -> list[str]:
    """The postfix form of an entry, in parameters that are not derived.

    `spellings` has an expression for each derived parameter, and for each entry that
    would lose digits as it is written.
    """
    postfix = _parse(spellings.get(text, text))
    derived = {name: _parse(spellings[name]) for name in spellings.keys() & postfix}
    return _spliced(postfix, derived)

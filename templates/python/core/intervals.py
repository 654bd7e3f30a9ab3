"""Numbers for a variable whose states are intervals"""

from __future__ import annotations

import bisect
import math
from collections.abc import Sequence
from fractions import Fraction

from .errors import UnknownName
from .labels import _label


class _Intervals:
    """Each state has an interval such as "[0, 40)". Two may share a bound, no more."""

    def __init__(self, name: str, states: Sequence[str], texts: Sequence[str]) -> None:
        self._name, self._texts = name, dict(zip(states, texts))
        self._on_bound: dict[float, list[str]] = {}
        spans = []
        for state, text in self._texts.items():
            low, high = map(float, text[1:-1].split(","))
            spans.append((low, high, state))
            for bound, bracket in {low: text[0], high: text[-1]}.items():
                holders = self._on_bound.setdefault(bound, [])
                if bracket in "[]":
                    holders.append(state)
        self._lows, self._highs, self._states = zip(*sorted(spans))
        # A label that spells the number wins.
        self._on_bound |= {_reading(state): [state] for state in states}

    def read(self, value: object) -> object:
        """The state that holds a number. Any other value is left as it is."""
        if isinstance(value, str) and value in self._texts:
            return value
        number = value if type(value) is float else _reading(value)
        if math.isnan(number):
            return value
        at = bisect.bisect(self._lows, number) - 1
        holders = self._on_bound.get(number)
        if holders is None and at >= 0 and number < self._highs[at]:
            return self._states[at]
        if holders and len(holders) == 1:
            return holders[0]
        first, last = self._texts[self._states[0]], self._texts[self._states[-1]]
        cause = f"is outside its intervals, which run from {first} to {last}"
        if holders:
            cause = "is on a bound, and the labels do not say which state has it"
        elif self._lows[0] < number < self._highs[-1]:
            cause = "falls in a gap between its intervals"
        problem = f"the reading {_label(value).strip()} of {self._name!r} {cause}"
        raise UnknownName(problem, value, holders or self._texts, self._name)


def _reading(value: object) -> float:
    """NaN for what spells no number, as True does not."""
    try:
        # float() would read 1_5 as 15.
        text = _label(value).replace("_", "?").replace("\N{MINUS SIGN}", "-")
        return float(value if isinstance(value, Fraction) else text)
    except (ValueError, OverflowError):
        return math.nan

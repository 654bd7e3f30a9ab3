"""Mutual information"""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable, Sequence


def _information(weights: Sequence[float], rows: Iterable[Iterable[float]]) -> float:
    """In bits, from P(x) for each x and the row P(y | x) for each.

    With p = P(y | x) and q = P(y), a term is p*log(p/q) - p + q. The additions sum to
    0, but leave no term negative, so that nothing cancels where an event is rare.
    """
    total = 0.0
    for column in zip(*rows):
        q = sum(map(operator.mul, weights, column))
        if not q:
            continue
        for weight, p in zip(weights, column):
            change = (p - q) / q
            if change == -1:
                total += weight * q
            elif not -1e-4 < change < 1e-4:
                total += weight * (p * math.log1p(change) - (p - q))
            elif abs(change) > 1e-14:  # Any less is rounding.
                total += weight * q * change**2 * (1 / 2 - change / 6 + change**2 / 12)
    return total / math.log(2)

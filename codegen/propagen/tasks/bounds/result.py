"""What is known about the two ends of a probability."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from propagen.runtime import exact_number

# A value is a Fraction where no float would do.
NamedPoint = dict[str, float | Fraction]

# Ends are close enough within this share of the probability and of its complement.
CLOSE = 1e-6


class Bounds(NamedTuple):
    """The truth lies within `low` and `high`, and reaches at least `attained`."""

    low: float
    high: float
    # Where those values are attained: the parameters by name, and any entries that
    # vary as `P(X=x | Y=y)`. None where an end is only approached.
    low_at: NamedPoint | None
    high_at: NamedPoint | None
    # Neither end is wider than the truth by more than this.
    gap: float
    attained: tuple[float | None, float | None]
    # The parameters that stayed at one value.
    held: Sequence[str] = ()

    @property
    def is_close(self) -> bool:
        for end, reached in zip((self.low, self.high), self.attained):
            gap = self.gap if reached is None else abs(end - reached)
            if gap > CLOSE * min(end, 1 - end) + 4 * math.ulp(end):
                return False
        return True


def as_float(value: Fraction) -> float | Fraction:
    """The float that prints as this number, if there is one."""
    return float(value) if exact_number(float(value)) == value else value


def between(
    ends: tuple[float, float],
    points: tuple[NamedPoint | None, NamedPoint | None],
    attained: tuple[float, float],
) -> Bounds:
    low, high = (min(max(value, ends[0]), ends[1]) for value in attained)
    gap = max(low - ends[0], ends[1] - high)
    return Bounds(*ends, *points, gap and math.nextafter(gap, 2), (low, high))


def tighter(one: Bounds, other: Bounds) -> Bounds:
    """The best of two results, of which the second attains both of its ends."""
    lows = [(b.attained[0], b.low_at) for b in (one, other)]
    highs = [(b.attained[1], b.high_at) for b in (one, other)]
    low, low_at = min(((v, at) for v, at in lows if v is not None), key=_value)
    high, high_at = max(((v, at) for v, at in highs if v is not None), key=_value)
    ends = max(one.low, other.low), min(one.high, other.high)
    both = between(ends, (low_at, high_at), (low, high))
    return both._replace(gap=min(both.gap, one.gap))


def _value(attained: tuple[float, NamedPoint | None]) -> float:
    return attained[0]

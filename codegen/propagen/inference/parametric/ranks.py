"""The numbers in a ranking."""

import math


def rank_size(number: float) -> float:
    """So that sizes which differ only by rounding errors keep the order of their names."""
    return float(f"{abs(number):.11g}")


def if_finite(number: float) -> float | None:
    return float(number) if math.isfinite(number) else None

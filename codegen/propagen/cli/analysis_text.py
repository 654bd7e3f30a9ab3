"""What `bounds`, `sensitivity` and `tune` print alike."""

import decimal
from typing import Any

from propagen.analysis.goal import SHORT_DIGITS
from propagen.analysis.posterior import Posterior
from propagen.cli.printing import probability_text


def heading(posterior: Posterior) -> str:
    return probability_text(dict([posterior.event]), posterior.evidence)


def entry_name(entry: Any) -> str:
    return probability_text({entry.variable: entry.state}, entry.given)


def interval_text(bounds: Any) -> str:
    """Rounded outward, so that the printed interval holds the truth too."""
    low, high = (
        float(decimal.Context(SHORT_DIGITS, rounding).create_decimal(repr(end)))
        for end, rounding in (
            (bounds.low, decimal.ROUND_FLOOR),
            (bounds.high, decimal.ROUND_CEILING),
        )
    )
    return f"[{full_text(low)}, {full_text(high)}]"


def full_text(number: Any) -> str:
    """With every digit, for a value that must be copied as it is."""
    return str(number).removesuffix(".0")

"""The numbers and entries in what `bounds`, `sensitivity` and `tune` print."""

import decimal
from collections.abc import Sequence

from propagen.cli.printing import print_line
from propagen.inference.parametric.tables import EntryName
from propagen.network.model import Network
from propagen.tasks.sensitivity.ranking import EntrySensitivity
from propagen.tasks.tune.entries import EntryChange
from propagen.tasks.tune.requirements import SHORT_DIGITS
from propagen.text.names import abridged
from propagen.text.numbers import number_text, rounded_toward

_MOST_HELD = 12


def entry_name(entry: EntrySensitivity | EntryChange, network: Network) -> str:
    return EntryName(entry.variable, entry.state, entry.given).text(network)


def print_held(names: Sequence[str]) -> None:
    if names:
        print_line(f"Held at one value: {abridged(tuple(names), _MOST_HELD)}.")


def optional_text(number: float | None, missing: str = "-") -> str:
    return missing if number is None else number_text(number)


def interval_text(low: float, high: float, inward: bool = False) -> str:
    """Rounded outward, so that the printed interval holds the truth too, or inward."""
    roundings = [decimal.ROUND_FLOOR, decimal.ROUND_CEILING]
    texts = [
        full_text(float(rounded_toward(end, SHORT_DIGITS, rounding)))
        for end, rounding in zip((low, high), roundings[::-1] if inward else roundings)
    ]
    if float(texts[0]) > float(texts[1]):
        texts = [full_text(low), full_text(high)]
    return f"[{', '.join(texts)}]"


def full_text(number: object) -> str:
    """With every digit, for a value that must be copied as it is."""
    return str(number).removesuffix(".0")

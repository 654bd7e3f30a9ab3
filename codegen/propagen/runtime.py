"""What the generator shares with the modules that it writes, under public names."""

from collections.abc import Iterable

from propagen.templates.python.core.errors import UnknownName
from propagen.templates.python.core.evidence import _finding as read_finding
from propagen.templates.python.core.evidence import _guarding_state as guarding_state
from propagen.templates.python.core.evidence import _unchanged as unchanged
from propagen.templates.python.core.evidence import _weights as read_weights
from propagen.templates.python.core.intervals import _Intervals as Intervals
from propagen.templates.python.core.labels import _match as match_label
from propagen.templates.python.core.numbers import _exact as exact_number
from propagen.templates.python.symbolic.formula import Formula, symbol
from propagen.templates.python.symbolic.text import _polynomial_text as polynomial_text

__all__ = [
    "Formula",
    "Intervals",
    "exact_number",
    "guarding_state",
    "match_label",
    "polynomial_text",
    "read_finding",
    "read_weights",
    "symbol",
    "unchanged",
    "unknown_name",
]


def unknown_name(kind: str, name: object, valid: Iterable[str], owner: str = "") -> str:
    """Say that a name is unknown, and which valid names are nearest."""
    problem = f"unknown {kind} {name!r}" + (f" of {owner!r}" if owner else "")
    return str(UnknownName(problem, name, list(valid)))

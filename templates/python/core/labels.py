"""Names and labels as callers write them"""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum
from typing import Any

from .errors import UnknownName

_NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*")


def _items(mapping: Any, meaning: str) -> list[tuple[Any, Any]]:
    if mapping is not None and not hasattr(mapping, "items"):
        raise ValueError(f"{meaning} must map names to values, not be {mapping!r}")
    return [] if mapping is None else list(mapping.items())


def _label(value: object) -> str:
    return str(value.value if isinstance(value, Enum) else value)


def _match(value: object, labels: Sequence[str], kind: str, owner: str = "") -> int:
    """The position of the label that a value spells. A number is never a position."""
    text = _label(value)
    loose = text.strip().casefold()
    found = [label for label in labels if label == text]
    if not found:
        found = [label for label in labels if label.strip().casefold() == loose]
    if not found and not isinstance(value, str) and _NUMBER.fullmatch(text):
        numbers = filter(_NUMBER.fullmatch, labels)
        found = [label for label in numbers if float(label) == float(text)]
    if len(found) == 1:
        return labels.index(found[0])
    problem = f"{'ambiguous' if found else 'unknown'} {kind} {value!r}"
    problem += f" of {owner!r}" if owner else ""
    raise UnknownName(problem, value, found or labels, owner or None)

"""Comparing numbers, NumPy arrays and symbols alike."""

from typing import Any

# --- Pasted from here


def _lowest(value: Any) -> Any:
    """A number, or the least of an array. Of a formula, only whether it is 0."""
    if isinstance(value, float):
        return value
    if hasattr(value, "free_symbols"):
        return float(value != 0)
    return value.min(initial=1) if hasattr(value, "flat") else value

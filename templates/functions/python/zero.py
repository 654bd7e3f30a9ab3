"""Differences that are 0 but for rounding."""

from typing import Any

# --- Pasted from here


def _or_zero(value: Any, noise: Any) -> Any:
    """A difference that is 0 but for rounding, as 1 - 0.7 - 0.3 is, becomes 0."""
    if hasattr(value, "free_symbols"):
        return value
    return value * (abs(value) >= abs(noise)) + 0.0

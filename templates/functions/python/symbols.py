"""A formula does not show that one of its coefficients has underflowed."""

from typing import Any

# --- Pasted from here


def _has_symbols(values: list[Any]) -> bool:
    """Nothing shows whether a formula's coefficients have underflowed."""
    return any(hasattr(value, "free_symbols") for value in values)

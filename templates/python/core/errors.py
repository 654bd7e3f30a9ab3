"""Errors"""

from __future__ import annotations

from difflib import get_close_matches
from typing import Any


class ImpossibleEvidence(ValueError):
    """The evidence has probability zero."""


class UnknownName(ValueError):
    """`value` is none of the `choices`. `variable` is the one concerned, if any."""

    def __init__(self, problem: str, value: Any, choices: Any, variable: Any = None):
        super().__init__(problem, value, tuple(choices), variable)
        self.problem, self.value, self.choices, self.variable = self.args

    def __str__(self) -> str:
        choices = list(map(repr, self.choices))
        if not choices:
            return f"{self.problem}; there are none"
        if len(choices) <= 8:
            return f"{self.problem}; choose from {', '.join(choices)}"
        nearest = get_close_matches(repr(self.value), choices, n=4, cutoff=0)
        return f"{self.problem}; nearest: {', '.join(nearest)}"


class FormulaTooLarge(ValueError):
    """An exact formula has too many terms to expand."""


class TableTooLarge(ValueError):
    """An answer needs a table that would not fit in memory."""

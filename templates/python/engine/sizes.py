"""Refusing tables that would not fit"""

from __future__ import annotations

from ..core.errors import TableTooLarge
from .leaves import _Algebra

_MAX_QUESTION_BYTES = 1_000_000_000


def _check_size(algebra: _Algebra, entries: int, what: str) -> None:
    if entries * algebra.ENTRY_BYTES > _MAX_QUESTION_BYTES:
        raise TableTooLarge(
            f"{what} takes tables of {entries:,} entries, and at most "
            f"{_MAX_QUESTION_BYTES // algebra.ENTRY_BYTES:,} fit; ask for less at once"
        )

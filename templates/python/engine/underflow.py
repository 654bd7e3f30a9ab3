"""The one rule for underflow"""

from __future__ import annotations

from collections.abc import Callable
from decimal import localcontext
from typing import TypeVar

from ..core.types import _WIDE

# No factor exceeds 1, so underflow moves a sum by less than about 1e-315. If a total is
# at least this, every share of it that is at least this keeps its digits.
_LEAST_TOTAL = 1e-150

_Result = TypeVar("_Result")


def _check_total(total: object) -> None:
    if isinstance(total, float) and total < _LEAST_TOTAL:
        raise FloatingPointError


def _safely(attempt: Callable[[bool], _Result]) -> _Result:
    """Tries in floats, and again in wide numbers if a total fails its check."""
    try:
        return attempt(False)
    except FloatingPointError:
        pass  # An error of the rerun is not caused by this one.
    with localcontext(_WIDE):
        return attempt(True)

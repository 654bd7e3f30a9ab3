"""Counts: the column that says how many cases a row stands for, and whole arguments."""

import math
import operator
from collections.abc import Callable
from typing import Any

from propagen.cases.decimal_mark import may_be_grouped
from propagen.cases.source import CaseSource
from propagen.errors import InputError
from propagen.runtime import match_label

MAX_COUNT = 1e30


def whole(number: Any, meaning: str) -> int:
    if not hasattr(number, "__index__") or number < 0:
        raise InputError(f"{meaning} must be a whole number, 0 or more, not {number!r}")
    return operator.index(number)


def count_column(source: CaseSource, heading: str) -> int:
    try:
        return match_label(heading, source.header, "column")
    except ValueError as error:
        raise InputError(f"the counts: {error}", source.header_place) from None


def count_in(source: CaseSource) -> Callable[[object], float]:
    """A function that reads one cell."""

    def count(cell: object) -> float:
        text = str(cell).strip().strip('"')
        if "," in text or (source.point_is_in_doubt and may_be_grouped(text)):
            raise InputError(
                f"the count {text[:80]} is ambiguous; write it with no mark for "
                "thousands, and any fraction with a point, as in 1250 or 1.25"
            )
        try:
            number = float(text.replace("_", "?"))
        except ValueError:
            number = math.nan
        if not 0 <= number <= MAX_COUNT:
            raise InputError(
                f"a count is a number from 0 to {MAX_COUNT:g}, not {text[:80]!r}"
            )
        return number

    return count

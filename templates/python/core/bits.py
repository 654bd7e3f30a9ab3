"""Sets as the bits of an integer"""

import functools
import operator
from collections.abc import Iterable, Iterator


def _union(sets: Iterable[int]) -> int:
    return functools.reduce(operator.or_, sets, 0)


def _members(bits: int) -> Iterator[int]:
    """Highest first."""
    while bits:
        member = bits.bit_length() - 1
        bits ^= 1 << member
        yield member

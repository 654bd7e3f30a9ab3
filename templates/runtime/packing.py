"""Long sums of products of polynomials

Where the two sides share no parameter, such a sum is a product of two matrices of
coefficients. Each row of one is packed into an integer, so that C does the arithmetic.
"""

from __future__ import annotations

import itertools
import operator

from .polynomial import exponent_bits, sum_of_products

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .polynomial import Terms


def packed_sum_of_products(lefts: Sequence[Terms], rights: Sequence[Terms]) -> Terms:
    """`sum_of_products`, packed if enough products fall on each term to repay it."""
    products = sum(map(operator.mul, map(len, lefts), map(len, rights)))
    shifts, keys = (dict.fromkeys(itertools.chain(*side)) for side in (lefts, rights))
    if len(shifts) > len(keys):
        lefts, rights, shifts, keys = rights, lefts, keys, shifts
    too_few = products <= 2.5 * len(shifts) * len(keys)
    if too_few or exponent_bits(shifts) & exponent_bits(keys):
        return sum_of_products(lefts, rights)
    bits = len(lefts).bit_length() + sum(
        max([abs(size) for terms in side for size in terms.values()]).bit_length()
        for side in (lefts, rights)
    )
    # Each field has half its range added, so that a negative one borrows from no other.
    width = bits // 8 + 1
    half, starts = 1 << 8 * width - 1, range(0, width * len(keys), width)

    def pack(terms: Terms) -> int:
        fields = [(terms.get(key, 0) + half).to_bytes(width, "little") for key in keys]
        return int.from_bytes(b"".join(fields), "little")

    halves = pack({})
    rows = [pack(terms) - halves for terms in rights]
    total: Terms = {}
    for shift in shifts:
        parts = [
            terms[shift] * row for terms, row in zip(lefts, rows) if shift in terms
        ]
        data = sum(parts, halves).to_bytes(width * len(keys), "little")
        for key, start in zip(keys, starts):
            total[shift + key] = (
                int.from_bytes(data[start : start + width], "little") - half
            )
    return total

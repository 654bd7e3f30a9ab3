"""How large a formula may grow"""

from __future__ import annotations

import math
from collections.abc import Sequence

from ..core.errors import FormulaTooLarge
from .polynomial import _Terms


class _Budget:
    """Refuses a formula before the step that would take too much time or memory."""

    def __init__(self) -> None:
        self.products, self.bytes, self.term_bytes = 0, 0, 100

    def afford(self, counts: Sequence[int], *sides: Sequence[_Terms]) -> None:
        """Polynomials that each take so many products of the two sides' terms."""
        terms, self.term_bytes = sum(counts), 100
        if terms > 1000:
            for side in sides:
                monomial, size = next(reversed(max(side, key=len).items()))
                self.term_bytes += (monomial.bit_length() + size.bit_length()) // 7
        self.products += terms * (1 + self.term_bytes // 400)
        if self.bytes + terms * self.term_bytes > 10**9:
            # Like terms merge, so there are no more than the monomials allow.
            most = math.prod(len(set().union(*side)) for side in sides)
            terms = sum(min(count, most) for count in counts)
        if self.products > 40_000_000 or self.bytes + terms * self.term_bytes > 10**9:
            raise FormulaTooLarge(
                "the exact formula takes more than 40 million products or 1 GB; give "
                "some parameters a value, ask for fewer targets, or ask for numbers"
            )

"""Keeping floats in range under hundreds of findings

A small message is multiplied by a power of 2, which changes no digit. That would magnify
what has underflowed already, so it is done only where every entry is still accurate.
"""

from __future__ import annotations

import math

from .circuit import UNIT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .algebra import Algebra, Factor
    from .circuit import Axes
    from .model import Model, Question

# No factor exceeds 1, so whatever underflowed on the way to a sum this large is far
# below its last digit. A smaller sum, even 0, is computed again with wide exponents.
SAFE_SUM = 1e-250
# With fewer findings underflow is rare, and watching for it is not worth its time.
MANY_FINDINGS = 256
_SMALL_SUM = 1e-20
_LARGEST_RESCALED = 2_000
_TABLES_BETWEEN_CHECKPOINTS = 32


def checkpoints(model: Model) -> set[int]:
    """The slots at which a sweep rescales: after many tables, with many still to come."""
    ahead = len(model.tables) - _TABLES_BETWEEN_CHECKPOINTS
    behind = {UNIT: 0} | dict.fromkeys(range(len(model.tables)), 1)
    since, chosen = behind.copy(), set()
    for slot, (left, right) in model.circuit.steps.items():
        behind[slot] = behind[left] + behind[right]
        since[slot] = since[left] + since[right]
        if since[slot] >= _TABLES_BETWEEN_CHECKPOINTS and behind[slot] <= ahead:
            chosen.add(slot)
            since[slot] = 4  # so that products of rescaled messages get a turn too
    return chosen


class Rescaling:
    """Floats for one question. `shift` adds up the powers of 2 applied so far."""

    def __init__(self, algebra: Algebra, question: Question) -> None:
        self._algebra, self._findings = algebra, question.findings
        self.leaf = algebra.leaf
        self.shift = 0

    def scale(self, factor: Factor) -> float:
        """What to multiply a message by: 1, or what brings its sum near 1."""
        algebra = self._algebra
        if algebra.size(factor[0]) > _LARGEST_RESCALED:
            return 1.0
        total = sum(algebra.flat(factor, factor[0]))
        if total > _SMALL_SUM:
            return 1.0
        agreeing = algebra.select(factor, self._findings)
        if min(algebra.flat(agreeing, agreeing[0])) < SAFE_SUM:
            return 1.0
        shift = -math.frexp(total)[1]
        self.shift += shift
        return 2.0**shift

    def multiply(self, left: Factor, right: Factor, kept: Axes) -> Factor:
        algebra = self._algebra
        product = algebra.multiply(left, right, kept)
        scale = self.scale(product)
        if scale == 1:
            return product
        return algebra.multiply(product, algebra.factor((), [scale]), kept)

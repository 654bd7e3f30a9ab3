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
    from .model import Findings, Model, Question

# No factor exceeds 1, so whatever underflowed on the way to a sum this large is far
# below its last digit. A smaller sum, even 0, is computed again with wide exponents.
SAFE_SUM = 1e-250
# With fewer findings underflow is rare, and watching for it is not worth its time.
MANY_FINDINGS = 256
_SMALL_SUM = 1e-20
_LARGEST_RESCALED = 2_000
_TABLES_BETWEEN_CHECKPOINTS = 32


def has_many_findings(question: Question) -> bool:
    return len(question.findings) + len(question.likelihoods) > MANY_FINDINGS


def headroom(algebra: Algebra, factor: Factor, findings: Findings) -> int:
    """The power of 2 that brings a message's sum near 1, or 0 to leave it as it is."""
    if algebra.size(factor[0]) > _LARGEST_RESCALED:
        return 0
    total = sum(algebra.flat(factor, factor[0]))
    if total > _SMALL_SUM:
        return 0
    agreeing = algebra.select(factor, findings)
    accurate = min(algebra.flat(agreeing, agreeing[0])) >= SAFE_SUM
    return -math.frexp(total)[1] if accurate else 0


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

    def __init__(self, algebra: Algebra) -> None:
        self._algebra, self.leaf = algebra, algebra.leaf
        self.shift = 0

    def multiply(self, left: Factor, right: Factor, kept: Axes) -> Factor:
        product = self._algebra.multiply(left, right, kept)
        if shift := headroom(self._algebra, product, {}):
            self.shift += shift
            scale = self._algebra.factor((), [2.0**shift])
            return self._algebra.multiply(product, scale, kept)
        return product

"""Numeric answers from a sweep"""

from __future__ import annotations

import functools
from collections.abc import Callable
from decimal import Decimal

from ..core.types import _WIDE, _Marginals
from ..engine.underflow import _safely
from ..model.model import _Model
from ..model.questions import _Question

_Swept = tuple[float | Decimal, _Marginals]  # P(evidence), and the marginals.
_SweepKind = Callable[[_Model, bool], Callable[[_Question], _Swept]]


class _Sweeper:
    """Keeps a sweep in floats, and one in wide numbers once that is needed."""

    def __init__(self, model: _Model, kind: _SweepKind) -> None:
        self.model = model
        self._sweep = functools.cache(functools.partial(kind, model))

    def marginals(self, question: _Question) -> _Marginals:
        total, marginals = _safely(lambda wide: self._sweep(wide)(question))
        if not total:
            raise self.model.impossible(question)
        return marginals

    def total(self, question: _Question) -> Decimal:
        """The probability of the evidence, before the scales of its likelihoods."""
        total, _ = _safely(lambda wide: self._sweep(wide)(question))
        is_empty = not (question.findings or question.likelihoods)
        return _WIDE.create_decimal(1 if is_empty else total)

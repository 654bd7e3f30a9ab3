"""The network's tables, in an algebra"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, Protocol

from ..core.numbers import _rounded
from ..core.types import _ONE, _Scope, _Sizes, _Values
from ..model.model import _Model
from ..model.questions import _Question
from .passes import _Factor


class _Algebra(Protocol):
    """A way to hold tables, and to multiply them."""

    ENTRY_BYTES: int
    sizes: _Sizes

    def stored(self, scope: _Scope, numbers: Iterable[Any], /) -> _Factor: ...

    def flat(self, factor: _Factor, order: _Scope, /) -> list[Any]:
        """The entries, with the variables in this order."""

    def select(self, factor: _Factor, findings: Mapping[Any, int], /) -> _Factor:
        """The entries that agree with the findings, without the observed axes."""

    def multiply(self, left: _Factor, right: _Factor, kept: _Scope, /) -> _Factor:
        """The product, summed over the variables that are not kept."""


class _Leaves:
    """Where a forward pass starts. Subclasses choose the kind of number."""

    def __init__(self, model: _Model, algebra: _Algebra, kind: str) -> None:
        self.model, self.algebra, self.kind = model, algebra, kind

    def table(self, table: int, values: _Values) -> _Factor:
        raise NotImplementedError

    def factor(self, scope: _Scope, numbers: Sequence[Fraction]) -> _Factor:
        raise NotImplementedError

    def leaf(self, question: _Question, table: int) -> _Factor:
        """A table with the evidence applied, less the observed axes."""
        if table == _ONE:
            return self.factor((), [Fraction(1)])
        factor = self.table(table, question.values)
        if table in question.likelihoods:
            weights = self.weights(question, table)
            factor = self.algebra.multiply(factor, weights, factor.scope)
        if question.findings.keys().isdisjoint(factor.scope):
            return factor
        return self.algebra.select(factor, question.findings)

    def weights(self, question: _Question, variable: int) -> _Factor:
        weights = question.likelihoods[variable]
        return self.factor((variable,) if len(weights) > 1 else (), weights)


class _NumericLeaves(_Leaves):
    def __init__(self, model: _Model, algebra: _Algebra, wide: bool) -> None:
        super().__init__(model, algebra, "wide" if wide else "floats")
        self.wide = wide
        self.known: dict[int, _Factor] = {}  # The tables that never change.

    def table(self, table: int, values: _Values) -> _Factor:
        if table in self.known:
            return self.known[table]
        numbers = self.model.tables.numbers(table, values, self.wide)
        factor = self.algebra.stored(self.model.scopes[table], numbers)
        if table not in self.model.parametric:
            self.known[table] = factor
        return factor

    def factor(self, scope: _Scope, numbers: Sequence[Decimal | Fraction]) -> _Factor:
        return self.algebra.stored(scope, _rounded(numbers, self.wide))

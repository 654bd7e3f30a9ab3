"""Choosing between a sweep and pruning"""

from __future__ import annotations

from collections.abc import Iterable
from decimal import Decimal

from ..core.bits import _union
from ..core.types import _Marginals
from ..engine.pruned import _EVERY_TABLE, _AlgebraKind, _Engine
from ..engine.relevance import _graph_of, _TableSet
from ..engine.routes import _Goal, _Pruning
from ..model.model import _Model
from ..model.questions import _Question
from .sweeper import _Sweeper, _SweepKind

_FEW_TARGETS = 4
_PRODUCTS_PER_TABLE = 50  # Listed ones take as long as pruning spends on a table.


class _ChoosingEngine(_Engine):
    """Pruning skips what is barren or observed, but takes time for each table left.

    `sweep_costs` says how many tables take as long as a sweep does, for a few targets
    and for more. The choice never depends on a clock, so answers repeat to the bit.
    """

    def __init__(
        self,
        model: _Model,
        floats: _AlgebraKind,
        wide: _AlgebraKind,
        sweep: _SweepKind,
        sweep_costs: tuple[int, int],
    ) -> None:
        super().__init__(model, floats, wide)
        self._sweeper = _Sweeper(model, sweep)
        self._few_cost, self._full_cost = sweep_costs

    def marginals(self, question: _Question) -> _Marginals:
        cost = self._full_cost
        if len(question.targets) <= _FEW_TARGETS:
            cost = self._few_cost
        pruning = self._with_few_tables(question, cost)
        if pruning and self.has_few_products(pruning, pruning.queries.values(), cost):
            self.check_values(question)  # A sweep reads every table anyway.
            return self.pruned(pruning)
        return self._sweeper.marginals(question)

    def total(self, question: _Question) -> Decimal:
        pruning, cost = self.new_pruning(self.model, question), max(self._few_cost, 4)
        query = _Goal(self.model.total, pruning.informed)
        is_small = query.tables.bit_count() < cost
        if is_small and self.has_few_products(pruning, [query], cost):
            self.check_values(question)
            return self.pruned_total(pruning)
        return self._sweeper.total(question)

    def has_few_products(
        self, pruning: _Pruning, queries: Iterable[_Goal], cost: int
    ) -> bool:
        """With arrays, pruning's arithmetic is never slower than the sweep's."""
        return True

    def _with_few_tables(self, question: _Question, cost: int) -> _Pruning | None:
        count, variables = len(question.targets), len(self.model.names)
        if cost < max(7, count):  # Too quick to be worth a look at the evidence.
            return None
        # Many targets need messages in all three directions at each step.
        affordable = cost / min(3, (count + 1) / 2)
        pruning = self.new_pruning(self.model, question)
        if 2 * count > variables:
            # A sweep makes better use of zeros, so there must be much to remove.
            is_barren = 2 * pruning.informed.bit_count() < variables
            removes = is_barren or self._cuts(question, _EVERY_TABLE)
            return pruning if removes and affordable > 5 * variables else None
        needed = pruning.informed | pruning.graph.ancestral(question.targets)
        if needed.bit_count() >= affordable and self._cuts(question, pruning.informed):
            needed = _union([query.tables for query in pruning.queries.values()])
        return pruning if needed.bit_count() < affordable else None

    def _cuts(self, question: _Question, among: _TableSet) -> bool:
        """Whether a finding has children there. One on a leaf separates nothing."""
        mentioning = _graph_of(self.model).mentioning
        return any((mentioning[v] & among).bit_count() > 1 for v in question.findings)


class _ListChoosingEngine(_ChoosingEngine):
    """On whole tables, a product takes several times as long as a listed one."""

    def has_few_products(
        self, pruning: _Pruning, queries: Iterable[_Goal], cost: int
    ) -> bool:
        products = 0
        for sides in filter(None, pruning.route(queries)[1].values()):
            joined = {*sides[0].kept, *sides[1].kept}
            products += _PRODUCTS_PER_TABLE + self.model.size(joined)
        return products < _PRODUCTS_PER_TABLE * cost

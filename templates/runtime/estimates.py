"""Choosing between ways to the same answer"""

from __future__ import annotations

import collections

from .circuit import UNIT
from .relevance import FEW_TARGETS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .circuit import Scope
    from .model import Model
    from .relevance import Relevance

# A sweep's measured microseconds for a multiplication, a step and a level of steps.
Speeds = collections.namedtuple("Speeds", "product step level")
# Microseconds that pruned propagation spends on a table, apart from its arithmetic.
_TABLE_TIME = 7.0


class Estimates:
    """Times are counted in tables, and depend on the plan alone, never on a clock."""

    def __init__(self, model: Model, speeds: Speeds) -> None:
        circuit, self._count = model.circuit, len(model.sizes)
        levels = dict.fromkeys(range(UNIT, self._count), 0)
        work = 0.0
        for slot, (left, right) in circuit.steps.items():
            levels[slot] = 1 + max(levels[left], levels[right])
            work += speeds.step
            work += speeds.product * circuit.multiplications(slot, model.sizes)
        waiting = speeds.level * max(levels.values())
        self._all: float = (waiting + work) / _TABLE_TIME
        # A few targets take about a third of the steps.
        self._few: float = (waiting + work / 3) / _TABLE_TIME
        # The multiplications in a step from which a search for a better order pays.
        self.worth_reordering: float | None = None
        if self._few > 5 * self._count:
            self.worth_reordering = 5 * _TABLE_TIME / speeds.product

    def sweep_is_quick(self, targets: Scope) -> bool:
        """Too quick to be worth looking at the evidence."""
        sweep = self._few if len(targets) <= FEW_TARGETS else self._all
        return sweep < 7 or sweep < len(targets)

    def sweep_beats(self, tables: int) -> bool:
        """For one sum over these tables. A very few are also more exact on their own."""
        return tables.bit_count() > max(self._few, 3)

    def pruning_pays(self, relevance: Relevance, targets: Scope) -> bool:
        """Pruning skips what is barren or observed, but takes time for each table."""
        sweep = self._few if len(targets) <= FEW_TARGETS else self._all
        # Many targets need messages in all three directions at each step.
        affordable = sweep / min(3, (len(targets) + 1) / 2)
        if 2 * len(targets) > self._count:
            # A sweep makes better use of zeros, so there must be much to remove.
            return affordable > 5 * self._count and (
                2 * relevance.informed.bit_count() < self._count
                or relevance.findings_have_children(among=(1 << self._count) - 1)
            )
        hidden = relevance.question.hidden(targets)
        tables = relevance.informed | relevance.graph.ancestral(hidden)
        if tables.bit_count() > affordable and relevance.findings_have_children(
            relevance.informed
        ):
            tables = relevance.tables_for(hidden)
        return tables.bit_count() < affordable

"""The whole plan, laid out for NumPy

A call to NumPy costs as much as a thousand multiplications. So small steps, and steps
that are mostly zeros, are listed product by product, and all that are ready together
run as one. The zeros are found here, so the generated code does not depend on them.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import numpy as np

from ..algebras.matrices import _Array
from ..core.types import _ONE, _Scope
from ..model.model import _Model
from .blocks import _MemoryBlock, _ProductBlock

# Up to this many products, a whole level takes about as long as one of its blocks.
_SMALL_LEVEL = 400


class _Level:
    """Listed products that run together, into one stretch of memory."""

    def __init__(self, blocks: Sequence[_ProductBlock]) -> None:
        self.span = slice(blocks[0].start, blocks[-1].span.stop)
        self.blocks, self.inward = blocks, blocks[0].inward
        results, lefts, rights = [], [], []
        for block in blocks:
            assert block.listed is not None
            results.append(block.listed[0] + (block.start - self.span.start))
            lefts.append(block.listed[1] + block.left.start)
            rights.append(block.listed[2] + block.right.start)
        self.results = np.concatenate(results, dtype=np.intp)
        self.operands = np.concatenate(lefts + rights, dtype=np.intp)


_ArrayStage = _Level | _ProductBlock


class _ArrayProgram:
    """The marginals and the total, from the tables and a weight for each state."""

    def __init__(self, model: _Model) -> None:
        self._model = model
        self._products: list[_ProductBlock] = []
        self.weights = [
            self._input((variable,) if size > 1 else (), np.ones(size, dtype=bool))
            for variable, size in enumerate(model.sizes)
        ]
        self.ones: list[_MemoryBlock] = []  # A plain sum is a product with these.
        self.tables = [self._table(table) for table in range(len(model.names))]
        self.blocks: dict[int, _MemoryBlock] = {}
        for step, operands in model.operands.items():
            self.blocks[step] = self._step(*operands, model.scopes[step])
        self.marginals = {v: self._block(root) for v, root in model.roots.items()}
        self.total = self.blocks[model.total]
        for block in (*self.marginals.values(), self.total):
            block.needed |= block.possible
        for product in reversed(self._products):
            product.trace_needs()
        self._mark_inward()
        for product in self._products:  # Levels start again on the way out.
            sides = product.left, product.right
            waits = [side.level for side in sides if side.inward == product.inward]
            product.level = 1 + max(waits, default=0)
        self._products.sort(key=_turn)
        self.size = 0
        for block in (*self.weights, *self.ones, *self.tables, *self._products):
            block.start = self.size
            self.size = block.span.stop
        self.stages: list[_ArrayStage] = []
        self._small_levels: dict[_ProductBlock, _Level] = {}
        for (_, _, dense), group in itertools.groupby(self._products, key=_turn):
            blocks = list(group)
            if dense:
                self.stages += blocks
                continue
            level = _Level(blocks)
            self.stages.append(level)
            if level.results.size <= _SMALL_LEVEL:
                self._small_levels |= dict.fromkeys(blocks, level)

    def toward(self, targets: Sequence[int]) -> list[_ArrayStage]:
        """The inward stages, and the blocks on the way out to these targets."""
        found = [self.marginals[target] for target in targets]
        outward, reached = set(), set()
        for block in found:
            if not isinstance(block, _ProductBlock) or block.inward:
                reached.add(block)
            elif block not in outward:
                outward.add(block)
                found += block.left, block.right
        # Where one marginal gives the total, the rest of the way inward is spare.
        spare: set[_MemoryBlock] = set()
        for block in reached if self.total_of(targets) is not self.total else ():
            while (block := self._consumers.get(block, self.total)) not in spare:
                spare.add(block)
        if not spare.isdisjoint(reached):
            spare.clear()
        inward = [s for s in self.stages if s.inward and not spare.issuperset(s.blocks)]
        stages = {self._small_levels.get(block, block) for block in outward}
        return [*inward, *sorted(stages, key=lambda stage: stage.span.start)]

    def total_of(self, targets: Sequence[int]) -> _MemoryBlock:
        """A block whose sum is the probability of the evidence."""
        is_connected = self._model.operands[self._model.total][1] == _ONE
        if len(targets) == 1 and is_connected:
            return self.marginals[targets[0]]
        return self.total

    def _mark_inward(self) -> None:
        self._consumers: dict[_MemoryBlock, _MemoryBlock] = {}
        found = [self.total]
        for block in found:
            if isinstance(block, _ProductBlock):
                block.inward = True
                self._consumers[block.left] = self._consumers[block.right] = block
                found += block.left, block.right

    def _table(self, table: int) -> _MemoryBlock:
        model, scope = self._model, self._model.scopes[table]
        if table in model.parametric:
            return self._input(scope, np.ones(model.size(scope), dtype=bool))
        return self._input(scope, np.array(model.tables.numbers(table, {}, False)) > 0)

    def _block(self, source: int) -> _MemoryBlock:
        """A step's result, or a table with the weights of its variable."""
        if source not in self.blocks:
            table = self.tables[source]
            self.blocks[source] = self._product(
                table, self.weights[source], table.scope
            )
        return self.blocks[source]

    def _step(self, left: int, right: int, kept: _Scope) -> _MemoryBlock:
        if right == _ONE:
            summed = tuple(v for v in self._model.scopes[left] if v not in kept)
            if summed == (left,):
                return self._product(self.tables[left], self.weights[left], kept)
            self.ones.append(
                self._input(summed, np.ones(self._model.size(summed), bool))
            )
            return self._product(self._block(left), self.ones[-1], kept)
        for table, other in ((left, right), (right, left)):
            if kept == (table,):
                # Weighting this result is cheaper than weighting its own table.
                plain = self._product(self.tables[table], self._block(other), kept)
                return self._product(plain, self.weights[table], kept)
        return self._product(self._block(left), self._block(right), kept)

    def _input(self, scope: _Scope, possible: _Array) -> _MemoryBlock:
        return _MemoryBlock(scope, [self._model.sizes[v] for v in scope], possible)

    def _product(
        self, left: _MemoryBlock, right: _MemoryBlock, kept: _Scope
    ) -> _MemoryBlock:
        self._products.append(_ProductBlock(left, right, kept, self._model.sizes))
        return self._products[-1]


def _turn(block: _ProductBlock) -> tuple[bool, int, bool]:
    return not block.inward, block.level, block.listed is None

"""The whole plan, laid out for NumPy

A call to NumPy costs as much as a thousand multiplications. So small steps, and steps
that are mostly zeros, are listed product by product, and all that are ready at the same
time run as one. The zeros are found here, so the generated code does not depend on them.
"""

from __future__ import annotations

import itertools

import numpy as np

from .arrays import MatrixStep
from .circuit import UNIT
from .rescaling import checkpoints

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .arrays import Array
    from .circuit import Scope
    from .model import Model

# Steps beyond this size are not searched for zeros.
_LARGEST_SEARCHED = 1 << 21


class Block:
    """A table in the program's memory: an input, or the product of two other blocks."""

    def __init__(self, scope: Scope, shape: Sequence[int], possible: Array) -> None:
        self.scope, self.shape = scope, tuple(shape)
        # Flat masks: entries that can be above 0, and those that an answer depends on.
        self.possible = possible
        self.needed = np.zeros_like(possible)
        self.start = self.level = 0
        # The next block on the way to the centre of the tree, if this one leads there.
        self.consumer: ProductBlock | None = None

    @property
    def span(self) -> slice:
        return slice(self.start, self.start + self.possible.size)

    def arrange(self, flat: Array, order: Scope, shape: Sequence[int]) -> Array:
        axes = [self.scope.index(axis) for axis in order]
        return flat.reshape(self.shape).transpose(axes).reshape(shape)

    def places(self, order: Scope, shape: Sequence[int]) -> Array:
        return self.arrange(np.arange(self.possible.size), order, shape)


class ProductBlock(Block):
    def __init__(
        self, left: Block, right: Block, kept: Scope, sizes: Sequence[int]
    ) -> None:
        self.left, self.right = left, right
        self.step = step = MatrixStep(left.scope, right.scope, frozenset(kept), sizes)
        depth, height, length, width = step.dimensions
        self.searched = depth * height * length * width <= _LARGEST_SEARCHED
        possible = np.ones(depth * height * width, dtype=bool)
        if self.searched and not (left.possible.all() and right.possible.all()):
            masks = (
                b.possible.reshape(b.shape).astype(np.float32) for b in (left, right)
            )
            possible = step.apply(*masks).ravel() > 0
        super().__init__(step.scope, step.shape, possible)
        self.level = 1 + max(left.level, right.level)
        self.inward = False
        # Itself, if it is to be rescaled under many findings.
        self.checkpoints: list[ProductBlock] = []
        # For each product worth listing: its places in this block and the two others.
        self.listed: Array | None = None

    def trace_needs(self) -> None:
        """Mark what this block needs of its operands, and decide how to compute it."""
        left, right = self.left, self.right
        stack, rows, summed, columns = self.step.groups
        depth, height, length, width = self.step.dimensions
        if not self.searched:
            left.needed |= left.possible
            right.needed |= right.possible
            return
        own = self.places(stack + rows + columns, (1, depth, height, width))
        one = left.places(summed + stack + rows, (length, depth, height, 1))
        other = right.places(summed + stack + columns, (length, depth, 1, width))
        live = left.possible[one] & right.possible[other] & self.needed[own]
        left.needed[one[live.any(axis=3, keepdims=True)]] = True
        right.needed[other[live.any(axis=2, keepdims=True)]] = True
        # Estimates in nanoseconds.
        listing = 3.5 * np.count_nonzero(live) + 0.5 * own.size
        matrices = 2500 + 1.0 * (own.size + one.size + other.size) + 0.2 * live.size
        if listing < matrices:
            k, b, i, j = live.nonzero()
            places = own[0, b, i, j], one[k, b, i, 0], other[k, b, 0, j]
            self.listed = np.array(places, dtype=np.int32)


class Level:
    """Listed products that run together, into one stretch of memory."""

    def __init__(self, blocks: Sequence[ProductBlock]) -> None:
        self.span = slice(blocks[0].start, blocks[-1].span.stop)
        self.inward = blocks[0].inward
        self.checkpoints = [block for block in blocks if block.checkpoints]
        results, lefts, rights = [], [], []
        for block in blocks:
            assert block.listed is not None
            results.append(block.listed[0] + (block.start - self.span.start))
            lefts.append(block.listed[1] + block.left.start)
            rights.append(block.listed[2] + block.right.start)
        self.results = np.concatenate(results, dtype=np.intp)
        self.operands = np.concatenate(lefts + rights, dtype=np.intp)


class ArrayProgram:
    """All targets' marginals, from the tables and a weight for each state."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._products: list[ProductBlock] = []
        self.weights = [
            self._input((number,) if size > 1 else (), np.ones(size, dtype=bool))
            for number, size in enumerate(model.sizes)
        ]
        self.tables = [
            self._input(table.scope, np.array(table.unrounded) > 0)
            for table in model.tables
        ]
        self.marginals = self._follow_plan()
        for block in self.marginals.values():
            block.needed |= block.possible
        for product in reversed(self._products):
            product.trace_needs()
        self.centres = self._mark_inward()

        def turn(block: ProductBlock) -> tuple[bool, int, bool]:
            return not block.inward, block.level, block.listed is None

        self._products.sort(key=turn)
        self.size = 0
        for block in (*self.weights, *self.tables, *self._products):
            block.start = self.size
            self.size = block.span.stop
        self.stages: list[Level | ProductBlock] = []
        for (_, _, dense), group in itertools.groupby(self._products, key=turn):
            blocks = list(group)
            self.stages += blocks if dense else [Level(blocks)]

    def toward(self, targets: Scope) -> tuple[list[ProductBlock], set[ProductBlock]]:
        """The outward blocks that these targets need, and inward ones that they do not."""
        found = [self.marginals[number] for number in targets]
        outward, reached = {}, set()
        for block in found:
            if not isinstance(block, ProductBlock) or block.inward:
                reached.add(block)
            elif block not in outward:
                outward[block] = block.start
                found += block.left, block.right
        # For one target, what lies between those inward blocks and the centre is spare.
        spare: set[ProductBlock] = set()
        for block in reached if len(targets) == 1 else ():
            while isinstance(block, ProductBlock) and block.consumer:
                block = block.consumer
                if block in spare:
                    break
                spare.add(block)
        if not spare.isdisjoint(reached):
            spare.clear()
        return sorted(outward, key=outward.__getitem__), spare

    def _mark_inward(self) -> dict[int, int]:
        """For each part, the variable whose marginal is ready first."""
        centres: dict[int, int] = {}
        for number in sorted(self.marginals, key=lambda n: self.marginals[n].level):
            centres.setdefault(self._model.part_of[number], number)
        found = [self.marginals[number] for number in centres.values()]
        for block in found:
            if isinstance(block, ProductBlock):
                block.inward = True
                block.left.consumer = block.right.consumer = block
                found += block.left, block.right
        return centres

    def _follow_plan(self) -> dict[int, Block]:
        circuit, roots = self._model.circuit, self._model.roots
        blocks: dict[int, Block] = {}

        def block(slot: int) -> Block:
            if slot not in blocks:
                blocks[slot] = self._weighted(
                    self.tables[slot], slot, circuit.scope(slot)
                )
            return blocks[slot]

        rescaled = checkpoints(self._model)
        for slot in circuit.needed_for(roots.values()):
            if slot in circuit.steps:
                (left, right), scope = circuit.steps[slot], circuit.scope(slot)
                if right == UNIT:
                    blocks[slot] = self._weighted(self.tables[left], left, scope)
                elif scope == (left,):
                    # Weighting this marginal is cheaper than weighting its own table.
                    plain = self._product(self.tables[left], block(right), scope)
                    blocks[slot] = self._weighted(plain, left, scope)
                else:
                    blocks[slot] = self._product(block(left), block(right), scope)
                if slot in rescaled:
                    self._products[-1].checkpoints.append(self._products[-1])
        return {number: block(slot) for number, slot in roots.items()}

    def _input(self, scope: Scope, possible: Array) -> Block:
        return Block(scope, [self._model.sizes[axis] for axis in scope], possible)

    def _weighted(self, block: Block, number: int, kept: Scope) -> Block:
        return self._product(block, self.weights[number], kept)

    def _product(self, left: Block, right: Block, kept: Scope) -> Block:
        self._products.append(ProductBlock(left, right, kept, self._model.sizes))
        return self._products[-1]

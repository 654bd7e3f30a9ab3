"""Batches through the listed products, which leave out zeros and equal sums"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..algebras.matrices import _Array
from ..core.bits import _union
from ..core.types import _Scope
from ..numeric.engine import _LIKELY
from .algebra import _ArrayAlgebra
from .batch import _Batch, _Chunk
from .case_program import _listed_cases
from .wide import _has_tiny

# Listing a product once takes as long as this many cases spend on it.
_LISTING_CASES = 500
_LISTED_COST = 2  # Of a listed product, in those of a dense table.


class _ListingBatch(_Batch):
    """Takes the listed products if they are far fewer than those of the route."""

    def chunks(self) -> Iterator[_Chunk]:
        if not self._listing_pays():
            return super().chunks()
        cells, entries = _listed_cases(self.model).cells, sum(self.model.sizes)
        for table in {*self.columns, *self.model.parametric}:
            entries += len(set(cells[table]))
        return (_ListedChunk(self, *divided) for divided in self.divided(entries))

    def _listing_pays(self) -> bool:
        model, scopes, routed = self.model, self.model.scopes, self._routed_products()
        joined = ({*scopes[a], *scopes[b]} for a, b in model.operands.values())
        if routed * self.count < _LISTING_CASES * sum(map(model.size, joined)):
            return False
        program = _listed_cases(model).program(tuple(self.question.targets))
        return _LISTED_COST * sum(sums.lefts.size for sums in program.sums) < routed

    def _routed_products(self) -> int:
        """For one case. The rest of the route is the same for all."""
        varying = _union(1 << t for t in (*self.columns, *self.model.parametric))
        return sum(
            self.model.size({*sides[0].kept, *sides[1].kept})
            for message, sides in self.route.items()
            if sides and message.tables & varying
        )


class _ListedChunk(_Chunk):
    def __init__(self, batch: _Batch, algebra: _ArrayAlgebra, rows: _Array) -> None:
        super().__init__(batch, algebra, rows)
        self._listed, self._is_doubtful = _listed_cases(batch.model), False

    def _answers(self) -> Iterator[tuple[_Scope, _Array]]:
        targets, (places, inputs) = self._batch.question.targets, self._inputs()
        program = self._listed.program(tuple(targets))
        x, answers = program.start[:, None].repeat(program.width, axis=1), []
        for start in range(0, self._rows.size, program.width):
            some = inputs[:, start : start + program.width]
            x[places, : some.shape[1]] = some
            answers.append(program.run(x)[:, : some.shape[1]])
            if answers[-1][0].min() < _LIKELY:
                self._is_doubtful = self._is_doubtful or _has_tiny(x.ravel())
        tables = np.split(np.hstack(answers), program.ends)
        return zip([(), *[(target,) for target in targets]], tables)

    def _inputs(self) -> tuple[_Array, _Array]:
        """The cells that parameters or evidence change, and their values by case."""
        batch, listed, count = self._batch, self._listed, self._rows.size
        places: list[int] = []
        inputs = [np.empty((0, count))]
        for table in sorted({*batch.columns, *self._tables}):
            cells = [cell for some in listed.by_state[table] for cell in some]
            entries = listed.entries[cells, None]
            if table in self._tables:
                own = listed.cells[table]
                entries = self._tables[table].entries.reshape(len(own), -1)
                entries = entries[np.subtract(cells, own[0])]
            if table in batch.columns:
                weights = batch.weights(table, self._algebra, self._rows)
                if _has_tiny(weights.ravel()) or _has_tiny(entries.ravel()):
                    self._is_doubtful = True
                counts = list(map(len, listed.by_state[table]))
                entries = entries * weights.repeat(counts, axis=0)
            places += cells
            inputs.append(np.broadcast_to(entries, (len(cells), count)))
        return np.array(places, int), np.concatenate(inputs)

    def _may_have_underflowed(self) -> bool:
        return self._is_doubtful

"""The NumPy sweep, in floats or in wide numbers"""

from __future__ import annotations

import functools
from decimal import Decimal

import numpy as np

from ..algebras.arrays import _Arrays
from ..algebras.matrices import _arranged, _Array
from ..algebras.wide import _ZERO_EXPONENT, _narrow, _to_decimals, _WideArrays, _widen
from ..engine.leaves import _NumericLeaves
from ..engine.passes import _Factor
from ..model.model import _Model
from ..model.questions import _Question
from .blocks import _ProductBlock
from .program import _ArrayProgram, _Level
from .sweeper import _Swept
from .workspace import _BoundCall, _Run, _Workspace


class _WideWorkspace(_Workspace):
    """Its memory has a row of mantissas and a row of exponents."""

    def _stored(self, floats: _Array) -> _Array:
        return _widen(floats)

    def _read(self, run: _Run) -> _Array:
        mantissas, exponents = self._memory[:, run.places]
        tops = np.maximum.reduceat(exponents, run.starts)
        return _narrow(mantissas, exponents - tops.repeat(run.sizes))

    def _total(self, run: _Run) -> float | Decimal:
        return sum(_to_decimals(self._memory[:, run.total]), Decimal(0))

    def _level_call(self, level: _Level) -> _BoundCall:
        target, results = self._memory[:, level.span], level.results

        def run_level() -> None:
            operands = self._memory.take(level.operands, axis=1).reshape(4, -1)
            exponents = operands[2] + operands[3]
            tops = np.full(target.shape[1], _ZERO_EXPONENT)
            np.maximum.at(tops, results, exponents)
            products = _narrow(operands[0] * operands[1], exponents - tops[results])
            target[...] = _widen(np.bincount(results, products, tops.size), tops)

        return run_level

    def _matrix_calls(self, block: _ProductBlock) -> list[_BoundCall]:
        left, right = (
            _Factor(side.scope, self._memory[:, side.span].reshape(2, *side.shape))
            for side in (block.left, block.right)
        )

        def run_step() -> None:
            product = self._leaves.algebra.multiply(left, right, block.scope)
            self._write(block, _arranged(product, block.scope))

        return [run_step]


_program_of = functools.cache(_ArrayProgram)


class _ArraySweep:
    """Each thread takes a workspace while it works, and makes one if none is idle."""

    def __init__(self, model: _Model, wide: bool) -> None:
        algebra = _WideArrays(model.sizes) if wide else _Arrays(model.sizes)
        kind = _WideWorkspace if wide else _Workspace
        leaves = _NumericLeaves(model, algebra, wide)
        self._new = functools.partial(kind, leaves, _program_of(model))
        self._idle: list[_Workspace] = []

    def __call__(self, question: _Question) -> _Swept:
        try:
            workspace = self._idle.pop()
        except IndexError:
            workspace = self._new()
        try:
            return workspace(question)
        finally:
            self._idle.append(workspace)

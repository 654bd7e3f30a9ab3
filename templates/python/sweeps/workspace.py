"""Running the NumPy program in floats"""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from ..algebras.matrices import _Array
from ..core.types import _Scope
from ..engine.leaves import _NumericLeaves
from ..engine.underflow import _check_total
from ..model.questions import _Question
from .blocks import _MemoryBlock, _ProductBlock
from .program import _ArrayProgram, _ArrayStage, _Level
from .sweeper import _Swept

_BoundCall = Callable[[], object]
# Up to this size, copying through a list of places beats a strided copy.
_LARGEST_GATHERED = 1 << 17


class _Run(NamedTuple):
    """The calls for some targets, and where their entries are, one after another."""

    calls: list[_BoundCall]
    labels: list[tuple[str, Sequence[str]]]
    places: _Array
    starts: _Array
    sizes: _Array
    total: slice  # Entries that sum to the probability of the evidence.


class _Workspace:
    """Memory for one run of the program at a time, with every call bound to it."""

    def __init__(self, leaves: _NumericLeaves, program: _ArrayProgram) -> None:
        self._leaves, self._model, self._program = leaves, leaves.model, program
        model = leaves.model
        self._memory = self._stored(np.zeros(program.size))
        for block in program.ones:
            self._write(block, self._stored(np.ones(block.shape)))
        for table, block in enumerate(program.tables):
            if table not in model.parametric:
                self._write(block, leaves.table(table, {}).entries)
        self._allowed = np.ones(sum(model.sizes))  # 1 or 0, for every state.
        self._allowed_of = [self._allowed[block.span] for block in program.weights]
        self._scratch = [np.empty(0), np.empty(0)]
        self._calls = functools.cache(self._bind)
        self._run = functools.lru_cache(2 * len(model.names) + 2)(self._prepare)

    def __call__(self, question: _Question) -> _Swept:
        run = self._run(*question.targets)
        self._enter(question)
        for call in run.calls:
            call()
        total = self._total(run)
        if not (total and run.labels):
            return total, {}
        answers = self._read(run)
        answers /= np.add.reduceat(answers, run.starts).repeat(run.sizes)
        entries = iter(answers.tolist())
        return total, {name: dict(zip(states, entries)) for name, states in run.labels}

    def _prepare(self, *targets: int) -> _Run:
        model, program = self._model, self._program
        stages = program.toward(targets) if len(targets) <= 4 else program.stages
        spans = [program.marginals[target].span for target in targets]
        sizes = np.array([span.stop - span.start for span in spans])
        return _Run(
            calls=[call for stage in stages for call in self._calls(stage)],
            labels=[(model.names[target], model.states[target]) for target in targets],
            places=np.array([at for s in spans for at in range(s.start, s.stop)], int),
            starts=sizes.cumsum() - sizes,
            sizes=sizes,
            total=program.total_of(targets).span,
        )

    def _bind(self, stage: _ArrayStage) -> list[_BoundCall]:
        if isinstance(stage, _Level):
            return [self._level_call(stage)]
        if stage.listed is not None:
            return [self._level_call(_Level([stage]))]
        return self._matrix_calls(stage)

    def _enter(self, question: _Question) -> None:
        leaves, program, allowed_of = self._leaves, self._program, self._allowed_of
        self._allowed.fill(1.0)
        for variable, state in question.findings.items():
            allowed_of[variable].fill(0.0)
            allowed_of[variable][state] = 1.0
        self._memory[..., : self._allowed.size] = self._stored(self._allowed)
        for variable, likelihood in question.likelihoods.items():
            block = program.weights[variable]
            row = [w * bool(ok) for w, ok in zip(likelihood, allowed_of[variable])]
            self._write(block, leaves.factor(block.scope, row).entries)
        for table in self._model.parametric:
            self._write(
                program.tables[table], leaves.table(table, question.values).entries
            )

    def _write(self, block: _MemoryBlock, entries: _Array) -> None:
        target = self._memory[..., block.span]
        target[...] = entries.reshape(target.shape)

    def _stored(self, floats: _Array) -> _Array:
        return floats

    def _read(self, run: _Run) -> _Array:
        return self._memory.take(run.places)

    def _total(self, run: _Run) -> float | Decimal:
        total: float = sum(self._memory[run.total].tolist())
        _check_total(total)
        return total

    def _spare(self, side: int, size: int) -> _Array:
        if self._scratch[side].size < size:
            self._scratch[side] = np.empty(max(size, 2 * self._scratch[side].size))
        return self._scratch[side][:size]

    def _level_call(self, level: _Level) -> _BoundCall:
        gathered = self._spare(0, level.operands.size)
        lefts, rights = gathered.reshape(2, -1)
        take, operands, results = self._memory.take, level.operands, level.results
        target = self._memory[level.span]
        multiply, bincount, size = np.multiply, np.bincount, target.size

        def run_level() -> None:
            take(operands, None, gathered, "clip")
            target[:] = bincount(results, multiply(lefts, rights, lefts), size)

        return run_level

    def _matrix_calls(self, block: _ProductBlock) -> list[_BoundCall]:
        step = block.step
        left, calls = self._operand(0, block.left, step.orders[0], step.shapes[0])
        right, more = self._operand(1, block.right, step.orders[1], step.shapes[1])
        result = self._memory[block.span].reshape(step.shapes[2])
        return [*calls, *more, functools.partial(step.kernel, left, right, out=result)]

    def _operand(
        self, side: int, block: _MemoryBlock, order: _Scope, shape: _Scope
    ) -> tuple[_Array, list[_BoundCall]]:
        """A block as a kernel takes it: a view, or a copy and the call to make it."""
        stored = self._memory[block.span]
        view = block.arrange(stored, order, shape)
        in_rows = stored.itemsize in view.strides[-2:] or stored.size < 256
        if in_rows and np.may_share_memory(view, stored):
            return view, []
        copy = self._spare(side, stored.size)
        call: _BoundCall
        if stored.size <= _LARGEST_GATHERED:
            places = block.places(order, [-1])
            call = functools.partial(stored.take, places, None, copy, "clip")
        else:
            source = block.arrange(stored, order, [self._model.sizes[v] for v in order])
            call = functools.partial(np.copyto, copy.reshape(source.shape), source)
        return copy.reshape(shape), [call]

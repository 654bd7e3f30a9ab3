"""Running the NumPy program, in floats or in wide numbers"""

from __future__ import annotations

import functools

import numpy as np

from .array_program import Level
from .arrays import arrange
from .engine import Underflow
from .relevance import FEW_TARGETS
from .rescaling import SAFE_SUM
from .wide_arrays import ZERO_EXPONENT, narrow, widen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .array_program import ArrayProgram, Block, ProductBlock
    from .arrays import Array, ArrayAlgebra
    from .circuit import Scope
    from .engine import Swept
    from .model import Question
    from .rescaling import Rescaling

    Call = Callable[[], Any]

# Up to this size, copying through a list of places beats a strided copy.
_LARGEST_GATHERED = 1 << 17


class Run:
    """The calls for one set of targets, and where to read sums and answers."""

    def __init__(
        self, calls: list[Call], spans: list[slice], labels: list[tuple[str, Any]]
    ) -> None:
        self.calls, self.labels = calls, labels
        self.places = np.array([at for s in spans for at in range(s.start, s.stop)])
        self.sizes = np.array([span.stop - span.start for span in spans])
        self.starts = self.sizes.cumsum() - self.sizes


class Workspace:
    """Memory for one run of the program at a time, with every call bound to it."""

    def __init__(self, algebra: ArrayAlgebra, program: ArrayProgram) -> None:
        self._algebra, self._model, self._program = algebra, algebra.model, program
        model = algebra.model
        self._memory = self._allocate()
        for number, table in enumerate(model.tables):
            if not table.parameters:
                self._write(program.tables[number], algebra.table(number, {})[1])
        self._owners = np.repeat(np.arange(len(model.sizes)), model.sizes)
        self._first_weights = [block.start for block in program.weights]
        self._scratch = [np.empty(0), np.empty(0)]
        self._bound: dict[Level | ProductBlock, list[Call]] = {}
        self._inward = [stage for stage in program.stages if stage.inward]
        self._runs: dict[tuple[Scope, bool], Run] = {}
        self._rescaling: Rescaling | None = None

    def run(
        self, question: Question, targets: Scope, rescaling: Rescaling | None
    ) -> Swept:
        key, self._rescaling = (targets, rescaling is not None), rescaling
        run = self._runs.get(key) or self._prepare(*key)
        self._enter(question)
        for call in run.calls:
            call()
        answers = self._read(run)
        totals = np.add.reduceat(answers, run.starts)
        sums = totals.tolist()
        if min(sums) < SAFE_SUM:
            raise self._failure(question)
        entries = iter((answers / totals.repeat(run.sizes)).tolist())
        marginals = {name: dict(zip(states, entries)) for name, states in run.labels}
        return marginals, sums, rescaling

    def _prepare(self, targets: Scope, rescaling: bool) -> Run:
        """A few targets need the inward stages and the paths out to them; others all."""
        model, program, stages = self._model, self._program, self._program.stages
        if len(targets) <= FEW_TARGETS:
            outward, spare = program.toward(targets)
            stages = [stage for stage in self._inward if stage not in spare] + outward
        asked = {model.part_of[number] for number in targets}
        checked = [n for part, n in program.centres.items() if part not in asked]
        if len(self._runs) > 2 * len(model.names):
            self._runs.clear()
        calls: list[Call] = []
        for stage in stages:
            calls += self._bound.get(stage) or self._bind(stage)
            if rescaling:
                calls += map(self._rescaling_call, stage.checkpoints)
        run = self._runs[targets, rescaling] = Run(
            calls,
            [program.marginals[number].span for number in (*targets, *checked)],
            [(model.names[number], model.states[number]) for number in targets],
        )
        return run

    def _bind(self, stage: Level | ProductBlock) -> list[Call]:
        if isinstance(stage, Level):
            calls = [self._level_call(stage)]
        elif stage.listed is not None:
            calls = [self._level_call(Level([stage]))]
        else:
            calls = self._matrix_calls(stage)
        self._bound[stage] = calls
        return calls

    def _enter(self, question: Question) -> None:
        algebra, program, findings = self._algebra, self._program, question.findings
        free = np.ones(len(self._first_weights))
        free.put(list(findings), 0.0)
        weights, first = free.take(self._owners), self._first_weights
        weights.put([first[number] + state for number, state in findings.items()], 1.0)
        self._write_weights(weights)
        for number, likelihood in question.likelihoods.items():
            agreeing = weights[program.weights[number].span]
            values = [weight * bool(ok) for weight, ok in zip(likelihood, agreeing)]
            self._write(program.weights[number], algebra.factor((number,), values)[1])
        for number in self._model.parametric:
            self._write(
                program.tables[number], algebra.table(number, question.point)[1]
            )

    def _write(self, block: Block, values: Array) -> None:
        target = self._memory[..., block.span]
        target[...] = values.reshape(target.shape)

    def _allocate(self) -> Array:
        return np.zeros(self._program.size)

    def _write_weights(self, weights: Array) -> None:
        self._memory[: weights.size] = weights

    def _read(self, run: Run) -> Array:
        answers: Array = self._memory.take(run.places)
        return answers

    def _failure(self, question: Question) -> Exception:
        return Underflow()

    def _spare(self, side: int, size: int) -> Array:
        if self._scratch[side].size < size:
            self._scratch[side] = np.empty(max(size, 2 * self._scratch[side].size))
        return self._scratch[side][:size]

    def _level_call(self, level: Level) -> Call:
        gathered = self._spare(0, level.operands.size)
        lefts, rights = gathered.reshape(2, -1)
        take, operands, results = self._memory.take, level.operands, level.results
        target = self._memory[level.span]
        multiply, bincount, size = np.multiply, np.bincount, target.size

        def run_level() -> None:
            take(operands, None, gathered, "clip")
            target[:] = bincount(results, multiply(lefts, rights, lefts), size)

        return run_level

    def _rescaling_call(self, block: Block) -> Call:
        values = self._memory[block.span].reshape(block.shape)

        def rescale() -> None:
            assert self._rescaling
            np.multiply(values, self._rescaling.scale((block.scope, values)), values)

        return rescale

    def _matrix_calls(self, block: ProductBlock) -> list[Call]:
        step = block.step
        left, calls = self._operand(0, block.left, step.orders[0], step.shapes[0])
        right, more = self._operand(1, block.right, step.orders[1], step.shapes[1])
        result = self._memory[block.span].reshape(step.shapes[2])
        return [*calls, *more, functools.partial(step.kernel, left, right, out=result)]

    def _operand(
        self, side: int, block: Block, order: Scope, shape: Scope
    ) -> tuple[Array, list[Call]]:
        """A block as a kernel takes it: a view, or else a copy and the call to make it."""
        stored = self._memory[block.span]
        view = block.arrange(stored, order, shape)
        if np.may_share_memory(view, stored) and (
            stored.itemsize in view.strides[-2:] or stored.size < 256
        ):
            return view, []
        copy = self._spare(side, stored.size)
        call: Call
        if stored.size <= _LARGEST_GATHERED:
            places = block.places(order, [-1])
            call = functools.partial(stored.take, places, None, copy, "clip")
        else:
            source = block.arrange(stored, order, self._algebra.shape(order))
            call = functools.partial(np.copyto, copy.reshape(source.shape), source)
        return copy.reshape(shape), [call]


class WideWorkspace(Workspace):
    """Its memory has a row of mantissas and a row of exponents."""

    def _allocate(self) -> Array:
        return widen(np.zeros(self._program.size))

    def _write_weights(self, weights: Array) -> None:
        self._memory[:, : weights.size] = widen(weights)

    def _read(self, run: Run) -> Array:
        mantissas, exponents = self._memory[:, run.places]
        tops = np.maximum.reduceat(exponents, run.starts)
        return narrow(mantissas, exponents - tops.repeat(run.sizes))

    def _failure(self, question: Question) -> Exception:
        return self._model.impossible(question)

    def _level_call(self, level: Level) -> Call:
        target, results = self._memory[:, level.span], level.results

        def run_level() -> None:
            operands = self._memory.take(level.operands, axis=1).reshape(4, -1)
            exponents = operands[2] + operands[3]
            tops = np.full(target.shape[1], ZERO_EXPONENT)
            np.maximum.at(tops, results, exponents)
            products = narrow(operands[0] * operands[1], exponents - tops[results])
            target[...] = widen(np.bincount(results, products, tops.size), tops)

        return run_level

    def _matrix_calls(self, block: ProductBlock) -> list[Call]:
        left, right = (
            (side.scope, self._memory[:, side.span].reshape(2, *side.shape))
            for side in (block.left, block.right)
        )

        def run_step() -> None:
            product = self._algebra.multiply(left, right, frozenset(block.scope))
            self._write(block, arrange(product, block.scope, self._model.sizes))

        return [run_step]

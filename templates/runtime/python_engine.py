"""The standard-library back end"""

from __future__ import annotations

import functools

from .circuit import UNIT
from .engine import Engine
from .estimates import Speeds
from .lists import ListAlgebra
from .model import certain
from .rescaling import checkpoints

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from .algebra import Factor, Kernel
    from .circuit import Scope
    from .engine import Swept
    from .model import Model, Question
    from .rescaling import Rescaling
    from .tables import Point

    # A kernel, the slots of its result and operands, and the operands without evidence.
    Step = tuple[Kernel, int, int, int, Any, Any]
    Readout = tuple[int, str, Sequence[str], list[Step], int]
    Program = tuple[list[Step], list[int], list[Readout]]

# The slot that holds the second operand of the steps that rescale a message.
_RESCALING = -1


class DecimalAlgebra(ListAlgebra):
    """Decimals in lists, for use under `wide_numbers`."""

    def factor(self, scope: Scope, values: Sequence[Any]) -> Factor:
        from decimal import Decimal

        return scope, [
            (
                +Decimal(value)
                if isinstance(value, float)
                else Decimal(value.numerator) / value.denominator
            )
            for value in values
        ]

    def entries(self, number: int, point: Point) -> Sequence[Any]:
        return self.model.tables[number].precise(point)


class ListSweep:
    """Runs the plan's steps in order, skipping those that no evidence has reached."""

    def __init__(self, engine: Engine, algebra: ListAlgebra, rescaling: bool) -> None:
        self._engine, self._algebra, self._model = engine, algebra, engine.model
        self._checkpoints = checkpoints(engine.model) if rescaling else set()
        circuit = self._model.circuit
        self._kernels = {
            slot: algebra.step(
                circuit.scope(left),
                circuit.scope(right),
                frozenset(circuit.scope(slot)),
            )[1]
            for slot, (left, right) in circuit.steps.items()
        }
        # A barren table sums to 1 whatever it holds, so uniform rows can stand in for
        # rows with parameters.
        self._prior = [
            algebra.factor((), table.constants)[1] if table.parameters else None
            for table in self._model.tables
        ]
        for number, values in enumerate(self._prior):
            self._prior[number] = values or algebra.table(number, {})[1]
        self._one = algebra.factor((), [1])[1]
        self._sums: dict[int, list[int]] = {}
        for slot, (left, right) in circuit.steps.items():
            other = self._one if right == UNIT else self._prior[right]
            self._prior.append(self._kernels[slot](self._prior[left], other))
            if right == UNIT:
                self._sums.setdefault(left, []).append(slot)
        # For each slot, a bit for each checkpoint behind it.
        self._scalings = {slot: 1 << bit for bit, slot in enumerate(self._checkpoints)}
        for slot, sides in circuit.steps.items() if rescaling else ():
            left, right, own = (self._scalings.get(s, 0) for s in (*sides, slot))
            self._scalings[slot] = left | right | own
        self._observed: dict[tuple[int, int], list[tuple[int, Any]]] = {}
        self._certain = functools.cache(certain)
        self._prior.append(None)  # at _RESCALING
        self._programs: dict[Scope, Program] = {}

    def run(
        self, question: Question, targets: Scope, rescaling: Rescaling | None
    ) -> Swept:
        shared, checks, readouts = self._programs.get(targets) or self._program(targets)
        findings, values = question.findings, self._with_evidence(question)
        values[_RESCALING] = rescaling
        for kernel, result, left, right, plain_left, plain_right in shared:
            if values[left] is not plain_left or values[right] is not plain_right:
                values[result] = kernel(values[left], values[right])
        marginals, totals = {}, []
        for slot in checks:
            totals.append(self._engine.total(values[slot], question))
        for number, name, states, steps, root in readouts:
            if number in findings:
                marginals[name] = self._certain(states, findings[number]).copy()
                continue
            for kernel, result, left, right, _, _ in steps:
                values[result] = kernel(values[left], values[right])
            table = values[root]
            # Two and three states are spelt out, because a loop takes twice as long.
            if len(states) == 2:
                first, second = table
                total = first + second
                marginals[name] = {states[0]: first / total, states[1]: second / total}
            elif len(states) == 3:
                first, second, third = table
                total = first + second + third
                marginals[name] = {
                    states[0]: first / total,
                    states[1]: second / total,
                    states[2]: third / total,
                }
            else:
                total = sum(table)
                marginal = marginals[name] = {}
                for state, entry in zip(states, table):
                    marginal[state] = entry / total
        return marginals, totals, rescaling

    def _with_evidence(self, question: Question) -> list[Any]:
        values, known = self._prior.copy(), self._observed
        for finding in question.findings.items():
            changes = known.get(finding)
            if changes is None:
                changes = self._changes(finding[0], self._prior[finding[0]], finding[1])
                known[finding] = changes
            for slot, table in changes:
                values[slot] = table
        if not (self._model.parametric or question.likelihoods):
            return values
        for number in (*self._model.parametric, *question.likelihoods):
            table = self._algebra.table(number, question.point)[1]
            if number in question.likelihoods:
                weights = self._algebra.factor((), question.likelihoods[number])[1]
                table = [e * weights[at % len(weights)] for at, e in enumerate(table)]
            state = question.findings.get(number)
            for slot, changed in self._changes(number, table, state):
                values[slot] = changed
        return values

    def _changes(
        self, number: int, table: Any, state: int | None
    ) -> list[tuple[int, Any]]:
        """A table with zeros for all states but the observed one, and its own sums."""
        if state is not None:
            size, whole = self._model.sizes[number], table
            table = [whole[0] * 0] * len(whole)
            table[state::size] = whole[state::size]
        sums = self._sums.get(number, ())
        return [
            (number, table),
            *[(s, self._kernels[s](table, self._one)) for s in sums],
        ]

    def _program(self, targets: Scope) -> Program:
        """Steps that only one target needs are kept apart, to skip if it is observed."""
        model, prior = self._model, self._prior
        checks = self._checks(targets)
        owners: dict[int, int | None] = {model.roots[n]: n for n in targets}
        if len(owners) < len(targets):
            owners = dict.fromkeys(owners)
        owners.update(dict.fromkeys(checks))
        slots = model.circuit.needed_for(owners)
        steps: dict[int | None, list[Step]] = {owner: [] for owner in (None, *targets)}
        for slot in reversed(slots):
            if slot in self._checkpoints:
                rescale = functools.partial(_rescaled, model.circuit.scope(slot))
                steps[owners[slot]].append(
                    (rescale, slot, slot, _RESCALING, None, None)
                )
            left, right = model.circuit.steps.get(slot, (UNIT, UNIT))
            if right != UNIT:
                step = self._kernels[slot], slot, left, right, prior[left], prior[right]
                steps[owners[slot]].append(step)
                for operand in (left, right):
                    if owners.setdefault(operand, owners[slot]) != owners[slot]:
                        owners[operand] = None
        readouts = [
            (n, model.names[n], model.states[n], steps[n][::-1], model.roots[n])
            for n in targets
        ]
        if len(self._programs) > 2 * len(model.names):
            self._programs.clear()
        program = self._programs[targets] = steps[None][::-1], checks, readouts
        return program

    def _checks(self, targets: Scope) -> list[int]:
        """Marginals of one part have the same sum, if they are rescaled alike."""
        model = self._model
        unasked = set(model.part_of.values()) - {model.part_of[n] for n in targets}
        roots = {number: model.roots[number] for number in (*unasked, *targets)}
        alike = {
            (model.part_of[n], self._scalings.get(root, 0)): root
            for n, root in roots.items()
        }
        return list(alike.values())


def _rescaled(scope: Scope, table: Any, rescaling: Rescaling) -> Any:
    scale = rescaling.scale((scope, table))
    return [entry * scale for entry in table]


class PythonEngine(Engine):
    Floats = ListAlgebra
    Wide = DecimalAlgebra
    SPEEDS = Speeds(product=0.04, step=0.2, level=0.0)

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._sweeps: dict[tuple[ListAlgebra, bool], ListSweep] = {}

    def sweep(self, algebra: Any, question: Question, targets: Scope) -> Swept:
        rescaling = self.rescaling(algebra, question)
        key = algebra, rescaling is not None
        sweep = self._sweeps.get(key)
        if sweep is None:
            sweep = self._sweeps[key] = ListSweep(self, *key)
        swept = sweep.run(question, targets, rescaling)
        if algebra is not self.floats:
            for marginal in swept[0].values():
                for state, share in marginal.items():
                    marginal[state] = float(share)
        return swept

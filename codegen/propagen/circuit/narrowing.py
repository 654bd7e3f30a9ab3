"""A plan's steps, cut down to one question, with the evidence entered."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from propagen.circuit.gates import is_logic, titles
from propagen.circuit.question import (
    Answer,
    CircuitArray,
    CircuitQuestion,
    Contraction,
    Instruction,
    Observation,
)
from propagen.identifiers import UniqueNames, identifier
from propagen.network.parts import Variable, certain_row
from propagen.network.unfolding import Branching
from propagen.planner.plan import Plan, Source, Step, Table
from propagen.planner.steps import table_variables


class _Value(NamedTuple):
    """A table or a step of the plan, as far as it has to be computed."""

    # None stands for ones.
    array: CircuitArray | None
    # The variables whose own tables are inside, and that are not yet summed out.
    heads: frozenset[str] = frozenset()
    # No observable's table is inside, so it sums to 1 over its heads.
    barren: bool = True
    # Heads whose evidence is yet to enter. It enters late, to keep more work constant.
    waiting: frozenset[str] = frozenset()


def narrow(
    plan: Plan, names: UniqueNames, late: bool = False, constants: bool = True
) -> CircuitQuestion:
    """If `late`, no observable is summed out before the answers, so more is constant.

    Without `constants`, each call makes its own tables.
    """
    return _Narrowing(plan, names, late, constants).question()


class _Narrowing:
    def __init__(
        self, plan: Plan, names: UniqueNames, late: bool, constants: bool
    ) -> None:
        self._kept = frozenset(plan.observables if late else ())
        self._plan, self._names = plan, names
        variables, origins = plan.network.variables, plan.network.origins
        self._titles = titles(plan.network)
        self._events = {*origins, *(p for n in origins for p in variables[n].parents)}
        self._sizes = {name: len(v.states) for name, v in variables.items()}
        self._tables = {
            name: self._table(variable, constants)
            for name, variable in variables.items()
            if self._sizes[name] > 1
        }
        self._values: dict[Source, _Value] = {
            Table(name): _Value(None) for name in variables
        }
        observables = frozenset(plan.observables)
        for name, table in self._tables.items():
            own = frozenset([name])
            waiting = own & observables
            self._values[Table(name)] = _Value(table, own, not waiting, waiting)
        self._final = set(plan.answers.values())
        self._operations: list[Instruction] = []
        self._findings: dict[tuple[str, CircuitArray | None], CircuitArray] = {}
        self._results: dict[
            tuple[frozenset[CircuitArray], tuple[str, ...]], CircuitArray
        ] = {}
        self._table_keys = UniqueNames()
        for name in variables:
            self._table_keys.claim(name)
        for name in sorted(plan.given.keys() & self._tables.keys()):
            self._hold(variables[name], plan.given[name])

    def question(self) -> CircuitQuestion:
        for step in self._plan.steps:
            self._values[step.name] = self._step(step)
        answers = [
            answer for part in self._plan.parts for answer in self._answers(part)
        ]
        needed = {answer.weights for answer in answers}
        operations = []
        for operation in reversed(self._operations):
            if operation.result in needed:
                operations.append(operation)
                if isinstance(operation, Contraction):
                    needed.update(operation.factors)
        operations.reverse()
        return CircuitQuestion(
            self._plan, self._tables, operations, answers, self._titles
        )

    def _hold(self, variable: Variable, state: str) -> None:
        """Multiplies its table by one that is 1 for the given state alone."""
        name, states = variable.name, variable.states
        row = certain_row(states.index(state), len(states))
        given = Variable(f"{name}, as given", states, (), (), (row,))
        wish = f"given_{identifier(name)}"
        only = CircuitArray(
            self._names.claim(wish), (name,), (len(states),), True, given
        )
        self._tables[self._table_keys.claim(given.name)] = only
        table = self._tables[name]
        held = self._contract(f"held_{identifier(name)}", [table, only], table.axes)
        value = self._values[Table(name)]
        self._values[Table(name)] = value._replace(array=held, barren=False)

    def _step(self, step: Step) -> _Value:
        summed = frozenset(step.summed) - self._kept
        values = _without_ones([self._values[o] for o in step.operands], summed)
        if not values:
            return _Value(None)
        arrays = [value.array for value in values if value.array]
        waiting = frozenset().union(*(value.waiting for value in values))
        heads = frozenset().union(*(value.heads for value in values)) - summed
        axes = {axis for array in arrays for axis in array.axes} - summed
        size = math.prod(self._sizes[axis] for axis in axes)
        constant = not waiting & summed and all(array.constant for array in arrays)
        for name in sorted(waiting):
            holders = [array for array in arrays if name in array.axes]
            smallest = min(holders, key=lambda array: array.size)
            is_leaf = name in summed and holders == [self._tables[name]]
            if is_leaf and not smallest.is_logic:
                observed = self._finding(name, smallest)
            elif name in summed or (smallest.size < size and not constant):
                observed = self._observed(smallest, name)
            else:
                continue
            arrays[arrays.index(smallest)] = observed
            waiting -= {name}
        result = self._contract(self._short_name(step, arrays), arrays, axes)
        return _Value(result, heads, all(value.barren for value in values), waiting)

    def _short_name(self, step: Step, factors: list[CircuitArray]) -> str:
        """Every entry's name starts with this, so a shorter one is worth having."""
        operands = [o.variable for o in step.operands if isinstance(o, Table)]
        tables = [self._titles[name] for name in operands]
        if step.stage == "outward" or step.name in self._final:
            return step.name
        if step.summed:
            words = ["sum", *(self._titles[name] for name in step.summed)]
        elif len(tables) == 2:
            words = ["joint", *tables]
        else:
            smaller = min(factors, key=lambda factor: factor.size)
            words = ["with", smaller.name.removeprefix("from_")]
        return min(step.name, "_".join(map(identifier, words)), key=len)

    def _answers(self, part: Sequence[str]) -> Iterable[Answer]:
        targets = set(self._plan.targets)
        answered = [name for name in part if name in self._plan.answers]
        for name in answered:
            value = self._values[self._plan.answers[name]]
            if name not in targets and value.barren:
                continue
            weights = value.array or self._contract(
                f"marginal_{identifier(name)}", [], ()
            )
            for other in sorted(set(weights.axes) - {name}):
                factors = [weights, self._finding(other)]
                kept = set(weights.axes) - {other}
                weights = self._contract(f"given_{identifier(other)}", factors, kept)
            if name in value.waiting:
                weights = self._observed(weights, name)
            target = name if name in targets else None
            yield Answer(target, weights, name == answered[0], value.barren)

    def _table(self, variable: Variable, constants: bool) -> CircuitArray:
        network, own = self._plan.network, frozenset([variable.name])
        axes = table_variables(network, variable.name)
        logic = is_logic(network, variable)
        kind = "rule" if logic else "P"
        shape = tuple(self._sizes[axis] for axis in axes)
        origin = network.origins.get(variable.name)
        return CircuitArray(
            self._names.claim(f"{kind}_{self._titles[variable.name]}"),
            axes,
            shape,
            constant=logic or (constants and not variable.parameters),
            variable=variable,
            heads=own,
            is_logic=logic,
            event=self._event(own, axes),
            outcomes=(
                origin.outcomes.reshape(shape[:-1])
                if isinstance(origin, Branching)
                else None
            ),
        )

    def _finding(self, name: str, table: CircuitArray | None = None) -> CircuitArray:
        if (name, table) not in self._findings:
            wish = f"{'from' if table else 'seen'}_{identifier(name)}"
            axes = table.axes[:-1] if table else (name,)
            result = self._findings[name, table] = self._array(wish, axes, False)
            self._operations.append(Observation(result, name, table))
        return self._findings[name, table]

    def _observed(self, array: CircuitArray, name: str) -> CircuitArray:
        factors = [array, self._finding(name)]
        return self._contract(f"if_{self._titles[name]}", factors, array.axes)

    def _contract(
        self, wish: str, factors: list[CircuitArray], kept: Iterable[str]
    ) -> CircuitArray:
        # Long axes come first, where skipping a state skips most.
        axes = tuple(sorted(kept, key=lambda axis: (-self._sizes[axis], axis)))
        if len(factors) == 1 and set(factors[0].axes) == set(axes):
            return factors[0]
        if any(factor.outcomes is not None for factor in factors):
            factors = [self._stored(f) if f.outcomes is None else f for f in factors]
        key = frozenset(factors), axes
        if key not in self._results:
            constant = all(factor.constant for factor in factors)
            heads: frozenset[str] = frozenset()
            if all(factor.heads for factor in factors):
                heads = frozenset(h for f in factors for h in f.heads if h in axes)
            event = self._gate_applied(factors, axes) or self._event(heads, axes)
            result = self._results[key] = self._array(
                wish, axes, constant, heads, event
            )
            self._operations.append(Contraction(result, tuple(factors)))
        return self._results[key]

    def _stored(self, array: CircuitArray) -> CircuitArray:
        """A level of a diagram picks entries at run time, so they must be in memory."""
        if not array.is_logic:
            return array
        copy = self._array(f"copy_of_{array.name}", array.axes, True, array.heads)
        self._operations.append(Contraction(copy, (array,)))
        return copy

    def _array(
        self,
        wish: str,
        axes: tuple[str, ...],
        constant: bool,
        heads: frozenset[str] = frozenset(),
        event: str | None = None,
    ) -> CircuitArray:
        shape = tuple(self._sizes[axis] for axis in axes)
        if event:
            wish = f"gate_{self._titles[event]}"
        name = self._names.claim(wish)
        return CircuitArray(name, axes, shape, constant, heads=heads, event=event)

    def _gate_applied(
        self, factors: list[CircuitArray], axes: tuple[str, ...]
    ) -> str | None:
        """The gate whose rule a step applies, if the result is over little else."""
        gates = (
            one.axes[-1] for one in factors if one.is_logic and one.outcomes is None
        )
        return next((gate for gate in gates if gate in axes and len(axes) <= 2), None)

    def _event(self, heads: frozenset[str], axes: tuple[str, ...]) -> str | None:
        """An event's entries are named after all their conditions, so those are few."""
        gates = heads.intersection(self._plan.network.origins)
        events = heads & self._events if len(heads) == 1 else gates
        return min(events) if len(events) == 1 and len(axes) <= 2 else None


def _without_ones(values: list[_Value], summed: frozenset[str]) -> list[_Value]:
    """Leave out the factors that are ones, or that sum to ones on their own."""
    for at, value in enumerate(values):
        others = values[:at] + values[at + 1 :]
        shared = {axis for other in others if other.array for axis in other.array.axes}
        if value.barren and value.heads <= summed - shared:
            return _without_ones(others, summed)
    return values

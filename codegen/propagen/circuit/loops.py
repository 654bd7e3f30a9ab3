"""A large question, as loops over arrays."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from propagen.circuit.hub import find_sieves
from propagen.circuit.magnitudes import Magnitude
from propagen.circuit.observed_targets import shortcuts
from propagen.circuit.question import (
    CircuitArray,
    CircuitQuestion,
    Contraction,
    Instruction,
    Observation,
)
from propagen.circuit.statements import (
    ArrayEntry,
    Clear,
    CodeBlock,
    CodeStatement,
    Index,
    Let,
    Likelihood,
    Loop,
    LoopOver,
    Multiplicand,
    ProductTerm,
    Select,
    StateList,
    Store,
    Sum,
    UnlessZero,
)
from propagen.identifiers import UniqueNames, identifier

# The most products that one statement adds up, in place of an inner loop.
_LONGEST_SUM = 8
# Testing an entry for 0 pays if that can save this many products.
_WORTH_A_TEST = 8


class Loops:
    def __init__(
        self,
        question: CircuitQuestion,
        magnitudes: Mapping[CircuitArray, Magnitude],
        names: UniqueNames,
        unrolled: int,
    ) -> None:
        """The innermost loops are written out, as far as that takes `unrolled` products."""
        self._unrolled = unrolled
        self._magnitudes = magnitudes
        self._operations, self._needless_with = shortcuts(question)
        self._sizes = {name: t.shape[-1] for name, t in question.tables.items()}
        self._counters = {
            name: names.claim(f"i_{title}") for name, title in question.titles.items()
        }
        self._factor = names.claim("factor")
        self._sieves = find_sieves(
            [o for o in self._operations if o.result not in self._needless_with],
            magnitudes,
        )
        self._read_whole = {answer.weights for answer in question.answers}
        self._read_whole.update(sieve.array for sieve in self._sieves)
        self.possible = None
        if self._sieves:
            (hub,) = self._sieves[0].array.axes
            name = names.claim(f"possible_{identifier(hub)}")
            self.possible = StateList(name, hub, self._sizes[hub])

    def blocks(self) -> list[CodeBlock]:
        """What a sieve needs comes first, so that the other steps gain from it."""

        def turn(operation: Instruction) -> list[bool]:
            return [operation.result not in sieve.needs for sieve in self._sieves]

        blocks, possible = [], None
        for operation in sorted(self._operations, key=turn):
            block = self._block(operation, possible)
            if self.possible and any(s.array is block.result for s in self._sieves):
                possible = self.possible
                block.statements.append(Select(possible, block.result))
            target = self._needless_with.get(block.result)
            skipped = target if isinstance(operation, Contraction) else None
            blocks.append(block._replace(operation=operation, needless_with=skipped))
        return blocks

    def _block(self, operation: Instruction, hub: StateList | None) -> CodeBlock:
        result = operation.result
        if isinstance(operation, Observation):
            observable, axes = operation.observable, list(result.axes)
        else:
            observable, axes = None, list(operation.sizes())
        if not hub or hub.variable not in axes or result.constant:
            body, adds = self._body(operation, axes)
            body = [Clear(result), *body] if adds else body
            return CodeBlock(result, body, result.constant, observable)

        axes.remove(hub.variable)
        body, adds = self._body(operation, axes)
        # Later steps skip these states too, so what the result holds for them is never
        # read, unless it is an answer or a sieve.
        whole = hub.variable not in result.axes or result in self._read_whole
        if adds and not whole:
            rest = [axis for axis in result.axes if axis != hub.variable]
            body = [*self._nest(rest, [Store(self._element(result), ())]), *body]
        loop = LoopOver(self._counters[hub.variable], hub, body)
        return CodeBlock(
            result, [Clear(result), loop] if whole else [loop], False, observable
        )

    def _body(
        self, step: Instruction, axes: list[str]
    ) -> tuple[list[CodeStatement], bool]:
        """Loops over these axes, and whether they add to what the result holds."""
        if isinstance(step, Observation):
            element = self._element(step.result)
            value = ((Likelihood(step, element.at),),)
            return self._nest(axes, [Store(element, value)]), False
        if level := step.level():
            return self._through(step, level, axes), True
        if any(factor.is_logic for factor in step.factors):
            return self._gate(step, axes)
        # Where states are skipped already, testing entries as well costs more than it saves.
        if len(axes) == len(step.sizes()) and (sparse := self._sparse_factor(step)):
            (other,) = (factor for factor in step.factors if factor is not sparse)
            inner = [axis for axis in other.axes if axis not in sparse.axes]
            sums = self._sums(step, inner, [self._factor], [other], add=True)
            entry = Let(self._factor, ((self._element(sparse),),))
            return (
                self._nest(sparse.axes, [entry, UnlessZero(self._factor, sums)]),
                True,
            )
        summed = [axis for axis in step.sizes() if axis not in step.result.axes]
        if self._size(summed) <= _LONGEST_SUM and set(summed) <= set(axes):
            return self._sums(step, axes, [], step.factors, add=False), False
        # Following the largest factor's layout keeps neighbours in memory together.
        largest = max(step.factors, key=lambda factor: factor.size).axes
        axes = sorted(axes, key=lambda a: largest.index(a) if a in largest else -1)
        return self._sums(step, axes, [], step.factors, add=True), True

    def _through(
        self, step: Contraction, level: CircuitArray, axes: list[str]
    ) -> list[CodeStatement]:
        """The level's own state is looked up, and not looped over."""
        *parents, own = level.axes
        term = tuple(self._element(one) for one in step.factors if one is not level)
        rest = [axis for axis in axes if axis not in level.axes]
        body = self._nest(rest, [Store(self._element(step.result), (term,), add=True)])
        if any(
            own in one.axes for one in (step.result, *step.factors) if one is not level
        ):
            body.insert(0, Index(self._counters[own], self._element(level)))
        return self._nest(parents, body)

    def _gate(
        self, step: Contraction, axes: list[str]
    ) -> tuple[list[CodeStatement], bool]:
        """A term for each combination of states that the gates' rules allow."""
        rules = [factor for factor in step.factors if factor.is_logic]
        others = [factor for factor in step.factors if not factor.is_logic]
        ruled = [axis for axis in axes if any(axis in rule.axes for rule in rules)]
        kept = [axis for axis in ruled if axis in step.result.axes]
        sums: dict[tuple[tuple[str, int], ...], list[ProductTerm]] = {}
        for states in self._states(ruled):
            if all(self._allows(rule, dict(states)) for rule in rules):
                place = tuple(pair for pair in states if pair[0] in kept)
                term = tuple(self._element(other, states) for other in others)
                sums.setdefault(place, []).append(term)
        looped = [axis for axis in axes if axis not in ruled]
        summed = set(step.sizes()).difference(ruled, step.result.axes)
        add = bool(summed) or len(sums) < self._size(kept)
        stores: list[CodeStatement] = [
            Store(self._element(step.result, place), tuple(terms), add)
            for place, terms in sorted(sums.items())
        ]
        return self._nest(looped, stores), add

    def _allows(self, rule: CircuitArray, states: Mapping[str, int]) -> bool:
        place = tuple(states[axis] for axis in rule.axes)
        return bool(self._magnitudes[rule].possible[place])

    def _sparse_factor(self, step: Contraction) -> CircuitArray | None:
        """A factor that may hold zeros, each of which takes part in many products."""
        candidates = [
            factor
            for factor in step.factors
            if step.products() >= _WORTH_A_TEST * factor.size
            and not self._magnitudes[factor].least.all()
        ]
        return min(candidates, key=lambda factor: factor.size, default=None)

    def _sums(
        self,
        step: Contraction,
        axes: Sequence[str],
        names: Sequence[Multiplicand],
        arrays: Sequence[CircuitArray],
        add: bool,
    ) -> list[CodeStatement]:
        """Loops over the axes, except for a few summed ones that are written out."""
        written: list[str] = []
        for axis in reversed(axes):
            short = self._size([axis, *written]) <= _LONGEST_SUM
            if short and axis not in step.result.axes:
                written.insert(0, axis)
        looped = [axis for axis in axes if axis not in written]
        # Each state of these gets a statement of its own.
        copied: list[str] = []
        while looped and self._size([looped[-1], *copied, *written]) <= self._unrolled:
            copied.insert(0, looped.pop())
        stores: list[CodeStatement] = []
        for fixed in self._states(copied):
            value: Sum = tuple(
                (*names, *(self._element(array, fixed + summed) for array in arrays))
                for summed in self._states(written)
            )
            stores.append(Store(self._element(step.result, fixed), value, add))
        return self._nest(looped, stores)

    def _states(self, axes: Sequence[str]) -> Iterator[list[tuple[str, int]]]:
        for states in itertools.product(*(range(self._sizes[axis]) for axis in axes)):
            yield list(zip(axes, states))

    def _element(
        self, array: CircuitArray, fixed: Iterable[tuple[str, int]] = ()
    ) -> ArrayEntry:
        states = dict(fixed)
        at = {axis: states.get(axis, self._counters[axis]) for axis in array.axes}
        return ArrayEntry(array, at)

    def _nest(
        self, axes: Sequence[str], body: list[CodeStatement]
    ) -> list[CodeStatement]:
        for axis in reversed(axes):
            body = [Loop(self._counters[axis], self._sizes[axis], body)]
        return body

    def _size(self, axes: Iterable[str]) -> int:
        return math.prod(self._sizes[axis] for axis in axes)

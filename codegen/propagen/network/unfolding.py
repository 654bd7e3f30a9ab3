"""Writes gates as small tables over hidden variables. Nothing is ever subtracted.

Each parent has a *link*, a table from its state to its effect, and so has the leak.
Deterministic *combinations* join the effects, and the last of them is the gate itself.
"""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from propagen.expressions.entries import Row
from propagen.identifiers import UniqueNames
from propagen.network.gates import LEAK, Cause, GateVariable
from propagen.network.parts import Labels, Variable, certain_row


class Link(NamedTuple):
    """A hidden table that holds a gate's rows for one parent, or its leak."""

    gate: str
    # None for the leak.
    parent: str | None
    # The parent's states that are causes. In the others, the effect is the last state.
    causes: Labels

    def gate_row(self, labels: Labels) -> Labels | None:
        """The label that one of this table's rows has in the gate, if it has one."""
        if self.parent is None:
            return LEAK
        return Cause(self.parent, labels[0]) if labels[0] in self.causes else None


class Combination(NamedTuple):
    """A deterministic table. For each parent, `levels` gives the level of each state.

    Its own levels count up from 0 at its last state. Under "max" it takes the highest of
    its parents' levels. Under "count" it takes their sum less `drop`, kept within its own.
    """

    # A gate that it is part of. Others may share it.
    gate: str
    rule: Literal["max", "count"]
    levels: tuple[tuple[int, ...], ...]
    size: int
    drop: int = 0

    @property
    def parent_sizes(self) -> tuple[int, ...]:
        return tuple(map(len, self.levels))

    def rows(self) -> tuple[Row, ...]:
        rows = []
        for levels in itertools.product(*self.levels):
            level = max(levels) if self.rule == "max" else sum(levels) - self.drop
            top = self.size - 1
            rows.append(certain_row(top - min(max(level, 0), top), self.size))
        return tuple(rows)


Origin = Link | Combination


class _Piece(NamedTuple):
    """A variable that stands for a run of a gate's inputs."""

    variable: Variable
    first_input: str
    inputs: int


class Unfolding:
    """Plain `variables` for those given, and the `origins` of the tables of gates."""

    def __init__(
        self, variables: Mapping[str, Variable], kept: Iterable[str] | None = None
    ) -> None:
        self.variables: dict[str, Variable] = {}
        self.origins: dict[str, Origin] = {}
        self._names = UniqueNames()
        for name in variables:
            self._names.claim(name)
        for name, variable in variables.items():
            if isinstance(variable, GateVariable):
                self._add_gate(variable)
            else:
                self.variables[name] = variable

    def _add_gate(self, gate: GateVariable) -> None:
        pieces = self._add_links(gate)
        total = len(pieces)
        if total == 1:
            self._combine(gate, pieces, total)
        elif _widest(gate) > len(gate.states):
            # Joining two wide counts would take a table that is cubic in their width.
            joined = pieces[0]
            for piece in pieces[1:]:
                joined = self._combine(gate, [joined, piece], total)
        else:
            while len(pieces) > 1:
                pairs = zip(pieces[::2], pieces[1::2])
                odd_one = pieces[-1:] if len(pieces) % 2 else []
                pieces = [self._combine(gate, pair, total) for pair in pairs] + odd_one

    def _add_links(self, gate: GateVariable) -> list[_Piece]:
        pieces = []
        if not gate.at_least:
            name = self._names.claim(f"{gate.name}[leak]")
            table = Variable(name, gate.states, (), (), gate.rows[-1:])
            self._add(table, Link(gate.name, None, ()))
            pieces.append(_Piece(table, "leak", 1))
        causes = set(gate.causes)
        for (parent, rows), states in zip(gate.effects().items(), gate.parent_states):
            name = self._names.claim(f"{gate.name}[{parent}]")
            table = Variable(name, gate.states, (parent,), (states,), rows)
            active = tuple(state for state in states if (parent, state) in causes)
            self._add(table, Link(gate.name, parent, active))
            pieces.append(_Piece(table, parent, 1))
        return pieces

    def _combine(
        self, gate: GateVariable, pieces: Sequence[_Piece], total: int
    ) -> _Piece:
        inputs = sum(piece.inputs for piece in pieces)
        parent_states = tuple(piece.variable.states for piece in pieces)
        levels = tuple(tuple(range(len(s))[::-1]) for s in parent_states)
        states = gate.states
        if gate.at_least:
            counts = _counts(inputs, gate.at_least, total)
            lowest = sum(_counts(p.inputs, gate.at_least, total).start for p in pieces)
            origin = Combination(
                gate.name, "count", levels, len(counts), counts.start - lowest
            )
            if inputs < total:
                states = tuple(map(str, reversed(counts)))
        else:
            origin = Combination(gate.name, "max", levels, len(states))
        name = gate.name
        if inputs < total:
            name = self._names.claim(f"{name}[with {pieces[-1].first_input}]")
        parents = tuple(piece.variable.name for piece in pieces)
        table = Variable(name, states, parents, parent_states, origin.rows())
        self._add(table, origin)
        return _Piece(table, pieces[0].first_input, inputs)

    def _add(self, table: Variable, origin: Origin) -> None:
        self.variables[table.name] = table
        self.origins[table.name] = origin


def unfolded_entries(gate: GateVariable) -> int:
    """At most how many entries the gate's tables will have."""
    width = len(gate.states)
    links = width * sum(map(len, gate.parent_states))
    return links + len(gate.parents) * math.prod([_widest(gate), width, _widest(gate)])


def _widest(gate: GateVariable) -> int:
    """The most states that one of its hidden variables can have."""
    if not gate.at_least:
        return len(gate.states)
    return min(gate.at_least, len(gate.parents) - gate.at_least + 1) + 1


def _counts(inputs: int, at_least: int, total: int) -> range:
    """The counts among some of a vote's inputs that need telling apart.

    The highest stands for all that win the vote, and the lowest for all that the other
    inputs cannot lift to a win.
    """
    return range(max(0, at_least - 1 - (total - inputs)), min(inputs, at_least) + 1)

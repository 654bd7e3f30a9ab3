"""Writes gates as small tables over hidden variables. Nothing is ever subtracted.

Each parent has a *link*, a table from its state to its effect, and so has the leak.
Deterministic *combinations* join the effects, and the last of them is the gate itself.
"""

import itertools
import math
import operator
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from propagen.expressions.entries import Row
from propagen.identifiers import UniqueNames
from propagen.network.gate_graph import FALSE, TRUE, GateGraph, Signal
from propagen.network.gates import LEAK, Cause, GateVariable
from propagen.network.parts import Labels, Variable, certain_row
from propagen.network.rewriting import rewrite

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_HIDDEN_STATES = ("1", "0")
_HIDDEN_PART = re.compile(r"\[(leak\]|by |with |after ).*", re.DOTALL)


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

    def rows(self) -> tuple[Row, ...]:
        rows = []
        for levels in itertools.product(*self.levels):
            level = max(levels) if self.rule == "max" else sum(levels) - self.drop
            top = self.size - 1
            rows.append(certain_row(top - min(max(level, 0), top), self.size))
        return tuple(rows)


@dataclass(frozen=True, eq=False)
class Branching:
    """A level of a decision diagram. It has too many states to have `rows`.

    `outcomes` has an axis for each parent, and holds the position of its own state.
    """

    gate: str
    outcomes: "NDArray[np.intp]"


Origin = Link | Combination | Branching


class Subtotal(NamedTuple):
    """A variable that stands for a run of a gate's inputs, by the level of each state."""

    variable: str
    states: Labels
    levels: tuple[int, ...]
    first_input: str
    inputs: int = 1


class _Joining(NamedTuple):
    """A gate whose pieces are being combined. The last combination has its name."""

    owner: str
    # None for a hidden one.
    name: str | None
    states: Labels
    # None in a noisy gate.
    at_least: int | None
    inputs: int


class Unfolding:
    """Plain `variables` for those given, and the `origins` of the tables of gates.

    Logic gates that are not `kept` may be rewritten away. By default all are kept.
    """

    def __init__(
        self, variables: Mapping[str, Variable], kept: Iterable[str] | None = None
    ) -> None:
        self.variables: dict[str, Variable] = {}
        self.origins: dict[str, Origin] = {}
        self._names = UniqueNames()
        self._given = variables
        # For each signal that has a variable, how to read it.
        self._pieces: dict[Signal, Subtotal] = {}
        for name in variables:
            self._names.claim(name)
        for name, variable in variables.items():
            if not isinstance(variable, GateVariable):
                self.variables[name] = variable
            elif not variable.at_least:
                self._add_noisy_gate(variable)
        self._add_logic(kept)

    def _add(self, table: Variable, origin: Origin) -> None:
        self.variables[table.name] = table
        self.origins[table.name] = origin

    def _add_logic(self, kept: Iterable[str] | None) -> None:
        graph = GateGraph(self._given, kept)
        rewrite(graph)
        outputs = graph.outputs
        # The first output that a node stands for gives it its name and its polarity.
        self._add_votes(graph, {abs(s): name for name, s in reversed(outputs.items())})
        for name, signal in outputs.items():
            if name not in self.variables:
                self._add_copy(name, signal)

    def _add_votes(self, graph: GateGraph, names: Mapping[int, str]) -> None:
        """The live gates of the graph. Those without `names` are hidden."""
        for node, (variable, holds) in graph.tests.items():
            levels, states = tuple(map(int, holds)), self._given[variable].states
            self._know(node, Subtotal(variable, states, levels, variable))
        readers = graph.readers()
        for signal, owner in _uses(graph).items():
            name = names.get(abs(signal))
            vote = graph.votes[abs(signal)]
            at_least, inputs = vote if signal > 0 else vote.negated()
            states = self._given[name].states if name else _HIDDEN_STATES
            gate = _Joining(name or owner, name, states, at_least, len(inputs))
            # Inputs that no other gate reads are joined first, and add to no clique.
            own = [self._pieces[s] for s in inputs if readers[abs(s)] == 1]
            shared = [self._pieces[s] for s in inputs if readers[abs(s)] > 1]
            pieces = [self._join(gate, own)] if own else []
            self._know(signal, self._in_turn(gate, pieces + shared))

    def _know(self, signal: Signal, piece: Subtotal) -> None:
        self._pieces[signal] = piece._replace(inputs=1)
        opposite = tuple(1 - level for level in piece.levels)
        self._pieces[-signal] = piece._replace(levels=opposite, inputs=1)

    def _add_copy(self, name: str, signal: Signal) -> None:
        states = self._given[name].states
        if signal in (TRUE, FALSE):
            level = int(signal == TRUE)
            origin = Combination(name, "count", (), 2, drop=-level)
            self._add(Variable(name, states, (), (), origin.rows()), origin)
        else:
            self._combine(_Joining(name, name, states, 1, 1), [self._pieces[signal]])

    def _add_noisy_gate(self, gate: GateVariable) -> None:
        name = self._names.claim(f"{gate.name}[leak]")
        table = Variable(name, gate.states, (), (), gate.rows[-1:])
        self._add(table, Link(gate.name, None, ()))
        pieces = [_piece(table, "leak")]
        causes = set(gate.causes)
        for (parent, rows), states in zip(gate.effects().items(), gate.parent_states):
            name = self._names.claim(f"{gate.name}[by {parent}]")
            table = Variable(name, gate.states, (parent,), (states,), rows)
            active = tuple(state for state in states if (parent, state) in causes)
            self._add(table, Link(gate.name, parent, active))
            pieces.append(_piece(table, parent))
        joining = _Joining(gate.name, gate.name, gate.states, None, len(pieces))
        if len(pieces) == 1:
            self._combine(joining, pieces)
        else:
            self._join(joining, pieces)

    def _join(self, gate: _Joining, pieces: list[Subtotal]) -> Subtotal:
        if gate.at_least not in (None, 1, gate.inputs):
            # Joining two wide counts would take a table that is cubic in their width.
            return self._in_turn(gate, pieces)
        while len(pieces) > 1:
            pairs = zip(pieces[::2], pieces[1::2])
            odd_one = pieces[-1:] if len(pieces) % 2 else []
            pieces = [self._combine(gate, pair) for pair in pairs] + odd_one
        return pieces[0]

    def _in_turn(self, gate: _Joining, pieces: Sequence[Subtotal]) -> Subtotal:
        joined = pieces[0]
        for piece in pieces[1:]:
            joined = self._combine(gate, [joined, piece])
        return joined

    def _combine(self, gate: _Joining, pieces: Sequence[Subtotal]) -> Subtotal:
        inputs = sum(piece.inputs for piece in pieces)
        levels = {piece.variable: piece.levels for piece in pieces}
        if len(levels) < len(pieces):
            # Rewriting can make a vote read one variable twice.
            both = map(operator.add, pieces[0].levels, pieces[1].levels)
            levels = {pieces[0].variable: tuple(both)}
        states = gate.states
        origin = Combination(gate.owner, "max", tuple(levels.values()), len(states))
        if gate.at_least:
            counts = _counts(inputs, gate)
            drop = counts.start - sum(_counts(p.inputs, gate).start for p in pieces)
            origin = origin._replace(rule="count", size=len(counts), drop=drop)
            if inputs < gate.inputs:
                states = tuple(map(str, reversed(counts)))
        name = gate.name
        if name is None or inputs < gate.inputs:
            name = self._names.claim(f"{gate.owner}[with {pieces[-1].first_input}]")
        parents = {piece.variable: piece.states for piece in pieces}
        family = name, states, tuple(parents), tuple(parents.values())
        table = Variable(*family, origin.rows())
        self._add(table, origin)
        return _piece(table, pieces[0].first_input, inputs)


def _piece(table: Variable, first_input: str, inputs: int = 1) -> Subtotal:
    levels = tuple(reversed(range(len(table.states))))
    return Subtotal(table.name, table.states, levels, first_input, inputs)


def _uses(graph: GateGraph) -> dict[Signal, str]:
    """Each gate after its inputs, in the polarity of its first use, with its owner."""
    uses: dict[int, tuple[Signal, str]] = {}
    for name, signal in graph.outputs.items():
        uses.setdefault(abs(signal), (signal, graph.owners.get(abs(signal), name)))
    gates = graph.live()
    for node in reversed(gates):
        signal, owner = uses[node]
        for inner in (gates[node] if signal > 0 else gates[node].negated()).inputs:
            uses.setdefault(abs(inner), (inner, graph.owners.get(abs(inner), owner)))
    return dict(uses[node] for node in gates)


def visible_name(name: str) -> str:
    """For a message: the gate that a hidden variable is named after, or the name."""
    return _HIDDEN_PART.sub("", name)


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


def _counts(inputs: int, gate: _Joining) -> range:
    """The counts among some of a vote's inputs that need telling apart.

    The highest stands for all that win the vote, and the lowest for all that the other
    inputs cannot lift to a win.
    """
    at_least, total = gate.at_least or 1, gate.inputs
    return range(max(0, at_least - 1 - (total - inputs)), min(inputs, at_least) + 1)

"""Logic gates as a graph of votes over tests, in which equal gates are one node."""

import graphlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from propagen.network.gates import GateVariable
from propagen.network.parts import Variable

# A signal is a node's number, or minus that for its negation. A gate's number is higher
# than those of its inputs.
Signal = int
TRUE, FALSE = 1, -1


class StateTest(NamedTuple):
    """Whether a variable is in one of some states, which include its first."""

    variable: str
    holds: tuple[bool, ...]


class Vote(NamedTuple):
    """With `at_least` 1 it is an OR. An AND is the negation of an OR of negations."""

    at_least: int
    inputs: tuple[Signal, ...]

    def negated(self) -> "Vote":
        inputs = tuple(-signal for signal in self.inputs)
        return Vote(len(inputs) - self.at_least + 1, inputs)


class GateGraph:
    """`outputs` has the signal of each logic gate that must stay a variable.

    Other gates read an output as they would any variable, unless `see_through`.
    """

    def __init__(
        self,
        variables: Mapping[str, Variable],
        kept: Iterable[str] | None = None,
        see_through: bool = False,
    ) -> None:
        self.tests: dict[int, StateTest] = {}
        self.votes: dict[int, Vote] = {}
        # For a node, one of the user's gates that it comes from.
        self.owners: dict[int, str] = {}
        self._numbers: dict[StateTest | Vote, int] = {}
        gates = logic_gates(variables)
        needed = set(gates if kept is None else kept)
        for name in variables.keys() - gates.keys():
            needed.update(variables[name].parents)
        signals: dict[str, Signal] = {}
        inlined = signals if see_through else dict[str, Signal]()
        parents = {name: gate.parents for name, gate in gates.items()}
        for name in graphlib.TopologicalSorter(parents).static_order():
            if name in gates:
                signals[name] = self._add_gate(gates[name], inlined)
                if name not in needed:
                    inlined[name] = signals[name]
        self.outputs = {name: signals[name] for name in gates if name in needed}

    def vote(self, at_least: int, signals: Iterable[Signal]) -> Signal:
        given = list(signals)
        at_least -= given.count(TRUE)
        inputs = [signal for signal in given if abs(signal) != TRUE]
        if not 0 < at_least <= len(inputs):
            return TRUE if at_least <= 0 else FALSE
        if at_least == 1:
            return self.any_of(inputs)
        if at_least == len(inputs):
            return -self.any_of(-signal for signal in inputs)
        return self._node(Vote(at_least, tuple(sorted(inputs, key=abs))))

    def any_of(self, signals: Iterable[Signal]) -> Signal:
        inputs = set(signals) - {FALSE}
        if TRUE in inputs or any(-signal in inputs for signal in inputs):
            return TRUE
        if len(inputs) <= 1:
            return inputs.pop() if inputs else FALSE
        return self._node(Vote(1, tuple(sorted(inputs, key=abs))))

    def is_or(self, signal: Signal) -> bool:
        return signal in self.votes and self.votes[signal].at_least == 1

    def live(self) -> dict[int, Vote]:
        """The gates that the outputs need, each after its inputs."""
        reached = set(map(abs, self.outputs.values()))
        for node in reversed(self.votes):
            if node in reached:
                reached.update(map(abs, self.votes[node].inputs))
        return {node: vote for node, vote in self.votes.items() if node in reached}

    def readers(self) -> Counter[int]:
        """How often each node is read, by a gate or as an output."""
        counts = Counter(map(abs, self.outputs.values()))
        for vote in self.live().values():
            counts.update(map(abs, vote.inputs))
        return counts

    def replace(
        self,
        gates: Mapping[int, Vote],
        build: Callable[[int, list[Signal]], Signal] | None = None,
    ) -> None:
        """Builds these in order, on each other's results, in place of all live gates."""
        made: dict[Signal, Signal] = {}
        for node, (at_least, inputs) in gates.items():
            renewed = [made.get(signal, signal) for signal in inputs]
            made[node] = (build or self.vote)(at_least, renewed)
            made[-node] = -made[node]
            if node in self.owners:
                self.owners.setdefault(abs(made[node]), self.owners[node])
        self.outputs = {name: made.get(s, s) for name, s in self.outputs.items()}

    def _add_gate(self, gate: GateVariable, inlined: Mapping[str, Signal]) -> Signal:
        causes, inputs = set(gate.causes), []
        for parent, states in zip(gate.parents, gate.parent_states):
            holds = tuple((parent, state) in causes for state in states)
            inputs.append(self._input(parent, holds, inlined))
        signal = self.vote(gate.at_least or 1, inputs)
        self.owners.setdefault(abs(signal), gate.name)
        return signal

    def _input(
        self, parent: str, holds: tuple[bool, ...], inlined: Mapping[str, Signal]
    ) -> Signal:
        if not holds[0]:
            return -self._input(parent, tuple(not flag for flag in holds), inlined)
        if all(holds):
            return TRUE
        return inlined.get(parent) or self._node(StateTest(parent, holds))

    def _node(self, content: StateTest | Vote) -> int:
        node = self._numbers.setdefault(content, len(self._numbers) + TRUE + 1)
        if isinstance(content, StateTest):
            self.tests[node] = content
        else:
            self.votes[node] = content
        return node


def logic_gates(variables: Mapping[str, Variable]) -> dict[str, GateVariable]:
    return {
        name: variable
        for name, variable in variables.items()
        if isinstance(variable, GateVariable) and variable.at_least
    }

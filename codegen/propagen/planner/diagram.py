"""Logic gates as a decision diagram, where their own tables would make cliques too large.

Each level is a hidden variable whose parents are the level before it and one input, so
the diagram is planned and run like any other chain of tables.
"""

import math
from collections.abc import Collection, Iterable, Mapping

import numpy as np

from propagen.network.gate_graph import FALSE, TRUE, GateGraph, Signal, logic_gates
from propagen.network.model import Network
from propagen.network.parts import Variable
from propagen.network.rewriting import rewrite
from propagen.network.unfolding import Branching, Combination, Unfolding
from propagen.planner.input_orders import input_orders
from propagen.planner.levels import Levels, Ors
from propagen.planner.triangulation import HEURISTICS, eliminate, moral_graph

# Below this many products in all runs, a diagram cannot repay its construction.
_WORTH_A_DIAGRAM = 2**28
# A plan that is kept counts as this many runs.
_KEPT_RUNS = 256
# An outcome of a diagram takes about as long as this many products of tables.
_OUTCOME_COST = 16
_MOST_STATES = 60_000
# In the unit of `Levels.work`: a few seconds.
_MOST_WORK = 2 * 10**9
_MOST_GATES = 20_000


class _TooLarge(Exception):
    pass


def unfolded_for(network: Network, kept: Collection[str], runs: int | None) -> Network:
    """`network.unfolded(kept)`, or a diagram if that many runs of it cost less."""
    plain = network.unfolded(kept)
    if plain is network or not _has_only_plain_inputs(network):
        return plain
    products = _products(plain)
    budget = products * (runs or _KEPT_RUNS)
    if budget < _WORTH_A_DIAGRAM:
        return plain
    try:
        diagram = _Diagram(network.variables, kept, min(budget // 2, _MOST_WORK))
    except _TooLarge:
        return plain
    is_cheaper = diagram.outcomes * _OUTCOME_COST < products
    return network.unfolded_as(diagram) if is_cheaper else plain


def _has_only_plain_inputs(network: Network) -> bool:
    """A diagram gives its gates last, so none of its inputs may depend on one."""
    gates = logic_gates(network.variables)
    inputs = {parent for gate in gates.values() for parent in gate.parents}
    above = network.ancestral(inputs - gates.keys()).variables
    return bool(gates) and gates.keys().isdisjoint(above)


def _products(network: Network) -> int:
    """A quick estimate, which stops once it is hopeless."""
    sizes = {name: len(variable.states) for name, variable in network.variables.items()}
    moral = moral_graph(
        frozenset({n, *v.parents}) for n, v in network.variables.items()
    )
    products = 0
    for _, clique in eliminate(moral, sizes, HEURISTICS["min-fill"]):
        products += math.prod(map(sizes.__getitem__, clique))
        if products > 2 * _MOST_WORK:
            break
    return products


class _Diagram(Unfolding):
    def __init__(
        self, variables: Mapping[str, Variable], kept: Iterable[str], budget: int
    ) -> None:
        self._budget, self.outcomes = budget, 0
        super().__init__(variables, kept)

    def _add_logic(self, kept: Iterable[str] | None) -> None:
        graph = GateGraph(self._given, kept, see_through=True)
        rewrite(graph)
        ors = _shared_ors(graph)
        outputs = graph.outputs
        levels = _first_to_finish(ors, list(map(abs, outputs.values())), self._budget)
        owner = next(iter(outputs))
        # The diagram's inputs are unfolded as usual, and hidden.
        graph.outputs = {str(node): node for node in levels.order}
        graph.owners = dict.fromkeys(levels.order, owner) | graph.owners
        self._add_votes(graph, {})
        last = self._add_levels(levels, owner)
        for name, signal in outputs.items():
            truths = levels.truths(abs(signal)) ^ (signal < 0)
            origin = Combination(name, "count", (tuple(truths.tolist()),), 2)
            family = name, self._given[name].states, (last.name,), (last.states,)
            self._add(Variable(*family, origin.rows()), origin)

    def _add_levels(self, levels: Levels, owner: str) -> Variable:
        labels = tuple(map(str, range(max(map(np.size, levels.outcomes)))))
        previous: list[Variable] = []
        for node, by_value in zip(levels.order, levels.outcomes):
            read = self._pieces[node]
            outcomes = by_value[:, read.levels]
            self.outcomes += outcomes.size
            parents = {level.name: level.states for level in previous}
            parents[read.variable] = read.states
            name = self._names.claim(f"{owner}[after {read.first_input}]")
            states = labels[: by_value.max() + 1]
            level = Variable(name, states, tuple(parents), tuple(parents.values()), ())
            self._add(level, Branching(owner, outcomes if previous else outcomes[0]))
            previous = [level]
        return level


def _shared_ors(graph: GateGraph) -> Ors:
    """Rewrites the graph so that ORs alone stand above its independent parts.

    A part that nothing else reads into is one input to the diagram.
    """
    readers = graph.readers()
    independent = set(graph.tests)
    # Whether only one gate reads a node, by the number that it now has.
    alone: dict[int, bool] = {node: readers[node] == 1 for node in graph.tests}
    old_numbers = iter(graph.live())

    def grouped(at_least: int, inputs: list[Signal]) -> Signal:
        own = [signal for signal in inputs if alone.get(abs(signal))]
        others = [signal for signal in inputs if not alone.get(abs(signal))]
        is_read_once = readers[next(old_numbers)] == 1
        if not others:
            part = graph.vote(at_least, own)
            independent.add(abs(part))
            alone[abs(part)] = is_read_once
            return part
        if at_least > 1:
            return _vote_as_ors(graph, at_least, inputs)
        part = graph.any_of(own)
        independent.add(abs(part))
        return graph.any_of([part, *others])

    graph.replace(graph.live(), grouped)
    return {n: vote.inputs for n, vote in graph.live().items() if n not in independent}


def _vote_as_ors(graph: GateGraph, at_least: int, inputs: list[Signal]) -> Signal:
    if at_least * len(inputs) + len(graph.votes) > _MOST_GATES:
        raise _TooLarge
    # Whether at least 0, 1, 2... of the inputs so far hold.
    reached = [TRUE] + [FALSE] * at_least
    for signal in inputs:
        for count in range(at_least, 0, -1):
            just_now = graph.vote(2, [reached[count - 1], signal])
            reached[count] = graph.any_of([reached[count], just_now])
    return reached[at_least]


def _first_to_finish(ors: Ors, outputs: list[int], budget: int) -> Levels:
    """The order of the inputs decides the size, so several orders take turns."""
    racing = [
        Levels(ors, outputs, order) for order in input_orders(ors, outputs) if order
    ]
    while racing and budget > 0:
        levels = min(racing, key=lambda levels: levels.work)
        budget -= levels.advance()
        if levels.width > _MOST_STATES:
            racing.remove(levels)
        elif levels.is_complete:
            return levels
    raise _TooLarge

"""One probability of a network, as a function of the entries of its tables."""

from collections.abc import Iterable, Mapping

import networkx as nx
import numpy as np

from propagen.errors import InputError
from propagen.evidence.findings import known_states, likelihoods_in
from propagen.inference.parametric.arrays import Flags, Floats
from propagen.inference.parametric.circuit import SIDE, Circuit, Leaf
from propagen.inference.parametric.tables import ONE, ZERO, Tables
from propagen.inference.question import Question
from propagen.inference.values import Values
from propagen.network.model import Network
from propagen.planner.findings import after_findings
from propagen.planner.limits import too_large
from propagen.planner.plan import Plan
from propagen.planner.planning import make_plan
from propagen.progress import Progress, quiet
from propagen.text.findings import findings_text

# How many floats one batch of points may take.
_BATCH_FLOATS = 2_000_000
# What planning may assume of a circuit: some run once, and some for thousands of points.
_RUNS = 100
# With their derivatives, messages of this many entries take about 6 GB.
_MAX_ENTRIES = 80_000_000


class Posterior:
    """Its answers have two sides, the probability and its complement, each accurate."""

    def __init__(
        self, tables: Tables, question: Question, progress: Progress = quiet
    ) -> None:
        self.tables, self.question = tables, question
        self.known = known_states(question.evidence)
        network = tables.network.ancestral(question.variables)
        _check_decisions(network, question)
        left = after_findings(network, self.known, entries_move=True).network
        plan = make_plan(left, [question.variable], question.evidence, progress, _RUNS)
        progress("propagating")
        leaves = {name: self._table(name) for name in network.variables}
        # The tables that can move the answer. The others can only rule out the evidence.
        self.relevant = _connected(leaves, question.variable)
        near = {name: leaves.pop(name) for name in self.relevant}
        weights = {
            name: Leaf((name,), tables.add_weights(likelihood.values()))
            for name, likelihood in likelihoods_in(question.evidence).items()
        }
        self.circuit = Circuit(plan, near, self._selector(), weights)
        self._others = Circuit(
            plan, leaves, Leaf((SIDE,), np.array([ONE, ONE])), weights
        )
        _check_memory(plan, [self.circuit, self._others])
        floats = len(tables.constants) + sum(self.circuit.products)
        self.batch_size = max(1, _BATCH_FLOATS // (floats + sum(self._others.products)))

    @staticmethod
    def of(
        network: Network, question: Question, progress: Progress = quiet
    ) -> "Posterior":
        return Posterior(Tables(network, question.variables), question, progress)

    def at(self, values: Values) -> Floats:
        """Both sides at one point, which must be a valid one."""
        sides = self.sides(self.tables.at(values))[:, 0]
        if np.isnan(sides[0]):
            raise self.impossible()
        return sides

    def if_defined(self, values: Values) -> Floats | None:
        try:
            return self.at(values)
        except InputError:
            return None

    def sides(self, entries: Floats, check_others: bool = True) -> Floats:
        """NaN where an entry is NaN or the evidence is impossible."""
        valid: Flags = np.asarray(~np.isnan(entries).any(axis=0))
        entries = np.nan_to_num(entries)
        if check_others:
            valid &= self._others.weights(entries).scaled[0] > 0
        scaled = self.circuit.weights(entries).scaled
        with np.errstate(invalid="ignore"):
            return np.where(valid, scaled / scaled.sum(axis=0), np.nan)

    def sides_near(self, coordinates: Floats) -> Floats:
        """For any number of points of the parameters, a batch at a time."""
        cuts = range(self.batch_size, coordinates.shape[-1], self.batch_size)
        batches = np.split(coordinates, list(cuts), axis=-1)
        return np.hstack([self.sides(self.tables.near(batch)) for batch in batches])

    def slopes(self, entries: Floats, sides: Floats) -> Floats:
        """The derivative of the probability in each entry, with all others held."""
        return quotient_slopes(self.circuit.derivatives(entries), sides)

    def impossible(self) -> InputError:
        found = findings_text(self.question.evidence)
        return InputError(f"the evidence {found} has probability zero")

    def _table(self, name: str) -> Leaf:
        variable = self.tables.network.variables[name]
        sizes = [*map(len, variable.parent_states), len(variable.states)]
        positions = self.tables.positions(name).reshape(sizes)
        leaf = self._observed(Leaf((*variable.parents, name), positions))
        return leaf._replace(has_rows=name in leaf.axes and not variable.parameters)

    def _selector(self) -> Leaf:
        """Sends the event's state to one side, and the other states to the other."""
        name, state, _ = self.question
        asked = np.array([s == state for s in self._states(name)])
        return self._observed(Leaf((SIDE, name), np.where([asked, ~asked], ONE, ZERO)))

    def _observed(self, leaf: Leaf) -> Leaf:
        """Without the axes whose state is known."""
        axes, index = [], list[int | slice]()
        for axis, size in zip(leaf.axes, leaf.positions.shape):
            if axis in self.known:
                index.append(self._states(axis).index(self.known[axis]))
            elif size == 1:
                index.append(0)
            else:
                index.append(slice(None))
                axes.append(axis)
        return Leaf(tuple(axes), np.asarray(leaf.positions[tuple(index)]))

    def _states(self, name: str) -> tuple[str, ...]:
        return self.tables.network.variables[name].states


def quotient_slopes(derivatives: Floats, sides: Floats) -> Floats:
    """The quotient rule, for derivatives that are divided by the sum of the sides."""
    with np.errstate(invalid="ignore"):
        rising, falling = derivatives
        slopes: Floats = _times(rising, sides[1]) - _times(falling, sides[0])
    return slopes


def _times(derivatives: Floats, side: Floats) -> Floats:
    """At an entry of 0, a derivative may exceed every float."""
    return np.where(side == 0, 0.0, derivatives * side)


def _check_memory(plan: Plan, circuits: Iterable[Circuit]) -> None:
    entries = sum(one.size(node.axes) for one in circuits for node in one.nodes)
    if entries > _MAX_ENTRIES:
        largest = plan.cost.largest_clique
        reason = f"its messages have {entries:,} entries, and may have {_MAX_ENTRIES:,}"
        raise too_large(reason, largest.variables, largest.size)


def _check_decisions(network: Network, question: Question) -> None:
    if question.variable in network.decisions:
        raise InputError(
            f"{question.variable} is a decision, so it has no probabilities"
        )
    for name in network.decisions:
        if name not in question.evidence:
            raise InputError(
                f"{question} depends on the decision {name}; give it as a finding"
            )


def _connected(leaves: Mapping[str, Leaf], target: str) -> list[str]:
    """The tables that unobserved variables link to the target."""
    links: nx.Graph[str] = nx.Graph()
    links.add_node(target)
    for leaf in leaves.values():
        nx.add_path(links, leaf.axes)
    linked = nx.node_connected_component(links, target)
    return [name for name, leaf in leaves.items() if linked.intersection(leaf.axes)]

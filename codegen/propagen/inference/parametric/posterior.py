"""One probability of a network, as a function of the entries of its tables."""

import functools

import numpy as np

from propagen.errors import InputError
from propagen.evidence.findings import known_states, likelihoods_in
from propagen.inference.parametric.arrays import Flags, Floats
from propagen.inference.parametric.entries import Entries
from propagen.inference.parametric.layout import SIDE, Leaf, RouteLayout
from propagen.inference.parametric.propagation import Propagation
from propagen.inference.parametric.tables import ONE, ZERO, EntryList
from propagen.inference.question import Conditional
from propagen.inference.selections import Selection
from propagen.inference.values import ExactValues
from propagen.network.parts import Variable
from propagen.network.unfolding import Branching
from propagen.planner.relevance import Dependence, check_decisions
from propagen.progress import Progress, quiet
from propagen.text.findings import findings_text

# How many floats one batch of points may take.
_BATCH_FLOATS = 4_000_000
# What planning may assume of a search.
MANY_RUNS = 100


class Posterior:
    """Its answers have two sides, the probability and its complement, each accurate."""

    def __init__(
        self,
        tables: EntryList,
        question: Conditional,
        progress: Progress = quiet,
    ) -> None:
        self.tables, self.question = tables, question
        self.known = known_states(question.evidence)
        weights = likelihoods_in(question.evidence)
        network = tables.network.ancestral(question.variables)
        if question.variable in network.decisions:
            raise InputError(
                f"{question.variable} is a decision, so it has no probabilities"
            )
        asked = [question.variable], self.known, weights
        check_decisions(network, *asked)
        # The tables that can move the answer. The others can only rule out the evidence.
        self.relevant = Dependence(network).tables(*asked)
        leaves = {name: [self._table(name)] for name in network.variables}
        for name, likelihood in weights.items():
            positions = tables.add_weights(likelihood.values())
            leaves[name].append(self._observed(Leaf((name,), positions)))
        near = [leaf for name in self.relevant for leaf in leaves.pop(name)]
        near.append(self._selector())
        self.layout = RouteLayout(near, tables.constants, tables.runs, progress)
        self.propagation = Propagation(self.layout)
        self._other_leaves = [leaf for own in leaves.values() for leaf in own]
        others = [leaf.positions.ravel() for leaf in self._other_leaves]
        self._other_positions = np.concatenate([[ONE], *others])
        floats = len(tables.constants) + self.layout.stored
        self.batch_size = max(1, _BATCH_FLOATS // floats)
        progress("propagating")

    def at(self, values: ExactValues) -> Floats:
        """Both sides at one point, which must be a valid one."""
        sides = self.sides(self.tables.exact_entries(values))[:, 0]
        if np.isnan(sides[0]):
            raise self.impossible()
        return sides

    def if_defined(self, values: ExactValues) -> Floats | None:
        try:
            return self.at(values)
        except InputError:
            return None

    def sides(self, entries: Entries, check_others: bool = True) -> Floats:
        """NaN where an entry is NaN or the evidence is impossible."""
        valid: Flags = np.asarray(~np.isnan(entries.scaled).any(axis=0))
        if not valid.all():
            sides = np.full((2, len(valid)), np.nan)
            if valid.any():
                sides[:, valid] = self.sides(entries.at(valid), check_others)
            return sides
        sides = self.propagation.sides(entries)
        if check_others:
            sides[:, ~self.others_allow(entries)] = np.nan
        return sides

    def others_allow(self, entries: Entries) -> Flags:
        """Where the tables that cannot move the answer leave the evidence possible."""
        if entries.scaled[self._other_positions].all():
            return np.full(entries.scaled.shape[-1], True)
        return np.asarray(~np.isnan(self._others.sides(entries)[0]))

    def sides_near(self, points: Floats) -> Floats:
        """For any number of points of the parameters, a batch at a time."""
        cuts = range(self.batch_size, points.shape[-1], self.batch_size)
        batches = np.split(points, list(cuts), axis=-1)
        return np.hstack([self.sides(self.tables.entries(batch)) for batch in batches])

    def slopes(self, entries: Entries) -> Floats:
        """The derivative of the probability in each entry, with all others held."""
        sides, derivatives = self.propagation.derivatives(entries)
        return quotient_slopes(derivatives, sides)

    def impossible(self) -> InputError:
        found = findings_text(self.question.evidence)
        return InputError(f"the evidence {found} has probability zero")

    @functools.cached_property
    def _others(self) -> Propagation:
        both_sides = Leaf((SIDE,), np.array([ONE, ONE]))
        leaves = [*self._other_leaves, both_sides]
        return Propagation(RouteLayout(leaves, self.tables.constants, 1, quiet))

    def _table(self, name: str) -> Leaf:
        variable = self.tables.network.variables[name]
        if isinstance(origin := self.tables.network.origins.get(name), Branching):
            return self._level(variable, origin)
        sizes = [*map(len, variable.parent_states), len(variable.states)]
        positions = self.tables.positions(name).reshape(sizes)
        leaf = self._observed(Leaf((*variable.parents, name), positions))
        return leaf._replace(
            moves=bool(variable.parameters or self.tables.editable(name).any()),
            has_rows=name in leaf.axes and not variable.parameters,
        )

    def _level(self, variable: Variable, origin: Branching) -> Leaf:
        """A parent whose state is known keeps its axis, with that one state."""
        outcomes, axes = origin.outcomes, (*variable.parents, variable.name)
        for axis, parent in enumerate(variable.parents):
            if parent in self.known:
                state = self._states(parent).index(self.known[parent])
                outcomes = outcomes.take([state], axis)
        selection = Selection(axes, outcomes, len(variable.states))
        return Leaf(axes, np.zeros(0, np.intp), selection=selection)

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

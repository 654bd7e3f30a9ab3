"""Exact draws: the forward pass over the evidence, and a draw at each step back.

Variables that are no ancestors of the evidence are then drawn from their own rows.
"""

import graphlib
import math
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from propagen.errors import InputError
from propagen.evidence.findings import Evidence, known_states, likelihoods_in
from propagen.inference.engine import (
    FLOATS,
    Factor,
    Messages,
    NumericAlgebra,
    Route,
    RouteStep,
    safely,
)
from propagen.inference.engine.algebras import Axes
from propagen.inference.parametric.arrays import Floats, Indices
from propagen.inference.parametric.tables import EntryList
from propagen.inference.values import ExactValues, with_defaults
from propagen.network.model import Network
from propagen.planner.conditioning import MAX_ENTRIES
from propagen.planner.findings import impossible, table_shape
from propagen.progress import Progress
from propagen.text.names import natural_order

_NUMBERS_IN_CHUNK = 1_000_000


class Draw(NamedTuple):
    """Some variables at once, given others that are drawn before."""

    given: Axes
    drawn: Axes
    # A row for each state of those given. It rises to exactly 1.
    cumulative: Floats


class CaseSampler:
    def __init__(
        self,
        network: Network,
        evidence: Evidence,
        settings: ExactValues,
        progress: Progress,
    ) -> None:
        network = network.without_utilities()
        _check_decisions(network, evidence)
        names = sorted(network.variables, key=natural_order)
        self.states = {name: network.variables[name].states for name in names}
        self._evidence, self._progress = evidence, progress
        tables = EntryList(network, network.variables)
        values = with_defaults(network, settings, tables.parameters.names)
        # Until an algebra is chosen, a factor holds the places of its entries.
        weights = [
            Factor((name,), tables.add_weights(list(likelihood.values())))
            for name, likelihood in likelihoods_in(evidence).items()
        ]
        self._entries = tables.exact_entries(values)
        variables = tables.network.variables
        self._sizes = {name: len(v.states) for name, v in variables.items()}
        self._known = {name: 0 for name, size in self._sizes.items() if size == 1}
        for name, state in known_states(evidence).items():
            self._known[name] = variables[name].states.index(state)
        informed = tables.network.ancestral(evidence).variables
        factors = [
            Factor((*v.parents, name), tables.positions(name).reshape(table_shape(v)))
            for name, v in informed.items()
        ]
        self._draws = self._draws_under_evidence(factors + weights)
        floats = self._entries.floats[:, 0]
        parents = {name: variable.parents for name, variable in variables.items()}
        for name in graphlib.TopologicalSorter(parents).static_order():
            if name not in informed:
                rows = floats[tables.positions(name)]
                self._draws.append(self._draw(parents[name], (name,), rows))

    def columns(self, count: int, seed: int) -> dict[str, list[str]]:
        columns: dict[str, list[str]] = {name: [] for name in self.states}
        for chunk in self.spelt(count, seed, str):
            for column, cells in zip(columns.values(), chunk):
                column += cells
        return columns

    def spelt(
        self, count: int, seed: int, spell: Callable[[str], str]
    ) -> Iterator[list[list[str]]]:
        """Chunks of cases, each as a column of texts for each variable."""
        texts = {
            name: np.array(list(map(spell, states)), object)
            for name, states in self.states.items()
        }
        for chunk in self._chunks(count, seed):
            yield [texts[name][chunk[name]].tolist() for name in texts]

    def _chunks(self, count: int, seed: int) -> Iterator[dict[str, Indices]]:
        """The position of each variable's state, in each of some cases."""
        random = np.random.default_rng(seed)
        size = max(100, _NUMBERS_IN_CHUNK // len(self._sizes))
        for start in range(0, count, size):
            self._progress("drawing", start / count)
            rows = min(size, count - start)
            # Each case takes consecutive numbers, so a longer sample extends a shorter.
            chances = random.random((rows, len(self._draws))).T.copy()
            states = {name: np.full(rows, at) for name, at in self._known.items()}
            for draw, chance in zip(self._draws, chances):
                states |= self._drawn(draw, states, chance)
            yield states

    def _drawn(
        self, draw: Draw, states: Mapping[str, Indices], chance: Floats
    ) -> dict[str, Indices]:
        row = np.zeros(len(chance), np.intp)
        for name in draw.given:
            row = row * self._sizes[name] + states[name]
        # A binary search in each case's row, for the first sum above its chance.
        width = draw.cumulative.shape[1]
        sums, first = draw.cumulative.ravel(), row * width
        found, remaining = first, width
        while remaining > 1:
            half = remaining // 2
            found = found + half * (sums[found + (half - 1)] <= chance)
            remaining -= half
        shape = [self._sizes[name] for name in draw.drawn]
        return dict(zip(draw.drawn, np.unravel_index(found - first, shape)))

    def _draws_under_evidence(self, factors: list[Factor]) -> list[Draw]:
        sliced = [FLOATS.select(factor, self._known) for factor in factors]
        scopes: list[Axes] = [factor.scope for factor in sliced]
        route = Route.planned(scopes, self._sizes, progress=self._progress)
        clusters = (
            {n for s in sides for n in s.kept} for sides in route.steps.values()
        )
        needed = sum(math.prod(map(self._sizes.__getitem__, one)) for one in clusters)
        if needed > MAX_ENTRIES:
            raise InputError(
                f"drawing under this evidence needs {needed:.3g} numbers in memory, "
                f"and the limit is {MAX_ENTRIES:.3g}"
            )

        def attempt(algebra: NumericAlgebra) -> list[Draw]:
            tables = [self._table(algebra, *factor) for factor in sliced]
            messages = route.forward(tables, algebra, algebra.table((), 1.0))
            algebra.check(messages.total)
            if algebra.logs(messages.total) == -np.inf:
                raise impossible(
                    known_states(self._evidence), likelihoods_in(self._evidence)
                )
            steps = [step for step in reversed(route.steps) if route.steps[step]]
            return [
                draw
                for step in steps
                for draw in self._draws_at(algebra, messages, step, route.steps[step])
            ]

        return safely(attempt)

    def _table(self, algebra: NumericAlgebra, axes: Axes, places: Indices) -> Factor:
        scaled, exponents = self._entries.rows(places)
        if exponents is None or not algebra.is_wide:
            return algebra.table(axes, self._entries.rows(places).floats[..., 0])
        table = algebra.table(axes, scaled[..., 0])
        table.entries[1] += exponents[..., 0]
        return table

    def _draws_at(
        self,
        algebra: NumericAlgebra,
        messages: Messages,
        step: RouteStep,
        sides: tuple[RouteStep, ...],
    ) -> Iterator[Draw]:
        """The variables that a step sums out, given those that it keeps."""
        left, right = (messages.values[side] for side in sides)
        total = messages.values[step]
        given: Axes = total.scope
        drawn: Axes = tuple(sorted({*left.scope, *right.scope}.difference(given)))
        if drawn:
            joint = algebra.multiply(left, right, given + drawn)
            if algebra.is_wide:
                joint = algebra.multiply(
                    joint, algebra.reciprocal(total), given + drawn
                )
            yield self._draw(given, drawn, algebra.floats(joint, given + drawn))

    def _draw(self, given: Axes, drawn: Axes, weights: Floats) -> Draw:
        width = math.prod(self._sizes[name] for name in drawn)
        sums = weights.reshape(-1, width).cumsum(axis=1)
        # No case reaches a row whose sum is 0.
        return Draw(given, drawn, sums / np.where(sums[:, -1:] > 0, sums[:, -1:], 1))


def _check_decisions(network: Network, evidence: Evidence) -> None:
    for name in network.decisions:
        if name not in evidence:
            states = ", ".join(map(repr, network.variables[name].states))
            raise InputError(
                f"the decision {name!r} cannot be drawn: give it as a finding, "
                f"one of {states}"
            )

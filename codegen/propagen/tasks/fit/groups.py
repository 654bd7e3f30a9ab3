"""Groups of cases that observe the same costly variables, and so share a route.

A variable that all cases of a group observe is no axis there: each case takes its own
slice of the tables. Cheap networks need one group. In costly ones, cases are divided
for as long as the products that this saves outweigh one more pass through the steps.
"""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from propagen.errors import InputError
from propagen.inference.engine import Route, RouteStep
from propagen.inference.engine.algebras import Axes
from propagen.inference.parametric.arrays import Indices
from propagen.planner.conditioning import MAX_ENTRIES
from propagen.progress import Progress
from propagen.tasks.fit.observations import Kinds

# No variable has a blank name.
CASES = ""
# Calling NumPy for one step takes as long as this many products.
_STEP_COST = 8_000
# Slicing the tables for each case is not worth a smaller saving than this.
_LEAST_SAVING = 500
# A chunk's arrays should stay in the processor's cache, but few cases make slow loops.
_CACHED_ENTRIES, _MOST_ENTRIES, _ENOUGH_CASES = 1_000_000, 10_000_000, 500
# Cases share their calls and skip most states, so many are worth one run's planning.
_CASES_IN_RUN = 200


class CaseLeaf(NamedTuple):
    """A table, as the places of its entries in the list of all numbers."""

    axes: Axes
    places: Indices
    # If its entries differ from case to case, what each case adds to the places.
    offsets: NDArray[Any] | None = None

    @property
    def scope(self) -> Axes:
        return self.axes if self.offsets is None else (*self.axes, CASES)

    def places_for(self, rows: slice | Indices) -> Indices:
        if self.offsets is None:
            return self.places
        return np.asarray(self.places[..., None] + self.offsets[rows])

    def sliced(self, known: Mapping[str, Kinds], cases: Indices) -> "CaseLeaf":
        """For these cases, with the states of the known variables in their offsets."""
        offsets = None if self.offsets is None else self.offsets[cases]
        stride = self.places.size
        for name, size in zip(self.axes, self.places.shape):
            stride //= size
            if name in known:
                shift = stride * known[name].astype(np.int32)
                offsets = shift if offsets is None else offsets + shift
        corner = tuple(0 if name in known else slice(None) for name in self.axes)
        axes = tuple(name for name in self.axes if name not in known)
        return CaseLeaf(axes, np.asarray(self.places[corner]), offsets)


class Group(NamedTuple):
    cases: Indices
    known: frozenset[str]
    # The leaves that have an axis left, by their numbers among all, and their route.
    leaves: dict[int, CaseLeaf]
    route: Route
    chunk_size: int


class Grouping:
    def __init__(
        self,
        leaves: Sequence[CaseLeaf],
        states: Mapping[str, Kinds],
        count: int,
        progress: Progress,
    ) -> None:
        """A code in `states` that is too large for a state stands for any other cell."""
        self._leaves, self._states, self._count = leaves, states, count
        self._sizes = {n: k for f in leaves for n, k in zip(f.axes, f.places.shape)}
        self._names = list(states)
        self._seen = np.array([states[n] < self._sizes[n] for n in self._names]).T
        always = self._known(self._seen)
        scopes = [_without(always, leaf.axes) for leaf in leaves]
        runs = 1 + count // _CASES_IN_RUN
        self._whole = Route.planned(scopes, self._sizes, runs=runs, progress=progress)
        self._clusters = [
            {name for side in sides for name in side.kept}
            for sides in self._whole.steps.values()
        ]

    def groups(self) -> Iterator[Group]:
        pending = [np.arange(self._count)]
        while pending:
            cases = pending.pop()
            seen = self._seen[cases]
            known = self._known(seen)
            savings = self._savings(known) * seen.sum(axis=0)
            if savings.max() > _STEP_COST * len(self._clusters):
                observing = seen[:, savings.argmax()]
                pending += [cases[observing], cases[~observing]]
            else:
                yield self._group(cases, known)

    def _known(self, seen: NDArray[np.bool_]) -> frozenset[str]:
        return frozenset(self._names[at] for at in np.flatnonzero(seen.all(axis=0)))

    def _savings(self, known: Collection[str]) -> NDArray[np.float64]:
        """For each variable, the products that knowing it too would save in a case."""
        found = dict.fromkeys(self._sizes, 0.0)
        for cluster in self._clusters:
            unknown = cluster.difference(known)
            products = self._size(unknown)
            for name in unknown:
                found[name] += products - products / self._sizes[name]
        savings = np.array([found[name] for name in self._names])
        return np.where(savings > _LEAST_SAVING, savings, 0.0)

    def _group(self, cases: Indices, known: frozenset[str]) -> Group:
        states = {name: self._states[name][cases] for name in known}
        leaves = {
            at: leaf.sliced(states, cases)
            for at, leaf in enumerate(self._leaves)
            if not known.issuperset(leaf.axes)
        }
        route = self._route(leaves, known)
        entries = sum(self._size(_without([CASES], step.kept)) for step in route.steps)
        if entries > MAX_ENTRIES:
            raise InputError(
                f"the cases leave too much unobserved: one of them needs {entries:.3g} "
                f"numbers in memory, and the limit is {MAX_ENTRIES:.3g}"
            )
        most = max(_ENOUGH_CASES, _CACHED_ENTRIES // entries)
        most = max(1, min(most, _MOST_ENTRIES // entries))
        chunks = math.ceil(len(cases) / most)
        return Group(cases, known, leaves, route, math.ceil(len(cases) / chunks))

    def _route(self, leaves: Mapping[int, CaseLeaf], known: Collection[str]) -> Route:
        """The route of all cases, without the variables and leaves that are settled."""
        route = Route([leaf.scope for leaf in leaves.values()])
        made: dict[RouteStep, RouteStep] = {
            self._whole.leaves[at]: step for at, step in zip(leaves, route.leaves)
        }
        for step, sides in self._whole.steps.items():
            present = [made[side] for side in sides if side in made]
            if len(present) == 2:
                kept = _without(known, step.kept)
                if any(CASES in side.kept for side in present):
                    kept += (CASES,)
                made[step] = route.product(present[0], present[1], kept)
            elif present:
                made[step] = present[0]
        if self._whole.goal in made:
            route.product(made[self._whole.goal], route.unit, (CASES,))
        return route

    def _size(self, names: Collection[str]) -> int:
        return math.prod(map(self._sizes.__getitem__, names))


def _without(known: Collection[str], axes: Axes) -> Axes:
    return tuple(name for name in axes if name not in known)

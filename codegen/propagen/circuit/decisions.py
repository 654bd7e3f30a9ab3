"""When a call has to be told a decision, as a condition on what it observes."""

import itertools
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import networkx as nx

from propagen.errors import InputError
from propagen.planner.plan import Plan
from propagen.planner.planning import arc_graph
from propagen.planner.relevance import Dependence

# Every combination of this many observables is tried, those nearest the decision.
_MOST_TRIED = 8

ObservableGroup = tuple[str, ...]
# Whether a decision matters, given what is observed, and what may be.
RelevanceTest = Callable[[str, Sequence[str], Sequence[str]], bool]


class Situation(NamedTuple):
    """A variable of each of some groups is observed, and some variables are not."""

    observed: list[ObservableGroup]
    unobserved: list[str]


class NeededDecision(NamedTuple):
    name: str
    # A call in any of these is refused.
    situations: list[Situation]

    def refuses(self, observed: Collection[str]) -> bool:
        seen = set(observed)
        return any(
            seen.isdisjoint(situation.unobserved)
            and not any(map(seen.isdisjoint, situation.observed))
            for situation in self.situations
        )


def decisions_for_targets(plan: Plan) -> list[NeededDecision]:
    if not plan.network.decisions:
        return []
    dependence = Dependence(plan.network)

    def matters(name: str, observed: Sequence[str], perhaps: Sequence[str]) -> bool:
        known = [*plan.given, *observed]
        return name in dependence.tables(plan.targets, known, perhaps)

    return list(_needed(plan, matters))


def decisions_for_evidence(plan: Plan) -> list[NeededDecision]:
    """Those that the probability of the evidence depends on."""
    dependence, decisions = Dependence(plan.network), set(plan.network.decisions)

    def matters(name: str, observed: Sequence[str], perhaps: Sequence[str]) -> bool:
        known = [*plan.given, *decisions.intersection(observed)]
        return name in dependence.tables([*observed, *perhaps], known)

    return list(_needed(plan, matters))


def _needed(plan: Plan, matters: RelevanceTest) -> Iterator[NeededDecision]:
    for name in plan.network.decisions:
        others = [one for one in plan.observables if one != name]
        if name in plan.given or not matters(name, [], others):
            continue
        inputs = [one for one in others if one not in plan.targets]
        if name not in plan.observables and matters(name, inputs, []):
            raise InputError(
                f"the question depends on the decision {name!r}; make it an observable"
            )
        near, far = _groups(plan, name, others)
        groups = [*((one,) for one in near), *far]
        needed = {}
        for flags in itertools.product([False, True], repeat=len(groups)):
            observed = list(itertools.compress(near, flags))
            perhaps = itertools.chain(*itertools.compress(far, flags[len(near) :]))
            needed[flags] = matters(name, observed, list(perhaps))
        own = [name] if name in plan.observables else []
        if situations := list(_situations(groups, needed, own)):
            yield NeededDecision(name, situations)


def _groups(
    plan: Plan, decision: str, observables: Sequence[str]
) -> tuple[list[str], list[ObservableGroup]]:
    """The nearest observables, and the rest: the decision's effects, and the others."""
    arcs = arc_graph(plan.network)
    distances = nx.single_source_shortest_path_length(arcs.to_undirected(), decision)
    connected = [name for name in observables if name in distances]
    connected.sort(key=distances.__getitem__)
    rest, effects = set(connected[_MOST_TRIED:]), nx.descendants(arcs, decision)
    far = [tuple(sorted(group)) for group in (rest & effects, rest - effects) if group]
    return sorted(connected[:_MOST_TRIED]), far


def _situations(
    groups: Sequence[ObservableGroup],
    needed: Mapping[tuple[bool, ...], bool],
    own: list[str],
) -> Iterator[Situation]:
    """A few that cover the combinations in which the decision is needed."""

    def covered(fixed: Mapping[int, bool]) -> Iterator[tuple[bool, ...]]:
        places = range(len(groups))
        choices = ([fixed[at]] if at in fixed else [False, True] for at in places)
        return itertools.product(*choices)

    pending = {flags for flags in needed if needed[flags]}
    while pending:
        fixed = dict(enumerate(min(pending)))
        for at in range(len(groups)):
            wider = {other: flag for other, flag in fixed.items() if other != at}
            if all(needed[flags] for flags in covered(wider)):
                fixed = wider
        pending.difference_update(covered(fixed))
        observed = [groups[at] for at in fixed if fixed[at]]
        unobserved = [name for at in fixed if not fixed[at] for name in groups[at]]
        yield Situation(observed, [*own, *unobserved])

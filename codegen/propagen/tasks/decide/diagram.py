"""A network with decisions and utilities, and what is known from the start."""

import graphlib
from collections.abc import Iterable, Mapping, Sequence

from propagen.errors import InputError
from propagen.evidence.findings import Evidence, known_states, likelihoods_in
from propagen.evidence.intervention import intervened
from propagen.network.model import Network
from propagen.network.parts import Labels, probabilities
from propagen.text.names import natural_order


class InfluenceDiagram:
    """A decision that is among the findings is made already. The others are open.

    `learnt` are variables that every open decision knows, besides its own.
    """

    def __init__(
        self, network: Network, evidence: Evidence, learnt: Sequence[str] = ()
    ) -> None:
        _check_utilities(network)
        made = {name: evidence[name] for name in network.decisions if name in evidence}
        self.source = intervened(network, made)
        self.evidence, self.learnt = evidence, tuple(learnt)
        self.utilities = network.utilities
        self.likelihoods = likelihoods_in(evidence)
        # The positions of the states that are certain from the start.
        self.fixed = _fixed(self.source, evidence)
        self.order = _in_order(self.source)

        named = [*evidence, *learnt, *self.fixed]
        for name in self.order:
            named += self.knows(name)
        for utility in network.utilities.values():
            named += utility.parents
        self.network = self.source.unfolded(named)
        self.sizes = {n: len(v.states) for n, v in self.network.variables.items()}
        self._last_cause = _last_causes(self.network, self.order)
        self._check_known_early(evidence, "a finding on {} cannot be known")
        self._check_known_early(learnt, "{} cannot be learnt")

    def scope(self, names: Iterable[str]) -> Labels:
        """The axes of a table over these variables."""
        return tuple(name for name in names if name not in self.fixed)

    def family(self, name: str) -> Labels:
        return self.scope([*self.network.variables[name].parents, name])

    def chance_behind(self, names: Iterable[str]) -> list[str]:
        """The chance variables among these, the findings, and the ancestors of both."""
        part = self.network.ancestral([*names, *self.evidence])
        return [name for name, one in part.variables.items() if not one.is_decision]

    def parameters(self) -> list[str]:
        """Those that the tables and the utilities name."""
        names = {n for one in self.source.variables.values() for n in one.parameters}
        return sorted(names.union(*(u.parameters for u in self.utilities.values())))

    def underlying(self) -> set[str]:
        declared = self.source.parameters
        return {one for name in self.parameters() for one in declared[name].underlying}

    def last_cause(self, names: Iterable[str]) -> int:
        """The position of the last decision that bears on any of these, or -1."""
        return max((self._last_cause[name] for name in names), default=-1)

    def knows(self, decision: str) -> Labels:
        """What it is told itself, apart from what it remembers."""
        return self.learnt + self.source.variables[decision].knows

    def news(self) -> list[Labels]:
        """For each decision, the chance variables that it is the first to know."""
        seen, news = set(self.order), []
        for decision in self.order:
            told = dict.fromkeys(self.knows(decision))
            news.append(tuple(name for name in told if name not in seen))
            seen.update(told)
        return news

    def _check_known_early(self, names: Iterable[str], refusal: str) -> None:
        for name in names:
            if (position := self._last_cause[name]) < 0:
                continue
            decision = self.order[position]
            cause = "is" if name == decision else f"depends on {decision!r}, which is"
            raise InputError(
                f"{refusal.format(repr(name))} from the start: it {cause} a decision "
                f"that is still open; give the choice of {decision} as a finding"
            )


def _check_utilities(network: Network) -> None:
    for name, reason in network.left_out_utilities.items():
        why = f" ({reason})" if reason else ""
        raise InputError(
            f"the utility {name!r} was left out{why}, so no policy can be called best"
        )
    if not network.utilities:
        raise InputError("the network has no utilities, so no policy is best")


def _fixed(network: Network, evidence: Evidence) -> dict[str, int]:
    fixed = {}
    for name, variable in network.variables.items():
        if variable.is_set:
            fixed[name] = probabilities(variable.rows[0]).index(1)
        elif len(variable.states) == 1 and not variable.is_decision:
            fixed[name] = 0
    for name, state in known_states(evidence).items():
        fixed[name] = network.variables[name].states.index(state)
    return fixed


def _in_order(network: Network) -> Labels:
    """The decisions, each after those that lead to it, and otherwise by name."""
    arcs = {name: variable.predecessors for name, variable in network.variables.items()}
    decisions = set(network.decisions)
    depth: dict[str, int] = {}
    for name in graphlib.TopologicalSorter(arcs).static_order():
        before = max((depth[other] for other in arcs[name]), default=0)
        depth[name] = before + (name in decisions)
    return tuple(sorted(network.decisions, key=lambda n: (depth[n], natural_order(n))))


def _last_causes(network: Network, order: Labels) -> Mapping[str, int]:
    parents = {name: variable.parents for name, variable in network.variables.items()}
    last = {name: position for position, name in enumerate(order)}
    for name in graphlib.TopologicalSorter(parents).static_order():
        if name not in last:
            last[name] = max((last[parent] for parent in parents[name]), default=-1)
    return last

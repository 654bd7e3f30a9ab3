"""Nothing is forgotten: what that adds, and whether an open order then matters."""

import graphlib
import itertools
from collections.abc import Iterator, Mapping

from propagen.errors import InputError
from propagen.notes import note
from propagen.planner.relevance import Dependence
from propagen.tasks.decide.diagram import InfluenceDiagram
from propagen.tasks.decide.stages import Stages
from propagen.text.names import abridged

_MOST_NOTED = 4

# Bit i is set if the decision at position i is a member.
_DecisionSet = int


class Memory:
    def __init__(self, diagram: InfluenceDiagram) -> None:
        self._diagram = diagram
        self._bits = {name: 1 << at for at, name in enumerate(diagram.order)}
        self._before = self._decisions_before()

    def known_to(self, decision: str) -> list[str]:
        """In whatever order the decisions are made."""
        known: list[str] = []
        for earlier in self._diagram.order:
            if self._leads_to(earlier, decision):
                known += [*self._diagram.knows(earlier), earlier]
        return list(dict.fromkeys([*known, *self._diagram.knows(decision)]))

    def note_additions(self) -> None:
        additions = list(itertools.islice(self._additions(), _MOST_NOTED + 1))
        if len(additions) > _MOST_NOTED:
            additions[-1] = "and so on"
        if additions:
            note(f"nothing is forgotten, so {'; '.join(additions)}")

    def check_order(self, plan: Stages) -> None:
        """No decision may gain by coming after one that the graph does not put first."""
        order = self._diagram.order
        if all(itertools.starmap(self._leads_to, itertools.pairwise(order))):
            return
        known = {decision: set(self.known_to(decision)) for decision in order}
        wanted = self._wanted(plan, known)
        for decision in order:
            # It can work out another's choice, if it knows all that the other wants.
            pending = [decision]
            for one in pending:
                for name in sorted(wanted[one] - known[decision] - set(pending)):
                    if name not in self._bits:
                        raise self._refusal(decision, name, known, pending)
                    pending.append(name)

    def _additions(self) -> Iterator[str]:
        for decision in self._diagram.order:
            told = set(self._diagram.knows(decision))
            known = self._diagram.scope(self.known_to(decision))
            if added := tuple(name for name in known if name not in told):
                yield f"{decision} also knows {abridged(added, 8)}"

    def _wanted(
        self, plan: Stages, known: Mapping[str, set[str]]
    ) -> dict[str, set[str]]:
        """What would matter to each decision, if it were made as late as it may be."""
        diagram, dependence = self._diagram, Dependence(self._diagram.network)
        targets: dict[str, set[str]] = {}
        wanted = {}
        for decision, _, expectation in reversed(plan.stages):
            peers = self._peers(decision)
            own = targets[decision] = set()
            for utility in expectation.utilities:
                own.update(plan.scopes[utility])
                if utility in peers:
                    own.update(targets[utility])
            seen = {decision, *peers}.union(*(known[n] for n in (decision, *peers)))
            observed = seen | diagram.fixed.keys()
            tables = dependence.tables(own, observed, diagram.likelihoods)
            wanted[decision] = seen & own.union(*map(diagram.family, tables))
        return wanted

    def _refusal(
        self, decision: str, name: str, known: Mapping[str, set[str]], group: list[str]
    ) -> InputError:
        peers = self._peers(decision)
        other = next(one for one in peers if name in known[one] or one in group)
        return InputError(
            f"the order of the decisions {decision!r} and {other!r} is left open, and "
            f"may matter, since {decision!r} is not told {name!r}; "
            "let the later one know the earlier"
        )

    def _peers(self, decision: str) -> list[str]:
        """The decisions that the graph puts neither before it nor after it."""
        return [
            other
            for other in self._diagram.order
            if other != decision
            and not (self._leads_to(other, decision) or self._leads_to(decision, other))
        ]

    def _leads_to(self, earlier: str, later: str) -> bool:
        return bool(self._before[later] & self._bits[earlier])

    def _decisions_before(self) -> dict[str, _DecisionSet]:
        variables = self._diagram.source.variables
        arcs = {name: variable.predecessors for name, variable in variables.items()}
        before = dict.fromkeys(arcs, 0)
        for name in graphlib.TopologicalSorter(arcs).static_order():
            for other in arcs[name]:
                before[name] |= before[other] | self._bits.get(other, 0)
        return before

"""The messages and marginals of a clique tree (equations 6 and 7), and their order."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from propagen.identifiers import UniqueNames
from propagen.planner.clique_tree import CliqueDraft, clique_name
from propagen.planner.pairing import VariableSet
from propagen.planner.plan import (
    Fan,
    FanProduct,
    Marginal,
    Message,
    Pair,
    Potential,
    Product,
    Received,
    operands,
)


class Cut(NamedTuple):
    """A clique's factors, split in two at one point of its order of multiplication."""

    inside: Product
    outside: Product | None


class Schedule:
    """Completes the clique tree of the core, and derives what each clique computes."""

    def __init__(
        self,
        drafts: dict[str, CliqueDraft],
        families: Mapping[str, VariableSet],
        sizes: Mapping[str, int],
    ) -> None:
        self.drafts = drafts
        self.fans: dict[str, Fan] = {}
        self._families = families
        self._sizes = sizes
        self._homes: dict[str, tuple[CliqueDraft, Product]] = {}
        self._core = {o for draft in drafts.values() for o in operands(draft.inside)}
        self._find_homes(drafts.values())

    def attach(self, children: Mapping[str, Sequence[str]], names: UniqueNames) -> None:
        """Hang on variables with one parent, which change nothing else in the tree.

        `children` lists each parent before the variables that descend from it.
        """
        for parent, group in children.items():
            host, place = self._homes[parent]
            members = []
            for child in group:
                family = self._families[child]
                draft = CliqueDraft(
                    clique_name(family, child, names), family, host.name, child
                )
                draft.factors, draft.inside = [(child,)], Potential(draft.name, 0)
                self.drafts[draft.name] = draft
                self._homes[child] = draft, draft.inside
                members.append(draft.name)
            sent: Product = Received(members[0], host.name)
            if len(members) > 1:
                self.fans[parent] = Fan(parent, host.name, tuple(members))
                sent = FanProduct(parent)
            host.inside = self._inserted(host.inside, place, sent)
            self._homes[parent] = host, sent

    def messages(self) -> list[Message]:
        """All messages: toward the roots, then away from them."""
        outward: list[Message] = []
        senders = [draft for draft in self.drafts.values() if draft.parent is None]
        senders.reverse()
        visited: list[CliqueDraft] = []
        sent: dict[str, Message] = {}
        while senders:
            draft = senders.pop()
            visited.append(draft)
            if draft.parent is not None:
                outward.append(sent[draft.name])
            for child, product in sorted(self._outward(draft), reverse=True):
                sent[child] = self._message(draft, child, product)
                senders.append(self.drafts[child])
        inward = [
            self._message(draft, draft.parent, draft.inside)
            for draft in reversed(visited)
            if draft.parent is not None
        ]
        return inward + outward

    def marginal(self, variable: str) -> Marginal:
        draft, place = self._homes[variable]
        inside, outside = next(
            cut for cut in self._cuts(draft) if self._stands_at(cut.inside, place)
        )
        product = inside if outside is None else Pair(inside, outside)
        summed = tuple(sorted(self._scope(product) - {variable}))
        return Marginal(variable, draft.name, summed, product)

    def work(self, draft: CliqueDraft) -> tuple[int, int]:
        """The multiplications in a clique, and the entries of the tables it makes."""
        multiplications = entries = 0
        for cut in self._cuts(draft):
            if isinstance(cut.inside, Pair):
                outside = self._scope(cut.outside)
                left, right = map(self._scope, cut.inside)
                cluster = left & right | (left | right) & outside
                multiplications += 3 * self.size(cluster)
                entries += 2 * self.size(cluster & outside)
        for factor in draft.factors:
            multiplications += sum(self.size(self._families[name]) for name in factor)
        return multiplications, entries

    def size(self, scope: Iterable[str]) -> int:
        return math.prod(map(self._sizes.__getitem__, scope))

    def _find_homes(self, drafts: Iterable[CliqueDraft]) -> None:
        """For each variable, the cut where its marginal is cheapest to read."""
        offers = defaultdict(list)
        for draft in drafts:
            for position, cut in enumerate(self._cuts(draft)):
                scope = self._scope(cut.inside)
                if not isinstance(cut.inside, Potential):
                    scope &= self._scope(cut.outside)
                for name in scope:
                    offers[name].append((self.size(scope), draft.name, position, cut))
        for name, choices in offers.items():
            _, clique, _, cut = min(choices)
            self._homes[name] = self.drafts[clique], cut.inside

    def _inserted(self, product: Product, place: Product, sent: Product) -> Product:
        if self._stands_at(product, place):
            return Pair(product, sent)
        if not isinstance(product, Pair):
            return product
        return Pair(*(self._inserted(side, place, sent) for side in product))

    def _stands_at(self, product: Product, place: Product) -> bool:
        """Whether a product is the place, but for what was hung on since."""
        if not isinstance(place, Pair):
            return product == place
        core = [operand for operand in operands(product) if operand in self._core]
        return core == list(operands(place))

    def _cuts(self, draft: CliqueDraft) -> Iterator[Cut]:
        above = None if draft.parent is None else Received(draft.parent, draft.name)
        pending = [Cut(draft.inside, above)]
        while pending:
            cut = pending.pop()
            yield cut
            if isinstance(cut.inside, Pair):
                for side, other in (cut.inside[::-1], cut.inside):
                    rest = other if cut.outside is None else Pair(cut.outside, other)
                    pending.append(Cut(side, rest))

    def _outward(self, draft: CliqueDraft) -> Iterator[tuple[str, Product]]:
        for inside, outside in self._cuts(draft):
            if isinstance(inside, Received) and outside is not None:
                yield inside.source, outside
            elif isinstance(inside, FanProduct) and outside is not None:
                for member in self.fans[inside.variable].members:
                    yield member, Pair(outside, FanProduct(inside.variable, member))

    def _message(self, draft: CliqueDraft, target: str, product: Product) -> Message:
        scope = self._scope(product)
        separator = draft.variables & self.drafts[target].variables
        return Message(
            source=draft.name,
            target=target,
            separator=tuple(sorted(separator)),
            summed=tuple(sorted(scope - separator)),
            product=product,
            inward=target == draft.parent,
        )

    def _scope(self, product: Product | None) -> VariableSet:
        if product is None:
            return frozenset()
        if isinstance(product, Pair):
            return self._scope(product.left) | self._scope(product.right)
        if isinstance(product, FanProduct):
            return frozenset({product.variable})
        if isinstance(product, Received):
            source, target = self.drafts[product.source], self.drafts[product.target]
            return source.variables & target.variables
        factor = self.drafts[product.clique].factors[product.index]
        return frozenset().union(*map(self._families.__getitem__, factor))

"""Lowering messages to named steps that each multiply two tables and sum."""

import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from typing import NamedTuple

from propagen.identifiers import UniqueNames, identifier
from propagen.network.model import Network
from propagen.planner.pairing import VariableSet
from propagen.planner.plan import (
    Clique,
    Fan,
    FanProduct,
    Marginal,
    Message,
    Pair,
    Potential,
    Product,
    Received,
    Source,
    Stage,
    Step,
    Table,
)


class Multiplication(NamedTuple):
    left: "Factors"
    right: "Factors"
    name: str = ""


Factors = Source | Multiplication


def table_variables(network: Network, name: str) -> tuple[str, ...]:
    """The axes of a variable's table. A variable with one state needs none."""
    family = (*network.variables[name].parents, name)
    return tuple(one for one in family if len(network.variables[one].states) > 1)


class Lowering:
    """Give it the messages in order, then the marginals. Equal steps are made once."""

    def __init__(
        self, network: Network, cliques: Iterable[Clique], fans: Iterable[Fan]
    ) -> None:
        self.steps: list[Step] = []
        self._cliques = {clique.name: clique for clique in cliques}
        self._fans = {fan.variable: fan for fan in fans}
        self._scopes: dict[Source, VariableSet] = {
            Table(name): frozenset(table_variables(network, name))
            for name in network.variables
        }
        self._depths: dict[Source, int] = {}
        self._made: dict[tuple[frozenset[Source], VariableSet], str] = {}
        self._sent: dict[Received, Source] = {}
        self._fan_trees: dict[str, FanTree] = {}
        self._names = UniqueNames()
        self._partial_products: Counter[str] = Counter()
        # Where the steps that are being made belong.
        self._stage: Stage = "inward"
        self._clique = ""

    def add_message(self, message: Message) -> None:
        self._stage = "inward" if message.inward else "outward"
        self._clique = self._label(message.source)
        match message.product:
            case Pair(rest, FanProduct(variable, str(member))):
                fan, name = self._fan_tree(variable), f"above_{identifier(variable)}"
                above = self._lower(self._resolve(rest), {variable}, name)
                sent = fan.message_to(self._label(member), above)
            case product:
                inward = f"from_{self._label(message.source)}"
                outward = f"to_{self._label(message.target)}"
                name = inward if message.inward else outward
                sent = self._lower(self._resolve(product), {*message.separator}, name)
        self._sent[Received(message.source, message.target)] = sent

    def add_marginal(self, marginal: Marginal) -> Source:
        self._stage, self._clique = "marginal", self._label(marginal.clique)
        name = f"marginal_{identifier(marginal.variable)}"
        return self._lower(self._resolve(marginal.product), {marginal.variable}, name)

    def add_total(self, marginals_by_part: Sequence[Sequence[Source]]) -> None:
        """Each part is summed where that takes the fewest steps one after another."""
        self._stage, sums = "total", {}
        for marginals in marginals_by_part:
            nearest = min(marginals, key=lambda source: self._depths.get(source, 0))
            title = nearest.variable if isinstance(nearest, Table) else nearest
            title = identifier(title.removeprefix("marginal_"))
            name = "total" if len(marginals_by_part) == 1 else f"total_around_{title}"
            step = self.multiply([nearest], frozenset(), name)
            sums[step] = step
        FanTree(self, sums, frozenset(), "total")  # This multiplies them.

    def multiply(self, operands: Sequence[Source], kept: VariableSet, name: str) -> str:
        """One step. Without a name, it is numbered within its clique."""
        key = frozenset(operands), kept
        if key not in self._made:
            if not name:
                self._partial_products[self._clique] += 1
                name = f"in_{self._clique}_{self._partial_products[self._clique]}"
            name = self._made[key] = self._names.claim(name)
            summed = frozenset().union(*map(self._scopes.__getitem__, operands)) - kept
            self._scopes[name] = kept
            self._depths[name] = 1 + max(self._depths.get(one, 0) for one in operands)
            variables, over = tuple(sorted(kept)), tuple(sorted(summed))
            self.steps.append(Step(name, (*operands,), over, variables, self._stage))
        return self._made[key]

    def _lower(
        self, factors: Factors, wanted: AbstractSet[str], name: str = ""
    ) -> Source:
        """Each variable is summed out as soon as no other factor has it."""
        kept = self._variables(factors) & wanted
        if not isinstance(factors, Multiplication):
            if self._scopes[factors] == kept:
                return factors
            return self.multiply([factors], kept, name)
        operands = (
            self._lower(factors.left, kept | self._variables(factors.right)),
            self._lower(factors.right, kept | self._variables(factors.left)),
        )
        return self.multiply(operands, kept, name or factors.name)

    def _resolve(self, product: Product) -> Factors:
        """A product in terms of tables and of the steps made so far."""
        match product:
            case Pair(left, right):
                return Multiplication(self._resolve(left), self._resolve(right))
            case Received():
                return self._sent[product]
            case FanProduct(variable):
                return self._fan_tree(variable).product
            case Potential(clique, index):
                first, *others = self._cliques[clique].factors[index]
                tables: Factors = Table(first)
                title = f"potential_{self._label(clique)}"
                for name in others:
                    tables = Multiplication(tables, Table(name), title)
                return tables

    def _label(self, clique: str) -> str:
        return self._cliques[clique].label

    def _variables(self, factors: Factors) -> VariableSet:
        if isinstance(factors, Multiplication):
            return self._variables(factors.left) | self._variables(factors.right)
        return self._scopes[factors]

    def _fan_tree(self, variable: str) -> "FanTree":
        if variable not in self._fan_trees:
            fan = self._fans[variable]
            sent = {
                self._label(name): self._sent[Received(name, fan.clique)]
                for name in fan.members
            }
            scope = self._scopes[next(iter(sent.values()))]
            name = f"children_of_{identifier(variable)}"
            self._fan_trees[variable] = FanTree(self, sent, scope, name)
        return self._fan_trees[variable]


class FanTree:
    """The messages of a fan's members, multiplied in a balanced tree."""

    def __init__(
        self,
        lowering: Lowering,
        sent: Mapping[str, Source],
        scope: VariableSet,
        name: str = "",
    ) -> None:
        self._lowering, self._scope, self._members = lowering, scope, sent.keys()
        members = list(sent)
        if len(members) == 1:
            self.product = sent[members[0]]
            self._outside_name = f"to_{members[0]}"
            return
        split = _split(members)
        self._outside_name = f"outside_{members[split]}"
        self._halves = [
            FanTree(lowering, {member: sent[member] for member in half}, scope)
            for half in (members[:split], members[split:])
        ]
        products = [half.product for half in self._halves]
        name = name or f"around_{members[split]}"
        self.product = lowering.multiply(products, scope, name)

    def message_to(self, member: str, outside: Source) -> Source:
        """`outside` times the messages of all members but this one."""
        if len(self._members) == 1:
            return outside
        own, other = self._halves
        if member not in own._members:
            own, other = other, own
        operands = outside, other.product
        outside = self._lowering.multiply(operands, self._scope, own._outside_name)
        return own.message_to(member, outside)


def _split(members: Sequence[str]) -> int:
    """A place near the middle. Names choose it, so a new member seldom moves it."""
    margin = max(1, len(members) * 2 // 5)
    places = range(margin, len(members) - margin + 1)
    return max(places, key=lambda at: zlib.crc32(members[at].encode()))

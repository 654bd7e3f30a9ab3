"""A plan: everything that a back end needs, as plain data in no target language."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from propagen.network.gates import GateVariable
from propagen.network.model import Network


@dataclass(frozen=True)
class Potential:
    """One factor of a clique's potential: `Clique.factors[index]`."""

    clique: str
    index: int


@dataclass(frozen=True)
class Received:
    """The message from one clique to another."""

    source: str
    target: str


@dataclass(frozen=True)
class FanProduct:
    """The product of a fan's messages, leaving out the one from `without` if given."""

    variable: str
    without: str | None = None


Operand = Potential | Received | FanProduct


class Pair(NamedTuple):
    """A product of two sides. The nesting is the cheapest order of multiplication."""

    left: "Product"
    right: "Product"


Product = Operand | Pair


def operands(product: Product) -> Iterator[Operand]:
    """The factors of a product, for back ends that ignore the order."""
    if isinstance(product, Pair):
        yield from operands(product.left)
        yield from operands(product.right)
    else:
        yield product


class Clique(NamedTuple):
    """A node of the clique tree.

    `name` is unique, and made of ASCII letters, digits and underscores. The potential
    (equation 5) is the product of all `factors`, each a product of the tables of the
    variables that it lists. A large potential has several, and is never multiplied out.
    """

    name: str
    variables: tuple[str, ...]
    size: int
    factors: tuple[tuple[str, ...], ...]
    # A shorter unique name: a variable that the message toward the root sums out.
    label: str

    @property
    def tables(self) -> tuple[str, ...]:
        return tuple(table for factor in self.factors for table in factor)


class Message(NamedTuple):
    """Equation 7: the sum of `product` over `summed`, a table over `separator`."""

    source: str
    target: str
    separator: tuple[str, ...]
    summed: tuple[str, ...]
    product: Product
    inward: bool


class Fan(NamedTuple):
    """Two or more cliques that send `clique` a message over `variable` alone."""

    variable: str
    clique: str
    members: tuple[str, ...]


class Marginal(NamedTuple):
    """P(variable, evidence): the sum of `product` over `summed`.

    It covers the variable's own part of a disconnected network. `clique` holds the
    variable and receives all its messages, so equation 6 gives the same table there.
    """

    variable: str
    clique: str
    summed: tuple[str, ...]
    product: Product


@dataclass(frozen=True)
class Table:
    """A variable's probability table, with any evidence on that variable."""

    variable: str


# A table of the network, or the name of an earlier step.
Source = Table | str
Stage = Literal["inward", "outward", "marginal", "total"]


class Step(NamedTuple):
    """The product of one or two operands, summed over `summed`.

    The result is a table over `variables`. Variables with one state appear in neither
    list. `name` is a unique identifier, and `stage` says what first needs the step.
    """

    name: str
    operands: tuple[Source, ...]
    summed: tuple[str, ...]
    variables: tuple[str, ...]
    stage: Stage


class Cost(NamedTuple):
    """What all marginals take, before evidence and zeros save any of it."""

    multiplications: int
    message_entries: int
    largest_clique: Clique


class Plan(NamedTuple):
    """`source` is pruned to what the targets and observables depend on.

    `network` is the same with its gates unfolded, and all else is in terms of that. It
    may lack the logic gates that are neither targets nor observables.

    Each message comes after those that it needs, and only needed ones are listed.
    There is a marginal for each target, and at least one in each of the connected
    `parts`, whose sums multiply to the probability of the evidence.

    `steps` is the same work in the order of multiplication, each step after its
    operands, and `answers` says where each of the marginals ends up. The
    `total_steps` lead on from there, and the last gives the probability of the evidence.
    """

    source: Network
    network: Network
    targets: tuple[str, ...]
    observables: tuple[str, ...]
    parts: tuple[tuple[str, ...], ...]
    cliques: tuple[Clique, ...]
    fans: tuple[Fan, ...]
    messages: tuple[Message, ...]
    marginals: tuple[Marginal, ...]
    steps: tuple[Step, ...]
    answers: dict[str, Source]
    total_steps: tuple[Step, ...]
    cost: Cost
    # Findings that every question has. The tables may rely on them.
    given: Mapping[str, str]

    @property
    def gates(self) -> Mapping[str, GateVariable]:
        """Those that planning unfolded. A network that came unfolded has only tables."""
        return {} if self.network is self.source else self.source.gates

"""The parts of a network: what users and readers give, and what validation returns."""

import enum
import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeVar

from propagen.errors import Place
from propagen.expressions.entries import Entry, Number, Row, to_entry
from propagen.expressions.tree import Expression, names_in
from propagen.runtime import Formula

Labels = tuple[str, ...]
T = TypeVar("T")


def is_list(value: Any) -> bool:
    if isinstance(value, tuple | list):
        return True
    is_other = isinstance(value, str | set | frozenset | Mapping)
    return hasattr(value, "__len__") and not is_other


def label_of(value: Any) -> str:
    """A name or state as plain text. A `(str, Enum)` member stands for its value."""
    is_member = isinstance(value, enum.Enum) and isinstance(value, str)
    return str(value.value if is_member else value)


@dataclass(frozen=True)
class Node:
    """A variable and its table, before validation.

    `table` maps the parents' states (a tuple, or one label for one parent) to rows. It
    may also be a list of rows, or one flat list, with the last parent changing fastest.
    Entries are numbers, expression strings or SymPy expressions. A row may be None
    if its parents can never be in those states.
    """

    name: str
    states: Sequence[Any]
    table: Mapping[Any, Sequence[Any] | None] | Sequence[Any]
    parents: Sequence[str] = ()
    place: Place | None = None
    # The line of each row, under the key or position that the row has in `table`.
    row_lines: Mapping[Any, int] | None = None
    # The readings that each state holds, as in "[0, 40)", if its name does not say.
    intervals: Sequence[str] = ()
    # What to show to readers, where that differs from the name and the states.
    title: str = ""
    state_titles: Sequence[str] = ()


@dataclass(frozen=True)
class Decision:
    """A variable that is chosen, so that it has neither parents nor probabilities.

    `knows` names the variables whose states are known when it is made.
    """

    name: str
    states: Sequence[Any]
    place: Place | None = None
    intervals: Sequence[str] = ()
    knows: Sequence[str] = ()
    title: str = ""
    state_titles: Sequence[str] = ()


@dataclass(frozen=True)
class Utility:
    """What each combination of its parents' states is worth, before validation.

    `table` is as in a `Node`, with one entry in place of each row.
    """

    name: str
    table: Any
    parents: Sequence[str] = ()
    place: Place | None = None
    # As in a Node.
    row_lines: Mapping[Any, int] | None = None
    title: str = ""


@dataclass(frozen=True)
class UtilityTable:
    """A validated utility. Its entries run with the last parent changing fastest."""

    name: str
    parents: Labels
    parent_states: tuple[Labels, ...]
    entries: tuple[Entry, ...]
    title: str = field(default="", compare=False)

    def labelled_entries(self) -> Iterator[tuple[Labels, Entry]]:
        return zip(itertools.product(*self.parent_states), self.entries)

    def formulas(self) -> list[Formula]:
        return [entry for entry in self.entries if isinstance(entry, Formula)]

    @functools.cached_property
    def parameters(self) -> tuple[str, ...]:
        """The names of the parameters in the table, sorted."""
        return tuple(sorted({name for e in self.formulas() for name in e.parameters}))

    def row_name(self, labels: Sequence[str]) -> str:
        """`Pay(Drill=yes, Oil=dry)`."""
        given = ", ".join(map("=".join, zip(self.parents, labels)))
        return f"{self.name}({given})" if given else self.name


@dataclass(frozen=True)
class LeftOutUtility:
    """A utility that could not be kept. Without it, no policy can be called best."""

    name: str
    reason: str = field(default="", compare=False)


CheckedUtility = UtilityTable | LeftOutUtility


class UnstatedRange(tuple[int, int]):
    """0:1, where no range was given. A parameter that only formulas use is then held."""


@dataclass(frozen=True)
class Parameter:
    """A parameter's default value, if it has one, and its interval.

    One with a `formula` is derived from others. In a network that text has become an
    `Expression`, and the value and the interval follow from it.
    """

    name: str
    value: Any = None
    range: tuple[Any, Any] = UnstatedRange((0, 1))
    place: Place | None = field(default=None, compare=False)
    formula: Any = None
    # The formula in underlying parameters alone, in a form that is accurate in floats.
    definition: Expression | None = field(default=None, compare=False, repr=False)

    @property
    def underlying(self) -> tuple[str, ...]:
        """The parameters without a formula that decide this one."""
        return names_in(self.definition) if self.definition else (self.name,)

    @property
    def low(self) -> Number:
        low: Number = self.range[0]
        return low

    @property
    def high(self) -> Number:
        high: Number = self.range[1]
        return high


@dataclass(frozen=True)
class Variable:
    """A validated variable. Its rows run with the last parent changing fastest.

    A row of numbers keeps the digits it was given, and stands for those numbers divided
    by their sum. A row with parameters sums to 1 identically.
    """

    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    parent_states: tuple[tuple[str, ...], ...]
    rows: tuple[Row, ...]
    # The labels of rows that were not given and cannot be reached. They are uniform.
    undefined: frozenset[Labels] = frozenset()
    # A decision has no parents, and its uniform row stands for no belief.
    is_decision: bool = False
    # As in a Node. They bear on how evidence is read, and not on the distribution.
    intervals: Labels = field(default=(), compare=False)
    # Its one certain row comes from an intervention, and is no estimate to vary.
    is_set: bool = field(default=False, compare=False)
    # For a decision, the variables whose states are known when it is made. Their
    # order is no difference, so a network compares them itself.
    knows: Labels = field(default=(), compare=False)
    # As in a Node: empty if there is none, and otherwise one for each state.
    title: str = field(default="", compare=False)
    state_titles: Labels = field(default=(), compare=False)
    # Those of its whole network, so that one built from its variables keeps them.
    utilities: tuple[CheckedUtility, ...] = field(default=(), compare=False, repr=False)

    @property
    def predecessors(self) -> Labels:
        """Where its arcs come from: its parents, or what a decision knows."""
        return self.parents + self.knows

    def with_table(
        self, parents: Labels, parent_states: tuple[Labels, ...], rows: tuple[Row, ...]
    ) -> "Variable":
        """An ordinary variable in place of this one, which may be a gate or decision."""
        return Variable(
            self.name,
            self.states,
            parents,
            parent_states,
            rows,
            intervals=self.intervals,
            title=self.title,
            state_titles=self.state_titles,
            utilities=self.utilities,
        )

    def labelled_rows(self) -> Iterator[tuple[tuple[str, ...], Row]]:
        return zip(itertools.product(*self.parent_states), self.rows)

    def formulas(self) -> list[Formula]:
        """The entries that hold parameters, once for rows that are the same object."""
        distinct_rows = {id(row): row for row in self.rows}.values()
        return [e for row in distinct_rows for e in row if isinstance(e, Formula)]

    @functools.cached_property
    def parameters(self) -> tuple[str, ...]:
        """The names of the parameters in the table, sorted."""
        return tuple(sorted({name for e in self.formulas() for name in e.parameters}))

    def row_name(self, labels: Sequence[str], state: str | None = None) -> str:
        """`P(B | A=0)`, or `P(B=1 | A=0)` with a state."""
        head = self.name if state is None else f"{self.name}={state}"
        given = ", ".join(
            f"{name}={label}" for name, label in zip(self.parents, labels)
        )
        return f"P({head} | {given})" if given else f"P({head})"


def map_rows(change: Callable[[Row], T], rows: Sequence[Row]) -> list[T]:
    """Rows that are one object, as in most large tables, are changed once."""
    distinct = {id(row): row for row in rows}
    changed = {key: change(row) for key, row in distinct.items()}
    return [changed[id(row)] for row in rows]


def batched(items: Iterable[T], size: int) -> Iterator[tuple[T, ...]]:
    """Consecutive items, such as a flat table's rows. A short last batch is dropped."""
    return zip(*[iter(items)] * size)


def uniform_row(width: int) -> Row:
    return (to_entry(Fraction(1, width)),) * width


@functools.lru_cache(maxsize=1 << 12)
def certain_row(position: int, width: int) -> Row:
    """One object for equal rows, so that a large deterministic table stays small."""
    zero, one = Decimal(0), Decimal(1)
    return (zero,) * position + (one,) + (zero,) * (width - position - 1)


def probabilities(row: Row) -> tuple[Fraction | Formula, ...]:
    """The exact probabilities that a validated row stands for."""
    exact = tuple(e if isinstance(e, Formula) else Fraction(e) for e in row)
    numbers = [entry for entry in exact if isinstance(entry, Fraction)]
    if len(numbers) < len(exact):
        return exact
    total = sum(numbers)
    return tuple(number / total for number in numbers)

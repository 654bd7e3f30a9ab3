"""Gates: variables that are given by their causes, and not by a table."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from propagen import limits
from propagen.errors import InputError, Place
from propagen.expressions.arithmetic import plus, times
from propagen.expressions.entries import Entry, Row, to_entry
from propagen.network.parts import Labels, Variable, certain_row, probabilities
from propagen.runtime import Formula

# `"X=x"`, or the pair `("X", "x")`.
GivenCause = str | tuple[str, Any]


@dataclass(frozen=True)
class NoisyOr:
    """Each cause that holds, and the leak, brings the first state about independently.

    `causes` maps each to its strength: the probability that it does.
    """

    name: str
    states: Sequence[Any]
    causes: Mapping[Any, Any]
    leak: Any = 0
    place: Place | None = None
    intervals: Sequence[str] = ()
    title: str = ""
    state_titles: Sequence[str] = ()


@dataclass(frozen=True)
class NoisyMax:
    """Each cause that holds, and the leak, draws a state; the earliest one wins.

    The states run from the strongest effect to none. `causes` maps each to its row.
    """

    name: str
    states: Sequence[Any]
    causes: Mapping[Any, Sequence[Any]]
    leak: Sequence[Any] | None = None
    place: Place | None = None
    intervals: Sequence[str] = ()
    title: str = ""
    state_titles: Sequence[str] = ()


@dataclass(frozen=True)
class Gate:
    """In its first state exactly when enough causes hold: 1 is OR, and "all" is AND."""

    name: str
    states: Sequence[Any]
    causes: Sequence[GivenCause]
    at_least: int | Literal["all"] = 1
    place: Place | None = None
    intervals: Sequence[str] = ()
    title: str = ""
    state_titles: Sequence[str] = ()


DeclaredGate = NoisyOr | NoisyMax | Gate


class Cause(NamedTuple):
    parent: str
    state: str


# The label of a leak's row.
LEAK: Labels = ()
# After a cause, it tells the strength from the probability given that cause.
ALONE = " alone"

_Distribution = Sequence[Entry]


@dataclass(frozen=True, kw_only=True)
class GateVariable(Variable):
    """A validated gate. Its rows are not a table: `expanded` builds that.

    There is a row for each cause, labelled by it, which holds the distribution of that
    cause's effect. In a noisy gate the last row is the leak's, labelled `LEAK`. In a
    vote each effect is certain, and there is no leak.
    """

    causes: tuple[Cause, ...]
    # None in a noisy gate.
    at_least: int | None

    @property
    def kind(self) -> Literal["noisy-or", "noisy-max", "vote"]:
        if self.at_least:
            return "vote"
        return "noisy-or" if len(self.states) == 2 else "noisy-max"

    @property
    def rule(self) -> str:
        """The kind, with a vote's threshold: `at least 2`."""
        return f"at least {self.at_least}" if self.at_least else self.kind

    def labelled_rows(self) -> Iterator[tuple[Labels, Row]]:
        return zip([*self.causes, LEAK], self.rows)

    def row_name(self, labels: Sequence[str], state: str | None = None) -> str:
        """`P(E | C=t)` for a cause, and `P(E | leak)`."""
        head = self.name if state is None else f"{self.name}={state}"
        return f"P({head} | {self.cause_name(labels) if labels else 'leak'})"

    def cause_name(self, cause: Sequence[str]) -> str:
        """`C=t`, or `C=t alone` where the former names a row of the full table."""
        return "=".join(cause) + (ALONE if len(self.parents) == 1 else "")

    @property
    def no_effect(self) -> Row:
        return certain_row(len(self.states) - 1, len(self.states))

    def effects(self) -> dict[str, tuple[Row, ...]]:
        """For each parent, the distribution of its effect in each of its states."""
        rows = dict(self.labelled_rows())
        return {
            parent: tuple(rows.get((parent, state), self.no_effect) for state in states)
            for parent, states in zip(self.parents, self.parent_states)
        }

    def expanded(self) -> Variable:
        """The same variable with its full table, unless that is too large."""
        self._afford(len(self.states) * math.prod(map(len, self.parent_states)))
        rows = self._vote_rows(self.at_least) if self.at_least else self._noisy_rows()
        return self.with_table(self.parents, self.parent_states, tuple(rows))

    def _vote_rows(self, at_least: int) -> list[Row]:
        votes = [
            [int(bool(row[0])) for row in rows] for rows in self.effects().values()
        ]
        return [
            certain_row(0 if sum(cast) >= at_least else 1, 2)
            for cast in itertools.product(*votes)
        ]

    def _noisy_rows(self) -> list[Row]:
        table: list[_Distribution] = [probabilities(self.rows[-1])]
        for rows in self.effects().values():
            effects = [None if r == self.no_effect else probabilities(r) for r in rows]
            table = [
                _strongest(row, effect) if effect else row
                for row in table
                for effect in effects
            ]
            formulas = (e for row in table for e in row if isinstance(e, Formula))
            self._afford(sum(_TERM_COST * formula.term_count for formula in formulas))
        return [tuple(map(to_entry, row)) for row in table]

    def _afford(self, entries: int) -> None:
        if entries > limits.MAX_EXPANDED_ENTRIES:
            raise InputError(
                f"the gate {self.name!r} is too large to write out as a table, "
                f"with {len(self.parents):,} parents"
            )


# A term of a polynomial takes about as long to compute as this many numbers.
_TERM_COST = 10


def _strongest(first: _Distribution, second: _Distribution) -> _Distribution:
    """The distribution of the stronger of two draws."""
    first_weaker = second_weaker = to_entry(0)
    weakest_first = []
    for a, b in zip(reversed(first), reversed(second)):
        second_weaker = plus(second_weaker, b)
        weakest_first.append(plus(times(a, second_weaker), times(b, first_weaker)))
        first_weaker = plus(first_weaker, a)
    return weakest_first[::-1]

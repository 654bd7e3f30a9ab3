"""The parameters that a command leaves at one value."""

from collections.abc import Collection, Container, Iterable
from fractions import Fraction
from typing import NamedTuple

from propagen.errors import InputError
from propagen.expressions.entries import to_entry
from propagen.inference.values import ExactValues
from propagen.network.computing import rational_value
from propagen.network.model import Network
from propagen.network.replacing import with_variables
from propagen.runtime import Formula
from propagen.text.names import abridged

_MOST_LISTED = 6


def held_names(
    network: Network, names: Collection[str], settings: Container[str] = ()
) -> list[str]:
    """Those among `names` that have a setting, or a range of one value."""
    declared = network.parameters
    return [n for n in names if n in settings or declared[n].low == declared[n].high]


def check_movable(
    network: Network, names: Collection[str], settings: Container[str] = ()
) -> None:
    """Refuses if all of `names` are held, unless the user's settings hold them all."""
    unset = [name for name in names if name not in settings]
    if unset and held_names(network, unset) == unset:
        listed = abridged(tuple(unset), _MOST_LISTED)
        verb = "is" if len(unset) == 1 else "are"
        raise InputError(
            f"nothing is left to move: {listed} {verb} held at one value; give a "
            f"range with --range {unset[0]}=LOW:HIGH (Network.with_range)"
        )


class Settled(NamedTuple):
    network: Network
    # The parameters whose values went into its numbers.
    held: set[str]

    def with_held(self, others: Iterable[str]) -> list[str]:
        return sorted(self.held.union(others))


def settled_events(
    network: Network,
    asked: Iterable[str],
    mentioned: Container[str],
    values: ExactValues,
) -> Settled:
    """Roots that are derived from held parameters alone, as rows of numbers.

    Such an event, as from a rate and a fixed mission time, can then be moved like any
    other. The parameters that the user has `mentioned` stay in charge of their events.
    A held one that is not in `values` takes the one value of its range.
    """
    declared, settled, held = network.parameters, [], set()
    relevant = network.ancestral(asked).variables
    for event in network.variables.values():
        own = [declared[name] for name in event.parameters]
        if event.parents or not own or not all(one.formula for one in own):
            continue
        names = [name for one in own for name in one.underlying]
        if held_names(network, names) != names or any(n in mentioned for n in names):
            continue
        point = {n: values.get(n, Fraction(declared[n].low)) for n in names}
        row = [rational_value(Formula.of(e), declared, point) for e in event.rows[0]]
        settled.append(event.with_table((), (), (tuple(map(to_entry, row)),)))
        if event.name in relevant:
            held.update(names)
    return Settled(with_variables(network, settled), held)

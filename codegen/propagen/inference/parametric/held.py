"""The parameters that a command leaves at one value."""

from collections.abc import Collection, Container

from propagen.errors import InputError
from propagen.network.model import Network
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

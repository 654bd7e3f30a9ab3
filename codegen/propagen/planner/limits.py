"""Refusing plans that cannot run."""

from collections.abc import Container, Iterable
from decimal import Decimal

from propagen.errors import InputError
from propagen.network.unfolding import visible_name

MAX_CLIQUE_ENTRIES = 10**10
# The search for a better tree can shrink a clique, but not by more than about this.
HOPELESS_CLIQUE_ENTRIES = 1000 * MAX_CLIQUE_ENTRIES

_MOST_LISTED = 40
_WAYS_OUT = {
    "--target": "choose fewer targets with --target",
    "--observable": "choose fewer observables with --observable",
}


class PlanTooLarge(InputError):
    """Its own text names no option, since only the caller knows which it has."""

    def with_advice(self, options: Container[str]) -> str:
        ways = [way for option, way in _WAYS_OUT.items() if option in options]
        if not ways:
            return str(self)
        return f"{self} To leave out what you do not need, {' and '.join(ways)}."


def too_large(
    reason: str, clique: Iterable[str], size: int, hint: str = ""
) -> PlanTooLarge:
    names = sorted(set(map(visible_name, clique)))
    listed = ", ".join(names[:_MOST_LISTED])
    if len(names) > _MOST_LISTED:
        listed += ", ..."
    return PlanTooLarge(
        f"the plan does not fit in memory: {reason}. Its largest clique has "
        f"{Decimal(size):.3g} entries, around {len(names)} variables ({listed}). "
        f"Try {hint}fewer states or parents for these variables."
    )


def check_clique(clique: Iterable[str], size: int) -> None:
    if size > MAX_CLIQUE_ENTRIES:
        reason = f"a clique may have {Decimal(MAX_CLIQUE_ENTRIES):.0e} entries"
        raise too_large(reason, clique, size)

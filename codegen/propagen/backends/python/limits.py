"""Refusing modules that could not be imported or run."""

from propagen.backends.python.tables import labelled_size
from propagen.errors import InputError
from propagen.planner.limits import too_large
from propagen.planner.plan import Plan

# A float takes 8 bytes in an array. In a list, with the places to multiply it, about 150.
_MAX_MESSAGE_ENTRIES = {"python": 30_000_000, "numpy": 500_000_000}
# Compiling a file takes about five times its size.
_MAX_LABEL_CHARACTERS = 300_000_000


def check_memory(plan: Plan, backend: str) -> None:
    entries, limit = plan.cost.message_entries, _MAX_MESSAGE_ENTRIES[backend]
    if entries > limit:
        largest = plan.cost.largest_clique
        raise too_large(
            f"its messages have {entries:,} entries, and `{backend}` holds {limit:,}",
            largest.variables,
            largest.size,
            (
                "the numpy back end, or "
                if entries <= _MAX_MESSAGE_ENTRIES["numpy"]
                else ""
            ),
        )


def check_text(plan: Plan) -> None:
    sizes = {
        name: labelled_size(variable)
        for name, variable in plan.source.variables.items()
        if name not in plan.gates
    }
    if sum(sizes.values()) > _MAX_LABEL_CHARACTERS:
        raise InputError(
            f"the labels of the rows would take {sum(sizes.values()) // 10**6:,} MB, "
            f"and a module may have {_MAX_LABEL_CHARACTERS // 10**6} MB. The table of "
            f"{max(sizes, key=sizes.__getitem__)!r} is the largest: shorten the names "
            "of its parents' states, or make it a gate"
        )

"""pgmpy's tables, which pgmpy itself lets disagree with the rest of their model."""

from collections.abc import Iterable, Mapping
from typing import Any

from propagen.errors import InputError
from propagen.network.parts import Labels
from propagen.readers.refusals import unsupported


def tables_by_node(cpds: Iterable[Any]) -> dict[Any, Any]:
    """A dynamic network keeps a second table for a node beside the first."""
    tables: dict[Any, Any] = {}
    for cpd in cpds:
        if not hasattr(cpd, "state_names"):
            raise unsupported(str(cpd.variable), f"continuous ({type(cpd).__name__})")
        first = tables.setdefault(cpd.variable, cpd)
        if first is not cpd and first != cpd:
            raise InputError(f"{cpd.variable} has two tables; remove one")
    return tables


def own_states(cpd: Any) -> Labels:
    return tuple(map(str, cpd.state_names[cpd.variable]))


def parent_labels(cpd: Any, name: str, states: Mapping[str, Labels]) -> list[Labels]:
    """The order in which a table has the states of each parent, given the parents' own."""
    members = zip(cpd.variables[1:], cpd.values.shape[1:], states.items())
    orders = []
    for member, size, (parent, own) in members:
        listed = tuple(map(str, cpd.state_names[member]))
        problem = None
        if size != len(own):
            problem = f"has room for {size} states of {parent!r}, which has {len(own)}"
        elif _names_no_states(cpd) and set(listed) != set(own):
            listed = own
        elif _names_no_states(cpd) and listed != own:
            problem = (
                f"numbers the states of {parent!r} from 0, and they are "
                f"{', '.join(own)}, so its columns can be read in two ways; "
                "give it state_names in that order"
            )
        elif sorted(listed) != sorted(own):
            problem = (
                f"gives {parent!r} the states {', '.join(listed)}, "
                f"but they are {', '.join(own)}"
            )
        if problem:
            raise InputError(f"the table of {name!r} {problem}")
        orders.append(listed)
    return orders


def _names_no_states(cpd: Any) -> bool:
    """Without `state_names`, pgmpy numbers the states of every member."""
    names = [list(map(repr, cpd.state_names[member])) for member in cpd.variables]
    return all(listed == list(map(str, range(len(listed)))) for listed in names)


def refuse_careless_copy(first: Any, second: Any) -> None:
    """`initialize_initial_state` copies a table's numbers, but not its parents' order."""
    if first is None or second is None:
        return
    one, other = ([node[0] for node in cpd.variables] for cpd in (first, second))
    looks_back = any(node[1] == 0 for node in second.variables)
    if looks_back or one == other or set(one) != set(other):
        return
    numbers = first.values.flatten().tolist()
    if numbers != second.values.flatten().tolist():
        return
    reordered = first.values.transpose([one.index(name) for name in other])
    if numbers != reordered.flatten().tolist():
        raise InputError(
            f"the two tables of {one[0]!r} have the same numbers with the parents in "
            "another order, as pgmpy's initialize_initial_state() leaves them; "
            "do not call it, since from_pgmpy repeats a table by itself"
        )

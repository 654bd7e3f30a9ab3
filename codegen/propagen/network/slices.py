"""Time slices, unrolled into ordinary nodes."""

import dataclasses
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from numbers import Integral
from typing import Any, NamedTuple

from propagen.errors import InputError
from propagen.network.declarations import Declaration, declaration_of
from propagen.network.gates import Gate, NoisyMax, NoisyOr
from propagen.network.parts import (
    Decision,
    LeftOutUtility,
    Node,
    Utility,
    UtilityTable,
    Variable,
    is_list,
    label_of,
)
from propagen.network.references import splits
from propagen.network.utilities import GivenUtility, carried_by, declared_utility
from propagen.network.validation import check_network_size

_EARLIER = re.compile(r"(.+)\[-([1-9][0-9]{0,8})\]", re.DOTALL)

SliceNode = Declaration | Utility | LeftOutUtility


class _Reference(NamedTuple):
    name: str
    lag: int


def unroll(
    nodes: Iterable[Declaration | Variable | GivenUtility], slices: int
) -> list[SliceNode]:
    """The nodes of one time slice, repeated. X of the first slice is `X_0`.

    In parents, causes and `knows`, `X[-1]` is X one slice earlier. What looks back is
    listed again for the early slices: each takes the version that looks back furthest
    without passing the start. Parents that are not among the nodes keep their names.
    """
    check_slices(slices)
    declared, left_out = _declarations(list(nodes))
    versions: dict[str, dict[int, Declaration | Utility]] = {
        node.name: {} for node in declared
    }
    check_network_size(len(versions) * slices, 0, None)
    for node in declared:
        lag = _longest_lag(node, versions)
        if versions[node.name].setdefault(lag, node) is not node:
            cause = f"{node.name!r} has two versions that look back {lag} slices"
            raise InputError(cause, node.place)
    for name, by_lag in versions.items():
        if 0 not in by_lag:
            cause = (
                f"{name!r} needs a version for the first slice, with no earlier parent"
            )
            raise InputError(cause, by_lag[min(by_lag)].place)
    repeated = [
        _in_slice(by_lag[max(lag for lag in by_lag if lag <= index)], index, versions)
        for index in range(slices)
        for by_lag in versions.values()
    ]
    return [*repeated, *left_out]


def check_slices(slices: object) -> None:
    if isinstance(slices, bool) or not isinstance(slices, Integral) or int(slices) < 1:
        raise InputError(f"the number of slices must be 1 or more, not {slices!r}")


def _declarations(
    nodes: list[Declaration | Variable | GivenUtility],
) -> tuple[list[Declaration | Utility], list[LeftOutUtility]]:
    """Variables that come from a network bring its utilities with them."""
    declared: list[Declaration | Utility] = []
    left_out = []
    given = {node.name for node in nodes if isinstance(node, GivenUtility)}
    carried = [one for one in carried_by(nodes) if one.name not in given]
    for node in nodes + carried:
        if isinstance(node, LeftOutUtility):
            left_out.append(node)
        elif isinstance(node, UtilityTable):
            declared.append(declared_utility(node))
        elif isinstance(node, Utility):
            declared.append(dataclasses.replace(node, name=label_of(node.name)))
        else:
            declared.append(declaration_of(node))
    return declared, left_out


def _longest_lag(node: Declaration | Utility, names: Collection[str]) -> int:
    lags = [0]

    def record(reference: _Reference) -> str:
        lags.append(reference.lag)
        return reference.name

    _with_parents_renamed(node, names, record)
    return max(lags)


def _in_slice(
    node: Declaration | Utility, index: int, names: Collection[str]
) -> Declaration | Utility:
    renamed = _with_parents_renamed(node, names, lambda r: f"{r.name}_{index - r.lag}")
    title = f"{node.title} ({index})" if node.title and node.title != node.name else ""
    return dataclasses.replace(renamed, name=f"{node.name}_{index}", title=title)


def _with_parents_renamed(
    node: Declaration | Utility,
    names: Collection[str],
    rename: Callable[[_Reference], str],
) -> Declaration | Utility:
    """What is malformed is left as it is, for validation to refuse."""

    def parent(written: Any) -> Any:
        reference = _reference(label_of(written), names)
        return rename(reference) if reference else written

    def cause(written: Any) -> Any:
        if isinstance(written, tuple | list) and len(written) == 2:
            return parent(written[0]), written[1]
        for name, state in splits(label_of(written), "="):
            if _reference(name, names):
                return parent(name), state
        return written

    if isinstance(node, Decision) and is_list(node.knows):
        return dataclasses.replace(node, knows=list(map(parent, node.knows)))
    if isinstance(node, Node | Utility) and is_list(node.parents):
        return dataclasses.replace(node, parents=list(map(parent, node.parents)))
    if isinstance(node, Gate) and is_list(node.causes):
        return dataclasses.replace(node, causes=list(map(cause, node.causes)))
    if isinstance(node, NoisyOr | NoisyMax) and isinstance(node.causes, Mapping):
        causes = {cause(written): row for written, row in node.causes.items()}
        if len(causes) < len(node.causes):
            raise InputError(f"gate {node.name!r}: a cause is given twice", node.place)
        return dataclasses.replace(node, causes=causes)
    return node


def _reference(text: str, names: Collection[str]) -> _Reference | None:
    if text in names:
        return _Reference(text, 0)
    earlier = _EARLIER.fullmatch(text)
    if earlier and earlier[1] in names:
        return _Reference(earlier[1], int(earlier[2]))
    return None

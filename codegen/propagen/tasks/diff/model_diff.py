"""What differs between two networks. The order of things in a file is no difference."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from propagen.network.model import Network
from propagen.network.parts import Parameter, Variable
from propagen.network.readings import intervals_of
from propagen.tasks.diff.renames import Rename, Renames
from propagen.tasks.diff.table_contents import (
    Given,
    LabelledRow,
    differing,
    gate_rows,
    kind_of,
    table_rows,
)
from propagen.text.names import natural_order

Value = TypeVar("Value")
Arc = tuple[str, str]


@dataclass(frozen=True)
class Change(Generic[Value]):
    """`old` is None for something added, and `new` for something removed."""

    name: str
    old: Value | None
    new: Value | None


@dataclass(frozen=True)
class RowChange:
    variable: str
    given: dict[str, str]
    # Each state's entry, spelt as in a generated module.
    old: dict[str, str] | None
    new: dict[str, str] | None


@dataclass(frozen=True)
class ModelDiff:
    """Everything but `renamed` goes by the new names."""

    renamed: list[Rename]
    variables: list[Change[tuple[str, ...]]]
    arcs_added: list[Arc]
    arcs_removed: list[Arc]
    parameters: list[Change[Parameter]]
    # The rest is about the variables that both networks have.
    kinds: list[Change[str]]
    # Each state's interval, or none where the variable takes no readings.
    bounds: list[Change[dict[str, str]]]
    rows: list[RowChange]
    # A gate's rows: each is given one cause, or nothing if it is the leak's.
    causes: list[RowChange]

    def __bool__(self) -> bool:
        return any(vars(self).values())

    @property
    def only_names(self) -> bool:
        return not any(part for name, part in vars(self).items() if name != "renamed")


def diff_models(old: Network, new: Network, renames: Renames) -> ModelDiff:
    before = {v.name: v for v in map(renames.applied_to, old.variables.values())}
    after = new.variables
    parameters = map(renames.applied_to_parameter, old.parameters.values())
    pairs = [(c.old, c.new) for c in _changes(before, after) if c.old and c.new]
    states = [{name: v.states for name, v in side.items()} for side in (before, after)]
    return ModelDiff(
        renamed=renames.listed(),
        variables=[
            c for c in _changes(*states) if {*(c.old or ())} != {*(c.new or ())}
        ],
        arcs_added=_arcs_only_in(after, before),
        arcs_removed=_arcs_only_in(before, after),
        parameters=[
            change
            for change in _changes({p.name: p for p in parameters}, new.parameters)
            if not _same_definition(change)
        ],
        kinds=[
            Change(now.name, kind_of(was), kind_of(now))
            for was, now in pairs
            if kind_of(was) != kind_of(now)
        ],
        bounds=_bound_changes(before, after),
        rows=[row for pair in pairs for row in _row_changes(*pair, table_rows)],
        causes=[row for pair in pairs for row in _row_changes(*pair, gate_rows)],
    )


def _changes(old: Mapping[str, Value], new: Mapping[str, Value]) -> list[Change[Value]]:
    names = sorted(sorted(old.keys() | new.keys()), key=natural_order)
    return [
        Change(n, old.get(n), new.get(n)) for n in names if old.get(n) != new.get(n)
    ]


def _bound_changes(
    before: Mapping[str, Variable], after: Mapping[str, Variable]
) -> list[Change[dict[str, str]]]:
    """The `intervals` of a renamed variable hold what its old labels spelt, too."""
    shared = before.keys() & after.keys()
    old = {n: dict(zip(before[n].states, before[n].intervals)) for n in shared}
    new = {n: dict(zip(after[n].states, intervals_of(after[n]))) for n in shared}
    return _changes(old, new)


def _same_definition(change: Change[Parameter]) -> bool:
    """A derived parameter's numbers only follow those of others."""
    old, new = change.old, change.new
    return bool(old and new and old.formula and old.formula == new.formula)


def _arcs_only_in(
    one: Mapping[str, Variable], other: Mapping[str, Variable]
) -> list[Arc]:
    own, others = (
        {(parent, name) for name, v in side.items() for parent in v.parents}
        for side in (one, other)
    )
    return sorted(sorted(own - others), key=lambda arc: [*map(natural_order, arc)])


def _row_changes(
    old: Variable,
    new: Variable,
    rows: Callable[[Variable], dict[Given, LabelledRow]],
) -> Iterator[RowChange]:
    before, after = rows(old), rows(new)
    for given in differing(before, after):
        was, now = before.get(given), after.get(given)
        parents = (new if now else old).parents
        yield RowChange(
            new.name,
            dict(sorted(given, key=lambda finding: parents.index(finding[0]))),
            was.texts() if was else None,
            now.texts() if now else None,
        )

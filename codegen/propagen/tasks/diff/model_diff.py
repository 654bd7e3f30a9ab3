"""What differs between two networks. The order of things in a file is no difference."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from propagen.expressions.entries import written_text
from propagen.network.model import Network
from propagen.network.parts import Parameter, UtilityTable, Variable
from propagen.network.readings import intervals_of
from propagen.tasks.diff.renames import Rename, Renames
from propagen.tasks.diff.table_contents import (
    ParentStates,
    RowByState,
    differing,
    gate_rows,
    kind_of,
    table_rows,
    utility_entries,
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
    # Each state's entry, as its author wrote it.
    old: dict[str, str] | None
    new: dict[str, str] | None


@dataclass(frozen=True)
class UtilityChange:
    utility: str
    given: dict[str, str]
    # The entry as its author wrote it, or "left out" for the whole utility.
    old: str | None
    new: str | None


@dataclass(frozen=True)
class TitleChange:
    """Of a variable or a utility, or of one of a variable's states."""

    name: str
    state: str | None
    old: str | None
    new: str | None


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
    knows: list[Change[list[str]]]
    titles: list[TitleChange]
    # Also of utilities that only one network has.
    utilities: list[UtilityChange]

    def __bool__(self) -> bool:
        return any(vars(self).values())

    @property
    def may_move_answers(self) -> bool:
        """Whether a marginal may differ between the networks."""
        harmless = ("renamed", "knows", "titles", "utilities")
        return any(part for name, part in vars(self).items() if name not in harmless)


def diff_models(old: Network, new: Network, renames: Renames) -> ModelDiff:
    before = {v.name: v for v in map(renames.applied_to, old.variables.values())}
    after = new.variables
    parameters = map(renames.applied_to_parameter, old.parameters.values())
    pairs = [(c.old, c.new) for c in _changes(before, after) if c.old and c.new]
    states = [{name: v.states for name, v in side.items()} for side in (before, after)]
    worths = {
        u.name: u for u in map(renames.applied_to_utility, old.utilities.values())
    }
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
        knows=_changes(_knowledge(before, after), _knowledge(after, before)),
        titles=list(_title_changes({**before, **worths}, {**after, **new.utilities})),
        utilities=[*_utility_changes(worths, new.utilities), *_left_out(old, new)],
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


def _knowledge(
    side: Mapping[str, Variable], other: Mapping[str, Variable]
) -> dict[str, list[str]]:
    """Also of a decision that only this side has, if it knows something."""
    return {
        name: sorted(variable.knows, key=natural_order)
        for name, variable in side.items()
        if variable.knows or (name in other and other[name].knows)
    }


def _title_changes(
    before: Mapping[str, Variable | UtilityTable],
    after: Mapping[str, Variable | UtilityTable],
) -> Iterator[TitleChange]:
    for name in sorted(sorted(before.keys() & after.keys()), key=natural_order):
        old, new = _titles(before[name]), _titles(after[name])
        for state in new:
            if state in old and old[state] != new[state]:
                yield TitleChange(name, state, old[state] or None, new[state] or None)


def _titles(one: Variable | UtilityTable) -> dict[str | None, str]:
    """Its own, under None, and those of its states."""
    titles: dict[str | None, str] = {None: one.title}
    if isinstance(one, Variable):
        for state, title in zip(one.states, one.state_titles or one.states):
            titles[state] = "" if title == state else title
    return titles


def _utility_changes(
    before: Mapping[str, UtilityTable], after: Mapping[str, UtilityTable]
) -> Iterator[UtilityChange]:
    for change in _changes(before, after):
        sides = change.old, change.new
        old, new = (utility_entries(side) if side else {} for side in sides)
        for given in old | new:
            if old.get(given) == new.get(given):
                continue
            parents = (after if given in new else before)[change.name].parents
            was, now = (
                written_text(e[given]) if given in e else None for e in (old, new)
            )
            yield UtilityChange(change.name, _in_order(given, parents), was, now)


def _left_out(old: Network, new: Network) -> Iterator[UtilityChange]:
    sides = (dict.fromkeys(one.left_out_utilities, "left out") for one in (old, new))
    return (UtilityChange(c.name, {}, c.old, c.new) for c in _changes(*sides))


def _in_order(given: ParentStates, parents: tuple[str, ...]) -> dict[str, str]:
    return dict(sorted(given, key=lambda finding: parents.index(finding[0])))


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
    rows: Callable[[Variable], dict[ParentStates, RowByState]],
) -> Iterator[RowChange]:
    before, after = rows(old), rows(new)
    for given in differing(before, after):
        was, now = before.get(given), after.get(given)
        parents = (new if now else old).parents
        yield RowChange(
            new.name,
            _in_order(given, parents),
            was.texts() if was else None,
            now.texts() if now else None,
        )

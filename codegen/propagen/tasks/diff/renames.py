"""Recognises parameters, variables, states and utilities that only have new names."""

import dataclasses
import difflib
import graphlib
from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import Literal, NamedTuple

from propagen.expressions import tree
from propagen.expressions.entries import Entry, entry_tree, to_entry
from propagen.network.gates import Cause, GateVariable
from propagen.network.model import Network
from propagen.network.parts import Labels, Parameter, UtilityTable, Variable
from propagen.network.readings import intervals_of
from propagen.runtime import Formula
from propagen.tasks.diff.table_contents import same_table, utility_entries


class Rename(NamedTuple):
    kind: Literal["parameter", "variable", "state", "utility"]
    old: str
    new: str
    # For a state, the variable that has it.
    variable: str | None = None


class Renames:
    """Something counts as renamed only if nothing else about it changed.

    Each mapping leads from the old name to the new one.
    """

    def __init__(self, old: Network, new: Network) -> None:
        self._old, self._new = old, new
        self._children = _children(old), _children(new)
        self.parameters = _renamed_parameters(old, new)
        self._names = {old: tree.Name(new) for old, new in self.parameters.items()}
        self.variables: dict[str, str] = {}
        self.states: dict[str, dict[str, str]] = {}
        added = [v for name, v in new.variables.items() if name not in old.variables]
        parents = {
            name: variable.predecessors for name, variable in old.variables.items()
        }
        for name in graphlib.TopologicalSorter(parents).static_order():
            if name in new.variables:
                self._match_states(old.variables[name], new.variables[name])
            elif match := self._matching(old.variables[name], added):
                self.variables[name] = match.name
                added.remove(match)
        self.utilities: dict[str, str] = {}
        self._match_utilities()

    def listed(self) -> list[Rename]:
        return [
            *(Rename("variable", *pair) for pair in sorted(self.variables.items())),
            *(
                Rename("state", *pair, variable=name)
                for name, pairs in sorted(self.states.items())
                for pair in pairs.items()
            ),
            *(Rename("utility", *pair) for pair in sorted(self.utilities.items())),
            *(Rename("parameter", *pair) for pair in sorted(self.parameters.items())),
        ]

    def new_name(self, variable: str) -> str:
        return self.variables.get(variable, variable)

    def new_state(self, variable: str, state: str) -> str:
        return self.states.get(variable, {}).get(state, state)

    def applied_to_parameter(self, parameter: Parameter) -> Parameter:
        return dataclasses.replace(
            parameter,
            name=self.parameters.get(parameter.name, parameter.name),
            formula=parameter.formula
            and tree.substituted(parameter.formula, self._names),
        )

    def applied_to(self, variable: Variable) -> Variable:
        """A variable of the old network, with the new names."""
        states = self._new_states
        rows = variable.rows
        if self.parameters.keys() & variable.parameters:
            rows = tuple(tuple(map(self._new_entry, row)) for row in rows)
        renamed = dataclasses.replace(
            variable,
            name=self.new_name(variable.name),
            states=states(variable.name, variable.states),
            parents=tuple(map(self.new_name, variable.parents)),
            parent_states=tuple(map(states, variable.parents, variable.parent_states)),
            rows=rows,
            knows=tuple(map(self.new_name, variable.knows)),
            # A new label may spell other bounds.
            intervals=intervals_of(variable),
        )
        if not isinstance(renamed, GateVariable):
            return renamed
        causes = (
            Cause(self.new_name(p), self.new_state(p, s)) for p, s in renamed.causes
        )
        return dataclasses.replace(renamed, causes=tuple(causes))

    def applied_to_utility(self, utility: UtilityTable) -> UtilityTable:
        states = map(self._new_states, utility.parents, utility.parent_states)
        return dataclasses.replace(
            utility,
            name=self.utilities.get(utility.name, utility.name),
            parents=tuple(map(self.new_name, utility.parents)),
            parent_states=tuple(states),
            entries=tuple(map(self._new_entry, utility.entries)),
        )

    def _new_states(self, variable: str, states: Labels) -> Labels:
        return tuple(self.new_state(variable, state) for state in states)

    def _new_entry(self, entry: Entry) -> Entry:
        if isinstance(entry, Formula) and self._names.keys() & entry.parameters:
            return to_entry(tree.substituted(entry_tree(entry), self._names))
        return entry

    def _match_utilities(self) -> None:
        old, new = self._old.utilities, self._new.utilities
        added = {n: utility_entries(u) for n, u in new.items() if n not in old}
        for name in sorted(old.keys() - new.keys()):
            entries = utility_entries(self.applied_to_utility(old[name]))
            if twins := [one for one in added if added[one] == entries]:
                self.utilities[name] = twins[0]
                del added[twins[0]]

    def _match_states(self, old: Variable, new: Variable) -> None:
        lost = [state for state in old.states if state not in new.states]
        gained = [state for state in new.states if state not in old.states]
        if lost and len(lost) == len(gained):
            self.states[old.name] = dict(zip(lost, gained))
            if not same_table(self.applied_to(old), new):
                del self.states[old.name]

    def _matching(self, old: Variable, added: list[Variable]) -> Variable | None:
        """The new variable with the same table and children; of twins, the best named."""
        before, after = self._children
        lasting = self._old.variables.keys() & self._new.variables.keys()
        renamed = self.applied_to(old)
        twins = [
            new
            for new in added
            if before[old.name] & lasting == after[new.name] & lasting
            and same_table(renamed, new)
        ]
        return max(twins, key=lambda new: _likeness(old.name, new.name), default=None)


def _likeness(one: str, other: str) -> float:
    return difflib.SequenceMatcher(None, one.casefold(), other.casefold()).ratio()


def _children(network: Network) -> Mapping[str, set[str]]:
    children = defaultdict(set)
    for name, variable in network.variables.items():
        for parent in variable.predecessors:
            children[parent].add(name)
    return children


def _renamed_parameters(old: Network, new: Network) -> dict[str, str]:
    lost, gained = _by_role(old, new), _by_role(new, old)
    return {
        names[0]: gained[role][0]
        for role, names in lost.items()
        if len(names) == len(gained.get(role, ())) == 1
    }


def _by_role(network: Network, other: Network) -> dict[Hashable, list[str]]:
    """The parameters that the other network lacks, under their numbers and their uses."""
    own = [name for name in network.parameters if name not in other.parameters]
    uses: dict[str, set[Hashable]] = {name: set() for name in own}
    for variable in network.variables.values():
        if not uses.keys() & variable.parameters:
            continue
        for number, row in enumerate(variable.rows):
            named = {n for e in row if isinstance(e, Formula) for n in e.parameters}
            for name in uses.keys() & named:
                uses[name].add((variable.name, number))
    for utility in network.utilities.values():
        for name in uses.keys() & utility.parameters:
            uses[name].add(utility.name)
    for parameter in network.parameters.values():
        if parameter.formula:
            for name in uses.keys() & tree.names_in(parameter.formula):
                uses[name].add(parameter.name)
    roles: dict[Hashable, list[str]] = defaultdict(list)
    for name in own:
        parameter = network.parameters[name]
        roles[parameter.value, parameter.range, frozenset(uses[name])].append(name)
    return dict(roles)

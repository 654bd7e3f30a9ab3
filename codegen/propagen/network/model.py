"""The network."""

import copy
import dataclasses
from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple, Protocol, TypeVar

from propagen.errors import InputError
from propagen.expressions.tree import names_in
from propagen.network import parametrize
from propagen.network.declarations import Declaration
from propagen.network.gates import GateVariable
from propagen.network.parameters import validate_parameters, with_changes, with_held
from propagen.network.parts import (
    CheckedUtility,
    LeftOutUtility,
    Parameter,
    UtilityTable,
    Variable,
    label_of,
)
from propagen.network.rows import RowChecker
from propagen.network.unfolding import Origin, Unfolding
from propagen.network.utilities import GivenUtility, carried_by, validate_utilities
from propagen.network.validation import (
    check_undefined_rows,
    knowing_only_these,
    validate_nodes,
)
from propagen.runtime import unknown_name

V = TypeVar("V", bound=Variable)


class Drawn(Protocol):
    @property
    def svg(self) -> str: ...


class Services(NamedTuple):
    """What a network's methods need from higher layers. The top package supplies it."""

    intervened: Callable[..., "Network"]
    picture: Callable[..., Drawn]
    preview: Callable[["Network"], str | None]


class Network:
    """A valid, immutable, discrete Bayesian network whose entries may hold parameters.

    `variables`, `utilities` and `parameters` are sorted by name. Two networks are equal
    when these are; the network's own `name` is only a title. Variables that come from
    another network bring its utilities with them.
    """

    services: ClassVar[Services]

    def __init__(
        self,
        nodes: Iterable[Declaration | Variable | GivenUtility],
        parameters: Iterable[Parameter | str] = (),
        name: str = "",
        normalize: bool = False,
    ) -> None:
        self.name = name
        if isinstance(parameters, Mapping):
            parameters = _declared_in(parameters)
        stated = parameters if isinstance(parameters, str) else list(parameters)
        self._parameters = validate_parameters(stated)
        given = list(nodes.values() if isinstance(nodes, Mapping) else nodes)
        utilities = [one for one in given if isinstance(one, GivenUtility)]
        others = [one for one in given if not isinstance(one, GivenUtility)]
        variables = validate_nodes(others, self._parameters, normalize)
        self._utilities = validate_utilities(
            utilities, carried_by(others), variables, self._parameters
        )
        self._variables = _carrying(variables, self._utilities)
        in_tables = {name for one in variables.values() for name in one.parameters}
        self._parameters = with_held(self._parameters, stated, in_tables)
        self._gates = _gates_among(self._variables)
        self._origins: dict[str, Origin] = {}

    @property
    def variables(self) -> Mapping[str, Variable]:
        return MappingProxyType(self._variables)

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        """Underlying and derived ones. The derived ones have a `formula`."""
        return MappingProxyType(self._parameters)

    @property
    def decisions(self) -> tuple[str, ...]:
        return tuple(name for name, v in self._variables.items() if v.is_decision)

    @property
    def utilities(self) -> Mapping[str, UtilityTable]:
        return {u.name: u for u in self._utilities if isinstance(u, UtilityTable)}

    @property
    def left_out_utilities(self) -> Mapping[str, str]:
        """The utilities that could not be kept, each with the reason."""
        return {
            u.name: u.reason for u in self._utilities if isinstance(u, LeftOutUtility)
        }

    @property
    def gates(self) -> Mapping[str, GateVariable]:
        """The gates with their causes and strengths, even once they are unfolded."""
        return MappingProxyType(self._gates)

    @property
    def origins(self) -> Mapping[str, Origin]:
        """What each table is that `unfolded` made, those of the gates included."""
        return MappingProxyType(self._origins)

    @property
    def hidden(self) -> frozenset[str]:
        """The variables that `unfolded` added. No answer should show them."""
        return frozenset(self._origins.keys() - self._gates.keys())

    def unfolded(self, kept: Iterable[str] | None = None) -> "Network":
        """The same distribution, with each gate as small tables over hidden variables.

        Logic gates that are not `kept` may be rewritten away. By default all are kept.
        """
        if self._origins or not self._gates:
            return self
        return self.unfolded_as(Unfolding(self._variables, kept))

    def unfolded_as(self, unfolding: Unfolding) -> "Network":
        """With the tables of this unfolding of its variables, which are not checked."""
        network = copy.copy(self)
        network._variables = dict(sorted(unfolding.variables.items()))
        network._origins = dict(sorted(unfolding.origins.items()))
        return network

    def folded(self) -> "Network":
        """With each gate as one variable again, and so with no hidden ones."""
        if not self._origins:
            return self
        tables = {n: v for n, v in self._variables.items() if n not in self._origins}
        network = copy.copy(self)
        network._variables = dict(sorted((tables | self._gates).items()))
        network._origins = {}
        return network

    def without_utilities(self) -> "Network":
        """The probabilities alone. Parameters that only the utilities need go too."""
        if not self._utilities:
            return self
        for_utilities = self._needed_by(self.utilities.values())
        # One that nothing uses stays, as it does in a network without utilities.
        others = self._parameters.keys() - for_utilities
        kept = self._needed_by(self._variables.values(), others)
        network = copy.copy(self)
        network._utilities = ()
        network._variables = _carrying(self._variables, ())
        network._gates = _carrying(self._gates, ())
        network._parameters = {n: p for n, p in self._parameters.items() if n in kept}
        return network

    def with_parameter(
        self, name: str, entry: str, range: tuple[Any, Any] | None = None
    ) -> "Network":
        """Make a parameter of one entry, `P(B=0 | A=1)`, or of all in `P(B | *)`."""
        variable, parameters = parametrize.declare(
            self._variables, self._parameters, label_of(name), entry, range
        )
        if variable.name in self._origins:
            raise InputError(
                "make parameters of a gate's strengths before unfolding it"
            )
        network = self._with_parameters(parameters, variable)
        check_undefined_rows(network._variables)
        return network

    def with_range(self, name: str, range: tuple[Any, Any]) -> "Network":
        """Change a parameter's interval."""
        return self.with_ranges({name: range})

    def with_ranges(self, ranges: Mapping[str, tuple[Any, Any]]) -> "Network":
        """Change several intervals, which may only make sense together."""
        changes = [
            dataclasses.replace(self._parameter(name), range=interval)
            for name, interval in ranges.items()
        ]
        return self._with_parameters(with_changes(self._parameters, changes))

    def with_values(self, values: Mapping[str, Any]) -> "Network":
        """Change defaults. A parameter that was held at its default stays held."""
        changes = []
        for name, value in values.items():
            old = self._parameter(name)
            interval = (value, value) if old.low == old.high == old.value else old.range
            changes.append(dataclasses.replace(old, value=value, range=interval))
        return self._with_parameters(with_changes(self._parameters, changes))

    def with_derived_as_symbols(self) -> "Network":
        """Each derived parameter becomes an ordinary one, with its range and no value."""
        derived = [p for p in self._parameters.values() if p.formula]
        symbols = {p.name: Parameter(p.name, None, p.range) for p in derived}
        return self._with_parameters(self._parameters | symbols)

    def with_intervention(self, do: Mapping[str, object]) -> "Network":
        """Set variables from outside, so that their parents no longer bear on them."""
        return self.services.intervened(self, do)

    def ancestral(self, names: Iterable[str]) -> "Network":
        """These variables and their ancestors. The rest cannot affect their answers.

        A utility is left out if one of its parents is.
        """
        kept = set(map(label_of, names))
        pending = sorted(kept)
        for name in pending:
            if name not in self._variables:
                raise InputError(unknown_name("variable", name, self._variables))
            new = [p for p in self._variables[name].parents if p not in kept]
            kept.update(new)
            pending.extend(new)
        network = copy.copy(self)
        variables = knowing_only_these([self._variables[n] for n in sorted(kept)])
        network._variables = {variable.name: variable for variable in variables}
        network._utilities = tuple(_within(one, kept) for one in self._utilities)
        network._origins = {n: o for n, o in self._origins.items() if n in kept}
        kept.update(origin.gate for origin in network._origins.values())
        network._gates = {n: gate for n, gate in self._gates.items() if n in kept}
        return network

    def picture(
        self,
        evidence: Mapping[str, object] | None = None,
        *,
        parameters: Mapping[str, object] | None = None,
        posteriors: bool = False,
    ) -> Drawn:
        """A drawing for a notebook. Given any argument, it has a bar for each state."""
        return self.services.picture(self, evidence, parameters, posteriors)

    def _repr_svg_(self) -> str | None:
        return self.services.preview(self)

    def _needed_by(
        self, tables: Iterable[Variable | UtilityTable], more: Iterable[str] = ()
    ) -> set[str]:
        """The parameters of these tables, some more, and all that their formulas name."""
        needed = {name for table in tables for name in table.parameters}.union(more)
        pending = list(needed)
        while pending:
            if formula := self._parameters[pending.pop()].formula:
                pending += set(names_in(formula)) - needed
                needed.update(names_in(formula))
        return needed

    def _knowledge(self) -> list[set[str]]:
        return [set(self._variables[name].knows) for name in self.decisions]

    def _parameter(self, name: str) -> Parameter:
        if name not in self._parameters:
            raise InputError(unknown_name("parameter", name, self._parameters))
        return self._parameters[name]

    def _with_parameters(
        self, parameters: dict[str, Parameter], *changed: Variable
    ) -> "Network":
        """A copy, in which every table that the change bears on is checked again."""
        replaced = {variable.name: variable for variable in changed}
        network = copy.copy(self)
        network._parameters = parameters
        network._variables = self._variables | replaced
        kept = {n: gate for n, gate in self._gates.items() if n not in replaced}
        network._gates = dict(sorted((kept | _gates_among(replaced)).items()))
        moved = {n for n, p in parameters.items() if p != self._parameters.get(n)}
        checker = RowChecker(parameters, normalize=False)
        for name, variable in network._variables.items():
            if name not in replaced and moved.isdisjoint(variable.parameters):
                continue
            try:
                for entry in variable.formulas():
                    checker.check_sign(entry)
            except InputError as error:
                raise InputError(f"the table of {name!r}: {error.cause}") from None
        return network

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Network)
            and self._variables == other._variables
            and self._knowledge() == other._knowledge()
            and self._utilities == other._utilities
            and self._parameters == other._parameters
        )

    def __repr__(self) -> str:
        sizes = f"{len(self._variables)} variables, {len(self._parameters)} parameters"
        return f"<Network {self.name!r}: {sizes}>"


def _declared_in(parameters: Mapping[Any, Any]) -> list[Parameter | str]:
    """Another network's parameters keep their values and ranges."""
    return [p if isinstance(p, Parameter) else name for name, p in parameters.items()]


def _carrying(
    variables: dict[str, V], utilities: tuple[CheckedUtility, ...]
) -> dict[str, V]:
    return {
        name: (
            v
            if v.utilities is utilities
            else dataclasses.replace(v, utilities=utilities)
        )
        for name, v in variables.items()
    }


def _within(utility: CheckedUtility, names: set[str]) -> CheckedUtility:
    if isinstance(utility, UtilityTable) and not names.issuperset(utility.parents):
        return LeftOutUtility(utility.name, "this part of the network lacks a parent")
    return utility


def _gates_among(variables: Mapping[str, Variable]) -> dict[str, GateVariable]:
    return {n: v for n, v in variables.items() if isinstance(v, GateVariable)}

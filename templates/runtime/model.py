"""The network, and reading a caller's arguments against it"""

from __future__ import annotations

import collections
import math

from .circuit import Circuit, table_scope
from .errors import ImpossibleEvidence, unknown_name
from .formula import exact_number
from .labels import match_label
from .tables import Table, written_float

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence
    from typing import Any

    from .circuit import Product
    from .tables import Point, Rows

    Evidence = Mapping[str, Any]
    # The observed state of each observed variable, both by number.
    Findings = dict[int, int]
    Likelihoods = dict[int, list[Any]]
    Distributions = dict[str, dict[str, float]]

Parameter = collections.namedtuple("Parameter", "value low high")


class Question:
    """What is known: findings, likelihoods (at most 1), and values of parameters."""

    __slots__ = ("findings", "likelihoods", "point", "unproven")

    def __init__(
        self, findings: Findings, point: Point, likelihoods: Likelihoods | None = None
    ) -> None:
        self.findings, self.point, self.likelihoods = findings, point, likelihoods or {}
        # If given: the findings on all other variables are known to be possible.
        self.unproven: Iterable[int] | None = None

    def hidden(self, variables: Iterable[int]) -> list[int]:
        return [number for number in variables if number not in self.findings]


class Model:
    """Variables are numbered in the order of their names; table i is variable i's."""

    def __init__(
        self,
        variables: Mapping[str, Sequence[str]],
        parameters: Mapping[str, tuple[float | str | None, float | str, float | str]],
        tables: Mapping[str, tuple[Sequence[str], Rows]],
        targets: Iterable[str],
        observables: Iterable[str],
        plan: Callable[[Circuit], Mapping[str, Product]],
    ) -> None:
        self.names = list(variables)
        self.states = list(variables.values())
        self.sizes = list(map(len, self.states))
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self.tables = []
        for name in self.names:
            parents, rows = tables[name]
            scope = table_scope((*parents, name), self.numbers, self.sizes)
            self.tables.append(Table((*parents, name), scope, variables, rows))
        self.parametric = [i for i, table in enumerate(self.tables) if table.parameters]
        self.used = {
            name for i in self.parametric for name in self.tables[i].parameters
        }
        self.written_parameters = parameters
        self.parameters = {
            name: Parameter(*[n if n is None else written_float(n) for n in numbers])
            for name, numbers in parameters.items()
        }
        self.defaults = {n: p[0] for n, p in parameters.items() if p[0] is not None}
        self._defaults_suffice = self.used.issubset(self.defaults)
        self.targets = tuple([self.numbers[name] for name in targets])
        self._targets = {self.names[number]: number for number in self.targets}
        self._observables = {name: self.numbers[name] for name in observables}
        # Variables with the same states share these, which keeps them in the CPU's cache.
        positions = {s: dict(zip(s, range(len(s)))) for s in set(self.states)}
        self._positions = {
            name: positions[variables[name]] for name in self._observables
        }
        self.circuit = Circuit(self.numbers, [table.scope for table in self.tables])
        marginals = plan(self.circuit)
        self.roots = {self.numbers[name]: marginals[name].slot for name in marginals}
        # For each variable, one with a marginal in its connected part of the network.
        self.part_of: dict[int, int] = {}
        for number, root in self.roots.items():
            if number not in self.part_of:
                slots = self.circuit.needed_for([root])
                self.part_of.update((s, number) for s in slots if s < len(self.names))

    def findings(self, evidence: Evidence | None) -> Findings:
        if evidence is None:
            return {}
        numbers, positions = self._observables, self._positions
        try:
            return {numbers[x]: positions[x][state] for x, state in evidence.items()}
        except (KeyError, TypeError, AttributeError):
            pass
        findings = {}
        for name, state in items_of(evidence, "evidence", "variables to states"):
            if state is not None or name not in self.numbers:
                number = self.observable(name)
                if state is not None:
                    findings[number] = self.state(number, state)
        return findings

    def state(self, number: int, label: Any) -> int:
        return match_label(label, self.states[number], "state", self.names[number])

    def observable(self, name: Any) -> int:
        return self._number(name, self._observables, "observable")

    def target(self, name: Any) -> int:
        return self._number(name, self._targets, "target")

    def chosen(self, targets: Iterable[str] | None) -> tuple[int, ...]:
        if targets is None:
            return self.targets
        names = [targets] if isinstance(targets, (str, int)) else targets
        return tuple(dict.fromkeys(map(self.target, names)))

    def likelihoods(self, given: Mapping[str, Evidence] | None) -> Likelihoods:
        """Each likelihood exactly, divided by its largest weight."""
        likelihoods = {}
        for name, weights in items_of(given, "likelihoods", "variables to weights"):
            number = self.observable(name)
            meaning = f"the likelihood of {name!r}"
            pairs = items_of(weights, meaning, "states to weights")
            row = {
                self.state(number, state): exact_number(weight, meaning)
                for state, weight in pairs
            }
            if not len(pairs) == len(row) == self.sizes[number]:
                states = ", ".join(map(repr, self.states[number]))
                raise ValueError(f"{meaning} needs one weight for each of {states}")
            if min(row.values()) < 0:
                raise ValueError(f"{meaning} has a negative weight")
            largest = max(row.values())
            if not largest:
                raise ImpossibleEvidence(f"{meaning} is 0 for every state")
            likelihoods[number] = [row[state] / largest for state in sorted(row)]
        return likelihoods

    def values(
        self, given: Point | None, symbols: Iterable[str] = ()
    ) -> dict[str, Any]:
        """The values given, checked. `symbols` are further names to accept."""
        values = {}
        for name, value in items_of(given, "parameters", "names to numbers"):
            if name not in self.parameters and name not in symbols:
                valid = [*self.parameters, *symbols]
                raise ValueError(unknown_name("parameter", name, valid))
            if type(value) is not float or not math.isfinite(value):
                value = exact_number(value, f"parameter {name!r}")
            values[name] = value
        return values

    def point(self, given: Point | None, symbols: Iterable[str] = ()) -> Point:
        """A value for every parameter that the tables use: given, or its default."""
        if given is None and self._defaults_suffice:
            return self.defaults
        point = self.defaults | self.values(given, symbols)
        self.require(point)
        return point

    def require(self, names: Iterable[str]) -> None:
        missing = ", ".join(map(repr, sorted(self.used.difference(names))))
        if missing:
            raise ValueError(
                f"no value for parameter {missing}: pass parameters={{...}}"
            )

    def impossible(self, question: Question) -> ImpossibleEvidence:
        told = [
            f"{self.names[number]}={self.states[number][state]}"
            for number, state in question.findings.items()
        ]
        told += [f"the likelihood of {self.names[i]}" for i in question.likelihoods]
        listed = ", ".join(told[:20]) + (", ..." if len(told) > 20 else "")
        return ImpossibleEvidence(f"the evidence has probability zero: {listed}")

    def _number(self, name: Any, allowed: Mapping[str, int], role: str) -> int:
        text = str(name)
        if text in allowed:
            return allowed[text]
        if text in self.numbers:
            raise ValueError(
                f"{text!r} is not among this module's {role}s: "
                f"generate it again with --{role} {text}"
            )
        raise ValueError(unknown_name("variable", name, allowed))


def certain(states: Sequence[str], state: int) -> dict[str, float]:
    """The marginal of an observed variable."""
    marginal = dict.fromkeys(states, 0.0)
    marginal[states[state]] = 1.0
    return marginal


def items_of(mapping: Any, meaning: str, contents: str) -> list[tuple[Any, Any]]:
    if mapping is None:
        return []
    if not hasattr(mapping, "items"):
        raise ValueError(f"{meaning} must map {contents}, not be {mapping!r}")
    return list(mapping.items())

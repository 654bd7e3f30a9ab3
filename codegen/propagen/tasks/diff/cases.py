"""Findings for two networks, whose bounds may put a reading in different states."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from propagen.errors import InputError
from propagen.evidence.findings import Evidence, Finding
from propagen.network.model import Network
from propagen.network.parts import Variable, uniform_row


class SplitFinding(NamedTuple):
    """What each network makes of a finding, where they differ. Both use the new names."""

    old: Finding
    new: Finding

    def __str__(self) -> str:
        return f"{self.old} -> {self.new}"


DiffCase = Mapping[str, Finding | SplitFinding]
# Reads the same input each time, by the states and bounds of the network it is given.
Parser = Callable[[Network], Evidence]


def in_old(case: DiffCase) -> Evidence:
    return {
        n: one.old if isinstance(one, SplitFinding) else one for n, one in case.items()
    }


def in_new(case: DiffCase) -> Evidence:
    return {
        n: one.new if isinstance(one, SplitFinding) else one for n, one in case.items()
    }


class CaseReader:
    """`old_variables` are those whose bounds changed, under their new names."""

    def __init__(self, new: Network, old_variables: Mapping[str, Variable]) -> None:
        self._new = new
        self._old: Network | None = None
        if old_variables:
            variables = {**new.variables, **old_variables}
            self._old = Network(map(_without_table, variables.values()))

    def read(self, parse: Parser) -> DiffCase:
        new = parse(self._new)
        if self._old is None:
            return new
        try:
            old = parse(self._old)
        except ValueError as error:
            raise InputError(f"in the old network: {error}") from None
        differing = (name for name in new if name in old and old[name] != new[name])
        return {
            **new,
            **{name: SplitFinding(old[name], new[name]) for name in differing},
        }


def _without_table(variable: Variable) -> Variable:
    """All that reading a finding needs."""
    return Variable(
        variable.name,
        variable.states,
        parents=(),
        parent_states=(),
        rows=(uniform_row(len(variable.states)),),
        is_decision=variable.is_decision,
        intervals=variable.intervals,
    )

"""How far the marginals moved from one network to another, under given findings."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from propagen.errors import InputError
from propagen.evidence.findings import (
    Evidence,
    Finding,
    Weights,
    known_states,
    likelihoods_in,
)
from propagen.inference.narrowed import load_narrowed, values_for
from propagen.inference.question import FloatMarginals
from propagen.inference.values import with_defaults
from propagen.network.model import Network
from propagen.network.narrowing import needed_part
from propagen.progress import Progress
from propagen.tasks.diff.cases import DiffCase, in_new, in_old
from propagen.tasks.diff.renames import Renames

# It gives None for impossible findings.
Asker = Callable[[DiffCase], FloatMarginals | None]

# Smaller relative differences come from the order of floating-point operations.
_ROUNDING = 1e-11


@dataclass(frozen=True)
class Move:
    variable: str
    state: str
    old: float
    new: float
    change: float
    # New over old, or None if the old one is 0.
    ratio: float | None
    evidence: DiffCase

    @property
    def size(self) -> tuple[float, float]:
        """By factor, then by difference. Rounded, so that the first of equals wins."""
        factor = math.inf
        if self.old and self.new:
            factor = abs(math.log(self.new) - math.log(self.old))
        return float(f"{factor:.6g}"), float(f"{abs(self.change):.6g}")


class Version:
    """One of the two networks, which is asked and answers by the new names."""

    def __init__(
        self, network: Network, values: Mapping[str, Fraction], renames: Renames | None
    ) -> None:
        network = self._network = network.without_utilities()
        self._as_read = in_old if renames else in_new
        self._own_names = {n: n for n in network.variables}
        # For each variable, the network's own name for each state, in its order.
        self.states = {
            n: {s: s for s in v.states} for n, v in network.variables.items()
        }
        spelt = {name: name for name in network.parameters}
        if renames:
            self._own_names = {renames.new_name(n): n for n in network.variables}
            self.states = {
                name: {renames.new_state(own, s): s for s in self.states[own]}
                for name, own in self._own_names.items()
            }
            spelt |= renames.parameters
        underlying = {n for n, p in network.parameters.items() if not p.formula}
        given = {
            own: values[name]
            for own, name in spelt.items()
            if name in values and own in underlying
        }
        self._values = with_defaults(network, given)
        self._has_all_values = self._values.keys() >= underlying
        self._new_parameter_names = spelt

    def lacking_values(self, variables: Iterable[str]) -> set[str]:
        if self._has_all_values:
            return set()
        part = needed_part(self._network, map(self._own_names.__getitem__, variables))
        used = {name for table in part.variables.values() for name in table.parameters}
        return {
            self._new_parameter_names[name]
            for parameter in used - self._values.keys()
            for name in self._network.parameters[parameter].underlying
            if name not in self._values
        }

    def decisions_behind(self, variables: Iterable[str]) -> set[str]:
        if not self._network.decisions:
            return set()
        part = self._network.ancestral(map(self._own_names.__getitem__, variables))
        decisions = set(part.decisions)
        return {name for name, own in self._own_names.items() if own in decisions}

    def _own_finding(self, name: str, finding: Finding) -> Finding:
        states = self.states[name]
        if isinstance(finding, str):
            return states[finding]
        for state in states:
            if state not in finding and not finding.is_list:
                raise InputError(f"the likelihood lacks the old state {name}={state}")
        return Weights({own: finding.get(s, Fraction(0)) for s, own in states.items()})

    def asker(
        self,
        targets: Sequence[str],
        cases: Sequence[DiffCase],
        progress: Progress,
    ) -> Asker:
        """For these cases. A single one needs no module, and is planned after it."""
        own, network = self._own_names, self._network
        asked = [own[name] for name in targets]

        def spelt(case: DiffCase) -> Evidence:
            findings = self._as_read(case)
            return {own[n]: self._own_finding(n, one) for n, one in findings.items()}

        def renamed(found: FloatMarginals) -> FloatMarginals:
            return {
                name: {
                    s: found[own[name]][label] for s, label in self.states[name].items()
                }
                for name in targets
            }

        if len(cases) == 1:
            from propagen.inference.direct.marginals import direct_marginals
            from propagen.planner.findings import ImpossibleFindings

            case = spelt(cases[0])
            known, weights = known_states(case), likelihoods_in(case)
            try:
                only = direct_marginals(network, asked, known, weights, self._values)
            except ImpossibleFindings:
                return lambda findings: None
            return lambda findings: renamed(only)
        observables = {own[name] for findings in cases for name in findings}
        module = load_narrowed(network, asked, observables, progress=progress)
        values = values_for(module, self._values)

        def ask(findings: DiffCase) -> FloatMarginals | None:
            try:
                return renamed(module.marginals(spelt(findings), parameters=values))
            except module.ImpossibleEvidence:
                return None

        return ask


def moves_between(
    old: FloatMarginals, new: FloatMarginals, evidence: DiffCase
) -> list[Move]:
    """For each variable that moved, the state that moved by the largest factor."""
    moves = []
    for name in new:
        moved = []
        # A state that one network lacks has probability 0 there.
        for state in new[name] | old[name]:
            was, now = old[name].get(state, 0.0), new[name].get(state, 0.0)
            if not math.isclose(was, now, rel_tol=_ROUNDING):
                ratio = now / was if was and math.isfinite(now / was) else None
                moved.append(Move(name, state, was, now, now - was, ratio, evidence))
        if moved:
            moves.append(max(moved, key=lambda move: move.size))
    return moves


def largest(moves: Iterable[Move], count: int | None) -> list[Move]:
    return sorted(moves, key=lambda move: move.size, reverse=True)[:count]

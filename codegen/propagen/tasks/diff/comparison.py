"""Can a change to a network alter an answer? What changed, and what it moved."""

import dataclasses
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from propagen.errors import InputError
from propagen.evidence.findings import Finding
from propagen.expressions.tree import names_in
from propagen.network.model import Network
from propagen.network.parts import Parameter
from propagen.progress import Progress, quiet
from propagen.tasks.diff.cases import CaseReader, DiffCase, SplitFinding
from propagen.tasks.diff.model_diff import diff_models
from propagen.tasks.diff.movement import Asker, Move, Version, largest, moves_between
from propagen.tasks.diff.renames import Renames
from propagen.text.names import natural_order

MAX_SINGLE_FINDINGS = 500


class RuledOut(NamedTuple):
    """Findings that one network allows, and the other rules out."""

    evidence: DiffCase
    network: Literal["old", "new"]


@dataclasses.dataclass
class Movement:
    """`marginals` hold under the evidence, and `conditional` with more findings."""

    evidence: DiffCase
    targets: Sequence[str] = ()
    marginals: list[Move] = dataclasses.field(default_factory=list)
    # Why the marginals could not be compared, if so.
    obstacle: str | None = None
    # Where the further findings come from, how many sets were compared, and how many not.
    source: Literal["single findings", "cases"] | None = None
    tried: int = 0
    untried: int = 0
    # The largest, of so many.
    conditional: list[Move] = dataclasses.field(default_factory=list)
    conditional_count: int = 0
    impossible: list[RuledOut] = dataclasses.field(default_factory=list)


class Comparison:
    def __init__(
        self, old: Network, new: Network, values: Mapping[str, Fraction]
    ) -> None:
        renames = Renames(old, new)
        self.changes = diff_models(old, new, renames)
        self._new = new
        rebounded = {change.name for change in self.changes.bounds}
        old_variables = {
            renames.new_name(name): renames.applied_to(variable)
            for name, variable in old.variables.items()
            if renames.new_name(name) in rebounded
        }
        self.reader = CaseReader(new, old_variables)
        self._comparable: set[tuple[tuple[str, ...], frozenset[str]]] = set()
        self._versions = Version(old, values, renames), Version(new, values, None)
        old_states = self._versions[0].states
        # The variables and states that both networks have.
        self.shared = {
            name: [s for s in new.variables[name].states if s in old_states[name]]
            for name in sorted(new.variables, key=natural_order)
            if name in old_states
        }

    def movement(
        self,
        targets: Sequence[str] | None,
        evidence: DiffCase,
        cases: Sequence[DiffCase] | None,
        top: int | None,
        progress: Progress = quiet,
    ) -> Movement:
        asked = list(self.shared) if targets is None else targets
        self._check_names(asked, [evidence, *(cases or ())])
        result = Movement(evidence, asked)
        if not self.changes.may_move_answers:
            return Movement(evidence)
        if not asked:
            return Movement(
                evidence, obstacle="the networks have no variable in common"
            )
        if cases is not None:
            result.source, further = "cases", _added_to(evidence, cases)
            for case in further:
                self.check_case(asked, evidence, case)
        elif evidence.keys() <= {*self._new.decisions}:
            result.source = "single findings"
            further = self._single_findings(asked, evidence, result)
        else:
            further = []
        result.obstacle = self._obstacle(asked, evidence)
        if further or not result.obstacle:
            self._compare(result, further, top, progress)
        return result

    def check_case(
        self, targets: Sequence[str], evidence: DiffCase, case: DiffCase
    ) -> None:
        """Refuses a case under which the targets, or else all, cannot be compared."""
        self._check_names((), [case])
        (findings,) = _added_to(evidence, [case])
        question = tuple(targets), frozenset(findings)
        if not self.changes.may_move_answers or question in self._comparable:
            return
        if obstacle := self._obstacle(targets or list(self.shared), findings):
            raise InputError(f"a case cannot be compared: {obstacle}")
        self._comparable.add(question)

    def _compare(
        self,
        result: Movement,
        further: Sequence[DiffCase],
        top: int | None,
        progress: Progress,
    ) -> None:
        evidence = result.evidence
        try:
            askers = self._askers(result.targets, [evidence, *further], progress)
        except InputError:
            if result.source != "single findings" or not further:
                raise
            # The findings bring in a part of the network that is too large to plan.
            result.untried, further = result.untried + len(further), []
            askers = self._askers(result.targets, [evidence], progress)
        if not result.obstacle:
            old, new = (ask(evidence) for ask in askers)
            if old is None and new is None:
                raise InputError("the evidence is impossible in both networks")
            if old is None or new is None:
                which = "old" if old is None else "new"
                result.obstacle = f"the evidence is impossible in the {which} network"
            else:
                result.marginals = largest(moves_between(old, new, evidence), None)
        for findings in further:
            result.tried += 1
            progress(f"comparing {result.source}: {result.tried:,} of {len(further):,}")
            old, new = (ask(findings) for ask in askers)
            if old is not None and new is not None:
                moves = moves_between(old, new, findings)
                result.conditional_count += len(moves)
                result.conditional += moves
                if top is not None:
                    result.conditional = largest(result.conditional, top)
            elif old is not new:
                result.impossible.append(RuledOut(findings, "new" if old else "old"))
        result.conditional = largest(result.conditional, top)

    def _askers(
        self,
        targets: Sequence[str],
        all_findings: Sequence[DiffCase],
        progress: Progress,
    ) -> list[Asker]:
        return [v.asker(targets, all_findings, progress) for v in self._versions]

    def _single_findings(
        self, targets: Sequence[str], evidence: DiffCase, result: Movement
    ) -> list[DiffCase]:
        """Each state of the changed variables, and then of their children."""
        changed = self._changed_variables()
        variables = self._new.variables
        children = [n for n in self.shared if changed & {*variables[n].parents}]
        names = dict.fromkeys([*(n for n in self.shared if n in changed), *children])
        found: list[DiffCase] = []
        for name in names:
            if name in evidence or list(targets) == [name]:
                continue
            each = [{**evidence, name: state} for state in self.shared[name]]
            full = len(found) + len(each) > MAX_SINGLE_FINDINGS
            if each and (full or self._obstacle(targets, each[0])):
                result.untried += len(each)
            else:
                found += each
        return found

    def _changed_variables(self) -> set[str]:
        changes = self.changes
        changed = {row.variable for row in (*changes.rows, *changes.causes)}
        changed |= {change.name for change in changes.variables}
        changed |= {change.name for change in changes.kinds}
        moved = {change.name for change in changes.parameters}
        parameters = self._new.parameters
        # A definition may name derived parameters that changed.
        while True:
            users = {name for name, p in parameters.items() if moved & _named_by(p)}
            if users <= moved:
                break
            moved |= users
        tables = self._new.variables.items()
        return changed | {name for name, v in tables if moved & {*v.parameters}}

    def _obstacle(
        self, targets: Sequence[str], observed: Collection[str]
    ) -> str | None:
        """Why the question cannot be asked when these variables are observed, if so."""
        named = [*targets, *observed]
        lacking = {name for v in self._versions for name in v.lacking_values(named)}
        if lacking:
            return f"give a value to {', '.join(sorted(lacking))} with --set"
        undecided = {name for v in self._versions for name in v.decisions_behind(named)}
        if undecided := undecided.difference(observed):
            return (
                f"give a state to the decision {', '.join(sorted(undecided))} with -e"
            )
        return None

    def _check_names(
        self, targets: Iterable[str], all_findings: Iterable[DiffCase]
    ) -> None:
        named: list[tuple[str, str | None]] = [(name, None) for name in targets]
        for findings in all_findings:
            for name, one in findings.items():
                # Each side of a split was checked against its own network.
                if isinstance(one, SplitFinding):
                    continue
                states = [one] if isinstance(one, str) else one.allowed
                named += [(name, state) for state in states]
        for name, state in named:
            if name not in self.shared:
                raise InputError(f"the old network has no variable {name!r}")
            if state is not None and state not in self.shared[name]:
                raise InputError(f"in the old network, {name!r} has no state {state!r}")


def _named_by(parameter: Parameter) -> set[str]:
    return set(names_in(parameter.formula)) if parameter.formula else set()


def _added_to(evidence: DiffCase, cases: Iterable[DiffCase]) -> list[DiffCase]:
    """The different cases, each with the evidence."""
    distinct: dict[frozenset[tuple[str, Finding | SplitFinding]], DiffCase] = {}
    for case in cases:
        for name in case.keys() & evidence.keys():
            if case[name] != evidence[name]:
                raise InputError(
                    f"a case has {name}={case[name]}, and the evidence {name}={evidence[name]}"
                )
        findings = {**evidence, **case}
        distinct.setdefault(frozenset(findings.items()), findings)
    return list(distinct.values())

"""Scores chunks of cases with a generated module."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from propagen.cases import reading
from propagen.cases.decisions import NeededDecisions
from propagen.cases.source import CaseSource, Chunk
from propagen.errors import InputError
from propagen.inference.narrowed import load_narrowed, values_for
from propagen.inference.values import without_values
from propagen.network.model import Network
from propagen.network.narrowing import needed_part
from propagen.notes import note
from propagen.progress import Progress

CELLS_IN_CHUNK = 200_000
LOG_PROBABILITY = "log_probability"


class Scored(NamedTuple):
    chunk: Chunk
    # A row for each case and a column for each heading. A bad case's row is NaN.
    numbers: NDArray[np.float64]
    problems: list[str]


class Scorer:
    def __init__(
        self,
        network: Network,
        cases: CaseSource,
        targets: Sequence[str],
        values: Mapping[str, Fraction],
        log_probability: bool,
        progress: Progress,
    ) -> None:
        self._network, self._cases, self._targets = network, cases, targets
        self.log_probability = log_probability
        self.outcomes = [(t, s) for t in targets for s in network.variables[t].states]
        # The leading P keeps a spreadsheet from reading a name as a formula.
        self.headings = [f"P({name}={state})" for name, state in self.outcomes]
        if log_probability:
            self.headings.append(LOG_PROBABILITY)
        for heading in self.headings:
            if heading in cases.header:
                cause = (
                    f"there is already a column {heading!r}; score the original file"
                )
                raise InputError(cause, cases.header_place)
        self._positions = _evidence_columns(network, cases, targets)
        self._decisions = NeededDecisions(network, targets, self._positions)
        if absent := self._decisions.always_needed - self._positions.keys():
            name = min(absent)
            cause = f"the scores depend on the decision {name!r}; add a column for it"
            raise InputError(cause, cases.header_place)
        observables = sorted({*self._positions, *self._decisions.names}) or targets[:1]
        lacking = without_values(needed_part(network, [*targets, *observables]), values)
        if lacking:
            names = ", ".join(lacking)
            raise InputError(f"give a value to {names} with --set (parameters=)")
        # A module needs a target. An observed one adds nothing to its plan.
        observed = [name for name in observables if name not in network.decisions]
        if not (targets or observed):
            cause = "only decisions have columns, and they have no probabilities"
            raise InputError(cause, cases.header_place)
        self._module = load_narrowed(
            network,
            targets or observed[:1],
            observables,
            backend="numpy",
            progress=progress,
        )
        self._values = values_for(self._module, values)

    def __iter__(self) -> Iterator[Scored]:
        width = len(self._cases.header) + len(self.headings)
        size = max(1, CELLS_IN_CHUNK // width)
        return map(self._score, self._cases.chunks(size))

    def _score(self, chunk: Chunk) -> Scored:
        causes: reading.Causes = {}
        count = len(chunk.lines)
        columns = reading.read_columns(
            self._cases, chunk, self._network, self._positions, causes
        )
        columns |= self._decisions.settled(columns, count, causes)
        evidence = {name: column.findings() for name, column in columns.items()}
        numbers = self._numbers(evidence or {self._targets[0]: [""] * count})
        for row in np.flatnonzero(~np.isfinite(numbers[:, -1])).tolist():
            causes.setdefault(row, reading.IMPOSSIBLE)
        numbers[list(causes)] = np.nan
        return Scored(chunk, numbers, reading.problems_in(self._cases, chunk, causes))

    def _numbers(self, evidence: Mapping[str, object]) -> NDArray[np.float64]:
        module, values = self._module, self._values
        blocks = []
        if self._targets:
            marginals = module.marginals_batch(
                evidence, parameters=values, on_impossible="nan"
            )
            blocks += [marginals[name] for name in self._targets]
        if self.log_probability:
            blocks.append(
                module.log_evidence_probability_batch(evidence, parameters=values)
            )
        return np.column_stack(blocks)


def refuse_bad_rows(scored: Scored, option: str) -> None:
    """`option` is how the caller spells the wish to keep going."""
    if scored.problems:
        advice = f"Correct the file, or pass {option} to leave bad rows unscored."
        raise reading.refusal(scored.problems, advice)


def _evidence_columns(
    network: Network, cases: CaseSource, targets: Sequence[str]
) -> dict[str, int]:
    """The position of each variable that the cases observe."""
    positions = reading.variable_columns(network, cases)
    if others := reading.other_columns(network, cases, set(positions.values())):
        note(f"columns that name no variable are only copied: {others}")
    withheld = [name for name in targets if positions.pop(name, None) is not None]
    if withheld:
        note(f"targets' columns are not evidence: {', '.join(map(repr, withheld))}")
    if not positions:
        note("no column gives evidence, so every row gets the prior marginals")
    return positions

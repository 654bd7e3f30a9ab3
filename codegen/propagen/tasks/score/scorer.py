"""Scores chunks of cases with a generated module."""

import contextlib
import difflib
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from propagen.errors import InputError, Place
from propagen.evidence.findings import Finding
from propagen.inference.narrowed import load_narrowed, values_for
from propagen.inference.values import without_values
from propagen.network.model import Network
from propagen.network.narrowing import needed_part
from propagen.network.parts import Variable
from propagen.network.readings import reader_of
from propagen.notes import note
from propagen.progress import Progress
from propagen.tasks.score.case_file import CaseFile, Chunk
from propagen.tasks.score.columns import VariableNames
from propagen.tasks.score.decimal_mark import may_be_grouped
from propagen.tasks.score.decisions import Decisions

CELLS_IN_CHUNK = 200_000
MAX_PROBLEMS_SHOWN = 10


class Scored(NamedTuple):
    chunk: Chunk
    # A row for each case and a column for each outcome. A bad case's row is NaN.
    probabilities: NDArray[np.float64]
    problems: list[str]


class Scorer:
    def __init__(
        self,
        network: Network,
        cases: CaseFile,
        targets: Sequence[str],
        values: Mapping[str, Fraction],
        progress: Progress,
    ) -> None:
        self._network, self._cases, self._targets = network, cases, targets
        self.outcomes = [(t, s) for t in targets for s in network.variables[t].states]
        # The leading P keeps a spreadsheet from reading a name as a formula.
        self.headings = [f"P({name}={state})" for name, state in self.outcomes]
        for heading in self.headings:
            if heading in cases.header:
                cause = (
                    f"there is already a column {heading!r}; score the original file"
                )
                raise InputError(cause, cases.header_place)
        self._positions = _evidence_columns(network, cases, targets)
        self._decisions = Decisions(network, targets, self._positions)
        if absent := self._decisions.always_needed - self._positions.keys():
            name = min(absent)
            cause = f"the scores depend on the decision {name!r}; add a column for it"
            raise InputError(cause, cases.header_place)
        observables = sorted({*self._positions, *self._decisions.names}) or targets[:1]
        lacking = without_values(needed_part(network, [*targets, *observables]), values)
        if lacking:
            raise InputError(f"give a value to {', '.join(lacking)} with --set")
        self._module = load_narrowed(
            network, targets, observables, backend="numpy", progress=progress
        )
        self._values = values_for(self._module, values)

    def __iter__(self) -> Iterator[Scored]:
        width = len(self._cases.header) + len(self.outcomes)
        return map(self._score, self._cases.chunks(max(1, CELLS_IN_CHUNK // width)))

    def _score(self, chunk: Chunk) -> Scored:
        causes: dict[int, str] = {}
        columns = list(zip(*chunk.rows))
        evidence = {
            name: self._findings(name, columns[position], causes)
            for name, position in self._positions.items()
        }
        evidence |= self._decisions.settled(evidence, len(chunk.rows), causes)
        marginals = self._module.marginals_batch(
            evidence or {self._targets[0]: [""] * len(chunk.rows)},
            parameters=self._values,
            on_impossible="nan",
        )
        probabilities = np.hstack([marginals[name] for name in self._targets])
        for row in np.flatnonzero(np.isnan(probabilities[:, 0])).tolist():
            causes.setdefault(row, "this row is impossible: its probability is zero")
        probabilities[list(causes)] = np.nan
        problems = [
            f"{Place(self._cases.name, chunk.lines[row])}: {cause}"
            for row, cause in sorted(causes.items())
        ]
        return Scored(chunk, probabilities, problems)

    def _findings(
        self, name: str, cells: Sequence[str], causes: dict[int, str]
    ) -> Sequence[Finding]:
        """A column's findings, with "" where it is unobserved or adds to `causes`."""
        variable = self._network.variables[name]
        unread = set(cells).difference(variable.states, [""])
        plain: Iterable[str] = unread
        if self._cases.point_is_in_doubt:
            plain = itertools.filterfalse(may_be_grouped, unread)
        respelt: dict[str, Finding] = {**_readings(variable, plain)}
        wrong = {}
        for cell in unread.difference(respelt):
            try:
                respelt[cell] = self._cases.finding_in(cell, variable)
            except ValueError as error:
                respelt[cell], wrong[cell] = "", str(error)
        if wrong:
            for row, cell in enumerate(cells):
                if cell in wrong:
                    causes.setdefault(row, wrong[cell])
        return list(map(respelt.get, cells, cells)) if respelt else cells


def refuse_bad_rows(scored: Scored, option: str) -> None:
    """`option` is how the caller spells the wish to keep going."""
    if scored.problems:
        advice = f"Correct the file, or pass {option} to leave bad rows unscored."
        raise InputError("\n".join([*scored.problems[:MAX_PROBLEMS_SHOWN], advice]))


def _readings(variable: Variable, cells: Iterable[str]) -> dict[str, str]:
    """The states of the cells that are plain numbers. Few repeat, so this is quick."""
    reader, states = reader_of(variable), {}
    if reader is None:
        return {}
    for cell in cells:
        with contextlib.suppress(ValueError):
            if (state := reader.read(cell)) is not cell:
                states[cell] = str(state)
    return states


def _evidence_columns(
    network: Network, cases: CaseFile, targets: Sequence[str]
) -> dict[str, int]:
    """The position of each variable that the file observes."""
    names = VariableNames(network.variables)
    positions = names.positions(cases.header, cases.header_place)
    absent = {
        name.casefold(): name for name in network.variables if name not in positions
    }
    others = [_described(text, absent) for text in cases.header if text not in names]
    if others:
        note(f"columns that name no variable are only copied: {', '.join(others)}")
    withheld = [name for name in targets if positions.pop(name, None) is not None]
    if withheld:
        note(f"targets' columns are not evidence: {', '.join(map(repr, withheld))}")
    if not positions:
        note("no column gives evidence, so every row gets the prior marginals")
    return positions


def _described(heading: str, absent: Mapping[str, str]) -> str:
    near = difflib.get_close_matches(heading.casefold()[:200], absent, n=1, cutoff=0.75)
    return f"{heading!r} (is it {absent[near[0]]!r}?)" if near else repr(heading)

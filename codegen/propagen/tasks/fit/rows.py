"""The rows of the fitted tables, and expectation maximization over them."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from propagen.inference.parametric.arrays import Flags, Floats, Indices
from propagen.inference.parametric.tables import EntryList
from propagen.network.parts import Labels
from propagen.network.unfolding import Link
from propagen.progress import Progress
from propagen.tasks.fit.likelihood import Evaluation, LogLikelihood

# A step that is this many standard errors long has settled.
_SETTLED = 1e-4
# Few cases are quick to go through, so a run goes on to this step for each distinct one.
_LAST_STEP = 1e-9
# A rare entry that still grows by this factor has not settled, however short the step.
_GROWING = 1.001


class FittedRow(NamedTuple):
    variable: str
    # As in the variable's `labelled_rows`. In a gate they name a cause or the leak.
    labels: Labels
    places: Indices


class Maximized(NamedTuple):
    entries: Floats
    evaluation: Evaluation
    iterations: int
    converged: bool


class FittedRows:
    """`places` lists the entries that may change, row after row."""

    def __init__(self, tables: EntryList, names: Sequence[str], prior: float) -> None:
        self.rows = list(_rows_of(tables, set(names)))
        self.variables = {row.variable for row in self.rows}
        places = [row.places for row in self.rows]
        self.places = np.concatenate([np.zeros(0, np.intp), *places])
        self.row_of = np.repeat(np.arange(len(places)), list(map(len, places)))
        self.own = tables.constants[self.places]
        # The cases that the prior imagines for each entry.
        self.imagined = prior * self.own

    def sums(self, numbers: Floats) -> Floats:
        """For each entry, the sum of the numbers in its row."""
        return np.asarray(np.bincount(self.row_of, numbers), float)[self.row_of]

    def counts(self, entries: Floats, evaluation: Evaluation) -> Floats:
        return np.asarray(entries[self.places] * evaluation.slopes[self.places])

    def is_reached(self, entries: Floats, evaluation: Evaluation) -> Flags:
        return np.bincount(self.row_of, self.counts(entries, evaluation)) > 0

    def log_prior(self, entries: Floats) -> float:
        used = self.imagined > 0
        with np.errstate(divide="ignore"):
            return float(self.imagined[used] @ np.log(entries[self.places[used]]))

    def shaken(self, random: np.random.Generator) -> Floats:
        """Another start, with the zeros and about the magnitudes of the network's."""
        weights = self.own * random.lognormal(size=len(self.own))
        return np.asarray(weights / self.sums(weights))

    def maximize(
        self,
        likelihood: LogLikelihood,
        entries: Floats,
        evaluation: Evaluation,
        iterations: int,
        progress: Progress,
    ) -> Maximized:
        """Each iteration makes every row proportional to its expected counts."""
        last_step = _LAST_STEP * len(likelihood.cases.counts)
        entries, done = entries.copy(), 0
        while True:
            old = entries[self.places]
            counts = self.counts(entries, evaluation) + self.imagined
            totals = self.sums(counts)
            new = np.divide(counts, totals, out=self.own.copy(), where=totals > 0)
            step = _length(old, new, totals)
            if done == iterations or (done and step <= last_step):
                break
            entries[self.places] = new
            evaluation, done = likelihood.at(entries), done + 1
            progress(
                f"iteration {done:,}: log-likelihood {evaluation.log_likelihood:.8g}",
                done / iterations,
            )
        return Maximized(entries, evaluation, done, step <= max(last_step, _SETTLED))


def _length(old: Floats, new: Floats, totals: Floats) -> float:
    """Of a step, in the standard errors that complete cases would give."""
    if np.any(new > _GROWING * old):
        return np.inf
    squares = totals * (new - old) ** 2 / np.where(old > 0, old, 1)
    return float(np.sqrt(squares.sum()))


def _rows_of(tables: EntryList, names: set[str]) -> Iterator[FittedRow]:
    """Logic stays as it is: a row that is certain of one state is left out."""
    for name, table in tables.network.variables.items():
        if (owner := tables.owner(name)) not in names:
            continue
        places, origin = tables.positions(name), tables.network.origins.get(name)
        free = tables.editable(name) & ~tables.is_structural(places)
        labelled = zip(itertools.product(*table.parent_states), places)
        for labels, row in itertools.compress(labelled, free):
            if isinstance(origin, Link):
                yield FittedRow(owner, origin.gate_row(labels) or (), row)
            elif labels not in table.undefined:
                yield FittedRow(owner, labels, row)

"""The log-likelihood of the cases, and its derivative in every entry of the tables."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from propagen.cases import reading
from propagen.errors import InputError
from propagen.inference.engine import FLOATS, WIDE, NumericAlgebra
from propagen.inference.parametric.arrays import Flags, Floats, Indices
from propagen.inference.parametric.entries import TINY, Entries
from propagen.inference.parametric.tables import EntryList
from propagen.planner.findings import table_shape
from propagen.progress import Progress
from propagen.tasks.fit.groups import CASES, CaseLeaf, Group, Grouping
from propagen.tasks.fit.observations import Observations

# The slope of an entry that is 0 may exceed every float.
_STEEPEST = 1e300


class Evaluation(NamedTuple):
    # Minus infinity if a case is impossible.
    log_likelihood: float
    # An entry times its slope is the number of cases that are expected to use it.
    slopes: Floats


def plain(entries: Entries) -> Floats:
    """Those of one point. One that is too small for a float counts as 0."""
    floats = entries.floats[:, 0]
    return np.where(floats < TINY, 0.0, floats)


class LogLikelihood:
    def __init__(
        self,
        tables: EntryList,
        cases: Observations,
        varying: Flags,
        progress: Progress,
    ) -> None:
        """Slopes are found only for the tables that hold a `varying` entry."""
        self.cases = cases
        variables = tables.network.ancestral(cases.columns).variables
        # A decision is given, so its row is no part of a case's probability.
        self._tables = [
            CaseLeaf((*v.parents, name), tables.positions(name).reshape(table_shape(v)))
            for name, v in variables.items()
            if not v.is_decision
        ]
        self._wanted = {
            at for at, leaf in enumerate(self._tables) if varying[leaf.places].any()
        }
        # In the list of all numbers, the weights of the findings follow the entries.
        self._weights = [column.weights.ravel() for column in cases.columns.values()]
        self._states = {name: column.kinds for name, column in cases.columns.items()}
        for name, variable in variables.items():
            if len(variable.states) == 1:
                self._states[name] = np.zeros(len(cases.counts), np.uint8)
        leaves = [*self._tables, *self._findings(start=len(varying))]
        grouping = Grouping(leaves, self._states, len(cases.counts), progress)
        self._groups = list(grouping.groups())
        # Where a case observes a table's whole family, counting it once is enough.
        self._tally = np.zeros(len(varying))
        for group in self._groups:
            for places in self._settled(group):
                np.add.at(self._tally, places, cases.counts[group.cases])
        self._tallied = np.flatnonzero(self._tally)

    def at(self, entries: Floats) -> Evaluation:
        numbers = np.concatenate([entries, *self._weights])
        slopes = np.zeros(len(entries))
        logs = self._logs(numbers, slopes)
        tally, used = self._tally[self._tallied], entries[self._tallied]
        with np.errstate(divide="ignore", over="ignore"):
            slopes[self._tallied] += tally / used
            total = logs @ self.cases.counts + tally @ np.log(used)
        slopes = np.minimum(slopes, _STEEPEST if total > -np.inf else 0)
        return Evaluation(float(total + self.cases.log_scale), slopes)

    def resolution(self, log_likelihood: float) -> float:
        """A smaller difference from this value may be rounding, or means nothing."""
        return 1e-8 + 1e-15 * (abs(log_likelihood) + float(self.cases.counts.sum()))

    def refusal(self, entries: Floats) -> InputError:
        """Names the first cases that these entries rule out."""
        lines = np.sort(self.cases.lines[self._impossible(entries)])
        shown = lines[: reading.MAX_PROBLEMS_SHOWN].tolist()
        return reading.refusal(
            [f"{self.cases.place(line)}: {reading.IMPOSSIBLE}" for line in shown],
            "Correct the cases, or give the network no 0 where they show otherwise. "
            "A variable that is set from outside rules out its other states.",
        )

    def _impossible(self, entries: Floats) -> Flags:
        found = np.isinf(self._logs(np.concatenate([entries, *self._weights]), None))
        for group in self._groups:
            for places in self._settled(group):
                found[group.cases] |= entries[places] == 0
        return found

    def _findings(self, start: int) -> Iterator[CaseLeaf]:
        for name, (weights, kinds) in self.cases.columns.items():
            states = weights.shape[1]
            offsets = kinds.astype(np.min_scalar_type(weights.size)) * states
            yield CaseLeaf((name,), start + np.arange(states), offsets)
            start += weights.size

    def _settled(self, group: Group) -> Iterator[Indices]:
        """For each table whose family the group observes, the entry of each case."""
        states = {name: self._states[name][group.cases] for name in group.known}
        for at, leaf in enumerate(self._tables):
            if at not in group.leaves:
                yield leaf.sliced(states, group.cases).places_for(slice(None))

    def _logs(self, numbers: Floats, slopes: Floats | None) -> Floats:
        """Each case's log-probability, apart from the tables that it settles."""
        logs = np.zeros(len(self.cases.counts))
        for group in self._groups:
            if not group.leaves:
                continue
            for start in range(0, len(group.cases), group.chunk_size):
                rows = np.arange(start, min(start + group.chunk_size, len(group.cases)))
                doubtful = self._pass(FLOATS, group, rows, numbers, logs, slopes)
                if doubtful.any():
                    self._pass(WIDE, group, rows[doubtful], numbers, logs, slopes)
        return logs

    def _pass(
        self,
        algebra: NumericAlgebra,
        group: Group,
        rows: Indices,
        numbers: Floats,
        logs: Floats,
        slopes: Floats | None,
    ) -> Flags:
        """Fills in `logs` and adds to `slopes`, but for the rows that it returns."""
        leaves, cases = list(group.leaves.values()), group.cases[rows]
        places = [leaf.places_for(rows) for leaf in leaves]
        factors = [algebra.table(f.scope, numbers[p]) for f, p in zip(leaves, places)]
        wanted = [at for at, one in enumerate(group.leaves) if one in self._wanted]
        one = algebra.table((), 1.0)
        messages = group.route.forward(factors, algebra, one, wanted=wanted)
        logs[cases] = algebra.logs(messages.total, (CASES,))
        doubtful = np.broadcast_to(
            algebra.doubtful(messages.total, (CASES,)), len(rows)
        )
        if slopes is None or doubtful.all():
            return doubtful
        counts = np.where(doubtful, 0.0, self.cases.counts[cases])
        total = messages.total
        if doubtful.any():  # These must not overflow, though their counts are now 0.
            total = algebra.table((CASES,), algebra.floats(total, (CASES,)) + doubtful)
        inverse = algebra.reciprocal(total)
        seed = algebra.multiply(algebra.table((CASES,), counts), inverse, (CASES,))
        for at, outside in messages.backward(seed):
            found = algebra.floats(outside, leaves[at].scope)
            spread = np.broadcast_to(found, places[at].shape)
            np.add.at(slopes, places[at].ravel(), spread.ravel())
        return doubtful

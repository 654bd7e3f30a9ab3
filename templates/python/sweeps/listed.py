"""Running the steps as a list of products"""

from __future__ import annotations

import functools
import itertools
from fractions import Fraction
from typing import Any

from ..core.numbers import _rounded
from ..core.types import _ONE
from ..engine.underflow import _check_total
from ..model.model import _Model
from ..model.questions import _Question
from .sweeper import _Swept

_ListedSum = tuple[
    int, ...
]  # A cell, and then the two cells of each of 1 to 4 products.
_SumsByLength = list[
    list[_ListedSum]
]  # Sums that can run in any order, by their length.


class _ListedSweep:
    """Lists once the products that are not 0, and runs them over one list of cells.

    Cells 0 and 1 hold 0 and 1. Equal entries share a cell, and so do equal sums.
    """

    def __init__(self, model: _Model, wide: bool) -> None:
        self._model, self._wide = model, wide
        self._start = _rounded([Fraction(0), Fraction(1)], wide)
        self._cells = {_ONE: [1]}  # Those of each table or step, in order.
        self._depths = dict.fromkeys(model.scopes, 0)
        self._by_state = [self._add_table(table) for table in range(len(model.names))]
        self._sums = {step: self._add_step(step) for step in model.operands}
        self._stages = functools.lru_cache(maxsize=200)(self._arrange)

    def _add_table(self, table: int) -> list[list[int]]:
        """Returns the table's cells for each state of its own variable."""
        model, cells = self._model, self._cells.setdefault(table, [])
        if table in model.parametric:  # Stand-ins, which each question replaces.
            entries: list[Any] = list(range(1, 1 + model.size(model.scopes[table])))
        else:
            entries = model.tables.numbers(table, {}, self._wide)
        by_state: list[dict[object, int]] = [{} for _ in model.states[table]]
        for entry, known in zip(entries, itertools.cycle(by_state)):
            if entry and entry not in known:
                known[entry] = len(self._start)
                self._start.append(entry)
            cells.append(known.get(entry, 0))
        return [list(known.values()) for known in by_state]

    def _add_step(self, step: int) -> list[_ListedSum]:
        (left, right), scopes = self._model.operands[step], self._model.scopes
        self._depths[step] = 1 + max(self._depths[left], self._depths[right])
        lefts, rights = self._cells[left], self._cells[right]
        cells, sums = self._cells.setdefault(step, []), []
        known: dict[tuple[int, ...], int] = {(): 0}
        for pairs in self._model.products(scopes[left], scopes[right], scopes[step]):
            nonzero = [
                (lefts[a], rights[b]) for a, b in pairs if lefts[a] and rights[b]
            ]
            factors = tuple(itertools.chain.from_iterable(sorted(nonzero)))
            if factors not in known:
                cell = known[factors] = len(self._start)
                self._start.append(self._start[0])
                for at in range(0, len(factors), 8):
                    sums.append((cell, *factors[at : at + 8]))
            cells.append(known[factors])
        return sums

    def _arrange(self, *targets: int) -> list[_SumsByLength]:
        """The sums that the targets need, by their depth in the plan."""
        steps = [step for step in self._model.needed(targets) if step in self._sums]
        deepest = max(self._depths[step] for step in steps)
        stages: list[_SumsByLength] = [[[], [], [], []] for _ in range(deepest)]
        for step in steps:
            by_length = stages[self._depths[step] - 1]
            for one in self._sums[step]:
                by_length[len(one) // 2 - 1].append(one)
        return stages

    def __call__(self, question: _Question) -> _Swept:
        model, x = self._model, self._entered(question)
        for ones, twos, threes, fours in self._stages(*question.targets):
            for cell, a, b in ones:
                x[cell] = x[a] * x[b]
            for cell, a, b, c, d in twos:
                x[cell] = x[a] * x[b] + x[c] * x[d]
            for cell, a, b, c, d, e, f in threes:
                x[cell] = x[a] * x[b] + x[c] * x[d] + x[e] * x[f]
            for cell, a, b, c, d, e, f, g, h in fours:  # A longer sum has several.
                x[cell] += x[a] * x[b] + x[c] * x[d] + x[e] * x[f] + x[g] * x[h]
        chance = x[self._cells[model.total][0]]
        _check_total(chance)
        if not chance:
            return chance, {}
        marginals = {}
        for target in question.targets:
            cells, total, marginal = self._cells[model.roots[target]], x[0], {}
            for cell in cells:
                total += x[cell]
            for state, cell in zip(model.states[target], cells):
                marginal[state] = float(x[cell] / total)
            marginals[model.names[target]] = marginal
        return chance, marginals

    def _entered(self, question: _Question) -> list[Any]:
        """The cells, with the question's values and evidence in the tables."""
        x, tables = self._start.copy(), self._model.tables
        for table in tables.parametric:
            first, last = self._cells[table][0], self._cells[table][-1]
            x[first : last + 1] = tables.numbers(table, question.values, self._wide)
        for variable, likelihood in question.likelihoods.items():
            weights = _rounded(likelihood, self._wide)
            for cells, weight in zip(self._by_state[variable], weights):
                for cell in cells:
                    x[cell] *= weight
        for variable, observed in question.findings.items():
            for state, cells in enumerate(self._by_state[variable]):
                if state != observed:
                    for cell in cells:
                        x[cell] = x[0]
        return x


class _TrimmedSweep(_ListedSweep):
    """Also leaves out the sums that would only ever be multiplied by 0."""

    def __init__(self, model: _Model, wide: bool) -> None:
        super().__init__(model, wide)
        roots = model.total, *model.roots.values()
        used = {cell for root in roots for cell in self._cells[root]}
        for sums in reversed(self._sums.values()):
            sums[:] = [one for one in sums if one[0] in used]
            used.update(*sums)

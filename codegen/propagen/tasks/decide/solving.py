"""Backward induction: each decision's best choices, given that later ones are best."""

import functools
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from propagen.inference.engine import Factor
from propagen.tasks.decide.diagram import InfluenceDiagram
from propagen.tasks.decide.expectations import (
    PARTS,
    Arithmetic,
    DiagramTables,
    Objects,
    WeightedWorth,
    expected,
)
from propagen.tasks.decide.stages import Expectation, Stages

# For each situation of a decision, the position of one of its states.
Choices = NDArray[np.intp]


class Chooser(Arithmetic, Protocol):
    def best(self, worth: Objects) -> Choices:
        """Along the axis before the parts. A tie goes to the first."""

    def quotient(self, weighted: WeightedWorth) -> Objects:
        """With 0 where the weight is 0."""


class Solution(NamedTuple):
    choices: list[Choices]
    # The parts of the expected utility.
    total: Objects
    # Those of each state of the first decision, if nothing is left for it to learn.
    options: list[Objects]


def solve(diagram: InfluenceDiagram, plan: Stages, chooser: Chooser) -> Solution:
    leaves = DiagramTables(diagram, chooser)
    probability = functools.cache(leaves.probability)
    utilities = {name: leaves.utility(name) for name in diagram.utilities}

    def weighted(expectation: Expectation) -> WeightedWorth:
        tables, names, kept, route = expectation
        own = [utilities[name] for name in names]
        found = expected(route, [*map(probability, tables)], own, kept, chooser)
        shape = [diagram.sizes[name] for name in kept]
        return WeightedWorth(
            *(np.broadcast_to(a, (*shape, a.shape[-1])) for a in found)
        )

    def total() -> Objects:
        return chooser.quotient(weighted(plan.total))

    choices = []
    for decision, given, expectation in reversed(plan.stages):
        found = weighted(expectation)
        choices.append(chooser.best(found.worth))
        chosen = _at(found, choices[-1])
        utilities[decision] = Factor((*given, PARTS), chooser.quotient(chosen))
    best, options = total(), []
    if plan.stages and set(diagram.knows(decision)) <= diagram.fixed.keys():
        for option in chooser.quotient(found):
            utilities[decision] = Factor((PARTS,), option)
            options.append(total())
    return Solution(choices[::-1], best, options)


def _at(found: WeightedWorth, choices: Choices) -> WeightedWorth:
    index = choices[..., np.newaxis, np.newaxis]
    return WeightedWorth(*(np.take_along_axis(a, index, -2)[..., 0, :] for a in found))

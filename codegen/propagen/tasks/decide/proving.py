"""The intervals in which each policy is best, with proof that none is missed.

One run in polynomials gives the best choices at a point, and by how much each beats
each other. They stay best up to the nearest root of one of those advantages.
"""

import itertools
import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from sympy import QQ
from sympy.polys.fields import FracElement

from propagen.progress import Progress
from propagen.tasks.decide.diagram import InfluenceDiagram
from propagen.tasks.decide.expectations import Objects, WeightedWorth
from propagen.tasks.decide.forms import QUOTIENTS, Forms, simplest
from propagen.tasks.decide.polynomials import (
    Exact,
    PolynomialArithmetic,
    rational,
    size_in_terms,
)
from propagen.tasks.decide.roots import Threshold, roots_within
from propagen.tasks.decide.solving import Choices, solve
from propagen.tasks.decide.stages import Stages, products_in

# In products of two short terms: under a minute's work.
_MOST_WORK = 10_000_000


class Stretch(NamedTuple):
    """Of the variable of the forms."""

    low: Threshold
    high: Threshold
    choices: list[Choices]


def stretches(
    diagram: InfluenceDiagram,
    plan: Stages,
    forms: Forms,
    ends: list[Threshold],
    progress: Progress,
) -> list[Stretch]:
    """In order. They leave out the values at which an entry is negative."""
    chooser = _ChooserAtPoint(forms.of, _MOST_WORK)
    chooser.spend(sum(products_in(diagram, s.expectation.route) for s in plan.stages))
    pending = list(_valid_intervals(diagram, chooser, *sorted(ends)))
    found: list[Stretch] = []
    while pending:
        progress(f"finding thresholds: {len(found):,}")
        start, end = low, high = pending.pop()
        point = between(start.value, end.value)
        chooser.point, chooser.advantages = rational(point), set()
        choices = solve(diagram, plan, chooser).choices
        for advantage in sorted(chooser.advantages, key=size_in_terms):
            for root in roots_within(advantage, low.value, high.value):
                if low.value < root.value <= point:
                    low = root
                if point <= root.value < high.value:
                    high = root
            if low == high:
                break
        if low != high:
            found.append(Stretch(low, high, choices))
        pending += [(a, b) for a, b in ((start, low), (high, end)) if a != b]
    return sorted(found, key=lambda stretch: stretch.low)


def between(low: Fraction, high: Fraction) -> Fraction:
    """A short fraction near the middle."""
    steps = math.ceil(5 / (high - low))
    return Fraction(round(steps * (low + high) / 2), steps)


def _valid_intervals(
    diagram: InfluenceDiagram,
    arithmetic: PolynomialArithmetic,
    low: Threshold,
    high: Threshold,
) -> Iterator[tuple[Threshold, Threshold]]:
    """Within each, no entry is negative, reaches 0 or has a pole."""
    network = diagram.source
    entries = {
        arithmetic.number(e) for v in network.variables.values() for e in v.formulas()
    }
    worths = {
        arithmetic.number(e) for u in network.utilities.values() for e in u.formulas()
    }
    sides = [QUOTIENTS(entry).numer for entry in entries]
    sides += [QUOTIENTS(number).denom for number in entries | worths]
    roots = (roots_within(side, low.value, high.value) for side in sides)
    moving = [entry for entry in entries if not QQ.of_type(entry)]
    for start, end in itertools.pairwise(sorted({low, high}.union(*roots))):
        point = rational(between(start.value, end.value))
        if all(_value(entry, point) >= 0 for entry in moving):
            yield start, end


class _ChooserAtPoint(PolynomialArithmetic):
    """Chooses as is best at the point, and collects the advantages of those choices."""

    point: Exact
    advantages: set[Exact]

    def best(self, worth: Objects) -> Choices:
        choices = np.zeros(worth.shape[:-2], np.intp)
        for situation in np.ndindex(choices.shape):
            options = worth[situation][:, 0]
            values = [_value(option, self.point) for option in options]
            choice = choices[situation] = values.index(max(values))
            for option in options:
                if not QQ.of_type(advantage := options[choice] - option):
                    self.advantages.add(_numerator(advantage))
        return choices

    def quotient(self, weighted: WeightedWorth) -> Objects:
        return np.asarray(np.frompyfunc(self._divided, 2, 1)(*weighted))

    def _divided(self, worth: Exact, weight: Exact) -> Exact:
        if not weight:
            return QQ(0)
        if weight == 1:
            return worth
        self.spend(size_in_terms(worth) * size_in_terms(weight))
        return simplest(QUOTIENTS(worth) / QUOTIENTS(weight))


def _numerator(number: Exact) -> Exact:
    return number.numer if isinstance(number, FracElement) else number


def _value(number: Exact, point: Exact) -> Exact:
    if QQ.of_type(number):
        return number
    if isinstance(number, FracElement):
        return number.numer(point) / number.denom(point)
    return number(point)

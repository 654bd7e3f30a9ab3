"""Solving at one point, in long decimals.

Floats would not do: where a risk of 1e-12 meets a choice that changes it by a
millionth, the two expected utilities agree in their first 18 digits.
"""

import decimal
from decimal import Decimal
from fractions import Fraction

import numpy as np

from propagen.errors import InputError
from propagen.expressions.entries import Entry, written_text
from propagen.inference.engine import FLOATS, Factor
from propagen.inference.values import ExactValues
from propagen.network.computing import computation_of, rational_value
from propagen.network.model import Network
from propagen.network.parts import Labels, UtilityTable, Variable
from propagen.runtime import Formula
from propagen.tasks.decide.diagram import InfluenceDiagram
from propagen.tasks.decide.expectations import Objects, WeightedWorth
from propagen.tasks.decide.solving import Choices, Solution, solve
from propagen.tasks.decide.stages import Stages

_CONTEXT = decimal.Context(57, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)
# A smaller share of the gains and losses behind an expected utility may be rounding.
_NOISE = Decimal("1e-45")


class BadValues(InputError):
    """Values of the parameters at which an entry is negative, or has no value."""


def entry_values(network: Network, values: ExactValues) -> dict[str, Fraction]:
    """Of each entry with parameters, by its text."""
    found: dict[str, Fraction] = {}
    tables: list[Variable | UtilityTable] = [*network.variables.values()]
    for table in [*tables, *network.utilities.values()]:
        for entry in table.formulas():
            if (text := written_text(entry)) in found:
                continue
            try:
                found[text] = rational_value(entry, network.parameters, values)
                if found[text] < 0 and isinstance(table, Variable):
                    computation = computation_of(entry, network.parameters)
                    found[text] = Fraction(computation.wide_probability(values))
            except InputError as error:
                raise BadValues(f"the table of {table.name!r}: {error.cause}") from None
    return found


def solve_at(diagram: InfluenceDiagram, plan: Stages, values: ExactValues) -> Solution:
    with decimal.localcontext(_CONTEXT):
        return solve(diagram, plan, Decimals(diagram, values))


def as_float(parts: Objects, minus: Objects | None = None) -> float:
    """An expected utility of a solution, or its excess over another."""
    with decimal.localcontext(_CONTEXT):
        value, size = parts if minus is None else parts + minus * [-1, 1]
        number = float(value) if abs(value) > _NOISE * size else 0.0
    if abs(number) == float("inf"):
        raise InputError(
            "an expected utility is too large for a float; use other units"
        )
    return number


class Decimals:
    """The two parts of a utility are its value, and that with no sign on any entry."""

    def __init__(self, diagram: InfluenceDiagram, values: ExactValues) -> None:
        self._exact = entry_values(diagram.source, values)

    def number(self, entry: Entry) -> Decimal:
        if isinstance(entry, Decimal):
            return entry
        exact = (
            self._exact[written_text(entry)] if isinstance(entry, Formula) else entry
        )
        return Decimal(exact.numerator) / exact.denominator

    def parts(self, utilities: Objects) -> Objects:
        column = utilities[..., np.newaxis]
        return np.concatenate([column, abs(column)], axis=-1)

    def multiply(self, left: Factor, right: Factor, kept: Labels) -> Factor:
        return FLOATS.multiply(left, right, kept)

    def best(self, worth: Objects) -> Choices:
        value, noise = worth[..., 0], _NOISE * worth[..., 1]
        to_beat = (value - noise).max(axis=-1, keepdims=True)
        return np.asarray((value + noise >= to_beat).argmax(axis=-1))

    def quotient(self, weighted: WeightedWorth) -> Objects:
        worth, weight = weighted
        return np.asarray(worth / np.where(weight == 0, 1, weight))

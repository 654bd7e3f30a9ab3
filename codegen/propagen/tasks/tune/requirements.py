"""What tuning aims at, and how its answers are written."""

import decimal
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from propagen.errors import InputError
from propagen.evidence.findings import Finding
from propagen.evidence.text import add_text
from propagen.expressions.entries import to_number
from propagen.inference.parametric.arrays import Floats
from propagen.inference.parametric.entries import Entries
from propagen.inference.parametric.posterior import MANY_RUNS, Posterior
from propagen.inference.parametric.tables import EntryList
from propagen.inference.question import Conditional
from propagen.network.model import Network
from propagen.network.references import parse_finding, splits, states_in
from propagen.progress import Progress

# An answer has this many digits if they suffice, so that it can be copied from a table.
SHORT_DIGITS = 8
# Propagation in floats may miss a threshold that is met exactly by this share of it.
_ROUNDING = 2e-15
_FORM = re.compile(r"\s*[Pp]\s*\((.*)\)\s*(>=|<=)\s*(\S+)\s*", re.DOTALL)


class Requirement(NamedTuple):
    question: Conditional
    threshold: Fraction
    at_least: bool

    @staticmethod
    def parse(text: str, network: Network) -> "Requirement":
        """From `P(X=x | Y=y) >= 0.55`."""
        parts = _FORM.fullmatch(text)
        if not parts:
            raise InputError(f"expected P(X=x | Y=y) >= P, or <= P, not {text!r}")
        try:
            question = _question(parts[1], network)
            return Requirement(question, parse_threshold(parts[3]), parts[2] == ">=")
        except InputError as error:
            raise InputError(f"{text}: {error.cause}") from None

    @property
    def is_strict(self) -> bool:
        """Whether the threshold is 0 or 1, which nothing can pass."""
        return self.threshold in (0, 1)

    def surplus(self, sides: Floats) -> Floats:
        """How far the probability is past the threshold, relative to it or its complement.

        It is linear in the sides, and negative where the probability falls short.
        """
        wanted, rest = float(self.threshold), float(1 - self.threshold)
        excess: Floats = sides[0] / (wanted or 1) - sides[1] / (rest or 1)
        if self.is_strict:
            excess = sides[0] if rest else -sides[1]
        return excess if self.at_least else -excess

    def is_met(self, sides: Floats) -> bool:
        return bool(self.surplus(sides) >= (0 if self.is_strict else -_ROUNDING))


class Goals:
    """Several requirements, whose probabilities share one list of entries."""

    def __init__(
        self,
        network: Network,
        requirements: Sequence[Requirement],
        folds: bool,
        progress: Progress,
    ) -> None:
        self.requirements = requirements
        names = [name for one in requirements for name in one.question.variables]
        self.tables = EntryList(
            network, names, folds=folds, mirrors=True, runs=MANY_RUNS
        )
        self.posteriors = [
            Posterior(self.tables, one.question, progress) for one in requirements
        ]

    def sides(self, entries: Entries) -> Floats:
        """Those of each requirement, at one point."""
        return np.array([one.sides(entries)[:, 0] for one in self.posteriors])

    def are_met(self, sides: Floats) -> bool:
        return all(map(Requirement.is_met, self.requirements, sides))


def parse_threshold(text: str) -> Fraction:
    try:
        threshold = Fraction(to_number(text.strip(), "the threshold"))
    except InputError:
        raise InputError(f"expected a number such as 0.25, not {text[:80]!r}") from None
    if not 0 <= threshold <= 1:
        raise InputError(f"expected a probability from 0 to 1, not {text}")
    return threshold


def shortened(value: float, start: float, rounding: str | None = None) -> float:
    """The value with few digits, by default rounded away from where it started.

    Just below 1, the digits that count are those of the complement.
    """
    if value == start:
        return value
    if 0.9 < value < 1:
        rest = shortened(1 - value, 1 - start, rounding)
        return float(1 - decimal.Decimal(repr(rest)))
    away = decimal.ROUND_CEILING if value > start else decimal.ROUND_FLOOR
    context = decimal.Context(SHORT_DIGITS, rounding or away)
    # The last digits of a float are noise, and would push 0.25 to 0.25000001.
    return float(context.create_decimal(f"{value:.13g}"))


def _question(text: str, network: Network) -> Conditional:
    """Names may hold `|` themselves, so each one is tried as the bar."""
    errors = []
    for head, given in [*splits(text, "|"), (text, "")]:
        try:
            event = parse_finding(head, states_in(network.variables))
            evidence: dict[str, Finding] = {}
            if given:
                add_text(evidence, network, given)
            return Conditional(*event, evidence)
        except InputError as error:
            errors.append(error)
    raise errors[0]

"""Random evidence (section 7)"""

from __future__ import annotations

from .formula import Formula
from .model import Question
from .tables import written_fraction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from .model import Evidence, Model
    from .tables import Point

    Outcomes = Iterable[tuple[Evidence, Any]]
    Answers = dict[str, dict[str, Any]]


class Lottery:
    """Distinct outcomes over the same variables, with weights that sum to 1."""

    def __init__(self, model: Model, outcomes: Outcomes) -> None:
        self._model = model
        self._outcomes, self._weights = [], []
        for pair in outcomes:
            if not isinstance(pair, (tuple, list)) or len(pair) != 2:
                raise ValueError(
                    f"a lottery lists (outcome, weight) pairs, not {pair!r}"
                )
            outcome, weight = pair
            self._outcomes.append(model.findings(outcome))
            self._weights.append(Formula.of(weight, "the weight of an outcome"))
        if len({frozenset(outcome) for outcome in self._outcomes}) > 1:
            raise ValueError("a lottery's outcomes must be over the same variables")
        if len({frozenset(o.items()) for o in self._outcomes}) < len(self._outcomes):
            raise ValueError("a lottery's outcomes must be distinct")
        total = sum(self._weights, Formula.of(0))
        # Three floats of 1/3 are meant to sum to 1, and do so but for rounding.
        if total.parameters or abs(total() - 1) > 1e-12:
            raise ValueError(f"a lottery's weights must sum to 1, not to {total:.6g}")
        self._weights = [weight / total for weight in self._weights]
        self.symbols = {name for weight in self._weights for name in weight.parameters}

    def mix(
        self, question: Question, answer: Callable[[Question], Answers], numeric: bool
    ) -> Answers:
        """Equation 12: the answers under each outcome, weighted and added."""
        mixed: Answers = {}
        for outcome, general in zip(self._outcomes, self._weights):
            weight = _substituted(general, question.point)
            if not weight.parameters and weight() < 0:
                raise ValueError(f"the weight {general:.6g} of an outcome is negative")
            if not weight:
                continue
            findings = question.findings | outcome
            if not question.findings.items() <= findings.items():
                raise self._model.impossible(Question(outcome, {}))
            share = weight() if numeric else weight
            given = answer(Question(findings, question.point, question.likelihoods))
            for name, marginal in given.items():
                sums = mixed.setdefault(name, dict.fromkeys(marginal, 0))
                for state, value in marginal.items():
                    sums[state] += value * share
        return mixed


def _substituted(weight: Formula, point: Point) -> Formula:
    def fixed(polynomial: Formula) -> Formula:
        result = polynomial * 0
        for powers, size in polynomial.terms().items():
            for name, exponent in powers:
                size *= written_fraction(point.get(name, 1)) ** exponent
            free = tuple(power for power in powers if power[0] not in point)
            result += Formula.from_terms({free: size})
        return result

    denominator = fixed(weight.denominator)
    if not denominator:
        raise ValueError(f"the weight {weight} divides by zero at these values")
    return fixed(weight.numerator) / denominator

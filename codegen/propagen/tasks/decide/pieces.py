"""The pieces of one parameter's range, in each of which one policy is best."""

import dataclasses
import itertools
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

from propagen.errors import InputError
from propagen.inference.parametric.held import check_movable
from propagen.inference.values import ExactValues
from propagen.network.model import Network
from propagen.network.parts import Parameter
from propagen.notes import note
from propagen.progress import Progress
from propagen.tasks.decide.decimals import BadValues, solve_at
from propagen.tasks.decide.diagram import InfluenceDiagram
from propagen.tasks.decide.forms import Forms, Unprovable
from propagen.tasks.decide.policy import Policy, Situations, agree
from propagen.tasks.decide.proving import between, stretches
from propagen.tasks.decide.roots import Threshold
from propagen.tasks.decide.stages import Stages, TooMuchWork

# Without a proof, the search starts from so many even steps, and from points that come
# ever nearer to each end.
_EVEN_STEPS, _DECADES = 64, 16
# A threshold that is searched for is known to one part in so many.
_ACCURACY = 10**16


class PolicySpan(NamedTuple):
    low: Threshold
    high: Threshold
    policy: Policy


def with_free_parameter(network: Network, name: str) -> Network:
    """A derived parameter then moves by itself, over a range that holds its values."""
    parameter = network.parameters[name]
    if not parameter.formula:
        return network
    check_movable(network, parameter.underlying)
    free = Parameter(name, parameter.value, parameter.range)
    return Network(
        network.variables.values(), {**network.parameters, name: free}, network.name
    )


@dataclasses.dataclass
class Sweep:
    diagram: InfluenceDiagram
    plan: Stages
    over: str
    # Of the other parameters.
    values: ExactValues
    progress: Progress

    def __post_init__(self) -> None:
        parameter = self.diagram.source.parameters[self.over]
        self._low, self._high = Fraction(parameter.low), Fraction(parameter.high)
        if self._low == self._high:
            raise InputError(
                f"{self.over} is held at one value; "
                f"give it a range, as with --range {self.over}=LOW:HIGH"
            )
        self._situations = Situations(self.diagram, self.plan)

    def spans(self) -> tuple[list[PolicySpan], bool]:
        """In order, and whether it is proved that none is missed."""
        try:
            spans, proved = _merged(self._proved()), True
        except (Unprovable, TooMuchWork) as error:
            note(f"{error}, so the thresholds are searched for")
            spans, proved = _merged(self._searched()), False
        if not spans:
            raise InputError(f"at every value of {self.over}, some entry is negative")
        width = sum(span.high.value - span.low.value for span in spans)
        if width < self._high - self._low:
            note(f"values of {self.over} at which an entry is negative are left out")
        return spans, proved

    def _proved(self) -> Iterator[PolicySpan]:
        diagram, low, high = self.diagram, self._low, self._high
        forms = Forms(diagram.source, diagram.parameters(), self.over, self.values)
        try:
            ends = {
                Threshold(forms.variable_at(end)): Threshold(end) for end in (low, high)
            }
        except InputError:
            raise Unprovable("a formula has no value at an end of the range") from None
        if len(ends) < 2:
            raise Unprovable(f"{self.over} hardly changes what it acts through")
        is_rising = list(ends) == sorted(ends)

        def threshold(cut: Threshold) -> Threshold:
            if cut in ends:
                return ends[cut]
            if forms.is_direct:
                return Threshold(cut.value, cut.is_exact and forms.is_exact)
            before, _ = _bisected(
                lambda at: (forms.variable_at(at) < cut.value) == is_rising, low, high
            )
            return Threshold(before, is_exact=False)

        found = stretches(diagram, self.plan, forms, list(ends), self.progress)
        for stretch in found if is_rising else reversed(found):
            start, end = sorted([threshold(stretch.low), threshold(stretch.high)])
            if start.value < end.value:
                point = self._point(between(start.value, end.value))
                yield PolicySpan(
                    start, end, self._situations.arising(stretch.choices, point)
                )

    def _searched(self) -> Iterator[PolicySpan]:
        near = [Fraction(k, 10**n) for n in range(2, _DECADES) for k in (1, 3)]
        shares = {Fraction(k, _EVEN_STEPS) for k in range(1, _EVEN_STEPS)}
        shares.update(near, (1 - share for share in near))
        points = [self._low + (self._high - self._low) * s for s in sorted(shares)]
        start, policy = Threshold(self._low), self._policy_at(points[0])
        for count, (left, right) in enumerate(itertools.pairwise(points)):
            self.progress("searching for thresholds", count / len(points))
            while not self._is_best(policy)(right):
                _, left = _bisected(self._is_best(policy), left, right)
                end = Threshold(left, is_exact=False)
                if policy is not None:
                    yield PolicySpan(start, end, policy)
                start, policy = end, self._policy_at(left)
        if policy is not None:
            yield PolicySpan(start, Threshold(self._high), policy)

    def _is_best(self, policy: Policy | None) -> Callable[[Fraction], bool]:
        def test(value: Fraction) -> bool:
            best = self._policy_at(value)
            if policy is None or best is None:
                return policy is best
            return agree(policy, best)

        return test

    def _policy_at(self, value: Fraction) -> Policy | None:
        point = self._point(value)
        try:
            choices = solve_at(self.diagram, self.plan, point).choices
        except BadValues:
            return None
        return self._situations.arising(choices, point)

    def _point(self, value: Fraction) -> ExactValues:
        return {**self.values, self.over: value}


def _bisected(
    holds: Callable[[Fraction], bool], low: Fraction, high: Fraction
) -> tuple[Fraction, Fraction]:
    """Closes in on where it stops holding. It holds at `low`, and not at `high`."""
    least = (high - low) / _ACCURACY**4
    while high - low > max(abs(low) / _ACCURACY, least):
        middle = between(low, high)
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low, high


def _merged(spans: Iterator[PolicySpan]) -> list[PolicySpan]:
    merged: list[PolicySpan] = []
    for span in spans:
        if (
            merged
            and merged[-1].high == span.low
            and agree(merged[-1].policy, span.policy)
        ):
            merged[-1] = merged[-1]._replace(high=span.high)
        else:
            merged.append(span)
    return merged

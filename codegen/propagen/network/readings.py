"""Works out which numbers each state holds, where a variable's states are intervals."""

import dataclasses
import functools
import itertools
import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from propagen.network.parts import Labels, Variable
from propagen.runtime import Intervals

_NUMBER = (
    r"([-+]?(?:(?:[0-9]++(?:\.[0-9]++)?|\.[0-9]++)(?:e[-+]?[0-9]++)?|inf(?:inity)?))"
)
_BRACKETED = re.compile(
    rf"([\[\](]) ?{_NUMBER} ?(?:[,;-]|\.\.) ?{_NUMBER} ?([\[\])])",
)
_RANGE = re.compile(rf"{_NUMBER} ?(?:-|\.\.|to) ?{_NUMBER}")
_POINT = re.compile(_NUMBER)
_AND_UP = re.compile(rf"{_NUMBER} ?\+")
# Each with the same interval in brackets.
_ONE_SIDED = [
    (re.compile(pattern.format(_NUMBER)), brackets)
    for pattern, brackets in [
        ("(?:<|under|below|less than|fewer than) ?{}", "(-inf,{})"),
        ("(?:<=|at most) ?{}", "(-inf,{}]"),
        ("{} ?(?:or|and) (?:less|fewer|under|below)", "(-inf,{}]"),
        ("(?:>|over|above|more than|greater than) ?{}", "({},inf)"),
        ("(?:>=|at least) ?{}", "[{},inf)"),
        ("{} ?(?:or|and) (?:more|over|above|up)", "[{},inf)"),
    ]
]
_SIGNS = str.maketrans(
    {"≤": "<=", "≥": ">=", "∞": "inf", "_": " ", "\N{MINUS SIGN}": "-"}
    | {"\N{EN DASH}": "-"}
)
# What may follow the last number, as in `0-3 days`, `<5%` and `4-8 mmol/l`.
_UNIT = re.compile(r"(?<=[0-9+\])\[]) ?((?:[^\W\d]|[%°/])+)$")


class _IntervalEnd(NamedTuple):
    number: float
    # None where the label does not say, as in `5-12`.
    is_included: bool | None


@dataclasses.dataclass
class _Span:
    low: _IntervalEnd
    high: _IntervalEnd

    @property
    def numbers(self) -> tuple[float, float]:
        return self.low.number, self.high.number

    def __str__(self) -> str:
        low, high = (repr(number + 0.0).removesuffix(".0") for number in self.numbers)
        opening = "[" if _may_hold(self.low) else "("
        return f"{opening}{low}, {high}{']' if _may_hold(self.high) else ')'}"


def intervals_of(variable: Variable) -> Labels:
    """Each state's interval in the form `[0, 40)`, or nothing if it takes no readings."""
    return variable.intervals or intervals_in(variable.states)


def reader_of(variable: Variable) -> Intervals | None:
    texts = intervals_of(variable)
    return _reader(variable.name, variable.states, texts) if texts else None


_reader = functools.lru_cache(maxsize=1024)(Intervals)


@functools.lru_cache(maxsize=1024)
def intervals_in(labels: Labels) -> Labels:
    """Nothing, unless every label is an interval or a number, and none overlap.

    A bound is left in both intervals where the labels do not say which one has it.
    """
    texts = _without_unit([_plain(label) for label in labels])
    spans = list(itertools.takewhile(bool, map(_span, texts)))
    if len(spans) < len(texts) or all(map(_POINT.fullmatch, texts)):
        return ()
    found = [span for span in spans if span]
    ordered = sorted(found, key=lambda span: span.numbers)
    if any(a.high.number > b.low.number for a, b in itertools.pairwise(ordered)):
        return ()
    claimed = {end.number for s in found for end in (s.low, s.high) if end.is_included}
    for span in found:
        span.low, span.high = (_settled(end, claimed) for end in (span.low, span.high))
    return tuple(map(str, found))


def intervals_between(levels: Sequence[str]) -> Labels:
    """For Netica's and Hugin's lists of bounds, which may also descend.

    A bound belongs to an interval of that one point, or else to the one above it, or
    else, at the top, to the one below.
    """
    if not all(_POINT.fullmatch(_plain(level)) for level in levels):
        return ()
    numbers = [float(_plain(level)) for level in levels]
    pairs = [sorted(pair) for pair in itertools.pairwise(numbers)]
    points = {low for low, high in pairs if low == high}
    top = max(numbers, default=0)
    spans = (
        _Span(
            _IntervalEnd(low, low == high or low not in points),
            _IntervalEnd(high, low == high or (high == top and high not in points)),
        )
        for low, high in pairs
    )
    return intervals_in(tuple(map(str, spans)))


def _plain(label: str) -> str:
    return " ".join(label.translate(_SIGNS).lower().split()).strip("'")


def _without_unit(texts: list[str]) -> list[str]:
    units = {found[1] if (found := _UNIT.search(text)) else None for text in texts}
    if len(units) > 1 or None in units:
        return texts
    return [_UNIT.sub("", text) for text in texts]


def _span(text: str) -> _Span | None:
    for pattern, brackets in _ONE_SIDED:
        if found := pattern.fullmatch(text):
            text = brackets.format(found[1])
    if found := _BRACKETED.fullmatch(text):
        low = _IntervalEnd(float(found[2]), found[1] == "[")
        high = _IntervalEnd(float(found[3]), found[4] == "]")
    elif found := _RANGE.fullmatch(text):
        low, high = _IntervalEnd(float(found[1]), None), _IntervalEnd(
            float(found[2]), None
        )
    elif found := _AND_UP.fullmatch(text):
        low, high = _IntervalEnd(float(found[1]), None), _IntervalEnd(math.inf, False)
    elif _POINT.fullmatch(text):
        low = high = _IntervalEnd(float(text), True)
    else:
        return None
    is_point = low.number == high.number and _may_hold(low) and _may_hold(high)
    return _Span(low, high) if low.number < high.number or is_point else None


def _may_hold(end: _IntervalEnd) -> bool:
    return end.is_included is not False and math.isfinite(end.number)


def _settled(end: _IntervalEnd, claimed: set[float]) -> _IntervalEnd:
    """`5-12` does not hold 12 beside `>=12`."""
    is_taken = end.is_included is None and end.number in claimed
    return _IntervalEnd(end.number, False) if is_taken else end

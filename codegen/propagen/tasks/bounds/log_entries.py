"""Intervals for the logarithm of each entry with parameters, and for its derivatives.

An entry is split into factors. The logarithm of `(1 - p)**60` or of `exp(-r*t)` then
needs no number beyond the range of floats, and its derivatives are enclosed closely.
"""

import functools
import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from propagen.errors import InputError
from propagen.expressions.computation import is_polynomial
from propagen.expressions.monotonic import Enclosure
from propagen.expressions.tree import Call, Constant, Expression
from propagen.inference.parametric.arrays import Ends, Flags, Floats
from propagen.inference.parametric.enclosures import (
    Boxes,
    FloatEnclosure,
    enclose,
    may_be_negative,
)
from propagen.inference.parametric.entries import TINY
from propagen.inference.parametric.functions import EntryFunctions, Shape
from propagen.inference.parametric.parameters import ExactRange
from propagen.runtime import exact_number

# Decimals take over where floats are less sure than this of a factor at one point,
_DOUBTFUL = 1e-9
# and where a factor is this small.
_NEAR_UNDERFLOW = 1e-250
# What one operation costs, in operations on floats: in each call, and in decimals.
_WORK_OF_A_CALL, _WORK_OF_A_DECIMAL_STEP = 1_500, 1_500


class LogEntries(NamedTuple):
    """By function or by slot, and then by box."""

    logs: Ends
    # At the middle of the box.
    centres: Ends
    # By slot: the derivative of the logarithm, and a bound on that of the entry itself
    # as a share of its greatest value.
    rates: Ends
    pulls: Floats
    # Whether it is negative all over the box.
    is_negative: Flags


class LogEnclosures:
    def __init__(self, functions: EntryFunctions, ranges: Sequence[ExactRange]) -> None:
        self._functions = functions
        self._factors = [
            factor for shape in functions.shapes for factor in _factors(shape, ranges)
        ]

    @property
    def work(self) -> int:
        """All that it has done so far, in operations on floats."""
        return sum(factor.work for factor in self._factors)

    def over(self, boxes: Ends) -> LogEntries:
        count = boxes.low.shape[-1]
        logs, centres = np.zeros((2, 2, len(self._functions), count))
        rates = np.zeros((2, len(self._functions.owners), count))
        pulls = np.zeros(rates.shape[1:])
        is_negative = np.zeros(logs.shape[1:], bool)
        with np.errstate(all="ignore"):
            for factor in self._factors:
                found = factor.over(boxes)
                members, slots = factor.shape.members, factor.slots
                logs[:, members] += factor.raised(found.logs)
                centres[:, members] += factor.raised(found.centres)
                rates[:, slots] += factor.raised(found.rates)
                pulls[slots] += abs(factor.exponent) * found.pulls
                is_negative[members] |= found.is_negative
        # Infinities of both signs leave anything open, and no entry exceeds 1.
        high = np.fmin(logs[1], 0)
        ends = Ends(np.minimum(np.fmax(logs[0], -np.inf), high), high)
        slopes = Ends(np.fmax(rates[0], -np.inf), np.fmin(rates[1], np.inf))
        return LogEntries(ends, Ends(*centres), slopes, pulls, is_negative)


class _EntryFactor:
    """A power of one part of a shape."""

    def __init__(
        self,
        shape: Shape,
        base: Expression,
        exponent: float,
        ranges: Sequence[ExactRange],
    ) -> None:
        self.shape, self.exponent, self._ranges = shape, exponent, ranges
        self.work = 0
        self._is_exponential = isinstance(base, Call) and base.operation == "exp"
        if isinstance(base, Call) and self._is_exponential:
            (base,) = base.operands
        self._floats = FloatEnclosure(base, shape.computation.names)
        own = np.isin(shape.computation.names, list(self._floats.slopes))
        self._inputs, self.slots = shape.inputs[own], shape.slots[own]
        # For the value, for that at the middle, and for each slope.
        self._parts = [base, base, *self._floats.slopes.values()]
        # Boxes that differ only in other parameters are many.
        self._in_decimals = functools.lru_cache(1 << 14)(self._enclose_in_decimals)

    def raised(self, logs: Ends) -> Floats:
        ends = logs if self.exponent > 0 else logs[::-1]
        return np.asarray(self.exponent * np.array(ends))

    def over(self, boxes: Ends) -> LogEntries:
        named = dict(zip(self._floats.slopes, map(boxes.rows, self._inputs)))
        found = self._in_floats(named, boxes.low.shape[-1])
        # These are views, so they see what decimals put right below.
        values, centres = Ends(*found[:, 0]), Ends(*found[:, 1])
        slopes = Ends(*found[:, 2:])
        if self._is_exponential:
            return LogEntries(
                values, centres, slopes, slopes.magnitude, np.array(False)
            )
        doubtful = ~(centres.radius <= _DOUBTFUL * abs(centres.middle))
        doubtful |= centres.magnitude < _NEAR_UNDERFLOW
        if self._floats.repeated and not is_polynomial(self._floats.expression):
            doubtful |= ((slopes.low < 0) & (slopes.high > 0)).any(axis=0)
        values.low[values.low < TINY] = 0
        # The logarithms of the units that the intervals are in.
        units = np.zeros(doubtful.shape)
        for member, box in np.argwhere(doubtful).tolist():
            inputs = self._inputs[:, member]
            lows, highs = (tuple(end[inputs, box].tolist()) for end in boxes)
            mended = self._in_decimals(tuple(inputs.tolist()), lows, highs)
            units[member, box], found[..., member, box] = mended
        # A negative zero would turn the sign of its reciprocal.
        low, high = abs(np.maximum(values, 0))
        return LogEntries(
            logs=Ends(np.log(low) + units, np.log(high) + units),
            centres=Ends(*(np.log(end) + units for end in centres)),
            rates=slopes.times(Ends(1 / high, 1 / low)),
            pulls=slopes.magnitude / high,
            is_negative=values.high < 0,
        )

    def _in_floats(self, boxes: Boxes, count: int) -> Floats:
        """By end; then the value, that at the middle and each slope; member and box."""
        middles = {name: Ends(box.middle, box.middle) for name, box in boxes.items()}
        values, slopes = self._floats.over(boxes)
        parts = [values, enclose(self._floats.expression, middles), *slopes.values()]
        found = np.empty((2, len(parts), len(self.shape.members), count))
        for at, ends in enumerate(parts):
            found[0, at], found[1, at] = ends
        steps = sum(part.size for part in self._parts)
        self.work += steps * (_WORK_OF_A_CALL + found[0, 0].size)
        return found

    @functools.cached_property
    def _enclosures(self) -> list[Enclosure]:
        return list(map(Enclosure, self._parts))

    def _enclose_in_decimals(
        self, inputs: tuple[int, ...], lows: tuple[float, ...], highs: tuple[float, ...]
    ) -> tuple[float, Floats]:
        """As `_in_floats` for one member and box, after the logarithm of their unit."""
        box, middle = {}, {}
        for name, at, low, high in zip(self._floats.slopes, inputs, lows, highs):
            least, most = self._ranges[at]
            box[name] = middle[name] = _exact_end(low, least), _exact_end(high, most)
            if low < high:
                middle[name] = (exact_number((low + high) / 2),) * 2
        found = []
        for_slopes = [box] * len(self._floats.slopes)
        for enclosure, ranges in zip(self._enclosures, [box, middle, *for_slopes]):
            before = enclosure.steps
            try:
                found.append(tuple(enclosure.over(ranges)))
            except InputError:
                found.append((Decimal("-Infinity"), Decimal("Infinity")))
            steps = enclosure.steps - before + self._floats.expression.size
            self.work += _WORK_OF_A_DECIMAL_STEP * steps
        greatest = found[0][1]
        digits = greatest.adjusted() if greatest else 0
        scaled = [[_shifted(end, -digits) for end in ends] for ends in found]
        return digits * math.log(10), np.array(scaled).T


def _exact_end(end: float, of_range: Fraction) -> Fraction:
    return of_range if end == float(of_range) else exact_number(end)


def _shifted(number: Decimal, places: int) -> float:
    """Times a power of ten, whatever the limits of the decimal context are."""
    sign, digits, exponent = number.as_tuple()
    if not isinstance(exponent, int):
        return float(number)
    return float(Decimal((sign, digits, exponent + places)))


def _factors(shape: Shape, ranges: Sequence[ExactRange]) -> list[_EntryFactor]:
    """The whole is one factor, unless none of its own can be negative."""
    whole = shape.computation.expression
    powers = list(_powers(whole, 1))
    if powers != [(whole, 1)] and any(
        may_be_negative(base, shape, ranges).any() for base, _ in powers
    ):
        powers = [(whole, 1)]
    return [_EntryFactor(shape, base, exponent, ranges) for base, exponent in powers]


def _powers(
    expression: Expression, exponent: float
) -> Iterator[tuple[Expression, float]]:
    match expression:
        case Call("multiply", (left, right)):
            yield from _powers(left, exponent)
            yield from _powers(right, exponent)
        case Call("divide", (top, Constant() as bottom)):
            yield from _powers(top, exponent)
            yield bottom, -exponent
        case Call("power", (base, Constant(power))) if power:
            yield from _powers(base, exponent * float(power))
        case _:
            yield expression, exponent

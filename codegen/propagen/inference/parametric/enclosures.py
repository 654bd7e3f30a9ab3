"""Intervals that hold an expression and its derivatives, over many boxes at once."""

import functools
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal

import numpy as np

from propagen.errors import InputError
from propagen.expressions.derivatives import derivative
from propagen.expressions.monotonic import Enclosure
from propagen.expressions.tree import Expression, Operation, fold, names_in
from propagen.inference.parametric.arrays import Ends, Flags, Floats
from propagen.inference.parametric.functions import Shape
from propagen.inference.parametric.parameters import ExactRange

Boxes = Mapping[str, Ends]

# More than one operation on floats can be wrong by, as a share of its result.
_ROUNDING = 2.0**-51
# An interval of floats that reaches less far below 0 may owe that to rounding.
_NEARLY_ZERO = 1e-12


class FloatEnclosure:
    """Rounded outward. An end is infinite where the expression may have no value."""

    def __init__(self, expression: Expression, names: Sequence[str]) -> None:
        self.expression = expression
        own = names_in(expression)
        self.slopes = {n: derivative(expression, n) for n in names if n in own}
        uses: list[str] = []
        fold(expression, lambda value: None, uses.append, lambda name, parts: None)
        self.repeated = [name for name in own if uses.count(name) > 1]

    def over(self, boxes: Boxes) -> tuple[Ends, dict[str, Ends]]:
        """The values, and the derivative in each name."""
        slopes = {name: enclose(slope, boxes) for name, slope in self.slopes.items()}
        if not self.repeated:
            return enclose(self.expression, boxes), slopes
        # A name in which the expression is monotonic needs only one of its ends.
        least, most = dict(boxes), dict(boxes)
        for name in self.repeated:
            low, high = boxes[name]
            rising = slopes[name].low >= 0
            falling = (slopes[name].high <= 0) & ~rising
            least[name] = Ends(
                np.where(falling, high, low), np.where(rising, low, high)
            )
            most[name] = Ends(np.where(rising, high, low), np.where(falling, low, high))
        ends = enclose(self.expression, least), enclose(self.expression, most)
        return Ends(ends[0].low, ends[1].high), slopes


def may_be_negative(
    expression: Expression, shape: Shape, ranges: Sequence[ExactRange]
) -> Flags:
    """For each member of the shape, whose names the expression has."""
    names = shape.computation.names
    box = Ends(*np.array(ranges, float).reshape(-1, 2).T)
    boxes = {name: box.rows(chosen) for name, chosen in zip(names, shape.inputs)}
    values, _ = FloatEnclosure(expression, names).over(boxes)
    least = np.broadcast_to(values.low, shape.members.shape)
    found = least < 0
    in_decimals = functools.cache(lambda: Enclosure(expression))
    for member in np.flatnonzero(found & (least > -_NEARLY_ZERO)):
        own = {name: ranges[at] for name, at in zip(names, shape.inputs[:, member])}
        try:
            found[member] = in_decimals().over(own).low < 0
        except InputError:
            continue
    return np.asarray(found)


def enclose(expression: Expression, boxes: Boxes) -> Ends:
    def constant(value: Decimal) -> Ends:
        number = np.asarray(float(value))
        ends = Ends(number, number)
        return ends if Decimal(float(value)) == value else _outward(ends)

    def parameter(name: str) -> Ends:
        """A float stands for its shortest decimal, and 1 is exact."""
        given = boxes[name]
        wider = _outward(given)
        return Ends(*(np.where(end == 1, end, far) for end, far in zip(given, wider)))

    def operation(name: Operation, operands: list[Ends]) -> Ends:
        found = _OPERATIONS[name](*operands)
        return found if name == "negate" else _outward(found)

    with np.errstate(all="ignore"):
        return fold(expression, constant, parameter, operation)


def _outward(x: Ends) -> Ends:
    low, high = x.low - _ROUNDING * abs(x.low), x.high + _ROUNDING * abs(x.high)
    # These take the place of NaN.
    return Ends(np.fmax(low, -np.inf), np.fmin(high, np.inf))


def _increasing(
    function: Callable[[Floats], Floats], least: float
) -> Callable[..., Ends]:
    """It has no value below `least`."""
    return lambda x: Ends(*(function(np.maximum(end, least)) for end in x))


def _negated(x: Ends) -> Ends:
    return Ends(-x.high, -x.low)


def _divided(x: Ends, y: Ends) -> Ends:
    has_pole = (y.low < 0) & (y.high > 0)
    low = np.where(has_pole | (y.high == 0), -np.inf, 1 / y.high)
    high = np.where(has_pole | (y.low == 0), np.inf, 1 / y.low)
    return x.times(Ends(low, high))


def _power(x: Ends, y: Ends) -> Ends:
    if np.ndim(y.low) == 0 and abs(y.middle - y.middle.round()) <= y.radius < 1e-13:
        return _whole_power(x, int(y.middle.round()))
    corners = [np.maximum(base, 0) ** exponent for base in x for exponent in y]
    low, high = np.min(corners, axis=0), np.max(corners, axis=0)
    # A negative base has powers of either sign, where it has any.
    return Ends(np.where(x.low < 0, -np.inf, low), np.where(x.low < 0, np.inf, high))


def _whole_power(x: Ends, exponent: int) -> Ends:
    if exponent < 0:
        return _divided(Ends(np.ones(()), np.ones(())), _whole_power(x, -exponent))
    if exponent % 2 == 0:
        x = Ends(np.maximum(np.maximum(x.low, -x.high), 0), x.magnitude)
    return Ends(x.low**exponent, x.high**exponent)


def _any_of(p: Ends, count: Ends) -> Ends:
    logs = _outward(_OPERATIONS["log1p"](_negated(p)))
    low, high = _negated(_OPERATIONS["expm1"](_outward(count.times(logs))))
    is_probability = p.high <= 1
    return Ends(*(np.where(is_probability, end, np.nan) for end in (low, high)))


_OPERATIONS: Mapping[Operation, Callable[..., Ends]] = {
    "add": lambda x, y: Ends(x.low + y.low, x.high + y.high),
    "subtract": lambda x, y: Ends(x.low - y.high, x.high - y.low),
    "multiply": Ends.times,
    "divide": _divided,
    "negate": _negated,
    "power": _power,
    "exp": _increasing(np.exp, -np.inf),
    "expm1": _increasing(np.expm1, -np.inf),
    "log": _increasing(np.log, 0),
    "log1p": _increasing(np.log1p, -1),
    "any_of": _any_of,
}

"""Expressions at many points"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..core.types import _Values
from .bounded import _Bounded
from .calculation import _Calculation
from .postfix import _evaluate

_Points = Mapping[str, Any]  # For each parameter, a number or an array of floats.
# Wider than at one point, so that 1 - p stays in arrays up to p = 0.99998.
_ARRAY_TOLERANCE = 1e-11


def _bounded_array(calculation: _Calculation, points: _Points) -> _Bounded:
    numbers = calculation.numbers | {name: points[name] for name in calculation.names}
    leaves = {}
    for token, number in numbers.items():
        leaf = _Bounded.of(number)
        leaves[token] = _Bounded(np.asarray(leaf.value), leaf.error)
    found: _Bounded = _evaluate(calculation.postfix, leaves, calculation.operations(np))
    return found


def _mended(
    values: Any, is_right: Any, points: _Points, at_point: Callable[[_Values], float]
) -> Any:
    """The values, with the others computed one by one, once for equal points."""
    values = np.asarray(values + 0.0)
    if is_right.all():
        return values
    columns = {
        name: np.broadcast_to(one, values.shape)[~is_right].tolist()
        for name, one in points.items()
    }
    cases = list(zip(*columns.values())) or [()]
    known = {case: at_point(dict(zip(columns, case))) for case in dict.fromkeys(cases)}
    values[~is_right] = [known[case] for case in cases]
    return values


def _probability_array(calculation: _Calculation, points: _Points) -> Any:
    """`probability` at each point. The arrays of its own parameters give the shape."""
    with np.errstate(all="ignore"):
        found = _bounded_array(calculation, points)
        is_right = found.is_within(_ARRAY_TOLERANCE) & (found.value >= 0)
    own = {name: points[name] for name in calculation.names}
    return _mended(found.value, is_right, own, calculation.probability)

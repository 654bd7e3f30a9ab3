"""Random evidence with formulas for weights"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from ..core.labels import _items
from ..core.types import _ByName, _Lottery
from .formula import Formula, symbol


def _formula_draws(
    lottery: _Lottery,
    values: _ByName,
    declared: Mapping[str, Any],
    symbolic: bool = False,
) -> tuple[_Lottery, _ByName]:
    """The lottery with its weights checked, and the values that are for the tables."""
    pairs, given = list(lottery), dict(_items(values, "parameters"))
    if not all(isinstance(pair, (tuple, list)) and len(pair) == 2 for pair in pairs):
        raise ValueError("a lottery lists (outcome, weight) pairs")
    defaults = {n: p.value for n, p in declared.items() if p.value is not None}
    point = given if symbolic else defaults | given
    weights = [Formula.of(weight, "a weight") for _, weight in pairs]
    own = {name for weight in weights for name in weight.parameters} - declared.keys()
    total = sum(weights, Formula.of(0))
    weights = [_weight_at(weight, point) for weight in weights]
    negative = any(not weight.parameters and weight() < 0 for weight in weights)
    if total.parameters or abs(total() - 1) > 1e-12 or negative:
        raise ValueError("a lottery's weights must sum to 1, and not be negative")
    shares = [w / total if symbolic else (w / total).exact() for w in weights]
    values = {name: value for name, value in given.items() if name not in own}
    return [(pair[0], share) for pair, share in zip(pairs, shares)], values


def _weight_at(weight: Formula, point: Mapping[str, Any]) -> Formula:
    put = {n: Formula.of(point.get(n, symbol(n)), n) for n in weight.parameters}
    top, bottom = (
        sum(size * math.prod(put[n] ** k for n, k in p) for p, size in terms.items())
        for terms in (weight.numerator.terms(), weight.denominator.terms())
    )
    if not bottom:
        raise ValueError(f"the weight {weight} divides by zero at these values")
    return Formula.of(top) / bottom

"""Entries in which derived parameters cancel, so that their rounded values will not do.

Such an entry is computed as one formula, from the underlying parameters.
"""

import itertools
import math
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from propagen.expressions.tree import (
    ZERO,
    Constant,
    Expression,
    Name,
    call,
    multiplied,
    raised,
)
from propagen.network.parts import Parameter, Variable
from propagen.runtime import Formula, symbol

Parameters = Mapping[str, Parameter]

# An entry that takes more products than this to clear is taken to cancel.
_MOST_PRODUCTS = 100_000


def cancels(entry: Formula, parameters: Parameters) -> bool:
    """Whether it needs more digits than each derived q, and 1 - q, are held to."""
    used = [parameters[name] for name in entry.parameters]
    if not any(parameter.definition for parameter in used):
        return False
    terms = entry.terms()
    if len(terms) == 1 or entry == terms.get((), 0) * (1 - symbol(used[0].name)):
        return False
    if any(parameter.low < 0 for parameter in used):
        return True
    if min(terms.values()) > 0:
        return False
    return any(parameter.high > 1 for parameter in used) or not _is_mixture(entry)


def cancelling_entries(
    variables: Iterable[Variable], parameters: Parameters
) -> list[Formula]:
    if not any(parameter.definition for parameter in parameters.values()):
        return []
    distinct = {str(e): e for variable in variables for e in variable.formulas()}
    return [entry for entry in distinct.values() if cancels(entry, parameters)]


def entry_definition(entry: Formula, parameters: Parameters) -> Expression:
    """The entry in underlying parameters alone."""
    parts: list[Expression] = []
    for powers, size in entry.terms().items():
        top, bottom = (Constant(Decimal(n)) for n in abs(size).as_integer_ratio())
        factors = [raised(parameters[n].definition or Name(n), k) for n, k in powers]
        term = call("divide", multiplied([top, *factors]), bottom)
        parts.append(term if size > 0 else call("negate", term))
    return _sum(parts)


def entry_value(
    entry: Formula, parameters: Parameters, values: Mapping[str, Any]
) -> Fraction:
    """From values of its parameters, and of those that they are derived from."""
    if cancels(entry, parameters):
        # Imported here to keep the parser out of networks that have no formula.
        from propagen.network.definitions import precise_value

        return Fraction(precise_value(entry_definition(entry, parameters), values))
    return entry.exact(**{name: values[name] for name in entry.parameters})


def value_at_defaults(entry: Formula, parameters: Parameters) -> Fraction | None:
    names = {n for name in entry.parameters for n in parameters[name].underlying}
    defaults = {name: parameters[name].value for name in [*names, *entry.parameters]}
    if None in defaults.values():
        return None
    return entry_value(entry, parameters, defaults)


def _sum(parts: list[Expression]) -> Expression:
    """In halves, so that a long sum is not a deep tree."""
    if len(parts) < 2:
        return parts[0] if parts else ZERO
    half = len(parts) // 2
    return call("add", _sum(parts[:half]), _sum(parts[half:]))


def _is_mixture(entry: Formula) -> bool:
    """Whether it is a sum of products of each p and 1 - p, none of them negative.

    Its Bernstein coefficients are the weights of those products.
    """
    terms = [(dict(powers), size) for powers, size in entry.terms().items()]
    degrees = {
        n: max(powers.get(n, 0) for powers, _ in terms) for n in entry.parameters
    }
    places = [range(degree + 1) for degree in degrees.values()]
    if len(terms) * math.prod(map(len, places)) > _MOST_PRODUCTS:
        return False

    def coefficient(place: Mapping[str, int]) -> Fraction:
        total = Fraction(0)
        for powers, size in terms:
            above = math.prod(math.comb(place[n], k) for n, k in powers.items())
            below = math.prod(math.comb(degrees[n], k) for n, k in powers.items())
            total += size * above / below
        return total

    corners = (dict(zip(degrees, place)) for place in itertools.product(*places))
    return all(coefficient(corner) >= 0 for corner in corners)

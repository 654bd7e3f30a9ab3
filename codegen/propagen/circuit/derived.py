"""The values that a function works out before its tables, and the care that each needs."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from propagen.expressions.cancellation import may_cancel, signed_names
from propagen.expressions.entries import Number
from propagen.expressions.shapes import reshaped
from propagen.expressions.tree import Expression, has_operation, names_in
from propagen.network.definitions import precise_value
from propagen.network.parts import Parameter

# A value that floats may miss by more than this share is stated for the defaults.
_TOLERANCE = 1e-12


class Derived(NamedTuple):
    expression: Expression
    # Plain floats will not do for it.
    cancels: bool
    at_defaults: float | None


def derived_value(
    expression: Expression, parameters: Mapping[str, Parameter]
) -> Derived:
    """Of an `accurate` expression, in parameters that are not derived."""
    signed, shaped = signed_names(parameters), reshaped(expression)
    if not may_cancel(expression, signed):
        return Derived(expression, False, None)
    if not may_cancel(shaped, signed) and not has_operation(shaped, ["mean_failure"]):
        return Derived(shaped, False, None)
    defaults = {name: parameters[name].value for name in names_in(expression)}
    known = {name: value for name, value in defaults.items() if value is not None}
    if not known or len(known) < len(defaults) or _floats_suffice(shaped, known):
        return Derived(expression, True, None)
    return Derived(expression, True, float(precise_value(expression, known)))


def _floats_suffice(expression: Expression, values: Mapping[str, Number]) -> bool:
    import numpy as np

    from propagen.expressions.rounding import Rounded, rounded

    inputs = {}
    for name, value in values.items():
        nearest = float(value)
        error = abs(Fraction(value) - Fraction(nearest))
        inputs[name] = Rounded(np.float64(nearest), float(error))
    return bool(rounded(expression, inputs).is_within(_TOLERANCE))

"""Noticing that floats may have underflowed, and computing on decimals instead."""

import decimal
import sys
from typing import Any

from .lowest import _lowest
from .states import ImpossibleEvidence

# --- Pasted from here

_DECIMALS = decimal.Context(40, Emin=decimal.MIN_EMIN, traps=[])
_floats: Any = tuple  # It leaves numbers as they are, where `_widened` converts them.


def _operator(operation: Any, order: int = 1) -> Any:
    def method(*operands: Any) -> Any:
        if not isinstance(operands[-1], (int, float, decimal.Decimal)):
            return NotImplemented
        return _Wide(operation(*_widened(operands[::order])))

    return method


class _Wide(decimal.Decimal):
    """A number that cannot underflow, and that mixes with floats."""

    __add__ = __radd__ = _operator(_DECIMALS.add)
    __mul__ = __rmul__ = _operator(_DECIMALS.multiply)
    __sub__, __rsub__ = _operator(_DECIMALS.subtract), _operator(_DECIMALS.subtract, -1)
    __truediv__ = _operator(_DECIMALS.divide)
    __rtruediv__ = _operator(_DECIMALS.divide, -1)
    __pow__, __rpow__ = _operator(_DECIMALS.power), _operator(_DECIMALS.power, -1)
    __neg__ = _operator(_DECIMALS.minus)


def _widened(values: Any) -> tuple[Any, ...]:
    def wide(value: Any) -> Any:
        if isinstance(value, float):
            return _Wide(str(value))
        is_array = hasattr(value, "flat")
        return sys.modules["numpy"].frompyfunc(wide, 1, 1)(value) if is_array else value

    return tuple(map(wide, values))


def _is_faint(answers: list[list[Any]]) -> bool:
    """Whether the evidence is impossible, or underflow may have cost a digit."""
    return bool(min(map(_lowest, map(sum, answers))) < 1e-150)


def _narrowed(weights: Any) -> list[Any]:
    """Floats in the same proportion."""
    total = sum(weights)
    if not _lowest(total):
        raise ImpossibleEvidence("the evidence is impossible")
    if hasattr(total, "flat"):
        return [(weight / total).astype(float) for weight in weights]
    return [float(w / total) if isinstance(total, _Wide) else w for w in weights]

"""The types and constants that all layers use"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import ROUND_HALF_EVEN, Context
from fractions import Fraction
from typing import Any

_ByName = Mapping[str, Any] | None  # An argument that gives values to some names.
_Names = Iterable[str] | None
_Lottery = Iterable[tuple[_ByName, Any]]  # Outcomes, and their weights.
_Marginals = dict[str, dict[str, Any]]
_Solver = Callable[..., _Marginals]
_Values = Mapping[str, float | Fraction]  # Those of parameters.
_Scope = tuple[Any, ...]  # The variables of a table. The last changes fastest.
_Sizes = Sequence[int] | Mapping[Any, int]  # How many states each variable has.

_ONE = -1  # The number of the second operand of a plain sum.
_WIDE = Context(19, ROUND_HALF_EVEN, -(10**8), 10**8, traps=[])  # Never underflows.

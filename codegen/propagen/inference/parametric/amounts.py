"""How far an entry moves, and which tables a setting is for."""

from collections.abc import Mapping
from typing import NamedTuple, TypeVar

import numpy as np

from propagen.errors import InputError
from propagen.expressions.entries import to_number
from propagen.inference.parametric.arrays import Floats
from propagen.network.model import Network
from propagen.network.references import parse_entry
from propagen.runtime import Formula

Setting = TypeVar("Setting")


class Amount(NamedTuple):
    size: float
    # Whether it is a share of the entry's value.
    relative: bool

    @staticmethod
    def of(given: object) -> "Amount":
        """From a number, or from text such as `0.01` or `10%`."""
        text = str(given).strip()
        relative = text.endswith("%")
        try:
            size = float(to_number(text.removesuffix("%").strip(), "an amount"))
        except InputError:
            size = 0.0
        if size <= 0 or (size > 1 and not relative):
            raise InputError(
                "expected a percentage such as 10%, or a step above 0 and at most 1, "
                f"not {text[:80]!r}"
            )
        return Amount(size / 100 if relative else size, relative)

    def steps(self, values: Floats) -> Floats:
        return self.size * (values if self.relative else np.ones_like(values))

    def __str__(self) -> str:
        return f"{100 * self.size:g}%" if self.relative else f"{self.size:g}"


def by_table(network: Network, settings: Mapping[str, Setting]) -> dict[str, Setting]:
    """Settings for `P(X | *)`, and for `*`, which stands for every other table."""
    named: dict[str, Setting] = {}
    for text, setting in settings.items():
        if text.strip() == "*":
            continue
        variable, entry = parse_entry(text, network.variables)
        if entry is not None:
            raise InputError(
                f"{text} is one entry; name a table, as in P({variable.name} | *), "
                "or make the entry a parameter with --param"
            )
        if variable.is_decision or getattr(variable, "at_least", None):
            raise InputError(f"{variable.name} has no probabilities that could move")
        if all(any(isinstance(e, Formula) for e in row) for row in variable.rows):
            raise InputError(
                f"every row of {variable.name} has parameters, which decide its entries"
            )
        if named.setdefault(variable.name, setting) != setting:
            raise InputError(f"the table of {variable.name} is given twice")
    others = [setting for text, setting in settings.items() if text.strip() == "*"]
    return (dict.fromkeys(network.variables, others[0]) if others else {}) | named

"""How far an entry moves."""

from typing import NamedTuple

import numpy as np

from propagen.errors import InputError
from propagen.expressions.entries import to_number
from propagen.inference.parametric.arrays import Floats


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

"""All the entries of some tables, at many points."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from propagen.inference.parametric.arrays import Flags, Floats, Indices

# An entry below this gets an exponent of its own, since floats lose digits near 1e-308.
TINY = 1e-290


class Entries(NamedTuple):
    """By entry and point, each is `scaled * 2**exponent`. Nearly all exponents are 0.

    Derivatives are taken in the scaled entries, so that they fit into floats too.
    """

    scaled: Floats
    exponents: Indices | None = None

    @staticmethod
    def from_logs(logs: Floats) -> "Entries":
        is_tiny = np.isfinite(logs) & (logs < math.log(TINY))
        if not is_tiny.any():
            return Entries(np.exp(logs))
        exponents = np.where(is_tiny, logs // math.log(2), 0).astype(np.intp)
        return Entries(np.exp(logs - exponents * math.log(2)), exponents)

    @property
    def floats(self) -> Floats:
        """Each is 0 only if the entry is."""
        if self.exponents is None:
            return self.scaled
        least = np.where(self.scaled > 0, math.ulp(0), 0.0)
        return np.asarray(np.maximum(np.ldexp(self.scaled, self.exponents), least))

    @property
    def logs(self) -> Floats:
        with np.errstate(divide="ignore"):
            logs: Floats = np.log(self.scaled)
        return logs if self.exponents is None else logs + self.exponents * math.log(2)

    def at(self, points: Flags) -> "Entries":
        return self._each(lambda array: array[:, points])

    def rows(self, positions: Indices) -> "Entries":
        return self._each(lambda array: array[positions])

    def repeated(self, count: int) -> "Entries":
        """Those of one point, at so many."""
        return self._each(lambda array: np.broadcast_to(array, (len(array), count)))

    def replaced(self, positions: Indices, new: "Entries") -> "Entries":
        """A copy, with other entries at these positions."""
        scaled = self.scaled.copy()
        scaled[positions] = new.scaled
        if self.exponents is None and new.exponents is None:
            return Entries(scaled)
        exponents = np.zeros(scaled.shape, np.intp)
        if self.exponents is not None:
            exponents += self.exponents
        exponents[positions] = 0 if new.exponents is None else new.exponents
        return Entries(scaled, exponents)

    def _each(self, change: Callable[[Any], Any]) -> "Entries":
        exponents = None if self.exponents is None else change(self.exponents)
        return Entries(change(self.scaled), exponents)

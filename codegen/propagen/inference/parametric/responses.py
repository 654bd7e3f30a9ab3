"""How both sides of a probability respond to each entry, as its row keeps its sum."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from propagen.inference.parametric.arrays import Flags, Floats, Indices, sums_of_others
from propagen.inference.parametric.entries import Entries
from propagen.inference.parametric.posterior import Posterior
from propagen.network.parts import Variable


class Responses(NamedTuple):
    """Those of one table. Arrays run over the side, where they have one, row and state."""

    variable: Variable
    positions: Indices
    # Which rows a user may change.
    editable: Flags
    values: Floats
    # With all other entries held, and divided by the sum of the sides.
    derivatives: Floats
    # Those times the values, which floats hold even where they hold neither.
    parts: Floats

    @property
    def is_largest(self) -> Flags:
        """One entry of each row: the last of the largest."""
        width = self.values.shape[1]
        last = width - 1 - self.values[:, ::-1].argmax(axis=1)
        return np.asarray(np.arange(width) == last[:, None])

    @property
    def of_largest(self) -> Floats:
        """The derivatives in the largest entry of the row."""
        return np.asarray(self.derivatives[:, self.is_largest][..., None])

    @property
    def of_others(self) -> Floats:
        """Those in the rest of the row, in proportion, or equally if it is all 0."""
        rest = sums_of_others(self.values, -1)
        weighted = sums_of_others(self.parts, -1) / np.where(rest > 0, rest, 1)
        equal = sums_of_others(self.derivatives, -1) / (self.values.shape[1] - 1)
        return np.where(rest > 0, weighted, equal)

    @property
    def other_rows(self) -> Floats:
        """The part of each side that does not pass through the row."""
        return sums_of_others(self.parts.sum(axis=-1, keepdims=True), -2)


def responses(
    posterior: Posterior, entries: Entries, derivatives: Floats
) -> Iterator[Responses]:
    """For each table that a user may change, from the derivatives at one point."""
    tables, values, scaled = (
        posterior.tables,
        entries.floats[:, 0],
        entries.scaled[:, 0],
    )
    derivatives = derivatives[..., 0]
    parts = scaled * np.where(scaled > 0, derivatives, 0.0)
    if entries.exponents is not None:
        with np.errstate(over="ignore"):
            derivatives = np.ldexp(derivatives, -entries.exponents[:, 0])
    for name, variable in tables.network.variables.items():
        positions, editable = tables.positions(name), tables.editable(name)[:, None]
        if editable.any():
            own = values[positions], derivatives[:, positions], parts[:, positions]
            yield Responses(variable, positions, editable, *own)

"""Each case must give the decisions that its answers depend on."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from propagen.cases.reading import Causes, FindingsColumn
from propagen.errors import InputError
from propagen.network.model import Network


class NeededDecisions:
    """A decision is needed where it is an ancestor of a target or of a finding."""

    def __init__(
        self, network: Network, targets: Sequence[str], columns: Collection[str]
    ) -> None:
        self._network = network
        decisions = set(network.decisions)
        if asked := decisions.intersection(targets):
            raise InputError(
                f"{min(asked)!r} is a decision, so it has no probabilities"
            )
        self.always_needed = decisions & network.ancestral(targets).variables.keys()
        # The columns whose findings each decision bears on.
        self._effects: dict[str, list[str]] = {name: [] for name in self.always_needed}
        for column in columns if decisions else ():
            for name in network.ancestral([column]).decisions:
                self._effects.setdefault(name, []).append(column)
        self.names = sorted(self._effects)

    def settled(
        self, columns: Mapping[str, FindingsColumn], rows: int, causes: Causes
    ) -> dict[str, FindingsColumn]:
        """Their columns with no gaps. A gap that matters adds to `causes`."""
        settled = {}
        for name in self.names:
            blank = FindingsColumn.blank(self._network.variables[name], rows)
            column = columns.get(name, blank)
            matters = np.full(rows, name in self.always_needed)
            for effect in self._effects[name]:
                matters |= ~columns[effect].is_blank
            for row in np.flatnonzero(matters & column.is_blank).tolist():
                causes.setdefault(row, f"this row needs the decision {name!r}")
            # Where it does not matter, any state will do.
            codes = np.where(column.is_blank, 0, column.codes)
            settled[name] = FindingsColumn(column.kinds, codes)
        return settled

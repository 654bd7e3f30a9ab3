"""Gates, as small tables over hidden variables"""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence

from .model import _Model

_Effects = Mapping[tuple[str, ...], str]  # By cause. The cause () is the leak.
# The inputs, "max" or "count", the level of each state of each input, the number of
# its own states, and what is taken off the count.
_CombinationFields = tuple[Sequence[str], str, Sequence[Sequence[int]], int, int]


class _Gates:
    """Adds hidden variables to a network's `variables` and `tables`.

    A link holds the effect of one parent, or of the leak. A combination joins inputs:
    it takes the highest of their levels, or the sum. Its level 0 is its last state.
    """

    def __init__(
        self,
        variables: Mapping[str, Sequence[str]],
        tables: Mapping[str, tuple[Sequence[str], str]],
        gates: Mapping[str, tuple[str, _Effects]],
        links: Mapping[str, tuple[str, ...]],
        combinations: Mapping[str, _CombinationFields],
    ) -> None:
        # A gate that nobody asks about may have been merged into others.
        kept = [name for name in variables if name in tables or name in combinations]
        self.variables = {name: variables[name] for name in kept}
        self.tables, self._links = dict(tables), links
        # For each new table, the rows that hold a strength or a leak.
        self.strengths: dict[str, list[int]] = {name: [] for name in combinations}
        for name, (gate, *parents) in links.items():
            kind, rows = gates[gate]
            causes: list[tuple[str, ...]] = [()]
            if parents:
                causes = [(parents[0], state) for state in variables[parents[0]]]
            no_effect = _certain_row(0, len(variables[gate]))
            lines = [rows.get(cause, no_effect) for cause in causes]
            self.variables[name] = variables[gate]
            self.tables[name] = parents, "\n".join(lines)
            own = [at for at, cause in enumerate(causes) if cause in rows]
            self.strengths[name] = own if kind.startswith("noisy") else []
        for name, (inputs, rule, levels, size, drop) in combinations.items():
            joined = map(max if rule == "max" else sum, itertools.product(*levels))
            lines = [_certain_row(level - drop, size) for level in joined]
            self.variables.setdefault(name, tuple(map(str, range(size))))
            self.tables[name] = inputs, "\n".join(lines)

    def hide(self, model: _Model) -> None:
        """Names each link after its gate."""
        for name, (gate, *_) in self._links.items():
            model.names[model.index[name]] = gate


def _certain_row(level: int, size: int) -> str:
    level = min(max(level, 0), size - 1)
    return ",".join("0" * (size - 1 - level) + "1" + "0" * level)

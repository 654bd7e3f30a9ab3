"""Each case must give the decisions that its scores depend on."""

from collections.abc import Collection, Mapping, Sequence

from propagen.errors import InputError
from propagen.evidence.findings import Finding
from propagen.network.model import Network


class Decisions:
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
        self,
        evidence: Mapping[str, Sequence[Finding]],
        rows: int,
        causes: dict[int, str],
    ) -> dict[str, list[Finding]]:
        """Their columns with no gaps. A gap that matters adds to `causes`."""
        columns = {}
        for name in self.names:
            cells = evidence.get(name, [""] * rows)
            effects = [evidence[column] for column in self._effects[name]]
            for row in (row for row, cell in enumerate(cells) if not cell):
                if name in self.always_needed or any(found[row] for found in effects):
                    causes.setdefault(row, f"this row needs the decision {name!r}")
            any_state = self._network.variables[name].states[0]
            columns[name] = [cell or any_state for cell in cells]
        return columns

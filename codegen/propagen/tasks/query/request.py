"""Everything that one query asks for."""

import dataclasses
from collections.abc import Mapping, Sequence
from fractions import Fraction

from propagen.evidence.findings import Evidence, known_states, likelihoods_in
from propagen.inference.question import Likelihoods
from propagen.runtime import Formula

FormulaLottery = Sequence[tuple[Mapping[str, str], Formula]]


@dataclasses.dataclass(frozen=True)
class Query:
    """A question whose names are spelt as in the network."""

    targets: Sequence[str]
    evidence: Evidence
    lottery: FormulaLottery
    likelihoods: Likelihoods
    # For the network's parameters, and for symbols in the lottery's weights.
    values: Mapping[str, Fraction]
    exact: bool = False
    order: int | None = None

    @property
    def known(self) -> dict[str, str]:
        return known_states(self.evidence)

    @property
    def weights(self) -> Likelihoods:
        """Those among the evidence, times the likelihoods that were given apart."""
        weights: dict[str, Mapping[str, Fraction]] = {**likelihoods_in(self.evidence)}
        for name, row in self.likelihoods.items():
            earlier = weights.get(name, {})
            weights[name] = {s: w * earlier.get(s, 1) for s, w in row.items()}
        return weights


def weight_symbols(lottery: FormulaLottery) -> set[str]:
    return {name for _, weight in lottery for name in weight.parameters}

"""What a question is about, in the network's own spelling."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from propagen.errors import InputError
from propagen.evidence.findings import (
    Evidence,
    checked_evidence,
    state_named,
    variable_named,
)
from propagen.network.choosing import matching_names
from propagen.network.model import Network
from propagen.text.findings import probability_text
from propagen.text.names import natural_order

# For each variable, the weight of each of its states.
Likelihoods = Mapping[str, Mapping[str, Fraction]]

FloatMarginals = dict[str, dict[str, float]]


def chosen_variables(network: Network, texts: Iterable[str] | None) -> list[str]:
    """Each text holds names or patterns, with commas between them. None means all."""
    known = sorted(network.variables, key=natural_order)
    return known if texts is None else matching_names(texts, known)


class Conditional(NamedTuple):
    """P(variable = state | evidence), in the network's own spelling."""

    variable: str
    state: str
    evidence: Evidence

    @staticmethod
    def of(
        network: Network,
        variable: str,
        state: object,
        evidence: Mapping[str, object] | None,
    ) -> "Conditional":
        if state is None:
            raise InputError(f"give a state of {variable}")
        try:
            asked = variable_named(network, variable)
            return Conditional(
                asked.name,
                state_named(asked, state),
                checked_evidence(network, evidence),
            )
        except ValueError as error:
            raise InputError(str(error)) from None

    @property
    def variables(self) -> list[str]:
        return [self.variable, *self.evidence]

    def __str__(self) -> str:
        return probability_text({self.variable: self.state}, self.evidence)

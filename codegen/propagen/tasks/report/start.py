"""The findings and values from which a page or a picture starts."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from propagen.errors import InputError
from propagen.evidence.findings import checked_states
from propagen.inference.question import FloatMarginals, chosen_variables
from propagen.inference.values import checked_values, with_defaults
from propagen.network.model import Network
from propagen.tasks.query.library import query


class Start(NamedTuple):
    network: Network
    evidence: dict[str, str]
    values: dict[str, Fraction]
    # Those of the values that the caller gave, and those that nobody did.
    settings: dict[str, Fraction]
    in_mid_range: tuple[str, ...] = ()

    @staticmethod
    def of(
        network: Network,
        evidence: Mapping[str, object] | None,
        parameters: Mapping[str, object] | None,
    ) -> "Start":
        network = network.folded()
        settings = checked_values(parameters, network)
        states = checked_states(network, evidence, "a page or a picture")
        return Start(network, states, with_defaults(network, settings), settings)

    @property
    def interventions(self) -> dict[str, str]:
        """The state of each variable that was set from outside."""
        return {
            name: variable.states[variable.rows[0].index(Decimal(1))]
            for name, variable in self.network.variables.items()
            if variable.is_set
        }

    @property
    def names(self) -> list[str]:
        return chosen_variables(self.network, None)

    @property
    def decisions(self) -> dict[str, str]:
        variables = self.network.variables
        return {n: s for n, s in self.evidence.items() if variables[n].is_decision}

    @property
    def without_value(self) -> list[str]:
        declared = self.network.parameters.items()
        return [n for n, p in declared if not p.formula and n not in self.values]

    def check_decisions(self, names: Iterable[str], advice: str) -> None:
        """Every decision that bears on these variables must have been taken."""
        for name in self.network.ancestral(names).decisions:
            if name not in self.evidence:
                choices = ", ".join(self.network.variables[name].states)
                raise InputError(
                    f"the answers depend on the decision {name} ({choices}); {advice}"
                )

    def marginals(self, names: Iterable[str]) -> FloatMarginals:
        return query(self.network, names, self.evidence, parameters=self.values)

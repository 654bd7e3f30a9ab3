"""One case explained: what is likeliest, why, and what to look at next."""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from types import ModuleType
from typing import Any, NamedTuple

from propagen.errors import InputError
from propagen.evidence.findings import (
    as_plain_data,
    checked_evidence,
    state_named,
    variable_named,
)
from propagen.expressions.entries import to_number
from propagen.inference.narrowed import load_narrowed, values_for
from propagen.inference.question import chosen_variables
from propagen.inference.values import checked_values
from propagen.network.model import Network
from propagen.progress import Progress, quiet
from propagen.templates.python.diagnosis.explanation import Explanation
from propagen.templates.python.diagnosis.findings import Candidate
from propagen.text.numbers import FEW_DIGITS_LEFT


class Impact(NamedTuple):
    variable: str
    # The probability of the state in question, if this finding were retracted.
    without: float
    # 1 minus that, with the digits that a float near 1 has lost.
    complement: float


class Diagnosis(NamedTuple):
    target: str
    # The one that `impacts` are about.
    state: str
    evidence: dict[str, str | list[str] | dict[str, float]]
    posterior: dict[str, float]
    impacts: list[Impact]
    conflict: float
    next_findings: list[Candidate]
    # None if it is too large to find, which `unexplained` then says.
    most_probable: Explanation | None
    unexplained: str | None


def diagnose(
    network: Network,
    target: str,
    evidence: Mapping[str, Any] | None = None,
    *,
    state: object = None,
    observables: Iterable[str] | None = None,
    costs: Mapping[str, Any] | None = None,
    explain: Iterable[str] | None = None,
    parameters: Mapping[str, Any] | None = None,
    progress: Progress = quiet,
) -> Diagnosis:
    """What `propagen diagnose` prints.

    Impacts are on `state`, by default the target's likeliest. `observables` are ranked
    as next findings, and the explanation is of the variables in `explain`; both are
    by default all.
    """
    try:
        variable = variable_named(network, target)
        name = variable.name
        if variable.is_decision:
            raise InputError(f"{name} is a decision, so it has no probabilities")
        asked = None if state is None else state_named(variable, state)
        findings = checked_evidence(network, evidence)
        candidates = chosen_variables(network, observables)
        explained = chosen_variables(network, explain)
        prices = _checked_costs(network, costs or {})
        values = checked_values(parameters, network)
        module = load_narrowed(
            network,
            [name, *explained],
            [*candidates, *findings],
            ["diagnosis"],
            progress=progress,
        )
        case = {"evidence": findings, "parameters": values_for(module, values)}
        posterior = module.marginals(targets=[name], **case)[name]
        chosen = asked or max(posterior, key=posterior.get)
        prices = {one: prices[one] for one in candidates if one in prices}
        ranking = module.next_findings(name, costs=prices, **case)
        impacts = _impacts(module, name, chosen, case)
        conflict = module.conflict(**case)
        most_probable, unexplained = _explanation(module, explained, case)
        return Diagnosis(
            target=name,
            state=chosen,
            evidence=as_plain_data(findings),
            posterior=posterior,
            impacts=impacts,
            conflict=conflict,
            next_findings=[Candidate(*one) for one in ranking],
            most_probable=most_probable,
            unexplained=unexplained,
        )
    except InputError:
        raise
    except ValueError as error:
        raise InputError(str(error)) from None


def _impacts(
    module: ModuleType, target: str, state: str, case: Mapping[str, Any]
) -> list[Impact]:
    impacts = []
    for variable, without in module.impacts(target, state, **case):
        complement = 1 - without
        if complement < FEW_DIGITS_LEFT:
            kept = {n: one for n, one in case["evidence"].items() if n != variable}
            retracted = {**case, "evidence": kept}
            row = module.marginals(targets=[target], **retracted)[target]
            complement = math.fsum(p for other, p in row.items() if other != state)
        impacts.append(Impact(variable, without, complement))
    return impacts


def _explanation(
    module: ModuleType, variables: list[str], case: Mapping[str, Any]
) -> tuple[Explanation | None, str | None]:
    try:
        return Explanation(*module.most_probable(targets=variables, **case)), None
    except module.TableTooLarge as error:
        return None, str(error)


def _checked_costs(network: Network, costs: Mapping[str, Any]) -> dict[str, Fraction]:
    return {
        name: Fraction(to_number(cost, f"the cost of {name}"))
        for given, cost in costs.items()
        for name in chosen_variables(network, [given])
    }

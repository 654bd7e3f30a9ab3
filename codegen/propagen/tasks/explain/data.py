"""The explanation of a network's plan, as plain data."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from propagen.backends.advice import numpy_is_much_faster
from propagen.evidence.files import FindingsFiles, given_with_files
from propagen.evidence.intervention import intervened
from propagen.evidence.text import GivenFindings
from propagen.network.model import Network
from propagen.tasks.explain.explanation import PlanExplanation, explain_network

# Past this, readers of JSON lose digits, and people lose interest in them.
_LARGEST_PLAIN_COUNT = 2**53


def explain(
    network: Network,
    targets: Iterable[str] | None = None,
    observables: Iterable[str] | None = None,
    *,
    function: bool = False,
    do: GivenFindings | None = None,
    given: GivenFindings | None = None,
    findings: FindingsFiles | None = None,
) -> dict[str, Any]:
    """What `propagen explain --format json` prints: the plan that `generate` follows.

    `function` adds what the question costs as a plain function, in each language.
    """
    network = intervened(network, do)
    states = given_with_files(network, given, findings)
    return as_data(explain_network(network, targets, observables, states, function))


def as_data(explanation: PlanExplanation) -> dict[str, Any]:
    plan, bound = explanation.plan, explanation.monomial_bound
    network = explanation.network
    data = {
        "network": plan.network.name,
        "variables": list(plan.source.variables),
        "cliques": list(map(_fields, explanation.cliques)),
        "messages": list(map(_fields, explanation.messages)),
        "cost": {
            "multiplications": plan.cost.multiplications,
            "message_entries": plan.cost.message_entries,
            "largest_clique": explanation.largest_clique,
            "numpy_is_much_faster": numpy_is_much_faster(plan),
        },
        "monomial_bound": bound if bound <= _LARGEST_PLAIN_COUNT else count_text(bound),
        "decisions": [
            {"name": name, "knows": list(network.variables[name].knows)}
            for name in network.decisions
        ],
        "utilities": [
            {"name": u.name, "parents": [*u.parents], "parameters": [*u.parameters]}
            for u in network.utilities.values()
        ],
        "left_out_utilities": dict(network.left_out_utilities),
    }
    if explanation.functions:
        data["functions"] = list(map(_fields, explanation.functions))
    return data


def count_text(number: int) -> str:
    return f"{number:,}" if number <= _LARGEST_PLAIN_COUNT else f"{Decimal(number):.3g}"


def _fields(part: object) -> dict[str, Any]:
    return {
        key: list(value) if isinstance(value, tuple) else value
        for key, value in vars(part).items()
    }

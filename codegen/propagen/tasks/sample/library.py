"""`propagen.sample`."""

from collections.abc import Mapping
from typing import Any

from propagen.cases.counts import whole
from propagen.evidence.findings import checked_evidence
from propagen.inference.values import checked_values
from propagen.network.model import Network
from propagen.progress import quiet
from propagen.tasks.sample.drawing import CaseSampler


def sample(
    network: Network,
    n: int,
    evidence: Mapping[str, Any] | None = None,
    parameters: Mapping[str, Any] | None = None,
    seed: int = 0,
) -> dict[str, list[str]]:
    """For each variable, its state in each of `n` cases, drawn given the evidence."""
    count, seed = whole(n, "n"), whole(seed, "seed")
    findings = checked_evidence(network, evidence)
    sampler = CaseSampler(network, findings, checked_values(parameters, network), quiet)
    return sampler.columns(count, seed)

"""Reads `--lottery` and `--likelihood`."""

from collections.abc import Iterable
from fractions import Fraction

from propagen.cli.arguments import blaming, parse_event, parse_number
from propagen.errors import InputError
from propagen.evidence.findings import Finding, checked_weights, only_states
from propagen.evidence.text import add_text
from propagen.expressions.entries import to_entry
from propagen.inference.question import Likelihoods
from propagen.network.model import Network
from propagen.runtime import Formula
from propagen.tasks.query.request import FormulaLottery


def parse_lottery(texts: Iterable[str], network: Network) -> FormulaLottery:
    lottery = []
    for text in texts:
        with blaming(f"--lottery {text}"):
            outcome, weight = _weighted(text, "X=x,Y=y:WEIGHT")
            findings: dict[str, Finding] = {}
            add_text(findings, network, outcome)
            lottery.append(
                (only_states(findings, "an outcome"), Formula.of(to_entry(weight)))
            )
    return lottery


def parse_likelihoods(texts: Iterable[str], network: Network) -> Likelihoods:
    pairs: dict[str, list[tuple[str, Fraction]]] = {}
    for text in texts:
        with blaming(f"--likelihood {text}"):
            event, weight = _weighted(text, "X=x:WEIGHT")
            name, state = parse_event(event, network)
            pairs.setdefault(name, []).append((state, parse_number(weight)))
    with blaming("--likelihood"):
        return {n: checked_weights(network.variables[n], pairs[n]) for n in pairs}


def _weighted(text: str, form: str) -> tuple[str, str]:
    # States may hold colons, and weights cannot.
    outcome, _, weight = (part.strip() for part in text.rpartition(":"))
    if not (outcome and weight):
        raise InputError(f"expected {form}")
    return outcome, weight

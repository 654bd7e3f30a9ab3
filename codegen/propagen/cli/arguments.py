"""Reads the arguments that name a network's variables, states and parameters."""

import contextlib
import functools
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

import click

from propagen.cli import options
from propagen.errors import InputError
from propagen.evidence.files import add_pairs
from propagen.evidence.findings import Finding
from propagen.evidence.text import add_text
from propagen.expressions.entries import to_number
from propagen.inference.question import chosen_variables
from propagen.inference.values import checked_values
from propagen.network.model import Network
from propagen.network.references import parse_finding, states_in


def one_probability(command: options.Command) -> options.Command:
    """Adds NETWORK, X=x, `-e` and `--set`, and passes them parsed."""

    @options.network_argument
    @click.argument("event", metavar="X=x")
    @options.evidence_option
    @options.set_option
    @functools.wraps(command)
    def parsed(
        network: Network,
        event: str,
        findings: tuple[str, ...],
        settings: tuple[str, ...],
        **rest: Any,
    ) -> None:
        command(
            network=network,
            event=parse_event(event, network),
            evidence=parse_evidence(findings, network),
            settings=parse_settings(settings, network),
            **rest,
        )

    return parsed


def parse_event(text: str, network: Network) -> tuple[str, str]:
    """`X=x` as a variable and one of its states."""
    return parse_finding(text, states_in(network.variables))


def parse_evidence(findings: Iterable[str], network: Network) -> dict[str, Finding]:
    """Each `--findings`, and each `-e`."""
    evidence: dict[str, Finding] = {}
    for text in findings:
        if isinstance(text, options.FindingsFile):
            add_pairs(evidence, network, text.pairs, text)
        else:
            with blaming(f"-e {text}"):
                add_text(evidence, network, text)
    return evidence


def parse_variables(
    texts: Iterable[str] | None, network: Network, option: str
) -> list[str]:
    """The variables that these names and patterns choose, in order; all for None."""
    with blaming(option):
        return chosen_variables(network, texts)


def parse_settings(
    settings: Iterable[str], network: Network, symbols: Iterable[str] = ()
) -> dict[str, Fraction]:
    """Each `--set`, exactly. It names one of the network's parameters, or a symbol."""
    others = list(symbols)
    values: dict[str, Fraction] = {}
    for name, text in options.assignments(settings, "--set", "NAME=VALUE").items():
        with blaming(f"--set {name}={text}"):
            values |= checked_values({name: parse_number(text)}, network, others)
    return values


def parse_number(text: str) -> Fraction:
    """A decimal, or a fraction such as 1/3."""
    try:
        return Fraction(to_number(text.strip(), "the value"))
    except InputError:
        raise InputError(
            f"expected a number such as 0.25 or 1/4, not {text[:80]!r}"
        ) from None


@contextlib.contextmanager
def blaming(argument: str) -> Iterator[None]:
    """Name the argument in any complaint about it."""
    try:
        yield
    except ValueError as error:
        raise InputError(f"{argument}: {error}") from None

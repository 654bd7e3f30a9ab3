"""Findings and questions, spelt as on the command line."""

from collections.abc import Mapping


def findings_text(findings: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={state}" for name, state in findings.items())


def probability_text(event: Mapping[str, str], evidence: Mapping[str, object]) -> str:
    """`P(X=x | Y=y)`, or `P(X=x)` without evidence."""
    given = f" | {findings_text(evidence)}" if evidence else ""
    return f"P({findings_text(event)}{given})"

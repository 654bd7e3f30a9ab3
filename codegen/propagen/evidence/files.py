"""Evidence from files of findings."""

import os
from collections.abc import Iterable
from pathlib import Path

from propagen.errors import InputError, Place
from propagen.evidence.findings import Finding, add_value, only_states, variable_named
from propagen.evidence.text import GivenFindings, given_states
from propagen.network.model import Network
from propagen.readers.findings import NamedValue, read_pairs

FileName = str | os.PathLike[str]
FindingsFiles = FileName | Iterable[FileName]


def add_pairs(
    findings: dict[str, Finding],
    network: Network,
    pairs: Iterable[NamedValue],
    file: str,
) -> None:
    try:
        for name, value in pairs:
            add_value(findings, variable_named(network, name), value)
    except ValueError as error:
        raise InputError(str(error), Place(file)) from None


def given_with_files(
    network: Network, given: GivenFindings | None, files: FindingsFiles | None
) -> dict[str, str]:
    """The findings that always hold: those of `given`, and those in the files."""
    if hasattr(files, "items"):
        raise InputError("findings names a file; pass a mapping as given")
    states = given_states(network, given, "given")
    for file in [files] if isinstance(files, str | os.PathLike) else files or ():
        path = Path(file)
        findings: dict[str, Finding] = {**states}
        add_pairs(findings, network, read_pairs(path), str(path))
        states = only_states(findings, f"{path}: a finding that always holds")
    return states

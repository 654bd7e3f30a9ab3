"""What the command line and the project file can change about a network file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from propagen.errors import InputError
from propagen.evidence.intervention import intervened
from propagen.evidence.text import GivenFindings
from propagen.expressions.entries import readable_text
from propagen.network.model import Network
from propagen.notes import note
from propagen.readers.files import read


@dataclass(frozen=True)
class ModelOptions:
    # Pairs of a name and an entry. A name that comes twice ties its entries together.
    entries: tuple[tuple[str, str], ...] = ()
    ranges: Mapping[str, tuple[Any, Any]] = field(default_factory=dict)
    normalize: bool = False
    slices: int | None = None
    do: GivenFindings = ()

    def read(self, path: Path) -> Network:
        network = read(path, self.normalize, self.slices)
        try:
            for name, entry in self.entries:
                network = network.with_parameter(name, entry, self.ranges.get(name))
        except InputError as error:
            subject = f"parameter {name!r}: "
            cause = subject + error.cause.removeprefix(subject)
            raise InputError(f"{path}: {cause}") from None
        declared = {name for name, _ in self.entries}
        others = {n: span for n, span in self.ranges.items() if n not in declared}
        try:
            network = network.with_ranges(others) if others else network
            network = intervened(network, self.do)
        except InputError as error:
            raise InputError(f"{path}: {error.cause}") from None
        _note_defaults_outside_ranges(network, path)
        return network


def _note_defaults_outside_ranges(network: Network, path: Path) -> None:
    """No refusal: a range may well ask what follows if the file's number is wrong."""
    outside = [
        p
        for p in network.parameters.values()
        if p.formula is None and p.value is not None and not p.low <= p.value <= p.high
    ]
    if not outside:
        return
    first, *others = outside
    value, low, high = map(readable_text, (first.value, first.low, first.high))
    more = f" (and {len(others):,} more)" if others else ""
    note(
        f"{path}: the default {first.name}={value} is outside its range "
        f"{low}:{high}{more}; the default is used as it is"
    )

"""Writes a command's files, and says what became of each."""

from collections.abc import Mapping
from pathlib import Path

from propagen.cli.printing import print_status
from propagen.saving.safe_writes import write_all


def write_and_report(contents: Mapping[Path, bytes]) -> None:
    changed = write_all(contents)
    for path in contents:
        print_status(f"wrote {path}" if path in changed else f"unchanged {path}")

"""Writes a command's files, and says what became of each."""

from collections.abc import Mapping
from pathlib import Path

from propagen.cli.printing import print_status
from propagen.saving.safe_writes import write_all


def write_and_report(contents: Mapping[Path, bytes]) -> None:
    changed = write_all(contents)
    for path in contents:
        print_outcome(path, path in changed)


def print_outcome(path: Path, is_changed: bool) -> None:
    print_status(f"{'wrote' if is_changed else 'unchanged'} {path}")

"""Compares the generated files on disk with what they should hold."""

import difflib
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from propagen.backends.options import BACKENDS
from propagen.backends.sections import PARTS, parts_of
from propagen.project.model_facts import has_same_model
from propagen.saving.safe_writes import holds, is_generated

_ENDINGS = tuple(end for backend in BACKENDS.values() for end in backend.endings)
_LINE = re.compile(r".*\n|.+")


@dataclass(frozen=True)
class Differences:
    # The unified diff that would bring each file up to date.
    stale: dict[str, str]
    # For each stale file, which of "model", "messages" and "support" differ.
    parts: dict[str, list[str]]
    missing: list[str]
    # Generated modules beside the listed ones, which nothing keeps up to date.
    leftover: list[str]

    def __bool__(self) -> bool:
        return bool(self.stale or self.missing or self.leftover)


def compare_with_disk(texts: Mapping[Path, str]) -> Differences:
    stale, parts = {}, {}
    for path, text in texts.items():
        if path.is_file() and not holds(path, text.encode()):
            name = path.as_posix()
            present = path.read_text(encoding="utf-8", errors="replace")
            stale[name] = "".join(_unified_diff(name, present, text))
            parts[name] = _differing_parts(present, text)
    return Differences(
        stale=stale,
        parts=parts,
        missing=[path.as_posix() for path in texts if not path.is_file()],
        leftover=[path.as_posix() for path in _leftovers(texts)],
    )


def _differing_parts(present: str, text: str) -> list[str]:
    """Another spelling of the same model counts as a change in the support code."""
    before, after = parts_of(present), parts_of(text)
    differing = {part for part in PARTS if before[part] != after[part]}
    if not has_same_model(present, text):
        differing.add("model")
    elif "model" in differing:
        differing = differing - {"model"} | {"support"}
    return [part for part in PARTS if part in differing]


def _unified_diff(name: str, present: str, text: str) -> Iterator[str]:
    lines = _LINE.findall(present), _LINE.findall(text)
    for line in difflib.unified_diff(*lines, f"a/{name}", f"b/{name}"):
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _leftovers(texts: Mapping[Path, str]) -> list[Path]:
    listed = set(map(os.path.realpath, texts))
    return sorted(
        path
        for folder in {output.parent for output in texts}
        for path in folder.glob("*")
        if path.name.lower().endswith(_ENDINGS)
        and path.is_file()
        and os.path.realpath(path) not in listed
        and is_generated(path)
    )

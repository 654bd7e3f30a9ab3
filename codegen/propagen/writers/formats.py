"""The formats that a network can be saved in."""

import importlib
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from propagen.errors import InputError, Place


class OutputFormat(NamedTuple):
    title: str
    module: str
    comment: str

    @property
    def writer(self) -> ModuleType:
        """It offers SPELLINGS, PLAIN_SPELLINGS and render.

        It may offer keeps_gate, and kept_intervals, which says what is read back of a
        variable's bounds.
        """
        return importlib.import_module(f"propagen.writers.{self.module}")


BIF = OutputFormat("BIF", "bif", "// {}")
XMLBIF = OutputFormat("XMLBIF", "xmlbif", "<!-- {} -->")
NET = OutputFormat("Hugin NET", "hugin", "% {}")
XDSL = OutputFormat("XDSL", "xdsl", "<!-- {} -->")
_BY_ENDING = {
    ".bif": BIF,
    ".pbif": BIF,
    ".xml": XMLBIF,
    ".xmlbif": XMLBIF,
    ".bifxml": XMLBIF,
    ".net": NET,
    ".xdsl": XDSL,
}


def format_of(path: Path) -> OutputFormat:
    if path.suffix.lower() not in _BY_ENDING:
        cause = f"to save a network, end the name in one of {', '.join(_BY_ENDING)}"
        raise InputError(cause, Place(str(path)))
    return _BY_ENDING[path.suffix.lower()]

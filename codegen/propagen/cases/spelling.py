"""Matches a file's columns to variables, and its cells to findings."""

import contextlib
import re
import unicodedata
from collections.abc import Mapping, Sequence

from propagen.errors import InputError, Place
from propagen.evidence.findings import Finding, state_named
from propagen.evidence.text import read_value
from propagen.network.parts import Variable
from propagen.network.readings import reader_of
from propagen.runtime import match_label

# These mean "unobserved", unless the variable has a state of that name.
MISSING_MARKS = ("na", "?", "*")
_NUMBER_WITH_COMMA = re.compile(r"[-+]?[0-9.]*+(,[0-9.]++)+")
_LIKE_FORMULA = re.compile(r"\s*[-+=@]")
_HARMLESS = re.compile(r"[-+]+|[-+][0-9]*\.?[0-9]+")


class VariableNames:
    def __init__(self, variables: Mapping[str, Variable]) -> None:
        self._variables = variables
        self._by_spelling: dict[str, list[str]] = {}
        for name in variables:
            self._by_spelling.setdefault(_loosely(name), []).append(name)

    def __contains__(self, heading: str) -> bool:
        return _loosely(heading) in self._by_spelling

    def named_by(self, heading: str) -> str:
        return _match(heading, self._by_spelling[_loosely(heading)], "column")

    def positions(self, header: Sequence[str], place: Place | None) -> dict[str, int]:
        """The column of each variable that the header names."""
        positions: dict[str, int] = {}
        for position, heading in enumerate(header):
            if heading not in self:
                continue
            try:
                name = self.named_by(heading)
            except ValueError as error:
                raise InputError(str(error), place) from None
            if positions.setdefault(name, position) != position:
                both = f"columns {positions[name] + 1} and {position + 1}"
                raise InputError(f"{both} both name {name!r}", place)
        return positions

    def holds_state(self, heading: str, cell: str) -> bool:
        """Whether a cell under this heading would be a finding."""
        if heading not in self:
            return False
        try:
            return bool(finding_in(cell, self._variables[self.named_by(heading)]))
        except ValueError:
            return False

    def holds_reading(self, heading: str, cell: str) -> bool:
        """Whether it would be a finding that is measured, and no label."""
        if not self.holds_state(heading, cell):
            return False
        variable = self._variables[self.named_by(heading)]
        return bool(reader_of(variable)) and cell not in variable.states


def finding_in(cell: str, variable: Variable) -> Finding:
    """What a cell says of a variable, or "" if it says that nothing was observed."""
    spelling = _loosely(cell)
    if not spelling:
        return ""
    candidates = [state for state in variable.states if _loosely(state) == spelling]
    if candidates:
        return _match(cell, candidates, "state", variable.name)
    if spelling in MISSING_MARKS:
        return ""
    # pandas writes the state 1 as 1.0 in a column that has gaps.
    with contextlib.suppress(ValueError):
        if "_" not in spelling:
            return state_named(variable, float(spelling))
    if _NUMBER_WITH_COMMA.fullmatch(spelling) and reader_of(variable):
        raise InputError(
            f"the comma in the reading {spelling[:200]} of {variable.name!r} is "
            "ambiguous; write numbers with a decimal point, and no other separator"
        )
    # No finding is longer than all states with their weights.
    if len(cell) > 200 + sum(len(state) + 50 for state in variable.states):
        raise InputError(f"unknown state {cell[:200]!r}... of {variable.name!r}")
    return read_value(_trimmed(cell), variable)


def cell_for(label: str) -> str:
    """A name or a state as CSV, which a spreadsheet takes for no formula."""
    if _LIKE_FORMULA.match(label) and not _HARMLESS.fullmatch(label):
        label = "'" + label
    if re.search(r'[,;|"\t\r\n]', label):
        return '"' + label.replace('"', '""') + '"'
    return label


def _match(text: str, candidates: Sequence[str], kind: str, owner: str = "") -> str:
    if len(candidates) == 1:
        return candidates[0]
    exact = text if text in candidates else text.strip()
    return candidates[match_label(exact, candidates, kind, owner)]


def _loosely(text: str) -> str:
    return unicodedata.normalize("NFC", _trimmed(text)).casefold()


def _trimmed(text: str) -> str:
    # The quotes of `a, "b"` are part of the cell, since a space comes before them.
    text = text.strip().strip('"').strip()
    return text[1:] if text[:1] == "'" and _LIKE_FORMULA.match(text, 1) else text

"""Where semicolons separate the cells, `1.250` may be 1.25 or 1250."""

import re
from collections.abc import Iterable, Sequence

from propagen.cases.spelling import VariableNames, finding_in
from propagen.errors import InputError
from propagen.evidence.findings import Finding
from propagen.network.parts import Variable
from propagen.network.readings import reader_of

_GROUPED = r"[-+\N{MINUS SIGN}]?[1-9][0-9]{0,2}\.[0-9]{3}"
# A whole cell, one of several readings, or a weight.
_DOUBTFUL = re.compile(rf'(?:^|(?<=[|:]))[\s"]*+({_GROUPED})(?=[\s"]*+(?:\||$))')
_WITH_POINT = re.compile(r"[-+]?[0-9]*+\.[0-9]++(?:[eE][-+]?[0-9]++)?")
_WITH_COMMA = re.compile(r"[-+]?[0-9.]*+,[0-9]++")


def shows_decimal_point(
    header: Sequence[str], rows: Iterable[Sequence[str]], names: VariableNames
) -> bool:
    """Whether some reading can only have a decimal point, and no number has a comma.

    Other columns do not speak for the point, since `1.2` may be a date or a section.
    """
    shown = False
    for row in rows:
        for heading, cell in zip(header, map(str.strip, row)):
            if _WITH_COMMA.fullmatch(cell):
                return False
            if not shown and _WITH_POINT.fullmatch(cell) and not may_be_grouped(cell):
                shown = names.holds_reading(heading, cell)
    return shown


def may_be_grouped(cell: str) -> bool:
    return bool(_DOUBTFUL.search(cell))


def unambiguous_finding_in(cell: str, variable: Variable) -> Finding:
    """Refuses a cell that says something else if its points mark thousands."""
    numbers = [n for n in _DOUBTFUL.findall(cell) if n not in variable.states]
    if not numbers:
        return finding_in(cell, variable)

    def without_point(found: re.Match[str]) -> str:
        return found[0].replace(".", "") if found[1] in numbers else found[0]

    as_decimal = _finding_or_none(cell, variable)
    as_thousands = _finding_or_none(_DOUBTFUL.sub(without_point, cell), variable)
    # Among labels such as 0 and 1, `1.000` has only one meaning.
    is_label = as_thousands is None and not reader_of(variable)
    if as_decimal == as_thousands or is_label:
        return finding_in(cell, variable)
    number = numbers[0]
    raise InputError(
        f"{number} in the column of {variable.name!r} is ambiguous: in a file with "
        f"semicolons, the point may mark thousands; write {number.replace('.', '')} "
        f"or {number}0, or separate the cells with commas"
    )


def _finding_or_none(cell: str, variable: Variable) -> Finding | None:
    try:
        return finding_in(cell, variable)
    except ValueError:
        return None

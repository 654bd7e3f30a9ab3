"""The tables of utilities, as a page lists them."""

from collections.abc import Collection
from typing import NamedTuple

from propagen.expressions.entries import readable_text
from propagen.formulas.definitions import Definitions
from propagen.formulas.rounding import FormulaText
from propagen.network.parts import Labels, UtilityTable
from propagen.tasks.report.start import Start

MAX_LISTED_ROWS = 2_000
# A longer table opens on request.
_MOST_OPEN_ROWS = 24


class Listing(NamedTuple):
    utility: UtilityTable
    # The parents' states and the utility's text. Empty if there are too many.
    rows: list[tuple[Labels, str]]
    definitions: dict[str, str]

    @property
    def is_short(self) -> bool:
        return len(self.rows) <= _MOST_OPEN_ROWS


def listings(start: Start, with_sliders: Collection[str]) -> list[Listing]:
    """Beneath a table stand the values that the reader cannot move."""
    unstated = {*with_sliders, *start.in_mid_range}
    fixed = {n: value for n, value in start.values.items() if n not in unstated}
    definitions = Definitions(start.network, fixed)
    found = []
    for utility in start.network.utilities.values():
        rows = []
        if len(utility.entries) <= MAX_LISTED_ROWS:
            rows = [(at, readable_text(one)) for at, one in utility.labelled_entries()]
        beneath = definitions.beneath(FormulaText(text) for _, text in rows)
        found.append(Listing(utility, rows, beneath))
    return found

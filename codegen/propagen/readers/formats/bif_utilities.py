"""BIF's `utility` block, which is laid out as a `probability` block is."""

import itertools
from collections.abc import Mapping

from lark import Token

from propagen.network.parts import Node, Utility
from propagen.readers.draft import Draft
from propagen.readers.names import split_at_bar
from propagen.readers.statements import listed_names
from propagen.readers.syntax import unquote
from propagen.readers.tables import Family


def declared_family(draft: Draft, header: Token) -> Family:
    """From `(Pay | Drill, Oil)`."""
    before, after = split_at_bar(header[1:-1])
    name = unquote(before)
    parents = listed_names(draft, after or "", header.line)
    draft.declare_utility(name, header.line)
    family = draft.utility_family(name, parents, header.line)
    draft.count_entries(family)
    return family


def utility_of(family: Family, table: Node) -> Utility:
    """Rows are labelled, so that one of several entries is refused by name."""
    rows = table.table
    if not isinstance(rows, Mapping):
        rows = dict(zip(itertools.product(*family.parent_states), rows))
    return Utility(family.name, rows, family.parents, table.place, table.row_lines)

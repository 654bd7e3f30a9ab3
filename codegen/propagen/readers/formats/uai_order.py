"""The orders in which writers lay out a UAI table. Only the sums of rows show which."""

import itertools
import math
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from propagen.network.parts import Labels, batched
from propagen.network.rows import TOLERANCE
from propagen.readers.draft import Draft
from propagen.readers.patterns import OR_STOP
from propagen.readers.tables import Family

# What double precision leaves of a sum of exactly 1.
_EXACT = 1e-14
# One order fits clearly better when its rows are this many times closer to 1.
_CLEARLY = 100
# pgmpy writes one empty line, each table on one line, and no line end after the last.
_PGMPY_LAYOUT = re.compile(
    rf"BAYES\n(?:[0-9 ]++\n{OR_STOP})++(?:\n[0-9]++\n[^\n]++{OR_STOP})++"
)
_AGRUM_SCOPE = re.compile(rf"^[0-9]+(?: [0-9]+{OR_STOP})++   # \S", re.MULTILINE)


class FlatTable(NamedTuple):
    family: Family
    text: str
    line: int


Order = Callable[[FlatTable], Sequence[Labels]]


def child_fastest(table: FlatTable) -> list[Labels]:
    return list(batched(table.text.split(), len(table.family.states)))


def child_slowest(table: FlatTable) -> list[Labels]:
    return table.family.rows_of_columns(table.text.split(), table.line)


def as_pgmpy(table: FlatTable) -> list[Labels]:
    """The child is slowest, and the first parent of the scope is fastest."""
    states = table.family.parent_states
    backwards = dict(zip(itertools.product(*states[::-1]), child_slowest(table)))
    return [backwards[labels[::-1]] for labels in itertools.product(*states)]


def worst_gap(tables: Iterable[FlatTable], order: Order) -> float:
    """The largest distance from 1 of a row's sum."""
    return max((_gap(row) for table in tables for row in set(order(table))), default=0)


def order_with_child_last(draft: Draft, tables: Sequence[FlatTable]) -> Order:
    """The specification's order, unless the file shows that it has another."""
    _refuse_agrum_order(draft, tables)
    conditional = [table for table in tables if table.family.parents]
    gap = worst_gap(conditional, child_fastest)
    looks_like_pgmpy = _PGMPY_LAYOUT.fullmatch(draft.source.text)
    if gap <= _EXACT and not looks_like_pgmpy:
        return child_fastest
    pgmpy_gap = worst_gap(conditional, as_pgmpy)
    if pgmpy_gap > TOLERANCE or max(gap * _CLEARLY, _EXACT) < pgmpy_gap:
        return child_fastest
    if gap > TOLERANCE or max(pgmpy_gap * _CLEARLY, _EXACT) < gap:
        draft.remark(
            "the rows sum to 1 only in pgmpy's order, with the first variable of each "
            "scope fastest; the file is read in that order",
            conditional[0].line,
        )
        return as_pgmpy
    for table in conditional if looks_like_pgmpy else ():
        if as_pgmpy(table) != child_fastest(table):
            raise table.family.error(
                "sums to 1 both in the UAI specification's order and in that of pgmpy, "
                "whose layout the file has; save the network as BIF, or add a "
                "`# comment` line if the last variable of each scope is fastest",
                table.line,
            )
    return child_fastest


def _gap(row: Labels) -> float:
    try:
        numbers = list(map(float, row))
        gap = abs(math.fsum(numbers) - 1)
    except (ValueError, OverflowError):
        return math.inf
    if math.isnan(gap):
        return 0 if all(map(math.isnan, numbers)) else math.inf
    return gap


def _refuse_agrum_order(draft: Draft, tables: Sequence[FlatTable]) -> None:
    """aGrUM ends each scope with a name in a comment, and reverses the parents."""
    if len(_AGRUM_SCOPE.findall(draft.source.text)) != len(tables):
        return
    for table in tables:
        if table.family.parent_order_matters:
            raise draft.error(
                "the comments after the scopes are aGrUM's, whose tables have the "
                "first parent fastest, against the UAI specification; save the network "
                "as BIFXML, or delete the comments if the last parent is fastest",
                table.family.place.line,
            )

"""The UAI competition's format: a stream of numbers, with no names."""

import graphlib
import re
from typing import NamedTuple

from propagen.errors import InputError
from propagen.network.rows import ROUNDING
from propagen.readers import limits
from propagen.readers.draft import Draft
from propagen.readers.formats import uai_order
from propagen.readers.formats.uai_order import FlatTable
from propagen.readers.tables import Family

_COMMENT = re.compile(r"#[^\n]*")


class _DeclaredScope(NamedTuple):
    names: list[str]
    line: int


class _Words:
    """Hands out the file's words. Counts say where things end, so no grammar can."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._text = _COMMENT.sub("", draft.source.text)
        self._position = 0
        self.line = 1

    def take(self, count: int, meaning: str) -> str:
        """The text of the next words, from the end of the previous one."""
        words = re.compile(rf"(?:\s*+\S++){{{count}}}+")
        match = words.match(self._text, self._position)
        if match is None:
            last_line = self._text.rstrip().count("\n") + 1
            raise self._draft.error(f"the file ends early, in {meaning}", last_line)
        self._position = match.end()
        self.line += match[0].count("\n")
        return match[0]

    def number(self, meaning: str) -> int:
        word = self.take(1, meaning).strip()
        return self._draft.whole_number(word, meaning, self.line)

    def check_end(self) -> None:
        if self._text[self._position :].strip():
            word = self.take(1, "").strip()[:40]
            cause = f"unexpected {word!r} after the last table"
            raise self._draft.error(cause, self.line)


def read(draft: Draft) -> None:
    words = _Words(draft)
    kind = words.take(1, "the heading").strip().upper()
    if kind not in ("BAYES", "MARKOV"):
        raise draft.error(f"expected BAYES or MARKOV, not {kind[:40]!r}", words.line)
    markov = kind == "MARKOV"
    for index in range(words.number("the number of variables")):
        count = words.number("a number of states")
        draft.declare(str(index), draft.numbered_states(count, words.line), words.line)
    count = words.number("the number of tables")
    if count != len(draft.states):
        cause = f"there are {count} tables for {len(draft.states)} variables"
        refuse = _undirected if markov else Draft.error
        raise refuse(draft, cause, words.line)
    scopes = [_scope(draft, words) for _ in range(count)]
    # In an acyclic graph with an arc, only one end of the scopes lists every variable.
    firsts, lasts = ({scope.names[end] for scope in scopes} for end in (0, -1))
    child_first = len(lasts) < len(firsts) == count
    if markov and count not in (len(firsts), len(lasts)):
        cause = "neither the scopes' first variables nor their last are all different"
        raise _undirected(draft, cause, scopes[0].line)
    families = [
        draft.family(names.pop(0 if child_first else -1), names, line)
        for names, line in scopes
    ]
    tables = [_table(words, family) for family in families]
    words.check_end()
    order: uai_order.Order
    order = uai_order.child_slowest if child_first else uai_order.child_fastest
    if markov:
        _check_conditional(draft, tables, order)
    elif not child_first:
        order = uai_order.order_with_child_last(draft, tables)
    for table in tables:
        if order is uai_order.child_fastest:
            # This way a bad row is reported at its own line.
            draft.nodes.append(table.family.from_rows(table.text, table.line))
        else:
            draft.nodes.append(table.family.node(order(table)))


def _scope(draft: Draft, words: _Words) -> _DeclaredScope:
    size = words.number("the size of a scope")
    if not 0 < size <= limits.MAX_PARENTS + 1:
        cause = f"a scope is a variable and at most {limits.MAX_PARENTS} parents"
        raise draft.error(f"{cause}, not {size} variables", words.line)
    names = [str(words.number("a variable's index")) for _ in range(size)]
    return _DeclaredScope(names, words.line)


def _table(words: _Words, family: Family) -> FlatTable:
    count = words.number(f"the size of the table of {family.name!r}")
    line = words.line
    if count != family.entry_count:
        raise family.error(f"has {count} entries, not {family.entry_count}", line)
    return FlatTable(family, words.take(count, f"the table of {family.name!r}"), line)


def _check_conditional(
    draft: Draft, tables: list[FlatTable], order: uai_order.Order
) -> None:
    """Rescaling a row of a MARKOV file would change its distribution."""
    for table in tables:
        if uai_order.worst_gap([table], order) > ROUNDING:
            cause = f"the rows of {table.family.name!r} do not sum to 1"
            raise _undirected(draft, cause, table.line)
    parents = {table.family.name: table.family.parents for table in tables}
    try:
        graphlib.TopologicalSorter(parents).prepare()
    except graphlib.CycleError:
        raise _undirected(draft, "the scopes form a cycle", 1) from None


def _undirected(draft: Draft, cause: str, line: int) -> InputError:
    return draft.error(
        f"this MARKOV file is not a Bayesian network: {cause}; propagen reads one only "
        "if it holds one conditional table for each variable",
        line,
    )

"""Microsoft's DSC format, as MSBN, bnlearn and GeNIe write it."""

import re

from lark import Token

from propagen.network.parts import Labels, Node
from propagen.readers.draft import Draft
from propagen.readers.patterns import C_COMMENT, OR_STOP, STRING
from propagen.readers.statements import BLOCK_NAME, FAMILY, discrete_type, family_in
from propagen.readers.syntax import Branch, Syntax, line_of, unquote
from propagen.readers.tables import Family, LabelledTable

_GRAMMAR = rf"""
start: (network | properties | node | probability)*
network: "belief"? "network" (NAME ("{{" PROPERTY* "}}")? | "{{" PROPERTY* "}}")
properties: "properties" "{{" PROPERTY* "}}"
node: "node" NODE_NAME "{{" (type | PROPERTY)* "}}"
type: _TYPE NAME ["[" NAME "]"] "="? ["{{" STATES "}}"] ";"
probability: "probability" FAMILY "{{" ROW* "}}"

_TYPE.2: /type\s*+(?:[:=]|is\b)/
NAME: /{STRING}|[^\s{{}}()\[\],;|="]++/
NODE_NAME: /{BLOCK_NAME}/
FAMILY: /{FAMILY}/
STATES: /(?:{STRING}|[^{{}}"]{OR_STOP})++/
PROPERTY: /(?:{STRING}|[^;{{}}"]|\{{[^;{{}}]*+\}}{OR_STOP})++;/
ROW: /[^;{{}}]++;/
"""
_SYNTAX = Syntax("DSC", _GRAMMAR, C_COMMENT, STRING)

_STATE = re.compile(rf'{STRING}|[^\s,"]+')
_TITLE = re.compile(rf"name\s*+(?:[:=]|is\b)\s*+({STRING})")
_ROW = re.compile(r"(?:\(([^()]*+)\)|(default|function|type)\b)?\s*+[:=]?([^;]*+);")


def read(draft: Draft) -> None:
    tables = []
    for block in _SYNTAX.parse(draft.source).children:
        names = [item for item in block.children if _is_name(item)]
        if block.data == "network" and names:
            draft.name = unquote(names[0])
        elif block.data == "node":
            _declare(draft, *block.children)
        elif block.data == "probability":
            tables.append(block.children)
    families = [family_in(draft, header) for header, *_ in tables]
    for family, (_, *rows) in zip(families, tables):
        draft.nodes.append(_node(draft, family, rows))


def _is_name(item: Token | Branch) -> bool:
    return isinstance(item, Token) and item.type == "NAME"


def _declare(draft: Draft, head: Token, *statements: Token | Branch) -> None:
    count, states, _ = discrete_type(draft, head, statements)
    labels = list(map(unquote, _STATE.findall(states)))
    labels = labels or draft.numbered_states(count or 0, head.line)
    draft.declare(unquote(head), labels, head.line, count)
    for item in statements:
        if isinstance(item, Token) and (title := _TITLE.match(item)):
            draft.set_title(unquote(head), unquote(title[1]))


def _node(draft: Draft, family: Family, statements: list[Token]) -> Node:
    table = LabelledTable(family)
    rows = []
    for statement in statements:
        indices, keyword, text = _ROW.findall(statement)[0]
        entries, line = text.replace(",", " ").split(), line_of(statement)
        if keyword == "default":
            table.add_default(entries, line)
        elif keyword:
            raise draft.unsupported(family.name, f"`{keyword}: {text.strip()}`", line)
        else:
            rows.append((indices.replace(",", " ").split(), entries, line))
    if len(rows) == family.row_count and all(set(row[0]) <= {"0"} for row in rows):
        # GeNIe writes every index as 0, and sometimes one index too many.
        if family.parent_order_matters:
            draft.remark(
                "the rows' indices are all 0, so the last parent is taken to "
                "change fastest, as in GeNIe",
                family.place.line,
            )
        lines = {position: line for position, (_, _, line) in enumerate(rows)}
        return family.node([entries for _, entries, _ in rows], lines)
    for indices, entries, line in rows:
        table.add_row(_labels(draft, family, indices, line), entries, line)
    return table.node()


def _labels(draft: Draft, family: Family, indices: list[str], line: int) -> Labels:
    if len(indices) != len(family.parents):
        cause = f"has {len(indices)} indices for {len(family.parents)} parents"
        raise family.error(cause, line)
    labels = []
    for index, parent, states in zip(indices, family.parents, family.parent_states):
        if not index.isdigit():
            labels.append(unquote(index))
        elif (position := draft.whole_number(index, "an index", line)) < len(states):
            labels.append(states[position])
        else:
            cause = f"has the index {index}, but {parent!r} has {len(states)} states"
            raise family.error(cause, line)
    return tuple(labels)

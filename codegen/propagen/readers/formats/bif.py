"""BIF, as JavaBayes, bnlearn, pgmpy, aGrUM and storm-bn write it."""

import functools
import re
from collections.abc import Iterable, Iterator, Sequence

from lark import Token

from propagen.network.parts import Labels, LeftOutUtility, Node, Parameter, Utility
from propagen.readers.draft import Draft
from propagen.readers.formats.bif_gates import Statement, gate
from propagen.readers.formats.bif_utilities import declared_family, utility_of
from propagen.readers.names import split_labels
from propagen.readers.patterns import C_COMMENT, OR_STOP, STRING
from propagen.readers.properties import read_property, texts_of
from propagen.readers.statements import (
    BLOCK_NAME,
    FAMILY,
    discrete_type,
    family_in,
    listed_names,
)
from propagen.readers.syntax import Branch, Syntax, line_of, unquote
from propagen.readers.tables import Family, LabelledTable

# Labels may hold brackets: `Low (mild)`, `(0-5]`, `[5-9)`, `[0;5[`.
_LABELS = rf"(?:{STRING}|[^()]|\([^()\[\],;\n]*+\)|\(|\)(?=\s*+[,)]){OR_STOP})*+"
# Some writers leave out the `;`, so the next statement ends a property too.
_NEXT_STATEMENT = (
    r"[ \t]*+(?:[(}]|(?:type|table|default|property|value|range|formula)\b)"
)

_GRAMMAR = rf"""
start: _block*
_block: network | variable | probability | gate | decision | utility
    | parameter | question | ";"
network: "network" [NAME] "{{" (PROPERTY | _block)* "}}"
variable: "variable" NAME "{{" (PROPERTY | type)* "}}"
type: "type" KIND ["[" COUNT "]"] ["{{" STATES "}}"] ";"?
probability: "probability" FAMILY "{{" (PROPERTY | ROW | list)* "}}"
!list: ("table" | "default") ENTRIES ";"
gate: "gate" NAME "{{" (PROPERTY | ROW | rule)* "}}"
rule: KEYWORD [ENTRIES] ";"
decision: "decision" NAME "{{" (PROPERTY | knows)* "}}"
knows: "knows" NAMES ";"
utility: "utility" FAMILY "{{" (PROPERTY | ROW | list)* "}}"
parameter: "parameter" NAME "{{" (PROPERTY | setting)* "}}"
!setting: ("value" | "range" | "formula") ENTRIES ";"
!question: ("evidence" | HYPOTHESIS) [NAME] "{{" [STATES] "}}"

NAME: /{BLOCK_NAME}/
// storm-bn misspells it.
HYPOTHESIS: /hypoh?thesis/
KIND: /[a-z]+/
KEYWORD: /(?!property\b)[a-z]++(?:-[a-z]++)?/
COUNT: /[0-9]+/
STATES: /(?:{STRING}|[^{{}}]{OR_STOP})++/
NAMES: /(?:{STRING}|[^;{{}}]{OR_STOP})++/
FAMILY: /{FAMILY}/
ROW: /\({_LABELS}\)[^;{{}}]*+;/
ENTRIES: /[^;{{}}]++/
PROPERTY: /property\b(?:{STRING}|[^;\n]|\n(?!{_NEXT_STATEMENT}){OR_STOP})*+;?/
"""
_SYNTAX = Syntax("BIF", _GRAMMAR, C_COMMENT, STRING)

_SETTINGS = {
    "value": (1, "one number"),
    "range": (2, "two numbers"),
    "formula": (1, "one expression"),
}
_ROW_LABELS = re.compile(rf"\(({_LABELS})\)")
_PLAIN_DIGITS = re.compile(r"[0-9., \t\n]*")
_NUMBER = re.compile(r"[+-]?[0-9.]+([eE][+-]?[0-9]+)?")
_FUNCTION = re.compile(r'property[\s"]+function[\s=]+(max|plus)\b')


def read(draft: Draft) -> None:
    tables, utilities, others = [], [], []
    for block in _blocks(_SYNTAX.parse(draft.source)):
        head = block.children[0]
        if block.data == "network":
            draft.name = unquote(head or "")
        elif block.data == "variable":
            _declare(draft, *block.children)
        elif block.data == "parameter":
            draft.parameters.append(_parameter(draft, *block.children))
        elif block.data == "probability":
            tables.append(block)
        elif block.data == "utility":
            utilities.append(block)
        elif block.data in ("gate", "decision"):
            others.append(block)
        elif head == "evidence":
            draft.ignore_finding(head.line)
    for block in others:
        _add_gate_or_decision(draft, block)
    reader = _TableReader(draft)
    families = [family_in(draft, block.children[0]) for block in tables]
    for family, block in zip(families, tables):
        draft.nodes.append(reader.node(family, _statements(block)))
    draft.nodes += [_utility(draft, reader, *block.children) for block in utilities]


def _blocks(parent: Branch) -> Iterator[Branch]:
    for block in parent.children:
        if not isinstance(block, Token | None):
            yield block
            if block.data == "network":
                yield from _blocks(block)


def _statements(block: Branch) -> Iterator[Token | Branch]:
    """Each is let go once read, since a wide table's text outweighs its numbers."""
    block.children.reverse()
    del block.children[-1]
    while block.children:
        yield block.children.pop()


def _declare(draft: Draft, head: Token, *statements: Token | Branch) -> None:
    count, states, line = discrete_type(draft, head, statements)
    draft.declare(unquote(head), split_labels(states, count), line, count)
    for text, line in _properties(statements):
        read_property(draft, unquote(head), text, line)


def _properties(statements: Iterable[Token | Branch]) -> Iterator[tuple[str, int]]:
    for item in statements:
        if isinstance(item, Token) and item.type == "PROPERTY":
            yield item.removeprefix("property"), line_of(item)


def _utility(
    draft: Draft, reader: "_TableReader", header: Token, *statements: Token | Branch
) -> Utility | LeftOutUtility:
    family = declared_family(draft, header)
    for text, line in _properties(statements):
        if reason := texts_of("left_out", text):
            return LeftOutUtility(family.name, " ".join(reason))
        read_property(draft, family.name, text, line)
    return utility_of(family, reader.node(family, statements))


def _parameter(draft: Draft, head: Token, *statements: Token | Branch) -> Parameter:
    name = unquote(head)
    settings: dict[str, Sequence[str]] = {}
    for statement in statements:
        if isinstance(statement, Token):
            continue
        keyword, text, _ = statement.children
        entries = [text.strip()] if keyword == "formula" else _entries(text)
        count, wanted = _SETTINGS[keyword]
        if keyword in settings or len(entries) != count:
            cause = f"parameter {name!r} takes `{keyword}` once, with {wanted}"
            raise draft.error(cause, keyword.line)
        settings[str(keyword)] = entries
    place = draft.source.place(head.line)
    if "formula" in settings:
        if len(settings) > 1:
            cause = f"parameter {name!r} has a formula, so it takes no value or range"
            raise draft.error(cause, head.line)
        return Parameter(name, place=place, formula=settings["formula"][0])
    value = settings["value"][0] if "value" in settings else None
    if "range" not in settings:
        return Parameter(name, value, place=place)
    low, high = settings["range"]
    return Parameter(name, value, (low, high), place)


def _add_gate_or_decision(draft: Draft, block: Branch) -> None:
    head, *items = block.children
    if block.data == "decision":
        draft.declare_decision(unquote(head), head.line)
        for item in items:
            if not isinstance(item, Token):
                (known,) = item.children
                draft.inform(unquote(head), listed_names(draft, known, known.line))
        return
    statements = []
    for item in items:
        if not isinstance(item, Token):
            keyword, text = item.children
            entries = _entries(text or "")
            statements.append(Statement(str(keyword), (), entries, keyword.line))
        elif item.type == "ROW":
            _, text, rest = _ROW_LABELS.split(item, maxsplit=1)
            labels = split_labels(text, 2)
            statements.append(Statement("", labels, _entries(rest[:-1]), line_of(item)))
    draft.nodes.append(gate(draft, unquote(head), line_of(head), statements))


class _TableReader:
    """Large files repeat their rows and labels, so each text is split only once."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._labels = functools.lru_cache(maxsize=1 << 16)(split_labels)
        self._entries = functools.lru_cache(maxsize=1 << 16)(_entries)

    def node(self, family: Family, statements: Iterable[Token | Branch]) -> Node:
        table = LabelledTable(family)
        for statement in statements:
            if not isinstance(statement, Token):
                keyword, text, _ = statement.children
                add = table.add_columns if keyword == "table" else table.add_default
                add(_entries(text), keyword.line)
            elif statement.type == "ROW":
                _, text, entries = _ROW_LABELS.split(statement, maxsplit=1)
                labels = self._labels(text, len(family.parents))
                table.add_row(labels, self._entries(entries[:-1]), line_of(statement))
            elif family.parents and (function := _FUNCTION.match(statement)):
                raise self._draft.error(
                    f"{family.name!r} is a noisy-{function[1].upper()} given by "
                    "`property function`, a spelling that is not read; write it as a "
                    "`gate` block, or save its full table",
                    statement.line,
                )
        return table.node()


def _entries(text: str) -> Labels:
    """Commas or spaces separate numbers, but only commas separate expressions."""
    if _PLAIN_DIGITS.fullmatch(text):
        return tuple(text.replace(",", " ").split())
    entries = []
    for piece in text.split(","):
        words = piece.split()
        entries += words if all(map(_NUMBER.fullmatch, words)) else [piece.strip()]
    return tuple(entries)

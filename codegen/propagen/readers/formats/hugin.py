"""Hugin's NET language, which SamIam, UnBBayes, bnlearn and others also write."""

import re
from collections.abc import Iterator

from propagen.errors import InputError
from propagen.network.parts import Node
from propagen.readers.blocks import Block, BlockSyntax
from propagen.readers.draft import Draft, interval_labels
from propagen.readers.names import split_at_bar
from propagen.readers.syntax import unquote
from propagen.readers.tables import Family
from propagen.readers.utilities import numeric_utility

# The sign in a name such as `Humidity (%)` starts no comment.
_COMMENT = r"%(?!(?<=[(\[]%)[)\]])[^\n]*"
_SYNTAX = BlockSyntax("NET", _COMMENT, {"states", "state_values", "subtype", "data"})
_DECLARATION = re.compile(
    r"(?:(discrete|continuous|temporal)\s+)?(node|decision|utility|function)\s+(.+)",
    re.DOTALL,
)
# `temporal T_A : A` stands for A in the slice before.
_TEMPORAL_CLONE = re.compile(r"temporal\s+(?:node\s+)?(\w+)\s*:")
_POTENTIAL = re.compile(r"potential\s*\((.*)\)", re.DOTALL)
# aGrUM ends each row with `% parent=state   parent=state   `.
_ROW_COMMENT = re.compile(r"\);?   % (.*=.*)")


def read(draft: Draft) -> None:
    potentials = []
    in_comments = _states_in_comments(draft)
    for block in _declarations(draft, _SYNTAX.parse(draft.source)):
        if block.words[0] == "potential":
            potentials.append(block)
        else:
            _declare(draft, block, in_comments)
    tables = []
    for block in potentials:
        name, listed = _head(block)
        if name in draft.decisions:
            draft.inform(name, draft.names_in(listed, block.line))
        elif name not in draft.utilities:
            tables.append((_family(draft, block), block))
        elif data := block.fields.get("data"):
            parents = draft.names_in(listed, block.line, len(data.flat.split()))
            utility = numeric_utility(draft, name, parents, data.flat, data.line)
            draft.nodes.append(utility)
    for family, block in tables:
        draft.nodes.append(_node(draft, family, block))


def _declarations(draft: Draft, file: Block) -> Iterator[Block]:
    """The nodes and potentials, out of the one class that may enclose them."""
    for block in file.blocks:
        keyword, *names = block.words
        if keyword == "net":
            if block.blocks:
                cause = "this is GeNIe's old DSL format; save the network as XDSL"
                raise draft.error(cause, block.line)
            draft.name = block.value("name")
        elif keyword == "class":
            if len(file.blocks) > 1:
                cause = "object-oriented networks of several classes are not supported"
                raise draft.error(cause, block.line)
            draft.name = " ".join(names)
            yield from block.blocks
        else:
            yield block


def _declare(draft: Draft, block: Block, in_comments: dict[str, list[str]]) -> None:
    if block.words[0] == "instance" and len(block.words) > 1:
        raise draft.unsupported(block.words[1], "instance", block.line)
    if clone := _TEMPORAL_CLONE.match(block.head):
        raise draft.unsupported(clone[1], "temporal", block.line)
    declaration = _DECLARATION.fullmatch(block.head)
    if declaration is None:
        cause = f"expected `node NAME` or `potential (...)`, not {block.head[:40]!r}"
        raise draft.error(cause, block.line)
    category, kind, name = declaration[1], declaration[2], unquote(declaration[3])
    for word in (category, kind):
        if word in ("continuous", "temporal", "function"):
            raise draft.unsupported(name, word, block.line)
    draft.set_title(name, block.text("label"))
    if kind == "utility":
        draft.declare_utility(name, block.line)
        return
    labels = block.labels("states")
    commented = in_comments.get(name, [])
    if " ".join(commented) == " ".join(labels) and '"' not in block.value("states"):
        labels = commented
    if labels and all(map(str.strip, labels)):
        draft.declare(name, labels, block.line)
    else:
        count = len(labels) or None
        draft.declare(name, _implied_states(draft, block, labels), block.line, count)
    if block.value("subtype") == "interval":
        draft.set_levels(name, block.items("state_values"))
    if kind == "decision":
        draft.declare_decision(name, block.line)


def _implied_states(draft: Draft, block: Block, labels: list[str]) -> list[str]:
    """Hugin leaves labels empty where the node's subtype says what its states are."""
    subtype, values = block.value("subtype"), block.items("state_values")
    if subtype == "boolean":
        return ["false", "true"]
    if subtype == "interval":
        return interval_labels(values)
    numbers = draft.numbered_states(len(labels), block.line)
    return values or [label.strip() or n for label, n in zip(labels, numbers)]


def _states_in_comments(draft: Draft) -> dict[str, list[str]]:
    """aGrUM quotes no state, so only its comments show that `very high` is one."""
    states: dict[str, dict[str, None]] = {}
    for comment in _ROW_COMMENT.findall(draft.source.text):
        for assignment in comment.strip().split("   "):
            name, _, state = assignment.partition("=")
            states.setdefault(name, {})[state] = None
    return {name: list(found) for name, found in states.items()}


def _head(potential: Block) -> tuple[str, str]:
    """The variable, and the text that lists its parents."""
    head = _POTENTIAL.fullmatch(potential.head)
    name, parents = split_at_bar(head[1] if head else "")
    return unquote(name), parents or ""


def _family(draft: Draft, block: Block) -> Family:
    name, listed = _head(block)
    if name not in draft.states:
        names = draft.names_in(name, block.line)
        if len(names) != 1:
            raise draft.error("a potential is for exactly one variable", block.line)
    row_count = None
    if " " in listed.strip() and name in draft.states and "data" in block.fields:
        row_count = len(block.fields["data"].flat.split()) // len(draft.states[name])
    parents = draft.names_in(listed, block.line, row_count)
    return draft.family(name, parents, block.line)


def _node(draft: Draft, family: Family, block: Block) -> Node:
    # A `data` table beside `model_data` is the one that was generated from it.
    if data := block.fields.get("data"):
        try:
            return family.from_rows(data.flat, data.line)
        except InputError as error:
            if 'software = "aGrUM' not in draft.source.text:
                raise
            raise InputError(
                f"{error.cause}; aGrUM does not quote states that hold spaces, so put "
                "them in double quotes, or save the network as BIFXML",
                error.place,
            ) from None
    if "model_data" in block.fields:
        raise draft.unsupported(family.name, "equation (`model_data`)", block.line)
    return family.without_table("has no `data`")

"""Netica's DNET-1 format."""

import decimal
import itertools
import re
from collections.abc import Iterator

from propagen.errors import InputError
from propagen.expressions.entries import EXACT_SUMS, to_entry
from propagen.network.parts import Node, batched
from propagen.readers.blocks import Block, BlockSyntax, Field
from propagen.readers.draft import Draft, interval_labels
from propagen.readers.patterns import C_COMMENT
from propagen.readers.tables import Family
from propagen.readers.utilities import numeric_utility

_SINGLE_KEYS = {"kind", "discrete", "states", "levels", "parents", "probs", "functable"}
_SYNTAX = BlockSyntax("DNE", C_COMMENT, _SINGLE_KEYS)
_INNERMOST_LIST = re.compile(r"\([^()]*+\)")
_REAL = re.compile(
    r"[+-]?(?:(?:[0-9]++\.?|\.[0-9])[0-9]*+(?:[eE][+-]?[0-9]+)?|INFINITY)"
)
_UNDEFINED = re.compile(r"(?<![^\s(,])[*?](?![^\s),])")
# Netica keeps a diagram's titles and notes as such nodes; ASSUME is the older word.
_CONSTANT_KINDS = ("constant", "assume")


def read(draft: Draft) -> None:
    nets = _SYNTAX.parse(draft.source).blocks
    if len(nets) != 1 or nets[0].words[0] != "bnet":
        line = nets[-1].line if nets else 1
        raise draft.error("a DNE file must hold exactly one `bnet`", line)
    draft.name = " ".join(nets[0].words[1:])
    nodes = list(_nodes(draft, nets[0]))
    chance = [node for _, node in nodes if _kind(node) == "nature"]
    parents = {parent for node in chance for parent in node.items("parents")}
    constants = {name for name, node in nodes if _kind(node) in _CONSTANT_KINDS}
    variables, utilities = [], []
    for name, node in nodes:
        draft.set_title(name, node.text("title"))
        if name in constants and name not in parents:
            draft.remark("constant nodes that are no parents are left out", node.line)
        elif _kind(node) == "utility":
            draft.declare_utility(name, node.line)
            utilities.append((name, node))
        elif _kind(node) == "decision":
            _declare(draft, name, node)
            draft.declare_decision(name, node.line)
            draft.inform(name, [p for p in node.items("parents") if p not in constants])
        else:
            _declare(draft, name, node)
            variables.append((name, node))
    families = [
        draft.family(name, node.items("parents"), node.line) for name, node in variables
    ]
    for family, (_, node) in zip(families, variables):
        draft.nodes.append(_node(draft, family, node))
    for name, node in utilities:
        if table := _table(draft, node):
            text = table.flat.replace(",", " ")
            given = node.items("parents")
            draft.nodes.append(numeric_utility(draft, name, given, text, table.line))


def _nodes(draft: Draft, net: Block) -> Iterator[tuple[str, Block]]:
    """Each `node A (B) { }`, with the fields that it inherits from `define node B`."""
    classes: dict[str, dict[str, Field]] = {}
    for block in net.blocks:
        defines = block.words[0] == "define"
        words = block.words[1:] if defines else block.words
        if words[:1] not in (["node"], ["param"]):
            if block.fields.keys() & _SINGLE_KEYS:
                cause = f"expected `node NAME`, not {block.head[:40]!r}"
                raise draft.error(cause, block.line)
            continue
        if len(words) < 2:
            raise draft.error("a node needs a name", block.line)
        name, *bases = words[1:]
        fields: dict[str, Field] = {}
        for base in bases:
            if base not in classes:
                cause = f"{name!r} inherits from {base!r}, which is not defined"
                raise draft.error(cause, block.line)
            for key in sorted(_SINGLE_KEYS & fields.keys() & classes[base].keys()):
                if fields[key].value != classes[base][key].value:
                    cause = f"{name!r} inherits two values of `{key}`"
                    raise draft.error(cause, block.line)
            fields |= classes[base]
        if defines:
            classes[name] = fields | block.fields
        else:
            yield name, block._replace(fields=fields | block.fields)


def _kind(node: Block) -> str:
    return node.value("kind", "nature").lower()


def _is_continuous(node: Block) -> bool:
    return node.value("discrete").upper() == "FALSE"


def _declare(draft: Draft, name: str, node: Block) -> None:
    if _kind(node) not in ("nature", "decision"):
        raise draft.unsupported(name, _kind(node), node.line)
    if any(delay != "0" for delay in node.items("delays")):
        raise draft.unsupported(name, "temporal (`delays`)", node.line)
    levels = node.items("levels")
    if _is_continuous(node):
        levels = interval_labels(levels)
        if not levels:
            raise draft.unsupported(name, "continuous", node.line)
    count = len(levels) or None
    if "numstates" in node.fields:
        count = draft.whole_number(node.value("numstates"), "numstates", node.line)
    draft.declare(name, _states(draft, node, levels, count), node.line, count)
    if "states" in node.fields:
        draft.set_state_titles(name, node.slots("statetitles"))
    if _is_continuous(node):
        draft.set_levels(name, node.items("levels"))
    for key in ("evidence", "likelihood", "value"):
        if key in node.fields:
            draft.ignore_finding(node.fields[key].line)


def _states(
    draft: Draft, node: Block, levels: list[str], count: int | None
) -> list[str]:
    """The states' names; or for each its title, its level, or its position."""
    if names := node.items("states"):
        return names
    titles = [title.strip() for title in node.slots("statetitles")]
    given = list(filter(None, titles))
    if len(set(given)) < len(given):
        draft.remark("state titles that repeat are not used as names", node.line)
        titles, given = [""] * len(titles), []
    defaults = levels or draft.numbered_states(count or len(titles), node.line)
    # A title such as "1" must not also name the untitled state in that position.
    taken = set(given)
    defaults = [f"#{i}" if d in taken else d for i, d in enumerate(defaults)]
    pairs = itertools.zip_longest(titles, defaults, fillvalue="")
    return [title or default for title, default in pairs if title or default]


def _table(draft: Draft, node: Block) -> Field | None:
    table = node.fields.get("probs") or node.fields.get("functable")
    if table and "equation" in node.fields and node.value("EqnDirty") == "TRUE":
        message = "an equation has changed since its table was built; the table is used"
        draft.remark(message, node.line)
    return table


def _node(draft: Draft, family: Family, node: Block) -> Node:
    table = _table(draft, node)
    if table is None:
        if "equation" in node.fields:
            raise draft.unsupported(family.name, "equation", node.line)
        return family.without_table("has neither `probs` nor `functable`")
    table = table._replace(text=_UNDEFINED.sub("@undef", table.text))
    text = table.flat.replace(",", " ")
    if "probs" not in node.fields or text.lstrip().startswith("#"):
        words = text.split()
        states = {w: _result(draft, family, node, w) for w in dict.fromkeys(words)}
        return family.from_results([states[word] for word in words], table.line)
    rows = _INNERMOST_LIST.findall(table.text)
    short_count = family.entry_count - family.row_count
    if len(rows) == family.row_count and len(text.split()) == short_count:
        return family.node([_completed(family, row, table.line) for row in rows])
    _refuse_partial_rows(family, text, table.line)
    return family.from_rows(text, table.line)


def _refuse_partial_rows(family: Family, text: str, first_line: int) -> None:
    """A row may be undefined as a whole, as long as it cannot be reached."""
    if "@" not in text:
        return
    words = list(re.finditer(r"\S+", text))
    for row in batched(words, len(family.states)):
        marks = [word for word in row if word[0].startswith("@")]
        if 0 < len(marks) < len(row):
            line = first_line + text.count("\n", 0, marks[0].start())
            raise family.error(f"is incomplete: it holds {marks[0][0]}", line)


def _result(draft: Draft, family: Family, node: Block, word: str) -> str:
    """A state that is given by its name, its position (`#0`) or a real value."""
    if word.startswith("#"):
        position = draft.whole_number(word[1:], "a state's position", node.line)
        return family.states[position] if position < len(family.states) else word
    levels = node.items("levels")
    if not all(map(_REAL.fullmatch, [word, *levels])):
        return word
    value, bounds = float(word), list(map(float, levels))
    if not _is_continuous(node):
        return dict(zip(bounds, family.states)).get(value, word)
    intervals = dict(zip(family.states, map(sorted, itertools.pairwise(bounds))))
    holding = [s for s, (low, high) in intervals.items() if low <= value <= high]
    # A bound belongs to an interval of that one point, or else to the one above it.
    return min(
        holding,
        key=lambda state: (-intervals[state][0], intervals[state][1]),
        default=word,
    )


def _completed(family: Family, row: str, line: int) -> list[str]:
    """Early files leave out the last entry of each row."""
    entries = row[1:-1].replace(",", " ").split()
    if entries and all(entry.startswith("@") for entry in entries):
        return [*entries, entries[0]]
    rest = decimal.Decimal(1)
    for entry in entries:
        try:
            number = to_entry(entry)
        except InputError:
            number = None
        if not isinstance(number, decimal.Decimal):
            raise family.error(f"holds {entry[:40]!r}, which is not a number", line)
        rest = EXACT_SUMS.subtract(rest, number)
    return [*entries, str(max(rest, 0))]

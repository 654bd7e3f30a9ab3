"""The syntax that Hugin and Netica share: `head { key = value; inner { ... } }`."""

import re
from typing import NamedTuple

from propagen.errors import InputError
from propagen.readers.names import BRACKETED
from propagen.readers.patterns import MULTILINE_STRING, OR_STOP
from propagen.readers.source import SourceText
from propagen.readers.syntax import Branch, Syntax, line_of, unquote

# A value is one token, however long. It may hold comparisons, such as `==`, and
# aGrUM's unquoted intervals, such as `[0;1.5[`. Hugin's `instance` has its own syntax.
_GRAMMAR = rf"""
start: (field | block)*
field: KEY [TEXT] ";"
block: [KEY] [TEXT] "{{" (field | block)* "}}" ";"?
KEY.2: /\w++\s*+=/
TEXT: /instance\s++\w++\s*+:[^{{]*+|(?:{MULTILINE_STRING}|\[[-+\w.]++;(?=\S)|[^;"{{}}=[]++|\[|(?<=[=!<>])=|=(?==){OR_STOP})++/
"""
_ITEM = re.compile(rf'{MULTILINE_STRING}|[^\s(),"]+')
_LABEL = re.compile(rf'{MULTILINE_STRING}|(?:{BRACKETED}|[^\s,"]{OR_STOP})++')
_SLOT = re.compile(rf'((?:{MULTILINE_STRING}|[^,"]{OR_STOP})*+),')


class Field(NamedTuple):
    text: str
    line: int

    @property
    def value(self) -> str:
        return unquote(self.text)

    @property
    def flat(self) -> str:
        """The text of a list with spaces for its parentheses."""
        return self.text.replace("(", " ").replace(")", " ")


class Block(NamedTuple):
    head: str
    line: int
    fields: dict[str, Field]
    blocks: list["Block"]

    @property
    def words(self) -> list[str]:
        """The head's words, with `|` as one, and without commas and parentheses."""
        return re.findall(rf"{MULTILINE_STRING}|\||[^\s(),|]+", self.head) or [""]

    def value(self, key: str, default: str = "") -> str:
        return self.fields[key].value if key in self.fields else default

    def text(self, key: str) -> str:
        """A string that is meant for people, in which `\\n` breaks the line."""
        return self.value(key).replace("\\n", "\n")

    def items(self, key: str) -> list[str]:
        """The items of a list, however it is nested. An absent list has none."""
        return list(map(unquote, _ITEM.findall(self.value(key))))

    def labels(self, key: str) -> list[str]:
        """The items of a flat list, which may be intervals without quotes."""
        return list(map(unquote, _LABEL.findall(self._inside(key))))

    def slots(self, key: str) -> list[str]:
        """The items of a flat list with commas, and "" for each that is left out."""
        inside = self._inside(key)
        slots = _SLOT.findall(f"{inside},") if inside.strip() else []
        return [unquote(item) for slot in slots for item in _ITEM.findall(slot) or [""]]

    def _inside(self, key: str) -> str:
        text = self.fields[key].text.strip() if key in self.fields else ""
        return text[1:-1] if text.startswith("(") and text.endswith(")") else text


class BlockSyntax:
    def __init__(self, title: str, comment: str, single_keys: set[str]) -> None:
        """A key of `single_keys` affects the network, so it must not be repeated."""
        self._syntax = Syntax(title, _GRAMMAR, comment, MULTILINE_STRING)
        self._single_keys = single_keys

    def parse(self, source: SourceText) -> Block:
        return self._block(source, "", 1, self._syntax.parse(source).children)

    def _block(
        self, source: SourceText, head: str, line: int, statements: list[Branch]
    ) -> Block:
        block = Block(head, line, {}, [])
        for statement in statements:
            key, text, *inner = statement.children
            start = line_of(text or key) if text or key else line
            if statement.data == "block":
                inner_head = f"{key or ''}{text or ''}".strip()
                block.blocks.append(self._block(source, inner_head, start, inner))
                continue
            name = key[:-1].strip()
            if name in block.fields and name in self._single_keys:
                raise InputError(f"`{name}` is given twice", source.place(start))
            block.fields[name] = Field(str(text or ""), start)
        return block

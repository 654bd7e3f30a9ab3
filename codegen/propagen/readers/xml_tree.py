"""XML as elements that know their lines. Nothing is fetched, and no entity expanded."""

import re
from dataclasses import dataclass, field
from typing import Any, NoReturn
from xml.parsers import expat

from propagen.errors import InputError, Place
from propagen.readers.refusals import check_extent
from propagen.readers.source import SourceText

_DECLARATION = re.compile(r"\s*+<\?xml\s[^>]*+>", re.IGNORECASE)
_OTHER_ENCODING = re.compile(
    r"""encoding\s*=\s*["'](?!utf|us-ascii|ascii|latin-?1\b|iso-8859-1\b|"""
    r"""windows-1252|cp1252)([^"']+)""",
    re.IGNORECASE,
)


@dataclass
class Element:
    """Tags and attributes' names are in lower case, without a namespace prefix."""

    tag: str
    attributes: dict[str, str]
    place: Place
    line: int
    children: list["Element"] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(self.pieces)

    @property
    def id(self) -> str:
        return self.attributes.get("id", "")

    def all(self, *tags: str) -> list["Element"]:
        return [child for child in self.children if child.tag in tags]

    def texts(self, *tags: str) -> list[str]:
        return [child.text.strip() for child in self.all(*tags)]

    def one(self, tag: str) -> "Element":
        found = self.all(tag)
        if len(found) != 1:
            cause = f"<{self.tag}> needs one <{tag}>, and has {len(found)}"
            raise InputError(cause, self.place)
        return found[0]

    def words(self, tag: str) -> list[str]:
        """The words of a child that may be absent."""
        return self.one(tag).text.split() if self.all(tag) else []


def parse_xml(source: SourceText) -> Element:
    return _TreeBuilder(source).parse(_without_declaration(source))


def _without_declaration(source: SourceText) -> str:
    """The text is decoded already, and JavaBayes's `<?XML ...?>` is not well-formed."""
    match = _DECLARATION.match(source.text)
    if match is None:
        return source.text
    declared = _OTHER_ENCODING.search(match[0])
    if declared and not source.encoding.startswith("utf"):
        cause = f"the encoding {declared[1]} is not supported; save the file as UTF-8"
        raise InputError(cause, source.place(1))
    return "\n" * match[0].count("\n") + source.text[match.end() :]


class _TreeBuilder:
    def __init__(self, source: SourceText) -> None:
        self._source = source
        self._open = [Element("", {}, source.place(1), 1)]
        self._count = 0
        parser = self._parser = expat.ParserCreate()
        parser.buffer_text = True
        # Otherwise a DTD's default would be copied into every element.
        parser.specified_attributes = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = lambda _: self._open.pop()
        parser.CharacterDataHandler = self._add_text
        parser.CommentHandler = lambda text: self._add_text("\n" * text.count("\n"))
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._refuse_entity

    def parse(self, text: str) -> Element:
        try:
            self._parser.Parse(text, True)
        except expat.ExpatError as error:
            cause = f"XML syntax error: {expat.ErrorString(error.code)}"
            raise InputError(cause, self._source.place(error.lineno)) from None
        return self._open[0].children[0]

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        line, depth = self._parser.CurrentLineNumber, len(self._open)
        self._count += 1
        check_extent(depth, self._count, self._source.file, line)
        element = Element(
            tag.rpartition(":")[2].lower(),
            {name.lower(): value for name, value in attributes.items()},
            self._source.place(line),
            line,
        )
        self._open[-1].children.append(element)
        self._open.append(element)

    def _add_text(self, text: str) -> None:
        self._open[-1].pieces.append(text)

    def _refuse_entity(self, name: str, *_: Any) -> NoReturn:
        cause = f"XML entities are not expanded; write out &{name}; in its place"
        raise InputError(cause, self._source.place(self._parser.CurrentLineNumber))

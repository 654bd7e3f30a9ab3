"""Parses a text format by its grammar, with located errors."""

import functools
import re
from typing import Any, Protocol

from lark import Lark, Token, UnexpectedCharacters, UnexpectedToken
from lark.lexer import PatternStr

from propagen.errors import InputError
from propagen.readers.refusals import check_extent
from propagen.readers.source import SourceText

_NESTING = {"(": 1, "{": 1, ")": -1, "}": -1}


class Branch(Protocol):
    """A rule of a grammar, with the tokens and branches that it matched."""

    data: str
    children: list[Any]


class Syntax:
    """A format's grammar. Space between its tokens is ignored.

    Comments are blanked before parsing, so that a whole row can be one token.
    """

    def __init__(self, title: str, grammar: str, comment: str, string: str) -> None:
        self._title = title
        self._grammar = f"{grammar}\nSPACE.9: /\\s+/\n%ignore SPACE\n"
        self._comment = re.compile(f"{string}|{comment}")

    def parse(self, source: SourceText) -> Branch:
        text = self._comment.sub(functools.partial(_blank, source), source.text)
        parser: Any = self._parser.parse_interactive(text)
        depth = 0
        token = None
        try:
            for count, token in enumerate(parser.iter_parse()):
                depth += _NESTING.get(token, 0) if len(token) == 1 else 0
                check_extent(depth, count, source.file, token.line)
            tree: Branch = parser.feed_eof(token)
        except (UnexpectedCharacters, UnexpectedToken) as error:
            raise self._syntax_error(source, text, error, parser.accepts()) from None
        return tree

    @functools.cached_property
    def _parser(self) -> Lark:
        return Lark(self._grammar, parser="lalr")

    def _syntax_error(
        self,
        source: SourceText,
        text: str,
        error: UnexpectedCharacters | UnexpectedToken,
        accepted: set[str],
    ) -> InputError:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            start, found = len(text.rstrip()), "the file ends early"
        else:
            start = error.pos_in_stream or 0
            excerpt = text[start : start + 40].split("\n")[0].strip()
            found = f"unexpected {excerpt!r}"
        expected = sorted(self._describe(name) for name in accepted - {"$END"})
        return InputError(
            f"{self._title} syntax error: {found}; expected {' or '.join(expected)}",
            source.place(text.count("\n", 0, start) + 1),
        )

    def _describe(self, terminal: str) -> str:
        pattern = self._parser.get_terminal(terminal).pattern
        if isinstance(pattern, PatternStr):
            return repr(pattern.value)
        return terminal.strip("_").lower().replace("_", " ")


def line_of(token: Token) -> int:
    return token.line or 1


def unquote(text: str | Token) -> str:
    """A name without its quotes and escapes."""
    name = text.strip()
    if len(name) > 1 and name[0] == name[-1] == '"':
        return re.sub(r'\\(["\\])|\\\n\s*', r"\1", name[1:-1])
    return name


def _blank(source: SourceText, match: re.Match[str]) -> str:
    if match[0].startswith('"'):
        return match[0]
    if match.lastgroup == "unclosed":
        line = source.line_at(match.start())
        raise InputError("this comment is never closed", source.place(line))
    return " " + "\n" * match[0].count("\n")

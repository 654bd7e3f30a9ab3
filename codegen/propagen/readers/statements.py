"""What BIF and DSC share: `type discrete [2] { a, b }` and `probability (B | A)`."""

from collections.abc import Sequence
from typing import NamedTuple

from lark import Token

from propagen.readers.draft import Draft
from propagen.readers.names import between_commas, split_at_bar
from propagen.readers.patterns import OR_STOP, STRING
from propagen.readers.syntax import Branch, line_of, unquote
from propagen.readers.tables import Family

# Terminals of both grammars. A name runs to the brace, and may hold spaces.
BLOCK_NAME = rf"{STRING}|[^\s{{}};][^\n{{}};]*+"
FAMILY = rf"\((?:{STRING}|[^{{}};)]|\)(?!\s*+\{{){OR_STOP})*+\)"


class DiscreteType(NamedTuple):
    # The number in the brackets, and the text in the braces. Each may be absent.
    size: int | None
    states: str
    line: int


def discrete_type(
    draft: Draft, head: Token, statements: Sequence[Token | Branch]
) -> DiscreteType:
    """The type of the variable that `head` names. Its other statements are tokens."""
    name = unquote(head)
    types = [item for item in statements if not isinstance(item, Token)]
    if len(types) != 1:
        raise draft.error(f"{name!r} needs exactly one `type` statement", head.line)
    kind, size, states = types[0].children
    if kind != "discrete":
        raise draft.unsupported(name, kind, kind.line)
    count = size and draft.whole_number(size, "the number of states", size.line)
    return DiscreteType(count, states or "", line_of(kind))


def family_in(draft: Draft, header: Token) -> Family:
    """`(B | A, C)`, or `(B A C)` as JavaBayes writes it."""
    before, after = split_at_bar(header[1:-1])
    names = listed_names(draft, before, header.line)
    if not names or (len(names) > 1 and after is not None):
        raise draft.error("a table is for exactly one variable", header.line)
    names += listed_names(draft, after or "", header.line)
    return draft.family(names[0], names[1:], header.line)


def listed_names(draft: Draft, text: str, line: int | None) -> list[str]:
    names = between_commas(text)
    if all(name in draft.states for name in names):
        return names
    return draft.names_in(text, line)

"""The statement `type discrete [2] { a, b }`, which BIF and DSC share."""

from collections.abc import Sequence
from typing import NamedTuple

from lark import Token

from propagen.readers.draft import Draft
from propagen.readers.syntax import Branch, line_of, unquote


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

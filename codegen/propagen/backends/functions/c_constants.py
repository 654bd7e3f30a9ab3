"""The constants of states in C. None depends on the order of the states."""

import re
from collections import Counter
from collections.abc import Sequence

from propagen.identifiers import identifier

_WORDS = {
    "<=": "le",
    "≤": "le",
    ">=": "ge",
    "≥": "ge",
    "!=": "ne",
    "≠": "ne",
    "<": "lt",
    ">": "gt",
    "=": "eq",
    "+": "plus",
    "-": "minus",
    "−": "minus",
}
_SIGN = re.compile(
    r"""
    [<>!]= | [<>=+≤≥≠−]
    | ^- | -$                       # A hyphen is a sign at either end,
    | (?<![^\W_]) - (?=[\d.])       # before a number, unless it joins that to a word,
    | (?<=\d[eE]) -                 # and in an exponent.
    """,
    re.VERBOSE,
)


def state_words(states: Sequence[str]) -> list[str]:
    """What each state's constant ends in. Two may still be the same."""
    bare = Counter(map(identifier, states))
    shared = [name for name, count in bare.items() if count > 1]

    def is_ambiguous(name: str) -> bool:
        # Such names once had numbers added, and so a caller may mean another state.
        return any(re.fullmatch(rf"{one}(_\d+)*", name) for one in shared)

    found = []
    for state in states:
        spelt = _SIGN.sub(lambda sign: f" {_WORDS[sign[0]]} ", state)
        word = identifier(spelt)
        if is_ambiguous(identifier(state)) or is_ambiguous(word):
            escaped = re.sub(r"[^\0-\x7f]", lambda c: f" u{ord(c[0]):04x} ", spelt)
            word = "_".join(re.findall("[A-Za-z0-9_]+", escaped)) or word
            word = f"eq_{word}" if is_ambiguous(word) else word
        found.append(word)
    return found

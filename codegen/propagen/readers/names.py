"""Lists of names and labels that writers leave unquoted, spaces and commas and all."""

import re
from collections.abc import Iterator

from propagen.readers.patterns import OR_STOP, STRING
from propagen.readers.syntax import unquote

# `(0, 40]`, `[0,40)` or `]0, 40[`: the comma between the brackets separates nothing.
_BOUND = r"\s*+[^,()\[\]]++"
BRACKETED = rf"[(\[\]]{_BOUND}(?:,{_BOUND}{OR_STOP})++[)\]\[]"

_WORD = re.compile(rf"{STRING}|[^,\s]+")
_BEFORE_BAR = re.compile(rf"(?:{STRING}|[^|]{OR_STOP})*+")
_BETWEEN_COMMAS = re.compile(rf"{STRING}|[^,\s][^,]*")
_LABEL_PATTERNS = (
    re.compile(rf"{STRING}|(?=\S)(?:{BRACKETED}|[^,]{OR_STOP})++"),
    # `1,000 or more, under 1,000`
    re.compile(rf"{STRING}|(?=[^,\s])(?:{BRACKETED}|[^,]|,(?=\S){OR_STOP})++"),
    _BETWEEN_COMMAS,
)
_SPACED_LABEL = re.compile(rf"{STRING}|(?:{BRACKETED}|[^,\s]{OR_STOP})++")


def split_labels(text: str, count: int | None) -> tuple[str, ...]:
    """Commas are optional, and labels may hold commas or spaces: the count tells."""
    usual = _LABEL_PATTERNS[0].findall(text)
    if len(usual) == 1 and count != 1:
        usual = _SPACED_LABEL.findall(text)
    if count is not None and len(usual) != count:
        others = (pattern.findall(text) for pattern in _LABEL_PATTERNS[1:])
        usual = next((pieces for pieces in others if len(pieces) == count), usual)
    return tuple(map(unquote, usual))


def between_commas(text: str) -> list[str]:
    return list(map(unquote, _BETWEEN_COMMAS.findall(text)))


def split_at_bar(text: str) -> tuple[str, str | None]:
    """The two sides of `B | A, C`. With no bar there is no second."""
    before: str = _BEFORE_BAR.findall(text)[0]
    return before, text[len(before) + 1 :] if before != text else None


class NameSplitter:
    """Splits a list such as `Age group Risk` into the names that a file declares."""

    def __init__(self) -> None:
        self._names: set[str] = set()
        self._word_counts = {1}

    def add(self, name: str) -> None:
        self._names.add(name)
        self._word_counts.add(len(_WORD.findall(name)) or 1)

    def splits(self, text: str) -> Iterator[list[str]]:
        """Every way to read the whole text as declared names."""
        words = list(_WORD.finditer(text))
        # From each word, the names after which the rest of the text can be read too.
        steps: dict[int, list[tuple[str, int]]] = {len(words): []}
        for start in reversed(range(len(words))):
            for name, end in self._names_from(text, words, start):
                if end in steps:
                    steps.setdefault(start, []).append((name, end))
        pending: list[tuple[list[str], int]] = [([], 0)] if 0 in steps else []
        while pending:
            names, start = pending.pop()
            if start == len(words):
                yield names
            pending += [([*names, name], end) for name, end in steps[start]]

    def nearest_split(self, text: str) -> list[str]:
        """For a message: the declared names that show, and the other words."""
        words = list(_WORD.finditer(text))
        names, start = [], 0
        while start < len(words):
            word = (unquote(words[start][0]), start + 1)
            found = self._names_from(text, words, start)
            name, start = max(found, key=lambda step: step[1], default=word)
            names.append(name)
        return names

    def _names_from(
        self, text: str, words: list[re.Match[str]], start: int
    ) -> Iterator[tuple[str, int]]:
        for end in sorted(start + count for count in self._word_counts):
            if end <= len(words):
                span = text[words[start].start() : words[end - 1].end()]
                name = span if span in self._names else unquote(span)
                if name in self._names:
                    yield name, end

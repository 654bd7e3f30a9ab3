"""Breaking long lines, as Black does. Black is slow, so it sees only those."""

import re
from collections.abc import Iterable, Sequence

from propagen.backends.sections import LINE_LENGTH

_INDENT = "    "
# Stands between two pieces of code, so that Black can take many at once.
_DIVIDER = f"{_INDENT}# next\n"
# Black takes longer for each line of a longer text.
_LINES_AT_ONCE = 50
_DICT = "_ = {\n", "}\n"
_LETTER = re.compile(r"\w", re.ASCII)


class Wrapper:
    """Indents code by one level. Code that nobody will read need not be `enabled`."""

    def __init__(self, enabled: bool) -> None:
        self._enabled = enabled

    def statements(self, statements: Sequence[str]) -> list[str]:
        """Plain calls."""
        return self._by_shape(statements, "if True:\n", "")

    def items(self, items: Iterable[str]) -> list[str]:
        """Those of a dict, each with its comma."""
        return self._wrapped(items, *_DICT)

    def plain_items(self, items: Sequence[str]) -> list[str]:
        """As `items`, but quicker. They hold only strings and whole numbers."""
        return self._by_shape(items, *_DICT)

    def code(self, lines: list[str]) -> str:
        """Whole statements at the top level, which are not indented."""
        text = "\n".join(lines)
        is_long = max(map(len, lines)) > LINE_LENGTH
        return _black(text + "\n").rstrip() if is_long and self._enabled else text

    def _by_shape(self, pieces: Sequence[str], opening: str, closing: str) -> list[str]:
        """Pieces of one shape break alike, so Black sees only one of them."""
        if not self._enabled:
            return [_INDENT + piece for piece in pieces]
        shapes = [_LETTER.sub("z", piece) for piece in pieces]
        distinct = list(dict.fromkeys(shapes))
        wrapped = dict(zip(distinct, self._wrapped(distinct, opening, closing)))
        return [_filled(wrapped[shape], piece) for shape, piece in zip(shapes, pieces)]

    def _wrapped(self, pieces: Iterable[str], opening: str, closing: str) -> list[str]:
        lines = [_INDENT + piece for piece in pieces]
        if not self._enabled:
            return lines
        long = [at for at, line in enumerate(lines) if len(line) > LINE_LENGTH]
        for start in range(0, len(long), _LINES_AT_ONCE):
            places = long[start : start + _LINES_AT_ONCE]
            source = _DIVIDER.join(lines[at] + "\n" for at in places)
            inside = _black(opening + source + closing)
            inside = inside.removeprefix(opening).removesuffix(closing)
            for at, text in zip(places, inside.split("\n" + _DIVIDER), strict=True):
                lines[at] = text.strip("\n")
        return lines


def _filled(shape: str, piece: str) -> str:
    """A shape with the piece's own letters and digits in their places."""
    if "\n" not in shape:
        return _INDENT + piece
    letters = iter(_LETTER.findall(piece))
    return re.sub("z", lambda _: next(letters), shape)


def _black(source: str) -> str:
    import black
    from black.mode import TargetVersion

    mode = black.Mode({TargetVersion.PY310}, LINE_LENGTH, string_normalization=False)
    return black.format_str(source, mode=mode)

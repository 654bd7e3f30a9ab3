"""Names and numbers as a reader sees them."""

import re
import unicodedata
from collections.abc import Mapping

from propagen.text.names import printable
from propagen.text.numbers import number_text, rounded_toward

DIGITS = 3
# A smaller complement is shown as such, since nobody counts more nines than this.
_FEWEST_NINES = 1e-4
# Pixels that a character takes in 13-pixel Arial, or a little more.
_NARROW, _PLAIN, _CAPITAL, _WIDE = 4.2, 7.3, 9.3, 13


def probability_text(probability: float, complement: float | None = None) -> str:
    """The complement, where it is known, has digits that a float near 1 has lost."""
    rest = 1 - probability if complement is None else complement
    if 0 < rest < _FEWEST_NINES:
        return f"1 − {short_number(rest)}"
    return short_number(probability)


def row_texts(row: Mapping[str, float]) -> dict[str, str]:
    """The text of each state's probability."""
    rest = sum(sorted(row.values())[:-1])
    return {s: probability_text(p, rest if p > 0.5 else None) for s, p in row.items()}


def bound_text(end: float, rounding: str) -> str:
    """Rounded in one direction, such as `decimal.ROUND_FLOOR`."""
    # Near 1, a report shows one digit fewer of the complement.
    number = rounded_toward(end, DIGITS - 1 if 0.9 < end < 1 else DIGITS, rounding)
    return probability_text(float(number), float(1 - number))


def short_number(number: float, digits: int = DIGITS) -> str:
    if 10**digits <= abs(number) < 1e9:
        return f"{number:.0f}"
    return number_text(number, digits).replace("e-0", "e-")


def text_width(text: str) -> float:
    return sum(map(_character_width, printable(text)))


def wrapped(text: str, width: float) -> list[str]:
    """Lines that break after a space or, in a word that is too long, anywhere."""
    lines, used = [""], 0.0
    for word in re.findall("[^ ]+ *| +", printable(text)):
        is_too_long = text_width(word.rstrip()) > width
        for piece in list(word) if is_too_long else [word]:
            if used and used + text_width(piece.rstrip()) > width:
                lines.append("")
                used = 0
            lines[-1] += piece
            used += text_width(piece)
    return lines


def _character_width(character: str) -> float:
    if character in "ijlftr.,:;'|! ()[]-I":
        return _NARROW
    if character in "mwMW@%" or unicodedata.east_asian_width(character) in "WF":
        return _WIDE
    return _CAPITAL if character.isupper() else _PLAIN

"""A formula's text, which is in Python's syntax, cut into lines, terms and signs."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from propagen.formulas.rounding import FormulaText

_TOKEN = re.compile(
    r"(?P<number>[0-9][0-9.]*(?:e[+-][0-9]+)?)|(?P<name>[^-+*/() ]+)|\*\*|."
)
_BETWEEN_TERMS = " [+-] "
_BETWEEN_FACTORS = r"(?<!\*)\*(?!\*)"


class Glyph(NamedTuple):
    """A unit of typesetting. An exponent lies between a `raise` and a `lower`."""

    kind: Literal["number", "name", "function", "times", "raise", "lower", "sign"]
    text: str


def glyphs(expression: str) -> Iterator[Glyph]:
    # For each exponent that is open, the depth of brackets at which it ends.
    exponents: list[int] = []
    depth = 0
    for token in _TOKEN.finditer(expression):
        text = token[0]
        depth += (text == "(") - (text == ")")
        if text == "**":
            exponents.append(depth)
            yield Glyph("raise", "")
            continue
        if token["name"] and expression.startswith("(", token.end()):
            yield Glyph("function", text)
            continue
        if token["name"]:
            yield Glyph("name", text)
        elif token["number"]:
            yield Glyph("number", text)
        else:
            yield Glyph("times" if text == "*" else "sign", text)
        if exponents and exponents[-1] == depth:
            exponents.pop()
            yield Glyph("lower", "")


def terms(expression: str) -> list[str]:
    """Each with its sign."""
    return [term.strip() for term in _pieces(expression, _BETWEEN_TERMS)]


def broken(expression: str, width: int) -> list[str]:
    """Lines that break before a sign or, in a term that is too long, before a factor."""
    lines: list[str] = []
    for term in _pieces(expression, _BETWEEN_TERMS):
        pieces = _pieces(term, _BETWEEN_FACTORS) if _width(term) > width else [term]
        for piece in pieces:
            if lines and _width(lines[-1] + piece) <= width:
                lines[-1] += piece
            else:
                lines.append(piece)
    return [line.strip() for line in lines]


def text_lines(formula: FormulaText, width: int) -> list[str]:
    """A long formula has brackets, so that no line of it passes for the whole."""
    if _width(str(formula)) <= width:
        return [str(formula)]
    lines = _bracketed("≈ " if formula.rounded else "", formula.numerator, width)
    if formula.denominator != "1":
        lines += _bracketed("/ ", formula.denominator, width)
    return lines


def _bracketed(mark: str, expression: str, width: int) -> list[str]:
    first, *others = broken(expression, width)
    indent = " " * (len(mark) + 1)
    lines = [f"{mark}({first}", *(indent + line for line in others)]
    lines[-1] += ")"
    return lines


def _pieces(expression: str, mark: str) -> list[str]:
    """Cut before each mark that is outside brackets."""
    cuts, depth = [0], 0
    for found in re.finditer(f"[()]|{mark}", expression):
        depth += (found[0] == "(") - (found[0] == ")")
        if not depth and found[0] != ")":
            cuts.append(found.start())
    return [expression[start:end] for start, end in zip(cuts, [*cuts[1:], None])]


def _width(piece: str) -> int:
    """Typeset products and powers need no room for their signs."""
    return len(piece) - piece.count("*")

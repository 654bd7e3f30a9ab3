"""Results as LaTeX."""

import re
from collections.abc import Mapping

from propagen.formulas.rounding import FormulaText
from propagen.text.names import printable

# About as many characters as fit beside a left-hand side, on a page of the usual width.
LINE_WIDTH = 50

_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)
_TOKEN = re.compile(
    r"(?P<number>[0-9][0-9.]*(?:e[+-][0-9]+)?)|(?P<name>[^-+*/() ]+)|\*\*|."
)
_NEW_LINE = " \\\\\n&\\quad "


def latex_findings(findings: Mapping[str, str]) -> str:
    return ", ".join(f"{_text(name)} = {_text(s)}" for name, s in findings.items())


def latex_number(text: str) -> str:
    return re.sub(r"e([+-]\d+)", lambda e: rf" \cdot 10^{{{int(e[1])}}}", text)


def latex_formula(formula: FormulaText) -> str:
    """For `align*`. A long formula takes several lines, and so cannot be a fraction."""
    top, bottom = _lines(formula.numerator), _lines(formula.denominator)
    if formula.denominator == "1":
        return _NEW_LINE.join(top)
    if len(top) == len(bottom) == 1:
        return rf"\frac{{{top[0]}}}{{{bottom[0]}}}"
    above, below = (rf"\bigl({_NEW_LINE.join(part)}\bigr)" for part in (top, bottom))
    return rf"{above}{_NEW_LINE}\big/ {below}"


def _lines(expression: str) -> list[str]:
    """Python's syntax as LaTeX, broken before a sign or, in a long term, a factor."""
    lines: list[str] = []
    width = 0
    for term in _pieces(expression, " [+-] "):
        for piece in _pieces(term, r"(?<!\*)\*(?!\*)") if _too_wide(term) else [term]:
            if not lines or width + _width(piece) > LINE_WIDTH:
                lines.append("")
                width = 0
            lines[-1] += piece
            width += _width(piece)
    return [_translated(line.strip()) for line in lines]


def _pieces(expression: str, mark: str) -> list[str]:
    """Cut before each mark that is outside brackets."""
    cuts, depth = [0], 0
    for found in re.finditer(f"[()]|{mark}", expression):
        depth += (found[0] == "(") - (found[0] == ")")
        if not depth and found[0] != ")":
            cuts.append(found.start())
    return [expression[start:end] for start, end in zip(cuts, [*cuts[1:], None])]


def _width(piece: str) -> int:
    return len(piece) - piece.count("*")


def _too_wide(piece: str) -> bool:
    return _width(piece) > LINE_WIDTH


def _translated(expression: str) -> str:
    tokens = list(_TOKEN.finditer(expression))
    parts: list[str] = []
    # For each exponent that is open, the depth of brackets at which it ends.
    exponents: list[int] = []
    depth = 0
    for token, following in zip(tokens, [*(t[0] for t in tokens[1:]), ""]):
        depth += (token[0] == "(") - (token[0] == ")")
        is_function = bool(token["name"]) and following == "("
        if token[0] == "**":
            exponents.append(depth)
            parts.append("^{")
            continue
        if token[0] == "*":
            # A product needs its sign before a number, and at the start of a line.
            parts.append(r" \cdot " if following[0].isdigit() or not parts else " ")
        elif is_function:
            parts.append(f"\\{token[0]}")
        elif token["name"]:
            parts.append(_symbol(token[0]))
        else:
            parts.append(latex_number(token[0]))
        if exponents and exponents[-1] == depth and not is_function:
            exponents.pop()
            parts.append("}")
    return "".join(parts).strip()


def _symbol(name: str) -> str:
    from sympy.printing.latex import greek_letters_set, translate

    name = "lambda" if name == "lambda_" else name
    stem = name.rstrip("0123456789")
    if stem in greek_letters_set or (len(stem) == 1 and stem != "_"):
        index = name.removeprefix(stem)
        return str(translate(stem)) + (f"_{{{index}}}" if index else "")
    return rf"\mathit{{{name.translate(_ESCAPES)}}}"


def _text(label: str) -> str:
    return rf"\text{{{printable(label).translate(_ESCAPES)}}}"

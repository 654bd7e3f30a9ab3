"""Results as LaTeX."""

import re
from collections.abc import Mapping

from propagen.formulas.layout import broken, glyphs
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
    return [_translated(line) for line in broken(expression, LINE_WIDTH)]


def _translated(expression: str) -> str:
    parts: list[str] = []
    found = list(glyphs(expression))
    for at, (kind, text) in enumerate(found):
        match kind:
            case "number":
                parts.append(latex_number(text))
            case "name":
                parts.append(_symbol(text))
            case "function":
                parts.append(f"\\{text}")
            case "times":
                # A product needs its sign before a number, and at the start of a line.
                needs_sign = at == 0 or found[at + 1].kind == "number"
                parts.append(r" \cdot " if needs_sign else " ")
            case "raise":
                parts.append("^{")
            case "lower":
                parts.append("}")
            case "sign":
                parts.append(text)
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

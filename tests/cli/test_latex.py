"""Formulas in LaTeX."""

import pytest

from propagen.cli.latex import latex_formula
from propagen.formulas.rounding import FormulaText


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("p0", "p_{0}"),
        ("beta", r"\beta"),
        ("lambda_", r"\lambda"),
        ("h__7_5_High", r"\mathit{h\_\_7\_5\_High}"),
        ("local", r"\mathit{local}"),
        ("1e-07*p**12*(1 - q)**2", r"1 \cdot 10^{-7} p^{12} (1 - q)^{2}"),
        ("(1 - exp(-p*2))**(t/3) + 1", r"(1 - \exp(-p \cdot 2))^{(t/3)} + 1"),
    ],
)
def test_names_are_not_read_as_markup(text, expected):
    assert latex_formula(FormulaText(text)) == expected


def test_a_long_formula_breaks_across_lines():
    top = " + ".join(f"0.123456*p{k}*(1 - q)" for k in range(12))
    bottom = "*".join(f"(1 - p{k})**2" for k in range(12))
    lines = latex_formula(FormulaText(top, bottom)).split(" \\\\\n&\\quad ")
    assert len(lines) > 6 and max(map(len, lines)) < 100
    assert all(line.count("{") == line.count("}") for line in lines)
    whole = " ".join(lines)
    assert whole.count(r"\big/") == 1
    assert all(whole.count(f"p_{{{k}}}") == 2 for k in range(12))

"""`query` on gates, derived parameters, decisions and keywords."""

import json
import math
import re
from pathlib import Path

import pytest
import sympy

PLANT = """
parameter lam { value 1e-7; }
parameter t { value 8760; }
parameter q { formula 1 - exp(-lam*t); }
parameter share { value 0.5; }
variable A { type discrete [2] { f, ok }; }
variable B { type discrete [2] { f, ok }; }
variable Top { type discrete [2] { f, ok }; }
variable Act { type discrete [2] { go, stay }; }
variable Wet { type discrete [2] { f, ok }; }
probability (A) { table q, 1 - q; }
probability (B) { table q, 1 - q; }
gate Top { noisy-or; (A, f) 0.123456789123; (B, f) share; leak 0.000000987654321; }
decision Act { }
probability (Wet | Act) { (go) share, 1 - share; (stay) 0.1, 0.9; }
"""


@pytest.fixture
def printed(cli):
    Path("plant.bif").write_text(PLANT)

    def probabilities(line):
        rows = cli(f"query plant.bif {line}").stdout.splitlines()[1:3]
        return [row.split(maxsplit=2)[2] for row in rows]

    return probabilities


def top_fails(lam, t, share):
    q = -math.expm1(-lam * t)
    return 1 - (1 - 0.123456789123 * q) * (1 - share * q) * (1 - 0.000000987654321)


def test_exact_formulas_have_definitions_written_out(cli, printed):
    assert printed("-t A --exact") == ["1 - exp(-lam*t)", "exp(-lam*t)"]
    assert printed("-t A --exact --set t=10")[1] == "exp(-lam*10)"
    assert printed("-t A --set t=0 --set lam=1") == ["0", "1"]
    assert r"&= 1 - \exp(" in cli("query plant.bif -t A --format latex").stdout
    assert "derived" in cli("query plant.bif --set q=0.1", status=2).stderr


@pytest.mark.parametrize("flags", ["", "--exact", "--order 3", "--defaults --exact"])
def test_a_gate_over_derived_parameters(cli, printed, flags):
    text = cli(f"query plant.bif -t Top {flags}").stdout
    formula = text.split(" f ")[1].split("Top")[0].strip()
    assert formula.startswith("≈ ") == (not flags)
    point = {"lam": 1e-7, "t": 8760, "share": 0.5}
    definitions = dict(re.findall(r"(\w+) = (.*)", text))
    value = sympy.sympify(formula.removeprefix("≈ "))
    value = value.subs(definitions).evalf(30, subs=point)
    assert float(value) == pytest.approx(
        top_fails(**point), rel=1e-8 if flags else 1e-5
    )


def test_numbers_keep_their_digits_at_tiny_rates(cli, printed):
    line = "query plant.bif -t A --defaults --set lam=1e-20 --format json"
    assert json.loads(cli(line).stdout)["A"]["f"] == pytest.approx(8.76e-17, abs=0)


def test_leading_terms_need_their_decisions(cli, printed):
    assert "Act" in cli("query plant.bif -t Wet --order 1", status=2).stderr
    assert printed("-t Wet -e Act=go --order 1") == ["share", "1 - share"]


def test_numbers_and_formulas_need_their_decisions(cli, printed):
    assert "Act" in cli("query plant.bif -t Wet", status=2).stderr
    assert "Act" in cli("query plant.bif -t Wet --defaults", status=2).stderr
    assert printed("-t Wet -e Act=stay --defaults") == ["0.1", "0.9"]


@pytest.mark.parametrize("flags", ["", "--exact", "--order 4", "--set lambda_=1/3"])
def test_keywords_are_respelt(cli, flags):
    Path("words.bif").write_text(
        "parameter lambda { } parameter None { } parameter if { }"
        "parameter q { formula if/2; }"
        "variable A { type discrete [2] { t, f }; }"
        "variable B { type discrete [2] { t, f }; }"
        "probability (A) { table lambda, 1 - lambda; }"
        "probability (B | A) { (t) None*q, 1 - None*q;"
        "  (f) 0.123456789123456789, 0.876543210876543211; }"
    )
    table = cli(f"query words.bif -t B {flags}").stdout
    text = table.split(" t ")[1].split("\nB ")[0].strip().removeprefix("≈ ")
    text = " ".join(text.split())
    value = eval(text, {"lambda_": 1 / 3, "None_": 0.5, "if_": 0.4, "q": 0.2})
    assert value == pytest.approx(0.1 / 3 + 0.123456789 * 2 / 3, rel=1e-5)

"""Formulas in the model's own names, and laid out to be read."""

import json
import math
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from builders import ROOT, example

import propagen
from propagen.formulas.layout import text_lines
from propagen.formulas.rounding import FormulaText

COOLANT = f"query {ROOT / 'examples' / 'coolant.bif'} -t Cooling"


def test_derived_parameters_are_defined_once_beneath(cli):
    text = cli(COOLANT).stdout
    table, definitions = text.split("\nwhere\n")
    assert definitions.splitlines() == [
        "  q_common = 1 - exp(-beta*pump_rate*hours)",
        "  q_pump = 1 - exp(-(1 - beta)*pump_rate*hours)",
        "  q_valve = 1 - exp(-valve_rate*hours)",
    ]
    assert "exp" not in table and max(map(len, text.splitlines())) <= 100

    point = {"beta": 0.1, "pump_rate": 1e-4, "valve_rate": 3e-5, "hours": 2000}
    names = {"exp": math.exp, **point}
    for name, definition in re.findall(r"(\w+) = (.*)", definitions):
        names[name] = eval(definition, names)
    lost = table.split("≈")[1].split("Cooling")[0].strip()
    expected = propagen.load(example("coolant")).marginals(parameters=point)
    assert eval(lost, names) == pytest.approx(expected["Cooling"]["lost"], rel=1e-5)


def test_latex_has_the_same_definitions(cli):
    text = cli(f"{COOLANT} --format latex").stdout
    assert text.count(r"\exp") == 3
    assert r"\text{where } \mathit{q\_common} &= 1 - \exp(-\beta " in text


def test_json_and_exact_formulas_stand_alone(cli):
    found = json.loads(cli(f"{COOLANT} --format json").stdout)["Cooling"]
    _, *rows = cli(f"{COOLANT} --exact").stdout.splitlines()
    assert [row.split(maxsplit=2)[2] for row in rows] == list(found.values())
    assert "q_" not in found["lost"]


def test_definitions_lead_on_to_others_and_to_values(cli):
    Path("nested.bif").write_text(
        "parameter lambda { value 1e-7; } parameter t { value 10; }"
        "parameter load { formula lambda*t; } parameter unused { formula t/100; }"
        "parameter q { formula 1 - exp(-load); }"
        "variable A { type discrete [2] { t, f }; }"
        "probability (A) { table q, 1 - q; }"
    )
    text = cli("query nested.bif --set t=0.25").stdout
    assert text.split("where\n")[1].splitlines() == [
        "  q = 1 - exp(-load)",
        "  load = lambda_*t",
        "  t = 0.25",
    ]


def test_no_line_of_a_long_formula_passes_for_the_whole():
    formula = FormulaText("a*b + b*c + c*d", "a + d", rounded=True)
    assert text_lines(formula, 80) == ["≈ (a*b + b*c + c*d)/(a + d)"]
    assert text_lines(formula, 8) == ["≈ (a*b + b*c", "   + c*d)", "/ (a + d)"]


def test_a_terminal_gets_short_lines_and_a_script_whole_ones(cli):
    pty = pytest.importorskip("pty")
    line = (
        f"query {ROOT / 'examples' / 'pump.bif'} -t Bearing -e Temperature=hot,Flow=low"
    )
    piped = cli(line).stdout.splitlines()
    assert len(piped) == 3 and max(map(len, piped)) > 100

    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "propagen", *line.split()]
    subprocess.run(command, stdout=terminal, check=True)
    shown = os.read(screen, 10_000).decode().splitlines()
    os.close(screen)
    os.close(terminal)
    assert len(shown) > 3 and max(map(len, shown)) <= 100

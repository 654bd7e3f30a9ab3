"""Tables 2 and 3 of Castillo, Gutierrez and Hadi."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import sympy
from builders import ROOT, example
from paper import TABLE_2, TABLE_3

import propagen


def same(formula, text):
    return (
        sympy.cancel(sympy.sympify(formula) - sympy.sympify(text, rational=True)) == 0
    )


@pytest.mark.parametrize(
    ("evidence", "table"), [({}, TABLE_2), ({"D": "0", "E": "0"}, TABLE_3)]
)
def test_tables(backend, evidence, table):
    formulas = propagen.load(example("castillo"), backend).symbolic_marginals(evidence)
    for name, text in table.items():
        assert same(formulas[name]["0"], text)
        assert same(str(formulas[name]["1"]), f"1 - ({text})")
        assert set(formulas[name]["0"].parameters) == {
            str(symbol) for symbol in sympy.sympify(text).free_symbols
        }


def test_evidence_probability(backend):
    bn = propagen.load(example("castillo"), backend)
    evidence = {"D": "0", "E": "0"}
    assert same(bn.symbolic_evidence_probability(evidence), "p1*(9 + p0)/25")
    point = {"p0": 0.2, "p1": 0.5}
    assert bn.evidence_probability(evidence, parameters=point) == pytest.approx(0.184)


def interpreter(version):
    if version == "{}.{}".format(*sys.version_info):
        return sys.executable
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    found = [*pyenv.glob(f"versions/{version}.*/bin/python")]
    for path in filter(None, [*found, shutil.which(f"python{version}")]):
        if (
            subprocess.run([path, "-V"], capture_output=True, check=False).returncode
            == 0
        ):
            return path
    return pytest.skip(f"Python {version} is not installed")


@pytest.mark.parametrize("version", ["3.10", "3.11", "3.12", "3.13"])
def test_committed_module_needs_only_the_standard_library(version):
    script = f"""
import sys
sys.path.insert(0, {str(ROOT / "generated")!r})
import castillo
for evidence in ({{}}, {{"D": "0", "E": "0"}}):
    for formulas in castillo.symbolic_marginals(evidence).values():
        print(formulas["0"])
print(round(castillo.marginals(parameters={{"p0": 1, "p1": 1}})["H"]["0"], 12))
"""
    command = [interpreter(version), "-I", "-S", "-B", "-c", script]
    lines = subprocess.check_output(command, text=True).splitlines()
    expected = [*TABLE_2.values(), *TABLE_3.values(), "0.3596"]
    for line, text in zip(lines, expected, strict=True):
        assert same(sympy.sympify(line, rational=True), text)


def test_plan_has_the_cliques_of_figure_1():
    from propagen.planner.planning import make_plan

    plan = make_plan(example("castillo"))
    cliques = {"".join(clique.variables) for clique in plan.cliques}
    assert cliques == {"AB", "BCE", "CEF", "CDF", "EFH", "EG"}
    assert len(plan.messages) == 10


def test_alarm_query_as_a_formula(backend, public_data):
    network = (
        propagen.read(public_data / "networks/alarm.bif.gz")
        .with_parameter("p", "P(LVFAILURE=TRUE)")
        .with_parameter("q", "P(HISTORY=TRUE | LVFAILURE=FALSE)")
        .with_parameter("r", "P(HYPOVOLEMIA=TRUE)")
    )
    bn = propagen.load(network, backend)
    evidence = {"CVP": "HIGH", "BP": "LOW", "HISTORY": True}
    formula = bn.symbolic_marginals(evidence)["LVFAILURE"]["TRUE"]
    assert formula.parameters == ("p", "q", "r")
    assert formula(p=0.05, q=0.01, r=0.2) == pytest.approx(0.41716494, abs=1e-8)
    assert formula(p=0.05, q=0.00079528, r=0.2) == pytest.approx(0.9, abs=1e-6)
    number = bn.marginals(evidence)["LVFAILURE"]["TRUE"]
    assert number == pytest.approx(0.41716494, abs=1e-8)

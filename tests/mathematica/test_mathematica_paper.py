"""The committed package gives the paper's results."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
import sympy
from builders import ROOT, example
from paper import SECTION_7, TABLE_2, TABLE_3
from wolfram import assert_same, evaluate, run, source_of

import propagen

PACKAGE = ROOT / "generated" / "castillo.wl"
EVIDENCE = {"D": "0", "E": "0"}


def exact(text):
    return sympy.sympify(text, rational=True)


@pytest.fixture(scope="module")
def castillo():
    run(f"Get[{source_of(str(PACKAGE))}]")


def test_the_committed_package_is_current():
    network = example("castillo")
    text = propagen.generate(network, "mathematica", name="castillo")
    assert PACKAGE.read_text(encoding="ascii") == text


@pytest.mark.parametrize("evidence, table", [({}, TABLE_2), (EVIDENCE, TABLE_3)])
def test_tables_2_and_3(castillo, evidence, table):
    marginals = run(f"Castillo`Marginals[{source_of(evidence)}]")
    assert list(marginals) == list(table)
    for name, formula in table.items():
        assert_same(marginals[name]["0"], exact(formula))
        assert_same(marginals[name]["1"], 1 - exact(formula))


def test_random_evidence_of_section_7(castillo):
    lottery = '{{"F" -> "0"} -> a, {"F" -> "1"} -> 1 - a}'
    assert_same(
        run(f'Castillo`RandomEvidenceMarginal["C", "0", {lottery}]'),
        exact(SECTION_7),
    )


def test_bounds_skip_the_vertices_where_the_evidence_is_impossible(castillo):
    found = run(f'Castillo`MarginalBounds["H", "0", {source_of(EVIDENCE)}]')
    assert found == exact(["53/150", "0.3536"])


def test_bounds_of_section_8_from_the_command_line(tmp_path):
    (tmp_path / "castillo.wl").write_bytes(PACKAGE.read_bytes())
    script = 'Get["castillo.wl"]\nPrint[InputForm[MarginalBounds["H", "0", {}]]]\n'
    (tmp_path / "ask.wl").write_text(script)
    mathics = Path(sys.executable).with_name("mathics3")
    done = subprocess.run(
        [mathics, "-q", "--no-readline", "--colors", "None", "-f", "ask.wl"],
        cwd=tmp_path,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=True,
    )
    low, high = exact(["0.3596", "0.372"])
    assert done.stdout.strip() == f"{{{low}, {high}}}"


def test_the_manuals_examples():
    """In a block, a comment holds the value of the line before it."""
    page = (ROOT / "docs/guides/mathematica.md").read_text(encoding="utf-8")
    text = "".join(
        re.findall(r"^```wolfram\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    )
    examples = re.findall(r"^(\w.*)\n(?:\(\* (.*) \*\)\n)?", text, re.MULTILINE)
    assert examples
    run(
        f'SetDirectory[{source_of(str(ROOT))}]; $ContextPath = {{"System`", "Global`"}}'
    )
    for source, expected in examples:
        _, messages = evaluate(f"Global`shown = ({source})")
        if expected.endswith("$Failed"):
            ((_, message),) = messages
            assert (f"{message} $Failed", run("shown").name) == (expected, "$Failed")
        else:
            assert messages == []
            assert run(f"shown === ({expected or 'Null'})").name == "True", source

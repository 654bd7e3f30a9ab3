import json
import re
from pathlib import Path

import pytest
from enumeration import enumerate_marginals
from markdown_it import MarkdownIt

import propagen
from propagen.tasks.diff.data import diff as compare


@pytest.fixture
def diff(cli):
    return lambda line: json.loads(cli(f"diff {line} --format json").stdout)


@pytest.fixture
def new_asia(cli, edit):
    edit("asia.bif", "(yes) 0.1, 0.9;", "(yes) 0.2, 0.8;", copy="new.bif")


@pytest.mark.parametrize("evidence", [{}, {"xray": "yes"}])
def test_a_changed_row_and_how_far_answers_moved(diff, new_asia, evidence):
    flags = "".join(f" -e {name}={state}" for name, state in evidence.items())
    found = diff(f"asia.bif new.bif{flags}")
    assert found["rows"] == [
        {
            "variable": "lung",
            "given": {"smoke": "yes"},
            "old": {"yes": "0.1", "no": "0.9"},
            "new": {"yes": "0.2", "no": "0.8"},
        }
    ]
    old, new = (
        enumerate_marginals(propagen.read(file), evidence)[1]
        for file in ("asia.bif", "new.bif")
    )
    moved = {n for n in old if old[n] != new[n]}
    moves = found["marginals"]
    assert {move["variable"] for move in moves} == moved
    for move in moves:
        name, state = move["variable"], move["state"]
        assert move["change"] == pytest.approx(new[name][state] - old[name][state])
    assert bool(found["conditional"]) != bool(evidence)
    assert (
        diff(f"asia.bif new.bif{flags} --top 1")["marginals"] == found["marginals"][:1]
    )


def test_the_order_of_parents_and_states_is_no_change(cli, edit):
    edit("castillo.bif", "( E | B, C )", "( E | C, B )", copy="new.bif")
    edit("new.bif", "(0, 1) 0.3, 0.7;\n  (1, 0)", "(1, 0) 0.3, 0.7;\n  (0, 1)")
    states = "variable G {\n  type discrete [ 2 ] "
    edit("new.bif", states + "{ 0, 1 }", states + "{ 1, 0 }")
    edit("new.bif", "0.3, 0.7;\n  (1) 0.6, 0.4;", "0.70, 0.30;\n  (1) 0.4, 0.6;")
    assert cli("diff castillo.bif new.bif").stdout == "The networks are the same.\n"


def test_variables_and_arcs(diff, edit):
    edit("castillo.bif", "variable G", "variable K", copy="new.bif")
    edit("new.bif", "( G | E )", "( K | E )")
    edit("new.bif", "0.3, 0.7;\n  (1) 0.6, 0.4;", "0.3, 0.7;\n  (1) 0.5, 0.5;")
    edit("new.bif", "( B | A )", "( B | C )")
    found = diff("castillo.bif new.bif")
    assert found["variables"] == [
        {"name": "G", "old": ["0", "1"], "new": None},
        {"name": "K", "old": None, "new": ["0", "1"]},
    ]
    assert found["arcs"] == {
        "added": [["C", "B"], ["E", "K"]],
        "removed": [["A", "B"], ["E", "G"]],
    }
    assert [row["new"] is None for row in found["rows"]] == [True, True, False, False]
    assert "p0, p1" in found["not_compared"]
    moves = diff("castillo.bif new.bif --set p0=1 --set p1=0 -t B")["marginals"]
    assert moves[0]["change"] == pytest.approx(0.4 * 0.3 + 0.6 * 0.5 - 0.3)


def test_a_changed_default_moves_answers(cli, diff, edit):
    edit("pump.bif", "value 0.12;", "value 0.22;", copy="new.bif")
    found = diff("pump.bif new.bif")
    assert found["parameters"][0]["new"] == {"value": 0.22, "low": 0.05, "high": 0.25}
    assert found["marginals"][0]["change"] == pytest.approx(0.3 * 0.1)
    assert "0.22 in 0.05:0.25" in cli("diff pump.bif new.bif").stdout


def test_evidence_that_became_impossible(cli, edit):
    edit("asia.bif", "(yes) 0.1, 0.9;", "(yes) 0, 1;", copy="new.bif")
    printed = cli("diff asia.bif new.bif -e smoke=yes -e lung=yes").stdout
    assert "P(lung | smoke=yes)" in printed and "impossible in the new" in printed
    assert "both" in cli("diff asia.bif new.bif -e tub=yes,either=no", status=2).stderr


def test_names_stay_text_in_markdown(cli, odd_names):
    text = Path("odd.xml").read_text(encoding="utf-8")
    Path("new.xml").write_text(text.replace("0.25 0.75", "0.5 0.5"), encoding="utf-8")
    printed = cli("diff odd.xml new.xml --format markdown").stdout
    tokens = MarkdownIt("commonmark").enable("table").parse(printed)
    spans = [span for token in tokens for span in token.children or ()]
    assert {span.type for span in spans} == {"text", "code_inline"}
    code = {span.content for span in spans if span.type == "code_inline"}
    assert {f"P({name}=+1,a:b)" for name in odd_names} <= code
    assert len(re.findall("^[|] ---", printed, re.MULTILINE)) == 3


@pytest.fixture
def reversed_xray(cli, edit):
    edit("asia.bif", "(yes) 0.98, 0.02;", "(yes) 0.02, 0.98;", copy="new.bif")


def test_a_change_that_shows_only_under_a_finding(cli, diff, reversed_xray):
    printed = cli("diff asia.bif new.bif -t lung").stdout
    assert re.search(r"P\(lung=yes \| xray=yes\) +0.488711 +0.0228904", printed)
    assert "under 2 single findings" in printed
    networks = map(propagen.read, ["asia.bif", "new.bif"])
    assert compare(*networks, ["lung"]) == diff("asia.bif new.bif -t lung")


def test_the_report_never_says_that_nothing_can_move(cli, reversed_xray):
    printed = cli("diff asia.bif new.bif -t lung -e smoke=yes").stdout
    assert "given the evidence: 0 answers moved" in printed
    assert "may still move" in printed


def test_findings_past_the_limit_are_counted(cli, new_asia, monkeypatch):
    monkeypatch.setattr("propagen.tasks.diff.comparison.MAX_SINGLE_FINDINGS", 2)
    assert "Not tried: 2 single findings." in cli("diff asia.bif new.bif").stdout


def test_a_rare_state_that_grew_comes_first(cli, edit):
    Path("old.bif").write_text(
        "variable S { type discrete [2] { up, down }; }"
        "variable W { type discrete [2] { dry, wet }; }"
        "probability (S) { table 0.999999999, 0.000000001; }"
        "probability (W) { table 0.5, 0.5; }"
    )
    edit("old.bif", "0.999999999, 0.000000001", "0.9999999, 0.0000001", copy="new.bif")
    edit("new.bif", "0.5, 0.5", "0.7, 0.3")
    printed = cli("diff old.bif new.bif --top 1").stdout
    assert re.search(r"P\(S=down\) +1e-09 +1e-07 +\S+ +100\n", printed)


def test_cases(cli, diff, reversed_xray):
    rows = ["id;Smoke;xray;lung", "1;yes;yes;no", "2;YES;yes;yes", "3;no;;no"]
    Path("cases.csv").write_text("\n".join(rows), encoding="utf-16")
    line = "asia.bif new.bif -t lung --cases cases.csv --encoding utf-16"
    found = diff(line)
    (move,) = found["conditional"]
    assert move["evidence"] == {"smoke": "yes", "xray": "yes"}
    _, expected = enumerate_marginals(propagen.read("new.bif"), move["evidence"])
    assert move["new"] == pytest.approx(expected["lung"][move["state"]])
    assert "under 2 different cases: 1 answer moved" in cli(f"diff {line}").stdout
    assert "smoke=no" in cli(f"diff {line} -e smoke=yes", status=2).stderr


def test_bad_cases_are_refused_even_if_nothing_changed(cli):
    Path("cases.csv").write_text("smoke,xray\nyes,no\nyes,grey\n")
    refusal = cli("diff asia.bif asia.bif --cases cases.csv", status=2).stderr
    assert "cases.csv" in refusal and "3" in refusal and "'grey'" in refusal
    assert "--cases" in cli("diff asia.bif asia.bif --encoding cp1252", status=2).stderr


def test_renames(cli, diff, edit):
    text = Path("pump.bif").read_text()
    for old, new in [("Noise", "Sound"), ("hot", "warm"), ("wear_rate", "wear")]:
        text = text.replace(old, new)
    Path("new.bif").write_text(text)
    assert diff("pump.bif new.bif")["renamed"] == [
        {"kind": "variable", "old": "Noise", "new": "Sound", "variable": None},
        {"kind": "state", "old": "hot", "new": "warm", "variable": "Temperature"},
        {"kind": "parameter", "old": "wear_rate", "new": "wear", "variable": None},
    ]
    assert cli("diff pump.bif new.bif").stdout.endswith("Only names changed.\n")


def test_answers_are_compared_across_a_rename(diff, new_asia):
    before = diff("asia.bif new.bif -e xray=yes -t either")["marginals"][0]
    text = Path("new.bif").read_text().replace("xray", "scan").replace("either", "any")
    Path("new.bif").write_text(text)
    found = diff("asia.bif new.bif -e scan=yes -t any")
    assert [r["new"] for r in found["renamed"]] == ["any", "scan"]
    assert len(found["rows"]) == 1 and not found["variables"]
    assert found["marginals"][0]["old"] == pytest.approx(before["old"])
    assert found["marginals"][0]["new"] == pytest.approx(before["new"])

import csv
import io
import json
import shlex
import tracemalloc
from pathlib import Path

import pytest
from enumeration import enumerate_marginals

import propagen
from propagen.tasks.score import scorer

CLEAN = "id,smoke,xray,lung\n1,yes,yes,no\n2,no,,yes\n3,,no,\n"
EVIDENCE = [{"smoke": "yes", "xray": "yes"}, {"smoke": "no"}, {"xray": "no"}]


@pytest.fixture
def score(cli):
    def run(content, line="asia.bif -t lung", status=0):
        data = content if isinstance(content, bytes) else content.encode()
        Path("cases.csv").write_bytes(data)
        return cli(f"score {line} cases.csv", status)

    return run


def table(result):
    return list(csv.reader(io.StringIO(result.stdout_bytes.decode(), newline="")))


def scores(result):
    return [float(row[-2]) for row in table(result)[1:]]


def expected(cases=EVIDENCE):
    network = propagen.read("asia.bif")
    marginals = [enumerate_marginals(network, evidence)[1] for evidence in cases]
    return pytest.approx([found["lung"]["yes"] for found in marginals], abs=1e-11)


def test_keeps_the_columns_and_adds_the_targets(score):
    result = score(CLEAN)
    assert [",".join(row[:4]) for row in table(result)] == CLEAN.splitlines()
    assert table(result)[0][4:] == ["P(lung=yes)", "P(lung=no)"]
    assert scores(result) == expected()
    assert "only copied: 'id'" in result.stderr


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.rstrip(),
        CLEAN + ",,,\n , , , \n",
        "\ufeff" + CLEAN,
        "Asia\n\n" + CLEAN,
        "Chest clinic, ward 3, spring, 2024, draft\n,,,\n" + CLEAN,
        "lung,report,2026\n" + CLEAN,
        "ward,smoke,xray,lung\nspring\n" + CLEAN,
        "smoke;xray;tub\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
    ],
)
def test_other_layouts_give_the_same_file(score, content):
    assert score(content).stdout == score(CLEAN).stdout


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.upper(),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",yes", ', "yes"'),
        *(CLEAN.replace(",,", f",{mark},") for mark in ("NA", "?", "*", " ")),
    ],
)
def test_other_spellings_give_the_same_scores(score, content):
    assert scores(score(content)) == expected()


@pytest.mark.parametrize("title", ["lung,report", "smoke,report", "report,lung"])
@pytest.mark.parametrize("content", ["xray,id\nyes,1\n", ",xray\n0,yes\n"])
def test_a_title_that_names_a_variable_is_not_the_header(score, title, content):
    result = score(f"{title}\n{content}")
    assert result.stdout == score(content).stdout
    assert scores(result) == expected([{"xray": "yes"}])


def test_a_cell_that_names_a_variable_makes_no_header(score):
    result = score("smoke,from,to\n,xray,tub\nno,tub,xray\n")
    assert scores(result) == expected([{}, {"smoke": "no"}])


def test_awkward_cells_are_copied(score):
    notes = ["a, b", 'say "no"', "two\nlines", "a\rb", " não ", "-5"]
    text = io.StringIO()
    csv.writer(text).writerows([["note", "smoke"], *([note, "no"] for note in notes)])
    assert [row[0] for row in table(score(text.getvalue()))[1:]] == notes


def test_states_that_look_missing_or_numeric(score):
    for first, second, cells in [("None", "NA", "None\nNA"), ("1", "0", "1.0\n0")]:
        Path("new.bif").write_text(
            f"variable smoke {{ type discrete [2] {{ {first}, {second} }}; }}\n"
            "variable lung { type discrete [2] { yes, no }; }\n"
            "probability (smoke) { table 0.5, 0.5; }\n"
            f"probability (lung | smoke) {{ ({first}) 0.1, 0.9; ({second}) 0.3, 0.7; }}"
        )
        assert scores(score(f"smoke\n{cells}\n?\n", "new.bif -t lung")) == [
            0.1,
            0.3,
            0.2,
        ]


def test_blank_cells_are_a_case_where_all_columns_are_variables(score):
    result = score("smoke,xray\n,\nno,\n")
    assert scores(result) == expected([{}, {"smoke": "no"}])
    assert "cases.csv:2: an empty row" in result.stderr


def test_a_file_with_only_the_target_or_only_a_header(score):
    assert scores(score("lung\nyes\nno\n")) == expected([{}, {}])
    assert score("smoke\n").stdout == "smoke,P(lung=yes),P(lung=no)\n"


def test_a_misspelt_column_gets_a_hint(score):
    assert "'smoker' (is it 'smoke'?)" in score("smoker,xray\nyes,no\n").stderr


@pytest.mark.parametrize(
    "content, message",
    [
        (CLEAN + "4,yse,no,\n", ":5: unknown state 'yse' of 'smoke'"),
        ('Title\nid,smoke\n"a\nb",yes\n\nc,1\n', ":6: unknown state '1'"),
        ("tub,either\nno,no\nyes,no\n", ":3: this row is impossible"),
        (CLEAN + "4,yes\n", ":5: the header has 4 cells, and this row has 2"),
        (CLEAN + "4,no,no,no,no\n", ":5: the header has 4 cells, and this row has 5"),
        (CLEAN + '"4,no,no,no\n5,no,no,no\n', ":5: cannot read this row"),
        ("name,age\nx,3\n", ":1: no column names a variable"),
        ("variable,state\nsmoke,yes\n", ":1: no column names a variable"),
        ("lung,report\nid,xray\n1,\n", ":1: this line and line 2 both name"),
        ("smoke,Smoke\nyes,no\n", ":1: columns 1 and 2 both name 'smoke'"),
        ("smoke,P(lung=yes)\nyes,1\n", ":1: there is already a column"),
        ("", ": the file is empty"),
        (CLEAN.encode("utf-16"), ":1: cannot read the file as text"),
        (CLEAN.encode("utf-16-le"), ":1: cannot read the file as text"),
        (
            b"id,smoke\n" + b"a,no\n" * 5000 + b"\xe9,no\n",
            ":5002: cannot read the file",
        ),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_bad_files_are_named_with_their_line(score, files, content, message):
    score(CLEAN, "asia.bif -t lung -o out.csv")
    before = files()
    printed = score(content, "asia.bif -t lung -o out.csv", status=2).stderr
    assert f"cases.csv{message}" in printed
    assert files().keys() == before.keys()
    assert Path("out.csv").read_bytes() == before[Path("out.csv").absolute()]


def test_another_encoding_can_be_named(score):
    result = score(CLEAN.encode("utf-16"), "asia.bif -t lung --encoding utf-16")
    assert scores(result) == expected()


def test_one_case_alone(score):
    result = score("Service,Vibration,Noise\nrecent,low,quiet\n", "pump.bif -t Bearing")
    network = propagen.read("pump.bif")
    defaults = {name: p.value for name, p in network.parameters.items()}
    evidence = {"Service": "recent", "Vibration": "low", "Noise": "quiet"}
    marginals = enumerate_marginals(network, evidence, defaults)[1]
    assert scores(result) == pytest.approx([marginals["Bearing"]["worn"]])


def test_keep_going_leaves_bad_rows_blank(score, monkeypatch):
    monkeypatch.setattr(scorer, "CELLS_IN_CHUNK", 8)
    content = "tub,either\nno,no\nyes,no\nno,no\nno,nope\n"
    result = score(content, "asia.bif -t lung --keep-going", status=2)
    assert [row[2] for row in table(result)[1:]] == ["0", "", "0", ""]
    assert "cases.csv:3:" in result.stderr and "cases.csv:5:" in result.stderr


def test_only_earlier_scores_are_replaced(score):
    score(CLEAN, "asia.bif -t tub -o out.csv")
    score(CLEAN, "asia.bif -t lung -o out.csv")
    assert Path("out.csv").read_text() == score(CLEAN).stdout
    Path("out.csv").write_text("other,data\n")
    assert "--force" in score(CLEAN, "asia.bif -t lung -o out.csv", status=2).stderr
    score(CLEAN, "asia.bif -t lung -o cases.csv --force", status=2)
    assert Path("out.csv").read_text() == "other,data\n"
    assert Path("cases.csv").read_text() == CLEAN


def test_json_from_standard_input(cli):
    printed = cli("score asia.bif - -t lung --format json", input=CLEAN).stdout
    rows = json.loads(printed)["rows"]
    assert [row["line"] for row in rows] == [2, 3, 4]
    assert [row["marginals"]["lung"]["yes"] for row in rows] == expected()


def test_slices_unroll_a_dynamic_network(score):
    seal = Path(__file__).parents[1] / "readers/fixtures/seal.xdsl"
    result = score("Site,Seal_3\nwet,new\n", f"{seal} --slices 5 -t Seal_4")
    assert scores(result) == pytest.approx([0.25])


def test_a_decision_is_never_averaged_over(score):
    Path("act.bif").write_text(
        "".join(f"variable {v} {{ type discrete {{ t, f }}; }}" for v in "ADW")
        + "probability (A) { table 0.2, 0.8; } decision D { }"
        "probability (W | A, D) { (t, f) 0.9, 0.1; default 0.3, 0.7; }"
    )
    assert scores(score("D\nt\nf\n", "act.bif -t W")) == pytest.approx([0.3, 0.42])
    found = scores(score("id,W,D\n1,,\n2,t,f\n", "act.bif -t A"))
    assert found == pytest.approx([0.2, 0.18 / 0.42])
    for content, target, message in [
        ("A\nt\n", "W", ":1: the scores depend on the decision 'D'"),
        ("A,D\nt,t\nt,\n", "W", ":3: this row needs the decision 'D'"),
        ("id,W\n1,\n2,t\n", "A", ":3: this row needs the decision 'D'"),
        ("A\nt\n", "D", "'D' is a decision"),
    ]:
        assert message in score(content, f"act.bif -t {target}", status=2).stderr


def test_parameters_need_values(score):
    assert "p0 with --set" in score("B\n0\n", "castillo.bif -t A", status=2).stderr
    result = score("B\n0\n", "castillo.bif -t A --set p0=0.5")
    assert scores(result) == pytest.approx([0.3 / (0.3 + 0.5)])


def test_names_never_become_formulas(score, odd_names):
    parent, child = odd_names
    result = score(f"{child}\n@x=y\n", f"odd.xml -t {shlex.quote(parent)}")
    assert table(result)[0][1:] == [f"P({parent}=+1,a:b)", f"P({parent}=@x=y)"]
    assert scores(result) == pytest.approx([0.025 / 0.7])


def test_memory_does_not_grow_with_the_file(cli, monkeypatch):
    monkeypatch.setattr(scorer, "CELLS_IN_CHUNK", 4_000)
    peaks = []
    for count in (10, 3_000, 30_000):
        rows = "".join(f"{number:0200},yes\n" for number in range(count))
        Path("cases.csv").write_text(f"id,smoke\n{rows}")
        tracemalloc.start()
        cli("score asia.bif cases.csv -t lung -o out.csv")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert Path("out.csv").read_text().count(",0.1,0.9\n") == count
    assert peaks[2] < 1.2 * peaks[1]

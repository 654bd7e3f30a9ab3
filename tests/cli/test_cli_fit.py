import json
import math
from pathlib import Path

import pytest
from builders import ROOT, all_children, star
from enumeration import enumerate_marginals

import propagen

LOG = ROOT / "examples" / "pump_log.csv"


def test_json_is_the_result_of_the_library_and_the_saved_file_its_network(cli):
    line = f"fit pump.bif {LOG} --table Flow --set clog_rate=0.1 -o new.bif"
    printed = json.loads(cli(f"{line} --format json").stdout)
    pump = propagen.read("pump.bif")
    fit = propagen.fit(pump, LOG, tables=["Flow"], parameters={"clog_rate": 0.1})
    assert printed == fit._asdict()
    assert propagen.read("new.bif") == propagen.fitted(pump, fit)
    rows = json.loads(
        cli(f"score new.bif {LOG} --log-probability --format json").stdout
    )
    total = sum(row["log_probability"] for row in rows["rows"])
    assert total == pytest.approx(fit.log_likelihood, rel=1e-11)
    assert "unchanged new.bif" in cli(line).stderr


def test_the_text_says_what_was_fitted(cli):
    text = cli("fit asia.bif - --table 's*' --prior 0", input="smoke\nyes\nyes\nno\n")
    assert text.stdout.splitlines() == [
        "Fitted 1 table to 3 cases.",
        "Tables: smoke",
        f"Log-likelihood: {math.log(1 / 8):.9g} before, {math.log(4 / 27):.9g} after",
        "Converged after 1 iteration.",
    ]


@pytest.mark.parametrize(
    "content, message",
    [
        (
            "tub,either,n\nyes,no,0\nno,no,1\n\nyes,no,2\n",
            "cases.csv:5: this row is im",
        ),
        ("tub,n\nno,1\nyse,1\n", "cases.csv:3: unknown state 'yse'"),
        ("tub,n\nno,\n", "cases.csv:2: a count is a number"),
        ('tub,n\nno,"1,250"\n', "cases.csv:2: the count 1,250 is ambiguous"),
        ("tub;n\nno;1.250\n", "cases.csv:2: the count 1.250 is ambiguous"),
        ("tub,n,n\nno,1,2\n", "cases.csv:1: the counts: ambiguous column"),
        ("tub,n\n", "there are no cases"),
    ],
)
def test_bad_cases_are_named_and_nothing_is_saved(cli, content, message):
    Path("cases.csv").write_text(content)
    assert message in cli("fit asia.bif cases.csv --count n -o new.bif", 2).stderr
    assert not Path("new.bif").exists()


def test_a_forgotten_column_of_counts_is_pointed_out(cli):
    assert "--count" in cli("fit asia.bif -", input="tub,Count\nno,5\n").stderr


@pytest.mark.parametrize("command", [f"fit pump.bif {LOG}", "sample pump.bif -n 3"])
def test_no_file_is_lost(cli, files, command):
    before = files()
    assert "is an input" in cli(f"{command} -o pump.bif --force", 2).stderr
    assert "--force" in cli(f"{command} -o asia.bif", 2).stderr
    assert files() == before


def test_a_sample_is_reproducible_and_is_that_of_the_library(cli):
    line = "sample pump.bif -n 200 -e Flow=low --seed 7"
    cli(f"{line} -o cases.csv")
    assert "unchanged" in cli(f"{line} -o cases.csv").stderr
    assert Path("cases.csv").read_text() == cli(line).stdout
    columns = propagen.sample(propagen.read("pump.bif"), 200, {"Flow": "low"}, seed=7)
    assert json.loads(cli(f"{line} --format json").stdout) == columns
    rows = [list(columns), *zip(*columns.values())]
    assert cli(line).stdout.splitlines() == list(map(",".join, rows))


def test_odd_names_stay_text_and_are_read_back(cli, odd_names):
    cli("sample odd.xml -n 50 -o cases.csv")
    text = Path("cases.csv").read_text()
    assert "'=cmd" in text and "'@x=y" in text and '"\'+1,a:b"' in text
    network = propagen.read("odd.xml")
    drawn = propagen.sample(network, 50)
    assert propagen.fit(network, "cases.csv") == propagen.fit(network, drawn)


def test_log_probabilities_are_those_of_the_evidence(cli):
    cases = "id,tub,either,xray\n1,no,yes,yes:4|no:2\n2,,,\n3,yes,no,\n"
    result = cli("score asia.bif - --log-probability --keep-going", 2, input=cases)
    header, *found = [line.split(",")[-1] for line in result.stdout.splitlines()]
    weights = {"xray": {"yes": 4, "no": 2}}
    evidence = {"tub": "no", "either": "yes"}
    total, _ = enumerate_marginals(propagen.read("asia.bif"), evidence, {}, weights)
    assert (header, found[2]) == ("log_probability", "")
    assert list(map(float, found[:2])) == pytest.approx([math.log(total), 0])
    assert ":4: this row is impossible" in result.stderr


def test_log_probabilities_beside_targets_do_not_underflow():
    network = star(0.5, (200, 1e-3, 1e-3))
    cases = {name: [state] for name, state in all_children(network, "t").items()}
    (row,) = propagen.score(network, cases, ["C"], log_probability=True)["rows"]
    assert row["log_probability"] == pytest.approx(200 * math.log(1e-3))
    assert row["marginals"]["C"] == pytest.approx({"t": 0.5, "f": 0.5})


def test_the_weight_of_a_likelihood_with_one_state_counts(cli):
    asia, cases = propagen.read("asia.bif"), {"smoke": ["yes:0.3|no:0"]}
    (row,) = propagen.score(asia, cases, log_probability=True)["rows"]
    found = [row["log_probability"], propagen.fit(asia, cases).log_likelihood_before]
    assert found == pytest.approx([math.log(0.3 * 0.5)] * 2)


def test_a_long_fit_reports_its_progress():
    fractions = []
    propagen.fit(
        propagen.read(ROOT / "examples" / "pump.bif"),
        LOG,
        progress=lambda stage, fraction=None: fractions.append(fraction),
    )
    known = [fraction for fraction in fractions if fraction is not None]
    assert len(known) > 10 and 0 <= min(known) < max(known) <= 1

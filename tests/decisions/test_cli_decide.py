"""Influence diagrams on the command line: decide, diff, explain and generate."""

import dataclasses
import json
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner
from diagrams import wildcatter

import propagen
from propagen import Network, Node, Parameter, Utility
from propagen.cli.main import main

PAY = [[-70, "price - 70", 200], [0, 0, 0]]
OIL = Network(
    [*wildcatter().variables.values(), Utility("Pay", PAY, ["Drill", "Oil"])],
    [Parameter("price", 120, (0, 300))],
)


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    propagen.write(OIL, "oil.bif")

    def run(line, status=0):
        result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.stdout if status == 0 else result.stderr

    return run


def changed(name, **fields):
    variable = dataclasses.replace(OIL.variables[name], **fields)
    return Network({**OIL.variables, name: variable}, OIL.parameters)


def test_json_has_the_fields_of_the_result(cli):
    found = json.loads(cli("decide oil.bif --over price --learn Oil --format json"))
    assert tuple(found) == propagen.decide(OIL)._fields
    assert found["formula"] == "(21*price - 270)/100"
    assert found["policy"]["Test"] == [{"given": {}, "choice": "yes"}]
    # Drilling untested gives 0.3*price - 16, against 0.21*price - 2.7.
    assert found["pieces"][-1]["exact_low"] == "1330/9"
    assert found["pieces"][-1]["low"] == 1330 / 9


def test_findings_are_said_to_be_known_from_the_start(cli):
    printed = cli("decide oil.bif -e Test=yes -e Result=closed")
    assert printed.startswith("Known from the start: Test=yes, Result=closed\n")


def test_the_saved_network_follows_the_policy_at_the_given_values(cli):
    cli("decide oil.bif --set price=20 -o policy.bif")
    saved = propagen.read("policy.bif")
    assert not saved.decisions and not saved.utilities and not saved.parameters
    drills = [
        propagen.query(saved, ["Drill"], {"Result": r}) for r in ("closed", "open")
    ]
    assert [one["Drill"]["yes"] for one in drills] == [1, 0]


def test_a_plot_names_the_thresholds_and_the_policies(cli):
    cli("decide oil.bif --over price --plot price.svg")
    assert "147.778 to 300: Test=no; Drill=yes" in Path("price.svg").read_text()


@pytest.mark.parametrize(
    "options, message",
    [
        ("--plot a.svg", "--plot needs --over"),
        ("--over price --plot a.pdf", "must end in .svg or .png"),
        ("--over price --plot mine.svg", "mine.svg"),
        ("-o oil.bif --force", "oil.bif"),
        ("--force", "--force needs"),
        ("--learn Nothing", "--learn: "),
    ],
)
def test_refusals_write_nothing(cli, options, message):
    Path("mine.svg").write_text("<svg/>")
    before = {file: file.read_bytes() for file in Path().iterdir()}
    assert message in cli(f"decide oil.bif {options}", status=2)
    assert before == {file: file.read_bytes() for file in Path().iterdir()}


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"extras": ["analysis"]},
        {"backend": "mathematica"},
        {"given": {"Oil": "wet"}, "targets": ["Result"]},
        {
            "backend": "c",
            "function": "f",
            "targets": ["Oil"],
            "observables": ["Test", "Result"],
        },
    ],
    ids=str,
)
def test_utilities_change_no_generated_line(options):
    plain = wildcatter().without_utilities()
    assert propagen.generate(OIL, **options) == propagen.generate(plain, **options)


def test_a_marginal_needs_no_value_for_a_price():
    network = Network(OIL.variables, [Parameter("price", range=(0, 300))])
    found = propagen.query(network, ["Result"], {"Test": "yes"}, defaults=True)
    assert found["Result"]["closed"] == pytest.approx(0.24)


def test_explain_shows_decisions_and_utilities(cli):
    printed = cli("explain oil.bif --picture oil.dot").splitlines()
    assert "Drill     Test, Result" in printed
    assert "Pay      Drill, Oil  price" in printed
    assert Path("oil.dot").read_text().count("shape=diamond") == 2
    utility = {"name": "Pay", "parents": ["Drill", "Oil"], "parameters": ["price"]}
    assert utility in propagen.explain(OIL)["utilities"]


def test_diff_shows_utilities_and_knowledge(cli):
    free = Utility("Cost", [0, 0], ["Test"])
    new = changed("Drill", knows=("Test",))
    propagen.write(Network([*new.variables.values(), free], OIL.parameters), "new.bif")
    assert cli("diff oil.bif new.bif").split() == [
        "Decision",
        "Knew",
        "Knows",
        "Drill",
        "Result,",
        "Test",
        "Test",
        "Utility",
        "Old",
        "New",
        "Cost(Test=yes)",
        "-10",
        "0",
        "No",
        "probability",
        "changed,",
        "but",
        "the",
        "best",
        "policy",
        "may",
        "have.",
    ]


def test_diff_sees_through_new_names_and_spellings():
    plain = OIL.without_utilities().variables.values()
    pay = [[-70, 0], ["2*(worth/2 - 35)", 0], [200, 0]]
    utilities = [
        Utility("Pay", pay, ["Oil", "Drill"]),
        Utility("Fee", [-10, 0], ["Test"]),
    ]
    new = Network([*plain, *utilities], [Parameter("worth", 120, (0, 300))])
    found = propagen.diff(OIL, new)
    renamed = [(one["old"], one["new"]) for one in found["renamed"]]
    assert renamed == [("Cost", "Fee"), ("price", "worth")]
    assert not found["utilities"] and not found["parameters"]

    def coin(*row):
        return Network([Node("Coin", ["heads", "tails"], row)], ["p"])

    old = coin("(1 - p)**2", "1 - (1 - p)**2")
    assert not propagen.diff(old, coin("1 - 2*p + p*p", "p*(2 - p)"))["rows"]
    (row,) = propagen.diff(old, coin("p", "1 - p"))["rows"]
    assert row["old"]["heads"] == "(1 - p)**2"


def test_diff_says_when_only_titles_changed(cli):
    new = changed("Test", title="Sound first?", state_titles=("Do", "no"))
    propagen.write(new, "new.bif")
    assert cli("diff oil.bif new.bif").endswith("\nOnly titles changed.\n")
    assert propagen.diff(OIL, new)["titles"] == [
        {"name": "Test", "state": None, "old": None, "new": "Sound first?"},
        {"name": "Test", "state": "yes", "old": None, "new": "Do"},
    ]


def test_diff_rounds_estimates_but_tells_them_apart(cli):
    for file, chance in (
        ("a.bif", "0.2500000012345678"),
        ("b.bif", "0.3333333333333333"),
        ("c.bif", "0.25"),
    ):
        row = [chance, f"1 - {chance}"]
        propagen.write(Network([Node("Coin", ["h", "t"], row)]), file)
    assert "h: 0.25, t: 0.75  h: 0.333333, t: 0.666667" in cli("diff c.bif b.bif")
    assert "h: 0.250000001," in cli("diff c.bif a.bif")

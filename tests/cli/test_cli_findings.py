"""`--do`, `--findings`, and a row of a gate's table as a parameter."""

import json
from pathlib import Path

import pytest
from builders import ROOT, binary

import propagen


def answer(cli, line):
    return json.loads(cli(f"{line} --format json").stdout)


def test_do_cuts_the_arcs_into_a_variable(cli):
    nodes = [
        binary("U", 0.25),
        binary("X", 0.8, 0.4, parents=["U"]),
        binary("Y", 0.9, 0.5, 0.3, 0.1, parents=["U", "X"]),
    ]
    propagen.write(propagen.Network(nodes), "cause.bif")
    found = answer(cli, "query cause.bif --do X=t")
    assert found["Y"]["t"] == pytest.approx(0.25 * 0.9 + 0.75 * 0.3)
    assert (found["U"]["t"], found["X"]["t"]) == (0.25, 1)
    assert "probability zero" in cli("query cause.bif --do X=t -e X=f", 2).stderr
    assert "do: unknown state 'x'" in cli("query cause.bif --do X=x", 2).stderr
    ranking = cli("sensitivity cause.bif Y=t --do X=t").stdout
    assert "P(Y=t | U=f, X=t)" in ranking and "P(X=" not in ranking
    assert "P(X=" not in cli("bounds cause.bif Y=t --do X=t --vary '*=0.01'").stdout


@pytest.mark.parametrize("command", ["query asia.bif", "sensitivity asia.bif lung=yes"])
def test_findings_from_json(cli, command):
    text = '{"smoke": "yes", "xray": "no", "asia": null}'
    Path("case.json").write_text(text, encoding="utf-8-sig")
    expected = answer(cli, f"{command} -e smoke=yes,xray=no,dysp=yes")
    assert answer(cli, f"{command} --findings case.json -e dysp=yes") == expected


@pytest.mark.parametrize("text", ["1 1 0\n", "1\r\n1 1 0"])
def test_findings_from_evid(cli, text):
    Path("pair.uai").write_text("BAYES 2 2 2 2 1 0 2 0 1 2 .5 .5 4 .75 .25 .25 .75")
    Path("pair.evid").write_text(text)
    assert answer(cli, "query pair.uai --findings pair.evid")["0"]["0"] == 0.75


@pytest.mark.parametrize(
    "text, cause",
    [
        ('{"smoke":\n"yes",}', "case.txt:2: not valid JSON"),
        ('["smoke"]', "case.txt: expected a JSON object"),
        ('{"smoek": "yes"}', "case.txt: unknown variable 'smoek'"),
        ('{"smoke": "yes", "smoke": "no"}', "already observed as yes"),
        ("2 0 1", "announces 2 findings"),
        ("1 0 x", "expected a whole number"),
    ],
)
def test_bad_findings_files(cli, text, cause):
    Path("case.txt").write_text(text)
    assert cause in cli("query asia.bif --findings case.txt", 2).stderr


def test_a_full_row_of_a_gate_as_a_parameter(cli):
    network = ROOT / "tests" / "readers" / "fixtures" / "noisy_max.xdsl"
    line = f"query '{network}' --param 'q=P(fever=high | flu=mild, cold=no)' -t fever"
    assert answer(cli, f"{line} -e flu=mild,cold=no")["fever"]["high"] == "q"
    found = answer(cli, f"{line} -e flu=mild,cold=no --defaults")
    assert found["fever"]["high"] == pytest.approx(1 - 0.8 * 0.99)
    changed = propagen.read(network).with_parameter(
        "q", "P(fever=high | flu=mild, cold=no)"
    )
    assert not changed.gates
    assert propagen.load(changed).marginals({"flu": "mild", "cold": "no"})[
        "fever"
    ] == pytest.approx(found["fever"])


@pytest.mark.parametrize("setting", ['{ bronc = "yes" }', '["bronc=yes"]'])
def test_do_in_a_project_file(cli, setting):
    cli("generate asia.bif -o set.py --do bronc=yes")
    module = f'[[module]]\nnetwork = "asia.bif"\noutput = "set.py"\ndo = {setting}\n'
    Path("propagen.toml").write_text(module)
    cli("check")
    network = propagen.read("asia.bif")
    source = propagen.generate(network, source="asia.bif", do={"bronc": "yes"})
    assert Path("set.py").read_text() == source
    assert source == propagen.generate(
        network.with_intervention({"bronc": "yes"}), source="asia.bif"
    )
    found = propagen.load(network, do={"bronc": "yes"}).marginals()
    assert (found["smoke"]["yes"], found["bronc"]["yes"]) == (0.5, 1)


def test_given_on_the_command_line_and_in_a_project_file(cli, import_text):
    cli("generate asia.bif -o held.py --given smoke=yes --support shared.py")
    keys = 'support = "shared.py"\ngiven = { smoke = "yes" }\n'
    module = '[[module]]\nnetwork = "asia.bif"\noutput = "held.py"\n'
    Path("propagen.toml").write_text(module + keys)
    cli("check")
    import_text(Path("shared.py").read_text(), "shared")
    held = import_text(Path("held.py").read_text())
    assert held.evidence_probability({"lung": "yes"}) == pytest.approx(0.1)
    costs = [
        answer(cli, f"explain asia.bif {more}")["cost"]
        for more in ("", "--given smoke=yes")
    ]
    assert costs[1]["multiplications"] < costs[0]["multiplications"]

import json
import shlex
from fractions import Fraction
from pathlib import Path

import pytest
import sympy
from builders import binary
from enumeration import enumerate_marginals
from paper import SECTION_7, TABLE_3

import propagen
from propagen.tasks.query.library import query as ask

LOTTERY = "castillo.bif -t C --lottery F=0:a --lottery 'F=1:1 - a'"
POINT = {"p0": Fraction(1, 5), "p1": Fraction(1, 3)}
SET = "--set p0=0.2 --set p1=1/3"


@pytest.fixture
def query(cli):
    return lambda line: json.loads(cli(f"query {line} --format json").stdout)


def assert_lowest_terms_of(printed, expected):
    found = sympy.sympify(printed)
    assert sympy.cancel(found - sympy.sympify(expected, rational=True)) == 0
    assert not sympy.gcd(*sympy.fraction(found)).free_symbols


def first_probability(result):
    return result.stdout.splitlines()[1].split(maxsplit=2)[2]


def test_table_3(query):
    marginals = query("castillo.bif -e D=0 -e E=0")
    assert marginals.keys() == TABLE_3.keys()
    for name, expected in TABLE_3.items():
        assert_lowest_terms_of(marginals[name]["0"], expected)


def test_section_7(query):
    assert_lowest_terms_of(query(LOTTERY)["C"]["0"], SECTION_7)
    expected = sympy.sympify(SECTION_7).subs({"a": 0.3, "p1": sympy.Rational(1, 3)})
    number = query(f"{LOTTERY} {SET} --set a=0.3")["C"]["0"]
    assert number == pytest.approx(float(expected))


def test_a_joint_lottery_beside_evidence(query):
    network = propagen.read("castillo.bif")
    expected = sum(
        weight * enumerate_marginals(network, {"D": "0", **drawn}, POINT)[1]["B"]["0"]
        for drawn, weight in [
            ({"F": "0", "G": "1"}, 0.25),
            ({"F": "1", "G": "0"}, 0.75),
        ]
    )
    lottery = "--lottery F=0,G=1:1/4 --lottery 'F=1, G=0: 0.75'"
    found = query(f"castillo.bif -t B -e D=0 {lottery} {SET}")
    assert found["B"]["0"] == pytest.approx(expected)


def test_likelihoods(query):
    _, expected = enumerate_marginals(
        propagen.read("castillo.bif"), {}, POINT, {"F": {"0": 0.8, "1": 0.1}}
    )
    line = f"castillo.bif -t C --likelihood F=0:0.8 --likelihood F=1:0.1 {SET}"
    assert query(line)["C"]["0"] == pytest.approx(expected["C"]["0"])
    assert Fraction(query(f"{line} --exact")["C"]["0"]) == expected["C"]["0"]


def test_numbers_without_parameters(cli, query):
    evidence = {"xray": "yes", "smoke": "no"}
    _, expected = enumerate_marginals(propagen.read("asia.bif"), evidence)
    found = query("asia.bif -e 'XRAY = Yes, smoke=no'")
    assert found == {name: pytest.approx(row) for name, row in expected.items()}
    printed = first_probability(cli("query asia.bif -e xray=yes -e smoke=no -t lung"))
    assert float(printed) == pytest.approx(expected["lung"]["yes"], rel=1e-5)


def test_defaults_are_used_only_on_request(query):
    assert "wear_rate" in query("pump.bif -t Bearing")["Bearing"]["worn"]
    worn = query("pump.bif -t Bearing --defaults")["Bearing"]["worn"]
    assert worn == pytest.approx(0.7 * 0.02 + 0.3 * 0.12)


def test_one_name_ties_two_entries(query):
    tied = "--param 'q=P(lung=yes | smoke=yes)' --param 'q=P(lung=yes | smoke=no)'"
    assert query(f"asia.bif -t lung {tied}")["lung"] == {"yes": "q", "no": "1 - q"}


def test_a_factor_that_the_graph_does_not_show_is_cancelled(query):
    tied = "--param 'q=P(G=0 | E=0)' --param 'q=P(G=0 | E=1)'"
    assert query(f"castillo.bif -t A -e G=0 {tied}")["A"]["0"] == "p0"


def test_the_alarm_query(cli, public_data):
    line = (
        f"query {public_data}/networks/alarm.bif.gz -t LVFAILURE -e CVP=HIGH -e BP=LOW "
        "-e HISTORY=TRUE --param 'p=P(LVFAILURE=TRUE)' --param 'r=P(HYPOVOLEMIA=TRUE)' "
        "--param 'q=P(HISTORY=TRUE | LVFAILURE=FALSE)'"
    )
    short, exact = (first_probability(cli(line + flag)) for flag in ("", " --exact"))
    assert short.startswith("≈ ") and len(short) < 120 and "." not in exact
    for text, tolerance in [(short[2:], 1e-5), (exact, 1e-8)]:
        value = sympy.sympify(text).subs({"p": 0.05, "q": 0.01, "r": 0.2})
        assert float(value) == pytest.approx(0.41716494, abs=tolerance)


def test_rounding_never_spoils_a_formula_that_cancels(cli):
    blocks = ["parameter p { }", "probability (C) { table 0.3, 0.7; }"]
    children = [f"X{number}" for number in range(20)]
    for name in ["C", *children]:
        blocks.append(f"variable {name} {{ type discrete [2] {{ t, f }}; }}")
    for name in children:
        blocks.append(f"probability ({name} | C) {{ (t) p, 1 - p; (f) 0.8, 0.2; }}")
    Path("many.bif").write_text("\n".join(blocks))
    evidence = ",".join(f"{name}=f" for name in children)
    printed = first_probability(cli(f"query many.bif -t C -e {evidence}"))
    assert printed == "≈ (1 - p)**20/(2.44668e-14 + (1 - p)**20)"
    assert eval(printed[2:], {"p": 0.8}) == pytest.approx(0.3, rel=1e-5)


def test_latex(cli):
    printed = cli("query castillo.bif -t A -e D=0 -e E=0 --format latex").stdout
    assert printed.startswith("\\begin{align*}\n")
    assert r"\text{E} = \text{0}) &= \frac{10 p_{0}}{p_{0} + 9} \\" in printed
    small = cli(
        "query castillo.bif -t A --set p0=1e-7 --set p1=0 --format latex"
    ).stdout
    assert r"1 \cdot 10^{-7}" in small


def test_names_stay_text(cli, query, odd_names):
    parent, child = odd_names
    evidence = shlex.quote(f"{child}=+1,a:b")
    assert query(f"odd.xml -e {evidence}")[parent]["+1,a:b"] == pytest.approx(0.75)
    assert parent in cli("query odd.xml").stdout
    assert r"\&amp; \textbackslash{}N" in cli("query odd.xml --format latex").stdout


def test_too_many_terms_to_print(cli, monkeypatch):
    monkeypatch.setattr("propagen.tasks.query.answering.MAX_PRINTED_TERMS", 20)
    assert "choose targets with -t" in cli("query castillo.bif", status=2).output
    assert "p0" in cli("query castillo.bif -t A").output


def test_a_probability_near_one_keeps_the_digits_of_its_complement(cli):
    def printed(p0):
        line = f"query castillo.bif -t A --set p0={p0} --set p1=0"
        return cli(line).stdout.splitlines()[2].split(maxsplit=2)[2]

    assert printed("1.2345e-13") == "0.99999999999987655"
    assert printed("1e-20") == "1 - 1e-20"


def test_targets_take_lists_and_patterns_and_numbers_sort_as_numbers(cli, query):
    names = ["X_10", "X_2", "X_*", "Y", "Y,X_2", "Z[1]"]
    network = propagen.Network([binary(name, 0.5) for name in names])

    def chosen(*texts):
        return list(ask(network, texts or None))

    assert chosen() == ["X_*", "X_2", "X_10", "Y", "Y,X_2", "Z[1]"]
    assert chosen("X*") == ["X_*", "X_2", "X_10"]
    assert chosen("X_*") == ["X_*"]
    assert chosen("Y,X_2,x_10", "Z[*") == ["Y,X_2", "X_10", "Z[1]"]
    assert list(query("asia.bif -t 'xray, t*'")) == ["xray", "tub"]
    assert "no variable matches" in cli("query asia.bif -t 'q*'", status=2).stderr


def test_the_library_gives_what_the_command_does(query):
    network = propagen.read("castillo.bif")
    lottery = [({"F": 0}, "a"), ({"F": 1}, "1 - a")]
    assert ask(network, ["C"], lottery=lottery) == query(LOTTERY)
    likelihoods = {"F": {0: 0.8, 1: 0.1}}
    found = ask(network, "C", {"D": 0}, parameters=POINT, likelihoods=likelihoods)
    line = f"castillo.bif -t C -e D=0 --likelihood F=0:0.8 --likelihood F=1:0.1 {SET}"
    assert found == query(line)


@pytest.mark.parametrize("output_format", ["text", "json", "latex"])
def test_a_truncated_formula_says_so(cli, output_format):
    printed = cli(f"query castillo.bif -t C --order 1 --format {output_format}").stdout
    assert "truncated" in printed and "≈" not in printed and "approx" not in printed


@pytest.mark.parametrize("line", ["asia.bif", f"castillo.bif {SET}", LOTTERY])
def test_an_order_that_cannot_be_used_is_refused(cli, line):
    assert "--order" in cli(f"query {line} --order 1", status=2).stderr

"""`propagen diagnose`, and its library function."""

import json
import math
from fractions import Fraction

import pytest
from builders import binary, example
from enumeration import enumerate_marginals, joint_states

import propagen
from propagen import InputError, Network, Node, NoisyOr
from propagen.tasks.diagnose.diagnosis import diagnose

EVIDENCE = {"smoke": "no", "xray": "yes"}
CASE = "diagnose asia.bif -e smoke=no,xray=yes"


def test_json_agrees_with_enumeration(cli):
    found = json.loads(cli(f"{CASE} -t lung=yes --format json").stdout)
    asia = example("asia")

    def enumerated(*names):
        return enumerate_marginals(asia, {name: EVIDENCE[name] for name in names})

    total, marginals = enumerated("smoke", "xray")
    assert found["posterior"] == pytest.approx(marginals["lung"])
    assert found["impacts"] == [
        {
            "variable": gone,
            "without": pytest.approx(enumerated(kept)[1]["lung"]["yes"]),
            "complement": pytest.approx(enumerated(kept)[1]["lung"]["no"]),
        }
        for gone, kept in [("xray", "smoke"), ("smoke", "xray")]
    ]
    apart = enumerated("smoke")[0] * enumerated("xray")[0]
    assert found["conflict"] == pytest.approx(math.log2(apart / total))
    agreeing = [one for one in joint_states(asia) if EVIDENCE.items() <= one[0].items()]
    world, weight = max(agreeing, key=lambda one: one[1])
    assert found["most_probable"]["states"] == world
    assert found["most_probable"]["probability"] == pytest.approx(weight / total)
    ranking = diagnose(asia, "lung", EVIDENCE).next_findings
    assert found["next_findings"] == [one._asdict() for one in ranking]


def test_narrowing_keeps_the_answers_and_costs_reorder_them():
    asia = example("asia")
    whole = {n: bits for n, bits, _ in diagnose(asia, "lung", EVIDENCE).next_findings}
    options = {"observables": ["dysp", "tub"], "explain": ["tub"]}
    found = diagnose(asia, "lung", EVIDENCE, **options)
    assert [one[:2] for one in found.next_findings] == [
        (name, pytest.approx(whole[name])) for name in ("dysp", "tub")
    ]
    assert found.most_probable.states == {"tub": "no"}
    found = diagnose(asia, "lung", EVIDENCE, costs={"dysp": 1e3, "asia": 2}, **options)
    assert [one.variable for one in found.next_findings] == ["tub", "dysp"]


def test_parameters_take_values(cli):
    line = "diagnose pump.bif -t Bearing -e Service=overdue --set wear_rate=0.2"
    assert "worn     0.2\n" in cli(line).stdout


def test_the_rest_is_printed_when_a_gate_is_too_large_to_explain(cli):
    causes = [binary(f"C{k}", 0.1) for k in range(20)]
    gate = NoisyOr("E", ["t", "f"], {f"{cause.name}=t": 0.5 for cause in causes})
    propagen.write(Network([*causes, gate]), "gate.bif")
    text = cli("diagnose gate.bif -t C0 -e E=t").stdout
    assert "Next finding" in text and "the noisy gate 'E'" in text


def test_a_world_below_the_smallest_float_shows_its_probability(cli):
    dice = [Node(f"X{k}", list("abcdefghij"), [0.1] * 10) for k in range(330)]
    propagen.write(Network(dice), "dice.bif")
    assert "probability 1.00000e-330" in cli("diagnose dice.bif -t X0").stdout


@pytest.mark.parametrize(
    "words, message",
    [
        ("-t lung -t tub", "give one variable"),
        ("-t lugn", "unknown variable 'lugn'"),
        ("-t lung=maybe", "unknown state 'maybe'"),
        ("-t lung --cost dysp=-1", "the cost of 'dysp'"),
        ("-t lung --cost dysp=dear", "--cost dysp: expected a number"),
        ("-t lung -e tub=yes -e either=no", "probability zero"),
    ],
)
def test_bad_input_is_named(cli, words, message):
    assert message in cli(f"{CASE} {words}", status=2).stderr


def test_the_library_raises_its_own_error():
    with pytest.raises(InputError, match="probability zero"):
        diagnose(example("asia"), "lung", {"tub": "yes", "either": "no"})


def test_a_finding_may_leave_several_states_open():
    pump, evidence = example("pump"), {"Vibration": ["raised", "severe"]}
    found = diagnose(pump, "Bearing", evidence)
    values = {name: Fraction(p.value) for name, p in pump.parameters.items()}
    weights = {"Vibration": {"low": 0, "raised": 1, "severe": 1}}
    _, marginals = enumerate_marginals(pump, {}, values, weights)
    assert found.posterior == pytest.approx(marginals["Bearing"])
    assert found.evidence == evidence
    assert "Vibration" in [one.variable for one in found.next_findings]

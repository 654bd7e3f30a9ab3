"""Open-PSA files, against truth tables, closed forms and SCRAM."""

import itertools
import json
import math
import random
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

import propagen
from propagen import InputError

CHANCES = {"a": 0.1, "b": 0.25, "c": 0.5, "d": 1e-12}
A, B, C = (f'<basic-event name="{name}"/>' for name in "abc")


def tag(kind, *inside, **attributes):
    listed = "".join(f' {key.replace("_", "-")}="{v}"' for key, v in attributes.items())
    return f"<{kind}{listed}>{''.join(inside)}</{kind}>"


def number(value):
    return tag("float", value=value)


def event(name, expression, **more):
    return tag("define-basic-event", expression, name=name, **more)


def gate(name, formula, **more):
    return tag("define-gate", formula, name=name, **more)


def tree(name, *definitions):
    return tag("define-fault-tree", *definitions, name=name)


EVENTS = tag("model-data", *(event(n, number(p)) for n, p in CHANCES.items()))


@pytest.fixture
def read(tmp_path):
    def network(*parts):
        path = tmp_path / "model.xml"
        path.write_text("\n".join(["<opsa-mef>", *parts, "</opsa-mef>"]))
        return propagen.read(path)

    return network


def chance(network, name, **values):
    return propagen.query(network, [name], parameters=values, defaults=True)[name][
        "true"
    ]


def near(value, rel=1e-12):
    return pytest.approx(value, rel=rel, abs=0)


RULES = {
    "and": all,
    "or": any,
    "nand": lambda values: not all(values),
    "nor": lambda values: not any(values),
    "xor": lambda values: sum(values) % 2 == 1,
    "iff": lambda values: values.count(False) % 2 == 0,
    "not": lambda values: not values[0],
    "imply": lambda values: not values[0] or values[1],
    "atleast": lambda values: sum(values) >= 2,
    "cardinality": lambda values: 1 <= sum(values) <= 2,
}


def formula(draw, depth):
    """Its text and its meaning. Events repeat, also within one gate."""
    if not depth or (depth < 3 and draw.random() < 0.4):
        name = draw.choice([*CHANCES, *CHANCES, "true", "false"])
        if name in CHANCES:
            return tag("event", name=name), lambda world: world[name]
        return tag("constant", value=name), lambda world: name == "true"
    kind = draw.choice(list(RULES))
    count = {"not": 1, "imply": 2}.get(kind, draw.randint(2, 4))
    texts, meanings = zip(*(formula(draw, depth - 1) for _ in range(count)))
    bounds = {"atleast": {"min": 2}, "cardinality": {"min": 1, "max": 2}}.get(kind, {})
    return tag(kind, *texts, **bounds), lambda w: RULES[kind]([m(w) for m in meanings])


@pytest.mark.parametrize("seed", range(50))
def test_formulas_follow_their_truth_tables(read, seed):
    text, meaning = formula(random.Random(seed), 3)
    expected = 0
    for values in itertools.product([True, False], repeat=len(CHANCES)):
        world = dict(zip(CHANCES, values))
        weights = (p if world[name] else 1 - p for name, p in CHANCES.items())
        expected += math.prod(weights) * meaning(world)
    assert chance(read(tree("T", gate("top", text)), EVENTS), "top") == near(expected)


def test_a_contradiction_is_false_and_a_house_event_is_false_by_default(read):
    houses = tag("define-house-event", name="off")
    houses += tag("define-house-event", tag("constant", value="true"), name="on")
    gates = gate("never", tag("and", A, tag("not", A)))
    gates += gate("same", tag("and", A, A, tag("house-event", name="on")))
    network = read(tree("T", gates, houses), EVENTS)
    found = [chance(network, name) for name in ("never", "same", "off", "on")]
    assert found == [0, near(0.1), 0, 1]
    assert {v.states for v in network.variables.values()} == {("true", "false")}
    assert not network.parameters


def test_private_names_and_paths(read):
    inner = tag("define-component", gate("G", C), name="Part", role="private")
    first = tree(
        "One",
        gate("G", A, role="private"),
        gate("own", tag("gate", name="G")),
        gate("local", tag("gate", name="Part.G")),
        inner,
    )
    second = tree(
        "Two",
        gate("G", B),
        gate("far", tag("and", tag("gate", name="One.G"), tag("gate", name="Two.G"))),
    )
    network = read(first, second, EVENTS)
    expected = {"One.G": 0.1, "own": 0.1, "One.Part.G": 0.5, "local": 0.5, "far": 0.025}
    assert {name: chance(network, name) for name in expected} == near(expected)


TIME, RATE = tag("system-mission-time"), tag("parameter", name="pump-rate")
EXPRESSIONS = [
    (tag("exponential", RATE, TIME), -math.expm1(-1e-5 * 8760)),
    (tag("exponential", number("1e-20"), number(10)), 1e-19),
    (tag("mul", RATE, number(2), tag("int", value=3)), 6e-5),
    (tag("sub", number(1), number(0.5), tag("neg", number(-0.25))), 0.25),
    (tag("div", tag("add", number(1), RATE), number(2), number(4)), 1.00001 / 8),
    (tag("pow", number(0.5), tag("sqrt", number(4))), 0.25),
    (tag("mean", number(0.1), number(0.2), number(0.6)), 0.3),
    (tag("log10", number(2)), math.log10(2)),
    (tag("div", number(1), tag("pi")), 1 / math.pi),
    (tag("bool", value="true"), 1),
    (
        tag("GLM", number(0.01), RATE, number(1e-4), TIME),
        1 / 11 - (1 / 11 - 0.01) * math.exp(-1.1e-4 * 8760),
    ),
    (
        tag("Weibull", number(1e5), number(1.5), number(0), TIME),
        -math.expm1(-(0.0876**1.5)),
    ),
    (tag("uniform-deviate", number(0.1), number(0.2)), 0.15),
    (tag("normal-deviate", number(0.1), number(0.01)), 0.1),
    (tag("lognormal-deviate", number(1e-3), number(3), number(0.95)), 1e-3),
    (tag("lognormal-deviate", number(-7), number(0.5)), math.exp(-7 + 0.125)),
    (tag("gamma-deviate", number(2), number(0.001)), 0.002),
    (tag("beta-deviate", number(1), number(99)), 0.01),
]
QUANTITIES = tag(
    "model-data",
    tag("define-parameter", number("1.0E-05"), name="pump-rate", unit="hours-1"),
    *(event(f"e{k}", text) for k, (text, _) in enumerate(EXPRESSIONS)),
)


def test_expressions(read, caplog):
    network = read(QUANTITIES)
    found = propagen.query(network, defaults=True)
    for k, (_, expected) in enumerate(EXPRESSIONS):
        assert found[f"e{k}"]["true"] == near(expected)
    underlying = {n: p.value for n, p in network.parameters.items() if not p.formula}
    assert list(underlying) == ["mission_time", "pump_rate"]
    assert chance(network, "e0", mission_time=24) == near(-math.expm1(-24e-5))
    assert caplog.text.count("stands for its mean") == 1
    assert caplog.text.count("8760 hours") == 1


def path(state, *inside):
    return tag("path", *inside, state=state)


def fork(name, failure, if_works, if_fails):
    works = path("success", tag("collect-formula", tag("not", failure)), if_works)
    fails = path("failure", tag("collect-formula", failure), if_fails)
    return tag("fork", works, fails, functional_event=name)


def event_tree(start, *more, sequences=("safe", "damage"), name="Leak"):
    declared = [tag("define-functional-event", name=name) for name in "FG"]
    declared += [tag("define-sequence", name=name) for name in sequences]
    initial = tag("initial-state", start)
    return tag("define-event-tree", *declared, *more, initial, name=name)


SAFE, DAMAGE = tag("sequence", name="safe"), tag("sequence", name="damage")
LATER = tag("branch", name="later")
LEAK = event_tree(
    fork("F", tag("or", A, B), LATER, DAMAGE),
    tag("define-branch", fork("G", tag("or", A, C), SAFE, DAMAGE), name="later"),
)


def test_an_event_tree_with_a_named_branch_and_a_sequence_reached_twice(read):
    network = read(LEAK, EVENTS)
    found = [chance(network, name) for name in ("safe", "damage", "Leak")]
    assert found == near([0.9 * 0.75 * 0.5, 1 - 0.9 * 0.75 * 0.5, 1])


def test_an_event_tree_may_share_its_names_with_events(read, caplog):
    ends = tag("sequence", name="a"), tag("sequence", name="other")
    start = fork("F", B, *ends)
    network = read(event_tree(start, sequences=("a", "other"), name="b"), EVENTS)
    found = [chance(network, name) for name in ("a", "b", "b.a", "other", "b.any")]
    assert found == near([0.1, 0.25, 0.75, 0.25, 1])
    assert "'b.a'" in caplog.text


@pytest.mark.skipif(not shutil.which("scram"), reason="needs SCRAM")
def test_scram_agrees(read, tmp_path):
    tops = [
        gate(f"top{k}", tag("or", tag("basic-event", name=f"e{k}"), tag("and", A, B)))
        for k in range(len(EXPRESSIONS))
    ]
    tops.append(gate("vote", tag("atleast", A, B, tag("xor", A, C), min=2)))
    start = tag("define-initiating-event", name="I", event_tree="Leak")
    network = read(start, LEAK, tree("T", *tops), QUANTITIES, EVENTS)
    command = ["scram", "--bdd", "--probability", "1", tmp_path / "model.xml"]
    report = ElementTree.fromstring(subprocess.check_output(command))
    theirs = {s.get("name"): s.get("value") for s in report.iter("sequence")}
    for found in report.iter("sum-of-products"):
        theirs.setdefault(found.get("name"), found.get("probability"))
    assert len(theirs) == len(tops) + 2
    for name, value in theirs.items():
        assert chance(network, name) == near(float(value), rel=1e-5)


def after(instruction):
    return event_tree(instruction + SAFE)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (tree("T", tag("define-CCF-group", name="P")), "<define-CCF-group> 'P'"),
        (tag("define-substitution", name="S"), "<define-substitution> 'S'"),
        (tag("define-alignment", name="S"), "<define-alignment> 'S'"),
        (tag("define-rule", name="R"), "<define-rule> 'R'"),
        (tag("include", file="x.xml"), "whole model in one file"),
        (after(tag("collect-expression", number(0.5))), "<collect-expression>"),
        (after(tag("set-house-event", name="h")), "<set-house-event> 'h'"),
        (event_tree(tag("sequence", name="save")), "unknown sequence 'save'"),
        (event_tree(LATER, tag("define-branch", LATER, name="later")), "form a cycle"),
        (event_tree(tag("collect-formula", A)), "must end in a fork"),
        (tree("T", gate("G", tag("gate", name="G"))), "cycle: G -> G"),
        (tree("T", gate("G", tag("gate", name="H"))), "unknown event 'H'"),
        (tree("T", gate("G", tag("gate", name="a"))), "defined as a basic-event"),
        (tree("T", gate("G", A), gate("G", B)), "'G' is defined twice"),
        (tree("T", gate("G", A + B)), "has 2 arguments, and needs 1"),
        (tree("T", gate("G", tag("and"))), "has 0 arguments"),
        (tree("T", gate("G", tag("atleast", A, B, min=3))), "is 3, but it has 2"),
        (tree("T", gate("G", tag("atleast", A, B))), "needs the attribute min"),
        (tree("T", gate("G", A, role="secret")), "private or public"),
        (tree("T", event("e", "")), "'e' has no probability"),
        (tree("T", event("e", number(1.5))), "1.5, which is not a probability"),
        (tree("T", event("e", number("0,5"))), "'0,5' is not a number"),
        (tree("T", event("e", tag("periodic-test"))), "<periodic-test>"),
        (tree("T", event("e", tag("histogram"))), "disagree about its mean"),
        (tree("T", event("e", tag("div", number(1), number(0)))), "'e': "),
        (tree("T", event("e", tag("Weibull", *[number(2)] * 4))), "time shift of 0"),
    ],
)
def test_what_is_not_read_is_refused_by_name(read, text, cause):
    with pytest.raises(InputError, match=rf"model\.xml:2: .*{re.escape(cause)}"):
        read(text, EVENTS)


@pytest.mark.parametrize(
    "name", ["cea9601", "das9204", "das9601", "edf9203", "edfpa14q", "pwr_LOOPGR"]
)
def test_public_models(public_data, name):
    folder = public_data / "fault-trees"
    known = json.loads((folder / "expected.json").read_text())[name]
    network = propagen.read(folder / f"{name}.xml.gz")
    assert chance(network, known["variable"]) == near(known["true"], rel=1e-5)

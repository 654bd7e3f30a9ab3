"""Gates, derived parameters and decisions, as files and libraries hold them."""

import itertools
import math

import pytest
from reader_samples import (
    edited,
    fixture,
    line_with,
    prior,
    read_text,
    refusal,
    text_of,
)

import propagen
from propagen import Decision, Gate, Network, Node, NoisyMax, NoisyOr, Parameter

PLANT = "plant.bif"
BINARY = ["failed", "ok"]


def plant(at_least=2):
    nodes = [Node(name, BINARY, ["q", "1 - q"]) for name in ("A", "B", "pump C")]
    inputs = ["A=failed", "B=failed", "pump C=failed"]
    harm = {"Vote=failed": "1 - miss", "Load=(5, 9]": "0.25"}
    noise = {"Trip=failed": ["0.5", "0.3", "0.2"], "Repair=no": [0, "miss", "1-miss"]}
    nodes += [
        Node("Load", ["(0, 5]", "(5, 9]"], ["0.9", "0.1"]),
        Decision("Repair", ["yes", "no"]),
        Gate("Vote", BINARY, inputs, at_least),
        NoisyOr("Trip", BINARY, harm, leak="1e-12"),
        NoisyMax("Noise", ["loud", "soft", "none"], noise, [0, "0.01", "0.99"]),
    ]
    parameters = [
        Parameter("rate", "1e-7", ("1e-8", "1e-6")),
        Parameter("q", formula="1 - exp(-rate*8760)"),
        Parameter("miss", "0.05"),
    ]
    return Network(nodes, parameters)


def test_bif_spells_what_python_builds():
    assert fixture(PLANT) == plant()


@pytest.mark.parametrize("at_least", [1, 2, 3])
def test_bif_survives_a_round_trip(tmp_path, at_least):
    propagen.write(plant(at_least), tmp_path / PLANT)
    assert propagen.read(tmp_path / PLANT) == plant(at_least)


@pytest.mark.parametrize("label", ["leak", "property", "a) 1; (b", 'x, "y"', "//", "}"])
def test_odd_causes_survive_a_round_trip(tmp_path, label):
    cause = Node(label, [label, "other"], {(): ["1/3", "2/3"]})
    effect = NoisyOr("gate", BINARY, {(label, label): "1/7"})
    network = Network([cause, effect, Decision("decision", [label, "other"])])
    propagen.write(network, tmp_path / PLANT)
    assert propagen.read(tmp_path / PLANT) == network


@pytest.mark.parametrize(("kind", "at_least"), [("or", 1), ("and", 3)])
def test_bif_or_and_and(tmp_path, kind, at_least):
    text = edited(PLANT, "at-least 2", kind)
    assert read_text(tmp_path, PLANT, text) == plant(at_least)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("at-least 2", "most", "must start with `noisy-or`"),
        ("at-least 2", "at-least", "`at-least` has 0 entries, not 1"),
        ("at-least 2", "at-least 1.5", "must be a whole number"),
        ("(B, failed);", "(B, failed) 0.5;", "(B, failed) has 1 entries, not 0"),
        ("(B, failed);", "(A, failed);", "(A, failed) is given twice"),
        ("(B, failed);", "(B);", "expected (VARIABLE, STATE), not (B)"),
        ("(B, failed);", "leak 0.1;", "expected (VARIABLE, STATE), not `leak`"),
        ("(B, failed);", "(B, faild);", "unknown state 'faild' of 'B'"),
        ("(B, failed);", "(D, failed);", "unknown variable 'D'"),
        ("leak 1e-12;", "leak 0.1, 0.9;", "`leak` has 2 entries, not 1"),
        ("leak 1e-12;", "leak 0; leak 0;", "`leak` is given twice"),
        ("decision Repair", "decision Repairs", "unknown variable 'Repairs'"),
        ("decision Repair", "decision Vote", "'Vote' has a second table"),
        ("{ formula", "{ value 0.1; formula", "takes no value or range"),
        ("exp(-rate*8760)", "exp(-rat*8760)", "'rat'"),
        ("exp(-rate*8760)", '__import__("os")', "syntax error"),
    ],
)
def test_bad_bif_is_refused_at_its_line(tmp_path, old, new, cause):
    line = refusal(tmp_path, PLANT, edited(PLANT, old, new), cause)
    assert line == line_with(text_of(PLANT), old)


def test_a_wide_noisy_or_in_xdsl_is_not_expanded(tmp_path):
    names = [f"p{i}" for i in range(120)]
    states = '<state id="t"/><state id="f"/>'
    table = "<probabilities>0.1 0.9</probabilities>"
    causes = "".join(f'<cpt id="{name}">{states}{table}</cpt>' for name in names)
    text = f"""<smile><nodes>{causes}
        <noisymax id="c">{states}<parents>{" ".join(names)}</parents>
        <parameters>{"0.2 0.8 0.0 1.0 " * 120} 0.01 0.99</parameters></noisymax>
        </nodes></smile>"""
    network = read_text(tmp_path, "a.xdsl", text)
    assert network.gates["c"].causes == tuple((name, "t") for name in names)
    absent = prior(network.unfolded(), "c")["f"]
    assert absent == pytest.approx(0.99 * 0.98**120)


def full_table(network, name):
    """Each combination of the parents' states, with the probability of each state."""
    variable = network.variables[name]
    if name in network.gates:
        variable = variable.expanded()
    for labels, row in variable.labelled_rows():
        given = dict(zip(variable.parents, labels))
        yield given, dict(zip(variable.states, map(float, row)))


def agrum_with(function, leak=0.1, weights=(0.8, 0.3, 0.45), sizes=(2, 3, 2)):
    gum = pytest.importorskip("pyagrum")
    bn = gum.BayesNet()
    variable, add = gum.RangeVariable("E", "", 0, 1), getattr(bn, f"add{function}")
    weighted = function.startswith(("Noisy", "Logit"))
    child = add(variable, leak) if weighted else add(variable)
    for index, (weight, size) in enumerate(zip(weights, sizes)):
        parent = bn.add(gum.RangeVariable(f"C{index}", "", 0, size - 1))
        bn.cpt(parent).fillWith(1).normalize()
        if weighted:
            bn.addWeightedArc(parent, child, weight)
        else:
            bn.addArc(parent, child)
    bn.add(gum.RangeVariable("After", "", 0, 1))
    bn.addArc("E", "After")
    bn.cpt("After").fillWith([0.1, 0.9, 0.6, 0.4])
    return bn


@pytest.mark.parametrize(
    ("function", "options", "kind"),
    [
        ("NoisyOR", {}, "noisy-or"),
        ("NoisyORNet", {}, "noisy-or"),
        ("NoisyORCompound", {"leak": 0.3}, "noisy-or"),
        ("OR", {}, "vote"),
        ("AND", {}, "vote"),
        ("MAX", {"sizes": (2, 2, 2)}, "vote"),
        ("MIN", {}, None),
        ("MEDIAN", {"sizes": (2, 2, 2)}, None),
        ("NoisyAND", {}, None),
        ("Logit", {}, None),
        ("Logit", {"leak": -45}, None),
    ],
)
def test_computed_tables_of_pyagrum(function, options, kind):
    bn = agrum_with(function, **options)
    network = propagen.from_pyagrum(bn)
    assert getattr(network.variables["E"], "kind", None) == kind
    for name in ("E", "After"):
        for given, row in full_table(network, name):
            expected = {state: bn.cpt(name)[{**given, name: state}] for state in row}
            assert row == pytest.approx(expected, rel=1e-12, abs=0)


def test_a_wide_noisy_or_of_pyagrum_keeps_its_strengths():
    bn = agrum_with("NoisyORNet", 1e-9, [1e-12, 0.3] * 25, [2] * 50)
    gate = propagen.from_pyagrum(bn).gates["E"]
    assert gate.states == ("1", "0")
    assert [float(row[0]) for row in gate.rows] == [1e-12, 0.3] * 25 + [1e-9]


def test_noisy_or_of_pgmpy():
    factors = pytest.importorskip("pgmpy.factors.discrete")
    models = pytest.importorskip("pgmpy.models")
    model = models.DiscreteBayesianNetwork([("A", "E"), ("B", "E")])
    for name in "AB":
        names = {name: ["False", "True"]}
        model.add_cpds(factors.TabularCPD(name, 2, [[0.3], [0.7]], state_names=names))
    cpd = factors.NoisyORCPD("E", [1e-12, 0.5], ["A", "B"])
    model.add_cpds(cpd)
    gate = propagen.from_pgmpy(model).gates["E"]
    assert gate.causes == (("A", "True"), ("B", "True"))
    assert [float(row[0]) for row in gate.rows] == [1e-12, 0.5, 0]
    cpd.values[:, 1, 1] = [0.25, 0.75]
    changed = propagen.from_pgmpy(model)
    assert ({"A": "False", "B": "False"}, {"True": 0.25, "False": 0.75}) in full_table(
        changed, "E"
    )


def test_noisy_max_is_the_strongest_of_independent_draws():
    # The strengths `2 0 1` differ from their inverse, so the direction shows.
    flu = {"severe": [0.7, 0.2, 0.1], "mild": [0.2, 0.5, 0.3], "no": [0, 0, 1]}
    cold = {"yes": [0.05, 0.35, 0.6], "no": [0, 0, 1]}
    table = list(full_table(fixture("noisy_max.xdsl"), "fever"))
    assert len(table) == 6
    for given, row in table:
        causes = [flu[given["flu"]], cold[given["cold"]], [0.01, 0.04, 0.95]]
        expected = [0, 0, 0]
        for draws in itertools.product(range(3), repeat=3):
            expected[min(draws)] += math.prod(map(list.__getitem__, causes, draws))
        assert list(row.values()) == pytest.approx(expected, abs=1e-15)


def test_noisy_max_without_strengths_keeps_the_states_order(tmp_path):
    text = edited("noisy_max.xdsl", "<strengths>2 0 1 0 1</strengths>", "")
    causes = read_text(tmp_path, "a.xdsl", text).gates["fever"].causes
    assert causes == (("flu", "no"), ("flu", "severe"), ("cold", "yes"))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("2 0 1 0 1", "1 1 0 0 1", "do not list each state of 'flu' once"),
        ("2 0 1 0 1", "2 0 1 0", "4 strengths, not 5"),
        ("0.2 0.5 0.3", "0.2 0.4 0.3", "P(fever | flu=mild): the entries sum to 0.9"),
        ("0.2 0.5 0.3", "", "15 entries, not 18"),
    ],
)
def test_bad_noisy_max(tmp_path, old, new, cause):
    assert refusal(tmp_path, "a.xdsl", edited("noisy_max.xdsl", old, new), cause)

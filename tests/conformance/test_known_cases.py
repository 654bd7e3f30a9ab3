"""Inputs on which entry points once disagreed."""

import math
from fractions import Fraction

import pandas as pd
import pytest
from builders import binary
from functions import runners

import propagen
from propagen import Decision, Network, Node, Parameter

LANGUAGES = list(runners.RUNNERS)


def near(expected, share=1e-9):
    return pytest.approx(float(expected), rel=share, abs=0)


def everywhere(network, variable, state, evidence, values, folder, may_refuse=()):
    """The answer of each entry point, by its name."""
    about = variable, state, evidence
    found = {
        "query": propagen.query(network, [variable], evidence, parameters=values),
        "sensitivity": propagen.sensitivity(network, *about, parameters=values),
    }
    found["query"] = found["query"][variable][state]
    found["sensitivity"] = found["sensitivity"].probability
    for backend in ("python", "numpy"):
        module = propagen.load(network, backend)
        found[backend] = module.marginals(
            evidence, targets=[variable], parameters=values
        )[variable][state]
    columns = {name: [finding] for name, finding in evidence.items()}
    columns_of_values = {name: [value] for name, value in values.items()}
    batch = module.marginals_batch(
        columns, targets=[variable], parameters=columns_of_values
    )
    found["batch"] = batch[variable][0][module.VARIABLES[variable].index(state)]
    job = runners.Job(network, [(evidence, values)], [variable])
    for language in LANGUAGES:
        ((answer,),) = runners.RUNNERS[language]([job], folder)
        if not (answer == runners.BAD and language in may_refuse):
            is_refused = isinstance(answer, str)
            found[f"{language} function"] = (
                answer if is_refused else answer[variable][state]
            )
    return found


def assert_all(found, expected, share=1e-9):
    assert found == dict.fromkeys(found, near(expected, share))


def gradients(network, variable, state, evidence=None, values=None):
    about = variable, state, evidence
    yield propagen.sensitivity(network, *about, parameters=values).gradient
    for backend in ("python", "numpy"):
        module = propagen.load(network, backend, ["analysis"])
        yield module.gradient(*about, parameters=values)


def test_an_entry_of_high_degree(tmp_path):
    hit = Node("Hit", ["t", "f"], ["1 - 0.98*(1 - p)**50", "0.98*(1 - p)**50"])
    network = Network(
        [hit, binary("Bell", 0.5, 0.1, parents=["Hit"])], [Parameter("p", 0.9)]
    )
    missed = 0.98 * Fraction(1, 5) ** 50
    assert_all(everywhere(network, "Hit", "t", {}, {"p": 0.8}, tmp_path), 1)
    assert_all(everywhere(network, "Hit", "f", {}, {"p": 0.8}, tmp_path), missed)
    for gradient in gradients(network, "Bell", "t"):
        assert gradient["p"] == near(0.4 * 0.98 * 50 * 1e-49)
    spread = propagen.uncertainty(
        network, "Bell", "t", distributions={"p": "uniform(0.8, 0.9)"}, samples=256
    )
    assert spread.mean == near(0.5)


def test_a_majority_written_as_a_binomial_sum(tmp_path):
    def tail(counts):
        return " + ".join(
            f"{math.comb(41, k)}*p**{k}*(1 - p)**{41 - k}" for k in counts
        )

    votes = Node("Vote", ["t", "f"], [tail(range(21, 42)), tail(range(21))])
    network = Network([votes], [Parameter("p", 0.5)])
    lost = sum(math.comb(41, k) * Fraction(9**k, 10**41) for k in range(21))
    assert_all(everywhere(network, "Vote", "t", {}, {"p": 0.9}, tmp_path), 1 - lost)
    assert_all(everywhere(network, "Vote", "f", {}, {"p": 0.9}, tmp_path), lost)


def test_nine_parts_in_series(tmp_path):
    names = [f"p{k}" for k in range(9)]
    works = "*".join(f"(1 - {name})" for name in names)
    line = Node("Line", ["down", "up"], [f"1 - {works}", works])
    network = Network([line], [Parameter(name, 0.02) for name in names])
    for chance in (0.02, 1e-12):
        values = dict.fromkeys(names, chance)
        found = everywhere(network, "Line", "down", {}, values, tmp_path)
        assert_all(found, 1 - (1 - Fraction(repr(chance))) ** 9)
    assert "Line" in propagen.make_report(network).html


def test_survival_below_the_range_of_floats(tmp_path):
    parameters = [
        Parameter("rate", 0.02, (0.01, 0.1)),
        Parameter("u", formula="1 - exp(-rate*9000)"),
        Parameter("v", formula="1 - exp(-rate*9010)"),
    ]
    nodes = [binary("Kind", 0.5), binary("Dead", "u", "v", parents=["Kind"])]
    network, alive = Network(nodes, parameters), {"Dead": "f"}

    def truth(rate):
        return 1 / (1 + math.exp(-10 * rate))

    values = {"rate": 0.09}
    found = everywhere(
        network, "Kind", "t", alive, values, tmp_path, ["javascript", "c"]
    )
    assert_all(found, truth(0.09))
    for gradient in gradients(network, "Kind", "t", alive, values):
        assert gradient["rate"] == near(10 * truth(0.09) * (1 - truth(0.09)), 1e-7)
    bounds = propagen.bounds(network, "Kind", "t", alive)
    assert (bounds.low, bounds.high) == (
        near(truth(0.01), 1e-4),
        near(truth(0.1), 1e-4),
    )


def test_the_derivative_of_derived_parameters_that_cancel():
    parameters = [
        Parameter("x", 1e-17, (0, 1)),
        Parameter("q", formula="1 - exp(-x)"),
        Parameter("r", formula="x*exp(-x)"),
    ]
    for gradient in gradients(Network([binary("A", "q - r")], parameters), "A", "t"):
        assert gradient["x"] == near(1e-17)


def test_an_entry_that_is_0_but_for_rounding(tmp_path):
    node = Node("A", ["x", "y", "z"], ["a", "b", "1 - a - b"])
    network = Network([node], [Parameter("a", 0.2), Parameter("b", 0.2)])
    values = {"a": 0.1 + 0.2, "b": 0.7}
    assert_all(everywhere(network, "A", "z", {}, values, tmp_path), 0)
    assert propagen.query(network.with_values(values), defaults=True)["A"]["z"] == 0


SEPARATED = Network(
    [
        Decision("D", ["go", "stay"]),
        binary("X", 0.8, "p", parents=["D"]),
        binary("Y", "q", 0.2, parents=["X"]),
    ],
    [Parameter("p", 0.4, (0.3, 0.5)), Parameter("q", 0.6, (0.5, 0.7))],
)


def test_a_finding_separates_an_open_decision(tmp_path):
    assert_all(
        everywhere(SEPARATED, "Y", "t", {"X": "t"}, {"p": 0.4, "q": 0.6}, tmp_path), 0.6
    )
    bounds = propagen.bounds(SEPARATED, "Y", "t", {"X": "t"})
    assert (bounds.low, bounds.high) == (near(0.5), near(0.7))
    assert propagen.query(SEPARATED, ["Y"], {"X": "t"}, order=1)["Y"]["t"] == "q"


def test_a_given_finding_separates_an_open_decision(backend):
    module = propagen.load(SEPARATED, backend, given={"X": "t"})
    for evidence in {"D": "go", "Y": "t"}, {"Y": "t"}:
        assert module.evidence_probability(evidence) == near(0.6)


def test_a_given_finding_may_be_impossible(backend):
    nodes = [binary("A", "p"), binary("B", 0.9, 0.2, parents=["A"])]
    network = Network(nodes, [Parameter("p", 0.5)])
    module = propagen.load(network, backend, ["sessions"], given={"A": "t"})
    with pytest.raises(module.ImpossibleEvidence):
        module.marginals(parameters={"p": 0})
    with pytest.raises(module.ImpossibleEvidence):
        module.Session(parameters={"p": 0}).marginals(targets=["B"])


def test_weights_above_1_keep_their_scale(backend):
    module = propagen.load(Network([binary("A", 0.5)]), backend)
    evidence = {"A": {"t": 4, "f": 2}}
    assert module.evidence_probability(evidence) == near(3)
    assert module.symbolic_evidence_probability(evidence) == 3


def test_evidence_is_read_alike(backend):
    network = Network([binary("Ill", 0.1), binary("Scan", 0.9, 0.2, parents=["Ill"])])
    module = propagen.load(network, backend)
    for evidence in {"SCAN": "t"}, {"Scan": pd.Series({"t": 1.0, "f": 0.0})}:
        assert module.marginals(evidence)["Ill"]["t"] == near(Fraction(1, 3))
        found = propagen.query(network, ["Ill"], evidence)
        assert found["Ill"]["t"] == near(Fraction(1, 3))


def test_readings_beside_many_states(backend):
    ages = [f"[{k}, {k + 1})" for k in range(300)]
    rows = [[k / 300, 1 - k / 300] for k in range(300)]
    nodes = [
        Node("Age", ages, ["1/300"] * 300),
        Node("Worn", ["t", "f"], rows, ["Age"]),
    ]
    module = propagen.load(Network(nodes), backend)
    assert module.marginals({"Age": 75.5})["Worn"]["t"] == near(0.25)
    assert module.marginals()["Worn"]["t"] == near(299 / 600)


def test_a_row_that_sums_to_1_through_a_derived_parameter(tmp_path):
    pairs = Node("Pair", ["both", "one", "none"], ["p**2", "2*p*r", "r**2"])
    network = Network([pairs], [Parameter("p", 0.6), Parameter("r", formula="1 - p")])
    assert_all(everywhere(network, "Pair", "none", {}, {"p": 0.6}, tmp_path), 0.16)
    formula = propagen.load(network).symbolic_marginals()["Pair"]["none"]
    assert formula(p=0.6) == near(0.16)
    assert (
        propagen.query(network, parameters={"p": 0.6}, exact=True)["Pair"]["none"]
        == "4/25"
    )
    propagen.write(network, tmp_path / "pairs.bif")
    assert "p**2, 2*p*r, r**2" in (tmp_path / "pairs.bif").read_text()


def test_a_parameter_that_only_formulas_use_is_held(tmp_path):
    def plant(*interval):
        parameters = [
            Parameter("rate", 0.002, (0.001, 0.003)),
            Parameter("years", 1, *interval),
            Parameter("q", formula="1 - exp(-rate*years)"),
        ]
        propagen.write(Network([binary("A", "q")], parameters), tmp_path / "plant.bif")
        return propagen.read(tmp_path / "plant.bif")

    held = propagen.bounds(plant(), "A", "t")
    assert (held.low, held.held) == (near(-math.expm1(-0.001), 1e-5), ["years"])
    assert propagen.bounds(plant((0, 1)), "A", "t").low == 0


def test_a_fault_tree_from_a_file(tmp_path):
    """Top = (a and not b) or (b and c), with rare events and a mission time."""
    (tmp_path / "tree.xml").write_text("""<opsa-mef>
        <define-fault-tree name="Tree"><define-gate name="Top"><or>
          <and><basic-event name="a"/><not><basic-event name="b"/></not></and>
          <and><basic-event name="b"/><basic-event name="c"/></and>
        </or></define-gate></define-fault-tree>
        <model-data>
          <define-parameter name="rate"><float value="1e-16"/></define-parameter>
          <define-basic-event name="a"><exponential>
            <parameter name="rate"/><system-mission-time/>
          </exponential></define-basic-event>
          <define-basic-event name="b"><float value="0.25"/></define-basic-event>
          <define-basic-event name="c"><float value="1e-12"/></define-basic-event>
        </model-data></opsa-mef>""")
    network = propagen.read(tmp_path / "tree.xml")
    values = {"mission_time": 5000.0, "rate": 2e-16}
    found = everywhere(network, "Top", "true", {}, values, tmp_path)
    assert_all(found, 0.75e-12 + 0.25e-12)
    found = everywhere(network, "b", "true", {"Top": "true"}, values, tmp_path)
    assert_all(found, 0.25)


def _screened_decision():
    nodes = [
        propagen.Decision("D", ["go", "stay"]),
        binary("X", 0.9, 0.2, parents=["D"]),
    ]
    return Network([*nodes, binary("Y", 0.7, 0.1, parents=["X"])])


def test_a_lottery_or_a_row_may_settle_a_decision():
    network = _screened_decision()
    bn, lottery = propagen.load(network, "numpy"), [
        ({"X": "t"}, 0.5),
        ({"X": "f"}, 0.5),
    ]
    assert bn.marginals(targets="Y", lottery=lottery)["Y"]["t"] == pytest.approx(0.4)
    assert propagen.query(network, ["Y"], lottery=lottery)["Y"]["t"] == pytest.approx(
        0.4
    )
    found = bn.marginals_batch({"X": ["t", None], "D": [None, "go"]}, targets="Y")
    assert found["Y"][:, 0] == pytest.approx([0.7, 0.64])
    with pytest.raises(ValueError, match="row 1: .*the decision 'D'"):
        bn.marginals_batch({"X": ["t", None]}, targets="Y")


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ({"likelihoods": {"X": {"t": -1, "f": 2}}}, "X=t is negative"),
        ({"likelihoods": {"X": {"t": 1, "T": 5, "f": 2}}}, "already has a weight"),
        ({"likelihoods": {"X": [1, 2]}}, "must map"),
        ({"evidence": {"X": {"t": 1, "f": 2}, "x": {"t": 1, "f": 2}}}, "names X twice"),
        ({"evidence": {"D": {"go": 2, "stay": 0}}}, "decision"),
    ],
)
def test_commands_and_modules_refuse_the_same_evidence(arguments, cause):
    network, arguments = _screened_decision(), {"evidence": {"D": "go"}} | arguments
    with pytest.raises(ValueError, match=cause):
        propagen.query(network, ["Y"], **arguments)
    with pytest.raises(ValueError, match=cause):
        propagen.load(network).marginals(targets=["Y"], **arguments)

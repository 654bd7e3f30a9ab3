"""What a product hands to a module, and what it keeps of the answers."""

import copy
import enum
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from builders import binary, example, star
from pytest import approx

import propagen
from propagen import Network, Node


class Name(str, enum.Enum):
    SMOKER = "smoke"
    CANCER = "lung"
    YES = "yes"


def test_enum_members_are_their_values():
    bn = propagen.load(example("asia"), "numpy", ["sessions"])
    evidence, targets = {Name.SMOKER: Name.YES}, [Name.CANCER]
    assert bn.marginals(evidence, targets=targets)["lung"]["yes"] == approx(0.1)
    assert bn.Session(evidence).marginals(targets=targets)["lung"]["yes"] == approx(0.1)
    cases = {Name.SMOKER: [Name.YES, None]}
    assert bn.marginals_batch(cases)["lung"][:, 0] == approx([0.1, 0.055])


@pytest.mark.parametrize("in_a_file", [False, True])
def test_a_used_session_pickles(backend, in_a_file, import_text):
    network, extras = example("pump"), ["sessions"]
    if in_a_file:
        bn = import_text(propagen.generate(network, backend, extras))
    else:
        bn = propagen.load(network, backend, extras)
    session = bn.Session({"Temperature": "hot"}, parameters={"wear_rate": 0.2})
    expected = session.marginals()
    session.symbolic_marginals()
    for twin in (pickle.loads(pickle.dumps(session)), copy.deepcopy(session)):
        assert type(twin) is bn.Session
        assert twin.messages_computed == session.messages_computed
        assert twin.marginals() == expected
        twin.retract("Temperature")
    assert session.evidence == {"Temperature": "hot"}
    earlier = bn.Session.__new__(bn.Session)  # As version 0.2.0 pickled it.
    earlier.__setstate__(session.__getstate__() | {"_proven": {}})
    assert earlier.marginals() == expected


def test_a_loaded_formula_unpickles_in_another_process():
    bn = propagen.load(example("castillo"))
    formula = bn.symbolic_marginals({"D": 0, "E": 0})["A"]["0"]
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer))"
    printed = subprocess.check_output(
        [sys.executable, "-c", script], input=pickle.dumps(formula)
    )
    assert printed.strip() == b"10*p0/(p0 + 9)"


def test_errors_pickle_with_their_details(import_text):
    for bn in (
        propagen.load(example("asia")),
        import_text(propagen.generate(example("asia"))),
    ):
        with pytest.raises(ValueError) as caught:
            bn.marginals({"smoke": "often"})
        twin = pickle.loads(pickle.dumps(caught.value))
        assert (str(twin), twin.choices) == (str(caught.value), ("yes", "no"))


def test_a_keyword_is_respelt_in_formulas():
    nodes = [binary("A", "lambda*None + lambda_/2 - lambda*lambda_/2")]
    bn = propagen.load(Network(nodes, ["lambda", "lambda_", "None"]))
    formula = bn.symbolic_marginals()["A"]["t"]
    spelt = {"lambda__": 0.5, "None_": 0.5, "lambda_": 0.25}
    assert eval(str(formula), {}, spelt) == formula(**spelt) == 0.3125
    assert formula(**{"lambda": 0.5, "None": 0.5, "lambda_": 0.25}) == 0.3125


def test_masked_cells_are_unobserved():
    bn = propagen.load(Network([Node("X", ["0", "1"], ["p", "1 - p"])], ["p"]), "numpy")
    cases = {"X": np.ma.array([1, 0], mask=[1, 0])}
    assert bn.marginals_batch(cases, parameters={"p": 0.2})["X"][:, 0] == approx(
        [0.2, 1]
    )
    with pytest.raises(ValueError, match="'p', row 1"):
        bn.marginals_batch(parameters={"p": np.ma.array([0.1, 0.2], mask=[0, 1])})


def test_columns_that_could_be_misread_are_refused():
    bn = propagen.load(
        Network([Node(n, ["0", "1"], [0.2, 0.8]) for n in "XY"]), "numpy"
    )
    frame = pd.DataFrame({"X": [1, 1], "Y": [0, 1]})
    for cases, cause in [
        (frame.to_dict(), r'to_dict\("list"\)'),
        ({"X": {0, 1}}, "one state for each case"),
        ({"X": frame.to_numpy()}, "one state for each case"),
        ({"X": frame["X"], "Y": frame["Y"][::-1]}, "differ in their index"),
    ]:
        with pytest.raises(ValueError, match=cause):
            bn.marginals_batch(cases)


@pytest.mark.parametrize(
    "prior, chance",
    [(1e-160, 1e-200), (1e-150, 2e-150), (1e-150, 1e-151), (1e-12, 1e-300)],
)
def test_a_small_posterior_survives_unlikely_evidence(backend, prior, chance):
    bn = propagen.load(star(prior, (1, chance, chance)), backend, ["sessions"])
    evidence = {"X0": "t"}
    found = [
        bn.marginals(evidence)["C"]["t"],
        bn.marginals(evidence, targets=["C"])["C"]["t"],
        bn.marginals(likelihoods={"C": {"t": chance, "f": chance}})["C"]["t"],
        bn.Session(evidence).marginals()["C"]["t"],
        bn.joint(["C"], evidence)["t",],
    ]
    if backend == "numpy":
        found.append(bn.marginals_batch({"X0": ["t"]})["C"][0, 0])
    assert found == approx([prior] * len(found), rel=1e-12, abs=0)


def test_a_negative_entry_is_refused_however_small():
    bn = propagen.load(Network([binary("A", "p - q")], ["p", "q"]))
    with pytest.raises(ValueError, match="negative"):
        bn.marginals(parameters={"p": 1e-17, "q": 2e-17})


def test_a_modules_bounds_are_relative():
    nodes = [binary("A", "p"), binary("B", "1e-7*(1 - p)", 0, parents=["A"])]
    bn = propagen.load(Network(nodes, ["p"]), extras=["analysis"])
    ranges = {"p": (0.1, 0.8)}
    assert bn.bounds("B", "t", ranges=ranges).high == approx(2.5e-8, rel=1e-6)
    assert 1 - bn.bounds("B", "f", ranges=ranges).low == approx(2.5e-8, rel=1e-6)

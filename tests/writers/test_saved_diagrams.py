"""Utilities, and what decisions know, in saved files and in pyAgrum."""

import pytest
from writer_samples import ENDINGS, TF

import propagen
from propagen import Decision, Network, Node, Parameter
from propagen.network.parts import LeftOutUtility, Utility

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

SEA = Node("Sea", ["calm", "rough", "wild"], [0.5, 0.25, 0.25])


def voyage(first_catch, parameters=()):
    """Sail unless the sea is wild: 0.5 * 40 + 0.25 * 8 - 0.25 * 1 - 1.5."""
    catch = [first_catch, 0, 8, 0, -90, -1]
    nodes = [
        SEA,
        Decision("Sail", TF, knows=["Sea"]),
        Utility("Catch", catch, ["Sea", "Sail"]),
        Utility("Berth", [-1.5, -1.5], ["Sail"]),
    ]
    return Network(nodes, parameters)


PRICED = voyage("2*price - 10", [Parameter("price", 25, (0, 100))])


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_diagram_reads_back(tmp_path, ending):
    saved = propagen.write(PRICED, tmp_path / f"a.{ending}")
    back = propagen.read(tmp_path / f"a.{ending}")
    assert back == (PRICED if ending == "bif" else voyage(40))
    assert saved["values"] == ({} if ending == "bif" else {"price": 25})


@pytest.mark.parametrize("ending", ENDINGS)
def test_names_are_respelt_throughout_a_diagram(tmp_path, ending):
    nodes = [
        Node("a b", ["<1", "1"], [0.5, 0.5]),
        Decision("node", TF, knows=["a b"]),
        Utility("a_b", [1, 2, 3, 4], ["node", "a b"]),
        Utility("net gain", [5, 6], ["a b"]),
        Utility("sunk", [-7]),
    ]
    propagen.write(Network(nodes), tmp_path / f"a.{ending}")
    back = propagen.read(tmp_path / f"a.{ending}")
    (decision,) = back.decisions
    (known,) = back.variables[decision].knows
    tables = [(u.parents, u.entries) for u in back.utilities.values()]
    assert tables == [
        ((decision, known), (1, 2, 3, 4)),
        ((known,), (5, 6)),
        ((), (-7,)),
    ]


def test_pyagrum_solves_the_model_and_the_file(tmp_path):
    import pyagrum

    propagen.write(PRICED, tmp_path / "a.bifxml")
    model = propagen.to_pyagrum(PRICED)
    for diagram in model, pyagrum.loadID(str(tmp_path / "a.bifxml")):
        solver = pyagrum.ShaferShenoyLIMIDInference(diagram)
        solver.makeInference()
        assert solver.MEU()["mean"] == pytest.approx(20.25)
    assert propagen.from_pyagrum(model) == voyage(40)


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_part_of_the_utilities_never_passes_for_the_whole(tmp_path, caplog, ending):
    network = Network(
        [*PRICED.variables.values(), LeftOutUtility("All", 'a "b"; c')],
        PRICED.parameters,
    )
    propagen.write(network, tmp_path / f"a.{ending}")
    back = propagen.read(tmp_path / f"a.{ending}")
    if ending == "bif":
        assert (back, back.left_out_utilities) == (network, {"All": 'a "b"; c'})
    else:
        assert not back.utilities
        assert "not complete without 'All'" in caplog.text


def test_plain_bif_and_pgmpy_lose_utilities_with_a_note(tmp_path, caplog):
    network = Network([SEA, Utility("Fuel", [1, 2, "x"], ["Sea"])], ["x"])
    propagen.write(network, tmp_path / "a.bif", plain=True)
    assert propagen.read(tmp_path / "a.bif") == Network([SEA])
    assert list(propagen.to_pgmpy(network).nodes()) == ["Sea"]
    assert caplog.text.count("so they are left out: Fuel") == 2

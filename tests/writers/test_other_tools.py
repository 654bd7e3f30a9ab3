"""A plain file gives pgmpy and pyAgrum the same network, or a note says otherwise."""

import itertools
from xml.etree import ElementTree

import pytest
from writer_samples import ENDINGS, PLAIN, TF

import propagen
from propagen import Decision, Network, Node, NoisyMax

pytestmark = pytest.mark.filterwarnings(
    "ignore::DeprecationWarning", "ignore::FutureWarning"
)

KEYWORDS = """network variable probability property type discrete default table class net
    node potential data decision utility continuous experience"""
AWKWARD = [
    *KEYWORDS.split(),
    *["Heart rate", "heart_rate", "a node b", "my_node", "stable2", "defaulted"],
    *["<7.5", ">=7.5", "0-5", "0", "1e5", "a.b", "(0, 40]", "50%", "a//b", "a/*b"],
    *['"q"', "a,b", "a;b", "a|b", "{a}", "a=b", "Öl", "雨", "雪"],
]


def awkward_chain():
    """Each name is a variable, a parent, and a state of a parent."""
    nodes = [Node(AWKWARD[0], [AWKWARD[0], "other"], [0.25, 0.75])]
    for at, (parent, name) in enumerate(itertools.pairwise(AWKWARD)):
        rows = [[at / 64, 1 - at / 64], [0.875, 0.125]]
        nodes.append(Node(name, [name, "other"], rows, [parent], title="a node b"))
    # Its table is the same in either order of parents.
    rows = [[1, 0], [0.5, 0.5], [0.5, 0.5], [0, 1]]
    nodes.append(Node("last", TF, rows, ["my_node", "table"]))
    return Network(nodes, name="0 probability")


def pyagrum_marginals(path):
    import pyagrum

    bn = pyagrum.loadBN(str(path))
    engine = pyagrum.LazyPropagation(bn)
    return {
        (name, state): probability
        for name in bn.names()
        for state, probability in zip(
            bn[name].labels(), engine.posterior(name).tolist()
        )
    }


def pgmpy_marginals(path):
    from pgmpy import readwrite
    from pgmpy.inference import VariableElimination

    kind = {".bifxml": "XMLBIF"}.get(path.suffix, path.suffix[1:].upper())
    model = getattr(readwrite, f"{kind}Reader")(str(path)).get_model()
    engine = VariableElimination(model)
    found = {}
    for name in model.nodes():
        marginal = engine.query([name], show_progress=False)
        states = marginal.state_names[name]
        found |= {(name, state): p for state, p in zip(states, marginal.values)}
    return found


def own_marginals(network, respelt=()):
    spelling = {(c["variable"], c["state"]): c["written"] for c in respelt}
    return {
        (spelling.get((name, None), name), spelling.get((name, state), state)): p
        for name, row in propagen.load(network).marginals().items()
        for state, p in row.items()
    }


@pytest.mark.parametrize("ending", ENDINGS)
def test_awkward_names(tmp_path, caplog, ending):
    network, path = awkward_chain(), tmp_path / f"a.{ending}"
    saved = propagen.write(network, path, plain=True)
    expected = pytest.approx(own_marginals(network, saved["respelt"]), rel=1e-6)
    assert pyagrum_marginals(path) == expected
    assert pgmpy_marginals(path) == expected
    assert "pyAgrum" not in caplog.text


def test_net_never_uses_a_reserved_word(tmp_path):
    words = ["class", "data", "decision", "net", "node", "potential"]
    network = Network([Node(word, TF, [0.5, 0.5]) for word in words])
    propagen.write(network, tmp_path / "a.net")
    back = propagen.read(tmp_path / "a.net").variables
    assert {name: v.title for name, v in back.items()} == {f"{w}_": w for w in words}
    assert len(pyagrum_marginals(tmp_path / "a.net")) == 2 * len(words)


def test_a_note_says_where_pyagrum_misreads_xdsl(tmp_path, caplog):
    expected = pytest.approx(own_marginals(PLAIN))
    for ending in ("xdsl", "bifxml"):
        propagen.write(PLAIN, tmp_path / f"a.{ending}", plain=True)
    assert "so give it a .bifxml file; it would misread: Boat" in caplog.text
    assert pyagrum_marginals(tmp_path / "a.bifxml") == expected
    assert pgmpy_marginals(tmp_path / "a.xdsl") == expected


@pytest.mark.parametrize("ending", ["bif", "net", "xdsl"])
def test_a_note_names_a_variable_with_one_state(tmp_path, caplog, ending):
    network = Network([Node("Sure", ["yes"], [1])])
    propagen.write(network, tmp_path / f"a.{ending}", plain=ending != "xdsl")
    assert "cannot load a variable with one state: Sure" in caplog.text


def test_a_note_gives_the_ending_that_pyagrum_knows(tmp_path, caplog):
    propagen.write(PLAIN, tmp_path / "a.xml", plain=True)
    assert "pyAgrum knows this format only by another ending: .bifxml" in caplog.text


def test_a_note_names_the_decisions_of_a_plain_file(tmp_path, caplog):
    propagen.write(Network([Decision("Go", TF)]), tmp_path / "a.net", plain=True)
    assert "cannot load decisions or utilities" in caplog.text


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_strengths_give_the_position_of_each_states_row(tmp_path, order):
    rows = [["0.5", "0.5"], ["0.25", "0.75"], ["0", "1"]]
    effects = {state: rows[at] for state, at in zip("abc", order)}
    causes = {("A", state): row for state, row in effects.items() if row != rows[-1]}
    network = Network(
        [Node("A", [*"abc"], [0.5, 0.25, 0.25]), NoisyMax("E", TF, causes)]
    )
    propagen.write(network, tmp_path / "a.xdsl")
    gate = ElementTree.parse(tmp_path / "a.xdsl").find(".//noisymax")
    written = [line.split() for line in gate.findtext("parameters").splitlines()]
    positions = map(int, gate.findtext("strengths").split())
    assert [written[at] for at in positions] == list(effects.values())
    assert written[2] == rows[-1]
    assert propagen.read(tmp_path / "a.xdsl") == network

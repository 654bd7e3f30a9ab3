"""What is saved reads back the same, in propagen and in other libraries."""

import random

import pytest
from writer_samples import ENDINGS, GATED, PLAIN, TF, entries, like

import propagen
from propagen import Decision, InputError, Network, Node, NoisyOr, Parameter

pytestmark = pytest.mark.filterwarnings(
    "ignore::DeprecationWarning", "ignore::FutureWarning"
)


def saved_and_read(network, path, **options):
    saved = propagen.write(network, path, **options)
    return saved, propagen.read(path)


def read_elsewhere(path):
    """Each library reads the formats that it gets right."""
    if path.suffix in (".bif", ".net"):
        import pyagrum

        return propagen.from_pyagrum(pyagrum.loadBN(str(path)))
    from pgmpy import readwrite

    reader = readwrite.XDSLReader if path.suffix == ".xdsl" else readwrite.XMLBIFReader
    return propagen.from_pgmpy(reader(str(path)).get_model())


@pytest.mark.parametrize("ending", ENDINGS)
def test_digits_and_decisions_are_kept(tmp_path, ending):
    long = Node("Long", TF, ["0.1234567890123456789012", "0.8765432109876543210988"])
    choice = [Decision("Sail", TF), Node("Wet", TF, [0.8, 0.2, 0, 1], ["Sail"])]
    network = Network([*PLAIN.variables.values(), long, *choice], name="harbour")
    _, back = saved_and_read(network, tmp_path / f"a.{ending}")
    assert (back, back.name) == (network, "harbour")


@pytest.mark.parametrize("ending", ENDINGS)
def test_other_libraries_read_a_file_with_bounds(tmp_path, ending):
    heat = Node("Heat", ["low", "high"], [0.75, 0.25], intervals=["[-5, 8.5)", ">=8.5"])
    network = Network([heat, Node("F", TF, [0.5, 0.5, 0.25, 0.75], ["Heat"])])
    propagen.write(network, tmp_path / f"a.{ending}")
    assert read_elsewhere(tmp_path / f"a.{ending}") == network


def test_plain_net_spares_pyagrum_an_infinite_bound(tmp_path):
    """Its reader stops at Hugin's `-infinity`."""
    heat = Node("Heat", ["low", "high"], [0.75, 0.25], intervals=["<80", ">=80"])
    propagen.write(Network([heat]), tmp_path / "a.net", plain=True)
    assert read_elsewhere(tmp_path / "a.net") == Network([heat])


def test_another_library_gets_no_bounds(caplog):
    heat = Node("Heat", ["low", "high"], [0.75, 0.25], intervals=["<80", ">=80"])
    propagen.to_pyagrum(Network([heat]))
    assert "the bounds of states are left out: Heat" in caplog.text


def test_bif_keeps_everything(tmp_path):
    extra = [
        Node("Thirds", TF, ["1/3", "2/3"]),
        Node("Never", TF, [0, 1]),
        Node("After", TF, [None, ["free", "1 - free"]], ["Never"]),
    ]
    parameters = [*GATED.parameters.values(), Parameter("free", None, (0, "1/3"))]
    network = Network([*GATED.variables.values(), *extra], parameters)
    assert saved_and_read(network, tmp_path / "a.bif")[1] == network


@pytest.mark.parametrize("ending", ENDINGS)
def test_gates_and_parameters_become_numbers(tmp_path, ending):
    path = tmp_path / f"a.{ending}"
    saved, back = saved_and_read(GATED, path, values={"s": 0.5}, plain=True)
    changed = GATED.with_values({"s": 0.5})
    assert not back.parameters
    assert sorted(saved["expanded"]) == list(GATED.gates)
    assert entries(back) == like(changed)
    assert entries(read_elsewhere(path)) == like(changed, rel=1e-6)


def test_xdsl_keeps_the_gates_that_it_has(tmp_path):
    saved, back = saved_and_read(GATED, tmp_path / "a.xdsl")
    assert sorted(saved["expanded"]) == ["All", "Most", "Spray"]
    assert list(back.gates) == ["Any", "Damage", "Late"]
    assert entries(back) == like(GATED)


def test_a_wide_gate_is_kept_or_refused(tmp_path):
    roots = [Node(f"C{k}", TF, [0.1, 0.9]) for k in range(120)]
    gate = NoisyOr("E", TF, {(root.name, "t"): 0.5 for root in roots})
    network = Network([*roots, gate])
    for ending in ("bif", "xdsl"):
        assert saved_and_read(network, tmp_path / f"a.{ending}")[1] == network
    with pytest.raises(InputError, match="the gate 'E' is too large"):
        propagen.write(network, tmp_path / "a.net")


@pytest.mark.parametrize("ending", ENDINGS)
def test_counts_and_undefined_rows_become_distributions(tmp_path, ending, caplog):
    nodes = [Node("A", TF, [7, 0]), Node("B", TF, [[1, 2], None], ["A"])]
    network = Network(nodes, normalize=True)
    assert entries(saved_and_read(network, tmp_path / f"a.{ending}")[1]) == like(
        network
    )
    assert "P(B | A=f) is undefined" in caplog.text


PIECES = [*"ab0 _-.,;:|=()[]{}<>&%#\"'\\/*\n\t\0é雨", "//", "/*", "-->", "nan", "leak"]
WORDS = ["table", "default", "property", "node", "potential", "gate", "a b", "a_b"]


@pytest.mark.parametrize("ending", ENDINGS)
def test_any_name_is_kept_or_respelt(tmp_path, ending):
    draw = random.Random(0)

    def names(count):
        texts = {"".join(draw.choices(PIECES, k=draw.randint(1, 4))) for _ in range(9)}
        return draw.sample(sorted(filter(str.strip, texts)) + WORDS[:3], count)

    for first in [*WORDS, *[None] * 40]:
        a, b, c = names(3)
        a = first if first and first not in (b, c) else a
        states = names(2)
        nodes = [
            Node(a, states, [0.25, 0.75]),
            Node(b, names(2), [0.5, 0.5, 0.125, 0.875], [a]),
            NoisyOr(c, names(2), {(a, states[0]): 0.5}),
        ]
        network = Network(nodes, name=b)
        saved, back = saved_and_read(network, tmp_path / f"a.{ending}")
        assert entries(back) == like(network, saved["respelt"])


def test_respelt_names_stay_apart_and_readable(tmp_path, caplog):
    network = Network([Node("CO2 level", ["<7.5", ">=7.5", "0", "x0"], [0.25] * 4)])
    _, back = saved_and_read(network, tmp_path / "a.xdsl")
    assert back.variables["CO2_level"].states == ("lt_7_5", "ge_7_5", "x0_2", "x0")
    assert "'CO2 level' as 'CO2_level', '<7.5' as 'lt_7_5'" in caplog.text


def test_other_libraries_give_the_same_marginals():
    import pyagrum
    from pgmpy.inference import VariableElimination

    evidence = {"Late": "t", "Most": "t"}
    expected = propagen.load(GATED.unfolded()).marginals(evidence)
    engine = pyagrum.LazyPropagation(propagen.to_pyagrum(GATED))
    engine.setEvidence(evidence)
    other = VariableElimination(propagen.to_pgmpy(GATED))
    for name in GATED.variables.keys() - evidence:
        row = pytest.approx(list(expected[name].values()), rel=1e-12, abs=0)
        assert engine.posterior(name).tolist() == row
        assert list(other.query([name], evidence, show_progress=False).values) == row


def test_other_libraries_never_average_over_a_decision():
    network = Network([Decision("D", TF), Node("X", TF, [0.8, 0.2, 0, 1], ["D"])])
    assert propagen.from_pyagrum(propagen.to_pyagrum(network)) == network
    with pytest.raises(InputError, match="would average over 'D'"):
        propagen.to_pgmpy(network)


def test_public_files(public_data, tmp_path):
    """Equal tables give equal marginals, with any evidence."""
    elsewhere = dict.fromkeys(ENDINGS, 0)
    for file in sorted((public_data / "formats").glob("*/*")):
        try:
            network = propagen.read(file)
        except InputError:
            continue
        network = network.with_values(dict.fromkeys(network.parameters, 0.25))
        for ending in ENDINGS:
            path = tmp_path / f"a.{ending}"
            saved, back = saved_and_read(network, path)
            expected = entries(network, saved["respelt"])
            assert close(entries(back), expected, 1e-14), (file, ending)
            assert len(back.decisions) == len(network.decisions)
            assert len(back.utilities) == len(network.utilities)
            assert not network.left_out_utilities
            if network.decisions or len(network.variables) > 100:
                continue
            if all(len(v.states) > 1 for v in network.variables.values()):
                saved = propagen.write(network, path, plain=True)
                expected = entries(network, saved["respelt"])
                found = entries(read_elsewhere(path))
                assert close(found, expected, 1e-6), (file, ending)
                elsewhere[ending] += 1
    assert min(elsewhere.values()) >= 25


def close(found, expected, rel):
    return found.keys() == expected.keys() and all(
        abs(found[key] - value) <= rel * value for key, value in expected.items()
    )

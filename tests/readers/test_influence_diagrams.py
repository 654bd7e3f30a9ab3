"""One diagram in every format: Sky informs Act, both bear on Wet, and there is a cost."""

import pytest
from reader_samples import read_text, refusal

import propagen
from propagen import Decision, Network, Node
from propagen.network.parts import Utility

WET = "0.8 0.2 0.1 0.9 0.3 0.7 0 1"
COST = "-5 -1.5 0 2"
DIAGRAM = Network(
    [
        Node("Sky", ["grey", "blue"], ["0.4", "0.6"]),
        Decision("Act", ["go", "stay"], knows=["Sky"]),
        Node("Wet", ["t", "f"], WET.split(), ["Sky", "Act"]),
        Utility("Cost", COST.split(), ["Wet", "Act"]),
    ]
)
FILES = {
    "a.xdsl": f"""<smile><nodes>
        <cpt id="Sky"><state id="grey"/><state id="blue"/>
          <probabilities>0.4 0.6</probabilities></cpt>
        <decision id="Act"><state id="go"/><state id="stay"/>
          <parents>Sky</parents></decision>
        <cpt id="Wet"><state id="t"/><state id="f"/><parents>Sky Act</parents>
          <probabilities>{WET}</probabilities></cpt>
        <utility id="Cost"><parents>Wet Act</parents>
          <utilities>{COST}</utilities></utility>
        <mau id="Total"><parents>Cost</parents><weights>1</weights></mau>
        </nodes></smile>""",
    "a.net": f"""net {{ }}
        node Sky {{ states = ("grey" "blue"); }}
        discrete decision Act {{ states = ("go" "stay"); }}
        node Wet {{ states = ("t" "f"); }}
        utility Cost {{ }}
        potential (Sky) {{ data = (0.4 0.6); }}
        potential (Act | Sky) {{ data = (1 1 1 1); }}
        potential (Wet | Sky Act) {{ data = ({WET}); }}
        potential (Cost | Wet Act) {{ data = ({COST}); }}""",
    "a.dne": f"""bnet a {{
        node Sky {{ states = (grey, blue); probs = (0.4, 0.6); }};
        node Act {{ kind = DECISION; states = (go, stay); parents = (Sky, Price);
            functable = (stay, go); }};
        node Wet {{ states = (t, f); parents = (Sky, Act); probs = ({WET}); }};
        node Price {{ kind = CONSTANT; }};
        node Cost {{ kind = UTILITY; discrete = FALSE; parents = (Wet, Act);
            functable = ({COST}); }};
        }};""",
    "a.xml": f"""<BIF VERSION="0.3"><NETWORK>
        <VARIABLE><NAME>Sky</NAME><OUTCOME>grey</OUTCOME><OUTCOME>blue</OUTCOME></VARIABLE>
        <VARIABLE TYPE="decision"><NAME>Act</NAME>
          <OUTCOME>go</OUTCOME><OUTCOME>stay</OUTCOME></VARIABLE>
        <VARIABLE><NAME>Wet</NAME><OUTCOME>t</OUTCOME><OUTCOME>f</OUTCOME></VARIABLE>
        <VARIABLE TYPE="utility"><NAME>Cost</NAME></VARIABLE>
        <DEFINITION><FOR>Sky</FOR><TABLE>0.4 0.6</TABLE></DEFINITION>
        <DEFINITION><FOR>Act</FOR><GIVEN>Sky</GIVEN></DEFINITION>
        <DEFINITION><FOR>Wet</FOR><GIVEN>Sky</GIVEN><GIVEN>Act</GIVEN>
          <TABLE>{WET}</TABLE></DEFINITION>
        <DEFINITION><FOR>Cost</FOR><GIVEN>Wet</GIVEN><GIVEN>Act</GIVEN>
          <TABLE>{COST}</TABLE></DEFINITION>
        </NETWORK></BIF>""",
}
BIF = """
    variable Sky { type discrete [ 2 ] { grey, blue }; }
    variable Act { type discrete [ 2 ] { go, stay }; }
    variable Wet { type discrete [ 2 ] { t, f }; }
    probability ( Sky ) { table 0.4, 0.6; }
    decision Act { knows Sky; }
    probability ( Wet | Sky, Act ) { table 0.8 0.1 0.3 0 0.2 0.9 0.7 1; }
    utility ( Cost | Wet, Act ) { (t, stay) -1.5; (t, go) -5; (f, stay) 2; default 0; }
"""


@pytest.mark.parametrize("name", [*FILES, "a.bif"])
def test_every_format_gives_the_same_diagram(tmp_path, name):
    assert read_text(tmp_path, name, FILES.get(name, BIF)) == DIAGRAM


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    ("table", "reason"),
    [("-5 0", "has 2 entries, not 4"), ("-5 0 0 price", "'price' is not a number")],
)
def test_a_faulty_utility_is_left_out(tmp_path, caplog, name, table, reason):
    network = read_text(tmp_path, name, FILES[name].replace(COST, table))
    assert network.variables == DIAGRAM.variables
    assert reason in network.left_out_utilities["Cost"]
    assert "the utility 'Cost' is left out" in caplog.text


def test_an_equation_is_no_table_of_utilities(tmp_path):
    text = FILES["a.dne"].replace(f"functable = ({COST})", 'equation = "Cost () = 1"')
    left_out = read_text(tmp_path, "a.dne", text).left_out_utilities
    assert left_out == {"Cost": "it has no table"}


@pytest.mark.parametrize(
    ("old", "new", "cause", "line"),
    [
        ("default 0;", "", "Cost(Wet=f, Act=go) is missing", 8),
        ("(t, go) -5;", "(t, go) -5, 1;", "Cost(Wet=t, Act=go)", 8),
        ("(t, go) -5;", "(t, go) fee;", "'fee' is not a declared parameter", 8),
        ("Cost | Wet", "Cost | Dry", "unknown variable 'Dry'", 8),
        ("( Cost |", "( Sky |", "'Sky' is declared twice", 8),
        ("knows Sky", "knows Sea", "unknown variable 'Sea'", 6),
    ],
)
def test_a_mistake_in_parametric_bif_is_refused(tmp_path, old, new, cause, line):
    assert refusal(tmp_path, "a.bif", BIF.replace(old, new), cause) == line


def with_combinations(nodes):
    text = FILES["a.xdsl"]
    fee = '<utility id="Fee"><parents>Act</parents><utilities>1 0</utilities></utility>'
    return text[: text.index("<mau")] + fee + nodes + "</nodes></smile>"


def test_weights_are_multiplied_along_every_path(tmp_path):
    text = with_combinations("""
        <mau id="Day"><parents>Cost Fee</parents><weights>0.1 -3</weights></mau>
        <mau id="All"><parents>Day Fee</parents><weights>2 0.5</weights></mau>
        <utility id="Apart"><utilities>7</utilities></utility>""")
    network = read_text(tmp_path, "a.xdsl", text)
    found = {n: list(map(str, u.entries)) for n, u in network.utilities.items()}
    cost = ["-1", "-0.3", "0", "0.4"]
    assert found == {"Apart": ["7"], "Cost": cost, "Fee": ["-5.5", "0"]}
    assert not network.left_out_utilities


@pytest.mark.parametrize(
    "node",
    [
        "<maux id='All'><parents>Cost Fee</parents><expression>Cost*Fee</expression></maux>",
        "<mau id='All'><parents>Cost Fee Act</parents><weights>1 2 3 4</weights></mau>",
        "<mau id='All'><parents>Cost Fee</parents><weights>1</weights></mau>",
    ],
)
def test_other_combinations_leave_the_probabilities_usable(tmp_path, node):
    network = read_text(tmp_path, "a.xdsl", with_combinations(node))
    assert list(network.left_out_utilities) == ["All"]
    wet = propagen.load(network).marginals({"Act": "go"})["Wet"]
    assert wet["t"] == pytest.approx(0.4 * 0.8 + 0.6 * 0.3)


def test_decisions_and_utilities_in_a_plate_are_unrolled(tmp_path):
    text = FILES["a.xdsl"]
    text = text[: text.index("<mau")] + "</nodes>"
    for name in ("Sky", "Act", "Wet", "Cost"):
        text = text.replace(f'id="{name}"', f'id="{name}" dynamic="plate"')
    text += """<dynamic numslices="2">
        <decision id="Act" order="1"><parents>Wet</parents></decision></dynamic></smile>"""
    network = read_text(tmp_path, "a.xdsl", text)
    assert network.variables["Act_1"].knows == ("Sky_1", "Wet_0")
    assert network.utilities["Cost_1"].parents == ("Wet_1", "Act_1")
    assert not network.left_out_utilities


def test_a_temporal_clone_is_refused_by_name(tmp_path):
    text = """class Rust { node Hull { states = ("t" "f"); }
        temporal T_Hull : Hull { label = ""; } }"""
    assert refusal(tmp_path, "a.oobn", text, "'T_Hull' is a temporal node") == 2


def test_a_utility_is_no_parent_of_a_chance_node(tmp_path):
    text = FILES["a.net"].replace("| Sky Act", "| Sky Cost")
    assert refusal(tmp_path, "a.net", text, "the utility 'Cost' cannot bear on") == 8


def test_pyagrum_diagrams_and_their_files(tmp_path):
    gum = pytest.importorskip("pyagrum")
    diagram = gum.fastID("Sky{grey|blue}->*Act{go|stay}->Wet{t|f}->$Cost;Sky->Wet")
    diagram.addArc("Act", "Cost")
    diagram.cpt("Sky").fillWith([0.4, 0.6])
    for (sky, act), row in DIAGRAM.variables["Wet"].labelled_rows():
        diagram.cpt("Wet")[{"Sky": sky, "Act": act}] = list(map(float, row))
    for (wet, act), cost in DIAGRAM.utilities["Cost"].labelled_entries():
        diagram.utility("Cost")[{"Wet": wet, "Act": act}] = float(cost)
    gum.saveID(diagram, str(tmp_path / "a.bifxml"))
    for network in propagen.from_pyagrum(diagram), propagen.read(tmp_path / "a.bifxml"):
        assert network.decisions == ("Act",)
        wet = propagen.load(network).marginals({"Act": "go"})["Wet"]
        assert wet["t"] == pytest.approx(0.4 * 0.8 + 0.6 * 0.3)
        assert network.variables["Act"].knows == ("Sky",)
        cost = network.utilities["Cost"]
        for labels, entry in cost.labelled_entries():
            assert diagram.utility("Cost")[dict(zip(cost.parents, labels))] == [entry]

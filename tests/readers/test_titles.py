"""The names that authors saw in their editors are read, and saved again."""

import pytest
from reader_samples import read_text

import propagen
from propagen import Network, Node
from propagen.network.parts import Utility

ENDINGS = ["bif", "bifxml", "net", "xdsl"]
FILES = {
    "a.xdsl": """<smile><nodes><cpt id="Node2"><state id="t" label="F8"/><state id="f"/>
        <probabilities>0.5 0.5</probabilities></cpt></nodes>
        <extensions><genie><submodel id="Part"><name>A part</name>
        <node id="Node2"><name>Oil
          pressure</name></node></submodel></genie></extensions></smile>""",
    "a.net": r"""node Node2 { label = "Oil\npressure"; states = ("t" "f"); }
        potential (Node2) { data = (0.5 0.5); }""",
    "a.dne": r"""bnet a { node Node2 { states = (t, f); probs = (0.5, 0.5);
        title = "Oil\npres\
          sure"; }; };""",
    "a.dsc": """belief network "a"
        node Node2 { name : "Oil pressure"; type : discrete [ 2 ] = { "t", "f" }; }
        probability ( Node2 ) { 0.5, 0.5; }""",
    "a.bif": """variable Node2 { type discrete [ 2 ] { t, f };
          property title = Oil pressure; }
        probability ( Node2 ) { table 0.5, 0.5; }""",
}


def titled(title):
    node = Node("A", ["t", "f"], [0.5, 0.5], title=title)
    return Network([node, Utility("U", [1, 2], ["A"], title=title)])


@pytest.mark.parametrize("name", FILES)
def test_titles_are_read(tmp_path, name):
    variable = read_text(tmp_path, name, FILES[name]).variables["Node2"]
    assert (variable.title, variable.state_titles) == ("Oil pressure", ())


@pytest.mark.parametrize("ending", ENDINGS)
def test_titles_are_saved(tmp_path, ending):
    title = "Öl > 5% & x = y; // <b>{a}</b>"
    if ending != "net":
        title += ' "hot" \\n'
    propagen.write(titled(title), tmp_path / f"a.{ending}")
    back = propagen.read(tmp_path / f"a.{ending}")
    assert back.variables["A"].title == back.utilities["U"].title == title


@pytest.mark.parametrize("ending", ENDINGS)
def test_titles_of_states_are_saved_or_noted(tmp_path, caplog, ending):
    text = FILES["a.dne"].replace(
        "probs", 'statetitles = ("Too low, or none", ); probs'
    )
    propagen.write(read_text(tmp_path, "a.dne", text), tmp_path / f"a.{ending}")
    titles = propagen.read(tmp_path / f"a.{ending}").variables["Node2"].state_titles
    if ending in ("bif", "bifxml"):
        assert titles == ("Too low, or none", "f")
    else:
        assert (
            "the titles of states are left out (BIF keeps them): Node2" in caplog.text
        )


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_plain_file_has_none(tmp_path, caplog, ending):
    propagen.write(titled("Oil pressure"), tmp_path / f"a.{ending}", plain=True)
    assert "pressure" not in (tmp_path / f"a.{ending}").read_text()
    assert "a plain file has no titles: A" in caplog.text

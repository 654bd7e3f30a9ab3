"""What a reader sees on a desktop, on a phone and on paper."""

import math

import pytest
from builders import binary, example, star

import propagen
from propagen import Decision, Network, Node, Parameter
from propagen.network.parts import LeftOutUtility, Utility

webdriver = pytest.importorskip("selenium.webdriver")

PHONE = 360


def in_python(shown):
    for typeset, typed in {"·": "*", "−": "-", "^": "**"}.items():
        shown = shown.replace(typeset, typed)
    return " ".join(shown.split())


def test_coolant_shows_its_formula_in_the_models_names(open_report):
    coolant = example("coolant")
    reader = open_report(coolant, ["Cooling"])
    formula = reader.find(".formula")
    assert formula.is_displayed() and "exp" not in formula.text
    tops = [term.location["y"] for term in reader.find_all(".formula .term")]
    assert len(set(tops)) == len(tops) > 5

    point = {"beta": 0.1, "pump_rate": 1e-4, "valve_rate": 3e-5, "hours": 2000}
    names = {"exp": math.exp, **point}
    definitions = [text.split(" = ") for text in reader.words(".definitions li")]
    assert [name for name, _ in definitions] == ["q_common", "q_pump", "q_valve"]
    names |= {name: eval(in_python(text), names) for name, text in definitions}
    shown = eval(in_python(formula.get_property("textContent")), names)
    expected = propagen.load(coolant).marginals(parameters=point)["Cooling"]["lost"]
    assert shown == pytest.approx(expected, rel=1e-5)


def sensors(count):
    groups = [(1, f"p{k}", 0.3) for k in range(count)]
    parameters = [Parameter(name, 0.4, (0.3, 0.5)) for _, name, _ in groups]
    return star(0.2, *groups, parameters=parameters)


def test_a_long_formula_opens_on_request(open_report):
    reader = open_report(sensors(4), ["C"], {f"X{k}": "f" for k in range(4)})
    assert not reader.find(".formula").is_displayed()
    assert reader.find("summary").text == "Formula of 32 terms"
    reader.find("summary").click()
    assert sum(term.is_displayed() for term in reader.find_all(".term")) == 32


def test_the_page_and_its_printout_say_what_was_set(open_report):
    pump = example("pump").with_intervention({"Bearing": "worn", "Puddle": "yes"})
    values = {"wear_rate": "1/7", "clog_rate": 0.1}
    # Neither Puddle nor wear_rate bears on what this page shows.
    reader = open_report(
        pump, ["Bearing", "Seal"], observables=["Bearing"], parameters=values
    )
    on_screen = reader.find("header").text
    with reader.printing():
        on_paper, summary = reader.find("header").text, reader.find("article").text
    for text in ("Bearing=worn", "Puddle=yes", "wear_rate=1/7", "clog_rate=0.1"):
        assert text in on_screen and text in on_paper
    assert summary.startswith("Seal = leaking")
    assert "Bearing=worn, Puddle=yes set from outside" in summary
    assert not reader.find_all("button.state")


@pytest.mark.parametrize("width", [PHONE, 1300])
def test_the_answers_and_find_stay_in_reach(open_report, width):
    reader = open_report(sensors(20), ["C"], width=width)
    wanted = [reader.find("#find"), *reader.find_all("#answers .value")]
    for element in (reader.slider("p0"), reader.slider("p19"), reader.find("footer")):
        reader.browser.execute_script("arguments[0].scrollIntoView()", element)
        assert all(map(reader.in_sight, [element, *wanted]))
    reader.find("#find").send_keys("X7")
    assert reader.in_sight(reader.state("X7", "f"))


def test_a_phone_shows_every_state_of_a_target(open_report):
    states = [f"stage {k}" for k in range(11)]
    network = Network([Node("A", states, list(range(1, 12)))], normalize=True)
    reader = open_report(network, ["A"], width=PHONE)
    assert reader.words("#answers .label") == states
    assert all(map(reader.in_sight, reader.find_all("#answers .value")))


def test_find_is_alphabetical(open_report):
    ordered = ["alcohol", "Bleeding", "Éclair", "fat", "x2", "X10", "Zinc"]
    reader = open_report(Network([binary(name, 0.5) for name in ordered]))
    assert reader.words("#find option")[1:] == ordered


def test_readers_see_titles(open_report):
    states, rows = ["s0", "s1"], [["p", "1 - p"], [0.1, 0.9]]
    nodes = [
        Node("Node1", states, [0.3, 0.7], title="Soil", state_titles=["wet", "dry"]),
        Node("Node2", states, rows, ["Node1"], title="Crop\nyield"),
        Node("Node3", states, [0.5, 0.5], title="Spare"),
        Node("Node4", states, [0.5, 0.5], title="Spare"),
    ]
    reader = open_report(Network(nodes, [Parameter("p", 0.8)]), ["Node2"])
    titles = ["Crop yield", "Soil", "Spare (Node3)", "Spare (Node4)"]
    assert reader.words("#find option")[1:] == sorted(reader.lines()) == titles
    reader.click("Soil", "wet")
    assert reader.findings() == ["Soil = wet"]
    assert reader.browser.current_url.endswith("e.Node1=s0")
    assert reader.find(".meaning").text == "P(Crop yield=s0 | Soil=wet)"
    reader.enter("p", "2")
    assert '"Crop yield"' in reader.problem()
    text = reader.find("body").text
    assert "Node1" not in text and "Node2" not in text


def test_long_names_are_whole_on_screen_and_on_paper(open_report):
    stems = ["Pressure in the secondary cooling circuit of the reactor, ", "W" * 50]
    names = [stem + end for stem in stems for end in ("north", "south")]
    nodes = [Node(name, names[:2], [0.5, 0.5]) for name in names]
    reader = open_report(Network(nodes))
    assert reader.spilling() == []
    with reader.printing():
        assert reader.spilling() == []
        assert sorted(reader.words("#diagram b")) == sorted(names)


def test_utilities_and_what_a_decision_knows(open_report):
    nodes = [
        Node("Oil", ["dry", "wet"], [0.6, 0.4]),
        binary("Result", 0.1, 0.8, parents=["Oil"]),
        Decision("Drill", ["yes", "no"], knows=["Result"]),
        Utility("Pay", [-70, "price - 70", 0, 0], ["Drill", "Oil"], title="Profit"),
        LeftOutUtility("Risk", "it is not a sum"),
    ]
    network = Network(nodes, [Parameter("price", 120, (50, 200))])
    reader = open_report(network, ["Oil"], {"Drill": "yes"})
    reader.click("Result", "t")
    assert reader.numbers()["Oil"]["dry"] == pytest.approx(0.06 / 0.38)
    assert reader.words("#diagram .utility") == ["Profit utility"]
    assert len(reader.find_all("#diagram g.known")) == 1
    assert reader.words("#utilities tr")[:3] == [
        "Drill Oil Utility",
        "yes dry −70",
        "yes wet price − 70",
    ]
    assert reader.words("#utilities li") == ["price = 120"]
    assert "Risk was left out: it is not a sum" in reader.find("#utilities").text
    reader.find("#view").send_keys("list")
    assert reader.words(".decision .parents") == ["Knows Result"]


FAULT_TREE = """<opsa-mef>
<define-fault-tree name="Supply">
  <define-gate name="no-power"><label>Loss of power</label>
    <and><basic-event name="grid"/><gate name="no-backup"/></and></define-gate>
  <define-gate name="no-backup">
    <or><basic-event name="diesel"/><not><basic-event name="fuel"/></not></or></define-gate>
</define-fault-tree>
<model-data>
  <define-parameter name="rate"><float value="2e-6"/></define-parameter>
  <define-basic-event name="grid"><float value="0.01"/></define-basic-event>
  <define-basic-event name="fuel"><float value="0.999"/></define-basic-event>
  <define-basic-event name="diesel">
    <exponential><parameter name="rate"/><system-mission-time/></exponential>
  </define-basic-event>
</model-data>
</opsa-mef>"""


def test_a_fault_tree(open_report, tmp_path):
    (tmp_path / "tree.xml").write_text(FAULT_TREE)
    reader = open_report(propagen.read(tmp_path / "tree.xml"), ["no-power"])
    reader.enter("mission_time", "1000")
    top = reader.find("#answers .value").get_attribute("title")
    assert float(top) == pytest.approx(0.01 * (1 - 0.999 * math.exp(-2e-3)))
    (definition,) = reader.words(".definitions li")
    assert definition.endswith("= 1 − exp(−rate·mission_time)")
    assert "no-backup OR with NOT" in reader.words("#diagram .title")
    reader.find("#view").send_keys("list")
    assert "Caused by diesel=true, fuel=false" in reader.words(".parents")

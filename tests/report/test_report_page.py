"""Reports in a real browser, against the Python module's numbers."""

import pytest
from builders import binary, chain, example

import propagen
from propagen import Decision, Network, Node, Parameter
from propagen.text.names import printable

webdriver = pytest.importorskip("selenium.webdriver")
Keys = webdriver.Keys


def test_clicks_and_sliders_give_the_modules_numbers(open_report):
    pump, seen = example("pump"), {"Temperature": "hot"}
    module, reader = propagen.load(pump), open_report(pump, ["Bearing"], seen)
    assert reader.numbers().keys() == pump.variables.keys()
    reader.assert_agrees(module, seen)
    assert not reader.find("#moved").is_displayed()

    reader.click("Vibration", "severe")
    reader.click("Vibration", "raised")
    reader.assert_agrees(module, seen | {"Vibration": "raised"})
    assert reader.texts("Bearing") == ["0.868", "0.132"]
    assert reader.find("#answers .value").text == "0.868"
    assert reader.lines()["Bearing"]["worn"]["bar"] == pytest.approx(0.868, abs=0.01)
    assert reader.find("#moved").is_displayed()

    drag = webdriver.ActionChains(reader.browser, duration=0)
    drag.drag_and_drop_by_offset(reader.slider("wear_rate"), 70, 0).perform()
    moved = {"wear_rate": reader.value("wear_rate"), "false_alarm": 0.0123}
    assert 0.18 < moved["wear_rate"] < 0.25
    reader.enter("false_alarm", "1.23e-2")
    reader.click("Temperature", "hot")
    reader.assert_agrees(module, {"Vibration": "raised"}, moved)

    reader.find("#clear").click()
    reader.assert_agrees(module, {}, moved)
    reader.find("#return").click()
    reader.assert_agrees(module, seen)
    assert not reader.find("#moved").is_displayed()


def test_impossible_evidence_leaves_no_stale_numbers(open_report):
    asia = example("asia")
    module, reader = propagen.load(asia), open_report(asia)
    reader.click("lung", "yes")
    assert reader.texts("either") == ["1", "0"]
    reader.click("either", "no")
    with pytest.raises(module.ImpossibleEvidence):
        module.marginals({"lung": "yes", "either": "no"})
    assert "impossible" in reader.problem()
    assert reader.texts("xray") == ["–", "–"]
    assert reader.lines()["xray"]["yes"]["bar"] == 0
    reader.find("#undo").click()
    assert not reader.problem()
    reader.assert_agrees(module, {"lung": "yes"})


def test_bad_values_are_named(open_report):
    reader = open_report(example("pump"))
    reader.enter("wear_rate", "0,2")
    assert "Type a number" in reader.find("#sliders").text
    reader.enter("wear_rate", "1.5")
    assert '"Bearing"' in reader.problem()
    assert reader.texts("Seal") == ["–", "–"]
    reader.find("#undo").click()
    assert reader.value("wear_rate") == 0.12


def test_gates_and_derived_parameters(open_report):
    coolant = example("coolant")
    reader = open_report(coolant.unfolded())
    assert reader.numbers().keys() == coolant.variables.keys()
    labels = [label.text for label in reader.find_all(".slider label")]
    assert labels == ["beta", "hours", "pump_rate", "valve_rate"]
    # The middle of a logarithmic slider is the geometric mean of its ends.
    reader.slider("pump_rate").send_keys(Keys.HOME)
    reader.slider("pump_rate").click()
    assert reader.value("pump_rate") == pytest.approx((5e-8 * 2e-6) ** 0.5, rel=0.03)
    reader.slider("hours").send_keys(Keys.END)
    reader.click("TrainA", "failed")
    values = {"pump_rate": reader.value("pump_rate"), "hours": 2190}
    reader.assert_agrees(propagen.load(coolant), {"TrainA": "failed"}, values)


def test_rare_events_and_their_complements_are_readable(open_report):
    nodes = [binary("A", "p"), binary("B", "2.5e-20"), binary("C", "r")]
    parameters = [Parameter("p", 1e-12), Parameter("r", "0.999999")]
    reader = open_report(Network(nodes, parameters))
    assert reader.texts("A") == ["1e-12", "1 − 1e-12"]
    assert reader.texts("B") == ["2.5e-20", "1 − 2.5e-20"]
    assert reader.lines()["A"]["t"]["bar"] == pytest.approx(8 / 20, abs=0.02)
    reader.slider("p").send_keys(Keys.RIGHT)
    reader.slider("r").send_keys(Keys.RIGHT)
    assert 1e-12 < reader.value("p") < 1.5e-12
    assert 0.8e-6 < 1 - reader.value("r") < 0.99e-6
    reader.slider("p").send_keys(Keys.HOME)
    assert reader.texts("A") == ["0", "1"]


def test_a_decision_can_be_changed_but_not_retracted(open_report):
    nodes = [Decision("D", ["go", "stay"]), binary("X", 0.2, 0.7, parents=["D"])]
    reader = open_report(Network(nodes), evidence={"D": "go"})
    reader.click("D", "go")
    assert reader.texts("X") == ["0.2", "0.8"]
    reader.click("D", "stay")
    reader.find("#clear").click()
    assert reader.texts("D") == ["", "chosen"]
    assert reader.texts("X") == ["0.7", "0.3"]


def test_the_keyboard_alone_enters_a_finding(open_report):
    reader = open_report(Network([binary("A", 0.5), binary("B", 1, 0.2, parents="A")]))
    reader.find("#fit").send_keys(Keys.TAB)
    keys = webdriver.ActionChains(reader.browser)
    keys.send_keys(Keys.TAB, Keys.DOWN, Keys.SPACE).perform()
    assert reader.state("B", "f").get_attribute("aria-pressed") == "true"
    assert reader.texts("A") == ["0", "1"]


def test_a_narrowed_page_on_a_phone(open_report):
    pump = example("pump")
    reader = open_report(pump, ["Seal"], observables=["Noise", "Flow"], width=360)
    assert reader.numbers().keys() == {"Seal", "Noise", "Flow"}
    reader.click("Noise", "grinding")
    reader.assert_agrees(propagen.load(pump), {"Noise": "grinding"})
    assert reader.words("#answers .value") == reader.texts("Seal")
    assert reader.find("html").get_property("scrollWidth") <= 360


def test_a_target_with_many_states_has_the_likeliest_first(open_report):
    states = [f"s{k}" for k in range(10)]
    network = Network([Node("A", states, list(range(1, 11)))], normalize=True)
    reader = open_report(network, ["A"])
    shown = [one for one in reader.find_all("#answers .label") if one.is_displayed()]
    shown.sort(key=lambda label: label.location["y"])
    assert [label.text for label in shown] == states[::-1]
    assert "only the 5 likeliest" in reader.find("#analysis").text


def test_paper_gets_a_list_where_the_diagram_is_too_large(open_report):
    reader = open_report(chain(20, 0.9, 0.2))
    with reader.printing():
        printed = reader.find("body").text
    assert "Depends on X19" in printed
    assert "Click" not in printed


def test_names_stay_text(open_report):
    names = [
        "</script><script>document.title='hacked'</script>",
        "<!--<script>",
        '"><img src=x onerror="document.title=1">',
        "__proto__",
        "globalThis",
        "*/ `${1}` {{ 7*7 }} &amp; \\",
        "雨\u2028\u202e\0\r\n</style>",
    ]
    states = [names[0], "__proto__", names[-1]]
    rows = [["globalThis", "0.5 - globalThis", 0.5], [0.1, 0.1, 0.8], [0.6, 0.3, 0.1]]
    nodes = [Node(name, states, rows, [names[0]]) for name in names[1:]]
    nodes.append(Node(names[0], states, [0.2, 0.3, 0.5]))
    network = Network(nodes, [Parameter("globalThis", 0.1, (0, 0.5))], name=names[2])
    seen = {names[2]: names[-1]}
    reader = open_report(network, [names[0]], seen)
    reader.click("__proto__", "__proto__")
    expected = propagen.load(network).marginals(seen | {"__proto__": "__proto__"})
    shown = reader.numbers()
    for name in names:
        row = {printable(state): p for state, p in expected[name].items()}
        assert shown[printable(name)] == pytest.approx(row)
    assert reader.browser.title == names[2]
    assert len(reader.find_all("script, img")) == 3


def test_hepar2_is_legible_and_right(open_report, public_data):
    hepar2 = propagen.read(public_data / "networks" / "hepar2.bif.gz")
    reader = open_report(hepar2)
    reader.click("jaundice", "present")
    reader.click("age", "age65_100")
    seen = {"jaundice": "present", "age": "age65_100"}
    reader.assert_agrees(propagen.load(hepar2), seen)
    assert reader.spilling() == []

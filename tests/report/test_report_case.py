"""The reader's case: kept in the address, undone, and never beside other numbers."""

import re

import pytest
from builders import ROOT, binary, example

import propagen
from propagen import Decision, Network, Node, Parameter

webdriver = pytest.importorskip("selenium.webdriver")
Keys = webdriver.Keys

PUMP = example("pump")
HOT = {"Temperature": "hot"}


@pytest.fixture(scope="module")
def pump_module():
    return propagen.load(PUMP)


def test_a_reload_a_link_and_back_keep_the_case(open_report, pump_module):
    reader = open_report(PUMP, ["Bearing"], HOT)
    browser = reader.browser
    reader.click("Temperature", "hot")
    without_findings = browser.current_url
    reader.click("Noise", "grinding")
    reader.enter("wear_rate", "0.2")
    case = {"Noise": "grinding"}, {"wear_rate": 0.2}
    link = browser.current_url
    assert link.endswith("#case&e.Noise=grinding&set.wear_rate=0.2")

    reader.find("#to-analysis").click()
    browser.refresh()
    reader.assert_agrees(pump_module, *case)
    browser.get("about:blank")
    browser.back()
    reader.assert_agrees(pump_module, *case)
    assert reader.value("wear_rate") == 0.2

    browser.back()
    reader.assert_agrees(pump_module, case[0])
    browser.forward()
    reader.assert_agrees(pump_module, *case)
    reader.follow(without_findings)
    reader.assert_agrees(pump_module, {})
    # Pasted into the open page, a link does not load it again.
    browser.get(link)
    reader.assert_agrees(pump_module, *case)
    reader.find("#undo").click()
    reader.assert_agrees(pump_module, {})


def test_any_name_survives_the_address(open_report):
    name, state = "a&b=c #%+雨", "<7.5 & ?"
    network = Network([Node(name, [state, "other"], ["p", "1 - p"])], ["p"])
    reader = open_report(network)
    reader.click(name, state)
    reader.enter("p", "1e-21")
    reader.follow(reader.browser.current_url)
    assert reader.findings() == [f"{name} = {state}"]
    assert reader.value("p") == 1e-21


def test_unknown_parts_of_a_link_get_a_message(open_report, pump_module):
    reader = open_report(PUMP, ["Seal"], observables=["Noise", "Flow"])
    faults = {
        "e.<img>=1": "no variable “<img>”",
        "e.Flow=__proto__": "Flow has no state “__proto__”",
        "e.Seal=tight": "Seal takes no findings",
        "set.rate=1": "no slider for “rate”",
        "set.wear_rate=1/5": "wear_rate needs a number, not “1/5”",
    }
    reader.follow(f"{reader.page_address()}#e.Noise=quiet&{'&'.join(faults)}")
    message = reader.find("#ignored").text
    assert all(fault in message for fault in faults.values()), message
    assert not reader.find_all("img")
    reader.assert_agrees(pump_module, {"Noise": "quiet"})
    reader.click("Flow", "low")
    assert not reader.find("#ignored").is_displayed()


def test_every_change_can_be_undone(open_report, pump_module):
    reader = open_report(PUMP, ["Bearing"], HOT)
    assert reader.find("#undo").get_attribute("aria-disabled") == "true"
    reader.click("Flow", "low")
    drag = webdriver.ActionChains(reader.browser, duration=0)
    drag.click_and_hold(reader.slider("wear_rate")).move_by_offset(20, 0)
    drag.move_by_offset(20, 0).release().perform()
    moved = {"wear_rate": reader.value("wear_rate")}
    reader.find("#clear").click()
    reader.find("#return").click()
    reader.browser.refresh()
    both = HOT | {"Flow": "low"}
    for case in [({}, moved), (both, moved), (both, {}), (HOT, {})]:
        reader.find("#undo").click()
        reader.assert_agrees(pump_module, *case)
    assert reader.find("#undo").get_attribute("aria-disabled") == "true"
    assert "#" not in reader.browser.current_url


def test_the_answers_follow_a_value_as_it_is_typed(open_report, pump_module):
    reader = open_report(PUMP, ["Bearing"])
    reader.type("wear_rate", "2e")
    with reader.printing():
        assert reader.words("#answers .value") == ["–", "–"]
        assert "until wear_rate is a number" in reader.problem()
    reader.field("wear_rate").send_keys("-1")
    reader.assert_agrees(pump_module, {}, {"wear_rate": 0.2})

    reader.type("clog_rate", "lots")
    reader.click("Flow", "low")
    assert reader.value("clog_rate") == 0.08
    reader.assert_agrees(pump_module, {"Flow": "low"}, {"wear_rate": 0.2})


def test_each_summary_is_printed_with_its_case_and_warning(open_report):
    reader = open_report(PUMP, ["Bearing", "Noise"], HOT)
    assert not any("Not for your" in text for text in reader.words("article"))
    reader.click("Flow", "low")
    with reader.printing():
        blocks = reader.find_all("article .together")
        assert len(blocks) == 4
        for block in blocks:
            assert block.value_of_css_property("break-inside") == "avoid"
            for words in ("Not for your present", "Temperature=hot", "Effect of 1%"):
                assert words in block.text


def test_the_web_example_follows_its_menus_after_back(browser, tmp_path):
    # A page that is opened as a file cannot import, so it gets the function's text.
    function = (ROOT / "generated" / "triage.mjs").read_text(encoding="utf-8")
    page = (ROOT / "examples" / "web" / "index.html").read_text(encoding="utf-8")
    path = tmp_path / "index.html"
    path.write_text(re.sub("import {.*", lambda _: function, page), encoding="utf-8")
    browser.get(path.as_uri())
    for menu in browser.find_elements("css selector", "select"):
        menu.send_keys("y")
    browser.get("about:blank")
    browser.back()
    menus = browser.find_elements("css selector", "select")
    seen = {menu.get_attribute("name"): menu.get_property("value") for menu in menus}
    assert set(seen.values()) == {"yes"}
    expected = propagen.query(example("asia"), ["lung"], seen)["lung"]["yes"]
    assert browser.find_element("css selector", "output").text == f"{expected:.1%}"


def test_the_logarithmic_scale_follows_the_numbers(open_report):
    reader = open_report(example("coolant"), ["Cooling"])
    bars, scale = reader.lines(), reader.find("#scale-note").text
    reader.enter("pump_rate", "0.05")
    assert reader.find("#scale-note").text != scale
    reader.find("#restart").click()
    assert (reader.lines(), reader.find("#scale-note").text) == (bars, scale)


def test_the_smallest_set_that_clashes_is_marked(open_report):
    # Top is true if A and B both are, or if C is. Each of those clashes with Top=f.
    roots = [binary(name, 0.5) for name in ("A", "B", "C", "Other")]
    top = binary("Top", 1, 1, 1, 0, 1, 0, 1, 0, parents=["A", "B", "C"])
    reader = open_report(Network([*roots, top]))
    for name in ("A", "Other", "B", "C"):
        reader.click(name, "t")
    reader.click("Top", "f")
    assert reader.findings("#findings .clash") == ["C = t", "Top = f"]
    assert sorted(reader.words("#diagram .clash b")) == ["C", "Top"]
    assert "impossible together: C = t, Top = f." in reader.problem()
    reader.click("C", "t")
    assert reader.findings("#findings .clash") == ["A = t", "B = t", "Top = f"]
    reader.click("A", "t")
    assert not reader.find_all(".clash") and not reader.problem()


def test_a_clash_names_the_decision_and_the_value_behind_it(open_report):
    nodes = [
        Decision("D", ["go", "stay"]),
        Decision("Idle", ["go", "stay"]),
        binary("X", "p", "q", parents=["D"]),
    ]
    network = Network(nodes, [Parameter("p", 0.5), Parameter("q", 0.5)])
    reader = open_report(network, evidence={"D": "go", "Idle": "go", "X": "t"})
    reader.enter("q", "0.25")
    reader.enter("p", "0")
    assert "impossible together at p = 0: D = go, X = t." in reader.problem()


def test_a_negative_entry_names_its_parameter(open_report):
    reader = open_report(PUMP)
    reader.enter("clog_rate", "0.1")
    reader.enter("wear_rate", "1.5")
    assert "at wear_rate = 1.5, because" in reader.problem()
    assert reader.words(".slider.clash label") == ["wear_rate"]

    reader = open_report(example("coolant"))
    reader.enter("hours", "1000")
    reader.enter("valve_rate", "-1e-8")
    assert "at valve_rate = -1e-8, because" in reader.problem()


def test_retracting_by_keyboard_moves_to_the_next_finding(open_report):
    seen = {"Flow": "low", "Noise": "quiet", "Puddle": "no"}
    reader = open_report(PUMP, evidence=seen)
    first, _, last = reader.findings()

    def focused():
        return reader.browser.switch_to.active_element

    reader.find_all("#findings button")[1].send_keys(Keys.ENTER)
    assert focused().accessible_name == f"Retract {last}"
    focused().send_keys(Keys.ENTER)
    assert focused().accessible_name == f"Retract {first}"
    focused().send_keys(Keys.ENTER)
    assert focused().text == "None."

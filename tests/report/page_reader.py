"""Does in a browser what a reader of a report does."""

import contextlib
import json

import pytest

CARDS = """
return [...document.querySelectorAll("#diagram .card:has(.state)")].map((card) => [
    card.querySelector("b").textContent,
    [...card.querySelectorAll(".state")].map((line) => [
        line.querySelector(".label").textContent,
        {
            element: arguments[0] ? line : null,
            text: line.querySelector(".value").textContent,
            number: line.querySelector(".value").title,
            bar: line.querySelector(".bar").offsetWidth / line.offsetWidth,
        },
    ]),
]);
"""

# Whether the middle of an element is on the screen, with nothing over it.
IN_SIGHT = """
const { left, top, width, height } = arguments[0].getBoundingClientRect();
return arguments[0].contains(document.elementFromPoint(left + width / 2, top + height / 2));
"""
SPILLING = """
return [...document.querySelectorAll("#diagram .card")]
    .filter((card) => {
        const planned = parseFloat(card.style.getPropertyValue("--height"));
        return card.scrollWidth > card.clientWidth || card.offsetHeight > planned + 2;
    })
    .map((card) => card.textContent);
"""


class Reader:
    def __init__(self, browser):
        self.browser = browser

    def open(self, path, width):
        screen = {
            "width": width,
            "height": 900,
            "deviceScaleFactor": 1,
            "mobile": False,
        }
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        self.browser.get("about:blank")
        self.requests()
        self.browser.get(path.as_uri())

    def follow(self, address):
        """As a colleague does, who has not seen the page before."""
        self.browser.get("about:blank")
        self.browser.get(address)

    def page_address(self):
        return self.browser.current_url.partition("#")[0]

    @contextlib.contextmanager
    def printing(self):
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
        self.browser.execute_script("dispatchEvent(new Event('beforeprint'))")
        try:
            yield
        finally:
            self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": ""})
            self.browser.execute_script("dispatchEvent(new Event('afterprint'))")

    def in_sight(self, element):
        return self.browser.execute_script(IN_SIGHT, element)

    def words(self, selector):
        """The text that each of these elements shows, on one line."""
        return [" ".join(one.text.split()) for one in self.find_all(selector)]

    def findings(self, selector="#findings li"):
        return [text.removesuffix("×").strip() for text in self.words(selector)]

    def requests(self):
        """The addresses that the page has asked for since the last call."""
        log = self.browser.get_log("performance")
        events = [json.loads(entry["message"])["message"] for entry in log]
        return {
            event["params"]["request"]["url"]
            for event in events
            if event["method"] == "Network.requestWillBeSent"
        }

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def find_all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def lines(self, with_elements=False):
        cards = self.browser.execute_script(CARDS, with_elements)
        return {name: dict(lines) for name, lines in cards}

    def state(self, variable, state):
        return self.lines(with_elements=True)[variable][state]["element"]

    def click(self, variable, state):
        line = self.state(variable, state)
        self.browser.execute_script(
            "arguments[0].scrollIntoView({block: 'center'})", line
        )
        line.click()

    def texts(self, variable):
        return [line["text"] for line in self.lines()[variable].values()]

    def numbers(self):
        return {
            name: {state: float(line["number"]) for state, line in lines.items()}
            for name, lines in self.lines().items()
        }

    def _slider(self, name):
        sliders = self.find_all(".slider")
        return next(one for one in sliders if one.text.split()[0] == name)

    def slider(self, name):
        return self._slider(name).find_element("css selector", "[type=range]")

    def field(self, name):
        return self._slider(name).find_element("css selector", "[type=text]")

    def value(self, name):
        return float(self.field(name).get_property("value"))

    def enter(self, name, text):
        self.type(name, text + "\n")

    def type(self, name, text):
        self.browser.execute_script("arguments[0].select()", field := self.field(name))
        field.send_keys(text)

    def problem(self):
        return self.find("#problem").text

    def assert_agrees(self, module, evidence, parameters=None):
        expected = module.marginals(evidence, parameters=parameters)
        shown = self.numbers()
        assert shown
        for name, row in shown.items():
            assert row == pytest.approx(expected[name], rel=1e-9, abs=0), name

    def spilling(self):
        """The cards that cut their text, or are taller than the layout allowed for."""
        return self.browser.execute_script(SPILLING)

"""Puts a report's content, style and scripts in one HTML file."""

import base64
import decimal
import hashlib
from collections.abc import Mapping
from fractions import Fraction
from importlib import resources
from typing import NamedTuple

from propagen.formulas.definitions import value_text
from propagen.inference.question import chosen_variables
from propagen.saving.marker import MARKER
from propagen.tasks.report import drawing, picture, texts
from propagen.tasks.report.drawing import MAX_DRAWN_VARIABLES, Drawing
from propagen.tasks.report.layout import Size
from propagen.tasks.report.sliders import Slider
from propagen.tasks.report.start import Start
from propagen.tasks.report.summaries import MAX_STATES, Summary
from propagen.tasks.report.templates import template
from propagen.tasks.report.titles import Titles
from propagen.tasks.report.utilities import listings
from propagen.text.names import printable

# The generated function, under the name by which the page's script calls it.
FUNCTION = "networkMarginals"

_SCRIPTS = (
    "numbers",
    "model",
    "address",
    "blame",
    "bars",
    "findings",
    "sliders",
    "diagram",
    "main",
)
_STYLES = ("page", "diagram", "print")
_PASTE = "// --- Pasted from here\n"
# The room on a sheet of A4 or Letter, in pixels, and the scales that read well there.
_SHEET = Size(680, 880)
_LEAST_PRINTED_SCALE, _MOST_PRINTED_SCALE = 0.62, 0.8


class Content(NamedTuple):
    title: str
    start: Start
    titles: Titles
    targets: list[str]
    # The variables that have bars, and those that take findings.
    shown: list[str]
    clickable: list[str]
    sliders: list[Slider]
    summaries: list[Summary]
    # The source of an ES module that defines FUNCTION.
    function: str


def html(content: Content) -> str:
    start, titles, network = content.start, content.titles, content.start.network
    names = chosen_variables(network.ancestral(content.shown), None)
    if len(names) > MAX_DRAWN_VARIABLES:
        names = content.shown
    drawn = drawing.draw(network, names, set(content.shown))
    numbers = {node.name: at for at, node in enumerate(drawn.nodes)}
    scale = min(
        _MOST_PRINTED_SCALE, *(room / size for room, size in zip(_SHEET, drawn.size))
    )
    # Where the bars would be too small on paper, they are listed under an outline.
    outline = None
    if scale < _LEAST_PRINTED_SCALE:
        outline = picture.svg(drawing.draw(network, names, ()), content.title, {}, {})
    # The function's module is apart, so that its names cannot meet the page's.
    handover = f"Object.assign(globalThis, {{ {FUNCTION}, ImpossibleEvidence }});"
    scripts = [
        f"{content.function}\n{handover}\n",
        "".join(_source(f"{name}.mjs").partition(_PASTE)[2] for name in _SCRIPTS),
    ]
    return template("page.html").render(
        content._asdict(),
        marker=MARKER,
        drawn=drawn,
        numbers=numbers,
        has_bare_boxes=len(names) > len(content.shown),
        findings=titles.findings(start.evidence),
        interventions=titles.findings(start.interventions),
        settings_text=_settings_text,
        utilities=listings(start, [slider.name for slider in content.sliders]),
        left_out=len(network.variables) - len(names),
        printed_scale=round(scale, 3),
        outline=outline,
        most_summarised=MAX_STATES,
        model=_model(content, drawn, numbers),
        style="\n".join(_source(f"{name}.css") for name in _STYLES),
        scripts=scripts,
        hashes=list(map(_hash, scripts)),
        drawing=drawing,
        texts=texts,
        down=decimal.ROUND_FLOOR,
        up=decimal.ROUND_CEILING,
    )


def _settings_text(values: Mapping[str, Fraction]) -> str:
    return ", ".join(f"{name}={value_text(value)}" for name, value in values.items())


def _model(
    content: Content, drawn: Drawing, numbers: Mapping[str, int]
) -> dict[str, object]:
    """What the script needs. The page's elements refer to it by position."""
    summarised = {(summary.variable, summary.state) for summary in content.summaries}
    clickable = set(content.clickable)
    variables = [
        {
            "name": node.name,
            "title": printable(node.heading.text),
            "states": list(node.states),
            "labels": [printable(caption.text) for caption in node.states.values()],
            "isDecision": node.role == "decision",
            "takesFindings": node.name in clickable,
            "summarised": [
                at
                for at, state in enumerate(node.states)
                if (node.name, state) in summarised
            ],
        }
        for node in drawn.nodes
    ]
    findings = [
        (numbers[name], content.start.network.variables[name].states.index(state))
        for name, state in content.start.evidence.items()
    ]
    sliders = [slider._asdict() for slider in content.sliders]
    return {"variables": variables, "findings": findings, "sliders": sliders}


def _source(file: str) -> str:
    return (resources.files("propagen.templates") / "report" / file).read_text("utf-8")


def _hash(script: str) -> str:
    """By which the page's security policy lets this script run, and no other."""
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()

"""A network as boxes and arrows."""

import math
from collections.abc import Collection
from typing import NamedTuple

from propagen.network.model import Network
from propagen.tasks.report.layout import Arrow, Box, Size, lay_out
from propagen.tasks.report.texts import text_width

MAX_DRAWN_VARIABLES = 500

# In pixels. The page's style sheet and the picture take these.
TITLE_HEIGHT, ROW_HEIGHT, PADDING = 24, 20, 7
BOLD, SMALL = 1.07, 0.85
VALUE_WIDTH = 74
_LEAST_WIDTH, _MOST_WIDTH = 44, 280


class DrawnVariable(NamedTuple):
    name: str
    # What kind of gate it is, or that it is a decision. Empty for a table.
    kind: str
    parents: list[str]
    # Empty where the box holds only the name.
    states: tuple[str, ...]
    box: Box


class Drawing(NamedTuple):
    size: Size
    variables: list[DrawnVariable]
    arrows: list[Arrow]


def draw(network: Network, names: list[str], with_bars: Collection[str]) -> Drawing:
    """These variables, and the arcs among them."""
    drawn = set(names)
    parents = {
        n: [p for p in network.variables[n].parents if p in drawn] for n in names
    }
    kinds = {name: _kind(network, name) for name in names}
    states = {n: network.variables[n].states if n in with_bars else () for n in names}
    layout = lay_out(parents, {n: _size(n, kinds[n], states[n]) for n in names})
    variables = [
        DrawnVariable(name, kinds[name], parents[name], states[name], box)
        for name, box in layout.boxes.items()
    ]
    return Drawing(layout.size, variables, layout.arrows)


def kind_width(kind: str) -> float:
    return PADDING + SMALL * text_width(kind) if kind else 0


def _kind(network: Network, name: str) -> str:
    gate = network.gates.get(name)
    if gate is None:
        return "decision" if network.variables[name].is_decision else ""
    if gate.at_least is None:
        return "noisy OR" if gate.kind == "noisy-or" else "noisy MAX"
    if gate.at_least == 1:
        return "OR"
    causes = len(gate.parents)
    return "AND" if gate.at_least == causes else f"{gate.at_least} of {causes}"


def _size(name: str, kind: str, states: tuple[str, ...]) -> Size:
    title = BOLD * text_width(name) + kind_width(kind)
    widest = max([title, *(text_width(state) + VALUE_WIDTH for state in states)])
    width = min(max(math.ceil(widest) + 2 * PADDING + 2, _LEAST_WIDTH), _MOST_WIDTH)
    return Size(width, TITLE_HEIGHT + ROW_HEIGHT * len(states) + 2)

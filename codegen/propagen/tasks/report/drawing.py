"""A network as boxes and arrows."""

import math
from collections.abc import Collection, Mapping
from typing import Literal, NamedTuple

from propagen.network.model import Network
from propagen.tasks.report.layout import Arrow, Rectangle, Size, lay_out
from propagen.tasks.report.texts import text_width, wrapped
from propagen.tasks.report.titles import Titles

MAX_DRAWN_VARIABLES = 500

# In pixels. The page's style sheet and the picture take these.
TITLE_HEIGHT, ROW_HEIGHT, LINE_HEIGHT, PADDING = 24, 20, 15, 7
_BOLD, _SMALL = 1.07, 0.85
_VALUE_WIDTH = 74
_BORDERS = 2
_LEAST_ROOM, _MOST_ROOM = 28, 264

Role = Literal["chance", "decision", "utility"]


class Caption(NamedTuple):
    """A title or a state. It takes as many lines as it needs, and is never cut."""

    text: str
    lines: list[str]
    # Within its box.
    top: int
    height: int


class DrawnNode(NamedTuple):
    name: str
    role: Role
    # The words beside its title, such as the kind of a gate. Empty for a table.
    kind: str
    # For a decision, what it knows.
    parents: tuple[str, ...]
    heading: Caption
    # Empty where the box holds only the title.
    states: dict[str, Caption]
    box: Rectangle


class Drawing(NamedTuple):
    size: Size
    nodes: list[DrawnNode]
    arrows: list[Arrow]

    @property
    def decisions(self) -> set[str]:
        """The arrows into these bring what is known, and are dashed."""
        return {node.name for node in self.nodes if node.role == "decision"}


def draw(network: Network, names: list[str], with_bars: Collection[str]) -> Drawing:
    """These variables, the utilities, and the arcs among them."""
    titles = Titles(network)
    nodes = {}
    for name in [*names, *network.utilities]:
        states = network.variables[name].states if name in with_bars else ()
        labels = {state: titles.state(name, state) for state in states}
        nodes[name] = _unplaced(network, name, titles.of(name), labels)
    arcs = {n: [p for p in node.parents if p in nodes] for n, node in nodes.items()}
    sizes = {n: Size(node.box.width, node.box.height) for n, node in nodes.items()}
    layout = lay_out(arcs, sizes)
    placed = [nodes[name]._replace(box=box) for name, box in layout.boxes.items()]
    return Drawing(layout.size, placed, layout.arrows)


def _unplaced(
    network: Network, name: str, title: str, labels: Mapping[str, str]
) -> DrawnNode:
    role: Role
    if name in network.utilities:
        role, kind, parents = "utility", "utility", network.utilities[name].parents
    else:
        variable = network.variables[name]
        role = "decision" if variable.is_decision else "chance"
        kind, parents = _kind(network, name), variable.predecessors

    kind_width = PADDING + _SMALL * text_width(kind) if kind else 0
    widths = [text_width(label) + _VALUE_WIDTH for label in labels.values()]
    widest = max([_BOLD * text_width(title) + kind_width, _LEAST_ROOM, *widths])
    room = min(math.floor(widest) + 1, _MOST_ROOM)

    heading = _caption(title, (room - kind_width) / _BOLD, 0, TITLE_HEIGHT)
    states, bottom = {}, heading.height
    for state, label in labels.items():
        states[state] = _caption(label, room - _VALUE_WIDTH, bottom, ROW_HEIGHT)
        bottom += states[state].height
    box = Rectangle(0, 0, room + 2 * PADDING + _BORDERS, bottom + _BORDERS)
    return DrawnNode(name, role, kind, parents, heading, states, box)


def _caption(text: str, room: float, top: int, least_height: int) -> Caption:
    lines = wrapped(text, room)
    return Caption(text, lines, top, least_height + LINE_HEIGHT * (len(lines) - 1))


def _kind(network: Network, name: str) -> str:
    variable, gate = network.variables[name], network.gates.get(name)
    if variable.is_set:
        return "set"
    if gate is None:
        return "decision" if variable.is_decision else ""
    if gate.at_least is None:
        return "noisy OR" if gate.kind == "noisy-or" else "noisy MAX"
    count = len(gate.parents)
    kind = "AND" if gate.at_least == count else f"{gate.at_least} of {count}"
    if gate.at_least == 1:
        kind = "OR"
    # In a fault tree, an arrow would otherwise be taken to bring the event itself.
    if any(state == "false" for _, state in gate.causes):
        return "NOT" if count == 1 else f"{kind} with NOT"
    return kind

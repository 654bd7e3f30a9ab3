"""Places boxes and arrows, in pixels. The layers run down, or across if that is narrower."""

import itertools
from collections.abc import Mapping
from typing import NamedTuple

from scipy.optimize import isotonic_regression

from propagen.tasks.report.layers import Layers, Parents, Slot

_MARGIN = 12
# Between two lanes, a lane and a box, and two boxes.
_GAPS = (7, 15, 18)
_LEAST_LAYER_GAP, _MOST_LAYER_GAP = 48, 72
_HEAD_LENGTH, _HEAD_HALF_WIDTH, _HEAD_SPACING = 8, 4, 14
_ROUNDS = 40
# A link between two lanes pulls harder than others, which keeps long arrows straight.
_LANE_PULL = 8
# Up to this width, layers always run down.
_COMFORTABLE_WIDTH = 1_050


class Size(NamedTuple):
    width: int
    height: int


class Rectangle(NamedTuple):
    left: int
    top: int
    width: int
    height: int


class Arrow(NamedTuple):
    parent: str
    child: str
    # Both are the data of SVG paths.
    line: str
    head: str


class Layout(NamedTuple):
    size: Size
    # In reading order, layer by layer.
    boxes: dict[str, Rectangle]
    arrows: list[Arrow]


def lay_out(parents: Parents, sizes: Mapping[str, Size]) -> Layout:
    layers = Layers(parents)
    down = _Placement(layers, sizes, downward=True).layout(parents)
    if down.size.width <= _COMFORTABLE_WIDTH:
        return down
    across = _Placement(layers, sizes, downward=False).layout(parents)
    return min(down, across, key=lambda layout: layout.size.width)


class _Placement:
    """Breadth is measured along a layer, and depth from one layer to the next."""

    def __init__(self, layers: Layers, sizes: Mapping[str, Size], downward: bool):
        self._layers, self._sizes, self._downward = layers, sizes, downward
        self._breadths: dict[Slot, int] = {}
        self._depths: dict[Slot, int] = {}
        for node, home in layers.homes.items():
            self._breadths[home], self._depths[home] = self._turned(*sizes[node])
        self._centres = self._settled_centres()
        self._starts: list[int] = []
        self._ends: list[int] = []
        for row in layers.rows:
            start = self._ends[-1] + self._gap_before(row) if self._ends else _MARGIN
            self._starts.append(start)
            self._ends.append(start + max(self._depths.get(slot, 0) for slot in row))

    def layout(self, parents: Parents) -> Layout:
        boxes = {}
        for slot in itertools.chain(*self._layers.rows):
            if slot in self._breadths:
                edge = self._centres[slot] - self._breadths[slot] / 2
                corner = self._turned(edge, self._starts[slot.layer])
                boxes[slot.node] = Rectangle(*corner, *self._sizes[slot.node])
        arrows = [a for child in boxes for a in self._arrows_into(child, parents)]
        edges = (c + self._breadths.get(s, 0) / 2 for s, c in self._centres.items())
        breadth, depth = max(edges, default=0), max(self._ends, default=0)
        size = Size(*self._turned(breadth + _MARGIN, depth + _MARGIN))
        return Layout(size, boxes, arrows)

    def _settled_centres(self) -> dict[Slot, float]:
        """Each row in turn moves as near to its neighbours as its order allows."""
        rows = [(row, self._packed(row)) for row in self._layers.rows]
        centres = {
            slot: offset - offsets[-1] / 2
            for row, offsets in rows
            for slot, offset in zip(row, offsets)
        }
        pulls = {slot: self._pulls(slot) for slot in centres}
        for turn in range(_ROUNDS):
            for row, offsets in reversed(rows) if turn % 2 else rows:
                weights = [sum(pulls[slot].values()) for slot in row]
                shifts = [
                    sum(centres[s] * pull for s, pull in pulls[slot].items()) / weight
                    - offset
                    for slot, offset, weight in zip(row, offsets, weights)
                ]
                allowed = isotonic_regression(shifts, weights=weights).x + offsets
                centres.update(zip(row, allowed.tolist()))
        edges = (c - self._breadths.get(s, 0) / 2 for s, c in centres.items())
        least = min(edges, default=0)
        return {slot: centre - least + _MARGIN for slot, centre in centres.items()}

    def _packed(self, row: list[Slot]) -> list[float]:
        """The centres of the slots when they are as close as they may be."""
        offsets = [0.0]
        for pair in itertools.pairwise(row):
            boxes = [self._breadths[slot] for slot in pair if slot in self._breadths]
            offsets.append(offsets[-1] + _GAPS[len(boxes)] + sum(boxes) / 2)
        return offsets

    def _pulls(self, slot: Slot) -> dict[Slot, int]:
        pulls = {
            other: (
                1 if slot in self._breadths or other in self._breadths else _LANE_PULL
            )
            for other in (*self._layers.before[slot], *self._layers.after[slot])
        }
        return pulls or {slot: 1}

    def _gap_before(self, row: list[Slot]) -> int:
        """Arrows that go far sideways need more room to be told apart."""
        sideways = max(
            abs(self._centres[slot] - self._centres[earlier])
            for slot in row
            for earlier in self._layers.before[slot] or [slot]
        )
        return min(_LEAST_LAYER_GAP + round(sideways / 40), _MOST_LAYER_GAP)

    def _arrows_into(self, child: str, parents: Parents) -> list[Arrow]:
        """Their heads are side by side, in the order in which they arrive."""
        home = self._layers.homes[child]
        routes = [self._layers.route(parent, child) for parent in parents[child]]
        routes.sort(key=lambda route: self._centres[route[-2]])
        spacing = min(self._breadths[home] / (len(routes) + 1), _HEAD_SPACING)
        first = self._centres[home] - spacing * (len(routes) - 1) / 2
        return [self._arrow(r, first + spacing * at) for at, r in enumerate(routes)]

    def _arrow(self, route: list[Slot], tip: float) -> Arrow:
        source, target, point = route[0], route[-1], self._point
        depth = self._starts[target.layer]
        base = depth - _HEAD_LENGTH
        leaving = self._starts[source.layer] + self._depths[source]
        line = f"M{point(self._centres[source], leaving)}"
        for earlier, later in itertools.pairwise(route):
            here, start = self._centres[earlier], self._ends[earlier.layer]
            there, end = self._centres[later], self._starts[later.layer]
            if later == target:
                there, end = tip, base
            middle = (start + end) / 2
            line += f"L{point(here, start)}C{point(here, middle)} "
            line += f"{point(there, middle)} {point(there, end)}"
        sides = [point(tip + side * _HEAD_HALF_WIDTH, base) for side in (-1, 1)]
        head = f"M{point(tip, depth)}L{' '.join(sides)}Z"
        return Arrow(source.node, target.node, line, head)

    def _turned(self, first: float, second: float) -> tuple[int, int]:
        """From breadth and depth to x and y, or back."""
        x, y = (first, second) if self._downward else (second, first)
        return round(x), round(y)

    def _point(self, breadth: float, depth: float) -> str:
        x, y = self._turned(breadth, depth)
        return f"{x},{y}"

"""The layout, and the picture for notebooks."""

import itertools
import random
import re
from xml.etree import ElementTree

import pytest
from builders import binary, chain, example

from propagen import Decision, InputError, Network, Node
from propagen.network.parts import Utility
from propagen.tasks.report.layers import Layers
from propagen.tasks.report.layout import Size, lay_out


def texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def points(path):
    return [(int(x), int(y)) for x, y in re.findall(r"(-?\d+),(-?\d+)", path)]


def holds(box, x, y, margin=0):
    return (
        box.left - margin < x < box.left + box.width + margin
        and box.top - margin < y < box.top + box.height + margin
    )


@pytest.mark.parametrize("count", [0, 1, 2, 7, 20, 60])
def test_boxes_are_apart_and_arrows_join_the_right_ones(count):
    chance = random.Random(count)
    names = [f"N{k}" for k in range(count)]
    parents = {
        name: chance.sample(names[:at], min(at, chance.randint(0, 3)))
        for at, name in enumerate(names)
    }
    sizes = {n: Size(chance.randint(50, 250), chance.randint(30, 120)) for n in names}
    size, boxes, arrows = lay_out(parents, sizes)
    for box in boxes.values():
        assert 0 <= box.left <= size.width - box.width
        assert 0 <= box.top <= size.height - box.height
    for one, other in itertools.combinations(boxes.values(), 2):
        assert any(
            a.left + a.width < b.left or a.top + a.height < b.top
            for a, b in ((one, other), (other, one))
        )
    arcs = sorted((parent, child) for child in names for parent in parents[child])
    assert sorted(arrow[:2] for arrow in arrows) == arcs
    for parent, child, line, head in arrows:
        assert holds(boxes[parent], *points(line)[0], margin=1)
        assert holds(boxes[child], *points(head)[0], margin=1)
        for (x, y), (next_x, next_y) in itertools.pairwise(points(line)):
            middle = (x + next_x) / 2, (y + next_y) / 2
            assert not any(holds(box, *middle) for box in boxes.values())


def test_a_shuffled_tree_has_no_crossings():
    chance = random.Random(1)
    nodes = [("N0", [])] + [
        (f"N{k}", [f"N{chance.randrange(k)}"]) for k in range(1, 80)
    ]
    chance.shuffle(nodes)
    layers = Layers(dict(nodes))
    assert layers.crossings(layers.rows) == 0


def test_crossings_that_cannot_be_avoided_are_counted():
    layers = Layers({"a": [], "b": [], "c": [], "x": "abc", "y": "abc"})
    assert layers.crossings(layers.rows) == 3


def test_a_notebook_shows_gates_and_no_hidden_variables():
    coolant = example("coolant")
    svg = coolant._repr_svg_()
    assert set(texts(svg)) == {*coolant.variables, "OR", "2 of 3", "noisy OR"}
    assert coolant.unfolded()._repr_svg_() == svg


def test_posteriors_on_request():
    network = Network([binary("A", "p"), binary("B", 1, 0.5, parents=["A"])], ["p"])
    with pytest.raises(InputError, match="no value for parameter p"):
        network.picture(posteriors=True)
    picture = network.picture({"B": "t"}, parameters={"p": 1e-18})
    assert texts(picture._repr_svg_()) == [
        *("A", "t", "2e-18", "f", "1 − 2e-18"),
        *("B", "t", "1", "f", "0"),
    ]


def test_names_in_a_picture_stay_text():
    network = Network(
        [Node("</svg><a>&\0", ['"<b>', "x" * 99], [0.5, 0.5])], name="]]>"
    )
    name, first, _, *second, _ = texts(network.picture(posteriors=True).svg)
    assert (name, first) == ("</svg><a>&\\x00", '"<b>')
    assert len(second) > 1 and "".join(second) == "x" * 99


def test_a_network_too_large_to_draw_shows_as_text():
    network = chain(500, 0.9, 0.2)
    assert network._repr_svg_() is None
    with pytest.raises(InputError, match="ancestral"):
        network.picture()


def test_a_picture_has_titles_utilities_and_what_a_decision_knows():
    nodes = [
        Node(
            "Node1", ["a", "b"], [0.3, 0.7], title="Rain", state_titles=["wet", "dry"]
        ),
        Decision("Go", ["yes", "no"], knows=["Node1"]),
        Utility("Joy", [-5, 0, 9, 0], ["Node1", "Go"]),
    ]
    network = Network(nodes)
    svg = network._repr_svg_()
    assert texts(svg) == ["Rain", "Go", "decision", "Joy", "utility"]
    lines = ElementTree.fromstring(svg).findall("{*}path[@fill='none']")
    assert ["stroke-dasharray" in line.attrib for line in lines] == [True, False, False]
    assert texts(network.picture({"Go": "no"}).svg)[:3] == ["Rain", "wet", "0.3"]

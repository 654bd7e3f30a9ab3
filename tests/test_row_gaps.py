"""Which entry closes the gap of a row with parameters."""

import pytest

from propagen import InputError, Network, Node, Parameter
from propagen.expressions.entries import to_entry

PARAMETERS = [
    Parameter("p", 0.3),
    Parameter("q", 1e-6, range=(0, 1e-4)),
    Parameter("r", 2e-6, range=(1.99e-6, 2.01e-6)),
]


def row_of(text, parameters=PARAMETERS):
    entries = text.split(",")
    node = Node("A", [*"xyz"][: len(entries)], entries)
    return Network([node], parameters).variables["A"].rows[0]


@pytest.mark.parametrize(
    "given, meant",
    [
        ("q, 1", "q, 1 - q"),
        ("q + 1e-6, 0.999", "q + 1e-6, 0.999999 - q"),
        ("0.999998, r", "1 - r, r"),
        ("1 - q - r, q + r - q*r", "1 - q - r + q*r, q + r - q*r"),
        ("0.999, 0.0011 - q, q", "0.9989, 0.0011 - q, q"),
        ("p, 0.3333, 0.6666 - p", "p, 0.3333, 0.6667 - p"),
        ("p, 0.33, 0.66 - p", "p, 0.33, 0.67 - p"),
        ("p, q, 1 - p", "p, q, 1 - p - q"),
    ],
)
def test_a_gap_hardly_changes_the_entry_that_takes_it(given, meant):
    assert row_of(given) == tuple(map(to_entry, meant.split(",")))


def test_a_gap_that_no_entry_can_take_is_refused():
    with pytest.raises(InputError, match="none is large enough"):
        row_of("p, 0.001", [Parameter("p", 0.999, range=(0.998, 1))])

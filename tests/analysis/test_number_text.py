"""Printed numbers are accurate in p and in 1 - p."""

import random
from fractions import Fraction

import pytest

from propagen.text.numbers import distinct_texts, number_text


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (0, "0"),
        (1.0, "1"),
        (1 / 3, "0.333333"),
        (0.97561234, "0.975612"),
        (0.99999988, "0.99999988"),
        (1 - 1e-12, "0.999999999999"),
        (1 - 2**-53, "1"),
        (1 - Fraction(1, 10**20), "1 - 1e-20"),
        (1.863078e-9, "1.86308e-09"),
        (-24.313835, "-24.3138"),
    ],
)
def test_a_number_is_short(number, text):
    assert number_text(number) == text


def test_a_number_and_its_complement_are_accurate():
    generator = random.Random(1)
    for _ in range(500):
        small = 10 ** generator.uniform(-10, -0.3)
        assert float(number_text(small)) == pytest.approx(small, rel=1e-5, abs=0)
        shown = 1 - Fraction(number_text(1 - small))
        assert shown == pytest.approx(small, rel=1e-4, abs=0)


@pytest.mark.parametrize(
    ("numbers", "texts"),
    [
        ([1 / 3, 1 / 3, 0.5], ["0.333333", "0.333333", "0.5"]),
        ([0.25, 0.250000012], ["0.25", "0.25000001"]),
        ([0.9999999, 1], ["0.9999999", "1"]),
        ([0.3, 0.1 + 0.2], ["0.3", "0.30000000000000004"]),
    ],
)
def test_different_numbers_look_different(numbers, texts):
    assert distinct_texts(numbers) == texts

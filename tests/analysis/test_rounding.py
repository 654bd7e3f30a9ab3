"""A printed formula is exact, or marked and right to a relative 1e-4 everywhere."""

import random
import re
from fractions import Fraction

import pytest
from builders import binary
from enumeration import enumerate_marginals
from rare_networks import points, rare_network

from propagen import Network, Parameter
from propagen.formulas.rounding import Rounder
from propagen.runtime import symbol
from propagen.tasks.query.answering import answer
from propagen.tasks.query.output import formula_writer
from propagen.tasks.query.request import Query


def printed(network, target, evidence):
    query = Query([target], evidence, [], {}, {})
    text = formula_writer(network, query)
    return {s: str(text(f)) for s, f in answer(network, query)[target].items()}


def value_of(text, point):
    """With each number standing for its decimal digits."""
    number = r"(?<![\w.])(?<!\*\*)[0-9][0-9.]*(?:e[+-][0-9]+)?"
    source = re.sub(number, r"F('\g<0>')", text.removeprefix("≈ "))
    return eval(source, {"F": Fraction, **point})


def assert_right(network, target, evidence, places):
    texts = printed(network, target, evidence)
    for point in places:
        _, marginals = enumerate_marginals(network, evidence, point)
        for state, truth in marginals[target].items() if marginals else ():
            slack = Fraction(1, 10**4) if texts[state].startswith("≈ ") else 0
            assert abs(value_of(texts[state], point) - truth) <= slack * truth
    return list(texts.values())


def test_rare_networks_at_defaults_corners_and_near_them():
    generator = random.Random(12)
    texts = []
    for _ in range(25):
        network = rare_network(generator)
        target, *others = generator.sample(list(network.variables), 3)
        evidence = dict.fromkeys(others[: generator.randrange(3)], "s0")
        texts += assert_right(network, target, evidence, points(network, generator, 6))
    long = [text for text in texts if len(text) > 80]
    assert sum(text.startswith("≈ ") for text in long) > 0.9 * len(long) > 20


def line(*values):
    return [{"r": Fraction(value)} for value in values]


def test_redundant_parts_that_are_nearly_certain_to_work():
    parts = [binary(name, "r") for name in "ABC"]
    chances = [0, 0, 0, 0.0004321, 0, 0, 0, 0.8765432]
    network = Network([*parts, binary("Down", *chances, parents="ABC")], ["r"])
    texts = assert_right(network, "Down", {}, line("0.9995", "0.999999999999", 1, 0))
    assert texts[0] == "≈ 0.876543*(1 - r)**3 + 0.0004321*r*(1 - r)**2"


def test_a_posterior_between_two_rare_causes():
    parts = [binary(name, p) for name, p in zip("ABCD", "aabb")]
    chances = [0] * 16
    chances[0b0011], chances[0b1100] = 0.6543219, 0.9123457
    network = Network([*parts, binary("Down", *chances, parents="ABCD")], ["a", "b"])
    point = {"a": Fraction("0.99995"), "b": Fraction("0.9999")}
    assert assert_right(network, "A", {"Down": "t"}, [point])[0].startswith("≈ ")


def test_a_small_difference_of_coefficients_is_kept():
    nodes = [binary("A", "1 - r"), binary("B", 0.8, 3e-8, parents="A")]
    network = Network(nodes, [Parameter("r", range=(0.999999, 1))])
    assert_right(network, "B", {}, line("0.9999999", 1))


@pytest.mark.parametrize(
    ("entry", "interval", "places"),
    [
        ("2*r", (0, 0.5), ["0.5", "0.499999999"]),
        ("r/1000", (10, 1000), ["1000", "999.99999", "10"]),
        ("0.5 + r", (-0.5, 0.5), ["-0.5", "-0.49999999", "0.5"]),
        ("4*r**2", (0, 0.5), ["0.5", "0.499999999", "0"]),
    ],
)
def test_parameters_that_are_no_probabilities(entry, interval, places):
    parts = [binary(name, entry) for name in "AB"]
    both = binary("C", 0.123456789123, 1e-9, 3.3e-11, 0.987654321987, parents="AB")
    network = Network([*parts, both], [Parameter("r", range=interval)])
    assert_right(network, "A", {"C": "t"}, line(*places))


def test_a_long_sum_does_not_double_with_each_parameter():
    names = [f"p{k}" for k in range(40)]
    formula = sum(Fraction(1, 7**20 + k) * (1 - symbol(p)) for k, p in enumerate(names))
    text = Rounder({name: Parameter(name) for name in names}).text(formula)
    assert text.rounded and text.numerator.count(" + ") == 39


def test_a_formula_with_no_proof_is_exact():
    p = symbol("p")
    touching_zero = (p - Fraction(123456789, 10**9)) ** 2
    assert str(Rounder({"p": Parameter("p")}).text(touching_zero)) == str(touching_zero)
    assert not Rounder({}).text((p + Fraction(1, 7**30)) ** 2).rounded

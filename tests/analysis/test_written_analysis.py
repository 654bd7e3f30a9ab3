"""The four analyses, on entries that expansion or floats would ruin."""

import math
import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from builders import binary, chain

from propagen import (
    Decision,
    InputError,
    Network,
    Node,
    Parameter,
    bounds,
    sensitivity,
    tune,
    uncertainty,
)
from propagen.expressions.accuracy import accurate
from propagen.expressions.computation import Computation
from propagen.expressions.parsing import parse_formula
from propagen.inference.parametric.arrays import Ends
from propagen.inference.parametric.functions import EntryFunctions
from propagen.tasks.bounds.log_entries import LogEnclosures

UNUSED = Parameter("unused", formula="exp(-1)")


def near(expected, share=1e-9):
    return pytest.approx(expected, rel=share, abs=0)


def test_an_entry_of_high_degree():
    nodes = [binary("A", "1 - 0.9*(1 - p)**50"), binary("B", 0.7, 0.2, parents="A")]
    network = Network(nodes, [Parameter("p", 0.9, (0.8, 0.99)), UNUSED])
    assert sensitivity(network, "B", "t").gradient["p"] == near(0.5 * 45e-49)
    assert bounds(network, "A", "f")[:2] == near((0.9e-100, 0.9 * 0.2**50))
    drawn = uncertainty(network, "A", "f", distributions={"p": "uniform(0.899, 0.9)"})
    assert drawn.mean == near(900 * (0.101**51 - 0.1**51) / 51, 1e-5)
    change = tune(network, "P(A=f) <= 9e-61").change
    assert change.values["p"] == near(1 - 10**-1.2, 1e-7)


@pytest.mark.parametrize("form", ["exp(-{x})", "0.5*exp(-{x}) + 0.5*exp(-{x})"])
def test_entries_below_the_range_of_floats(form):
    """The log-odds are 10*r, though both likelihoods are near exp(-800)."""
    parameters = [Parameter("r", 0.08, (0.0799999, 0.08))]
    parameters.append(Parameter("u", formula=form.format(x="10000*r")))
    parameters.append(Parameter("v", formula=form.format(x="10010*r")))
    nodes = [binary("K", 0.5), binary("S", "u", "v", parents="K")]
    question = Network(nodes, parameters), "K", "t", {"S": "t"}

    def truth(r):
        return 1 / (1 + math.exp(-10 * r))

    found, now = sensitivity(*question), truth(0.08)
    assert (found.probability, found.gradient["r"]) == near((now, 10 * now * (1 - now)))
    assert found.sensitivities[1].elasticity == near(1 - now)
    interval = bounds(*question, work=0.05)
    assert interval.attained == near((truth(0.0799999), now))
    assert interval[:2] == near(interval.attained, 1e-5)
    spread = {"r": "uniform(0.0799, 0.0801)"}
    drawn = uncertainty(*question, distributions=spread, samples=256, sobol=False)
    assert drawn.mean == near(now, 1e-6)


def test_numbers_below_the_range_of_floats():
    tiny = [[Decimal(f"{k}e-400"), 1] for k in (3, 1)]
    network = Network([binary("K", 0.5), Node("S", ["t", "f"], tiny, ["K"])])
    assert sensitivity(network, "K", "t", {"S": "t"}).probability == near(0.75)


def test_a_derivative_that_cancels():
    parameters = [Parameter("x", 1e-17), Parameter("q", formula="1 - exp(-x)")]
    parameters.append(Parameter("r", formula="x*exp(-x)"))
    found = sensitivity(Network([binary("A", "q - r")], parameters), "A", "t")
    assert (found.probability, found.gradient["x"]) == near((5e-35, 1e-17))


def test_an_entry_that_rounding_takes_below_zero_is_zero():
    network = Network([Node("A", list("tfu"), ["a", "b", "1 - a - b"])], ["a", "b"])
    found = sensitivity(network, "A", "u", parameters={"a": 0.1 + 0.2, "b": 0.7})
    assert found.probability == 0
    with pytest.raises(InputError, match="table of A, 1 - a - b is negative"):
        sensitivity(network, "A", "u", parameters={"a": 0.3001, "b": 0.7})


def test_a_decision_that_a_finding_screens_off_may_stay_open():
    nodes = [Decision("D", ["t", "f"]), binary("X", 0.6, 0.3, parents="D")]
    network = Network(
        [*nodes, binary("Y", "p", 0.1, parents="X")],
        {"p": Parameter("p", 0.4, (0.2, 0.5))},
    )
    question = network, "Y", "t", {"X": "t"}
    assert sensitivity(*question).probability == near(0.4)
    assert bounds(*question)[:2] == near((0.2, 0.5))
    assert uncertainty(*question, distributions={"p": "beta(2, 2)"}).mean == near(
        0.5, 1e-3
    )
    assert tune(network, "P(Y=t | X=t) >= 0.45").solved


@pytest.mark.parametrize("seed", range(6))
def test_bounds_allow_for_the_rounding_of_a_long_propagation(seed):
    """Over a range of one value, that allowance is all that widens them."""
    chance = random.Random(seed)
    stay, enter = (Fraction(chance.randint(1, 999), 1000) for _ in range(2))
    network = chain(60, float(stay), float(enter), [UNUSED])
    truth = Fraction(1, 2)
    for _ in range(60):
        truth = truth * stay + (1 - truth) * enter
    for state, expected in (("t", truth), ("f", 1 - truth)):
        found = bounds(network, "X60", state)
        room = min(expected - Fraction(found.low), Fraction(found.high) - expected)
        # Each of the 60 steps may round several times.
        assert 60 * 2.0**-53 < room / (expected * (1 - expected)) < 1e-11


@pytest.mark.parametrize(
    "text",
    [
        "1 - 0.99*(1 - a)**60",
        "a*(1 - b)/3",
        "a*b + (1 - a)*(1 - b)",
        "(2*a - 1)**2*b",
        "(a - b)*(b - a + 0.5)",
        "1 - exp(-a) - a*exp(-a)",
        "1 - (1 - a)**(5*b)",
        "a**b",
        "a/(a + b)",
        "log(1 + a*b)",
        "0.3*exp(-900*a)*b",
    ],
)
def test_enclosures_hold_the_logarithm_and_its_derivatives(text):
    tree = accurate(parse_formula(text))
    functions, computation = EntryFunctions([tree], "ab"), Computation(tree)
    random = np.random.default_rng(0)
    middles = random.random((2, 30)) ** 4
    widths = middles * (1 - middles) * 10.0 ** -random.integers(0, 6, middles.shape)
    boxes = Ends(middles - widths, middles + widths)
    found = LogEnclosures(functions, [(Fraction(0), Fraction(1))] * 2).over(boxes)
    inside = boxes.low + random.random(middles.shape) * 2 * widths
    for at, numbers in enumerate(inside.T.tolist()):
        point = dict(zip("ab", numbers))
        value = computation.precise(point)
        if value <= 0:
            continue
        assert not found.is_negative[0, at]
        assert found.logs.low[0, at] <= value.ln() <= found.logs.high[0, at]
        for slot, name in enumerate(computation.names):
            rate = float(computation.derivative(name).precise(point) / value)
            slack = 1e-14 * abs(rate)
            assert found.rates.low[slot, at] - slack <= rate
            assert rate <= found.rates.high[slot, at] + slack

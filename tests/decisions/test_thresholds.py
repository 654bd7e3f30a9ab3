"""The intervals of a parameter in which each policy is best."""

import itertools
import math
from fractions import Fraction
from random import Random

import pytest
import sympy
from diagrams import YES_NO, Worlds, mean, random_diagram, wildcatter

from propagen import Decision, InputError, Network, Node, Parameter, Utility, decide

ACT = Decision("Act", YES_NO)


def ends(best):
    assert all(a.high == b.low for a, b in itertools.pairwise(best.pieces))
    return [best.pieces[0].low, *(piece.high for piece in best.pieces)]


def gamble(chance, *parameters, safe=0.5):
    """Acting gives 1 with this chance."""
    wins = Node("Wins", YES_NO, [chance, f"1 - ({chance})"])
    worth = Utility("Worth", [1, 0, safe, safe], ["Act", "Wins"])
    return Network([ACT, wins, worth], parameters)


def test_the_wildcatter():
    best = decide(wildcatter().with_parameter("p", "P(Oil=dry)"), over="p")
    assert ends(best) == [0, Fraction(27, 59), Fraction(44, 65), Fraction(39, 56), 1]
    formulas = [piece.formula for piece in best.pieces]
    assert formulas == ["110 - 180*p", "83 - 121*p", "39 - 56*p", "0"]
    assert best.pieces[0].policy == {"Test": [({}, "no")], "Drill": [({}, "yes")]}
    assert (best.formula, best.proved) == ("83 - 121*p", True)


@pytest.mark.parametrize("seed", range(25))
def test_a_tied_parameter_in_random_diagrams(seed):
    network = random_diagram(Random(seed), size=5, parameter=True)
    best = decide(network, over="p")
    assert best.proved
    assert (ends(best)[0], ends(best)[-1]) == (0, 1)
    assert all(a.policy != b.policy for a, b in itertools.pairwise(best.pieces))
    for piece in best.pieces:
        low, high = Fraction(piece.low), Fraction(piece.high)
        for share in ("1e-9", "0.4", "0.999999999"):
            p = low + (high - low) * Fraction(share)
            worlds = Worlds(network, p=p)
            expected = worlds.best_in_tree(*worlds.orders())
            assert mean(worlds.under(piece.policy)) == expected
            assert sympy.sympify(piece.formula).subs("p", p) == expected


def test_a_narrow_piece_between_two_with_one_policy():
    advantage = "-(p - 1e-12) * (p - 1.000001e-12) * (p - 0.5)**2"
    network = Network([ACT, Utility("U", [advantage, 0], ["Act"])], ["p"])
    best = decide(network, over="p")
    assert ends(best) == [0, Fraction("1e-12"), Fraction("1.000001e-12"), 1]
    assert best.expected_utility is best.policy is None


def test_a_threshold_that_is_not_rational():
    best = decide(gamble("p*p", "p", safe=2e-24), over="p")
    assert ends(best) == [0, pytest.approx(2**0.5 * 1e-12, rel=1e-15, abs=0), 1]
    assert [piece.exact_high for piece in best.pieces] == [None, "1"]


def test_a_price_with_a_negative_range():
    network = gamble("0.3", Parameter("fee", 5, (-10, 10)), safe="fee/7")
    assert ends(decide(network, over="fee")) == [-10, Fraction(21, 10), 10]
    with pytest.raises(InputError, match="fee is held at one value"):
        decide(gamble("0.3", Parameter("fee", 5), safe="fee"), over="fee")


def test_through_a_rational_formula():
    rates = Parameter("a", 1, (0, 10)), Parameter("b", 3)
    network = gamble("q", *rates, Parameter("q", formula="a / (a + b)"), safe=0.3)
    best = decide(network, over="a")
    assert (ends(best), best.proved) == ([0, Fraction(9, 7), 10], True)
    assert sympy.sympify(best.pieces[1].formula).subs("a", 2) == Fraction(2, 5)
    assert ends(decide(network, over="q"))[1] == Fraction(3, 10)


@pytest.mark.parametrize("formula", ["1 - exp(-rate * t)", "1 - (1 - rate)**t"])
def test_through_one_exponential(formula):
    parameters = Parameter("rate", 1e-6, (0, 0.01)), Parameter("t", 8760)
    network = gamble("q", *parameters, Parameter("q", formula=formula), safe=1e-12)
    best = decide(network, over="rate")
    assert best.proved
    assert ends(best)[1:-1] == [pytest.approx(1e-12 / 8760, rel=1e-9, abs=0)]
    assert [piece.policy["Act"][0].choice for piece in best.pieces] == ["no", "yes"]


def test_two_exponentials_are_searched(caplog):
    hump = Parameter("q", formula="exp(-t) - exp(-2*t)")
    best = decide(gamble("q", Parameter("t", 1, (0, 9)), hump, safe=0.21), over="t")
    assert ends(best) == pytest.approx(
        [0, -math.log(0.7), -math.log(0.3), 9], rel=1e-14
    )
    assert not best.proved
    assert "searched for" in caplog.text


def test_values_that_make_an_entry_negative_are_left_out(caplog):
    best = decide(gamble("2*p", "p"), over="p")
    assert ends(best) == [0, Fraction(1, 4), Fraction(1, 2)]
    assert "an entry is negative" in caplog.text


def test_findings_make_the_formula_a_quotient():
    network = gamble("p", "p")
    hint = Node("Hint", YES_NO, [0.9, 0.1, 0.3, 0.7], ["Wins"])
    network = Network([*network.variables.values(), hint], ["p"])
    best = decide(network, {"Hint": "yes"}, over="p")
    assert ends(best) == [0, Fraction(1, 4), 1]
    assert best.pieces[1].formula == "3*p/(2*p + 1)"

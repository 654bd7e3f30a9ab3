import math

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from propagen.formulas.lowest_terms import lowest_terms
from propagen.runtime import Formula, symbol

monomials = st.dictionaries(st.sampled_from("pqr"), st.integers(1, 2)).map(
    lambda powers: tuple(sorted(powers.items()))
)
polynomials = st.dictionaries(
    monomials, st.integers(-9, 9).filter(bool), min_size=1, max_size=3
).map(Formula.from_terms)


def product(names, shift):
    return math.prod(symbol(name) + shift + index for index, name in enumerate(names))


@settings(max_examples=60)
@given(polynomials, polynomials, polynomials)
def test_the_value_stays_and_no_factor_is_left(top, bottom, common):
    reduced = lowest_terms((top * common) / (bottom * common))
    assert reduced == top / bottom
    parts = map(sympy.sympify, (reduced.numerator, reduced.denominator))
    assert sympy.gcd(*parts) in (1, -1)


def test_a_large_factor_of_degree_one_cancels():
    common, p = product("abcdefghijkl", 10**9), symbol("p")
    assert str(lowest_terms((common * p) / (common * (p + 1)))) == "p/(p + 1)"


def test_a_small_factor_leaves_a_large_formula():
    p = symbol("p")
    top, bottom = product("abcdefghp", 10**9), product("abcdefghp", 7)
    reduced = lowest_terms((top * (p * p + 1)) / (bottom * (p * p + 1)))
    assert reduced.numerator.terms() == top.terms()


def test_a_monomial_cancels_at_any_size():
    names = "abcdefghij"
    common, rest = math.prod(map(symbol, names)), sum(map(symbol, names))
    reduced = lowest_terms((common * rest) / (common * (rest + 1)))
    assert reduced.numerator.terms() == rest.terms()


def test_a_gcd_past_the_limit_is_skipped_with_a_note(caplog):
    names = "abcdefgh"
    common, rest = product(names, 3), sum(map(symbol, names))
    formula = (common * rest) / (common * (rest + 1))
    assert lowest_terms(formula).numerator.terms() == formula.numerator.terms()
    assert "too large to bring to lowest terms" in caplog.text


@pytest.mark.parametrize(
    "common", ["1 - q + r", "q**2 + q*r + r**2*b", "q*b + r + b**2"]
)
def test_a_common_factor_whose_parameters_drop_out_together(common):
    names = {name: symbol(name) for name in "bqr"}
    factor, b = eval(common, names), names["b"]
    assert str(lowest_terms(b * factor / ((b + 2) * factor))) == "b/(b + 2)"

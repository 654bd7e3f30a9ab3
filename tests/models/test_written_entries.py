"""Entries are kept, evaluated and differentiated as they are written."""

import math
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy

from propagen import InputError, Network, Node, Parameter
from propagen.expressions.arithmetic import minus, plus, times
from propagen.expressions.entries import entry_tree, to_entry, written_text
from propagen.inference.derived_parameters import with_plain_denominator
from propagen.network.computing import computation_of, module_spellings
from propagen.templates.python.expressions.arrays import _probability_array
from propagen.templates.python.expressions.calculation import _Calculation
from propagen.templates.python.expressions.derivatives import _derivative
from propagen.templates.python.expressions.derived import _RealCalculation, _respelt
from propagen.templates.python.expressions.expansion import _multiplied_out
from propagen.templates.python.expressions.rational import _with_derived

FORMULAS = {
    "q": "1 - exp(-x)",
    "r": "x*exp(-x)",
    "w": "1 - exp(-x**p)",
    "s": "x/(x + p)",
    "g": "log(1 + x)/(1 + log(1 + x))",
}


def network_of(entry):
    parameters = [Parameter(name) for name in "abpx"]
    parameters += [Parameter(name, formula=text) for name, text in FORMULAS.items()]
    return Network([Node("A", ["y", "n"], [entry, f"1 - ({entry})"])], parameters)


def both_forms(text):
    """What the generator computes with, and what a module does."""
    network = network_of(text)
    entry = network.variables["A"].rows[0][0]
    spellings, _ = module_spellings(network.variables.values(), network.parameters)
    in_module = _RealCalculation(text, _respelt(written_text(entry), spellings))
    return computation_of(entry, network.parameters), in_module


def truth(text, point, name=None):
    names = {n: sympy.Symbol(n) for n in [*"abpx", *FORMULAS]}
    defined = {n: sympy.sympify(f, names) for n, f in FORMULAS.items()}
    expression = sympy.sympify(text, names | defined, rational=True)
    if name:
        expression = expression.diff(names[name])
    with mpmath.workdps(500):
        function = sympy.lambdify([names[n] for n in point], expression, "mpmath")
        return Decimal(
            mpmath.nstr(+function(*map(mpmath.mpf, map(repr, point.values()))), 25)
        )


def is_close(found, expected):
    return abs(Decimal(found) - expected) <= Decimal("2e-11") * abs(expected)


@pytest.mark.parametrize(
    "text, point",
    [
        ("1 - 0.99*(1 - p)**60", {"p": 0.9}),
        ("0.99*(1 - p)**60", {"p": 0.8}),
        ("1 - (1 - p)**60", {"p": 1e-13}),
        ("1 - (1 - p)**3", {"p": 1.0}),
        ("1 - (1 - a)*(1 - b)", {"a": 1e-12, "b": 3e-15}),
        ("1 - 2*p + p**2", {"p": 0.999999}),
        ("1 - p", {"p": 0.999999999999}),
        ("p**0*(1 - p)**2/3", {"p": 0.0}),
        ("q - r", {"x": 1e-17}),
        ("q - r", {"x": 2.0}),
        ("1 - q", {"x": 300.0}),
        ("0.5 - 0.5*q", {"x": 300.0}),
        ("w*(1 - g)", {"x": 1e-9, "p": 1.5}),
        ("1 - s", {"x": 0.5, "p": 1e-14}),
        ("s", {"x": 0.5, "p": 1e-14}),
    ],
)
def test_values_and_derivatives_keep_their_digits(text, point):
    computation, in_module = both_forms(text)
    arrays = {name: np.array([value, value]) for name, value in point.items()}
    expected = truth(text, point)
    assert is_close(computation.probability(point), expected)
    assert is_close(computation.probabilities(arrays)[1], expected)
    assert is_close(in_module.probability(point), expected)
    assert is_close(in_module.wide_probability(point), expected)
    assert is_close(_probability_array(in_module, arrays)[1], expected)
    for name in point:
        slope = truth(text, point, name)
        assert is_close(computation.derivative(name).value(point), slope)
        assert is_close(computation.derivative(name).values(arrays).flat[0], slope)
        assert is_close(_derivative(in_module, name).value(point), slope)


@pytest.mark.parametrize(
    "text, point, logarithm",
    [
        ("1 - q", {"x": 8760.0}, -8760),
        ("0.5 - 0.5*q", {"x": 8760.0}, math.log(0.5) - 8760),
        ("p*p*p", {"p": 1e-200}, 3 * math.log(1e-200)),
    ],
)
def test_what_is_possible_is_never_0(text, point, logarithm):
    for form in both_forms(text):
        assert form.probability(point) > 0
        assert float(form.wide_probability(point).ln()) == pytest.approx(logarithm)


def test_only_rounding_excuses_a_negative_entry():
    computation, in_module = both_forms("1 - a - b")
    for form in computation, in_module, _Calculation("1 - a - b"):
        assert form.probability({"a": 0.1 + 0.2, "b": 0.7}) == 0
        with pytest.raises(ValueError, match="1 - a - b is negative at a=0.3000000"):
            form.probability({"a": 0.30000000000001, "b": 0.7})
    found = computation.probabilities({"a": np.array([0.1 + 0.2, 0.4]), "b": 0.7})
    assert found[0] == 0 and np.isnan(found[1])


def test_a_formula_without_a_value_is_refused():
    for form in both_forms("g"):
        with pytest.raises(ValueError, match="g has no finite value at x=-2"):
            form.probability({"x": -2.0})


@pytest.mark.parametrize("text", ["1 - p", "(1 - p)*a", "1 - (1 - a)*(1 - b)", "q"])
def test_common_entries_stay_in_arrays(text, monkeypatch):
    _, in_module = both_forms(text)
    monkeypatch.setattr(in_module, "probability", None)
    rare = np.array([0, 1e-12, 1e-9, 0.3])
    points = {"p": np.array([1, 0.9999, 0.99995, 0]), "a": rare, "b": rare, "x": rare}
    assert _probability_array(in_module, points).shape == (4,)


def test_spellings_are_kept_and_equal():
    factored, expanded = to_entry("(1-p)^2 * 1e-6"), to_entry("(1 - 2*p + p*p)/1000000")
    assert written_text(factored) == "(1 - p)**2*1e-6"
    assert factored == expanded
    assert _multiplied_out(written_text(factored)) == expanded.terms()


def test_computed_entries_are_not_expanded():
    p, q = to_entry("1 - p"), to_entry("1 - q")
    assert written_text(minus(1, times(p, q))) == "1 - (1 - p)*(1 - q)"
    assert written_text(minus(1, p)) == "p"
    assert plus(p, to_entry("p")) == 1
    a, b = sympy.symbols("a b")
    assert written_text(to_entry(1 - (1 - a) ** 9 * b)) == "1 - b*(1 - a)**9"


def test_a_long_sum_is_not_a_deep_tree():
    text = "0.5 " + " ".join(f"{'-+-'[k % 3]} {k + 1}e-8*p" for k in range(1200))
    computation, in_module = both_forms(text)
    assert entry_tree(to_entry(text)).depth < 60
    expected = float(to_entry(text).exact(p=0.3))
    assert computation.value({"p": 0.3}) == pytest.approx(expected, rel=1e-12)
    assert in_module.value({"p": 0.3}) == pytest.approx(expected, rel=1e-12)


def test_derived_parameters_that_cancel_in_a_coefficient_keep_their_digits():
    point = {"x": 1e-30}
    derived = {name: (_RealCalculation(FORMULAS[name]), point) for name in "qr"}
    terms = _with_derived(_multiplied_out("(q - r)*p + 1 - q"), {}, derived)
    assert float(terms[(("p", 1),)]) == pytest.approx(5e-61, rel=1e-12, abs=0)
    assert float(1 - terms[()]) == pytest.approx(1e-30, rel=1e-12, abs=0)


def blood_groups(rest):
    row = ["p**2 + 2*p*r", "q**2 + 2*q*r", "2*p*q", "r**2"]
    parameters = [
        Parameter("p", 0.3),
        Parameter("q", 0.3),
        Parameter("r", formula=rest),
    ]
    return Network([Node("Type", ["A", "B", "AB", "O"], row)], parameters)


def test_a_row_may_sum_to_1_through_its_derived_parameters():
    network = blood_groups("1 - p - q")
    last = network.variables["Type"].rows[0][3]
    assert written_text(last) == "r**2"
    point = {"p": Fraction(3, 10), "q": Fraction(3, 10)}
    assert computation_of(last, network.parameters).rational(point) == Fraction(4, 25)
    with pytest.raises(InputError, match="must sum to 1"):
        blood_groups("1 - 2*p")


def test_a_denominator_that_definitions_make_1_is_left_out():
    network = blood_groups("1 - p - q")
    p, q, r = map(to_entry, "pqr")
    assert with_plain_denominator(r**2 / (p + q + r) ** 2, network, {}) == r**2
    assert with_plain_denominator(r / (p + r), network, {}) == r / (p + r)
    held = {"q": Fraction(1, 4)}
    assert with_plain_denominator(r / (p + r + 0.25), network, held) == r

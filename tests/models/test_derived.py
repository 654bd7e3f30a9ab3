"""Derived parameters, against SymPy's arithmetic of any precision."""

import itertools
import re
from decimal import Decimal

import numpy as np
import pytest
import sympy
from builders import binary

from propagen import InputError, Network, Parameter
from propagen.expressions.accuracy import complement
from propagen.expressions.computation import Computation
from propagen.expressions.intervals import enclose
from propagen.expressions.parsing import parse_formula
from propagen.expressions.text import FUNCTIONS, expression_text

FORMULAS = [
    "1 - exp(-a*b)",
    "-exp(-a*b) + 1",
    "exp(-a*b)",
    "exp(a) - 1",
    "log(1 + a)",
    "-log(1 - a)/b",
    "1 - (1 - a)**b",
    "(1 - a)**b",
    "1 - exp(-a)*exp(-a*b)",
    "1 - (1 - a)*(1 - a/b)",
    "1 - (1 - exp(-b))",
    "a/(a + b)",
    "b/(a + b)",
    "1 - exp(-(a/b)**1.5)",
    "sqrt(a)*b**-2",
    "2**-(a + b)/(b - -a)",
]
POINTS = [{"a": "1e-18", "b": "3"}, {"a": "0.25", "b": "200"}]


def network_with(*parameters):
    return Network([binary("A", 0.5)], parameters)


def derived(formula, **values):
    underlying = [Parameter(name, value) for name, value in values.items()]
    return network_with(Parameter("q", formula=formula), *underlying).parameters["q"]


def evaluate(expression, point):
    return Computation(expression).values(point)


def gradient(expression, point):
    computation = Computation(expression)
    return {n: computation.derivative(n).value(point) for n in computation.names}


def truth(expression, point):
    values = {name: sympy.Float(value, 200) for name, value in point.items()}
    return pytest.approx(float(expression.subs(values)), rel=1e-12, abs=0)


@pytest.mark.parametrize("point", POINTS, ids=["tiny", "large"])
@pytest.mark.parametrize("text", FORMULAS)
def test_values_and_gradients_keep_their_digits(text, point):
    exact = sympy.sympify(text, rational=True)
    q = derived(text, **point)
    floats = {name: float(value) for name, value in point.items()}
    assert evaluate(q.definition, floats) == truth(exact, point)
    assert evaluate(complement(q.definition), floats) == truth(1 - exact, point)
    assert float(q.value) == truth(exact, point)
    assert float(1 - q.value) == truth(1 - exact, point)
    assert gradient(q.definition, floats) == {
        name: truth(exact.diff(name), point) for name in q.underlying
    }
    assert parse_formula(expression_text(q.formula)) == q.formula


@pytest.mark.parametrize("text", [*FORMULAS, "(a - 0.25)**2", "(a - 1)**3/(1 - b)"])
def test_an_enclosure_holds_every_value(text):
    definition = derived(text, a=None, b=None).definition
    ranges = {"a": (Decimal("0.125"), Decimal("0.5")), "b": (2, 4)}
    a, b = np.meshgrid(np.linspace(0.125, 0.5, 7), np.linspace(2, 4, 5))
    values = evaluate(definition, {"a": a, "b": b})
    low, high = map(float, enclose(definition, ranges))
    assert low - abs(low) * 1e-14 <= values.min()
    assert values.max() <= high + abs(high) * 1e-14
    if all(re.findall(r"\b[ab]\b", text).count(name) < 2 for name in "ab"):
        assert (low, high) == pytest.approx((values.min(), values.max()), rel=1e-12)


def test_ranges_over_poles_and_zeros():
    assert derived("a/(a + b)", a=None, b=None).range == (0, 1)
    assert derived("1 - (1 - a)**b", a=None, b=None).range == (0, 1)
    assert derived("1/a", a=None).range == (1, Decimal("1e308"))
    assert derived("exp(-1/a)", a=None).low == 0


def test_a_rate_and_a_mission_time():
    network = network_with(
        Parameter("q", formula="1 - r"),
        Parameter("r", formula=sympy.exp(-sympy.Symbol("lam") * sympy.Symbol("t"))),
        Parameter("lam", 1e-7, (0, 1)),
        Parameter("t", 8760),
    )
    lam, q, _, t = network.parameters.values()
    assert (lam.range, t.range) == ((0, 1), (8760, 8760))
    assert float(q.value) == pytest.approx(8.756164e-04, rel=1e-7)
    slopes = gradient(q.definition, {"lam": 1e-7, "t": 8760})
    assert slopes["lam"] == pytest.approx(8752.33, rel=1e-6)
    changed = network.with_values({"t": 1e-3}).with_range("lam", (1e-9, 1e-6))
    q = changed.parameters["q"]
    assert [float(x) * 1e12 for x in (q.low, q.value, q.high)] == pytest.approx(
        [1, 100, 1000]
    )
    with pytest.raises(InputError, match="'q' is derived; change lam or t instead"):
        network.with_range("q", (0, 1))


def test_entries_are_checked_through_formulas():
    parameters = [Parameter("q", formula="2*a"), Parameter("a", 0.25, (0, 1))]
    network = Network([binary("A", "q")], parameters)
    with pytest.raises(InputError, match=r"1 - \(q\) is negative at the default"):
        network.with_values({"a": 0.75})
    with pytest.raises(InputError, match=r"1 - \(q\) is negative throughout"):
        network.with_range("a", (0.75, 1))


def test_text_in_another_language():
    definition = derived("1 - exp(-(a/b)**2)", a=1, b=2).definition
    functions = {**FUNCTIONS, "power": "pow({}, {})"}
    text = expression_text(definition, "{:.1f}".format, "p.{}".format, functions)
    assert text == "-expm1(-pow(p.a/p.b, 2.0))"


def test_a_value_that_is_not_finite_is_refused():
    with pytest.raises(InputError, match="1/a has no finite value"):
        Computation(parse_formula("1/a")).value({"a": 0.0})
    assert np.isnan(evaluate(parse_formula("1/a"), {"a": np.array([1, 0])})[1])


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("__import__('os')", "syntax error"),
        ("sin(a)", "unknown function 'sin'"),
        ("a*z", "unknown parameter 'z'"),
        ("q + 1", "cycle: q -> q"),
        ("1/(a - 0.5)", "at the default values, it divides by zero"),
        ("log(-a)", "not positive"),
        ("sqrt(-a)", "root of a negative number"),
        ("9**9**9**9", "too large"),
        ("-" * 5000 + "a", "nest at most 100"),
        ("a+" * 20_000 + "a", "20,000 characters"),
        ("1 - a/(a + (" * 30 + "a" + "))" * 30, "too many differences"),
        ("1 - (1 - a)*(" * 45 + "a" + ")" * 45, "too many differences"),
    ],
    ids=range(12),
)
def test_invalid_formulas(formula, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        derived(formula, a=0.5)


def test_a_formula_excludes_a_value():
    with pytest.raises(InputError, match="give neither"):
        network_with(Parameter("q", 0.5, formula="1/2"))


def test_formulas_that_double_are_refused_early():
    names = [f"p{k}" for k in range(60)]
    chain = [Parameter(b, formula=f"{a}*{a}") for a, b in itertools.pairwise(names)]
    with pytest.raises(InputError, match="at most 2,000 numbers"):
        network_with("p0", *chain)


def test_a_default_far_below_the_range_of_floats_stays_short():
    parameters = [Parameter("q", formula="exp(-x)"), Parameter("x", 1e8, (1, 1e8))]
    q = Network([binary("A", "q")], parameters).parameters["q"]
    assert (q.value, q.low) == (0, 0)


def test_a_parameter_with_no_range_is_held_unless_a_table_uses_it():
    parameters = [Parameter(name, 0.5) for name in "ab"]
    parameters += [Parameter("c"), Parameter("q", formula="a*b*c")]
    found = Network([binary("A", "q*a")], parameters).parameters
    assert [found[name].range for name in "abcq"] == [
        (0, 1),
        (0.5, 0.5),
        (0, 1),
        (0, 0.5),
    ]

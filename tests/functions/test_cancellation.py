"""Differences that floats get wrong, against SymPy's arithmetic at 600 digits."""

from decimal import Decimal

import numpy as np
import pytest
import sympy
from builders import binary
from runners import BAD, IMPOSSIBLE, RUNNERS, Job, python_function

import propagen
from propagen import Network, Node, Parameter
from propagen.expressions.computation import Computation
from propagen.expressions.monotonic import Enclosure

STANDBY, MEAN = "1 - exp(-x)*(1 + x)", "1 - (1 - exp(-x))/x"
TWO_OF_THREE = "1 - 3*exp(-2*x) + 2*exp(-3*x)"
SHAPES = [
    STANDBY,
    MEAN,
    "0.5 - 0.5*exp(-x)",
    "0.25 + 0.75*exp(-x)",
    "(3*x + 1)*exp(-x*3)",
    "1 - exp(-x) - x*exp(-x)",
    "1 - (1 - exp(-0.1*x))/(x*0.1)",
    "x/(x + 2*x) - x/(x + 2*x)*exp(-(x + 2*x)*5)",
]
OTHERS = [
    TWO_OF_THREE,
    "1 - exp(-x)*(1 + x + x**2/2)",
    "1 - log(1 + x)/x",
    "(sqrt(1 + x) - 1)/(1 + x)",
    "(1 - (1 - x/50)**3 - 3*x/50*(1 - x/50)**2)/2",
]
POINTS = [1e-60, 3e-12, 1e-9, 1e-4, 0.49, 0.51, 30.0]
X = sympy.Symbol("x")


def network(formula, **more):
    parameters = [Parameter("x", 2e-12, **more), Parameter("q", formula=formula)]
    return Network([binary("C", "q")], parameters)


def truth(formula, x, derivatives=0, rel=1e-11):
    exact = sympy.sympify(formula, rational=True).diff(X, derivatives)
    value = exact.xreplace({X: sympy.Float(repr(x), 600)})
    return pytest.approx(float(value), rel=rel, abs=0)


def row(formula, x, rel=1e-11):
    texts = {"t": formula, "f": f"1 - ({formula})"}
    return {state: truth(text, x, rel=rel) for state, text in texts.items()}


@pytest.mark.parametrize("formula", [*SHAPES[:4], *OTHERS])
def test_modules_and_analysis_keep_the_digits(formula):
    module = propagen.load(network(formula), extras=["analysis"])
    definition = network(formula).parameters["q"].definition
    for x in POINTS:
        assert dict(module.marginals(parameters={"x": x})["C"]) == row(formula, x)
        assert module.gradient("C", "t", parameters={"x": x})["x"] == truth(
            formula, x, 1
        )
    points, computation = {"x": np.array(POINTS)}, Computation(definition)
    assert list(computation.values(points)) == [truth(formula, x) for x in POINTS]
    slopes = computation.derivative("x").values(points)
    assert list(slopes) == [truth(formula, x, 1) for x in POINTS]


def test_only_functions_that_need_error_bounds_get_them(language):
    def source(formula):
        return Job(network(formula), []).source(language).lower()

    assert "bounded" not in source("1 - exp(-(1 - x)*2)")
    assert "bounded" in source(TWO_OF_THREE)


def test_functions_are_right_or_refuse(language, tmp_path):
    formulas = [*SHAPES, *OTHERS]
    calls = [({}, {}), *(({}, {"x": x}) for x in POINTS)]
    jobs = [Job(network(formula), calls) for formula in formulas]
    for formula, (usual, *outcomes) in zip(formulas, RUNNERS[language](jobs, tmp_path)):
        assert usual == {"C": row(formula, 2e-12)}
        for x, outcome in zip(POINTS, outcomes, strict=True):
            if language == "python" or formula in SHAPES:
                assert outcome == {"C": row(formula, x)}, (formula, x)
            elif outcome != BAD or 0.1 < x < 1:
                assert outcome == {"C": row(formula, x, rel=1e-9)}, (formula, x)


def test_a_default_may_be_a_fraction(language, tmp_path):
    parameters = [Parameter("x", "1/3000000"), Parameter("q", formula=TWO_OF_THREE)]
    job = Job(Network([binary("C", "q")], parameters), [({}, {})])
    [[outcome]] = RUNNERS[language]([job], tmp_path)
    assert outcome == {"C": row(TWO_OF_THREE, 1 / 3e6)}


def test_differences_in_entries_are_right_at_the_defaults(holds):
    def job(entries, *parameters):
        return Network([Node("C", [*"abc"], entries)], parameters)

    near = Parameter("p", 0.7), Parameter("q", Decimal("0.29999999999999"))
    two = job(["p", "q", "1 - p - q"], *near)
    one = job(["p", 0, "1 - p"], Parameter("p", Decimal("0.999999999999999")))
    derived = job(
        ["p", "q", "1 - p - q"],
        Parameter("x", 1e-9),
        Parameter("p", formula="exp(-x)"),
        Parameter("q", formula="x*exp(-x)"),
    )

    def rows(*all_entries):
        return [{"C": dict(zip("abc", entries))} for entries in all_entries]

    given = [({}, {}), ({}, {"p": 0.5})]
    holds(
        (Job(two, given[:1]), rows([0.7, 0.29999999999999, 1e-14])),
        (
            Job(one, [*given, ({}, {"p": 1})]),
            rows([1, 0, 1e-15], [0.5, 0, 0.5], [1, 0, 0]),
        ),
        (Job(derived, given[:1]), rows([1 - 1e-9, 1e-9 - 1e-18, 5e-19 - 1e-27 / 3])),
    )


def test_an_entry_of_derived_parameters_is_right_or_refused(language, tmp_path):
    q, r = Parameter("q", formula="(1 + x)/3"), Parameter("r", formula="2*(1 - x)/3")
    node = Node("C", [*"abc"], ["q", "r", "1 - q - r"])
    points = [1e-15, 0.3, 1e-4, 1e-6, 1e-12, 1e-22, 0]
    job = Job(Network([node], [Parameter("x", 1e-15), q, r]), [])
    job.calls.extend(({}, {"x": x}) for x in points)
    [outcomes] = RUNNERS[language]([job], tmp_path)
    for x, outcome in zip(points, outcomes, strict=True):
        if outcome != BAD or x in points[:3]:
            assert outcome["C"]["c"] == pytest.approx(x / 3, rel=1e-9, abs=0)


def needing(rest, *parameters):
    """B=t needs the state whose probability is `rest`."""
    child = Node("B", ["t", "f"], [[0.5, 0.5], [0, 1]], ["A"])
    return Network([binary("A", rest), child], parameters)


def test_an_entry_that_is_zero_in_decimals_is_zero(holds):
    hundredths = [Decimal(k) / 100 for k in range(1, 100, 3)]
    zeros = {
        "1 - p - q": [(p, 1 - p) for p in hundredths],
        "0.3 - 0.3*p - q": [(p, (1 - p) * 3 / 10) for p in hundredths],
        "(1 - p)*(1 - p**2 - q)": [(p, 1 - p * p) for p in hundredths],
        "p - 3*q": [(3 * q / 10**20, q / 10**20) for q in hundredths],
    }
    cases = []
    for rest, points in zeros.items():
        model = needing(rest, Parameter("p", 0.5), Parameter("q", 0.125))
        calls = [({"B": "t"}, {"p": float(p), "q": float(q)}) for p, q in points]
        # A little way off, the evidence is possible again.
        calls += [(e, v | {"q": v["q"] * (1 - 1e-12)}) for e, v in calls]
        expected = [IMPOSSIBLE] * len(points) + [{"A": {"t": 1, "f": 0}}] * len(points)
        cases.append((Job(model, calls, ["A"]), expected))
    signed = needing("1 + p + q", *(Parameter(n, -0.25, (-1, 0)) for n in "pq"))
    job = Job(signed, [({"B": "t"}, {"p": -0.7, "q": -0.3})])
    holds(*cases, (job, [IMPOSSIBLE]))


def test_a_derived_value_that_is_zero_in_decimals_gets_no_answer(language, tmp_path):
    rest = Parameter("rest", formula="1 - p - q")
    model = needing("rest", Parameter("p", 0.5), Parameter("q", 0.125), rest)
    calls = [({"B": "t"}, {"p": p, "q": q}) for p, q in [(0.7, 0.3), (0.75, 0.25)]]
    [outcomes] = RUNNERS[language]([Job(model, calls)], tmp_path)
    assert outcomes == [IMPOSSIBLE if language == "python" else BAD, IMPOSSIBLE]


def test_zeros_are_found_in_arrays_and_symbols_are_left_alone():
    model = needing("1 - p - q", Parameter("p", 0.5), Parameter("q", 0.3))
    ask = python_function(Job(model, []).source("python"))
    assert list(ask(p=np.array([0.7, 0.2]))["A"]["t"]) == [0, pytest.approx(0.5)]
    assert float(ask(p=X)["A"]["t"].subs(X, 0.2)) == pytest.approx(0.5)


def test_python_functions_take_arrays_and_symbols_but_no_masked_values():
    ask = python_function(Job(network(TWO_OF_THREE), []).source("python"))
    points = [2e-12, *POINTS]
    found = ask(x=np.ma.array(points))["C"]["t"]
    assert list(found) == [truth(TWO_OF_THREE, x) for x in points]
    assert float(ask(x=X)["C"]["t"].subs(X, 0.5)) == truth(TWO_OF_THREE, 0.5)
    with pytest.raises(ValueError, match="'x' has masked values"):
        ask(x=np.ma.array([0.1, 0.2], mask=[False, True]))


@pytest.mark.parametrize("ends", [(1e-13, 1e-11), (1e-5, 1e-3), (0.01, 2.0)])
@pytest.mark.parametrize("formula", [STANDBY, MEAN, *OTHERS[:3]])
def test_bounds_close_on_the_ends(formula, ends):
    model = network(formula, range=ends)
    found = propagen.bounds(model, "C", "t")
    assert [found.low, found.high] == [truth(formula, x, rel=1e-6) for x in ends]
    assert (found.low_at["x"], found.high_at["x"]) == pytest.approx(ends, abs=0)


def test_an_enclosure_holds_a_peak_between_the_ends():
    definition = network("exp(-x) - exp(-2*x)").parameters["q"].definition
    low, high = Enclosure(definition).over({"x": (0.5, 1)})
    assert low <= Computation(definition).value({"x": 1}) and 0.25 <= high


def test_an_input_near_one_is_read_as_its_decimal():
    ends = Decimal("0.99999999999999"), Decimal("0.999999999999999")
    parameters = [Parameter("x", ends[1], ends), Parameter("q", formula="1 - x**2")]
    model = Network([binary("C", "q")], parameters)
    found = propagen.bounds(model, "C", "t")
    assert [found.low, found.high] == pytest.approx([2e-15, 2e-14], rel=1e-6, abs=0)
    assert propagen.load(model).marginals()["C"]["t"] == truth("1 - x**2", 1 - 1e-15)


@pytest.mark.parametrize("exposure", ["rate*t", "t/life"])
@pytest.mark.parametrize("formula", [STANDBY, MEAN, TWO_OF_THREE])
def test_bounds_close_where_the_exposure_is_a_product(formula, exposure):
    parameters = [
        Parameter("rate", range=(1e-9, 1e-7)),
        Parameter("life", range=(1e7, 1e9)),
        Parameter("t", range=(10, 1000)),
        Parameter("x", formula=exposure),
        Parameter("q", formula=formula),
    ]
    found = propagen.bounds(Network([binary("C", "q")], parameters), "C", "t")
    expected = [truth(formula, x, rel=1e-6) for x in (1e-8, 1e-4)]
    assert [found.low, found.high] == expected


def test_bounds_close_on_a_component_that_is_repaired():
    formula = "x/(x + {0})*(1 - exp(-(x + {0})*1000))".format
    parameters = [
        Parameter("x", range=(1e-9, 1e-7)),
        Parameter("repair", range=(1e-4, 1e-2)),
        Parameter("q", formula=formula("repair")),
    ]
    found = propagen.bounds(Network([binary("C", "q")], parameters), "C", "t")
    assert found.low == truth(formula("0.01"), 1e-9, rel=1e-6)
    assert found.high == truth(formula("0.0001"), 1e-7, rel=1e-6)

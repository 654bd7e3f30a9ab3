"""Fitted parameters, against closed forms and two published problems."""

import math

import numpy as np
import pytest
from builders import binary, star

import propagen
from propagen import InputError, Network, Node, NoisyOr, Parameter


def near(expected, rel=1e-6):
    return pytest.approx(expected, rel=rel, abs=0)


def fit_counts(network, counts, **options):
    """`counts` has a count for each text of one state for each variable, or ?."""
    cases = dict(zip(network.variables, zip(*counts))) | {"n": list(counts.values())}
    return propagen.fit(network, cases, count="n", **options)


def one_row(entries, *parameters):
    return Network([Node("X", list("abcd")[: len(entries)], [entries])], parameters)


def failing(value, high=1):
    return Network(
        [binary("X", "q")],
        [
            Parameter("rate", value, (0, high)),
            Parameter("t", 8760),
            Parameter("q", formula="1 - exp(-rate*t)"),
        ],
    )


@pytest.mark.parametrize(
    "name, log_likelihood, expected",
    [
        ("abo", -511.571470, {"p": (0.213591, 0.013517), "q": (0.050145, 0.006845)}),
        (
            "hui_walter",
            -2508.654007,
            {
                "prev1": (0.026840, 0.007129),
                "prev2": (0.716792, 0.012794),
                "se1": (0.966124, 0.006947),
                "se2": (0.968828, 0.006229),
                "sp1": (0.993319, 0.003802),
                "sp2": (0.984136, 0.005616),
            },
        ),
    ],
)
def test_published_problems(public_data, name, log_likelihood, expected):
    network = propagen.read(public_data / "cases" / f"{name}.bif")
    fit = propagen.fit(network, public_data / "cases" / f"{name}.csv", count="count")
    assert round(fit.log_likelihood, 6) == log_likelihood and fit.converged
    assert expected == {
        n: (round(value, 6), round(fit.standard_errors[n], 6))
        for n, value in fit.values.items()
    }


def test_one_population_determines_no_parameter_of_two_tests(public_data):
    network = propagen.read(public_data / "cases" / "hui_walter.bif")
    cases = {"Mantoux": ["pos"] * 2 + ["neg"] * 2, "Tine": ["pos", "neg"] * 2}
    cases |= {"Pop": ["school"] * 4, "n": [14, 4, 9, 528]}
    for seed in range(3):
        fit = propagen.fit(network, cases, count="n", seed=seed)
        assert fit.unidentified == list(network.parameters)
        assert set(fit.standard_errors.values()) == {None}
        assert fit.values["prev2"] == 0.6


@pytest.mark.parametrize("start", [0.3, 0, 1, 1e-12, None])
def test_a_tied_polynomial_parameter(start):
    network = one_row(["p**2", "2*p*(1 - p)", "(1 - p)**2"], Parameter("p", start))
    fit = fit_counts(network, {"a": 10, "b": 40, "c": 50})
    assert fit.values == {"p": near(0.3)} and fit.converged
    assert fit.standard_errors == {"p": near(math.sqrt(0.3 * 0.7 / 200))}
    assert (fit.log_likelihood_before is None) == (start in (0, 1, None))
    assert float(propagen.fitted(network, fit).parameters["p"].value) == fit.values["p"]


@pytest.mark.parametrize("start", [1e-15, 1e-9, 1e-3, 0.5, None])
@pytest.mark.parametrize("failed, total", [(9, 1e6), (400, 1e3), (50, 1e13)])
def test_a_rate_of_any_magnitude(start, failed, total):
    fit = fit_counts(failing(start), {"t": failed, "f": total - failed}, restarts=0)
    share = failed / total
    assert fit.values == {"rate": near(-math.log1p(-share) / 8760)}
    error = math.sqrt(share / (1 - share) / total) / 8760
    assert fit.standard_errors == {"rate": near(error, 1e-5)}
    assert fit.held == {"t": 8760}


def test_a_parameter_behind_a_rare_event():
    nodes = [binary("A", "p"), binary("B", 1e-8, 0, parents=["A"])]
    fit = fit_counts(
        Network(nodes, [Parameter("p", 0.8)]), {"?t": 300, "?f": 1e11 - 300}
    )
    assert fit.values == {"p": near(0.3, 1e-5)}
    assert fit.standard_errors == {"p": near(0.3 / math.sqrt(300), 1e-2)}


@pytest.mark.parametrize(
    "network, counts, values, errors",
    [
        (failing(1e-6), {"f": 100}, {"rate": 0}, {}),
        (failing(1e-6, 1e-3), {"t": 100}, {"rate": 1e-3}, {}),
        (failing(1e-6, 2e-6), {"t": 50, "f": 50}, {"rate": 2e-6}, {}),
        (one_row(["p**2", "1 - p**2"], "p"), {"b": 9}, {"p": 0}, {}),
        (
            one_row(["p", "q", "1 - p - q"], "p", "q"),
            {"b": 20, "c": 80},
            {"p": 0, "q": 0.2},
            {"q": 0.04},
        ),
        (
            one_row(["p", "q", "1 - p - q"], "p", "q"),
            {"a": 20, "b": 80},
            {"p": 0.2, "q": 0.8},
            {},
        ),
    ],
)
def test_a_maximum_on_a_bound_says_so(network, counts, values, errors, caplog):
    fit = fit_counts(network, counts)
    assert fit.values == near(values) and fit.converged and not fit.unidentified
    assert fit.standard_errors == {n: errors.get(n) and near(errors[n]) for n in values}
    assert fit.at_bound == sorted(values.keys() - errors) and "bound" in caplog.text
    propagen.fitted(network, fit)


@pytest.mark.parametrize("total", [1e2, 1e6, 1e10])
def test_only_what_the_cases_leave_open_is_unidentified(total, caplog):
    nodes = [binary("A", "a*b"), binary("B", "c"), binary("C", "d")]
    network = Network(nodes, [Parameter(name, 0.6) for name in "abcd"])
    fit = fit_counts(network, {"tt?": 0.1 * total, "ff?": 0.9 * total})
    assert fit.unidentified == ["a", "b", "d"] and "a, b, d" in caplog.text
    error = near(math.sqrt(0.09 / total))
    assert fit.standard_errors == {"a": None, "b": None, "c": error, "d": None}
    assert fit.values["a"] * fit.values["b"] == near(0.1) and fit.values["d"] == 0.6


def latent(*own):
    parameters = [Parameter(name, value) for name, value in zip("pab", own)]
    return star("p", (3, "a", "b"), parameters=parameters)


def latent_counts(total, p=0.3, a=0.9, b=0.2):
    def chance(x, k):
        return math.comb(3, k) * x**k * (1 - x) ** (3 - k)

    return {
        "?"
        + "t" * k
        + "f" * (3 - k): total * (p * chance(a, k) + (1 - p) * chance(b, k))
        for k in range(4)
    }


def test_restarts_escape_a_symmetric_start():
    network, counts = latent(0.5, 0.5, 0.5), latent_counts(1000)
    assert fit_counts(network, counts, restarts=0).unidentified
    fit = fit_counts(network, counts)
    assert sorted([fit.values["a"], fit.values["b"]]) == near([0.2, 0.9])
    assert fit == fit_counts(network, counts)


@pytest.mark.parametrize(
    "own, expected",
    [((0.4, 0.5, 0.5), (0.3, 0.9, 0.2)), ((0.6, 0.5, 0.5), (0.7, 0.2, 0.9))],
)
def test_among_equal_maxima_the_nearest_wins(own, expected):
    fit = fit_counts(latent(*own), latent_counts(1000), restarts=8)
    assert fit.values == near(dict(zip("pab", expected)))


def test_intervals_cover_the_truth():
    network, shares = latent(0.3, 0.9, 0.2), latent_counts(1)
    random, covered = np.random.default_rng(0), []
    for counts in random.multinomial(2000, list(shares.values()), size=200):
        fit = fit_counts(network, dict(zip(shares, counts)), restarts=0)
        covered += [
            abs(value - float(network.parameters[n].value))
            < 1.96 * fit.standard_errors[n]
            for n, value in fit.values.items()
        ]
    assert 0.92 < np.mean(covered) < 0.98


def test_errors_allow_for_the_tables_that_are_fitted_too():
    counts = latent_counts(1000)
    expected = fit_counts(latent(0.5, 0.8, 0.3), counts)
    network = star(
        0.5, (3, "a", "b"), parameters=[Parameter("a", 0.8), Parameter("b", 0.3)]
    )
    fit = fit_counts(network, counts, tables=["C"], prior=0)
    assert fit.tables == {"C": [near([0.3, 0.7])]} and fit.converged
    assert fit.standard_errors == near({n: expected.standard_errors[n] for n in "ab"})


@pytest.mark.parametrize("prior", [0, 1])
def test_a_fitted_table_can_leave_a_parameter_open(prior):
    network = star("p", (1, 0.8, 0.3), parameters=[Parameter("p", 0.5)])
    fit = fit_counts(network, {"?t": 600, "?f": 400}, tables=["X0"], prior=prior)
    assert fit.unidentified == ["p"] and fit.converged


def test_strengths_may_be_parameters_and_others_may_be_held():
    nodes = [binary("A", 0.5), NoisyOr("E", list("tf"), {"A=t": "s"}, leak="leak")]
    network = Network(nodes, ["s", "leak"])
    fit = fit_counts(network, {"tt": 60, "tf": 40}, parameters={"leak": 0.2})
    assert (fit.values, fit.held) == ({"s": near(0.5)}, {"leak": 0.2})
    assert float(propagen.fitted(network, fit).parameters["leak"].value) == 0.2
    with pytest.raises(InputError, match="E has parameters"):
        fit_counts(network, {"tt": 1}, tables=["E"])
    with pytest.raises(InputError, match="nothing to fit"):
        fit_counts(network, {"tt": 1}, parameters={"leak": 0.2, "s": 0.1})


def test_a_case_that_no_values_allow_is_named():
    network = Network(
        [binary("A", "p"), binary("B", 1, "p", parents="A")], [Parameter("p", 0)]
    )
    with pytest.raises(InputError, match="^row 1: this row is impossible"):
        fit_counts(network, {"tt": 1, "tf": 1})


def test_a_run_that_is_cut_short_has_no_errors(caplog):
    fit = fit_counts(latent(0.5, 0.6, 0.4), latent_counts(1000), iterations=2)
    assert (fit.iterations, fit.converged) == (2, False) and "converged" in caplog.text
    assert set(fit.standard_errors.values()) == {None}


def test_the_nearest_of_equal_maxima_wins_and_nothing_is_invented():
    cases = {"A": ["t"] * 20 + ["f"] * 80}
    parameters = [Parameter("p", 0.5), Parameter("q", 0.5), Parameter("r")]
    network = Network([binary("A", "p*q"), binary("B", "r")], parameters)
    product = Network([binary("A", "p*q")], parameters[:2])
    assert propagen.fit(product, cases).values["p"] == pytest.approx(0.2**0.5, rel=1e-3)
    assert propagen.fit(product, cases, iterations=0).values == {"p": 0.5, "q": 0.5}
    saved = propagen.fitted(network, propagen.fit(network, cases))
    assert saved.parameters["r"].value is None


def test_held_values_may_leave_an_entry_0_but_for_rounding():
    nodes = [Node("A", [*"xyz"], ["a", "b", "1 - a - b"]), binary("B", "p")]
    network = Network(nodes, ["a", "b", "p"])
    fit = fit_counts(network, {"xt": 1, "yf": 3}, parameters={"a": 0.1 + 0.2, "b": 0.7})
    assert fit.values == {"p": near(0.25)}
    assert fit.standard_errors == {"p": near((0.25 * 0.75 / 4) ** 0.5)}

"""Sampling, against closed forms."""

import math

import pytest
from builders import binary
from scipy import stats

from propagen import Network, Parameter
from propagen.tasks.uncertainty.estimation import uncertainty

PRODUCT = Network([binary("A", "p"), binary("B", "q", 0, parents="A")], ["p", "q"])


@pytest.mark.parametrize(
    "text, reference",
    [
        ("beta(2, 8)", stats.beta(2, 8)),
        ("uniform(1e-12, 3e-12)", stats.uniform(1e-12, 2e-12)),
        ("triangular(0.1, 0.2, 0.6)", stats.triang(0.2, 0.1, 0.5)),
    ],
)
@pytest.mark.parametrize("state", ["t", "f"])
def test_sobol_indices_of_a_product(text, reference, state):
    distributions = {"p": text, "q": "uniform(0, 1)"}
    found = uncertainty(PRODUCT, "B", state, distributions=distributions)
    mean, variance = reference.mean(), reference.var()
    parts = {"p": variance / 4, "q": mean**2 / 12}
    whole = sum(parts.values()) + variance / 12
    for name, index in found.sobol.items():
        assert index.first == pytest.approx(parts[name] / whole, abs=0.01)
        total = (parts[name] + variance / 12) / whole
        assert abs(index.total - total) < 5 * index.total_error < 0.02
    assert found.standard_deviation == pytest.approx(math.sqrt(whole), rel=0.01, abs=0)


def test_a_lognormal_rate_has_its_median_and_error_factor():
    parameters = [Parameter("rate"), Parameter("q", formula="1 - exp(-1000*rate)")]
    network = Network([binary("A", "q")], parameters)
    found = uncertainty(
        network, "A", "t", distributions={"rate": "lognormal(1e-12, 10)"}
    )
    expected = {"0.05": 1e-10, "0.5": 1e-9, "0.95": 1e-8}
    assert found.quantiles == pytest.approx(expected, rel=0.01, abs=0)
    assert found.histogram.scale == "log"
    assert sum(found.histogram.shares) == pytest.approx(1)


def test_a_lognormal_probability_is_cut_off_at_one(caplog):
    found = uncertainty(
        PRODUCT,
        "A",
        "t",
        distributions={"p": "lognormal(0.1, 10)"},
        parameters={"q": 1},
    )
    assert "5.00% above 1" in caplog.text and found.histogram.edges[-1] <= 1


def test_rows_are_drawn_from_a_dirichlet():
    network = Network(
        [binary("A", 0.2), binary("B", 1, 0, parents="A"), binary("C", 0.5)]
    )
    given = {"*": "dirichlet(10)", "P(C | *)": "dirichlet(5)"}
    found = uncertainty(network, "B", "t", distributions=given)
    expected = stats.beta(2, 8).ppf([0.05, 0.5, 0.95])
    assert list(found.quantiles.values()) == pytest.approx(expected, rel=0.05)
    totals = {name: index.total for name, index in found.sobol.items()}
    assert totals == pytest.approx({"P(A | *)": 1, "P(C | *)": 0}, abs=0.05)
    assert found == uncertainty(network, "B", "t", distributions=given)
    assert found != uncertainty(network, "B", "t", distributions=given, seed=1)

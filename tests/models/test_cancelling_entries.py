"""Entries in which derived parameters cancel, against their closed forms."""

from decimal import Decimal

import pytest
from builders import binary

import propagen
from propagen import InputError, Network, Node, Parameter

# Formulas for q and r, and what 1 - q - r comes to for tiny x.
CASES = [
    ("(1 + x)/3", "2*(1 - x)/3", lambda x: x / 3),
    ("exp(-x)/7", "6*exp(-2*x)/7", lambda x: 13 * x / 7),
]
POINTS = [1e-13, 1e-15, 1e-22, 1e-200, 0]
each_case = pytest.mark.parametrize(("q", "r", "rest"), CASES)


def network(q, r, x=1e-15, ends=(0, 0.5)):
    nodes = [
        Node("A", [*"abc"], ["q", "r", "1 - q - r"]),
        Node("B", ["t", "f"], [[0, 1], [0, 1], [0.5, 0.5]], ["A"]),
    ]
    derived = [Parameter("q", formula=q), Parameter("r", formula=r)]
    return Network(nodes, [Parameter("x", x, ends), *derived])


def close(value, rel=1e-11):
    return pytest.approx(value, rel=rel, abs=0)


@each_case
@pytest.mark.parametrize("backend", ["python", "numpy"])
def test_modules_keep_the_digits(q, r, rest, backend):
    module = propagen.load(network(q, r), backend, extras=["analysis", "sessions"])
    formula = module.symbolic_marginals()["A"]["c"]
    for x in POINTS:
        values = {"x": x}
        assert module.marginals(parameters=values)["A"]["c"] == close(rest(x))
        fixed = module.symbolic_marginals(parameters=values)["A"]["c"]
        assert [float(fixed), formula(x=x)] == close([rest(x)] * 2)
    with pytest.raises(module.ImpossibleEvidence):
        module.marginals({"B": "t"}, parameters={"x": 0})
    with pytest.raises(module.ImpossibleEvidence):
        module.symbolic_marginals({"B": "t"}, parameters={"x": 0})
    with pytest.raises(ValueError, match="is negative"):
        module.marginals(parameters={"x": -1e-6})


@each_case
def test_commands_and_files_keep_the_digits(q, r, rest, tmp_path):
    for x in POINTS:
        found = propagen.query(network(q, r), ["A"], parameters={"x": x})
        assert found["A"]["c"] == close(rest(x))
        ask = propagen.load(network(q, r), function="ask").ask
        assert ask(x=x)["A"]["c"] == close(rest(x))
        propagen.write(network(q, r, x), tmp_path / "saved.net")
        [row] = propagen.read(tmp_path / "saved.net").variables["A"].rows
        assert float(row[2]) == close(rest(x))
    with pytest.raises(InputError, match="is negative"):
        propagen.query(network(q, r), ["A"], parameters={"x": -1e-6})


@each_case
def test_bounds_keep_the_digits(q, r, rest):
    found = propagen.bounds(network(q, r, 1e-21, (1e-22, 1e-20)), "A", "c")
    assert [found.low, found.high] == close([rest(1e-22), rest(1e-20)], rel=1e-6)


def test_an_entry_that_is_zero_at_the_defaults_is_not_negative():
    # To 20 digits, each of the three is rounded up.
    sixth, rest = Parameter("q", formula="x/6"), Parameter("r", formula="2*x/3")
    node = Node("A", [*"abcd"], ["q", "q", "r", "1 - 2*q - r"])
    model = Network([node], [Parameter("x", Decimal(1)), sixth, rest])
    assert propagen.query(model, ["A"], parameters={"x": 1})["A"]["d"] == 0


def test_only_modules_with_functions_get_long_decimals():
    parameters = [Parameter("x", 0.1), Parameter("q", formula="exp(-x)")]
    derived = Network([binary("A", "q")], parameters)
    assert "_BoundedDecimal" in propagen.generate(derived)
    plain = Network([binary("A", "0.5*(1 - x)**9")], parameters[:1])
    assert "_BoundedDecimal" not in propagen.generate(plain)

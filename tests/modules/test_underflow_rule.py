"""The wide rerun happens when the total is below 1e-150, and only then."""

from fractions import Fraction
from math import log

import pytest
from builders import all_children, binary, star

import propagen
from propagen import Network, Parameter


@pytest.mark.parametrize("children, reruns", [(24, False), (26, True)])
def test_an_exact_zero_sets_off_no_rerun(backend, children, reruns, monkeypatch):
    network = star(0.3, (children, 1e-6, 1e-6), (1, 0, 0.5))
    bn, evidence = propagen.load(network, backend, ["sessions"]), all_children(
        network, "t"
    )
    wide_tables, numbers = [], bn._MODEL.tables.numbers

    def recorded(table, values, wide):
        wide_tables.extend([table] * wide)
        return numbers(table, values, wide)

    monkeypatch.setattr(bn._MODEL.tables, "numbers", recorded)
    asks = [lambda: bn.marginals(evidence)["C"]["f"]]
    asks.append(lambda: bn.Session(evidence).marginals()["C"]["f"])
    if backend == "numpy":
        columns = {name: [state] for name, state in evidence.items()}
        asks.append(lambda: bn.marginals_batch(columns)["C"][0, 1])
    assert [ask() for ask in asks] == [1] * len(asks)
    assert bool(wide_tables) == reruns


def test_a_batch_gives_each_case_its_logarithm():
    network = star(0.3, (1200, 0.5, 0.25))
    bn = propagen.load(network, "numpy", targets=["C"], numeric=True)
    cells = ["t", None, {"t": 3, "f": 3.0}, {"t": 1e-200, "f": 0}]
    cases = dict.fromkeys(all_children(network, "t"), cells)
    likely = log(0.3) + 1200 * log(0.5)
    expected = [likely, 0, 1200 * log(3), likely + 1200 * log(1e-200)]
    found = bn.log_evidence_probability_batch(cases)
    assert found == pytest.approx(expected, rel=1e-12, abs=1e-12)


@pytest.mark.parametrize("low", ["0.1", "0.17", "0.23", "0.31", "0.43"])
def test_bounds_from_floats_allow_for_their_rounding(low, monkeypatch):
    nodes = [binary("X0", "p")]
    nodes += [binary(f"X{k + 1}", 0.97, 0.013, parents=[f"X{k}"]) for k in range(40)]
    bn = propagen.load(
        Network(nodes, [Parameter("p", range=(low, "0.7"))]), extras="analysis"
    )
    monkeypatch.setattr(bn, "_MAX_EXACT_MULTIPLICATIONS", 0)
    formula, found = bn.symbolic_marginals(targets="X40")["X40"]["t"], bn.bounds(
        "X40", "t"
    )
    least, greatest = (formula.exact(p=Fraction(end)) for end in (low, "0.7"))
    assert Fraction(found.low) <= least < greatest <= Fraction(found.high)
    assert found.high - found.low == pytest.approx(float(greatest - least), rel=1e-11)

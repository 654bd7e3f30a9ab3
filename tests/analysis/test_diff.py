"""What moved between two networks, against enumeration."""

import dataclasses
import itertools
import math
import random

import pytest
from builders import binary
from enumeration import enumerate_marginals
from rare_networks import numeric_row, points, rare_network

from propagen import Decision, Gate, Network, NoisyOr, Parameter
from propagen.expressions.entries import to_entry
from propagen.tasks.diff.data import diff

STATES = ["t", "f"]


def with_another_row(network, name, generator):
    variable = network.variables[name]
    rows = list(variable.rows)
    row = numeric_row(generator, len(variable.states))
    rows[generator.randrange(len(rows))] = tuple(map(to_entry, row))
    changed = {name: dataclasses.replace(variable, rows=tuple(rows))}
    return Network({**network.variables, **changed}, network.parameters)


def factor(old, new):
    if old == new:
        return 0
    return abs(math.log(new / old)) if old and new else math.inf


@pytest.mark.parametrize("seed", range(8))
def test_rare_networks_at_defaults_corners_and_near_them(seed):
    generator = random.Random(seed)
    old = rare_network(generator)
    name = generator.choice(list(old.variables))
    new = with_another_row(old, name, generator)
    near = [v for v in old.variables.values() if name in (v.name, *v.parents)]
    all_findings = [{}, *({v.name: state} for v in near for state in v.states)]
    for point in points(old, generator, 3):
        found = diff(old, new, parameters=point, top=None)
        moves = [*found["marginals"], *found["conditional"]]
        for findings in all_findings:
            was, now = (enumerate_marginals(n, findings, point)[1] for n in (old, new))
            ruled_out = findings in [one["evidence"] for one in found["impossible"]]
            assert ruled_out == ((was is None) != (now is None))
            shown = {m["variable"]: m for m in moves if m["evidence"] == findings}
            for target in was if was and now else ():
                factors = {s: factor(was[target][s], p) for s, p in now[target].items()}
                if target not in shown:
                    assert max(factors.values()) < 2e-11
                    continue
                move, state = shown[target], shown[target]["state"]
                truth = was[target][state], now[target][state]
                assert (move["old"], move["new"]) == pytest.approx(
                    truth, rel=1e-9, abs=0
                )
                assert factors[state] >= max(factors.values()) * (1 - 1e-4)
        for ranked in (found["marginals"], found["conditional"]):
            sizes = [factor(move["old"], move["new"]) for move in ranked]
            assert all(a >= b * (1 - 1e-4) for a, b in itertools.pairwise(sizes))


def with_gate(gate):
    return Network([*(binary(f"C{k}", 0.1) for k in range(30)), gate])


def test_a_gate_shows_as_its_causes_and_strengths():
    causes = {f"C{k}=t": 0.5 for k in range(29)}
    old = with_gate(NoisyOr("E", STATES, causes, leak=0.01))
    new = with_gate(NoisyOr("E", STATES, causes | {"C3=t": 0.9, "C29=t": 0.2}))
    found = diff(old, new)
    assert not found["rows"] and found["arcs"]["added"] == [["C29", "E"]]
    assert {
        (*row["given"], row["old"] and row["old"]["t"], row["new"]["t"])
        for row in found["causes"]
    } == {("C3", "0.5", "0.9"), ("C29", None, "0.2"), ("0.01", "0")}
    (move,) = found["marginals"]
    expected = 0.99 * 0.95**29, 0.95**28 * 0.91 * 0.98
    assert move["state"] == "f"
    assert (move["old"], move["new"]) == pytest.approx(expected)
    assert "E[" not in str(found)


def test_a_vote_that_needs_more():
    causes = [f"C{k}=t" for k in range(3)]
    old, new = (with_gate(Gate("E", STATES, causes, at_least=k)) for k in (2, 3))
    found = diff(old, new, ["E"])
    assert found["kinds"] == [
        {"name": "E", "old": "t with at least 2", "new": "t with at least 3"}
    ]
    assert found["marginals"][0]["ratio"] == pytest.approx(0.001 / 0.028)


def failing(formula, rate=1e-12):
    parameters = [
        Parameter("lam", rate),
        Parameter("t", 10),
        Parameter("q", formula=formula),
    ]
    return Network([binary("A", "q"), binary("B", 0.9, 0.1, parents="A")], parameters)


def test_a_changed_definition():
    old, new = failing("1 - exp(-lam*t)"), failing("1 - exp(-2*lam*t)")
    found = diff(old, new, ["A"], parameters={"t": 100})
    (change,) = found["parameters"]
    assert change["new"]["formula"] == "1 - exp(-2*lam*t)"
    assert found["marginals"][0]["new"] == pytest.approx(2e-10, rel=1e-9, abs=0)


def test_a_changed_rate_counts_for_the_tables_that_derive_from_it():
    found = diff(failing("lam*t"), failing("lam*t", rate=3e-12), ["A"])
    assert [change["name"] for change in found["parameters"]] == ["lam"]
    assert [move["ratio"] for move in found["conditional"]] == pytest.approx([3, 3])


def test_a_decision_is_never_averaged_over():
    old, new = (
        Network([Decision("Act", STATES), binary("Wet", p, 0.1, parents=["Act"])])
        for p in (0.8, 0.4)
    )
    assert "decision Act" in diff(old, new)["not_compared"]
    (move,) = diff(old, new, ["Wet"], {"Act": "t"})["marginals"]
    assert (move["state"], move["ratio"]) == ("f", pytest.approx(3))

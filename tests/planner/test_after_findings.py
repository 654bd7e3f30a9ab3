"""Reducing by the findings, against enumeration."""

import itertools
import json
import random
from fractions import Fraction

import pytest
import sympy
from builders import binary, chain, grid, star
from enumeration import enumerate_marginals, joint_states
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import evidence_for, networks, values_for

import propagen
from propagen import Decision, Gate, InputError, Network, Node, NoisyOr
from propagen.inference.direct.marginals import direct_marginals
from propagen.planner.findings import ImpossibleFindings, after_findings
from propagen.readers.findings import read_findings
from propagen.tasks.query.library import query


def logical(seed, count=8):
    """Mostly certain rows, so that states are struck out and variables are merged."""
    draw, nodes = random.Random(seed), []
    for k in range(count):
        parents = draw.sample(nodes, min(k, draw.choice([1, 2, 2, 3])))
        width, rows = draw.choice([2, 2, 3]), []
        for _ in itertools.product(*(parent.states for parent in parents)):
            row = [0] * width
            for _ in range(draw.choice([1, 1, 3]) if parents else 5):
                row[draw.randrange(width)] += 1
            rows.append([Fraction(n, sum(row)) for n in row])
        nodes.append(
            Node(f"V{k}", list("abc"[:width]), rows, [p.name for p in parents])
        )
    findings = {}
    for node in draw.sample(nodes, draw.randrange(3)):
        findings[node.name] = draw.choice([draw.choice(node.states), node.states[:2]])
    return Network(nodes), findings


def as_weights(network, findings):
    return {
        name: {state: int(state in found) for state in network.variables[name].states}
        for name, found in findings.items()
    }


def assert_close(found, expected):
    for name, row in found.items():
        assert list(row) == list(expected[name])
        wanted = list(map(float, expected[name].values()))
        assert list(row.values()) == pytest.approx(wanted, rel=1e-11, abs=0)


@pytest.mark.parametrize("seed", range(60))
def test_numbers_with_and_without_room(seed):
    network, findings = logical(seed)
    _, expected = enumerate_marginals(network, {}, {}, as_weights(network, findings))
    for targets, room in itertools.product([[*network.variables], ["V3"]], [10**6, 12]):
        question = network, targets, findings, {}, {}
        if expected is None:
            with pytest.raises(ImpossibleFindings):
                direct_marginals(*question, room=room)
        else:
            assert_close(direct_marginals(*question, room=room), expected)


@pytest.mark.parametrize("seed", range(40))
def test_the_reduced_network_weighs_every_joint_state_the_same(seed):
    network, findings = logical(seed, count=6)

    def weights(network, findings):
        return {
            tuple(world.values()): weight
            for world, weight in joint_states(network)
            if weight and all(world[n] in found for n, found in findings.items())
        }

    try:
        reduced, implied = after_findings(network, findings)
    except ImpossibleFindings:
        assert not weights(network, findings)
    else:
        assert weights(reduced, findings | implied) == weights(network, findings)


@settings(max_examples=30)
@given(st.data())
def test_do_and_findings_in_numbers_and_formulas(data):
    network = data.draw(networks(max_variables=5))
    evidence, values = data.draw(evidence_for(network)), data.draw(values_for(network))
    do = dict(list(data.draw(evidence_for(network)).items())[:1])
    nodes = [
        Node(n, v.states, [int(s == do[n]) for s in v.states]) if n in do else v
        for n, v in network.variables.items()
    ]
    _, expected = enumerate_marginals(
        Network(nodes, network.parameters), evidence, values
    )
    if expected is None:
        with pytest.raises(InputError, match="probability zero"):
            query(network, None, evidence, parameters=values, do=do)
        return
    assert_close(query(network, None, evidence, parameters=values, do=do), expected)
    for name, row in query(network, None, evidence, exact=True, do=do).items():
        for state, text in row.items():
            assert sympy.sympify(text).subs(values) == expected[name][state]


def test_an_entry_with_a_parameter_is_no_zero():
    nodes = [binary("A", 0.5), binary("B", "p", 1, parents=["A"])]
    network = Network(nodes, [propagen.Parameter("p", 1)])
    assert query(network, ["A"], {"B": "f"})["A"] == {"t": "1", "f": "0"}
    assert after_findings(network, {"B": "t"}).implied == {}
    with pytest.raises(InputError, match="probability zero: B=f"):
        query(network, ["A"], {"B": "f"}, defaults=True)


def test_a_row_that_the_findings_leave_out_still_limits_its_parameter():
    nodes = [binary("A", 0.5), binary("B", "2*p", "q", parents=["A"])]
    for values in ({"p": 0.75}, {"p": 0.75, "q": 0.5}):
        with pytest.raises(ValueError, match="negative"):
            query(Network(nodes, ["p", "q"]), ["B"], {"A": "f"}, parameters=values)


@pytest.mark.parametrize("rare", ["1e-12", "1e-200", "1e-400"])
def test_rare_findings_that_cancel_each_other(rare):
    network = star(0.25, (40, rare, 0.5), (40, 0.5, rare))
    findings = {name: "t" for name in network.variables if name != "C"}
    assert query(network, ["C"], findings)["C"]["t"] == pytest.approx(0.25, rel=1e-9)


def test_large_steps_in_logarithms():
    nodes = [*grid(4).variables.values(), binary("R", "1e-200", 0, parents=["N3_3"])]
    expected = query(grid(4), None, {"N3_3": "t"})
    nodes[-1] = binary("R", "1e-200", "1e-250", parents=["N3_3"])
    found = query(Network(nodes), ["N0_0", "N2_2"], {"R": "t"})
    assert_close(found, expected)


def test_case_by_case_reports_its_progress():
    network, shares = grid(7), []
    question = network, [*network.variables], {"N6_6": "t"}, {}, {}
    found = direct_marginals(*question, lambda _, *done: shares.extend(done), room=900)
    assert len(shares) > 2 and shares == sorted(shares) and shares[-1] < 1
    assert_close(found, propagen.load(network).marginals({"N6_6": "t"}))


def test_copies_along_a_long_chain():
    found = query(
        chain(1500, 0, 1), ["X0", "X1499"], likelihoods={"X1500": {"t": 3, "f": 1}}
    )
    assert found == {"X0": {"t": 0.75, "f": 0.25}, "X1499": {"t": 0.25, "f": 0.75}}


@pytest.mark.parametrize("exact", [False, True])
def test_gates_and_decisions(exact):
    nodes = [
        Decision("D", ["t", "f"]),
        binary("A", 0.3, 0.6, parents=["D"]),
        binary("B", 0.2),
        NoisyOr("E", ["t", "f"], {"A=t": 0.5, "B=t": 1}, leak=0.1),
        Gate("G", ["t", "f"], ["A=t", "B=t", "E=f"], at_least=2),
    ]
    network, findings = Network(nodes), {"D": "f", "E": "f"}
    tables = Network(
        [
            v.expanded() if n in network.gates else v
            for n, v in network.variables.items()
        ]
    )
    found = query(network, None, findings, exact=exact)
    numbers = {n: {s: float(Fraction(p)) for s, p in found[n].items()} for n in found}
    assert list(found) == list(network.variables)
    assert_close(numbers, enumerate_marginals(tables, findings)[1])
    with pytest.raises(ValueError, match="decision 'D'"):
        query(network, ["A"], {"E": "f"}, exact=exact)


def test_formulas_are_planned_after_the_findings():
    network = grid(36).with_parameter("p", "P(N0_0=t)")
    cells = itertools.product(range(36), repeat=2)
    findings = {f"N{i}_{j}": "t" for i, j in cells if (i + j) % 3 == 1}
    found = query(network, ["N0_0", "N35_35"], findings, exact=True)
    assert found["N0_0"]["t"] == "4*p/(49 - 45*p)"


def test_what_is_still_too_large_is_refused():
    with pytest.raises(InputError, match="does not fit in memory"):
        query(grid(46))


@pytest.mark.parametrize(
    "name", ["BN_30", "grid_90_26", "BN_42", "Promedus_11", "Pedigree_11"]
)
def test_competition_networks(public_data, name):
    folder = public_data / "reach"
    findings = dict(read_findings(folder / f"{name}.evid"))
    found = query(propagen.read(folder / f"{name}.uai.gz"), None, findings)
    for variable, row in json.loads((folder / "expected.json").read_text())[
        name
    ].items():
        assert list(found[variable].values()) == pytest.approx(row, abs=1e-6)

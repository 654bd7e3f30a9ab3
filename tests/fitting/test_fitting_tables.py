"""Fitted tables, against an EM that lists every joint state."""

import itertools
import math
import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from builders import binary, example, grid, star

import propagen
from propagen import Decision, Gate, InputError, Network, Node, NoisyMax, NoisyOr
from propagen.tasks.fit import groups


def with_gaps(network, count, share=0.3, without=()):
    chance = random.Random(1).random
    return {
        name: [None if chance() < share else state for state in column]
        for name, column in propagen.sample(network, count).items()
        if name not in without
    }


def weight(cell, state):
    if isinstance(cell, dict):
        return cell[state]
    return cell is None or state in ([cell] if isinstance(cell, str) else cell)


def listed_em(network, cases, iterations, prior):
    """The tables after so many iterations, and the log-likelihood that they give."""
    variables = network.variables
    own = {n: np.array(v.rows, float) for n, v in variables.items()}
    own = {n: rows / rows.sum(axis=1, keepdims=True) for n, rows in own.items()}
    states = np.array(list(np.ndindex(*(len(v.states) for v in variables.values()))))
    worlds = dict(zip(variables, states.T))
    entry = {
        name: np.ravel_multi_index(
            [worlds[one] for one in (*v.parents, name)],
            [*map(len, v.parent_states), len(v.states)],
        )
        for name, v in variables.items()
    }
    allowed = math.prod(
        np.array([[weight(c, s) for s in variables[n].states] for c in column], float)[
            :, worlds[n]
        ]
        for n, column in cases.items()
    )
    tables = dict(own)
    for done in itertools.count():
        joint = allowed * math.prod(tables[n].ravel()[entry[n]] for n in variables)
        if done == iterations:
            return tables, np.log(joint.sum(axis=1)).sum()
        expected = (joint / joint.sum(axis=1, keepdims=True)).sum(axis=0)
        for name, rows in own.items():
            counts = np.bincount(entry[name], expected).reshape(rows.shape)
            counts += prior * rows
            totals = counts.sum(axis=1, keepdims=True)
            tables[name] = np.where(totals, counts / np.where(totals, totals, 1), rows)


def uneven():
    """With a loop, two parts, and variables of one to four states."""
    sizes = {"A": 3, "B": 3, "C": 4, "D": 2, "E": 1, "F": 2, "G": 3}
    parents = {"B": "A", "C": "A", "D": "CB", "E": "D", "G": "F"}
    draw, nodes = np.random.default_rng(0).dirichlet, []
    for name, size in sizes.items():
        own = list(parents.get(name, ""))
        rows = draw(np.ones(size), math.prod(map(sizes.get, own))).tolist()
        nodes.append(Node(name, list("wxyz")[:size], rows, own))
    return Network(nodes)


@pytest.mark.parametrize("prior", [0, 1, 2.5])
@pytest.mark.parametrize("divided", [False, True])
@pytest.mark.parametrize("network", [example("asia"), uneven(), grid(3)], ids=repr)
def test_tables_equal_those_of_a_listed_em(network, prior, divided, monkeypatch):
    if divided:  # As the cases of a costly network are.
        monkeypatch.setattr(groups, "_STEP_COST", 1)
        monkeypatch.setattr(groups, "_LEAST_SAVING", 0)
        monkeypatch.setattr(groups, "_MOST_ENTRIES", 500)
    hidden, soft, *_ = network.variables
    cases = with_gaps(network, 60, without=[hidden])
    states = network.variables[soft].states
    cases[soft][:3] = [dict(zip(states, [4, 0.5, 1])), list(states[:2]), None]
    fit = propagen.fit(network, cases, prior=prior, iterations=4, restarts=0)
    expected, log_likelihood = listed_em(network, cases, 4, prior)
    assert (fit.iterations, fit.converged, fit.cases) == (4, False, 60)
    assert fit.log_likelihood == pytest.approx(log_likelihood, rel=1e-12)
    before = listed_em(network, cases, 0, prior)[1]
    assert fit.log_likelihood_before == pytest.approx(before, rel=1e-12)
    for name, variable in propagen.fitted(network, fit).variables.items():
        np.testing.assert_allclose(np.array(variable.rows, float), expected[name], 1e-9)


def test_the_likelihood_never_falls_and_the_run_ends_at_the_fixed_point():
    network = example("asia")
    cases = with_gaps(network, 300)
    heights = [
        propagen.fit(network, cases, prior=0, iterations=k).log_likelihood
        for k in range(12)
    ]
    assert heights == sorted(heights)
    fit, (expected, _) = propagen.fit(network, cases), listed_em(network, cases, 600, 1)
    assert fit.converged
    for name, rows in fit.tables.items():
        np.testing.assert_allclose(rows, expected[name], atol=1e-6)


def test_zeros_logic_and_unreached_rows_stay(caplog):
    network = Network(
        [
            Node("A", list("xyz"), [[0.5, 0.5 - 1e-12, 1e-12]]),
            Node(
                "B",
                list("xyz"),
                [[0.2, 0, 0.8], [1, 0, 0], [0.333, 0.333, 0.333]],
                ["A"],
            ),
            Gate("G", ["t", "f"], ["A=x", "B=x"], at_least="all"),
        ]
    )
    fit = propagen.fit(network, {"A": [*"xxxy"], "B": [*"xxxx"]})
    saved = propagen.fitted(network, fit)
    assert fit.tables["A"][0] == pytest.approx([0.7, 0.3, 2e-13], rel=1e-9, abs=0)
    assert fit.tables["B"][0] == pytest.approx([0.8, 0, 0.2], abs=0, rel=1e-12)
    assert saved.variables["B"].rows[1:] == network.variables["B"].rows[1:]
    assert saved.gates == network.gates and list(fit.tables) == ["A", "B"]
    assert fit.unreached == ["P(B | A=z)"] and "P(B | A=z)" in caplog.text


def test_the_strengths_of_noisy_gates_are_fitted():
    def network(a, b, leak, row):
        return Network(
            [
                *(binary(name, 0.5) for name in "AB"),
                NoisyOr("E", ["t", "f"], {"B=f": b, "A=t": a}, leak),
                NoisyMax("M", list("hln"), {"E=t": row}, [0, 0.1, 0.9]),
            ]
        )

    truth = network(0.7, 0.2, 0.05, [0.6, 0.3, 0.1])
    module, cases = propagen.load(truth), {name: [] for name in "ABEMn"}
    for states in itertools.product("tf", "tf", "tf", "hln"):
        case = dict(zip("ABEM", states))
        for name, cell in {
            **case,
            "n": 1e4 * module.evidence_probability(case),
        }.items():
            cases[name].append(cell)
    start = network(0.5, 0.5, 0.3, [0.3, 0.3, 0.4])
    fit = propagen.fit(start, cases, count="n", prior=0)
    for name, gate in propagen.fitted(start, fit).gates.items():
        assert gate.causes == truth.gates[name].causes
        expected = np.array(truth.gates[name].rows, float)
        np.testing.assert_allclose(np.array(gate.rows, float), expected, atol=1e-7)


def test_decisions_and_interventions_are_conditioned_on():
    network = Network(
        [
            Decision("D", ["t", "f"]),
            binary("A", 0.5),
            binary("W", *[0.5] * 4, parents="DA"),
        ]
    )
    cases = {"D": [*"tttf", None], "A": [*"ttttt"], "W": [*"ttff", None]}
    fit = propagen.fit(network.with_intervention({"A": "t"}), cases, prior=0)
    assert list(fit.tables) == ["W"]
    assert [row[0] for row in fit.tables["W"]] == pytest.approx([2 / 3, 0.5, 0, 0.5])
    assert fit.log_likelihood_before == pytest.approx(4 * math.log(0.5))
    with pytest.raises(InputError, match="row 1: this row needs the decision 'D'"):
        propagen.fit(network, {"D": ["t", None], "W": ["t", "t"]})
    with pytest.raises(InputError, match="D has no probabilities"):
        propagen.fit(network, cases, tables=["D"])


@pytest.mark.parametrize("own, restarted", [((0.5, 0.5), True), ((0.6, 0.4), False)])
def test_a_hidden_class_is_found(own, restarted, caplog):
    cases = with_gaps(star(0.3, (4, 0.9, 0.2)), 2000, 0, without="C")
    network = star(0.5, (4, *own))
    fit, alone = (propagen.fit(network, cases, restarts=n) for n in (None, 0))
    assert (fit.log_likelihood > alone.log_likelihood + 100) == restarted
    assert (fit == alone) != restarted
    assert min(fit.tables["C"][0]) == pytest.approx(0.3, abs=0.03)
    assert "no column" in caplog.text and caplog.messages[0].endswith(": C")


def test_thousands_of_findings_do_not_underflow():
    network = star(0.5, (1200, 0.1, 0.2))
    cases = {f"X{k}": ["t", "f", "t" if k < 2 else None] for k in range(1200)}
    fit = propagen.fit(network, cases, tables=["C"], prior=0, iterations=1)
    expected = 1200 * math.log(0.2 * 0.9) + math.log(0.25 * 0.025)
    assert fit.log_likelihood_before == pytest.approx(expected, rel=1e-12)
    assert fit.tables["C"][0][0] == pytest.approx((0 + 1 + 0.2) / 3)


def test_complete_cases_need_no_propagation():
    network = grid(40)  # Its cliques have about 2**40 entries.
    cases = propagen.sample(network, 30)
    fit = propagen.fit(network, cases, tables=["N0_0"], prior=0)
    assert fit.tables["N0_0"][0][0] == pytest.approx(cases["N0_0"].count("t") / 30)
    assert (fit.iterations, fit.converged) == (1, True)


def test_every_container_gives_the_same_fit(tmp_path):
    network = example("asia")
    cases = with_gaps(network, 200)
    frame = pd.DataFrame(cases)
    frame.to_csv(tmp_path / "cases.csv")
    counts = Counter(zip(*cases.values()))
    counted = dict(zip(cases, zip(*counts))) | {"n": list(counts.values())}
    expected = propagen.fit(network, cases, iterations=3)
    for other in (
        frame,
        frame.astype(object),
        frame.astype("category"),
        frame[::-1].rename(columns=str.upper),
        {name: np.array([c or "?" for c in column]) for name, column in cases.items()},
        tmp_path / "cases.csv",
    ):
        assert propagen.fit(network, other, iterations=3) == expected
    assert propagen.fit(network, counted, count="n", iterations=3) == expected


def test_numbers_in_cells_are_labels_or_readings():
    network = Network(
        [Node("N", [1, 0], [0.5, 0.5]), Node("T", ["<7.5", ">=7.5"], [0.5, 0.5])]
    )
    frame = pd.DataFrame({"N": [1, 0, None, 0, 0], "T": np.float32([7.5, 1, 2, 3, 4])})
    fit = propagen.fit(network, frame, prior=0)
    assert fit.tables["N"][0] == pytest.approx([0.25, 0.75])
    assert fit.tables["T"][0] == pytest.approx([0.8, 0.2])


@pytest.mark.parametrize(
    "cases, options, message",
    [
        ({"tub": ["no", "yes"], "either": ["no", "no"]}, {}, "row 1: this row is imp"),
        ({"tub": ["no", "yes"], "lung": ["no"] * 2, "either": ["no"] * 2}, {}, "row 1"),
        ({"tub": ["no", "yse"]}, {}, "row 1: unknown state 'yse'"),
        ({"tub": ["no"], "lung": []}, {}, "differ in length"),
        ({"tub": "no"}, {}, "must list a value"),
        ([{"tub": "no"}], {}, "mapping of columns"),
        ({"tub": []}, {}, "no cases"),
        ({"tub": [None]}, {}, "no case observes"),
        ({"tub": ["no"], "n": [-1]}, {"count": "n"}, "row 0: a count is"),
        ({"tub": ["no"]}, {"count": "n"}, "unknown column 'n'"),
        ({"tub": ["no"]}, {"prior": math.nan}, "the prior"),
        ({"tub": ["no"]}, {"iterations": 1.5}, "iterations must be"),
        ({"tub": ["no"]}, {"tables": ["either"]}, "nothing to fit"),
    ],
)
def test_bad_input_is_named(cases, options, message):
    with pytest.raises(InputError, match=message):
        propagen.fit(example("asia"), cases, **options)

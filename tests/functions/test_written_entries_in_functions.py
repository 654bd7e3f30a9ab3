"""Entries of high degree, entries that underflow, and decisions that do not matter."""

import decimal
import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from builders import binary, chain
from runners import BAD, IMPOSSIBLE, RUNNERS, Job
from test_answers import enumerated

import propagen
from propagen import Decision, Network, Node, Parameter

LEAK = "1 - 0.99*(1 - p)**60"
MAJORITY = " + ".join(
    f"{math.comb(41, k)}*p**{k}*(1 - p)**{41 - k}" for k in range(21, 42)
)
SERIES = "1 - " + "*".join(f"(1 - {name})" for name in "abcdefghi")


def test_an_entry_is_printed_as_it_was_written(language):
    text = Job(Network([binary("C", LEAK)], ["p"]), []).source(language)
    assert "1 - 0.99*" in text and "(1 - p" in text
    text = Job(Network([binary("C", SERIES)], [*"abcdefghi"]), []).source(language)
    assert f"written as {SERIES}" in text


def test_entries_of_high_degree_keep_their_digits(holds):
    points = [
        Fraction(1, 2**40),
        Fraction(4, 5),
        Fraction(9, 10),
        1 - Fraction(1, 2**12),
    ]
    cases = []
    for entry in (LEAK, MAJORITY, "1 - (1 - p)**60", "3*p**2 - 2*p**3"):
        network = Network([binary("C", entry)], ["p"])
        cases.append(enumerated(Job(network, [({}, {"p": p}) for p in points])))
    series = Network([binary("C", SERIES)], [*"abcdefghi"])
    calls = [({}, dict.fromkeys("abcdefghi", p)) for p in (*points, Fraction(1, 100))]
    holds(*cases, enumerated(Job(series, calls)))


def test_an_entry_without_a_positive_form(holds):
    calls = [({}, {"p": Fraction(eighths, 8)}) for eighths in (0, 3, 4)]
    entries = "1 - 4*p + 4*p**2", "1 - 0.3 - 0.2 - p"
    networks = (Network([binary("C", entry)], ["p"]) for entry in entries)
    holds(*(enumerated(Job(network, calls)) for network in networks))


def test_a_rest_that_rounding_makes_negative_is_zero(holds):
    network = Network([Node("C", [*"xyz"], ["a", "b", "1 - a - b"])], ["a", "b"])
    values = {"a": 0.1 + 0.2, "b": 0.7}
    job = Job(network, [({}, values), ({"C": "z"}, values)])
    holds((job, [{"C": {"x": 0.3, "y": 0.7, "z": 0}}, IMPOSSIBLE]))


def test_a_negative_entry_is_refused_as_in_a_module_however_small(holds):
    sure, never = {"C": {"t": 1, "f": 0}}, {"C": {"t": 0, "f": 1}}
    failure = Parameter("q", formula="1 - exp(-x)")
    cases = [
        ("p", ["p"], {"p": -1e-18}, BAD),
        ("p", ["p"], {"p": 1 + 1e-12}, BAD),
        ("p", ["p"], {"p": 1 + 2e-16}, sure),
        ("p - q", ["p", "q"], {"p": 1e-18, "q": 2e-18}, BAD),
        ("p - q", ["p", "q"], {"p": 0.3, "q": 0.1 + 0.2}, never),
        ("q", ["x", failure], {"x": -1e-18}, BAD),
    ]
    jobs = []
    for entry, parameters, values, expected in cases:
        network = Network([binary("C", entry)], parameters)
        jobs.append((Job(network, [({}, values)]), [expected]))
        module = propagen.load(network)
        if expected == BAD:
            with pytest.raises(ValueError, match="negative"):
                module.marginals(parameters=values)
        else:
            assert module.marginals(parameters=values) == expected
    holds(*jobs)


def test_a_sweep_treats_negative_entries_as_single_calls_do():
    ask = propagen.load(Network([binary("C", "p")], ["p"]), function="ask").ask
    points = np.array([0.25, 1 + 2e-16])
    assert list(ask(p=points)["C"]["f"]) == [0.75, 0]
    assert points[1] > 1
    with pytest.raises(ValueError, match="entry of 'C' -1e-18"):
        ask(p=np.array([0.25, -1e-18]))


def test_a_derived_entry_that_rounding_makes_negative_is_zero():
    parameters = ["a", "b", Parameter("q", formula="a + b*b")]
    ask = propagen.load(Network([binary("C", "q")], parameters), function="ask").ask
    assert ask(a=0.7500000000000001, b=0.5) == {"C": {"t": 1, "f": 0}}


def survival():
    parameters = [
        Parameter("r", 0.02),
        Parameter("u", formula="1 - exp(-r*8760)"),
        Parameter("v", formula="1 - exp(-r*8760*1.001)"),
    ]
    return Network(
        [binary("K", 0.5), binary("Dead", "u", "v", parents=["K"])], parameters
    )


def chance_of_k(rate):
    return 1 / (1 + math.exp(-rate * 8.76))


def test_an_entry_that_underflows_is_right_or_refused(language, tmp_path):
    squares = Network(
        [binary("K", 0.5), binary("Dead", "1 - p*q", "1 - 3*p*q", parents=["K"])],
        ["p", "q"],
    )
    alive = {"Dead": "f"}
    jobs = [
        Job(survival(), [(alive, {"r": rate}) for rate in (0.05, 0.085)], ["K"]),
        Job(
            squares, [(alive, {"p": 1e-200, "q": q}) for q in (1e-50, 1e-200, 0)], ["K"]
        ),
    ]
    (faint, lost), (small, smaller, zero) = RUNNERS[language](jobs, tmp_path)
    assert faint["K"]["t"] == pytest.approx(chance_of_k(0.05), rel=1e-9)
    assert small["K"]["t"] == pytest.approx(0.25) and zero == IMPOSSIBLE
    if language == "python":
        assert lost["K"]["t"] == pytest.approx(chance_of_k(0.085), rel=1e-9)
        assert smaller["K"]["t"] == pytest.approx(0.25)
    else:
        assert lost == smaller == BAD


def test_a_sweep_may_underflow_at_some_points():
    ask, rates = propagen.load(survival(), function="ask").ask, [1e-20, 0.02, 0.085]
    found = ask(Dead="f", r=np.array(rates))["K"]["t"]
    assert found.dtype == float
    assert list(found) == pytest.approx(list(map(chance_of_k, rates)), rel=1e-9)


def decided(links):
    first = binary("X0", 0.9, 0.2, parents=["D"])
    _, *rest = sorted(chain(links, 0.7, 0.1).variables.items())
    return Network([Decision("D", ["go", "stay"]), first, *(v for _, v in rest)])


def test_a_finding_can_screen_a_decision_off(holds):
    calls = [({"X0": "t"}, {}), ({}, {}), ({"D": "go"}, {})]
    expected = [{"X1": {"t": 0.7, "f": 0.3}}, BAD, {"X1": {"t": 0.64, "f": 0.36}}]
    holds(
        (Job(decided(1), calls, ["X1"]), expected),
        (Job(decided(1), calls[:2], ["X1"], ["X0"]), expected[:2]),
    )


def test_a_function_asks_for_a_decision_exactly_when_a_module_does():
    nodes = [
        Decision("D", ["go", "stay"]),
        binary("T", 0.4),
        binary("A", 0.9, 0.2, parents=["D"]),
        binary("B", 0.9, 0.2, 0.3, 0.6, parents=["A", "T"]),
        binary("C", 0.7, 0.1, parents=["B"]),
    ]
    network = Network(nodes)
    module = propagen.load(network, targets="T")
    ask = propagen.load(network, targets="T", function="ask").ask

    def outcome(answer):
        try:
            return pytest.approx(dict(answer()["T"]))
        except ValueError as error:
            return "decision" in str(error)

    for flags in itertools.product([False, True], repeat=4):
        evidence = dict.fromkeys(itertools.compress("ABCT", flags), "t")
        expected = outcome(lambda e=evidence: module.marginals(e))
        assert (expected is True) == (outcome(lambda e=evidence: ask(**e)) is True)


def test_many_observables_never_hide_that_a_decision_matters():
    ask = propagen.load(decided(14), targets="X14", function="ask").ask
    assert ask(X3="t")["X14"]["t"] == pytest.approx(0.25 + 0.75 * 0.6**11)
    with pytest.raises(ValueError, match="decision 'D'"):
        ask()


def test_a_rerun_heeds_neither_the_caller_s_decimals_nor_a_stated_default():
    parameters = [
        Parameter("share", 0.5),
        Parameter("u", formula="1 - exp(-(1 - share)*2000)"),
        Parameter("v", formula="1 - exp(-(1 - share)*2002)"),
    ]
    nodes = [binary("K", 0.5), binary("Dead", "u", "v", parents=["K"])]
    ask = propagen.load(Network(nodes, parameters), function="ask").ask
    with decimal.localcontext(decimal.Context(3)):
        found = ask(Dead="f")["K"]["t"]
    assert found == pytest.approx(1 / (1 + math.exp(-1)), rel=1e-9)

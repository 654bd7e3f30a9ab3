"""Networks built in Python: validation, expressions and parameters."""

import copy
import decimal
import enum
import pickle
import re
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy

from propagen import InputError, Network, Node, Parameter
from propagen.expressions.entries import expanded_text, to_entry
from propagen.network.parts import probabilities
from propagen.network.references import parse_findings

A = Node("A", ["t", "f"], [0.2, 0.8])
B = Node("B", ["x", "y", "z"], {"t": [0.2, 0.6, 0.2], "f": [1, 0, 0]}, ["A"])


def refused(cause):
    return pytest.raises(InputError, match=re.escape(cause))


def root(*entries, parameters=(), **options):
    network = Network([Node("A", range(len(entries)), entries)], parameters, **options)
    return probabilities(network.variables["A"].rows[0])


def texts(network, name):
    return [list(map(expanded_text, row)) for row in network.variables[name].rows]


@pytest.mark.parametrize(
    "table",
    [
        {("f",): ["1", "0", "0.0"], ("t",): ["0.20", "3/5", "2e-1"]},
        [[0.2, 0.6, 0.2], [1, 0, 0]],
        [Fraction(1, 5), Decimal("0.6"), sympy.Rational(1, 5), 1, 0, sympy.Float(0)],
        np.array([[0.2, 0.6, 0.2], [1, 0, 0]]),
        np.array([[0.2, 0.6, 0.2], [1, 0, 0]], dtype=np.float32),
    ],
)
def test_spellings_of_a_table(table):
    assert Network([Node("B", B.states, table, ["A"]), A]) == Network([A, B])


def test_states_and_keys_become_text():
    nodes = [Node("A", [1, 0], [1, 0]), Node("B", [True], {0: [1], 1: [1]}, ["A"])]
    assert [v.states for v in Network(nodes).variables.values()] == [
        ("1", "0"),
        ("True",),
    ]


def test_networks_can_be_copied_and_pickled():
    network = Network([A, B]).with_parameter("q", "P(A=t)")
    assert pickle.loads(pickle.dumps(network)) == copy.deepcopy(network) == network


def test_ancestral():
    assert Network([A, B]).ancestral(["A"]) == Network([A])
    assert Network([A, B]).ancestral(["B"]) == Network([A, B])
    with refused("unknown variable 'C'"):
        Network([A]).ancestral(["C"])


def test_rounded_rows_sum_to_exactly_1(caplog):
    assert root(0.333333, 0.333333, 0.333333) == (Fraction(1, 3),) * 3
    assert not caplog.text
    assert root(0.3333, 0.3333, 0.3333) == (Fraction(1, 3),) * 3
    assert "P(A) does not quite sum to 1" in caplog.text
    assert root(0.33, 0.33, 0.33) == (Fraction(1, 3),) * 3
    with refused("sum to 0.9899, not 1"):
        root(0.33, 0.33, 0.3299)


def test_counts():
    assert root(1, 3, normalize=True) == (Fraction(1, 4), Fraction(3, 4))
    with refused("every entry is 0"):
        root(0, 0, normalize=True)


def test_the_caller_s_decimal_context_does_not_matter():
    with decimal.localcontext(prec=1, traps=[decimal.FloatOperation]):
        assert root("1/8", "0.875 * 1") == (Fraction(1, 8), Fraction(7, 8))
        with refused("sum to 1.02"):
            root(0.51, 0.51)
        with refused("if they are counts"):
            root(1, 2)


@pytest.mark.parametrize(
    ("nodes", "cause"),
    [
        ([], "no variables"),
        ([A, A], "'A' is declared twice"),
        ([A, "B"], "expected a Node, not 'B'"),
        ([B], "unknown parent 'A' of 'B'"),
        ([Node(1, ["t"], [1])], "1 cannot name a variable"),
        ([Node("A", "tf", [1, 0])], "needs a list of states"),
        ([Node("A", ["t", "t"], [1, 0])], "the state 't' twice"),
        ([Node("A", ["t", " "], [1, 0])], "a state with no name"),
        ([Node("A", ["t"], [1], ["A"])], "cycle: A -> A"),
        ([Node("A", ["t"], None)], "needs a table"),
        ([Node("A", ["t", "f"], [1])], "1 entries, not 2"),
        ([Node("A", ["t", "f"], [1.1, -0.1])], "-0.1 is negative"),
        ([Node("A", ["t", "f"], [float("nan"), 1])], "not a finite number"),
        ([Node("A", ["t", "f"], [None, 1])], "neither a number nor an expression"),
        ([Node("A", ["t", "f"], ["1", [0]])], "neither a number nor an expression"),
        ([Node("A", ["t", "f"], {"t": 0.2, "f": 0.8})], "1 labels for 0 parents"),
        ([Node("A", [0, 1], {(): {0: 0.2, 1: 0.8}})], "a row is a list of entries"),
        ([A, Node("B", ["x"], [[1], [1]], "A")], "must be a list"),
        ([A, Node("B", ["x"], [[1], [1]], [A])], "must be a list of names"),
        ([A, Node("B", ["x"], [[1]] * 4, ["A", "A"])], "the parent 'A' twice"),
        ([A, Node("B", ["x"], [[1]], ["A"])], "1 rows, not 2"),
        ([A, Node("B", ["x"], [[1], [1, 0]], ["A"])], "P(B | A=f): 2 entries for 1"),
        ([A, Node("B", ["x"], {"t": [1]}, ["A"])], "P(B | A=f) is missing"),
        ([A, Node("B", ["x"], {"t": [1], ("t",): [1]}, ["A"])], "given twice"),
    ],
)
def test_invalid_networks(nodes, cause):
    with refused(cause):
        Network(nodes)


@pytest.mark.parametrize(
    ("given", "text"),
    [
        ("0.50", "0.5"),
        ("1/3", "1/3"),
        ("1e2", "100"),
        ("-p**2 + 1", "1 - p**2"),
        ("(1 - p)^2", "1 - 2*p + p**2"),
        ("1 - p - q", "1 - p - q"),
        ("p/2/2", "0.25*p"),
        ("p - p", "0"),
        ("lambda * E", "E*lambda"),
        ("(" * 5000 + "p" + ")" * 5000, "p"),
        (1 - 0.1 * sympy.Symbol("p") / 2, "1 - 0.05*p"),
        ((sympy.Symbol("p") + 1) ** 2 / 3, "1/3 + 2/3*p + 1/3*p**2"),
    ],
    ids=range(12),
)
def test_expressions(given, text):
    assert expanded_text(to_entry(given)) == text
    assert to_entry(text) == to_entry(given)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ('__import__("os")', "syntax error"),
        ("", "syntax error"),
        ("2p", "syntax error"),
        ("1_0", "syntax error"),
        ("1/0", "divides by zero"),
        ("1/p", "must be polynomials"),
        ("p**0.5", "not a whole number"),
        ("p**0000000000201", "degree 200"),
        ("9**9999999999", "degree 200"),
        ("((9**200)**200)**200", "1,000 digits"),
        ("1e-5000", "1,000 digits"),
        ("(a+b+c+d+e+f)**30", "2,000 terms"),
        ("+".join(["(a+b+c)**20"] * 1000), "100,000 steps"),
        ("p+" * 20_000 + "p", "20,000 characters"),
        (sympy.sqrt(sympy.Symbol("p")), "not a polynomial"),
        (sympy.pi, "not a polynomial"),
    ],
    ids=range(16),
)
def test_invalid_expressions(given, cause):
    with refused(cause):
        to_entry(given)


def test_a_parametric_row_is_made_to_sum_to_1():
    row = root("p", "0.3333 * (1 - p)", "0.6666 * (1 - p)", parameters=["p"])
    assert row[0] == to_entry("p")
    assert sum(row) == 1


@pytest.mark.parametrize(
    ("entries", "parameters", "cause"),
    [
        (["p", "1 - p"], [], "'p' is not a declared parameter"),
        (["p", "0.5"], ["p"], "must sum to 1 for all values"),
        (["p", "1 - p"], [Parameter("p", 2)], "negative at the default values"),
        (["p", "1 - p"], [Parameter("p", range=(2, 3))], "negative throughout"),
        ([1], ["p", "p"], "declared twice"),
        ([1], ["a b"], "a name is a letter"),
        ([1], [0.5], "expected a Parameter or a name"),
        ([1], "pq", "must be a list"),
        ([1], [Parameter("p", "q")], "a value must be a number"),
        ([1], [Parameter("p", range=(1, 0))], "1:0 is empty"),
        ([1], [Parameter("p", range=1)], "two numbers"),
    ],
)
def test_invalid_parameters(entries, parameters, cause):
    with refused(cause):
        root(*entries, parameters=parameters)


def test_sympy_symbols_declare_parameters():
    p = sympy.Symbol("p")
    assert root(p, 1 - p, parameters=[p]) == root("p", "1 - p", parameters=["p"])


def test_the_other_entries_share_the_remainder_in_proportion():
    original = Network([A, B])
    network = original.with_parameter("q", "P(B=x | A=t)", range=(0.1, 0.3))
    assert texts(network, "B")[0] == ["q", "0.75 - 0.75*q", "0.25 - 0.25*q"]
    q = network.parameters["q"]
    assert (q.value, q.low, q.high) == tuple(map(Decimal, ("0.2", "0.1", "0.3")))
    assert original == Network([A, B])


def test_zeros_share_the_remainder_equally():
    network = Network([A, B]).with_parameter("q", "p(b=X|A=f)")
    assert texts(network, "B")[1] == ["q", "0.5 - 0.5*q", "0.5 - 0.5*q"]


def test_two_parameters_in_one_row():
    network = Network([A, B]).with_parameter("q", "P(B=x | A=t)")
    network = network.with_parameter("r", "P(B=y | A=t)")
    assert texts(network, "B")[0] == ["q", "r", "1 - q - r"]
    assert network.parameters["r"].value == Decimal("0.6")
    with refused("no other entry"):
        network.with_parameter("s", "P(B=z | A=t)")


def test_tied_entries_keep_a_default_only_if_they_agree():
    network = Network([A, B]).with_parameter("q", "P(A=t)", range=(0, 0.5))
    same = network.with_parameter("q", "P(B=x | A=t)").parameters["q"]
    assert (same.value, same.high) == (Decimal("0.2"), Decimal("0.5"))
    assert network.with_parameter("q", "P(B=y | A=t)").parameters["q"].value is None


def test_a_whole_table():
    network = Network([A, B]).with_parameter("h", "P(B | *)")
    assert texts(network, "B")[1] == ["h_x_f", "h_y_f", "1 - h_x_f - h_y_f"]
    assert network.parameters["h_y_t"].value == Decimal("0.6")
    with refused("already has parameters"):
        network.with_parameter("g", "P(B | *)")


def test_labels_that_differ_only_in_marks_give_distinct_parameters():
    network = Network([Node("A", ["a-b", "a_b", "c"], [0.1, 0.2, 0.7])])
    assert len(network.with_parameter("h", "P(A | *)").parameters) == 2


def test_with_range():
    network = Network([A]).with_parameter("q", "P(A=t)")
    assert network.with_range("q", (0, "1/3")).parameters["q"].high == Fraction(1, 3)
    with refused("unknown parameter 'r'"):
        network.with_range("r", (0, 1))


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("B=x", "expected P(X=x | Y=y)"),
        ("P(C=x)", "unknown variable 'C'"),
        ("P(B=w | A=t)", "unknown state 'w' of 'B'"),
        ("P(B=x)", "give a state for each parent of B (A)"),
        ("P(B=x | A=t, A=f)", "given twice"),
    ],
)
def test_invalid_entries(entry, cause):
    with refused(cause):
        Network([A, B]).with_parameter("q", entry)


def test_findings_may_hold_the_marks_that_separate_them():
    states = {"CO2": [">=7.5", "<7.5"], "a=b": ["1,2", "3"]}
    assert parse_findings("CO2=>=7.5, a=b=1,2", states) == {
        "CO2": ">=7.5",
        "a=b": "1,2",
    }


def test_a_range_must_leave_a_probability_some_value():
    cause = "1 - q is negative throughout the parameters' ranges (q=2:3)"
    with refused(cause):
        Network([A]).with_parameter("q", "P(A=t)", range=(2, 3))
    with refused(cause):
        Network([A]).with_parameter("q", "P(A=t)").with_range("q", (2, 3))


def test_members_of_a_text_enum_stand_for_their_values():
    Name = enum.Enum("Name", {"FIRST": "A", "SECOND": "B"}, type=str)
    State = enum.Enum("State", {"TRUE": "t", "FALSE": "f"}, type=str)
    table = {State.TRUE: B.table["t"], State.FALSE: B.table["f"]}
    network = Network(
        [
            Node(Name.FIRST, State, A.table),
            Node(Name.SECOND, B.states, table, [Name.FIRST]),
        ]
    )
    assert repr(dict(network.variables)) == repr(dict(Network([A, B]).variables))

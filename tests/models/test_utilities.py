"""Utilities, what decisions know, and titles: their checks, and copies that keep them."""

import dataclasses
import pickle
import re

import pytest

import propagen
from propagen import InputError, Network, Node, NoisyOr, Parameter
from propagen.network.parts import Decision, LeftOutUtility, Utility

YES_NO = ["yes", "no"]
NODES = [
    Node("Ill", YES_NO, ["p", "1 - p"], title="Is ill", state_titles=["Yes!", "No!"]),
    NoisyOr("Sign", YES_NO, {"Ill=yes": 0.8}, 0.1, title="The sign"),
    Decision("Treat", YES_NO, knows=["Sign"], title="Treat now?"),
    Node("Well", YES_NO, [0.9, 0.1, 0.3, 0.7, 1, 0, 1, 0], ["Ill", "Treat"]),
]
UTILITIES = [
    Utility("Cost", {"yes": "-price", "no": 0}, ["Treat"], title="Its cost"),
    Utility("Health", [100, -1e-12], ["Well"]),
    LeftOutUtility("Odd", "it is a formula"),
]
PARAMETERS = [
    Parameter("p", 0.2),
    Parameter("fee", 5, (0, 50)),
    Parameter("price", formula="2 * fee"),
]
DIAGRAM = Network(NODES + UTILITIES, PARAMETERS)

COPIES = {
    "variables": lambda n: Network(n.variables, n.parameters),
    "one more": lambda n: Network(
        [*n.variables.values(), Node("X", YES_NO, [1, 0])], n.parameters
    ),
    "do": lambda n: n.with_intervention({"Ill": "yes"}),
    "param": lambda n: n.with_parameter("q", "P(Well=yes | Ill=yes, Treat=yes)"),
    "set": lambda n: n.with_values({"fee": 7}),
    "range": lambda n: n.with_range("fee", (1, 9)),
    "unfolded": lambda n: n.unfolded().folded(),
    "ancestral": lambda n: n.ancestral(["Well", "Sign"]),
    "pickle": lambda n: pickle.loads(pickle.dumps(n)),
}


@pytest.mark.parametrize("way", COPIES)
def test_a_copy_keeps_utilities_knowledge_and_titles(way):
    copy = COPIES[way](DIAGRAM)
    assert copy.utilities == DIAGRAM.utilities
    assert copy.utilities["Cost"].title == "Its cost"
    assert copy.left_out_utilities == {"Odd": "it is a formula"}
    assert copy.variables["Treat"].knows == ("Sign",)
    assert copy.variables["Ill"].state_titles == ("Yes!", "No!")
    titles = [copy.variables[name].title for name in ("Ill", "Sign", "Treat", "Well")]
    assert titles == ["Is ill", "The sign", "Treat now?", ""]


def test_a_part_records_the_utilities_that_it_cannot_keep():
    part = DIAGRAM.ancestral(["Treat"])
    for network in (part, Network(part.variables, part.parameters)):
        assert list(network.utilities) == ["Cost"]
        assert list(network.left_out_utilities) == ["Health", "Odd"]
        assert network.variables["Treat"].knows == ()


def test_a_utility_that_is_given_replaces_the_one_that_variables_bring():
    free = Utility("Cost", [0, 0], ["Treat"])
    network = Network([*DIAGRAM.variables.values(), free], PARAMETERS)
    assert network.utilities["Cost"].entries == (0, 0)
    assert network != DIAGRAM


def test_parameters_that_only_utilities_need_go_with_them():
    plain = DIAGRAM.without_utilities()
    assert plain == Network(NODES, PARAMETERS[:1])
    assert not Network(plain.variables, plain.parameters).left_out_utilities


@pytest.mark.parametrize(
    "table",
    [
        [1, 2, 3, -4],
        [[1, 2], [3, -4]],
        [[1], [2], [3], ["-4"]],
        {("no", "no"): -4, ("yes", "yes"): 1, ("yes", "no"): [2], ("no", "yes"): 3},
    ],
)
def test_the_spellings_of_a_table(table):
    network = Network([*NODES, Utility("U", table, ["Ill", "Treat"])], ["p"])
    assert network.utilities["U"].entries == (1, 2, 3, -4)


@pytest.mark.parametrize(
    "node, message",
    [
        (Utility("Ill", 1), "'Ill' is declared twice"),
        (Utility("U", [1], ["Ill"]), "has 1 entries, not 2"),
        (Utility("U", {"yes": 1}, ["Ill"]), "U(Ill=no) is missing"),
        (Utility("U", [1, "k"], ["Ill"]), "U(Ill=no): 'k' is not a declared"),
        (Utility("U", [1, None], ["Ill"]), "U(Ill=no): None is neither"),
        (Utility("U", [1, 2], ["Il"]), "'Il'"),
        (Decision("D", YES_NO, knows=["Il"]), "in what 'D' knows"),
        (Decision("D", YES_NO, knows="Ill"), "must be a list of names"),
        (Decision("D", YES_NO, knows=["D"]), "cycle: D -> D"),
        (Decision("D", YES_NO, state_titles=["a"]), "a title for each state"),
    ],
)
def test_refusals(node, message):
    with pytest.raises(InputError, match=re.escape(message)):
        Network([*NODES, node], ["p"])


def test_setting_a_decision_leaves_the_next_one_all_that_it_knew():
    chain = [
        Decision("First", YES_NO),
        Decision("Second", YES_NO, knows=["First", "Ill"]),
        Node("Seen", YES_NO, [1, 0, 0, 1], ["Second"]),
        Decision("Third", YES_NO, knows=["Seen"]),
    ]
    network = Network([NODES[0], *chain], ["p"])
    without_second = network.with_intervention({"Second": "no"})
    assert without_second.decisions == ("First", "Third")
    assert without_second.variables["Third"].knows == ("Seen", "First", "Ill")
    cut = network.with_intervention({"Seen": "no"})
    assert cut.variables["Third"].knows == ("Seen", "Second")


def test_unrolling():
    later = dataclasses.replace(NODES[2], knows=["Sign", "Well[-1]"])
    network = Network(propagen.unroll([*NODES, later, *UTILITIES], 2), PARAMETERS)
    assert network.variables["Treat_1"].knows == ("Sign_1", "Well_0")
    assert network.variables["Ill_1"].title == "Is ill (1)"
    assert network.utilities["Cost_1"].parents == ("Treat_1",)
    assert list(network.left_out_utilities) == ["Odd"]
    again = Network(propagen.unroll(DIAGRAM.variables.values(), 2), PARAMETERS)
    assert again.utilities == network.utilities

"""The best policy at one point."""

import re
from fractions import Fraction
from random import Random

import pytest
import sympy
from diagrams import YES_NO, Worlds, maintenance, mean, random_diagram, wildcatter

import propagen
from propagen import Decision, Gate, InputError, Network, Node, NoisyOr, Utility, decide
from propagen.network.parts import LeftOutUtility
from propagen.tasks.decide.deciding import planned
from propagen.tasks.decide.stages import products_in

COIN = Node("Coin", YES_NO, [0.5, 0.5])
ACT = Decision("Act", YES_NO)


def choices(best):
    return {
        name: [rule.choice for rule in rules] for name, rules in best.policy.items()
    }


def test_the_wildcatter():
    best = decide(wildcatter(), learn=["Oil"])
    assert best.expected_utility == 22.5
    assert best.options == {"yes": 22.5, "no": 20}
    assert best.information == {"Oil": 32.5}
    assert best.formula is None
    assert best.policy == {
        "Test": [({}, "yes")],
        "Drill": [
            ({"Result": "closed"}, "yes"),
            ({"Result": "open"}, "yes"),
            ({"Result": "diffuse"}, "no"),
        ],
    }


def test_after_the_first_decision():
    assert decide(wildcatter(), {"Test": "yes"}).options is None
    best = decide(wildcatter(), {"Test": "yes", "Result": "closed"})
    assert best.options == {"yes": 77.5, "no": -10}
    assert decide(wildcatter().with_intervention({"Test": "no"})).expected_utility == 20
    assert decide(wildcatter(), {"Test": "no", "Drill": "no"})[:2] == (0, {})


def test_the_public_problems(public_data):
    oil = decide(propagen.read(public_data / "cases" / "oil.bifxml"), learn="Oil")
    assert (oil.expected_utility, oil.information) == (22.5, {"Oil": 32.5})
    testing = propagen.read(public_data / "formats" / "dne" / "cost_of_testing.dne")
    assert sorted(decide(testing).options.values()) == [0.635, 0.675]


def test_random_diagrams_against_all_policies():
    compared = 0
    for seed in range(40):
        network = random_diagram(Random(seed), size=4)
        worlds = Worlds(network)
        expected = worlds.best_of_all_policies(*worlds.orders())
        if expected is not None:
            compared += 1
            assert decide(network).expected_utility == float(expected)
    assert compared > 25


@pytest.mark.parametrize("seed", range(40))
def test_random_diagrams_with_findings_against_the_decision_tree(seed):
    random = Random(seed)
    network = random_diagram(random, decisions=random.randint(1, 3), parameter=True)
    early = [n for n in network.variables if not network.ancestral([n]).decisions]
    evidence = {}
    for name in random.sample(early, min(len(early), seed % 3)):
        weights = {s: random.randint(1, 3) for s in network.variables[name].states}
        evidence[name] = random.choice(["a", weights])
    worlds = Worlds(network, evidence, p=0.3)
    if not worlds.all:
        with pytest.raises(InputError, match="probability zero"):
            decide(network, evidence)
        return
    (order,) = worlds.orders()
    best, expected = decide(network, evidence, learn=early), worlds.best_in_tree(order)
    assert best.expected_utility == float(expected)
    for name in early:
        gain = worlds.best_in_tree(order, [name]) - expected
        assert best.information[name] == float(gain)
    followed = worlds.under(best.policy)
    assert mean(followed) == expected
    for given, _ in (rule for rules in best.policy.values() for rule in rules):
        assert any(given.items() <= world.items() for world, _, _ in followed)
    if best.formula:
        elsewhere = mean(Worlds(network, evidence, p=Fraction(5, 7)).under(best.policy))
        assert sympy.sympify(best.formula).subs("p", Fraction(5, 7)) == elsewhere
    saved = propagen.decided(network, best)
    assert not saved.decisions
    joint = Worlds(saved, evidence, p=0.3).all
    assert [one[:2] for one in joint] == [one[:2] for one in followed]


def test_random_diagrams_against_pyagrum():
    gum = pytest.importorskip("pyagrum")
    for seed in range(15):
        network = random_diagram(Random(seed), size=8, decisions=3)
        inference = gum.ShaferShenoyLIMIDInference(propagen.to_pyagrum(network))
        inference.addNoForgettingAssumption(list(network.decisions))
        inference.makeInference()
        expected = pytest.approx(inference.MEU()["mean"], abs=1e-9)
        assert decide(network).expected_utility == expected


def test_an_open_order_is_accepted_only_where_it_cannot_matter():
    accepted = refused = 0
    for seed in range(120):
        network = random_diagram(Random(seed), size=5, decisions=3, ordered=False)
        worlds = Worlds(network)
        if len(orders := list(worlds.orders())) < 2:
            continue
        try:
            found = decide(network).expected_utility
        except InputError as error:
            assert re.search(r"decisions 'V\d' and 'V\d' is left open", str(error))
            refused += 1
            continue
        assert {float(worlds.best_in_tree(order)) for order in orders} == {found}
        accepted += 1
    assert accepted > refused > 5


def test_two_machines_need_no_common_order():
    nodes = []
    for machine in "AB":
        seen, act = f"Seen{machine}", f"Act{machine}"
        nodes += [
            Node(seen, YES_NO, [0.5, 0.5]),
            Decision(act, YES_NO, knows=[seen]),
            Utility(f"Match{machine}", [1, 0, 0, 1], [seen, act]),
        ]
    assert decide(Network(nodes)).expected_utility == 2
    crossed = Utility("Crossed", [1, 0, 0, 1], ["SeenA", "ActB"])
    with pytest.raises(InputError, match="'ActB' and 'ActA' is left open"):
        decide(Network([*nodes, crossed]))


def test_a_note_lists_what_is_remembered(caplog):
    first, second = Decision("A", YES_NO, knows=["Coin"]), Decision(
        "B", YES_NO, knows=["A"]
    )
    guess = Utility("Guess", [1, 0, 0, 1], ["Coin", "B"])
    assert decide(Network([COIN, first, second, guess])).expected_utility == 1
    assert "nothing is forgotten, so B also knows Coin" in caplog.text


@pytest.mark.parametrize("scale", ["1", "1e-12", "1e-300"])
def test_ties_go_to_the_first_state_at_any_scale(scale):
    def best(*utilities):
        tables = [[Fraction(n) * Fraction(scale) for n in one] for one in utilities]
        nodes = [Utility(f"U{at}", table, ["Act"]) for at, table in enumerate(tables)]
        return choices(decide(Network([ACT, *nodes])))["Act"]

    assert best(["0.3", "0.1"], [0, "0.2"]) == ["yes"]
    assert (
        best([1, "1/3"], [0, "2/3"])
        == best([0, "2/3"], [0, "-1/3"], [0, "-1/3"])
        == ["yes"]
    )
    assert best([1, 1], [0, "1e-18"]) == ["no"]


@pytest.mark.parametrize("worths", [[0, 1], [-1, 0]])
def test_a_millionth_of_a_rare_risk_matters(worths):
    rows = [[risk, f"1 - {risk}"] for risk in ("1.000001e-12", "1e-12")]
    fails = Node("Fails", YES_NO, rows, ["Act"])
    best = decide(Network([ACT, fails, Utility("Loss", worths, ["Fails"])]))
    assert choices(best) == {"Act": ["no"]}


def test_findings_that_are_too_rare_for_a_float():
    alarms = [
        Node(f"A{n}", YES_NO, [1e-12, 1 - 1e-12, 2e-12, 1 - 2e-12], ["Coin"])
        for n in range(40)
    ]
    network = Network([COIN, ACT, *alarms, Utility("U", [1, 0, 0, 1], ["Coin", "Act"])])
    best = decide(network, {alarm.name: "yes" for alarm in alarms})
    assert best.options["yes"] == pytest.approx(1 / (1 + 2**40), rel=1e-9, abs=0)


def test_gates_give_what_their_tables_give():
    gates = [
        NoisyOr("Leak", YES_NO, {"Coin=yes": 0.8, "Act=no": 0.5}, 0.1),
        Gate("Alarm", YES_NO, ["Leak=yes", "Coin=no"], "all"),
    ]
    rest = [
        Decision("Stop", YES_NO, knows=["Alarm"]),
        Utility("U", [-2, -1, -9, 3], ["Stop", "Leak"]),
    ]
    network = Network([COIN, ACT, *gates, *rest])
    tables = {name: gate.expanded() for name, gate in network.gates.items()}
    expanded = Network({**network.variables, **tables})
    expected = Worlds(expanded).best_in_tree(["Act", "Stop"])
    assert decide(network) == decide(expanded)
    assert decide(network).expected_utility == float(expected)


def test_stages_with_an_observed_state_take_equal_work():
    values = [0, 0, 0]
    for _ in range(30):
        keep = [
            10 + 0.8 * values[0] + 0.2 * values[1],
            7 + 0.7 * values[1] + 0.3 * values[2],
            values[2],
        ]
        values = [
            max(kept, cost + values[0]) for kept, cost in zip(keep, [-5, -5, -30])
        ]
    best = decide(maintenance(30))
    assert best.expected_utility == pytest.approx(values[0], rel=1e-12)
    assert all(set(rule.given) <= {"State_20"} for rule in best.policy["Repair_20"])

    def work(stages):
        diagram, plan = planned(maintenance(stages), {})
        return sum(products_in(diagram, one.expectation.route) for one in plan.stages)

    assert work(30) - work(20) == work(20) - work(10)


def test_a_problem_that_is_too_large_names_the_decision():
    with pytest.raises(InputError, match="the decision 'Repair_29' is too large"):
        decide(maintenance(30, seen="Noise"))


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"evidence": {"Result": "open"}}, "'Result' cannot be known .* 'Test'"),
        ({"learn": ["Result"]}, "'Result' cannot be learnt .* 'Test'"),
        ({"learn": ["Drill"]}, "'Drill' cannot be learnt"),
        ({"evidence": {"Test": "no", "Result": "open"}}, "probability zero"),
        ({"over": "q"}, "unknown parameter 'q'"),
        ({"parameters": {"p": 2}}, "negative"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(InputError, match=message):
        decide(wildcatter().with_parameter("p", "P(Oil=dry)"), **arguments)


def test_utilities_must_all_be_there():
    with pytest.raises(InputError, match="has no utilities"):
        decide(Network([ACT]))
    nodes = [ACT, Utility("U", 1), LeftOutUtility("V", "it is a formula")]
    with pytest.raises(InputError, match=r"'V' was left out \(it is a formula\)"):
        decide(Network(nodes))

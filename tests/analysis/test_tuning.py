"""Tuning, against enumeration."""

import math
from fractions import Fraction

import pytest
from analysis_samples import questions
from builders import binary, example
from enumeration import enumerate_marginals
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from rare_samples import close, points_in, rare_question, truth
from strategies import values_for

import propagen
from propagen import Network, Parameter
from propagen.inference.question import Conditional
from propagen.tasks.tune.requirements import Requirement
from propagen.tasks.tune.saving import tuned
from propagen.tasks.tune.search import tune


def between(one, other):
    """A threshold whose odds lie midway, in their logarithms."""
    odds = Fraction(math.sqrt(one / (1 - one)) * math.sqrt(other / (1 - other)))
    return odds / (1 + odds)


def meets(reached, requirement):
    _, threshold, at_least = requirement
    return (reached >= threshold) == at_least or close(reached, threshold, 1e-14)


@settings(max_examples=20)
@given(questions(shared=True), st.sampled_from(["0.1", "0.45", "0.8"]), st.data())
def test_a_threshold_inside_the_bounds_is_reached(question, threshold, data):
    network, target, state, evidence = question
    start = data.draw(values_for(network))
    before = enumerate_marginals(network, evidence, start)[1]
    assume(before)
    threshold = Fraction(threshold)
    goal = Requirement(
        Conditional(*question[1:]), threshold, before[target][state] < threshold
    )
    result = tune(network, [goal], parameters=start)
    if result.status == "found":
        assert all(0 <= value <= 1 for value in result.change.values.values())
        assert meets(truth(question, result.change.values), goal)
    elif result.status == "already met":
        assert meets(before[target][state], goal)
    else:
        low, high = result.bounds[:2]
        furthest = high - threshold if goal.at_least else threshold - low
        assert furthest < (0 if result.status == "impossible" else 1e-6)


@pytest.mark.parametrize("seed", range(16))
def test_rare_thresholds_are_just_reached(seed):
    network, *rest = question = rare_question(seed)
    now, *others = (truth(question, point) for point in points_in(network, seed))
    furthest = max(others, key=lambda p: abs(math.log(p / now * (1 - now) / (1 - p))))
    goal = Requirement(Conditional(*rest), between(now, furthest), furthest > now)
    result = tune(network, [goal], distance=["range", "absolute", "log-odds"][seed % 3])
    if close(now, goal.threshold, 1e-6):
        assert result.solved
        return
    assert result.status == "found"
    reached = truth(question, result.change.values)
    assert meets(reached, goal) and close(reached, goal.threshold, 2e-3)
    assert close(result.change.probability, reached, 1e-12)


@pytest.mark.parametrize("seed", range(16))
def test_changes_of_rare_entries_just_reach_the_threshold(seed):
    network, *rest = question = rare_question(seed, parameters=0)
    now = truth(question, {})
    # Doubling the odds, or halving them.
    odds = now / (1 - now) * Fraction(2) ** (1 if now < 0.5 else -1)
    goal = Requirement(Conditional(*rest), odds / (1 + odds), now < 0.5)
    result = tune(network, [goal], top=3)
    assert result.changes
    for change in result.changes:
        changed = tuned(network, result._replace(changes=[change]))
        reached = truth((changed, *rest), {})
        assert meets(reached, goal) and close(change.probability, reached, 1e-9)
        if change.new_value < 0.9:
            assert close(reached, goal.threshold, 1e-6)


def test_the_default_distance_does_not_depend_on_units():
    def answer(hours):
        parameters = [
            Parameter("rate", 1e-7 * hours, (1e-8 * hours, 1e-6 * hours)),
            Parameter("t", 720 / hours, (168 / hours, 2160 / hours)),
            Parameter("q", formula="1 - exp(-rate*t)"),
        ]
        change = tune(Network([binary("A", "q")], parameters), "P(A=t) <= 3e-5").change
        return (
            change.values["rate"] / hours,
            change.values["t"] * hours,
            change.distance,
        )

    assert answer(1) == pytest.approx(answer(24), rel=1e-4, abs=0)


def test_log_odds_moves_rare_parameters_by_equal_factors():
    nodes = [binary("A", "p"), binary("B", "q", 0, parents="A")]
    network = Network(nodes, [Parameter("p", 1e-5), Parameter("q", 1e-7)])
    values = tune(network, "P(B=t) <= 1e-14", distance="log-odds").change.values
    assert values == pytest.approx({"p": 1e-6, "q": 1e-8}, rel=1e-3, abs=0)


def test_two_requirements_meet_at_their_corner():
    """p*q >= 0.3 alone is nearest at p = q, which p <= 0.4 rules out."""
    nodes = [binary("A", "p"), binary("B", "q", 0, parents="A")]
    network = Network(nodes, [Parameter("p", 0.3), Parameter("q", 0.3)])
    change = tune(network, ["P(B=t) >= 0.3", "P(A=t) <= 0.4"]).change
    assert change.values == pytest.approx({"p": 0.4, "q": 0.75}, rel=1e-6)


def test_one_entry_must_meet_every_requirement():
    network = Network([binary("A", 0.2), binary("B", 0.5, 0.1, parents="A")])
    result = tune(network, ["P(B=t) >= 0.3", "P(A=t | B=t) <= 0.5"])
    (change,) = result.changes
    assert (change.given, change.new_value) == ({"A": "f"}, pytest.approx(0.25))


def test_gates_are_rewired_only_on_request():
    def changed(network, text, **options):
        changes = tune(network, text, entries=True, top=99, **options).changes
        return {change.variable for change in changes}

    asia, wish = example("asia"), "P(either=yes) >= 0.07"
    assert "either" in changed(asia, wish, structural=True) - changed(asia, wish)
    found = changed(example("coolant"), "P(Cooling=lost) >= 1e-5", structural=True)
    assert "Cooling" in found and not any("Train" in n or "[" in n for n in found)


def test_hundreds_of_parameters_are_tuned(public_data):
    network = propagen.read(public_data / "networks" / "hailfinder.bif.gz")
    for number, name in enumerate(["PlainsFcst", "CapChange", "MountainFcst"]):
        network = network.with_parameter(f"h{number}", f"P({name} | *)")
    result = tune(network, "P(R5Fcst=SVR) >= 0.4")
    module = propagen.load(tuned(network, result).ancestral(["R5Fcst"]), "numpy")
    assert len(result.start) > 800
    assert 0.4 <= module.marginals()["R5Fcst"]["SVR"] < 0.40001

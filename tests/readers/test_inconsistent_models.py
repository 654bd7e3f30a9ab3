"""Models of other libraries whose parts disagree, which those libraries allow."""

import pytest
from reader_samples import prior

from propagen import InputError, from_pgmpy, from_pyagrum, load

models = pytest.importorskip("pgmpy.models")
discrete = pytest.importorskip("pgmpy.factors.discrete")
TabularCPD = discrete.TabularCPD

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


def garden(rain_states, **names):
    """P(Wet = its first state) is 0.25 * 0.5 + 0.75 * 0.125, by position."""
    model = models.DiscreteBayesianNetwork([("Rain", "Wet")])
    model.add_cpds(
        TabularCPD("Rain", 2, [[0.25], [0.75]], state_names={"Rain": rain_states}),
        TabularCPD("Wet", 2, [[0.5, 0.125], [0.5, 0.875]], ["Rain"], [2], names),
    )
    return model


@pytest.mark.parametrize("states", [["yes", "no"], [1, 2], [0, 1]])
def test_a_table_that_names_no_states_goes_by_position(states):
    assert prior(from_pgmpy(garden(states)), "Wet")["0"] == 0.21875


@pytest.mark.parametrize("states", [[1, 0], ["1", "0"]])
def test_positions_that_pass_for_states_are_refused(states):
    with pytest.raises(InputError, match="table of 'Wet' numbers the states of 'Rain'"):
        from_pgmpy(garden(states))


def test_numbers_are_labels_in_a_table_that_names_its_states():
    network = from_pgmpy(garden([1, 0], Rain=[0, 1], Wet=["t", "f"]))
    assert prior(network, "Wet")["t"] == 0.75 * 0.5 + 0.25 * 0.125


def test_other_states_than_the_parents_are_refused():
    with pytest.raises(InputError, match="'Wet' gives 'Rain' the states a, b, but"):
        from_pgmpy(garden(["yes", "no"], Rain=["a", "b"], Wet=["t", "f"]))


def test_a_noisy_or_covers_every_state_of_its_parent():
    model = models.DiscreteBayesianNetwork([("A", "E")])
    names = {"A": ["True", "False", "Maybe"]}
    model.add_cpds(
        TabularCPD("A", 3, [[0.5], [0.25], [0.25]], state_names=names),
        discrete.NoisyORCPD("E", [0.5], ["A"]),
    )
    with pytest.raises(InputError, match="room for 2 states of 'A', which has 3"):
        from_pgmpy(model)


def weather(seasons):
    """The edges name Cloud first, and the table of Rain names Season first."""
    rain, cloud, season = ("Rain", 0), ("Cloud", 0), ("Season", 0)
    edges = [(cloud, rain), (season, rain), (season, ("Season", 1))]
    model = models.DynamicBayesianNetwork(edges)
    wet = [k / 8 for k in range(2 * seasons)]
    even = [[1 / seasons]] * seasons
    model.add_cpds(
        TabularCPD(season, seasons, even),
        TabularCPD(cloud, 2, [[0.25], [0.75]]),
        TabularCPD(rain, 2, [wet, [1 - p for p in wet]], [season, cloud], [seasons, 2]),
        TabularCPD(
            ("Season", 1), seasons, [row * seasons for row in even], [season], [seasons]
        ),
    )
    return model


@pytest.mark.parametrize("seasons", [2, 4])
def test_a_copy_with_its_parents_exchanged_is_refused(seasons):
    model = weather(seasons)
    expected = (seasons - 1 + 0.75) / 8
    assert prior(from_pgmpy(model), "Rain_1")["0"] == pytest.approx(expected)
    model.initialize_initial_state()
    with pytest.raises(InputError, match="tables of 'Rain' .* another order"):
        from_pgmpy(model)


def test_a_second_table_is_refused():
    model = weather(2)
    model.add_cpds(TabularCPD(("Cloud", 0), 2, [[0.5], [0.5]]))
    with pytest.raises(InputError, match="Cloud.* has two tables"):
        from_pgmpy(model)


def test_an_or_of_pyagrum_may_have_a_parent_with_three_states():
    gum = pytest.importorskip("pyagrum")
    bn = gum.fastBN("A[3];B[2]")
    bn.addOR(gum.RangeVariable("G", "", 0, 1))
    for parent in "AB":
        bn.cpt(parent).fillWith(1).normalize()
        bn.addArc(parent, "G")
    marginal = load(from_pyagrum(bn)).marginals()["G"]
    assert marginal["0"] == pytest.approx(2 / 3 * 1 / 2)


def test_a_fragment_of_pyagrum_needs_its_parents():
    gum = pytest.importorskip("pyagrum")
    whole = gum.fastBN("Rain->Wet")
    fragment = gum.BayesNetFragment(whole)
    fragment.installNode("Wet")
    with pytest.raises(InputError, match="'Wet' and the graph differ in its parents"):
        from_pyagrum(fragment)

import itertools
import math
import random
from fractions import Fraction

import pytest
from analysis_samples import (
    ALARM_QUESTION,
    BACKENDS,
    CASTILLO,
    alarm,
    analysed,
    exact,
    questions,
    star,
)
from builders import binary
from enumeration import enumerate_marginals
from hypothesis import given, settings
from hypothesis import strategies as st

import propagen
from propagen import Network, Node, Parameter

RANGES = [(0, 1), (0, 0.5), (0.1, 0.7), (0.25, 0.25), (-0.5, 1.5), (0.3, 1)]


def assert_attained(module, found, target, state, evidence=None):
    for end, point in ((found.low, found.low_at), (found.high, found.high_at)):
        assert point.keys() == module.PARAMETERS.keys()
        value = module.marginals(evidence, parameters=point)[target][state]
        assert abs(value - end) <= found.gap + 1e-14


def checked_bounds(network, target, evidence=None, backend="python", **options):
    module = analysed(network, backend)
    found = module.bounds(target, "t", evidence, **options)
    assert_attained(module, found, target, "t", evidence)
    return found


def is_feasible(network, values):
    return all(
        entry.exact(**{name: values[name] for name in entry.parameters}) >= 0
        for variable in network.variables.values()
        for row in variable.rows
        for entry in row
        if hasattr(entry, "parameters")
    )


def sampled_values(network, target, state, evidence, ranges):
    """The enumerated answers at random feasible points, many of them on faces."""
    generator = random.Random(1)
    for _ in range(30):
        values = {
            name: exact(low)
            + (exact(high) - exact(low))
            * Fraction(generator.choice([0, 20, generator.randrange(21)]), 20)
            for name, (low, high) in ranges.items()
        }
        if is_feasible(network, values):
            marginals = enumerate_marginals(network, evidence, values)[1]
            if marginals:
                yield marginals[target][state]


@pytest.mark.parametrize("method", ["vertices", "rows", "floats", "shared"])
@settings(max_examples=35)
@given(data=st.data())
def test_bounds_hold_every_sample_and_are_attained(method, data):
    network, target, state, evidence = data.draw(questions(shared=method == "shared"))
    ranges = {name: data.draw(st.sampled_from(RANGES)) for name in network.parameters}
    module = analysed(network, data.draw(BACKENDS))
    if method == "rows" or (method == "floats" and data.draw(st.booleans())):
        module.FEW_VERTICES = 0
    if method == "floats":
        module.MAX_EXACT_MULTIPLICATIONS = 0
    module.MAX_SUBDIVISION_WORK = 500_000
    samples = list(sampled_values(network, target, state, evidence, ranges))
    try:
        found = module.bounds(target, state, evidence, ranges=ranges)
    except module.ImpossibleEvidence:
        assert not samples
        return
    assert all(exact(found.low) <= value <= exact(found.high) for value in samples)
    assert method == "shared" or found.gap < 1e-12
    assert_attained(module, found, target, state, evidence)
    for point in (found.low_at, found.high_at):
        assert all(low <= point[n] <= high for n, (low, high) in ranges.items())


def test_the_papers_bounds(backend):
    module = analysed(propagen.read(CASTILLO), backend)
    ones, zeros = {"p0": 1.0, "p1": 1.0}, {"p0": 0.0, "p1": 0.0}
    assert module.bounds("H", "0") == (0.3596, 0.372, ones, zeros, 0)
    evidence = {"D": "0", "E": "0"}
    found = module.bounds("H", "0", evidence)
    assert exact(found.low) <= Fraction(53, 150) < math.nextafter(found.low, 1)
    assert found.high == 0.3536
    assert_attained(module, found, "H", "0", evidence)
    assert module.bounds("D", "0", evidence)[:2] == (1, 1)


def test_alarm(public_data, backend):
    module = analysed(alarm(public_data), backend)
    found = module.bounds(*ALARM_QUESTION)
    assert found[:2] == pytest.approx((0.09023482, 0.79775858), abs=1e-8)
    assert found.low_at == {"p": 0.02, "q": 0.02, "r": 0.3}


def test_a_shared_parameter_peaks_between_the_vertices(backend):
    nodes = [binary("A", "p"), binary("B", "p"), binary("C", 0, 1, 0, 0, parents="AB")]
    found = checked_bounds(Network(nodes, ["p"]), "C", backend=backend)
    assert (found.low, found.high, found.high_at) == (0, 0.25, {"p": 0.5})


@pytest.mark.parametrize("in_floats", [False, True])
@pytest.mark.parametrize("by_rows", [False, True])
def test_an_underflowing_vertex_counts(backend, in_floats, by_rows):
    network, evidence = star("p", [(0.5, 1e-7)] * 60, ["p"])
    module = analysed(network, backend)
    if in_floats:
        module.MAX_EXACT_MULTIPLICATIONS = 0
    if by_rows:
        module.FEW_VERTICES = 0
    found = module.bounds("C", "t", evidence)
    assert (found.low, found.high, found.low_at) == (0, 1, {"p": 0})


def test_there_are_more_vertices_than_components(backend):
    network = Network(
        [binary("A", 0.5), binary("B", "p", "q", parents="A")], ["p", "q"]
    )
    assert checked_bounds(network, "B", backend=backend)[:2] == (0, 1)


def test_an_impossible_vertex_is_skipped():
    nodes = [binary("A", 0.5), binary("B", "p", "p/2 + q/4", parents="A")]
    found = checked_bounds(Network(nodes, ["p", "q"]), "A", {"B": "t"})
    assert found[:2] == pytest.approx((0, 2 / 3), abs=1e-15)


def test_a_row_is_a_simplex_cut_by_the_ranges():
    row = Node("A", ["a", "b", "c"], ["p", "q", "1 - p - q"])
    network = Network([row, binary("B", 0.9, 0.8, 0.1, parents="A")], ["p", "q"])
    found = checked_bounds(network, "B", ranges={"p": (0.1, 0.6), "q": (0.2, 0.7)})
    assert (found.low, found.high, found.high_at) == (0.32, 0.86, {"p": 0.6, "q": 0.4})


def test_a_barren_table_limits_and_couples_the_parameters():
    barren = Node("Z", ["a", "b", "c"], ["p", "q", "1 - p - q"])
    nodes = [binary("A", "p"), binary("B", "q", 0, parents="A"), barren]
    found = checked_bounds(Network(nodes, ["p", "q"]), "B")
    assert (found.low, found.high) == (0, 0.25)


def test_a_vertex_that_no_float_holds_is_given_as_a_fraction():
    network, evidence = star("3*p - 1", [(0.5, 1e-7)] * 5, ["p"])
    found = checked_bounds(network, "C", evidence, ranges={"p": (0, 0.5)})
    assert (found.low, found.gap) == (0, pytest.approx(0, abs=1e-13))
    network, evidence = star("1 - 3*p", [(0.5, 1e-7)] * 5, ["p"])
    assert checked_bounds(network, "C", evidence).low_at == {"p": Fraction(1, 3)}


def test_points_keep_separated_findings_possible():
    network = Network([binary("A", "p"), binary("D", "p")], ["p"])
    found = checked_bounds(network, "A", {"D": "t"})
    assert found[:2] == (0, 1)
    assert 0 < found.low_at["p"] <= found.gap < 1e-9


def test_parameters_that_do_not_matter_keep_their_defaults():
    parameters = ["p", Parameter("q", 0.3), "unused"]
    found = checked_bounds(
        Network([binary("A", "p"), binary("B", "q")], parameters), "A"
    )
    assert found.low_at["q"] == found.high_at["q"] == 0.3


@pytest.mark.parametrize(
    "entry, limit, low, high",
    [
        ("27/4*p**2*(1 - p)", "1/2", 0, 1),
        ("(3*p - 1)**2/4", "1/2", 0, 1),
        ("p", "2*p**2", 0, math.sqrt(0.5)),
        ("p*q*(1 - p)*(1 - q**2)", "1/2", 0, 1 / (6 * math.sqrt(3))),
        ("p*q", "p**2 + q**2", 0, 0.5),
    ],
)
def test_entries_that_are_not_affine(entry, limit, low, high):
    found = checked_bounds(
        Network([binary("A", entry), binary("Z", limit)], ["p", "q"]), "A"
    )
    assert low - 1e-6 <= found.low <= low and high <= found.high <= high + found.gap
    assert found.gap <= (1e-2 if "q" in limit else 1e-6)


def test_a_shared_row_converges_on_the_face_where_the_evidence_is_impossible():
    rows = [Node(name, ["a", "b", "c"], ["p", "q", "1 - p - q"]) for name in "AB"]
    child = binary("C", 0, 1, 0, 0, 0, 0, 0, 0, 0, parents="AB")
    seen = Node("D", ["a", "b", "c"], [["p", "q", "1 - p - q"]] * 2, ["C"])
    found = checked_bounds(Network([*rows, child, seen], ["p", "q"]), "C", {"D": "c"})
    assert found[:2] == pytest.approx((0, 0.25), abs=1e-6) and found.gap <= 1e-6


def test_subdivision_that_cannot_converge_reports_its_gap():
    """The answer is pq / (p**2 + pq + q**2), whose greatest value is 1/3."""
    cause = Node("A", ["t", "u", "v"], ["1/3"] * 3)
    sign = binary("B", "p*q", "p**2", "q**2", parents="A")
    found = checked_bounds(Network([cause, sign], ["p", "q"]), "A", {"B": "t"})
    assert found.low == 0 and 1 / 3 <= found.high <= 1 / 3 + found.gap + 1e-15


def test_a_long_chain_with_one_parameter():
    links = [binary(f"X{k + 1}", "p", 0.2, parents=[f"X{k}"]) for k in range(60)]
    found = checked_bounds(Network([binary("X0", 0.5), *links], ["p"]), "X60")
    assert found[:2] == pytest.approx((1 / 6, 1 - 0.5 * 0.8**60), abs=1e-6)


def test_a_table_with_dozens_of_rows_is_optimised_row_by_row(backend):
    """With B's rows free in [0.1, 0.8], an end sets those of A=0 against the rest."""
    cause = Node("A", ["t", *range(39)], [1] * 40)
    network = Network([cause, binary("B", *[0.5] * 40, parents="A")], normalize=True)
    network = network.with_parameter("h", "P(B | *)", (0.1, 0.8))
    found = checked_bounds(network, "A", {"B": "t"}, backend)
    assert found[:2] == pytest.approx((1 / (1 + 39 * 8), 8 / (8 + 39)), abs=1e-15)


def test_a_row_with_too_many_vertices_to_list_is_filled_greedily():
    chances = [Fraction(k, 30) for k in range(30)]
    nodes = [Node("A", range(30), [1] * 30), binary("B", *chances, parents="A")]
    network = Network(nodes, normalize=True).with_parameter("h", "P(A | *)", (0, 0.1))
    found = checked_bounds(network, "B")
    assert found[:2] == pytest.approx((sum(chances[:10]) / 10, chances[-1]), abs=1e-15)


def test_rows_of_alarm_agree_with_every_vertex(public_data):
    tables = {
        "h": ("P(STROKEVOLUME | *)", None),
        "p": ("P(LVFAILURE=TRUE)", (0.1, 0.2)),
    }
    module = analysed(alarm(public_data, tables))
    by_rows = module.bounds(*ALARM_QUESTION)
    module.FEW_VERTICES = 10**6
    assert module.bounds(*ALARM_QUESTION)[:2] == by_rows[:2]
    assert_attained(module, by_rows, *ALARM_QUESTION)


def test_a_parameter_in_several_rows_of_one_table():
    rows = [["p", name, f"1 - p - {name}"] for name in "qr"]
    nodes = [binary("A", 0.25), Node("B", ["a", "b", "c"], rows, ["A"])]
    network = Network(
        [*nodes, binary("C", 0.6, 0.9, 0.1, parents="B")], ["p", "q", "r"]
    )
    ranges = {"p": (0.2, 1), "q": (0, 0.5), "r": (0.1, 1)}
    steps = [Fraction(k, 10) for k in range(11)]
    values = [
        enumerate_marginals(network, {"C": "t"}, point)[1]["A"]["t"]
        for p, q, r in itertools.product(steps[2:], steps[:6], steps[1:])
        if is_feasible(network, point := {"p": p, "q": q, "r": r})
    ]
    found = checked_bounds(network, "A", {"C": "t"}, ranges=ranges)
    assert found[:2] == pytest.approx((min(values), max(values)), abs=1e-15)


@pytest.mark.parametrize("prior, error", [(0.5, "vertices"), ("p0", "Bernstein")])
def test_too_much_is_refused(prior, error):
    names = [f"p{k}" for k in range(22)]
    network, evidence = star(prior, [(name, 0.5) for name in names], names)
    with pytest.raises(ValueError, match=f"too many {error}"):
        analysed(network).bounds("C", "t", evidence)


@pytest.mark.parametrize(
    "evidence, ranges, message",
    [
        ({"B": "t"}, {"q": (0, 0)}, "probability zero"),
        ({}, {"p": (0.6, 1), "q": (0.6, 1)}, "make an entry negative"),
        ({}, {"q": (2, 2)}, "is negative at q=2"),
        ({}, {"x": (0, 1)}, "unknown parameter 'x'"),
        ({}, {"p": (1, 0)}, "is empty"),
        ({}, {"p": 0.5}, "must be a pair"),
        ({}, {"p": (0, math.inf)}, "finite number"),
    ],
)
def test_bad_questions(evidence, ranges, message):
    nodes = [Node("A", ["t", "u", "v"], ["p", "q", "1 - p - q"]), binary("B", "q")]
    with pytest.raises(ValueError, match=message):
        analysed(Network(nodes, ["p", "q"])).bounds("A", "t", evidence, ranges=ranges)

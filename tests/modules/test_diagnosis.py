"""`--with diagnosis`, against exact enumeration."""

import collections
import decimal
import math
from fractions import Fraction

import pytest
from builders import all_children, binary, chain, example, grid, star
from enumeration import joint_states
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import networks, values_for

import propagen
from propagen import Decision, Gate, Network, Node, NoisyMax, NoisyOr, Parameter

TF = ["t", "f"]


def load(network, backend="python", **options):
    return propagen.load(network, backend, ["diagnosis"], numeric=True, **options)


def near(number):
    return pytest.approx(float(number), rel=1e-9, abs=0)


class Worlds:
    """Evidence is a state, a list of states or a weight for each state."""

    def __init__(self, network, values=None):
        plain = [
            v.expanded() if name in network.gates else v
            for name, v in network.variables.items()
        ]
        everything = joint_states(Network(plain, network.parameters), values)
        self.worlds = [(world, weight) for world, weight in everything if weight]

    def sums(self, names, evidence):
        sums = collections.Counter()
        for world, weight in self.worlds:
            for name, seen in evidence.items():
                if isinstance(seen, dict):
                    weight *= seen[world[name]]
                else:
                    weight *= world[name] in (seen if type(seen) is list else [seen])
            sums[tuple(world[name] for name in names)] += weight
        return +sums

    def total(self, evidence):
        return self.sums([], evidence).total()

    def most_probable(self, names, evidence):
        sums = self.sums(sorted(names), evidence)
        best = min(sums, key=lambda states: (-sums[states], states))
        return dict(zip(sorted(names), best)), sums[best] / sums.total()

    def information(self, target, other, evidence):
        both = self.sums([target, other], evidence)
        one, two = self.sums([target], evidence), self.sums([other], evidence)
        total = both.total()
        with decimal.localcontext(prec=120):
            return (
                sum(
                    exact(p / total) * exact(p * total / one[a,] / two[b,]).ln()
                    for (a, b), p in both.items()
                )
                / decimal.Decimal(2).ln()
            )


def exact(fraction):
    return decimal.Decimal(fraction.numerator) / fraction.denominator


@st.composite
def with_gates(draw):
    network = draw(networks(max_variables=5, max_parameters=2))
    nodes = list(network.variables.values())
    strength = st.sampled_from([0.5, 0.3, 1, *network.parameters])
    for name in draw(st.lists(st.sampled_from(["AA", "Z"]), unique=True)):
        parents = draw(st.permutations(nodes))[: draw(st.integers(1, 3))]
        causes = [(p.name, draw(st.sampled_from(p.states))) for p in parents]
        kind = draw(st.sampled_from([NoisyOr, Gate, NoisyMax]))
        if kind is Gate:
            gate = Gate(name, TF, causes, draw(st.integers(1, len(causes))))
        elif kind is NoisyOr:
            strengths = {cause: draw(strength) for cause in causes}
            gate = NoisyOr(name, TF, strengths, draw(st.sampled_from([0.1, 0])))
        else:
            rows = dict.fromkeys(causes, (0.3, 0.3, 0.4))
            gate = NoisyMax(name, ["hi", "lo", "no"], rows)
        nodes.append(gate)
    return Network(nodes, network.parameters)


@st.composite
def findings(draw, network, names):
    evidence = {}
    for name in draw(st.lists(st.sampled_from(names), max_size=3)):
        states = network.variables[name].states
        one, weight = st.sampled_from(states), st.sampled_from([1, 3, 0])
        weights = st.fixed_dictionaries(dict.fromkeys(states, weight))
        evidence[name] = draw(
            draw(
                st.sampled_from(
                    [one, one, st.lists(one, min_size=1, unique=True), weights]
                )
            )
        )
    return evidence


def is_open(seen):
    if isinstance(seen, dict):
        seen = [state for state in seen if seen[state]]
    return type(seen) is list and len(set(seen)) > 1


def compare(bn, worlds, target, some, evidence, values):
    case = {"evidence": evidence, "parameters": values}
    state, total = bn.VARIABLES[target][0], worlds.total(evidence)
    if not total:
        for ask in (
            lambda: bn.most_probable(**case),
            lambda: bn.most_probable(targets=some, **case),
            lambda: bn.next_findings(target, **case),
            lambda: bn.impacts(target, state, **case),
            lambda: bn.conflict(**case),
        ):
            with pytest.raises(bn.ImpossibleEvidence):
                ask()
        return
    for targets in (None, some):
        states, probability = worlds.most_probable(targets or bn.TARGETS, evidence)
        best = bn.most_probable(targets=targets, **case)
        assert (best.states, best.probability) == (states, near(probability))
    ranking = bn.next_findings(target, **case)
    assert {one.variable: one.information for one in ranking} == {
        name: near(worlds.information(target, name, evidence))
        for name in bn.OBSERVABLES
        if name != target and (name not in evidence or is_open(evidence[name]))
    }
    order = [(-float(f"{one.information:.9e}"), one.variable) for one in ranking]
    assert order == sorted(order)
    expected = {}
    for name in evidence:
        sums = worlds.sums([target], {n: s for n, s in evidence.items() if n != name})
        expected[name] = near(sums[state,] / sums.total())
    assert dict(bn.impacts(target, state, **case)) == expected
    apart = math.prod(worlds.total({name: seen}) for name, seen in evidence.items())
    assert bn.conflict(**case) == pytest.approx(math.log2(apart / total), abs=1e-12)


@pytest.mark.parametrize("backend", ["python", "numpy"])
@pytest.mark.parametrize("narrowed", [False, True])
@settings(max_examples=25)
@given(with_gates(), st.data())
def test_random_networks(backend, narrowed, network, data):
    def subset(names):
        return data.draw(st.lists(st.sampled_from(names), min_size=1, unique=True))

    names = list(network.variables)
    bn = load(network, backend, targets=subset(names) if narrowed else None)
    values = data.draw(values_for(network))
    worlds = Worlds(network, values)
    for _ in range(3):
        some, evidence = subset(bn.TARGETS), data.draw(findings(network, names))
        compare(bn, worlds, some[0], some, evidence, values)


def test_the_likeliest_world_need_not_hold_the_likeliest_states(backend):
    guest = Node("Guest", ["a", "b", "c"], [[1, 0, 0], [0.4, 0.3, 0.3]], ["Quiet"])
    bn = load(Network([binary("Quiet", 0.35), guest]), backend)
    assert bn.most_probable()[:2] == ({"Guest": "a", "Quiet": "t"}, near(0.35))
    assert bn.most_probable(None, ["Quiet"])[:2] == ({"Quiet": "f"}, near(0.65))
    assert bn.most_probable({"Guest": "b"}, []) == ({}, 1, 0)


def test_alarm(public_data, backend):
    bn = load(propagen.read(public_data / "networks" / "alarm.bif.gz"), backend)
    evidence = {"CVP": "HIGH", "BP": "LOW", "HISTORY": "TRUE"}
    best = bn.most_probable(evidence)
    assert best.probability == pytest.approx(0.01558479, abs=5e-9)
    assert (best.states["LVFAILURE"], best.states["HYPOVOLEMIA"]) == ("FALSE", "TRUE")
    ranking = bn.next_findings("LVFAILURE", evidence)
    assert [(one.variable, round(one.information, 6)) for one in ranking[1:5]] == [
        ("PCWP", 0.321613),
        ("HYPOVOLEMIA", 0.313622),
        ("STROKEVOLUME", 0.178401),
        ("CO", 0.133117),
    ]
    # PCWP hears of the target only through this, its one parent.
    assert ranking[0].variable == "LVEDVOLUME"
    impacts = bn.impacts("LVFAILURE", "TRUE", evidence)
    assert [(name, round(without, 6)) for name, without in impacts] == [
        ("HISTORY", 0.007890),
        ("CVP", 0.896695),
        ("BP", 0.330998),
    ]
    assert round(bn.conflict(evidence), 6) == 1.393097


def test_large_tables_give_the_same_world_on_both_back_ends():
    evidence = {"N10_10": "t", "N3_9": "f"}
    one, other = (
        load(grid(11), b).most_probable(evidence) for b in ("python", "numpy")
    )
    assert (one.states, one.probability) == (other.states, near(other.probability))


def test_ties_go_to_the_first_names(backend):
    pumps = [binary(name, 0.1) for name in "BCAD"]
    top = Gate("Top", TF, [f"{name}=t" for name in "ABCD"], at_least=2)
    best = load(Network([*pumps, top]), backend).most_probable({"Top": "t"})
    assert "".join(best.states.values()) == "ffttt"
    best = load(chain(80, 0.5, 0.5), backend).most_probable()
    assert (set(best.states.values()), best.probability) == ({"f"}, near(0.5**81))
    close = Network([binary("A", "0.5 + 1e-12")])
    assert load(close, backend).most_probable().states == {"A": "t"}


def test_nothing_underflows(backend):
    network = star(0.7, (30, 0.5, 1e-15), (30, 1e-15, 0.5))
    bn, evidence = load(network, backend), all_children(network, "t")
    best = bn.most_probable(evidence)
    assert (best.states["C"], best.probability) == ("t", near(0.7))
    bits = 30 * math.log2(0.35 * 0.15 / 0.5e-15)
    assert bn.conflict(evidence) == near(bits)
    wide = Network([Node(f"X{k}", list("abcdefghij"), [0.1] * 10) for k in range(330)])
    assert load(wide, backend).most_probable().log_probability == near(
        -330 * math.log(10)
    )


def test_information_on_rare_events_keeps_its_digits(backend):
    network = Network(
        [
            binary("T", 1e-12),
            binary("Coarse", 0.6, 0.5, parents=["T"]),
            binary("Faint", 0.500001, 0.5, parents=["T"]),
            binary("Rare", 1e-3, 1e-14, parents=["T"]),
            binary("Same", 0.3, 0.3, parents=["T"]),
        ]
    )
    ranking, worlds = load(network, backend).next_findings("T"), Worlds(network)
    assert [one.variable for one in ranking] == ["Rare", "Coarse", "Faint", "Same"]
    for name, information, _ in ranking:
        assert information == near(worlds.information("T", name, {}))


def test_costs_and_candidates():
    bn = load(example("asia"))

    def order(**options):
        return [one.variable for one in bn.next_findings("lung", **options)]

    some = ["xray", "smoke", "asia", "dysp"]
    assert order(candidates=some) == ["xray", "smoke", "dysp", "asia"]
    costs = {"xray": 100, "dysp": 0, "asia": 0}
    assert order(candidates=some, costs=costs) == ["dysp", "smoke", "xray", "asia"]
    for bad in ({"xray": -1}, {"xray": math.nan}, {"xray": "dear"}, {"xary": 1}):
        with pytest.raises(ValueError, match="xray"):
            order(costs=bad)


def test_a_large_noisy_gate_is_refused_only_where_it_needs_its_table(backend):
    names = [f"C{k}" for k in range(22)]
    gate = NoisyOr("Fever", TF, {f"{name}=t": 0.5 for name in names}, leak=0.01)
    bn = load(Network([*(binary(name, 0.1) for name in names), gate]), backend)
    with pytest.raises(bn.TableTooLarge, match="noisy gate 'Fever'"):
        bn.most_probable({"Fever": "t"})
    assert len(bn.next_findings("C0", {"Fever": "t"})) == 21
    assert bn.most_probable(None, ["Fever"]).probability == near(1 - 0.99 * 0.95**22)
    best = bn.most_probable({"Fever": "t"} | dict.fromkeys(names[2:], "f"))
    assert (best.states["C0"], best.states["C1"]) == ("f", "t")


def test_a_large_logic_gate_takes_no_table(backend):
    parts = [binary(f"C{k}", Fraction(k + 1, 1000)) for k in range(40)]
    names = [part.name for part in parts]
    top = Gate("Top", TF, [f"{name}=t" for name in names], at_least=2)
    network = Network([*parts, top, binary("Alarm", 1, 0, parents=["Top"])])
    bn = load(network, backend, targets=names, observables=["Alarm"])
    states = bn.most_probable({"Alarm": "t"}).states
    assert [name for name in states if states[name] == "t"] == ["C38", "C39"]


def test_many_targets_with_a_sum_between_them_are_refused():
    bn = load(chain(30, 0.9, 0.2))
    with pytest.raises(bn.TableTooLarge, match="'X0' is neither a target nor observed"):
        bn.most_probable(None, [f"X{k}" for k in range(1, 31)])


def test_a_decision_is_no_finding(backend):
    rest = [
        binary("Rain", 0.3),
        binary("Wet", 0.9, 0.2, 0.1, 0.1, parents=["Act", "Rain"]),
        binary("Cloud", 0.8, 0.4, parents=["Rain"]),
    ]
    bn = load(Network([Decision("Act", TF), *rest]), backend)
    worlds = Worlds(Network([binary("Act", 1), *rest]))
    evidence = {"Act": "t", "Wet": "t", "Cloud": "f"}
    assert bn.most_probable(evidence).states["Rain"] == "f"
    assert dict(bn.impacts("Rain", "t", evidence)).keys() == {"Wet", "Cloud"}
    apart = worlds.total({"Wet": "t"}) * worlds.total({"Cloud": "f"})
    assert bn.conflict(evidence) == near(math.log2(apart / worlds.total(evidence)))
    for ask in (bn.most_probable, lambda: bn.next_findings("Rain")):
        with pytest.raises(ValueError, match="decision 'Act'"):
            ask()
    assert len(bn.next_findings("Rain", candidates=["Cloud", "Act"])) == 1


def test_derived_parameters_and_likelihoods(backend):
    rate = [Parameter("lam", 0.1), Parameter("q", formula="1 - exp(-lam*10)")]
    bn = load(Network([binary("A", "q")], rate), backend)
    assert bn.most_probable()[:2] == ({"A": "t"}, near(1 - math.exp(-1)))
    assert bn.most_probable(parameters={"lam": 0.01}).states == {"A": "f"}
    assert bn.most_probable(likelihoods={"A": {"t": 1, "f": 2}}).states == {"A": "f"}

"""Functions in all three languages, against enumeration and known answers."""

import functools
import math
import random
from fractions import Fraction

from builders import all_children, binary, chain, grid, star
from enumeration import enumerate_marginals
from hypothesis import given, settings
from rare_networks import rare_network
from runners import BAD, IMPOSSIBLE, Job
from strategies import networks

from propagen import Decision, Gate, Network, Node, NoisyMax, NoisyOr, Parameter

NAMES = [
    *(
        "class",
        "0",
        "wet grass",
        ">=7.5",
        "Asy/Patch",
        "Não",
        "雨",
        "a-b",
        "a_b",
        "None",
    ),
    *('"""', "\\", "{{ x }}", "*/ x", "*)", "??/", "</script>", "__proto__", "NULL"),
    *("constructor", "range", "work", "weights", "unknown", "ask", "_state", "P_x"),
    *("line\nbreak", "a\u2028b", "@type", "ValueError", "evidence", "int", "'"),
]
# In C, two states may not differ only in punctuation.
STATES = [
    name
    for name in NAMES
    if name not in ("a-b", "\\", "*)", "??/", "'", "*/ x", "{{ x }}")
]


def enumerated(job, network=None):
    outcomes = []
    for evidence, values in job.calls:
        _, marginals = enumerate_marginals(network or job.network, evidence, values)
        names = job.names(job.targets)
        outcomes.append({n: marginals[n] for n in names} if marginals else IMPOSSIBLE)
    return job, outcomes


def known(network, evidence, chance, values=None, target="C"):
    job = Job(network, [(evidence, values or {})], [target], list(evidence))
    chance = Fraction(chance)
    return job, [{target: {"t": chance, "f": 1 - chance}}]


def renamed(network, chance):
    variables = network.variables
    names = dict(zip(variables, chance.sample(NAMES, len(variables))))
    nodes = [
        Node(
            names[name],
            chance.sample(STATES, len(variable.states)),
            variable.rows,
            [names[parent] for parent in variable.parents],
        )
        for name, variable in variables.items()
    ]
    return Network(nodes, network.parameters, name=chance.choice(NAMES))


@functools.cache
def random_cases():
    drawn, cases, chance = [], [], random.Random(0)

    @settings(max_examples=24)
    @given(networks(shared=True))
    def gather(network):
        drawn.append(network)

    gather()
    for network in drawn:
        network = renamed(network, chance) if len(cases) % 2 else network
        names = list(network.variables)
        targets = chance.sample(names, chance.randint(1, len(names)))
        observables = chance.sample(names, chance.randint(0, len(names)))
        calls = []
        for _ in range(4):
            observed = chance.sample(observables, chance.randint(0, len(observables)))
            evidence = {n: chance.choice(network.variables[n].states) for n in observed}
            values = {
                p: Fraction(chance.choice([0, 1, 3, 8]), 16) for p in network.parameters
            }
            calls.append((evidence, values))
        cases.append(enumerated(Job(network, calls, targets, observables)))
    return cases


def test_random_networks(holds):
    holds(*random_cases())


def test_random_networks_in_loops(holds, in_loops):
    opposed = star(0.3, (50, 0.5, 1e-7), (50, 1e-7, 0.5))
    long = known(opposed, all_children(opposed, "t"), "0.3")
    holds(*random_cases()[::2], *random_cases()[1:6:2], long)


def test_rare_events_keep_their_digits(holds):
    chance, cases = random.Random(2), []
    for _ in range(3):
        network = rare_network(chance)
        # Floats hold these exactly, and their complements too.
        near = [Fraction(1, 2**40), 1 - Fraction(1, 2**40)]
        points = [{"p": p, "q": near[0], "u": near[0], "v": near[0]} for p in near]
        calls = [(e, point) for e in ({}, {"X3": "s0", "X1": "s1"}) for point in points]
        cases.append(enumerated(Job(network, calls)))
    holds(*cases)


def test_every_hostile_name_at_once(holds):
    parameters = [Parameter(name, 0.25) for name in ("E", "I", "lambda", "exp", "rows")]
    nodes = [binary("C", 0.5)]
    for at, name in enumerate(NAMES):
        p = parameters[at % len(parameters)].name
        nodes.append(
            Node(name, [name, "other"], [[p, f"1 - {p}"], [0.75, 0.25]], ["C"])
        )
    calls = [({name: name}, {}) for name in NAMES]
    job = Job(Network(nodes, parameters), calls, ["C"])
    holds((job, [{"C": {"t": 0.25, "f": 0.75}}] * len(NAMES)))


def diagnosis(chance):
    """One variable of many states, most of which a few findings rule out."""

    def rows(count, width):
        weights = [
            [chance.choice([0, 1, 3]) for _ in range(width)] for _ in range(count)
        ]
        return [row if any(row) else [1] * width for row in weights]

    nodes = [Node("D", range(9), [1] * 9), Node("A", [*"xyz"], rows(9, 3), ["D"])]
    nodes += [Node("B", [*"xyz"], rows(27, 3), ["D", "A"])]
    nodes += [Node("C", [*"xyz"], rows(81, 3), ["A", "D", "B"])]
    nodes += [Node(name, [*"xy"], rows(9, 2), ["D"]) for name in "EF"]
    return Network(nodes, normalize=True)


def test_states_that_the_evidence_rules_out_are_skipped(holds, language, in_loops):
    chance = random.Random(1)
    calls = [
        ({n: chance.choice("xy") for n in chance.sample("CEF", 2)}, {})
        for _ in range(5)
    ]
    job = Job(diagnosis(chance), calls, None, list("CEF"))
    assert "possible_D" in job.source(language)
    holds(enumerated(job))


def test_findings_that_enter_last(holds, language):
    network = grid(3)
    findings = [{}, {"N2_2": "t"}, {"N2_2": "f", "N0_0": "t"}]
    job = Job(network, [(e, {}) for e in findings], ["N0_0", "N0_2"], ["N0_0", "N2_2"])
    assert "given_N2_2" in job.source(language)
    holds(enumerated(job))


def test_impossible_evidence_away_from_the_target(holds):
    nodes = [binary("A", 0.5), binary("B", 1, 0, parents=["A"]), binary("Z", 1)]
    network = Network([*nodes, binary("C", 0.9, 0.2, parents=["B"])])
    calls = [({"A": "t", "B": "f"}, {}), ({"Z": "f"}, {}), ({"Z": "t"}, {})]
    job, expected = enumerated(Job(network, calls, ["C"]))
    assert expected[:2] == [IMPOSSIBLE] * 2
    holds((job, expected))


def test_underflow_spoils_nothing(holds):
    faint = star(0.3, (60, 1e-6, 1e-6))
    opposed = star(0.3, (60, 0.5, 1e-7), (60, 1e-7, 0.5))
    vertex = star("p", (60, 0.5, 1e-7), parameters=["p"])
    cancelling = star(0.3, (20, "p", 0.8), parameters=["p"])
    holds(
        known(faint, all_children(faint, "t"), "0.3"),
        known(opposed, all_children(opposed, "t"), "0.3"),
        known(vertex, all_children(vertex, "t"), 0, {"p": 0}),
        known(cancelling, all_children(cancelling, "f"), "0.3", {"p": 0.8}),
        known(star(1e-160, (1, 1e-200, 1e-200)), {"X0": "t"}, "1e-160"),
        known(star(1e-140, (1, 1e-145, 1e-145)), {"X0": "t"}, "1e-140"),
        known(
            star("p", (1, "p", "p"), parameters=["p"]),
            {"X0": "t"},
            1e-200,
            {"p": 1e-200},
        ),
    )


def test_a_long_chain(holds):
    holds(known(chain(400, 0.9, 0.2), {}, Fraction(2, 3), target="X400"))


def test_rows_stand_for_their_shares(holds):
    nodes = [Node("A", [*"xyz"], [0.3333] * 3), Node("B", ["1", "0"], [0.9, 0.1])]
    third = Fraction(1, 3)
    expected = {"A": dict.fromkeys("xyz", third), "B": {"1": 0, "0": 1}}
    holds((Job(Network(nodes), [({"B": "0"}, {})]), [expected]))


def test_entries_keep_their_digits_near_one(holds):
    network = Network([binary("C", "0.3*(1 - p)**2*(1 + q)")], ["p", "q"])
    p = 1 - 1e-9
    holds(
        known(
            network, {}, Fraction("0.45") * (1 - Fraction(p)) ** 2, {"p": p, "q": 0.5}
        )
    )


def test_bad_arguments(holds):
    rest = Node("C", [*"xyz"], ["p", "q", "1 - p - q"])
    network = Network([rest], [Parameter("p", 0.1), "q"])
    calls = [
        ({"C": "w"}, {"q": 0.1}),
        ({}, {}),
        ({}, {"q": -1e-12}),
        ({}, {"q": 0.95}),
        ({}, {"p": 0.9, "q": 0.1}),
    ]
    job = Job(network, calls)
    holds((job, [BAD, BAD, BAD, BAD, {"C": {"x": 0.9, "y": 0.1, "z": 0}}]))


def test_derived_parameters(holds):
    def network(formula):
        parameters = [Parameter("x", 0.5), Parameter("q", formula=formula)]
        return Network([binary("C", "q")], parameters)

    def case(formula, *rows):
        job = Job(network(formula), [({}, {"x": x}) for x, *_ in rows])
        return job, [{"C": dict(zip("tf", row))} if row else BAD for _, *row in rows]

    holds(
        case("1 - exp(-x)", (1e-20, 1e-20, 1), (50, 1, math.exp(-50)), (-1,)),
        case("1 - (1 - x)**3", (1e-20, 3e-20, 1), (1, 1, 0)),
        case("log(1 + x)/sqrt(x)", (1e-20, 1e-10, 1 - 1e-10), (0,), (-0.5,)),
        case("1/(1 + exp(x))", (50, math.exp(-50), 1), (-50, 1, math.exp(-50))),
    )


def plant():
    causes = [binary("A", 1e-6), binary("B", "p"), Node("C", [*"xyz"], [0.2, 0.3, 0.5])]
    levels = {"A=t": [0.5, 0.3, 0.2], "C=y": [0, 0.4, 0.6]}
    gates = [
        NoisyOr("Or", [*"tf"], {"A=t": 0.5, "B=t": "p", "C=x": 1e-9}, leak=1e-12),
        NoisyMax("Max", [*"hlo"], levels, leak=[0, 0.01, 0.99]),
        Gate("Vote", [*"tf"], ["A=t", "B=t", "C=z", "Or=t"], at_least=2),
    ]
    return Network([*causes, *gates], ["p"])


def test_gates_answer_as_their_tables_do(holds):
    network = plant()
    tables = [
        v.expanded() if n in network.gates else v for n, v in network.variables.items()
    ]
    findings = [{}, {"Vote": "t"}, {"Or": "t", "B": "f"}, {"Max": "h", "A": "f"}]
    job = Job(network, [(e, {"p": Fraction(1, 8)}) for e in findings])
    holds(enumerated(job, Network(tables, ["p"])))


def test_a_decision_is_never_averaged_over(holds):
    wet = binary("Wet", 0.9, 0.2, 0.3, 0.1, parents=["Act", "C"])
    network = Network([Decision("Act", ["go", "stay"]), binary("C", 0.5), wet])
    findings = [{}, {"Wet": "t"}, {"Wet": "t", "Act": "stay"}]
    upstream = Job(network, [(evidence, {}) for evidence in findings], ["C"])
    downstream = Job(network, [({}, {}), ({"Act": "go"}, {})], ["Wet"])
    holds(
        (upstream, [{"C": {"t": 0.5, "f": 0.5}}, BAD, {"C": {"t": 0.75, "f": 0.25}}]),
        (downstream, [BAD, {"Wet": {"t": 0.55, "f": 0.45}}]),
    )

"""Seeded networks that mix all features, and the exact answers to questions on them.

The answers come from the declarations alone, by listing every joint state in decimals
of 800 digits. They share no code with propagen.
"""

import decimal
import functools
import itertools
import math
import random
import re
from decimal import Decimal
from typing import NamedTuple

from propagen import Decision, Gate, Network, Node, NoisyMax, NoisyOr, Parameter

EXACT = decimal.Context(800)

FORMULAS = {"q": "1 - exp(-x*hours)", "r": "x*hours*exp(-x*hours)"}
DEFAULTS = {"a": 0.25, "b": 0.5, "hours": 100.0, "p": 0.8, "x": 1e-3}
POINTS = [
    {},
    {"p": 0.9, "x": 1e-14, "a": 1e-12},
    {"p": 1e-12, "x": 7.5},  # 1 - q is below the range of floats.
    {"p": 1.0, "a": 0.1 + 0.2, "b": 0.7},  # 1 - a - b is 0 but for rounding.
    {"p": 0.0, "x": 0.0},
]
NUMBERS = ["0.3", "0.85", "3/8", "0.999999", "1e-12", "1e-80", "1e-170", "0", "1"]
POLYNOMIALS = ["p", "1 - 0.99*(1 - p)**20", "1 - (1 - p)**3", "1 - (1 - a)*(1 - p)"]
DERIVED = ["q", "1 - q", "0.5*q*p", "q - r"]
TWO, THREE = ["t", "f"], ["hi", "lo", "no"]


class Question(NamedTuple):
    # A finding is a state, a list of states, or a weight for each state.
    evidence: dict
    parameters: dict
    # For entry points that answer about one state.
    variable: str
    state: str

    @property
    def has_only_states(self):
        return all(isinstance(finding, str) for finding in self.evidence.values())


class Truth(NamedTuple):
    probability: object
    # None if the evidence is impossible.
    marginals: dict | None


def _exactly(method):
    """With all the digits, and only once."""

    def wrapper(sample, *arguments):
        key = repr(arguments)
        if key not in sample.known:
            with decimal.localcontext(EXACT):
                sample.known[key] = method(sample, *arguments)
        return sample.known[key]

    return wrapper


class Sample:
    """`kinds` are the entries that its tables draw from."""

    def __init__(self, seed, kinds):
        self._random, self._kinds = random.Random(seed), kinds
        self.nodes = self._nodes()
        self.states = {node.name: list(node.states) for node in self.nodes}
        declared = [Parameter(name, DEFAULTS[name], (0, 1)) for name in "abp"]
        if DERIVED in kinds:
            declared += [Parameter("x", 1e-3, (0, 10)), Parameter("hours", 100)]
            declared += [Parameter(n, formula=text) for n, text in FORMULAS.items()]
        self.network = Network(self.nodes, declared)
        self.defaults = {p.name: DEFAULTS[p.name] for p in declared if not p.formula}
        self.questions = [self._question(point) for point in POINTS * 2]
        self._worlds = functools.cache(self._list_worlds)
        self.known = {}

    def _entry(self):
        return self._random.choice(self._random.choice(self._kinds))

    def _table(self, name, parents, count):
        entries = [self._entry() for _ in range(count)]
        return Node(name, TWO, [[one, f"1 - ({one})"] for one in entries], parents)

    def _nodes(self):
        rest = (
            ["a", "b", "1 - a - b"] if POLYNOMIALS in self._kinds else [0.2, 0.3, 0.5]
        )
        effects = {"Or=t": rest, "B=f": ["0", "1e-12", "1 - 1e-12"]}
        votes = ["A=t", "B=f", "Level=lo"]
        return [
            Decision("Act", ["go", "stay"]),
            self._table("A", [], 1),
            self._table("B", ["A", "Act"], 4),
            Node("Level", THREE, [rest, [0.5, 0, 0.5]], ["A"]),
            Gate("Vote", TWO, votes, at_least=self._random.choice([1, 2, 3])),
            NoisyOr("Or", TWO, {"Vote=t": self._entry(), "A=f": 0.25}, self._entry()),
            NoisyMax("Max", THREE, effects),
            self._table("Sign", ["Vote", "B"], 4),
            self._table("Apart", [], 1),
        ]

    def _question(self, point):
        draw = self._random
        variable, *seen = draw.sample(sorted(self.states.keys() - {"Act"}), 4)
        evidence = {"Act": draw.choice(self.states["Act"])}
        for name in seen[: draw.randint(1, 3)]:
            states = self.states[name]
            weights = {state: draw.choice([4, 0.5, 1e-100]) for state in states}
            forms = [draw.choice(states)] * 5 + [draw.sample(states, 2), weights]
            evidence[name] = draw.choice(forms)
        values = self.defaults | {n: point[n] for n in point if n in self.defaults}
        return Question(evidence, values, variable, draw.choice(self.states[variable]))

    @_exactly
    def truth(self, question):
        sums = {name: dict.fromkeys(own, 0) for name, own in self.states.items()}
        for world, weight in self.weights(question):
            for name, state in world.items():
                sums[name][state] += weight
        total = sum(sums["Act"].values())
        if not total:
            return Truth(0, None)
        return Truth(
            total,
            {
                name: {s: w / total for s, w in row.items()}
                for name, row in sums.items()
            },
        )

    @_exactly
    def slope(self, question, name):
        """The derivative in a parameter, and the size of the terms that it sums."""
        step = Decimal("1e-200")
        lower, upper = (self.weights(question, name, side * step) for side in (-1, 1))
        sums = {True: [0, 0, 0], False: [0, 0, 0]}
        for (world, low), (_, high) in zip(lower, upper):
            change = (high - low) / (2 * step)
            own = sums[world[question.variable] == question.state]
            own[0] += (high + low) / 2
            own[1] += change
            own[2] += abs(change)
        (yes, yes_change, yes_size), (no, no_change, no_size) = sums.values()
        square = (yes + no) ** 2
        slope = (yes_change * no - no_change * yes) / square
        return slope, (yes_size * abs(no) + no_size * abs(yes)) / square

    def weights(self, question, moved=None, step=0):
        """Each joint state, and its probability together with the evidence."""
        worlds = self._worlds(tuple(question.parameters.items()), moved, step)
        findings = question.evidence.items()
        for world, weight in worlds:
            shares = [_share(finding, world[name]) for name, finding in findings]
            if all(shares):
                yield world, math.prod(shares, start=weight)

    def _list_worlds(self, parameters, moved, step):
        values = {name: Decimal(repr(value)) for name, value in parameters}
        stepped = values | {moved: values[moved] + step} if moved else values
        values, stepped = _with_derived(values), _with_derived(stepped)

        @functools.cache
        def entry(text):
            """One that rounding made negative is 0, and moves from there."""
            return _value(str(text), stepped) - min(_value(str(text), values), 0)

        worlds = [({}, Decimal(1))]
        for node in self.nodes:
            worlds = [
                (world | {node.name: state}, weight * chance)
                for world, weight in worlds
                for state, chance in zip(node.states, self._row(node, world, entry))
                if not (isinstance(node, Gate) and chance == 0)
            ]
        return worlds

    def _row(self, node, world, entry):
        if isinstance(node, Decision):
            return [1] * len(node.states)
        if isinstance(node, Node):
            order = itertools.product(*(self.states[name] for name in node.parents))
            at = list(order).index(tuple(world[name] for name in node.parents))
            return map(entry, node.table[at])
        holding = [c for c in node.causes if world[c.split("=")[0]] == c.split("=")[1]]
        if isinstance(node, Gate):
            return [len(holding) >= node.at_least, len(holding) < node.at_least]
        if isinstance(node, NoisyOr):
            strengths = [node.leak, *(node.causes[cause] for cause in holding)]
            none = math.prod(1 - entry(strength) for strength in strengths)
            return [1 - none, none]
        rows = [list(map(entry, node.causes[cause])) for cause in holding]
        at_most = [math.prod(sum(row[at:]) for row in rows) for at in range(3)]
        return [at_most[0] - at_most[1], at_most[1] - at_most[2], at_most[2]]


def _share(finding, state):
    if isinstance(finding, dict):
        return Decimal(repr(finding[state]))
    return state == finding if isinstance(finding, str) else state in finding


def _with_derived(values):
    if "x" not in values:
        return values
    return values | {name: _value(text, values) for name, text in FORMULAS.items()}


def _value(text, values):
    exact = re.sub(r"(?<![\w.])[\d.]+(e-\d+)?", r"number('\g<0>')", text)
    return eval(exact, {"number": Decimal, "exp": _exp}, values)


@functools.cache
def _exp(x):
    return x.exp(decimal.Context(300))


@functools.cache
def sample(seed):
    kinds = [[NUMBERS], [NUMBERS, POLYNOMIALS], [NUMBERS, POLYNOMIALS, DERIVED]]
    return Sample(seed, kinds[min(seed % 4, 2)])

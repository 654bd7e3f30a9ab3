"""Influence diagrams for tests, and their solution by enumeration."""

import graphlib
import itertools
import math
from collections import defaultdict
from fractions import Fraction

from propagen import Decision, Network, Node, Parameter, Utility, unroll

YES_NO = ["yes", "no"]


def wildcatter():
    """Raiffa's oil wildcatter (Decision Analysis, 1968), in thousands of dollars."""
    soundings = [[0.1, 0.3, 0.6], [0.3, 0.4, 0.3], [0.5, 0.4, 0.1]]
    results = [*([*row, 0] for row in soundings), *[[0, 0, 0, 1]] * 3]
    return Network(
        [
            Node("Oil", ["dry", "wet", "soaking"], [0.5, 0.3, 0.2]),
            Decision("Test", YES_NO),
            Node(
                "Result",
                ["closed", "open", "diffuse", "none"],
                results,
                ["Test", "Oil"],
            ),
            Decision("Drill", YES_NO, knows=["Test", "Result"]),
            Utility("Cost", [-10, 0], ["Test"]),
            Utility("Pay", [[-70, 50, 200], [0, 0, 0]], ["Drill", "Oil"]),
        ]
    )


def maintenance(stages, seen="State"):
    wear = [[1, 0, 0]] * 3 + [["1 - w", "w", 0], [0, 0.7, 0.3], [0, 0, 1]]
    states = ["good", "worn", "broken"]
    nodes = [
        Node("State", states, [1, 0, 0]),
        Node("State", states, wear, ["Repair[-1]", "State[-1]"]),
        Node("Noise", YES_NO, [0.1, 0.9, 0.6, 0.4, 0.9, 0.1], ["State"]),
        Decision("Repair", YES_NO, knows=[seen]),
        Utility("Income", [[-5, -5, -30], [10, 7, 0]], ["Repair", "State"]),
    ]
    return Network(unroll(nodes, stages), [Parameter("w", 0.2)])


def random_diagram(random, size=6, decisions=2, ordered=True, parameter=False):
    """With zeros and ties, and with `p` in several tables and utilities if asked."""
    deciding = random.sample(range(size), decisions)
    sizes, nodes, made = {}, [], []

    def some(most):
        return random.sample(list(sizes), random.randint(0, min(most, len(sizes))))

    def row(width):
        if parameter and random.random() < 0.3:
            entries = ["p", "1 - p", *[0] * (width - 2)]
            return random.sample(entries, width)
        weights = [random.randint(0, 4) for _ in range(width)]
        weights[random.randrange(width)] += 1
        return [Fraction(weight, sum(weights)) for weight in weights]

    for at in range(size):
        name, width = f"V{at}", random.choice([2, 2, 3])
        states, parents = list("abc"[:width]), some(2)
        if at in deciding:
            knows = parents + made[-1:] if ordered else parents
            nodes.append(Decision(name, states, knows=knows))
            made.append(name)
        else:
            rows = [row(width) for _ in range(math.prod(map(sizes.get, parents)))]
            nodes.append(Node(name, states, rows, parents))
        sizes[name] = width
    worths = [*range(-6, 7), *["5*p - 2", "-3*p*p"] * parameter]
    for at in range(3):
        parents = list(dict.fromkeys([*some(2), *made[at : at + 1]]))
        count = math.prod(map(sizes.get, parents))
        nodes.append(Utility(f"U{at}", random.choices(worths, k=count), parents))
    return Network(nodes, [Parameter("p", 0.3)] * parameter)


class Worlds:
    """Every combination of states, with its weight and its utility."""

    def __init__(self, network, evidence=None, **values):
        self.network, self.all = network, []
        variables, evidence = network.variables, evidence or {}

        def exact(entry):
            is_formula = hasattr(entry, "parameters")
            return entry.exact(**values) if is_formula else Fraction(entry)

        rows = {
            name: {given: list(map(exact, row)) for given, row in v.labelled_rows()}
            for name, v in variables.items()
            if not v.is_decision
        }
        worths = {
            u.parents + (name,): {given: exact(e) for given, e in u.labelled_entries()}
            for name, u in network.utilities.items()
        }
        for states in itertools.product(*(v.states for v in variables.values())):
            world = dict(zip(variables, states))
            weight = math.prod(
                (
                    found.get(world[name], 0)
                    if isinstance(found, dict)
                    else world[name] == found
                )
                for name, found in evidence.items()
            )
            for name, table in rows.items():
                row = table[tuple(map(world.get, variables[name].parents))]
                weight *= row[variables[name].states.index(world[name])]
            if weight:
                worth = sum(
                    t[tuple(map(world.get, key[:-1]))] for key, t in worths.items()
                )
                self.all.append((world, weight, worth))

    def orders(self):
        arcs = {name: v.predecessors for name, v in self.network.variables.items()}
        before = {}
        for name in graphlib.TopologicalSorter(arcs).static_order():
            before[name] = set(arcs[name]).union(*map(before.get, arcs[name]))
        for order in itertools.permutations(self.network.decisions):
            if not any(b in before[a] for a, b in itertools.combinations(order, 2)):
                yield order

    def following(self, choose):
        """The worlds in which each decision is `choose(decision, world)`."""
        decisions = self.network.decisions
        return [
            w for w in self.all if all(choose(d, w[0]) == w[0][d] for d in decisions)
        ]

    def under(self, policy):
        """Those that follow a policy of `decide`, which must have one rule for each."""

        def choose(decision, world):
            found = [r for r in policy[decision] if r.given.items() <= world.items()]
            return found[0].choice if len(found) == 1 else None

        return self.following(choose)

    def best_of_all_policies(self, order):
        variables, known, cells = self.network.variables, [], []
        seen = {}
        for decision in order:
            # Earlier choices follow from the rest of what is known.
            known += [n for n in variables[decision].knows if n not in (*known, *order)]
            seen[decision] = list(known)
            situations = itertools.product(*(variables[n].states for n in known))
            cells += [(decision, situation) for situation in situations]
        options = [variables[decision].states for decision, _ in cells]
        if math.prod(map(len, options)) > 300:
            return None
        policies = (
            dict(zip(cells, choices)) for choices in itertools.product(*options)
        )
        return max(
            mean(self.following(lambda d, w, p=p: p[d, tuple(map(w.get, seen[d]))]))
            for p in policies
        )

    def best_in_tree(self, order, learnt=()):
        """By rolling back the whole decision tree."""

        def split(worlds, names):
            groups = defaultdict(list)
            for one in worlds:
                groups[tuple(map(one[0].get, names))].append(one)
            return groups.values()

        def worth(worlds, order):
            if not order:
                return sum(weight * utility for _, weight, utility in worlds)
            knows = [*learnt, *self.network.variables[order[0]].knows]
            return sum(
                max(worth(chosen, order[1:]) for chosen in split(group, order[:1]))
                for group in split(worlds, knows)
            )

        first = self.following(lambda d, _: self.network.variables[d].states[0])
        return worth(self.all, order) / sum(weight for _, weight, _ in first)


def mean(worlds):
    return sum(w * utility for _, w, utility in worlds) / sum(w for _, w, _ in worlds)

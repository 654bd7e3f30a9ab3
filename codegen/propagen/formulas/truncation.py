"""The leading terms of marginals, from a plan's steps run on truncated polynomials."""

import functools
import math
import operator
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Generic, NamedTuple, TypeVar

import networkx as nx

from propagen.errors import InputError
from propagen.expressions.entries import entry_text
from propagen.formulas.series import Budget, Series, Terms, sum_of_products
from propagen.formulas.substitution import substituted
from propagen.network.model import Network
from propagen.network.parts import Variable, probabilities
from propagen.planner.plan import Plan, Source, Table
from propagen.planner.planning import make_plan
from propagen.planner.steps import table_variables
from propagen.runtime import Formula

Value = TypeVar("Value")
States = tuple[str, ...]

_ONE = Series.of({(): 1})
# Matching two entries takes about as long as so many products of terms.
_PRODUCTS_A_PAIR = 4

# Arithmetic on series takes at least as long as this many runs in NumPy.
_RUNS = 1_000


class Factor(NamedTuple, Generic[Value]):
    variables: tuple[str, ...]
    # Entries that are zero, or that disagree with the evidence, are left out.
    entries: dict[States, Value]


class Truncation:
    """Numerator and denominator keep their terms up to `order`, and their lowest ones.

    As in an exact formula, tables that the graph shows to cancel are left out first,
    and so is a monomial that divides both parts.
    """

    def __init__(
        self,
        network: Network,
        evidence: Mapping[str, str],
        likelihoods: Mapping[str, Mapping[str, Fraction]],
        values: Mapping[str, Fraction],
        order: int,
    ) -> None:
        self._source, self._network = network, network.unfolded()
        self._values, self._order = values, order
        self._evidence, self._likelihoods = evidence, likelihoods
        self._observed = [*evidence, *likelihoods]
        self._tables: dict[str, Factor[Series]] = {}
        self._budget = Budget()
        for name, weights in likelihoods.items():
            if min(weights.values()) < 0:
                raise InputError(f"a likelihood of {name} is negative")
        if self._observed:
            plan = make_plan(network, self._observed[:1], self._observed, runs=_RUNS)
            answers = self._divisors(plan, set(plan.network.variables))
            if not all(answer.entries for answer in answers.values()):
                raise InputError("the evidence is impossible: its probability is zero")

    def marginal(self, target: str) -> dict[str, Formula]:
        states = self._network.variables[target].states
        if target in self._evidence or len(states) == 1:
            certain = self._evidence.get(target, states[0])
            return {state: Formula.of(int(state == certain)) for state in states}
        plan = make_plan(self._source, [target], self._observed, runs=_RUNS)
        relevant = self._relevant(plan.network, target)
        if undecided := sorted(relevant.intersection(plan.network.decisions)):
            raise InputError(
                f"{target} depends on the decision {undecided[0]}; give it with -e"
            )
        divisor = _common(self._divisors(plan, relevant)[target].entries.values())
        order = self._order + divisor.total()
        weights, total = self._weights(plan, relevant, order)
        bottom = _divided(total.leading(order), divisor)
        tops = {state: weight.leading(order) for (state,), weight in weights.items()}
        return {s: _divided(tops.get(s, {}), divisor) / bottom for s in states}

    def _weights(
        self, plan: Plan, relevant: set[str], order: int
    ) -> tuple[dict[States, Series], Series]:
        """The probability of each state with the evidence, and their sum."""
        while True:
            add = functools.partial(sum_of_products, order=order, budget=self._budget)
            answers = self._run(plan, relevant, lambda entry: entry, add)
            weights = answers[plan.targets[0]].entries
            total = add((weight, _ONE) for weight in weights.values())
            if total.lowest == math.inf:
                raise InputError("the evidence is impossible: its probability is zero")
            results = [*weights.values(), total]
            if all(one.by_degree or one.known == math.inf for one in results):
                return weights, total
            # The lowest terms cancelled, and the next ones were dropped.
            order = 2 * order + 1

    def _divisors(
        self, plan: Plan, relevant: set[str]
    ) -> dict[str, Factor[Counter[str]]]:
        """For each entry of the answers that is not zero, a monomial that divides it."""
        return self._run(
            plan,
            relevant,
            Series.factor,
            lambda pairs: _common(left + right for left, right in pairs),
        )

    def _run(
        self,
        plan: Plan,
        relevant: set[str],
        convert: Callable[[Series], Value],
        add_products: Callable[[list[tuple[Value, Value]]], Value],
    ) -> dict[str, Factor[Value]]:
        one: Factor[Value] = Factor((), {(): convert(_ONE)})
        made: dict[Source, Factor[Value]] = {}
        for name, variable in plan.network.variables.items():
            table = (
                self._table(variable) if name in relevant else Factor((), {(): _ONE})
            )
            entries = {key: convert(entry) for key, entry in table.entries.items()}
            made[Table(name)] = Factor(table.variables, entries)
        for step in plan.steps:
            left, right, *_ = *(made[operand] for operand in step.operands), one
            pairs = _pairs(left, right, step.variables, self._budget)
            sums = {key: add_products(found) for key, found in pairs.entries.items()}
            made[step.name] = Factor(pairs.variables, sums)
        return {name: made[source] for name, source in plan.answers.items()}

    def _relevant(self, network: Network, target: str) -> set[str]:
        """The tables that are linked to the target through unobserved variables."""
        links: nx.Graph[Source] = nx.Graph()
        part = network.ancestral([target, *self._observed])
        for name, variable in part.variables.items():
            links.add_edges_from(
                (Table(name), member) for member in self._free(variable)
            )
        linked = nx.node_connected_component(links, target)
        return {node.variable for node in linked if isinstance(node, Table)}

    def _free(self, variable: Variable) -> tuple[str, ...]:
        """The variables of a table that can still vary."""
        axes = table_variables(self._network, variable.name)
        return tuple(name for name in axes if name not in self._evidence)

    def _table(self, variable: Variable) -> Factor[Series]:
        """Scaled to whole numbers."""
        if variable.name in self._tables:
            return self._tables[variable.name]
        family = (*variable.parents, variable.name)
        free = self._free(variable)
        likelihood = self._likelihoods.get(variable.name, {})
        entries = {}
        for labels, row in variable.labelled_rows():
            for state, entry in zip(variable.states, probabilities(row)):
                terms = self._terms(entry)
                weight = likelihood.get(state, 1)
                world = dict(zip(family, (*labels, state)))
                agrees = all(self._evidence.get(n, s) == s for n, s in world.items())
                if agrees and terms and weight:
                    key = tuple(world[name] for name in free)
                    entries[key] = {m: size * weight for m, size in terms.items()}
        scale = math.lcm(*(c.denominator for e in entries.values() for c in e.values()))
        whole = {
            key: Series.of(
                {monomial: int(size * scale) for monomial, size in e.items()}
            )
            for key, e in entries.items()
        }
        self._tables[variable.name] = Factor(free, whole)
        return self._tables[variable.name]

    def _terms(self, entry: Fraction | Formula) -> dict[tuple[str, ...], Fraction]:
        if isinstance(entry, Fraction):
            return {(): entry} if entry else {}
        known = substituted(entry, self._values)
        if not known.parameters and known.exact() < 0:
            raise InputError(
                f"these values make the entry {entry_text(entry)} negative"
            )
        return {
            tuple(Counter(dict(powers)).elements()): size
            for powers, size in known.terms().items()
        }


def _pairs(
    left: Factor[Value], right: Factor[Value], kept: Sequence[str], budget: Budget
) -> Factor[list[tuple[Value, Value]]]:
    """For each joint state of the kept variables, the entries to multiply and add."""
    joined = (*left.variables, *right.variables)
    shared = [name for name in left.variables if name in right.variables]
    variables = tuple(name for name in kept if name in joined)
    in_left, in_right = (_picker(shared, side.variables) for side in (left, right))
    in_result = _picker(variables, joined)
    matching: dict[States, list[States]] = {}
    for states in right.entries:
        matching.setdefault(in_right(states), []).append(states)
    matches = {states: matching.get(in_left(states), []) for states in left.entries}
    budget.spend(products=_PRODUCTS_A_PAIR * sum(map(len, matches.values())))
    pairs: dict[States, list[tuple[Value, Value]]] = {}
    for states, others in matches.items():
        for other in others:
            pair = left.entries[states], right.entries[other]
            pairs.setdefault(in_result(states + other), []).append(pair)
    return Factor(variables, pairs)


def _picker(wanted: Sequence[str], among: Sequence[str]) -> Callable[[States], States]:
    positions = [among.index(name) for name in wanted]
    return lambda states: tuple(states[position] for position in positions)


def _common(monomials: Iterable[Counter[str]]) -> Counter[str]:
    return functools.reduce(operator.and_, monomials)


def _divided(terms: Terms, divisor: Counter[str]) -> Formula:
    return Formula.from_terms(
        {
            tuple(sorted((Counter(monomial) - divisor).items())): size
            for monomial, size in terms.items()
        }
    )

"""The leading terms of marginals: the engine, run on truncated polynomials."""

import functools
import math
import operator
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from propagen.errors import InputError
from propagen.expressions.computation import Computation
from propagen.expressions.entries import entry_tree, readable_text
from propagen.formulas.series import Series, SeriesBudget, SeriesTerms, sum_of_products
from propagen.formulas.substitution import substituted
from propagen.inference.engine import Factor, Route
from propagen.network.model import Network
from propagen.network.parts import Labels, Variable, probabilities
from propagen.planner.relevance import Dependence, check_decisions
from propagen.planner.steps import table_variables
from propagen.runtime import Formula

_ONE = Series.of({(): 1})
_IMPOSSIBLE = "the evidence is impossible: its probability is zero"
# Matching two entries takes about as long as so many products of terms.
_PRODUCTS_A_PAIR = 4

# Arithmetic on series takes at least as long as this many runs in NumPy.
_RUNS = 1_000


class _Sparse(NamedTuple):
    """An algebra whose factors map joint states to entries, and leave zeros out."""

    add_products: Callable[[list[tuple[Any, Any]]], Any]
    budget: SeriesBudget

    def multiply(self, left: Factor, right: Factor, kept: tuple[Any, ...]) -> Factor:
        joined = (*left.scope, *right.scope)
        shared = [name for name in left.scope if name in right.scope]
        scope = tuple(name for name in kept if name in joined)
        in_left, in_right = _picker(shared, left.scope), _picker(shared, right.scope)
        in_result = _picker(scope, joined)
        matching: dict[Labels, list[Labels]] = {}
        for states in right.entries:
            matching.setdefault(in_right(states), []).append(states)
        matches = {states: matching.get(in_left(states), []) for states in left.entries}
        self.budget.spend(products=_PRODUCTS_A_PAIR * sum(map(len, matches.values())))
        pairs: dict[Labels, list[tuple[Any, Any]]] = {}
        for states, others in matches.items():
            for other in others:
                pair = left.entries[states], right.entries[other]
                pairs.setdefault(in_result(states + other), []).append(pair)
        return Factor(scope, {s: self.add_products(one) for s, one in pairs.items()})


class _SeriesProduct(NamedTuple):
    """Tables of series, and the route to their product."""

    tables: list[Factor]
    route: Route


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
        self._network, self._values, self._order = network, values, order
        self._evidence, self._likelihoods = evidence, likelihoods
        self._observed = [*evidence, *likelihoods]
        self._tables: dict[str, Factor] = {}
        self._budget = SeriesBudget()
        for name, weights in likelihoods.items():
            if min(weights.values()) < 0:
                raise InputError(f"a likelihood of {name} is negative")
        if self._observed:
            part = self._part(self._observed)
            self._divisor(self._product(part, part.variables, kept=()))

    def marginal(self, target: str) -> dict[str, Formula]:
        states = self._network.variables[target].states
        if target in self._evidence or len(states) == 1:
            certain = self._evidence.get(target, states[0])
            return {state: Formula.of(int(state == certain)) for state in states}
        part = self._part([target, *self._observed])
        check_decisions(part, [target], self._evidence, self._likelihoods)
        relevant = Dependence(part).tables([target], self._evidence, self._likelihoods)
        product = self._product(part, relevant, kept=(target,))
        divisor = self._divisor(product)
        order = self._order + divisor.total()
        weights, total = self._weights(product, order)
        bottom = _divided(total.leading(order), divisor)
        tops = {state: weight.leading(order) for (state,), weight in weights.items()}
        return {s: _divided(tops.get(s, {}), divisor) / bottom for s in states}

    def _part(self, names: list[str]) -> Network:
        return self._network.ancestral(names).unfolded(names)

    def _product(
        self, part: Network, names: Iterable[str], kept: Labels
    ) -> _SeriesProduct:
        tables = []
        for name in names:
            # The tables of gates differ from part to part.
            if name in part.origins or name not in self._tables:
                self._tables[name] = self._table(part, part.variables[name])
            tables.append(self._tables[name])
        sizes = {name: len(one.states) for name, one in part.variables.items()}
        scopes = [table.scope for table in tables]
        return _SeriesProduct(tables, Route.planned(scopes, sizes, kept, _RUNS))

    def _weights(
        self, product: _SeriesProduct, order: int
    ) -> tuple[dict[Labels, Series], Series]:
        """The probability of each state with the evidence, and their sum."""
        while True:
            add = functools.partial(sum_of_products, order=order, budget=self._budget)
            weights = self._run(product, lambda entry: entry, add)
            total = add((weight, _ONE) for weight in weights.values())
            if total.lowest == math.inf:
                raise InputError(_IMPOSSIBLE)
            results = [*weights.values(), total]
            if all(one.by_degree or one.known == math.inf for one in results):
                return weights, total
            # The lowest terms cancelled, and the next ones were dropped.
            order = 2 * order + 1

    def _divisor(self, product: _SeriesProduct) -> Counter[str]:
        """A monomial that divides every entry of the product."""
        divisors = self._run(
            product,
            Series.factor,
            lambda pairs: _common(left + right for left, right in pairs),
        )
        if not divisors:
            raise InputError(_IMPOSSIBLE)
        return _common(divisors.values())

    def _run(
        self,
        product: _SeriesProduct,
        convert: Callable[[Series], Any],
        add_products: Callable[[list[tuple[Any, Any]]], Any],
    ) -> dict[Labels, Any]:
        tables = [
            Factor(scope, {states: convert(one) for states, one in entries.items()})
            for scope, entries in product.tables
        ]
        algebra = _Sparse(add_products, self._budget)
        one = Factor((), {(): convert(_ONE)})
        return dict(
            product.route.forward(tables, algebra, one, wanted=()).total.entries
        )

    def _table(self, part: Network, variable: Variable) -> Factor:
        """Over the variables that can still vary, and scaled to whole numbers."""
        family = (*variable.parents, variable.name)
        free: tuple[Any, ...] = tuple(
            name
            for name in table_variables(part, variable.name)
            if name not in self._evidence
        )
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
        return Factor(free, whole)

    def _terms(self, entry: Fraction | Formula) -> dict[tuple[str, ...], Fraction]:
        if isinstance(entry, Fraction):
            return {(): entry} if entry else {}
        known = substituted(entry, self._values)
        if not known.parameters and known.exact() < 0:
            # The rule for entries either refuses it, or puts it down to rounding.
            computation = Computation(
                entry_tree(entry), f"the entry {readable_text(entry)}"
            )
            known = Formula.of(computation.wide_probability(self._values))
        return {
            tuple(Counter(dict(powers)).elements()): size
            for powers, size in known.terms().items()
        }


def _picker(wanted: Sequence[Any], among: Sequence[Any]) -> Callable[[Labels], Labels]:
    positions = [among.index(name) for name in wanted]
    return lambda states: tuple(states[position] for position in positions)


def _common(monomials: Iterable[Counter[str]]) -> Counter[str]:
    return functools.reduce(operator.and_, monomials)


def _divided(terms: SeriesTerms, divisor: Counter[str]) -> Formula:
    return Formula.from_terms(
        {
            tuple(sorted((Counter(monomial) - divisor).items())): size
            for monomial, size in terms.items()
        }
    )

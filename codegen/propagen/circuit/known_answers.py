"""Cases for a function's self-test, answered with far more digits than a float has."""

import decimal
import graphlib
import random
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from propagen.circuit.circuit import FAINT
from propagen.circuit.decisions import NeededDecision
from propagen.circuit.question import CircuitArray, CircuitQuestion, Observation
from propagen.errors import InputError
from propagen.expressions.entries import Row
from propagen.network.computing import computation_of
from propagen.network.model import Network
from propagen.network.parts import map_rows, probabilities
from propagen.runtime import Formula

# Nothing is subtracted, so that the answers keep nearly all these digits.
_DIGITS = decimal.Context(50, Emin=decimal.MIN_EMIN)
_MAX_PRODUCTS = 10_000_000
# Up to this many observables each get a case of their own. More share them.
_MOST_GROUPS = 8
_MOST_WORLDS = 20
_MOST_POINTS = 20

DecimalTables = dict[CircuitArray, NDArray[Any]]


class KnownAnswer(NamedTuple):
    evidence: dict[str, str]
    # Of each state of each target, in order.
    probabilities: list[float]
    log_probability: float


class KnownAnswers(NamedTuple):
    # The values of the parameters that have no default.
    point: dict[str, float]
    cases: list[KnownAnswer]


def known_answers(
    question: CircuitQuestion, decisions: Sequence[NeededDecision]
) -> KnownAnswers:
    """For no findings, for each observable, and for all of them at once."""
    if question.products() > _MAX_PRODUCTS:
        raise InputError(
            f"this question is too large for a self-test: it has {question.products():,}"
            f" products in a call, and the limit is {_MAX_PRODUCTS:,}"
        )
    plan = question.plan
    choices = [name for name in plan.network.decisions if name in plan.observables]
    count = min(len(plan.observables), _MOST_GROUPS)
    groups = [
        (),
        *(plan.observables[at::count] for at in range(count)),
        plan.observables,
    ]
    with decimal.localcontext(_DIGITS):
        point, tables = _usable_point(question)
        worlds = _worlds(question, tables)
        cases: list[KnownAnswer] = []
        for group in dict.fromkeys(groups):
            offers = (
                {name: world[name] for name in sorted({*group, *chosen})}
                for world in worlds
                for chosen in ([], choices)
            )
            allowed = (e for e in offers if not any(d.refuses(e) for d in decisions))
            answers = (_answer(question, tables, evidence) for evidence in allowed)
            case = next(filter(None, answers), None)
            if case and case not in cases:
                cases.append(case)
    if not cases:
        raise InputError("the self-test found no case that the function answers")
    return KnownAnswers(point, cases)


def _usable_point(question: CircuitQuestion) -> tuple[dict[str, float], DecimalTables]:
    """Parameters without defaults move down their ranges, until no entry is negative."""
    network = question.plan.network
    underlying = {n: p for n, p in network.parameters.items() if not p.definition}
    for halvings in range(1, _MOST_POINTS):
        point = {
            name: float(p.low) + (float(p.high) - float(p.low)) * 0.7 / 2**halvings
            for name, p in underlying.items()
            if p.value is None
        }
        values = {n: point.get(n, p.value) for n, p in underlying.items()}
        exact = {name: Fraction(str(value)) for name, value in values.items()}
        tables = question.tables.values()
        try:
            return point, {table: _entries(table, network, exact) for table in tables}
        except InputError:
            continue
    raise InputError("the self-test needs a default value for each parameter")


def _entries(
    table: CircuitArray, network: Network, point: Mapping[str, Fraction]
) -> NDArray[Any]:
    def number(entry: Fraction | Formula) -> Decimal:
        if isinstance(entry, Formula):
            return computation_of(entry, network.parameters).wide_probability(point)
        return Decimal(entry.numerator) / entry.denominator

    def numbers(row: Row) -> list[Decimal]:
        return list(map(number, probabilities(row)))

    if table.outcomes is not None:
        return table.outcomes
    assert table.variable
    return np.array(map_rows(numbers, table.variable.rows), object).reshape(table.shape)


def _worlds(question: CircuitQuestion, tables: DecimalTables) -> list[dict[str, str]]:
    """States for all the variables. The first is rare, and so nearest to underflow."""
    variables, given = question.plan.network.variables, question.plan.given
    parents = {name: variable.parents for name, variable in variables.items()}
    order = list(graphlib.TopologicalSorter(parents).static_order())
    # Only random() is guaranteed to give the same sequence in every Python.
    chance = random.Random(0).random
    worlds = []
    for number in range(_MOST_WORLDS):
        positions = dict.fromkeys(order, 0)
        for name in filter(question.tables.__contains__, order):
            table = question.tables[name]
            row = tables[table][tuple(positions[axis] for axis in table.axes[:-1])]
            if table.outcomes is not None:
                positions[name] = int(row)
                continue
            possible = sorted(np.flatnonzero(row).tolist(), key=row.__getitem__)
            positions[name] = possible[int(chance() * len(possible)) if number else 0]
            if name in given:
                positions[name] = variables[name].states.index(given[name])
        worlds.append({n: variables[n].states[at] for n, at in positions.items()})
    return worlds


def _answer(
    question: CircuitQuestion, tables: DecimalTables, evidence: dict[str, str]
) -> KnownAnswer | None:
    """None if the evidence is impossible, or if JavaScript and C would refuse it."""
    plan = question.plan
    shares, total = _solved(question, tables, evidence)
    if not total or (
        float(total) < FAINT and any(map(_has_lost_entry, tables.values()))
    ):
        return None
    chosen = {n: evidence[n] for n in plan.network.decisions if n in evidence}
    if chosen or plan.given:
        total /= _solved(question, tables, chosen)[1]
    floats = [float(share) for name in plan.targets for share in shares[name]]
    return KnownAnswer(evidence, floats, float(total.ln()))


def _has_lost_entry(entries: NDArray[Any]) -> bool:
    return any(0 < entry < Decimal("1e-300") for entry in entries.flat)


def _solved(
    question: CircuitQuestion, tables: DecimalTables, evidence: Mapping[str, str]
) -> tuple[dict[str, NDArray[Any]], Decimal]:
    """Each target's probabilities, and the total weight of the evidence."""
    values = dict(tables)
    for step in question.operations:
        if isinstance(step, Observation):
            states = question.plan.network.variables[step.observable].states
            state = evidence.get(step.observable)
            seen = np.array([Decimal(state in (None, one)) for one in states])
            values[step.result] = (
                np.dot(values[step.table], seen) if step.table else seen
            )
        else:
            values[step.result] = step.applied([values[one] for one in step.factors])
    shares, total = {}, Decimal(1)
    for answer in question.answers:
        weights = np.ravel(values[answer.weights])
        part = Decimal(sum(weights.tolist()))
        if answer.first_of_part:
            total *= part
        if answer.target and part:
            shares[answer.target] = weights.astype(object) / part
    return shares, total

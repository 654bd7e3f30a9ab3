"""What a self-test holds: known answers, a checksum of the tables, and a fingerprint."""

import hashlib
import struct
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from propagen.backends.functions.tables import PrintedTable
from propagen.circuit.decisions import NeededDecision
from propagen.circuit.known_answers import KnownAnswer, known_answers
from propagen.circuit.question import CircuitQuestion
from propagen.expressions.computation import Computation
from propagen.expressions.entries import expanded_text, to_entry
from propagen.expressions.text import expression_text
from propagen.expressions.tree import (
    Call,
    Constant,
    Expression,
    Operation,
    call,
    rebuilt,
    substituted,
)
from propagen.network.parts import probabilities
from propagen.planner.plan import Plan

# Of an entry with parameters, rounding may change this many bits.
_NOISY_BITS = 20


class SummedTable(NamedTuple):
    table: PrintedTable
    # The arguments at which one with parameters is made.
    probes: list[Decimal]

    @property
    def noisy_bits(self) -> int:
        return _NOISY_BITS if self.probes else 0


class SelfTest(NamedTuple):
    fingerprint: str
    tables: list[SummedTable]
    checksum: int
    point: dict[str, float]
    cases: list[KnownAnswer]


def self_test(
    question: CircuitQuestion,
    tables: Iterable[PrintedTable],
    decisions: Sequence[NeededDecision],
) -> SelfTest:
    summed = []
    for table in tables:
        places = range(len(table.arguments))
        summed.append(SummedTable(table, [Decimal(71 + at) / 1000 for at in places]))
    known = known_answers(question, decisions)
    return SelfTest(_fingerprint(question.plan), summed, _checksum(summed), *known)


def number_in_floats(entry: Expression) -> float | None:
    """What an entry that is a number, or a quotient of two, comes to in a function."""
    match entry:
        case Constant(value):
            return float(value)
        case Call("divide", (Constant(top), Constant(bottom))):
            return float(top) / float(bottom)
    return None


def _checksum(tables: Iterable[SummedTable]) -> int:
    """As each language's `checksum` computes it."""
    checksum = 0
    for summed in tables:
        point = dict(zip(summed.table.arguments, map(Constant, summed.probes)))
        for row in summed.table.rows:
            for entry in row.entries:
                value = number_in_floats(entry)
                if value is None:
                    tree = rebuilt(substituted(entry, point), _without_margin)
                    value = Computation(tree).value({})
                bits = int.from_bytes(struct.pack(">d", value + 0.0), "big")
                bits = (2 * bits + (1 << summed.noisy_bits)) >> summed.noisy_bits + 1
                checksum = (checksum ^ bits) * 0x100000001B3 % 2**64
                checksum ^= checksum >> 32
    return checksum


def _without_margin(operation: Operation, operands: list[Expression]) -> Expression:
    return operands[0] if operation == "or_zero" else call(operation, *operands)


def _fingerprint(plan: Plan) -> str:
    """It is the same for any language, any options, and any spelling of the entries."""
    facts: list[object] = [sorted(plan.given.items())]
    for name, variable in plan.source.variables.items():
        gate = plan.source.gates.get(name)
        facts += [name, variable.states, variable.parents, variable.intervals]
        facts += [variable.is_decision, gate and gate.rule]
        for labels, row in variable.labelled_rows():
            entries = [expanded_text(to_entry(e)) for e in probabilities(row)]
            facts += [tuple(labels), entries]
    for name, parameter in plan.source.parameters.items():
        if parameter.formula:
            facts += [name, expression_text(parameter.formula)]
        elif parameter.value is not None:
            facts += [name, parameter.value.as_integer_ratio()]
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]

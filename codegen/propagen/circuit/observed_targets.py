"""Skipping the work that serves only a target's answer, when the target is observed."""

from collections import Counter
from typing import NamedTuple

from propagen.circuit.question import (
    CircuitArray,
    CircuitQuestion,
    Contraction,
    Instruction,
    Observation,
)


class Shortcuts(NamedTuple):
    operations: list[Instruction]
    # By the result of a contraction: the target whose finding makes it needless.
    needless_with: dict[CircuitArray, str]


def shortcuts(question: CircuitQuestion) -> Shortcuts:
    """Such an answer starts as the finding, and is replaced if there is none."""
    made_by = {operation.result: operation for operation in question.operations}
    readers = Counter(answer.weights for answer in question.answers)
    for operation in question.operations:
        if isinstance(operation, Contraction):
            readers.update(operation.factors)

    def own(array: CircuitArray) -> Contraction | None:
        step = made_by.get(array)
        is_own = readers[array] == 1 and not array.constant
        return step if is_own and isinstance(step, Contraction) else None

    replaced: dict[CircuitArray, list[Instruction]] = {}
    needless_with = {}
    for target, weights, first_of_part, _ in question.answers:
        last = own(weights)
        # The first answer's sum tells whether the evidence is possible.
        if first_of_part or not target or not last or len(last.factors) < 2:
            continue
        unweighted, finding = own(last.factors[0]), last.factors[1]
        if (
            not unweighted
            or unweighted.level()
            or unweighted.result.axes != weights.axes
        ):
            continue
        if made_by.get(finding) != Observation(finding, target):
            continue
        step = unweighted._replace(result=weights)
        replaced[weights] = [Observation(weights, target), step]
        replaced[unweighted.result] = []
        if readers[finding] == 1:
            replaced[finding] = []
        pending = [step]
        for step in pending:
            needless_with[step.result] = target
            pending += filter(None, map(own, step.factors))
    operations = [
        new for old in question.operations for new in replaced.get(old.result, [old])
    ]
    return Shortcuts(operations, needless_with)

"""Everything that a printer needs, and the choices that lead to it."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from propagen.circuit.decisions import NeededDecision, decisions_for_targets
from propagen.circuit.loops import Loops
from propagen.circuit.magnitudes import Magnitude, magnitudes
from propagen.circuit.narrowing import narrow
from propagen.circuit.question import (
    CircuitArray,
    CircuitQuestion,
    Contraction,
    Instruction,
)
from propagen.circuit.scalars import Scalars
from propagen.circuit.statements import (
    ArrayEntry,
    CodeBlock,
    Let,
    Likelihood,
    StateList,
    Sum,
)
from propagen.errors import InputError
from propagen.identifiers import UniqueNames
from propagen.planner.plan import Plan

# A call whose total is below this runs again, on numbers that cannot underflow.
FAINT = 1e-150
# A sum this large has lost no digit to terms that underflowed, even if they became 0.
SAFE = 1e-280

_MAX_TABLE_ENTRIES = 1_000_000
_MAX_WORK_ENTRIES = 20_000_000
_MAX_OPERATIONS = 20_000
# Compilers recurse over a sum's terms.
_MAX_TERMS = 256
# Combinations of the observables' states.
_MOST_CASES = 64
# In products.
_MAX_WRITTEN_OUT = 20_000
_MAX_VISITED = 1_000_000
# A person can read this many products and values. Beyond that, writing them out is
# still no longer than the loops of steps that have this many each, as gates do.
_MOST_READABLE = 400
_AS_LONG_AS_LOOPS = 10


class Language(NamedTuple):
    """What a language's compiler copes with, in products for one call."""

    name: str
    most_written_out: int
    most: int
    # Whether reading a name is quicker than reading a table.
    names_entries: bool = False
    # How many of a loop's innermost products to write out, if the compiler does not.
    unrolled: int = 0
    # Whether loops that no argument reaches run only once, as the file is loaded.
    runs_at_load: bool = True
    # Whether the rerun takes the results of those as they are.
    rerun_shares_constants: bool = False


class Circuit(NamedTuple):
    question: CircuitQuestion
    blocks: list[CodeBlock]
    # The arrays that the blocks store into. There are none if all is written out.
    arrays: list[CircuitArray]
    # The list that they select states into, if any.
    possible: StateList | None
    # Each state's weight, for each of the question's answers.
    weights: list[list[Sum]]
    # Holds the tables that the code reads. Of others, at most the zeros and ones matter.
    read: set[CircuitArray]
    # Whether a call needs the check for a faint total, and the rerun.
    guard: bool
    # What every number that is not 0 is at least, but for the parameters' values.
    floor: float
    decisions: list[NeededDecision]
    # It is in loops only because it would be too long to read.
    gains_from_unrolling: bool

    def multiplications(self) -> int:
        """At most, in one call."""
        if self.arrays:
            return self.question.products(constant_too=False)
        return sum(
            max(len(term) - 1, 0)
            for block in self.blocks
            for let in block.statements
            if isinstance(let, Let) and not block.constant
            for term in let.value
        )


def make_circuit(
    plan: Plan, language: Language, names: UniqueNames, unroll: bool | None = None
) -> Circuit:
    """`names` holds the words that the printer keeps for itself."""
    may_be_late = language.runs_at_load if unroll is None else unroll
    late = may_be_late and _late_is_much_cheaper(plan)
    constants = not (
        language.rerun_shares_constants and _constants_underflow(plan, late, language)
    )
    question = narrow(plan, names, late and constants, constants)
    _check_size(question, language)
    known = magnitudes(question)
    guard = _needs_guard(question, known)

    could_write_out = _can_be_written_out(question, known, language)
    write_out = unroll
    if unroll is None:
        write_out = could_write_out and _is_readable(question, known, language)
    read = question.read()
    if could_write_out and write_out:
        scalars = Scalars(question, names, language.names_entries)
        blocks, arrays, possible = scalars.blocks(), [], None
        weights = [scalars.weights(answer.weights) for answer in question.answers]
        if not guard:
            read = _tables_in(blocks, weights)
    else:
        loops = Loops(question, known, names, language.unrolled if unroll else 0)
        blocks, possible = loops.blocks(), loops.possible
        arrays = list(dict.fromkeys(block.result for block in blocks))
        weights = [_elements(answer.weights) for answer in question.answers]
    return Circuit(
        question,
        blocks,
        arrays,
        possible,
        weights,
        read,
        guard,
        min((magnitude.floor for magnitude in known.values()), default=1),
        decisions_for_targets(plan),
        gains_from_unrolling=unroll is None and could_write_out and not write_out,
    )


def _late_is_much_cheaper(plan: Plan) -> bool:
    """Entering the findings last makes for quicker calls, in a longer file."""
    variables = plan.network.variables
    cases = math.prod(len(variables[name].states) for name in plan.observables)
    if cases > _MOST_CASES or any(v.parameters for v in variables.values()):
        return False
    early, late = (narrow(plan, UniqueNames(), late) for late in (False, True))
    saves = 4 * late.products(constant_too=False) <= early.products(constant_too=False)
    return saves and late.products() <= _MAX_WRITTEN_OUT // 2


def _constants_underflow(plan: Plan, late: bool, language: Language) -> bool:
    """Whether the tables' numbers can multiply to 0 before any finding enters."""
    question = narrow(plan, UniqueNames(), late)
    _check_size(question, language)
    before_findings = set(question.tables.values())
    steps: list[Instruction] = []
    for step in question.operations:
        if isinstance(step, Contraction) and before_findings.issuperset(step.factors):
            before_findings.add(step.result)
            steps.append(step)
    known = magnitudes(question._replace(operations=steps))
    return any(magnitude.floor < SAFE for magnitude in known.values())


def _needs_guard(
    question: CircuitQuestion, known: Mapping[CircuitArray, Magnitude]
) -> bool:
    """False only if nothing can underflow, or if no total but 0 can be faint."""
    is_numeric = not any(v.parameters for v in question.plan.network.variables.values())
    if is_numeric and all(magnitude.floor >= SAFE for magnitude in known.values()):
        return False
    for answer in question.answers:
        if answer.first_of_part and not answer.barren:
            magnitude = known[answer.weights]
            least = max(magnitude.least.sum(), magnitude.floor if is_numeric else 0)
            if least < FAINT:
                return True
    return False


def _can_be_written_out(
    question: CircuitQuestion,
    known: Mapping[CircuitArray, Magnitude],
    language: Language,
) -> bool:
    # Zeros cost nothing once they are written out.
    products = sum(magnitude.products for magnitude in known.values())
    each_call = sum(known[array].products for array in known if not array.constant)
    if products > _MAX_WRITTEN_OUT or each_call > language.most_written_out:
        return False
    return question.products() <= _MAX_VISITED and all(
        step.products() <= _MAX_TERMS * step.result.size and not step.level()
        for step in question.operations
        if isinstance(step, Contraction)
    )


def _is_readable(
    question: CircuitQuestion,
    known: Mapping[CircuitArray, Magnitude],
    language: Language,
) -> bool:
    steps, tables = question.operations, question.tables.values()
    named = [step.result for step in steps]
    named += [
        table for table in tables if language.names_entries and not table.is_logic
    ]
    length = sum(known[array].products + known[array].possible.sum() for array in named)
    return bool(length <= max(_MOST_READABLE, _AS_LONG_AS_LOOPS * len(steps)))


def _tables_in(blocks: list[CodeBlock], weights: list[list[Sum]]) -> set[CircuitArray]:
    sums = [cell for cells in weights for cell in cells]
    for block in blocks:
        sums += [let.value for let in block.statements if isinstance(let, Let)]
    tables = set()
    for factor in (factor for value in sums for term in value for factor in term):
        if isinstance(factor, ArrayEntry):
            tables.add(factor.array)
        elif isinstance(factor, Likelihood) and factor.finding.table:
            tables.add(factor.finding.table)
    return tables


def _elements(array: CircuitArray) -> list[Sum]:
    places = (dict.fromkeys(array.axes, state) for state in range(array.size))
    return [((ArrayEntry(array, at),),) for at in places]


def _check_size(question: CircuitQuestion, language: Language) -> None:
    entries = sum(
        table.size for table in question.tables.values() if not table.is_logic
    )
    work = sum(operation.result.size for operation in question.operations)
    for count, limit, what in (
        (entries, _MAX_TABLE_ENTRIES, "entries in its tables"),
        (question.products(), language.most, "products in a call"),
        (work, _MAX_WORK_ENTRIES, "entries in its messages"),
        (len(question.operations), _MAX_OPERATIONS, "steps"),
    ):
        if count > limit:
            raise InputError(
                f"this question is too large for a {language.name} function: it has "
                f"{count:,} {what}, and the limit is {limit:,}. Ask about fewer targets and "
                "observables, or use a Python module with the numpy back end."
            )

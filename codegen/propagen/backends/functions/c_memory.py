"""The memory that a function in C needs. Code and stack are bounds for GCC on x86-64."""

import re
from collections.abc import Iterable

from propagen.backends.functions.c_loads import Load
from propagen.backends.functions.c_statements import CStatements
from propagen.backends.functions.self_test import SelfTest
from propagen.circuit.question import CircuitArray

# Of a name or a number in the source, with the operation that takes it.
_BYTES_OF_A_WORD = 8
_WORD = re.compile(r"\w[\w.]*(?:->[\w.]+)?")
_COMMENT = re.compile(r"//.*")


def memory(
    printer: CStatements,
    wide: list[CircuitArray],
    code: list[str],
    test: SelfTest | None,
) -> dict[str, str]:
    circuit, tables = printer.circuit, printer.tables.values()
    answers = sum(printer.fields[name].size for name in printer.plan.targets)
    answers += printer.has_probability
    work = sum(array.size for array in [*circuit.arrays, *printer.makers])
    work += 2 * sum(array.size for array in wide)
    work += circuit.possible.most // 2 + 1 if circuit.possible else 0
    constants = 8 * sum(table.array.size for table in tables)
    constants += sum(2 * (one.size // one.shape[-1]) for one, _ in printer.levels())

    values = sum(table.size for table in printer.makers) + len(printer.values)
    if not circuit.arrays:
        values += sum(len(block.statements) for block in circuit.blocks)
        values += sum(map(len, circuit.weights))
    stack = 256 + 8 * values + 512 * printer.cancels
    stack += max(_kernel_frame(printer.loads.values()), 1536 * circuit.guard)

    flash = _code_bytes(code, printer.loads.values())
    flash += 32 * sum(table.size for table in printer.makers)
    flash += _code_bytes(map(printer.entry, printer.formulas), [])
    if test:
        case = 8 * answers + 4 * len(printer.plan.observables) + 8
        flash += 512 + 64 * (len(tables) + answers) + case * len(test.cases)
        stack += 256 + 8 * len(printer.defaults)
    return {
        "tables": f"{constants:,}",
        "answer": f"{8 * (answers + work):,}",
        "stack": f"{stack:,}",
        "code": f"{flash:,}",
    }


def _code_bytes(texts: Iterable[str], loads: Iterable[Load]) -> int:
    words = sum(len(_WORD.findall(_COMMENT.sub("", text))) for text in texts)
    return _BYTES_OF_A_WORD * words + 12 * sum(one.operands for one in loads)


def _kernel_frame(loads: Iterable[Load]) -> int:
    """The largest frame of a step's function. It may spill most operands."""
    return max((64 + 6 * one.operands + 48 * one.depth for one in loads), default=0)

"""The support code and the imports of a function in Python."""

import re
from collections.abc import Sequence

from propagen.backends.functions.python_statements import PythonStatements
from propagen.backends.python.imports import import_lines
from propagen.backends.python.pasting import LAYERS, Pasting
from propagen.backends.python.support_code import Import, SupportName
from propagen.circuit.circuit import SAFE
from propagen.expressions.computation import is_polynomial
from propagen.expressions.tree import Expression

_LIBRARY = re.compile(r"\b(decimal|itertools|math|numbers|struct|sys)\.\w")
# What `_precisely` calls of a calculation.
_METHODS = ("precise", "probability", "value", "wide_probability")


def calculation_for(expression: Expression) -> SupportName:
    """The class with which modules compute it."""
    if is_polynomial(expression):
        return SupportName("expressions/calculation", "_Calculation")
    return SupportName("expressions/derived", "_RealCalculation")


def symbols_may_underflow(printer: PythonStatements) -> bool:
    circuit = printer.circuit
    return circuit.guard and bool(printer.used_parameters) and circuit.floor < SAFE


def imports_and_support(printer: PythonStatements) -> tuple[str, list[str]]:
    own = _own_support(printer)
    imports = _imports(printer, own)
    cancelling = [one.expression for one in printer.derived.values() if one.cancels]
    if not cancelling:
        _, _, lines = import_lines(imports).partition("\n\n")  # No future import.
        return lines, own
    shared = Pasting(sorted(set(map(calculation_for, cancelling))), _METHODS)
    bodies = [section.body for section in shared.sections()]
    return import_lines([*imports, *shared.taken_by(LAYERS)]), [*bodies, *own]


def _own_support(printer: PythonStatements) -> list[str]:
    guard, any_of = printer.circuit.guard, printer.uses("any_of")
    derived = printer.derived.values()
    return printer.support(
        {
            "states": printer.plan.observables or (guard and printer.has_self_test),
            "readings": printer.intervals,
            "loops": printer.circuit.arrays,
            "lowest": printer.varying or guard,
            "parameters": printer.varying,
            "zero": printer.uses("or_zero"),
            "derived": printer.calls_library or any_of,
            "power": any_of or (printer.calls_library and printer.uses("power")),
            "any_of": any_of,
            "precise": printer.cancels,
            "defaults": any(one.at_defaults is not None for one in derived),
            "wide": guard,
            "symbols": symbols_may_underflow(printer),
            "logarithm": printer.has_probability,
            "quotient": printer.has_probability and printer.is_conditional,
            "self_test": printer.has_self_test,
        }
    )


def _imports(printer: PythonStatements, support: Sequence[str]) -> list[Import]:
    text = "\n".join(support)
    imports = [Import(f"import {library}") for library in _LIBRARY.findall(text)]
    imports.append(Import("typing", "NoReturn"))
    if printer.lookups or printer.defaults or "Any" in text:
        imports.append(Import("typing", "Any"))
    if printer.plan.observables:
        imports.append(Import("typing", "Literal"))
    if printer.circuit.arrays:
        imports.append(Import("collections.abc", "Iterator"))
    return imports

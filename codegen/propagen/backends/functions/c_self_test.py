"""The parts of a self-test in C."""

import itertools
from collections.abc import Iterable

from propagen.backends.functions.c_statements import CStatements
from propagen.backends.functions.self_test import SelfTest


def self_test_parts(
    printer: CStatements, test: SelfTest, work: str
) -> dict[str, object]:
    cases = []
    for evidence, probabilities, logarithm in test.cases:
        codes = [
            (None, *printer.states[name]).index(evidence.get(name))
            for name in printer.plan.observables
        ]
        known = (
            [*probabilities, logarithm] if printer.has_probability else probabilities
        )
        cases.append(f"{_braced(codes or [0])}, {_braced(known)}")
    steps = [
        f"parameters.{printer.parameter_fields[name]} = {value};"
        for name, value in test.point.items()
    ]
    for one in test.tables:
        array = one.table.array
        rows = printer.constants.get(array, f"answer.{work}.{array.name}")
        if not array.constant:
            probes = ", ".join(map(printer.number, one.probes))
            steps.append(f"{printer.makers[array]}({rows}, {probes});")
        size = f"{array.size}, {one.noisy_bits}"
        steps.append(f"{printer.prefix}checksum(&table_sum, {rows}, {size});")
    targets = [printer.fields[name] for name in printer.plan.targets]
    starts = itertools.accumulate((field.size for field in targets), initial=0)
    return {
        "cases": cases,
        "known_width": len(known),
        "compared": list(zip(targets, starts)),
        "test_steps": steps,
    }


def _braced(numbers: Iterable[float]) -> str:
    return "{" + ", ".join(map(str, numbers)) + "}"

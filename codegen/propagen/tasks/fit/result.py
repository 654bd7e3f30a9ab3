"""What a fit found, and the network that it describes."""

import dataclasses
import math
from typing import NamedTuple

from propagen.errors import InputError
from propagen.expressions.entries import Row, to_entry
from propagen.inference.values import defaults
from propagen.network.model import Network
from propagen.network.parts import Variable
from propagen.network.replacing import with_variables
from propagen.runtime import exact_number

# Enough for any number of cases, and few enough to leave out rounding errors.
_DIGITS = 12


class Fit(NamedTuple):
    # The estimated parameters. An error is None where it has no meaning.
    values: dict[str, float]
    standard_errors: dict[str, float | None]
    unidentified: list[str]
    at_bound: list[str]
    # The parameters that were not estimated, with their values.
    held: dict[str, float]
    # The rows of each fitted table, in the order of the variable's `rows`.
    tables: dict[str, list[list[float]]]
    # The rows that no case reaches, which keep their numbers.
    unreached: list[str]
    # None if the network's own numbers are incomplete, or rule out a case.
    log_likelihood_before: float | None
    log_likelihood: float
    cases: float
    iterations: int
    converged: bool


def fitted(network: Network, fit: Fit) -> Network:
    """With the fitted tables, and with the fit's values as its defaults."""
    for name, rows in fit.tables.items():
        variable = network.variables.get(name)
        if not variable or list(map(len, variable.rows)) != list(map(len, rows)):
            raise InputError(f"the fitted table of {name!r} is not of this network")
    old = {name: float(value) for name, value in defaults(network).items()}
    # A parameter that the cases say nothing about gets no default that it did not have.
    guessed = set(fit.unidentified).difference(old)
    values = fit.held | {n: v for n, v in fit.values.items() if n not in guessed}
    changed = {n: exact_number(v) for n, v in values.items() if v != old.get(n)}
    tables = [_with_rows(network.variables[n], rows) for n, rows in fit.tables.items()]
    return with_variables(network.with_values(changed), tables)


def numbers_of(row: Row) -> list[float]:
    """The probabilities that a row without parameters stands for."""
    numbers = list(map(float, row))
    total = math.fsum(numbers)
    return [number / total for number in numbers]


def _with_rows(variable: Variable, rows: list[list[float]]) -> Variable:
    return dataclasses.replace(variable, rows=tuple(map(_row, variable.rows, rows)))


def _row(old: Row, new: list[float]) -> Row:
    """A row that has not moved keeps its digits, so that no diff shows it."""
    pairs = zip(numbers_of(old), new)
    if all(math.isclose(a, b, rel_tol=10**-_DIGITS) for a, b in pairs):
        return old
    return tuple(to_entry(f"{number:.{_DIGITS}g}") for number in new)

"""Checks that a row is a distribution."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from propagen.errors import InputError
from propagen.expressions.arithmetic import minus, plus
from propagen.expressions.entries import (
    Entry,
    Row,
    readable_text,
    to_entry,
    written_text,
)
from propagen.network.computing import (
    computation_of,
    hidden_constant,
    value_at_defaults,
)
from propagen.network.parts import Parameter, is_list
from propagen.runtime import Formula

TOLERANCE = Decimal("0.01")
# Files written with six digits, or in single precision, miss 1 by less than this.
ROUNDING = Decimal("0.00001")
# The share of an entry that closing a gap may change: of a term, and at the defaults.
_TERM_SHARE, _DEFAULT_SHARE = Fraction(1, 25), Fraction(1, 10)
# Of rows that were checked. A wide table may never repeat one.
_MOST_REMEMBERED = 50_000
_NORMALIZE = "--normalize (normalize=True, or that key in the project file)"


class RowChecker:
    """Turns rows into entries, doing the work once for rows of the same text."""

    def __init__(self, parameters: Mapping[str, Parameter], normalize: bool) -> None:
        self._parameters = parameters
        self._ranges = {name: p.range for name, p in parameters.items()}
        self._normalize = normalize
        self._seen: dict[tuple[str, ...], tuple[Row, bool]] = {}
        # The given row is kept, so that no other object can take its id.
        self._by_id: dict[int, tuple[object, tuple[Row, bool]]] = {}

    def check_row(self, values: Any, width: int) -> tuple[Row, bool]:
        """The row, and whether it missed a sum of 1 by more than rounding."""
        if not is_list(values):
            raise InputError(f"a row is a list of entries, not {values!r}")
        if len(values) != width:
            raise InputError(f"{len(values)} entries for {width} states")
        key = tuple(values)
        if set(map(type, key)) != {str}:
            return self._check_object(values)
        known = self._seen.get(key)
        if known is None:
            if len(self._seen) > _MOST_REMEMBERED:
                self._seen.clear()
            known = self._seen[key] = self._check(key)
        return known

    def _check_object(self, values: Sequence[Any]) -> tuple[Row, bool]:
        if id(values) not in self._by_id:
            if len(self._by_id) > _MOST_REMEMBERED:
                self._by_id.clear()
            self._by_id[id(values)] = values, self._check(tuple(values))
        return self._by_id[id(values)][1]

    def _check(self, values: tuple[Any, ...]) -> tuple[Row, bool]:
        row: tuple[Any, ...] = tuple(map(to_entry, values))
        kinds = set(map(type, row))
        if any(issubclass(kind, Formula) for kind in kinds):
            return self._check_parametric(row)
        if min(row) < 0:
            raise InputError(f"the entry {readable_text(min(row))} is negative")
        total: Any = sum(map(Fraction, row)) if Fraction in kinds else sum(row)
        gap = abs(total - 1)
        if not total:
            raise InputError("every entry is 0")
        if gap > TOLERANCE and not self._normalize:
            raise InputError(
                f"the entries sum to {readable_text(to_entry(total))}, not 1"
                + (f"; if they are counts, use {_NORMALIZE}" if 2 * total > 3 else "")
            )
        return row, gap > ROUNDING and not self._normalize

    def _check_parametric(self, row: Row) -> tuple[Row, bool]:
        formulas = [Formula.of(entry) for entry in row]
        for name in sorted({name for entry in formulas for name in entry.parameters}):
            if name not in self._parameters:
                raise InputError(f"{name!r} is not a declared parameter or a number")
        excess = sum(formulas, Formula.of(-1))
        if hidden_constant(excess, self._parameters, {}) == 0:
            excess = Formula.of(0)
        gap = max(map(abs, enclosure(excess, self._ranges)))
        if gap > TOLERANCE:
            raise InputError(
                f"the entries sum to {readable_text(to_entry(excess + 1))}, "
                "but must sum to 1 for all values of the parameters"
            )
        if excess:
            taker = self._taker(formulas, excess, gap)
            formulas[taker] = Formula.of(_closed(row, taker, excess))
        row = tuple(map(to_entry, formulas))
        for formula in formulas:
            self.check_sign(formula)
        return row, gap > ROUNDING

    def _taker(self, row: Sequence[Formula], excess: Formula, gap: Fraction) -> int:
        """The place of the entry that closes the gap, and is hardly changed by it."""
        places = range(len(row))
        # The entry with the most terms is likely to be written as "the rest of the row".
        rest = max(
            (at for at in places if row[at].parameters),
            key=lambda at: (len(row[at].terms()), at),
        )
        by_size = sorted(places, key=lambda at: -sum(enclosure(row[at], self._ranges)))
        for at in (rest, *by_size):
            if self._hardly_changes(row[at], excess, gap):
                return at
        raise InputError(
            f"the entries sum to {readable_text(to_entry(excess + 1))}, and none is "
            "large enough to take up the gap; write one as 1 minus the others"
        )

    def _hardly_changes(self, entry: Formula, excess: Formula, gap: Fraction) -> bool:
        if gap > _TERM_SHARE * enclosure(entry, self._ranges)[1]:
            return False
        terms = entry.terms()
        for powers, change in excess.terms().items():
            if powers in terms:
                if abs(change) > _TERM_SHARE * abs(terms[powers]):
                    return False
            # A new term must be small beside the entry's constant.
            elif gap > _TERM_SHARE * terms.get((), 0):
                return False
        size, shift = (value_at_defaults(f, self._parameters) for f in (entry, excess))
        return size is None or shift is None or abs(shift) <= _DEFAULT_SHARE * size

    def check_sign(self, entry: Formula) -> None:
        """Refuse an entry that the ranges or the defaults make negative."""
        _check_range(entry, self._ranges)
        if (value_at_defaults(entry, self._parameters) or 0) >= 0:
            return
        computation = computation_of(entry, self._parameters)
        defaults = {n: Fraction(self._parameters[n].value) for n in computation.names}
        try:
            computation.wide_probability(defaults)
        except InputError:
            cause = f"the entry {computation.text} is negative at the default values"
            raise InputError(cause) from None


def _closed(row: Row, taker: int, excess: Formula) -> Entry:
    """The entry that makes the row sum to 1, in the shorter of its spellings."""
    plain = to_entry(Formula.of(row[taker]) - excess)
    amended = plus(row[taker], to_entry(-excess))
    if written_text(to_entry(-excess)).startswith("-"):
        amended = minus(row[taker], to_entry(excess))
    return min(plain, amended, key=lambda entry: len(written_text(entry)))


def _check_range(entry: Formula, ranges: Mapping[str, tuple[Any, Any]]) -> None:
    """Refuse ranges that leave an entry no value that is a probability."""
    if enclosure(entry, ranges)[1] >= 0:
        return
    cause = f"the entry {readable_text(to_entry(entry))} is negative"
    if entry.parameters:
        intervals = ", ".join(
            f"{name}={':'.join(map(readable_text, ranges[name]))}"
            for name in entry.parameters
        )
        cause += f" throughout the parameters' ranges ({intervals})"
    raise InputError(cause)


def enclosure(
    polynomial: Formula, ranges: Mapping[str, tuple[Any, Any]]
) -> tuple[Fraction, Fraction]:
    """An interval that holds the polynomial's values over the ranges."""
    low = high = Fraction(0)
    for powers, coefficient in polynomial.terms().items():
        ends = [coefficient]
        for name, exponent in powers:
            first, last = map(Fraction, ranges[name])
            points = [first, last] + ([Fraction(0)] if first < 0 < last else [])
            ends = [end * point**exponent for end in ends for point in points]
            ends = [min(ends), max(ends)]
        low, high = low + min(ends), high + max(ends)
    return low, high

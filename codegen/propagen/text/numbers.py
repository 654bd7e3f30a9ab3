"""Numbers as text, accurate near 0 and near 1."""

import math
from collections.abc import Iterable, Mapping
from decimal import Context, Decimal
from fractions import Fraction

PrintableNumber = float | Fraction | Decimal

DIGITS = 6
_FLOAT_DIGITS = 15
# A float this near 1 holds under six digits of its complement.
FEW_DIGITS_LEFT = 1e-10


def number_text(number: PrintableNumber, digits: int = DIGITS) -> str:
    """Significant digits, and just below 1 as many more as keep 1 - p accurate too."""
    gap = float(1 - number)
    if not 0 < gap < 0.1:
        return format(float(number), f".{digits}g")
    if gap < 10 ** -_FLOAT_DIGITS and not isinstance(number, float):
        return f"1 - {gap:.{digits}g}"
    nines = -math.floor(math.log10(gap)) - 1
    places = nines + digits - 1
    if isinstance(number, float):
        # Beyond that limit a float holds only rounding errors.
        return format(number, f".{min(places, _FLOAT_DIGITS)}g")
    return f"0.{round(Fraction(number) * 10**places)}".rstrip("0")


def counted(number: float, noun: str) -> str:
    return f"{number:,.15g} {noun}{'' if number == 1 else 's'}"


def accurate(probability: float, complement: float) -> PrintableNumber:
    """A float near 1 has lost the digits that its complement still holds."""
    return probability if probability < 0.9 else 1 - Fraction(complement)


def accurate_row(row: Mapping[str, float]) -> dict[str, PrintableNumber]:
    """One variable's probabilities. The others are the complement of the largest."""
    rest = sum(sorted(row.values())[:-1])
    return {state: accurate(probability, rest) for state, probability in row.items()}


def rounded_toward(end: float, digits: int, rounding: str) -> Decimal:
    """Rounded in one direction. Near 1, the digits that count are the complement's."""
    number = Decimal(repr(end))
    nines = max(-(1 - number).adjusted() - 1, 0) if end < 1 else 0
    return Context(digits + nines, rounding).create_decimal(number)


def distinct_texts(numbers: Iterable[PrintableNumber]) -> list[str]:
    """The numbers, with the fewest digits, from six up, that tell them apart."""
    values = list(numbers)
    different = len({float(value) for value in values})
    for digits in range(DIGITS, _FLOAT_DIGITS + 1):
        texts = [number_text(value, digits) for value in values]
        if len(set(texts)) >= different:
            return texts
    return [repr(float(value)).removesuffix(".0") for value in values]

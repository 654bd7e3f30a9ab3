"""Table entries: exact numbers, or polynomials in the parameters."""

import functools
import re
from decimal import MAX_PREC, Context, Decimal, InvalidOperation
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

from propagen.errors import InputError
from propagen.limits import MAX_NUMBER_DIGITS
from propagen.runtime import Formula, polynomial_text

# A Decimal keeps the file's own digits. A Fraction is a number with no finite decimal,
# and a Formula is a polynomial that is not constant.
Number = Decimal | Fraction
Entry = Number | Formula
Row = tuple[Entry, ...]

# Sums of decimals are exact under this context, whatever the caller's context is.
EXACT_SUMS = Context(prec=MAX_PREC)

_TOO_MANY_DIGITS = 10**MAX_NUMBER_DIGITS
_SMALL_DECIMAL = re.compile(r"(?<![\w.])0\.0{4,}[1-9]\d*")


def to_entry(value: Any) -> Entry:
    """A number, the text of a number or expression, or a SymPy expression, exactly."""
    if isinstance(value, str):
        return _from_text(value)
    if isinstance(value, Decimal):
        return _checked(value)
    if isinstance(value, Formula):
        return _from_formula(value)
    if isinstance(value, Rational):
        return _from_fraction(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, Real):
        # NumPy prints a single-precision number with its own shortest digits.
        return _checked(
            Decimal(str(value if hasattr(value, "dtype") else float(value)))
        )
    if hasattr(value, "free_symbols"):
        from propagen.expressions.expansion import from_sympy

        return _from_formula(from_sympy(value))
    raise InputError(f"{value!r} is neither a number nor an expression")


def to_number(value: Any, meaning: str) -> Number:
    entry = to_entry(value)
    if isinstance(entry, Formula):
        raise InputError(f"{meaning} must be a number, not {value!r}")
    return entry


def entry_text(entry: Entry) -> str:
    """The one spelling of an entry: `0.25`, `1/3` or `1 - 0.5*p - 1/3*p*q**2`."""
    if isinstance(entry, Formula):
        terms = sorted(
            entry.terms().items(),
            key=lambda term: (sum(exponent for _, exponent in term[0]), term[0]),
        )
        return polynomial_text(
            (powers, entry_text(_from_fraction(value))) for powers, value in terms
        )
    if isinstance(entry, Fraction):
        return str(entry)
    text = format(entry, "f")
    return text.rstrip("0").removesuffix(".") if "." in text else text


def readable_text(entry: Entry) -> str:
    """For a message: as exact as `entry_text`, with exponents for small numbers."""
    return with_exponents(entry_text(entry))


def with_exponents(expression: str) -> str:
    return _SMALL_DECIMAL.sub(lambda found: f"{Decimal(found[0]):e}", expression)


@functools.lru_cache(maxsize=1 << 16)
def _from_text(text: str) -> Entry:
    try:
        number = Decimal(text)
    except InvalidOperation:
        number = None
    # Decimal also reads `_1` and `inf`, which are names here.
    if number is not None and number.is_finite() and "_" not in text:
        return _checked(number)
    from propagen.expressions.expansion import parse_expression

    return _from_formula(parse_expression(text))


def _checked(number: Decimal) -> Decimal:
    if not number.is_finite():
        raise InputError(f"{number} is not a finite number")
    if not number:
        return Decimal(0)
    if max(abs(number.adjusted()), len(str(number))) > MAX_NUMBER_DIGITS:
        raise InputError(f"a number may have at most {MAX_NUMBER_DIGITS:,} digits")
    return number


def check_digits(number: Fraction) -> None:
    if max(abs(number.numerator), number.denominator) >= _TOO_MANY_DIGITS:
        raise InputError(f"a number may have at most {MAX_NUMBER_DIGITS:,} digits")


def _from_fraction(number: Fraction) -> Number:
    check_digits(number)
    places = number.denominator.bit_length()
    digits, remainder = divmod(number.numerator * 10**places, number.denominator)
    if remainder:
        return number
    while places and digits % 10 == 0:
        digits, places = digits // 10, places - 1
    return Decimal(f"{digits}e-{places}")


def _from_formula(formula: Formula) -> Entry:
    if not formula.is_polynomial:
        raise InputError(f"{formula} divides by a parameter; entries are polynomials")
    return formula if formula.parameters else _from_fraction(formula.exact())

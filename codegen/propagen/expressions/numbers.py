"""Exact numbers of a bounded length."""

from decimal import Decimal
from fractions import Fraction

from propagen.errors import InputError
from propagen.limits import MAX_NUMBER_DIGITS

_TOO_MANY_DIGITS = 10**MAX_NUMBER_DIGITS


def number_text(number: Decimal | Fraction) -> str:
    """`0.25` or `1/3`."""
    if isinstance(number, Fraction):
        return str(number)
    text = format(number, "f")
    return text.rstrip("0").removesuffix(".") if "." in text else text


def checked_decimal(number: Decimal) -> Decimal:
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


def from_fraction(number: Fraction) -> Decimal | Fraction:
    """A decimal, if it has a finite one."""
    check_digits(number)
    places = number.denominator.bit_length()
    digits, remainder = divmod(number.numerator * 10**places, number.denominator)
    if remainder:
        return number
    while places and digits % 10 == 0:
        digits, places = digits // 10, places - 1
    return Decimal(f"{digits}e-{places}")

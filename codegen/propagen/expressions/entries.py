"""Table entries: exact numbers, or polynomials in the parameters."""

import functools
import re
from decimal import MAX_PREC, Context, Decimal, InvalidOperation
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

from propagen import limits
from propagen.errors import InputError
from propagen.expressions.expansion import USE_A_FORMULA, expanded
from propagen.expressions.numbers import checked_decimal, from_fraction, number_text
from propagen.expressions.parsing import functions_in, names_in_text, parse, tidied
from propagen.expressions.text import expression_text
from propagen.expressions.tree import Expression
from propagen.runtime import Formula, polynomial_text

# A Decimal keeps the file's own digits. A Fraction is a number with no finite decimal,
# and a Formula is a polynomial that is not constant.
Number = Decimal | Fraction
Entry = Number | Formula
Row = tuple[Entry, ...]

# Sums of decimals are exact under this context, whatever the caller's context is.
EXACT_SUMS = Context(prec=MAX_PREC)

_SMALL_DECIMAL = re.compile(r"(?<![\w.])0\.0{4,}[1-9]\d*")


class WrittenEntry(Formula):
    """A polynomial that remembers how it was written. Arithmetic on it forgets that.

    Two spellings are equal, so key a cache of texts or trees by `written_text`.
    """

    text: str = ""


def to_entry(value: Any) -> Entry:
    """A number, a tree, the text of either, or a SymPy expression, exactly."""
    if isinstance(value, str):
        return _from_text(value)
    if isinstance(value, Decimal):
        return checked_decimal(value)
    if isinstance(value, Formula):
        return _from_formula(value)
    if isinstance(value, Rational):
        return from_fraction(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, Real):
        # NumPy prints a single-precision number with its own shortest digits.
        return checked_decimal(
            Decimal(str(value if hasattr(value, "dtype") else float(value)))
        )
    if isinstance(value, Expression):
        return _from_text(expression_text(value))
    if hasattr(value, "free_symbols"):
        return _from_text(_sympy_text(value))
    raise InputError(f"{value!r} is neither a number nor an expression")


def to_number(value: Any, meaning: str) -> Number:
    entry = to_entry(value)
    if isinstance(entry, Formula):
        raise InputError(f"{meaning} must be a number, not {value!r}")
    return entry


def written_text(entry: Entry) -> str:
    """As its author wrote it, with even spaces: `1 - 0.99*(1 - p)**60`."""
    if isinstance(entry, WrittenEntry) and entry.text:
        return entry.text
    return expanded_text(entry)


def expanded_text(entry: Entry) -> str:
    """The one spelling of equal entries: `0.25`, `1/3` or `1 - 0.5*p - 1/3*p*q**2`."""
    if not isinstance(entry, Formula):
        return number_text(entry)
    terms = sorted(
        entry.terms().items(),
        key=lambda term: (sum(exponent for _, exponent in term[0]), term[0]),
    )
    return polynomial_text(
        (powers, number_text(from_fraction(value))) for powers, value in terms
    )


def entry_tree(entry: Entry) -> Expression:
    """As it was written. It is shallow enough to walk by recursion."""
    tree = parse(written_text(entry))
    if tree.depth > limits.MAX_FORMULA_DEPTH:
        return parse(expanded_text(entry))
    return tree


def readable_text(entry: Entry) -> str:
    """For a message: as it was written, with exponents for small numbers."""
    return with_exponents(written_text(entry))


def with_exponents(expression: str) -> str:
    return _SMALL_DECIMAL.sub(lambda found: f"{Decimal(found[0]):e}", expression)


def spelt(polynomial: Formula, text: str) -> Entry:
    """The entry with this tidy text, which must be equal to the polynomial."""
    # Parameters that cancel out would need values that the entry does not.
    if not polynomial.parameters or names_in_text(text) - {*polynomial.parameters}:
        return _from_formula(polynomial)
    entry = WrittenEntry.__new__(WrittenEntry)
    vars(entry).update(vars(polynomial), text=text)
    return entry


@functools.lru_cache(maxsize=1 << 16)
def _from_text(text: str) -> Entry:
    try:
        number = Decimal(text)
    except InvalidOperation:
        number = None
    # Decimal also reads `_1` and `inf`, which are names here.
    if number is not None and number.is_finite() and "_" not in text:
        return checked_decimal(number)
    if len(text) > limits.MAX_EXPRESSION_LENGTH:
        limit = limits.MAX_EXPRESSION_LENGTH
        raise InputError(f"an entry may have at most {limit:,} characters")
    tidy = tidied(text)
    if tidy is None or functions_in(tidy):
        raise InputError(
            f"syntax error in the entry {text[:80]!r}: expected a number, or numbers "
            f"and parameters joined by + - * / ** and parentheses; {USE_A_FORMULA}"
        )
    try:
        return spelt(expanded(tidy), tidy)
    except ZeroDivisionError:
        raise InputError(f"the entry {text[:80]!r} divides by zero") from None


def _from_formula(formula: Formula) -> Entry:
    if not formula.is_polynomial:
        raise InputError(f"{formula} divides by a parameter; entries are polynomials")
    return formula if formula.parameters else from_fraction(formula.exact())


def _sympy_text(expression: Any) -> str:
    if expression.is_Symbol:
        if not expression.name.isidentifier():
            cause = f"a parameter's name must be an identifier, not {expression.name!r}"
            raise InputError(cause)
        return str(expression.name)
    if expression.is_Rational or expression.is_Float:
        return number_text(to_number(expression, "a number"))
    if expression.is_Add:
        terms = sorted(map(_sympy_text, expression.args), key=lambda t: t[0] == "-")
        return " + ".join(terms).replace(" + -", " - ")
    if expression.is_Mul:
        texts = [(_sympy_text(factor), factor.is_Add) for factor in expression.args]
        product = "*".join(f"({text})" if is_sum else text for text, is_sum in texts)
        return re.sub(r"^-1\*", "-", product)
    if expression.is_Pow and expression.exp.is_Integer and expression.exp >= 0:
        base = _sympy_text(expression.base)
        return f"{base if base.isidentifier() else f'({base})'}**{expression.exp}"
    raise InputError(f"{expression} is not a polynomial with rational coefficients")

"""Table entries and derived parameters, as trees that are accurate in floating point."""

import decimal
import math
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction

from propagen.circuit.derived import Derived, derived_value
from propagen.expressions.accuracy import accurate, complement
from propagen.expressions.cancellation import signed_names
from propagen.expressions.entries import EXACT_SUMS, Row, to_entry
from propagen.expressions.text import expression_text
from propagen.expressions.tree import (
    ONE,
    Constant,
    Expression,
    Name,
    call,
    multiplied,
    names_in,
    raised,
    substituted,
)
from propagen.network.parts import Parameter, probabilities
from propagen.runtime import Formula

# Factoring is slow past this many terms, or this degree.
_MOST_FACTORED = 64

# Where the terms of a sum are this much larger than it, floats may miss it by 1e-12.
_MOST_CANCELLED = 10_000

# Just above the relative error of one rounding.
_ROUNDING = Decimal("1.2e-16")

Powers = tuple[tuple[str, int], ...]
Terms = dict[Powers, Fraction]


class Entries:
    """Spells rows, and gathers in `derived` the values that they name.

    Those are derived parameters, and their complements under names such as "not q". So are
    differences that floats would get wrong, under their own text.
    """

    def __init__(self, parameters: Mapping[str, Parameter]) -> None:
        self._definitions = {n: p.definition for n, p in parameters.items()}
        self._parameters = parameters
        self._signed = signed_names(parameters)
        self.derived: dict[str, Derived] = {}
        # Whether some entry or derived value calls `or_zero`.
        self.rounds_to_zero = False

    def row(self, row: Row) -> list[Expression]:
        """Numbers keep their digits, and are divided by their sum unless that is 1."""
        decimals = [entry for entry in row if isinstance(entry, Decimal)]
        if len(decimals) < len(row):
            return [self._polynomial(Formula.of(e)) for e in probabilities(row)]
        with decimal.localcontext(EXACT_SUMS):
            total = Constant(sum(decimals, Decimal(0)))
        return [
            call("divide", Constant(e), total) if e and total != ONE else Constant(e)
            for e in decimals
        ]

    def _polynomial(self, formula: Formula) -> Expression:
        """In factors: near p = 1, `(1 - p)**2` keeps digits that its expansion loses."""
        if not formula.parameters:
            return _number(formula.exact())
        scale, factors = Fraction(1), []
        for terms, exponent in _factors(formula.terms()):
            lowest = terms[min(terms, key=_order)]
            scale *= lowest**exponent
            factor = self._sum(
                {powers: size / lowest for powers, size in terms.items()}
            )
            factors.append(raised(factor, exponent))
        product = _product(abs(scale), factors)
        return product if scale > 0 else call("negate", product)

    def _sum(self, terms: Terms) -> Expression:
        """The lowest term is positive."""
        match sorted(terms.items()):
            case [((), 1), (((name, 1),), -1)] if definition := self._definitions[name]:
                return self._named(f"not {name}", complement(definition))
        total = _total(terms)
        defined = {n: tree for n in names_in(total) if (tree := self._definitions[n])}
        positive = {
            powers: size
            for powers, size in terms.items()
            if size > 0 and self._signed.isdisjoint(dict(powers))
        }
        if len(terms) > 1 and positive != terms:
            text = expression_text(total)
            if defined:
                return self._named(text, accurate(substituted(total, defined)))
            if not _is_plain_difference(terms):
                self.rounds_to_zero = True
                total = call("or_zero", total, _noise(terms, positive))
            if (exact := self._if_floats_miss(terms)) is not None:
                self.derived[text] = Derived(total, False, exact)
                return Name(text)
        for name, definition in defined.items():
            self._named(name, definition)
        return total

    def _if_floats_miss(self, terms: Terms) -> float | None:
        """The sum at the defaults, if it is far smaller than its rounded terms."""
        parts: list[Fraction] = []
        is_rounded = False
        for powers, size in terms.items():
            factors = [size]
            for name, exponent in powers:
                if (value := self._parameters[name].value) is None:
                    return None
                factors.append(Fraction(value) ** exponent)
            is_rounded |= any(one.denominator.bit_count() > 1 for one in factors)
            parts.append(math.prod(factors, start=Fraction(1)))
        total = sum(parts, Fraction(0))
        is_small = max(abs(part) for part in parts) > _MOST_CANCELLED * abs(total)
        return float(total) if is_small and (is_rounded or total) else None

    def _named(self, name: str, expression: Expression) -> Name:
        if name not in self.derived:
            self.derived[name] = derived_value(expression, self._parameters)
        return Name(name)


def _total(terms: Terms) -> Expression:
    """Of terms of which some are positive."""
    total = None
    for powers in sorted(terms, key=lambda one: (terms[one] < 0, _order(one))):
        factors = [raised(Name(name), exponent) for name, exponent in powers]
        term = _product(abs(terms[powers]), factors)
        if total is None:
            total = term
        else:
            total = call("add" if terms[powers] > 0 else "subtract", total, term)
    return total or ONE


def _is_plain_difference(terms: Terms) -> bool:
    """Such as `1 - p`, which is 0 in floats exactly when it is in decimals."""
    return len(terms) == 2 and all(
        abs(size) == 1 and _order(powers)[0] <= 1 for powers, size in terms.items()
    )


def _noise(terms: Terms, positive: Terms) -> Expression:
    """How far from 0 rounding can leave a sum that is 0.

    Its positive terms are then as large as the others, and so give the scale.
    """
    roundings = max(
        2 * _order(powers)[0] + (abs(size) != 1) for powers, size in terms.items()
    )
    share = (roundings + len(terms) - 1) * _ROUNDING
    scale = _total(positive or {min(terms, key=_order): Fraction(1)})
    return _product(Fraction(share), [scale])


def _factors(terms: Terms) -> list[tuple[Terms, int]]:
    degree = max(_order(powers)[0] for powers in terms)
    if degree == 1 or len(terms) == 1 or max(degree, len(terms)) > _MOST_FACTORED:
        return [(terms, 1)]
    import sympy

    scale, factors = sympy.factor_list(sympy.sympify(Formula.from_terms(terms)))
    return [
        (Formula.of(to_entry(factor)).terms(), int(exponent))
        for factor, exponent in [(scale, 1), *factors]
    ]


def _order(powers: Powers) -> tuple[int, Powers]:
    return sum(exponent for _, exponent in powers), powers


def _product(scale: Fraction, factors: list[Expression]) -> Expression:
    return multiplied([one for one in (_number(scale), *factors) if one != ONE])


def _number(value: Fraction) -> Expression:
    entry = to_entry(value)
    if isinstance(entry, Decimal):
        return Constant(entry)
    if value.denominator.bit_length() > 53:
        return Constant(Decimal(repr(float(value))))
    parts = Decimal(value.numerator), Decimal(value.denominator)
    return call("divide", *map(Constant, parts))

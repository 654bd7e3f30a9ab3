"""Formulas: exact quotients of polynomials (Corollary 3)"""

from __future__ import annotations

import math

from .errors import ImpossibleEvidence, unknown_name
from .formula_text import integer_text, polynomial_text, quotient_text, rounded_text
from .polynomial import Budget, Ring, exponent_bits, sum_of_products, without_zeros

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from fractions import Fraction
    from typing import Any

    from .polynomial import Powers, Terms


def exact_number(value: Any, meaning: str = "a coefficient") -> Fraction:
    """A number as a fraction. A float stands for its shortest decimal."""
    from decimal import Decimal
    from fractions import Fraction

    try:
        if isinstance(value, (int, Fraction)):
            return Fraction(value)
        if isinstance(value, Decimal) and abs(value.adjusted()) < 10_000:
            return Fraction(value)
        if hasattr(value, "denominator"):
            return Fraction(int(value.numerator), int(value.denominator))
        # A NumPy float of less precision prints its own shortest decimal.
        short = getattr(value, "dtype", None) in ("float32", "float16")
        return Fraction(Decimal(repr(float(str(value) if short else value))))
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{meaning} must be a finite number, not {value!r}") from None


def _ratio(one: Terms, other: Terms) -> tuple[int, int] | None:
    """one / other as two integers, if it is a constant."""
    if len(one) != len(other) or one.keys() != other.keys():
        return None
    first = next(iter(one))
    top, bottom = one[first], other[first]
    same = all(value * bottom == top * other[key] for key, value in one.items())
    return (top, bottom) if same else None


class Formula:
    """A quotient of two polynomials in the parameters.

    Call it with values, combine it with + - * / **, print it, or pass it to
    `sympy.sympify`. `str` is exact; `format(formula, ".4g")` rounds the coefficients.
    """

    __slots__ = ("_accepted", "_bottom", "_exact", "_ring", "_top")
    _accepted: frozenset[str]
    _bottom: Terms
    _exact: bool
    _ring: Ring
    _top: Terms

    def __init__(
        self,
        ring: Ring,
        top: Terms,
        bottom: Terms,
        accepted: frozenset[str] = frozenset(),
        exact: bool = True,
    ) -> None:
        top, bottom = without_zeros(top), without_zeros(bottom)
        if not bottom:
            raise ZeroDivisionError("division by a formula that is zero")
        if not top:
            bottom = {0: 1}
        elif ratio := _ratio(top, bottom):
            top, bottom = {0: ratio[0]}, {0: ratio[1]}
        self._ring, self._top, self._bottom = ring, top, bottom
        self._accepted, self._exact = accepted, exact

    @staticmethod
    def from_terms(terms: Mapping[Powers, Any]) -> Formula:
        """The polynomial with these coefficients; the reverse of `terms`."""
        exact = {powers: exact_number(value) for powers, value in terms.items()}
        scale = math.lcm(*(value.denominator for value in exact.values()))
        factors = [factor for powers in exact for factor in powers]
        names = frozenset(name for name, _ in factors)
        ring = Ring(names, max((exponent for _, exponent in factors), default=0))
        top = {ring.pack(powers): int(value * scale) for powers, value in exact.items()}
        return Formula(ring, top, {0: scale}, names)

    @staticmethod
    def of(value: Any, meaning: str = "a coefficient") -> Formula:
        """A number, or a formula of any generated module, as a formula of this one."""
        if isinstance(value, Formula):
            return value
        if hasattr(value, "term_count"):
            parts = value._ring, value._top, value._bottom
            return Formula(*parts, value._accepted, value._exact)
        return Formula.from_terms({(): exact_number(value, meaning)})

    @property
    def numerator(self) -> Formula:
        return self._polynomial(self._reduced()[0])

    @property
    def denominator(self) -> Formula:
        return self._polynomial(self._reduced()[1])

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names that occur in the formula, sorted."""
        return tuple(sorted(self._degrees()))

    @property
    def is_polynomial(self) -> bool:
        return self._bottom.keys() == {0}

    @property
    def term_count(self) -> int:
        """How many terms the numerator and the denominator have together."""
        return len(self._top) + len(self._bottom)

    def terms(self) -> dict[Powers, Fraction]:
        """A polynomial's coefficients, keyed like (("p", 2), ("q", 1)) for p**2*q."""
        from fractions import Fraction

        if not self.is_polynomial:
            raise ValueError("ask the numerator or the denominator for its terms")
        return {
            powers: Fraction(value, self._bottom[0])
            for powers, value in self._spelt(self._top)
        }

    def exact(self, /, **values: Any) -> Fraction:
        """The exact value at a point."""
        from fractions import Fraction

        for name in values.keys() - self._accepted:
            raise ValueError(unknown_name("parameter", name, sorted(self._accepted)))
        degrees = self._degrees()
        missing = sorted(degrees.keys() - values.keys())
        if missing:
            raise ValueError(f"no value for parameter {', '.join(map(repr, missing))}")
        point = {name: exact_number(values[name], name) for name in degrees}
        # Multiplying above and below by every denominator keeps the sums in integers.
        scale = math.prod(point[name].denominator ** degrees[name] for name in point)

        def total(terms: Terms) -> int:
            result = 0
            for key, value in terms.items():
                weight = scale
                for name, exponent in self._ring.unpack(key):
                    weight //= point[name].denominator ** exponent
                    weight *= point[name].numerator ** exponent
                result += value * weight
            return result

        bottom = total(self._bottom)
        if not bottom:
            raise ImpossibleEvidence("the formula's denominator is 0 at these values")
        return Fraction(total(self._top), bottom)

    def __call__(self, /, **values: Any) -> float:
        """The value at a point, computed exactly and rounded once."""
        return float(self.exact(**values))

    def __float__(self) -> float:
        return self()

    def __bool__(self) -> bool:
        return bool(self._top)

    def __add__(self, other: Any) -> Formula:
        return self._combine("+", other)

    def __sub__(self, other: Any) -> Formula:
        return self + -Formula.of(other)

    def __mul__(self, other: Any) -> Formula:
        return self._combine("*", other)

    def __truediv__(self, other: Any) -> Formula:
        return self._combine("/", other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __rsub__(self, other: Any) -> Formula:
        return (-self)._combine("+", other)

    def __rtruediv__(self, other: Any) -> Formula:
        return Formula.of(other)._combine("/", self)

    def __neg__(self) -> Formula:
        top = {key: -value for key, value in self._top.items()}
        return Formula(self._ring, top, self._bottom, self._accepted, self._exact)

    def __pow__(self, exponent: int) -> Formula:
        if exponent % 1:
            raise ValueError(f"a formula's exponent must be whole, not {exponent!r}")
        if exponent < 0:
            return 1 / self**-exponent
        if exponent < 2:
            return self if exponent else self * 0 + 1
        half = self ** (exponent // 2)
        return half * half * self ** (exponent % 2)

    def __eq__(self, other: object) -> bool:
        if hasattr(other, "term_count"):
            return not self - other
        if hasattr(other, "as_integer_ratio") and math.isfinite(other):  # type: ignore[arg-type]
            return not self - other
        return NotImplemented

    def __hash__(self) -> int:
        # Equal formulas need not have equal terms, but they agree at every point.
        point = {name: 2**64 + hash(name) for name in self.parameters}
        return hash(self.exact(**point))

    def __str__(self) -> str:
        return format(self, "")

    __repr__ = __str__

    def __format__(self, spec: str) -> str:
        return quotient_text(*self._texts(spec))

    def _repr_latex_(self) -> str:
        top, bottom = self._texts("", latex=True)
        return f"${top}$" if bottom == "1" else f"$\\frac{{{top}}}{{{bottom}}}$"

    def _sympy_(self) -> Any:
        import importlib

        sympy = importlib.import_module("sympy")
        top, bottom = (self._spelt(terms) for terms in self._reduced())
        unit = 1 if self._exact else sympy.Float(max(abs(size) for _, size in bottom))

        def expression(terms: Iterable[tuple[Powers, int]]) -> Any:
            return sympy.Add(
                *(
                    sympy.Mul(
                        sympy.Integer(value) / unit,
                        *(sympy.Symbol(name) ** exponent for name, exponent in powers),
                    )
                    for powers, value in terms
                )
            )

        return expression(top) / expression(bottom)

    def _texts(self, spec: str, latex: bool = False) -> tuple[str, str]:
        top, bottom = (self._spelt(terms) for terms in self._reduced())
        unit = max(abs(value) for _, value in bottom)
        if not self._exact:
            spec = spec or ".15g"

        def text(terms: list[tuple[Powers, int]]) -> str:
            if terms and terms[0][1] < 0:
                # 1 - p reads better than -p + 1.
                terms = sorted(terms, key=lambda term: sum(n for _, n in term[0]))
            numbers = [
                rounded_text(value, unit, spec) if spec else integer_text(value)
                for _, value in terms
            ]
            return polynomial_text(zip((powers for powers, _ in terms), numbers), latex)

        return text(top), "1" if spec and self.is_polynomial else text(bottom)

    def _spelt(self, terms: Terms) -> list[tuple[Powers, int]]:
        """The terms, highest degree first."""
        spelt = [(self._ring.unpack(key), value) for key, value in terms.items()]
        spelt.sort(key=lambda term: (-sum([power for _, power in term[0]]), term[0]))
        return spelt

    def _reduced(self) -> tuple[Terms, Terms]:
        """Both polynomials without their common integer factor."""
        common = math.gcd(*self._bottom.values(), *self._top.values())
        if self._bottom[min(self._bottom)] < 0:
            common = -common
        return (
            {key: value // common for key, value in self._top.items()},
            {key: value // common for key, value in self._bottom.items()},
        )

    def _polynomial(self, terms: Terms) -> Formula:
        unit = 1 if self._exact else max(map(abs, self._reduced()[1].values()))
        return Formula(self._ring, terms, {0: unit}, self._accepted, self._exact)

    def _degrees(self) -> dict[str, int]:
        """For each name that occurs, a bound on its exponent that is less than double."""
        return dict(
            self._ring.unpack(exponent_bits(self._top) | exponent_bits(self._bottom))
        )

    def _combine(self, operator: str, operand: Any) -> Formula:
        other = Formula.of(operand)
        own, others = self._degrees(), other._degrees()
        names = own.keys() | others.keys()
        degrees = (own.get(name, 0) + others.get(name, 0) for name in names)
        ring = Ring(names, max(degrees, default=0))
        a, b, c, d = (
            {ring.pack(formula._ring.unpack(key)): size for key, size in terms.items()}
            for formula in (self, other)
            for terms in formula._reduced()
        )
        if operator == "/":
            c, d = d, c
        if operator == "+" and (ratio := _ratio(b, d)):
            weights = [{0: ratio[1]}, {0: ratio[0]}]
            top, bottom = sum_of_products([a, c], weights), sum_of_products(
                [b], weights
            )
        else:
            tops = ([a, c], [d, b]) if operator == "+" else ([a], [c])
            pairs = sum([len(one) * len(two) for one, two in zip(*tops)])
            Budget().afford([pairs, len(b) * len(d)], [a, b], [c, d])
            top, bottom = sum_of_products(*tops), sum_of_products([b], [d])
        accepted = self._accepted | other._accepted
        return Formula(ring, top, bottom, accepted, self._exact and other._exact)


def symbol(name: str) -> Formula:
    """A free symbol, such as the weight of an outcome in a lottery."""
    if not (isinstance(name, str) and name.isidentifier()):
        raise ValueError(f"a symbol's name must be an identifier, not {name!r}")
    return Formula.from_terms({((name, 1),): 1})

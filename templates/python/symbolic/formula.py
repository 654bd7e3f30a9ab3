"""Formulas: exact quotients of polynomials (Corollary 3)"""

from __future__ import annotations

import importlib
import math
from collections.abc import Mapping
from fractions import Fraction
from itertools import starmap
from typing import Any

from ..core.bits import _union
from ..core.errors import FormulaTooLarge, ImpossibleEvidence, UnknownName
from ..core.numbers import _exact
from ..core.powers import _Powers
from .polynomial import _dot, _Ring, _Terms, _without_zeros
from .text import _coefficient_text, _polynomial_text

_Operand = Any  # A number, or a formula of any generated module.


def _ratio(one: _Terms, other: _Terms) -> tuple[_Terms, _Terms] | None:
    """one / other as a quotient of constants, if it is one."""
    if one.keys() != other.keys():
        return None
    top, bottom = next((size, other[key]) for key, size in one.items())
    same = all(size * bottom == top * other[key] for key, size in one.items())
    return ({0: top}, {0: bottom}) if same else None


def _afforded(lefts: list[_Terms], rights: list[_Terms]) -> _Terms:
    if sum(len(a) * len(b) for a, b in zip(lefts, rights)) > 10_000_000:
        raise FormulaTooLarge("the result takes more than 10 million products of terms")
    return _dot(lefts, rights)


class Formula:
    """A quotient of two polynomials in the parameters.

    Call it with values, combine it with + - * / **, print it, or pass it to
    `sympy.sympify`. `str` is exact; `format(formula, ".4g")` rounds the coefficients.
    """

    def __init__(self, ring: _Ring, top: _Terms, bottom: _Terms) -> None:
        top, bottom = _without_zeros(top), _without_zeros(bottom)
        if not bottom:
            raise ZeroDivisionError("division by a formula that is zero")
        self._ring, bottom = ring, bottom if top else {0: 1}
        self._top, self._bottom = _ratio(top, bottom) or (top, bottom)

    @staticmethod
    def from_terms(terms: Mapping[_Powers, Any]) -> Formula:
        """The polynomial with these coefficients; the reverse of `terms`."""
        exact = {powers: _exact(size) for powers, size in terms.items()}
        scale = math.lcm(*(size.denominator for size in exact.values()))
        degrees = dict(sorted({factor for powers in exact for factor in powers}))
        ring = _Ring(degrees, max(degrees.values(), default=0))
        top = {ring.pack(powers): int(size * scale) for powers, size in exact.items()}
        return Formula(ring, top, {0: scale})

    @staticmethod
    def of(value: _Operand, meaning: str = "a coefficient") -> Formula:
        """A number, or a formula of any generated module, as a formula of this one."""
        if isinstance(value, Formula):
            return value
        if hasattr(value, "term_count"):
            return Formula(value._ring, value._top, value._bottom)
        return Formula.from_terms({(): _exact(value, meaning)})

    @property
    def numerator(self) -> Formula:
        return type(self)(self._ring, self._reduced()[0], {0: 1})

    @property
    def denominator(self) -> Formula:
        return type(self)(self._ring, self._reduced()[1], {0: 1})

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names that occur in the formula, sorted."""
        return tuple(self._degrees())

    @property
    def is_polynomial(self) -> bool:
        return self._bottom.keys() == {0}

    @property
    def term_count(self) -> int:
        return len(self._top) + len(self._bottom)

    def terms(self) -> dict[_Powers, Fraction]:
        """A polynomial's coefficients, keyed like (("p", 2), ("q", 1)) for p**2*q."""
        if not self.is_polynomial:
            raise ValueError("ask the numerator or the denominator for its terms")
        return {p: Fraction(n, self._bottom[0]) for p, n in self._spelt(self._top)}

    def exact(self, /, **values: Any) -> Fraction:
        """The exact value at a point."""
        degrees = self._degrees()
        point = self._point(values, list(degrees))
        # Multiplying above and below by every denominator keeps the sums in integers.
        scale = math.prod(point[name].denominator ** degrees[name] for name in point)

        def term(key: int, size: int) -> int:
            size *= scale
            for name, k in self._ring.unpack(key):
                size = size // point[name].denominator ** k * point[name].numerator ** k
            return size

        top, bottom = (sum(map(term, t, t.values())) for t in (self._top, self._bottom))
        if not bottom:
            raise ImpossibleEvidence("the formula's denominator is 0 at these values")
        return Fraction(top, bottom)

    def _point(
        self, values: Mapping[str, Any], needed: list[str]
    ) -> dict[str, Fraction]:
        names = {self._ring.spelling(name): name for name in self._ring.names}
        given = {names.get(name, name): value for name, value in values.items()}
        if unknown := [name for name in given if name not in self._ring.units]:
            problem = f"unknown parameter {unknown[0]!r}"
            raise UnknownName(problem, unknown[0], self._ring.names)
        if missing := [repr(name) for name in needed if name not in given]:
            raise ValueError(f"no value for parameter {', '.join(missing)}")
        return {name: _exact(given[name], name) for name in needed}

    def __call__(self, /, **values: Any) -> float:
        """The value at a point, computed exactly and rounded once."""
        return float(self.exact(**values))

    def __bool__(self) -> bool:
        return bool(self._top)

    def __add__(self, other: _Operand) -> Formula:
        ring, (a, b, c, d) = self._beside(other)
        if ratio := _ratio(d, b):  # The denominators are alike, so one will do.
            return type(self)(ring, _dot([a, c], ratio), _dot([b], ratio))
        return type(self)(ring, _afforded([a, c], [d, b]), _afforded([b], [d]))

    def __mul__(self, other: _Operand) -> Formula:
        ring, (a, b, c, d) = self._beside(other)
        return type(self)(ring, _afforded([a], [c]), _afforded([b], [d]))

    def __pow__(self, exponent: int) -> Formula:
        if exponent % 1:
            raise ValueError(f"a formula's exponent must be whole, not {exponent!r}")
        if exponent < 0:
            return type(self)(self._ring, self._bottom, self._top) ** -exponent
        if exponent < 2:
            return self if exponent else self * 0 + 1
        half = self ** (exponent // 2)
        return half * half * self ** (exponent % 2)

    def __neg__(self) -> Formula:
        return self * -1

    def __sub__(self, other: _Operand) -> Formula:
        return self + -Formula.of(other)

    def __rsub__(self, other: _Operand) -> Formula:
        return Formula.of(other) - self

    def __truediv__(self, other: _Operand) -> Formula:
        return self * Formula.of(other) ** -1

    def __rtruediv__(self, other: _Operand) -> Formula:
        return Formula.of(other) / self

    def __eq__(self, other: _Operand) -> bool:
        is_number = hasattr(other, "as_integer_ratio") and abs(other) < math.inf
        if is_number or hasattr(other, "term_count"):
            return not self - other
        return NotImplemented

    def __hash__(self) -> int:
        # Equal formulas need not have equal terms, but they agree at every point.
        return hash(self.exact(**{n: 2**64 + hash(n) for n in self.parameters}))

    def __format__(self, spec: str) -> str:
        top, bottom = self._texts(spec)
        if bottom == "1":
            return top
        bottom = f"({bottom})" if " " in bottom or "*" in bottom else bottom
        return f"({top})/{bottom}" if " " in top else f"{top}/{bottom}"

    def __repr__(self) -> str:
        return format(self, "")

    __float__, __radd__, __rmul__ = __call__, __add__, __mul__

    def _repr_latex_(self) -> str:
        top, bottom = self._texts("", latex=True)
        return f"${top}$" if bottom == "1" else f"$\\frac{{{top}}}{{{bottom}}}$"

    def _sympy_(self) -> Any:
        sympy = importlib.import_module("sympy")

        def term(powers: _Powers, size: int) -> Any:
            return sympy.Mul(size, *(sympy.Symbol(name) ** k for name, k in powers))

        top, bottom = (starmap(term, self._spelt(side)) for side in self._reduced())
        return sympy.Add(*top) / sympy.Add(*bottom)

    def _texts(self, spec: str, latex: bool = False) -> list[str]:
        sides, texts = self._reduced(), []
        unit, spelling = max(map(abs, sides[1].values())), self._ring.spelling
        for terms in map(self._spelt, sides):
            if terms and terms[0][1] < 0:  # 1 - p reads better than -p + 1.
                terms.sort(key=lambda term: sum(k for _, k in term[0]))
            names = [tuple((spelling(n), k) for n, k in powers) for powers, _ in terms]
            sizes = [_coefficient_text(size, unit, spec) for _, size in terms]
            texts.append(_polynomial_text(zip(names, sizes), latex))
        return [texts[0], "1"] if spec and self.is_polynomial else texts

    def _spelt(self, terms: _Terms) -> list[tuple[_Powers, int]]:
        """The terms, highest degree first."""
        spelt = [(self._ring.unpack(key), size) for key, size in terms.items()]
        return sorted(spelt, key=lambda term: (-sum(k for _, k in term[0]), term[0]))

    def _reduced(self) -> list[_Terms]:
        """Both polynomials without their common integer factor."""
        top, bottom = self._top, self._bottom
        sign = 1 if bottom[min(bottom)] > 0 else -1
        common = sign * math.gcd(*bottom.values(), *top.values())
        return [{key: n // common for key, n in side.items()} for side in (top, bottom)]

    def _degrees(self) -> dict[str, int]:
        """For each name that occurs, a bound on its exponent, less than double."""
        return dict(self._ring.unpack(_union(self._top) | _union(self._bottom)))

    def _beside(self, operand: _Operand) -> tuple[_Ring, list[_Terms]]:
        """Both formulas' polynomials, in a ring with room for their products."""
        pair = self, Formula.of(operand)
        degree = sum(max(formula._degrees().values(), default=0) for formula in pair)
        ring = _Ring({*self._ring.names, *pair[1]._ring.names}, degree)
        return ring, [
            {ring.pack(formula._ring.unpack(key)): size for key, size in terms.items()}
            for formula in pair
            for terms in formula._reduced()
        ]


def symbol(name: str) -> Formula:
    """A free symbol, such as the weight of an outcome in a lottery."""
    if not (isinstance(name, str) and name.isidentifier()):
        raise ValueError(f"a symbol's name must be an identifier, not {name!r}")
    return Formula.from_terms({((name, 1),): 1})

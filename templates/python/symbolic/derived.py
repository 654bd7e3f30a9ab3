"""Formulas in derived parameters"""

from __future__ import annotations

import importlib
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any, ClassVar

from ..core.errors import ImpossibleEvidence
from ..core.numbers import _exact
from ..core.types import _Values
from ..expressions.derived import _RealCalculation
from ..expressions.expansion import _Coefficients, _substituted
from ..expressions.postfix import _OPERATORS, _evaluate, _Operations, _parse
from ..expressions.rational import _with_derived
from ..model.model import _Model
from .formula import Formula, _Operand
from .parameters import _PolynomialTables
from .polynomial import _Ring, _Terms


class _DerivedFormula(Formula):
    """It prints derived parameters by name, and takes values for their inputs.

    Inputs that the question fixed are part of the name, as in `q(t=10)`, so that
    formulas for different values stay apart. A module's subclass has the `spellings`.
    """

    spellings: ClassVar[Mapping[str, str]]

    # Python tries these first, so a plain formula on the left loses no definition.
    def __radd__(self, other: _Operand) -> Formula:
        return self.__add__(other)

    def __rmul__(self, other: _Operand) -> Formula:
        return self.__mul__(other)

    def exact(self, /, **values: Any) -> Fraction:
        """To a float's digits, if it has to compute a derived parameter."""
        derived = {}
        for name, definition, fixed in self._derived():
            if name not in values:
                free = [one for one in definition.names if one not in fixed]
                derived[name] = definition, self._point(values, free) | fixed
        if not derived:
            return super().exact(**values)
        point = self._point(values, [n for n in self.parameters if n not in derived])
        top = _with_derived(self.numerator.terms(), point, derived)
        bottom = _with_derived(self.denominator.terms(), point, derived)
        if not bottom:
            raise ImpossibleEvidence("the formula's denominator is 0 at these values")
        return top.get((), 0) / bottom[()]

    def _sympy_(self) -> Any:
        sympy = importlib.import_module("sympy")
        operations: _Operations = {
            **_OPERATORS,
            "exp(": sympy.exp,
            "log(": sympy.log,
            "expm1(": lambda x: sympy.exp(x) - 1,
            "log1p(": lambda x: sympy.log(1 + x),
            "any_of(": lambda p, n: 1 - (1 - p) ** n,
        }
        replacements = {}
        for name, definition, fixed in self._derived():
            leaves = {one: sympy.Symbol(one) for one in definition.names}
            for token, number in (definition.numbers | fixed).items():
                leaves[token] = sympy.Rational(number)
            value = _evaluate(definition.postfix, leaves, operations)
            replacements[sympy.Symbol(name)] = value
        return super()._sympy_().xreplace(replacements)

    def _derived(self) -> Iterator[tuple[str, _RealCalculation, dict[str, Fraction]]]:
        """Each derived parameter that occurs, its definition, and its fixed inputs."""
        for name in self.parameters:
            base, *settings = name.removesuffix(")").replace("(", ",").split(",")
            if base in self.spellings:
                pairs = [setting.split("=") for setting in settings]
                fixed = {one: Fraction(number) for one, number in pairs}
                yield name, _RealCalculation(base, _parse(self.spellings[base])), fixed


class _DerivedTables(_PolynomialTables):
    """A derived parameter stays a symbol until all of its inputs have values."""

    def __init__(
        self, model: _Model, parameters: Iterable[str], kind: type[_DerivedFormula]
    ) -> None:
        self._kind = kind
        self._definitions = {
            name: _RealCalculation(name, _parse(text))
            for name, text in kind.spellings.items()
            if name.isidentifier()
        }
        super().__init__(model, [*parameters, *self._definitions])

    def substituted(self, terms: _Coefficients, values: _Values) -> _Coefficients:
        derived = {}
        for name in {name for powers in terms for name, _ in powers}:
            definition = self._definitions.get(name)
            if definition and all(one in values for one in definition.names):
                derived[name] = definition, values
        if not derived:
            return _substituted(terms, values)
        return _with_derived(terms, values, derived)

    def formula(self, top: _Terms, bottom: _Terms, values: _Values) -> Formula:
        names = {name: self._name(name, values) for name in self.ring.names}
        if names.keys() == set(names.values()):
            return self._kind(self.ring, top, bottom)
        ring = _Ring(names.values(), 2**self.ring.width - 1)

        def renamed(terms: _Terms) -> _Terms:
            return {
                ring.pack(tuple((names[n], k) for n, k in self.ring.unpack(key))): size
                for key, size in terms.items()
            }

        return self._kind(ring, renamed(top), renamed(bottom))

    def _name(self, name: str, values: _Values) -> str:
        inputs = self._definitions[name].names if name in self._definitions else ()
        fixed = [f"{one}={_exact(values[one])}" for one in inputs if one in values]
        return f"{name}({','.join(fixed)})" if fixed else name

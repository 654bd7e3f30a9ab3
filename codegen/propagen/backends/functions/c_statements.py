"""A circuit's names and arithmetic in C."""

from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import NamedTuple

from propagen.backends.functions.braces import (
    BracePrinter,
    enclosed,
)
from propagen.backends.functions.c_constants import state_words
from propagen.backends.functions.c_loads import Load, is_short
from propagen.backends.functions.names import function_name, label, respelt
from propagen.backends.functions.reserved import (
    C_LIBRARY,
    C_LOCALS,
    C_SUFFIXES,
    C_WORDS,
)
from propagen.backends.functions.self_test import number_in_floats
from propagen.backends.options import Options
from propagen.circuit.circuit import Language
from propagen.circuit.question import CircuitArray
from propagen.circuit.statements import CodeStatement, Likelihood, Loop, StateList
from propagen.errors import InputError
from propagen.expressions.text import FUNCTIONS
from propagen.expressions.tree import Expression, Operation
from propagen.planner.plan import Plan

# What the files of support code have in place of the function's name.
_PLACEHOLDER = "FUNCTION_"
# Unrolling short loops makes a call quicker, and compiling slower.
_MOST_STEPS_UNROLLED = 700


class StateField(NamedTuple):
    name: str
    # The constants of its states, each with a comment if it was respelt.
    enumeration: str
    size: int


class CStatements(BracePrinter):
    language = Language("C", 1_500, 2_000_000_000)
    folder, ending = "c", ".h"
    constant, counter = "const double", "int"
    # The cast drops the further digits that some processors give a constant.
    equality, differs = "{} == (double){}", "!="

    def __init__(self, plan: Plan, options: Options) -> None:
        super().__init__(plan, options)
        reserved = C_WORDS | C_LOCALS | C_LIBRARY
        self.function = function_name(options.function, reserved)
        self.prefix = f"{self.function}_"
        for name in C_SUFFIXES:
            self.names.claim(self.prefix + name)
        # The variable and the state that each constant stands for.
        self._meanings: dict[str, str] = {}
        taken = C_WORDS | {"log_probability"} if self.has_probability else C_WORDS
        self.fields = {
            name: self._field(name, field)
            for name, field in respelt(self.states, taken).items()
        }
        for constant in self._meanings:
            self.names.claim(constant)
        self.parameter_fields = respelt(self.defaults, C_WORDS)
        local = respelt(self.defaults, C_WORDS | C_LOCALS)
        self.values = {name: self.names.claim(local[name]) for name in local}
        # Polynomials need no library.
        self.entry_calls = {
            "power": self.prefix + "power({}, {})",
            "or_zero": self.prefix + "or_zero({}, {})",
            "any_of": self.prefix + "any_of_whole({}, {})",
        }
        self.derived_calls = {
            **self.entry_calls,
            **FUNCTIONS,
            "power": "pow({}, {})",
            "any_of": self.prefix + "any_of({}, {})",
        }
        self.prepare(C_LOCALS | C_WORDS)
        tables = self.question.tables.values()
        self.constants = {t: self.file_name(t.name) for t in tables if t.constant}
        steps = len(self.question.operations)
        self.unrolls = (
            bool(options.unroll and self.circuit.arrays)
            and steps <= _MOST_STEPS_UNROLLED
        )
        self.loads: dict[str, Load] = {}

    def support(self, wanted: Mapping[str, object]) -> list[str]:
        texts = super().support(wanted)
        if not self.unrolls:
            texts = [text.replace(f"{_PLACEHOLDER}UNROLL ", "") for text in texts]
        return [text.replace(_PLACEHOLDER, self.prefix) for text in texts]

    def file_name(self, wish: str) -> str:
        """With the function's name in front, so that files can be included together."""
        return super().file_name(self.prefix + wish)

    def array(self, array: CircuitArray) -> str:
        return self.constants.get(array, f"work->{array.name}")

    def statement(self, statement: CodeStatement) -> Iterator[str]:
        lines = super().statement(statement)
        if self.unrolls and isinstance(statement, Loop) and is_short(statement):
            yield f"{self.prefix}UNROLL {next(lines)}"
        yield from lines

    def bounded(self, value: str, error: float) -> str:
        return f"{self.prefix}b_of({value}, {error})"

    def bounded_argument(self, name: str) -> str:
        return f"{self.prefix}b_given({name})"

    def bounded_call(self, operation: Operation, operands: list[str]) -> str:
        return f"{self.prefix}b_{operation}({', '.join(operands)})"

    def checked(self, name: str, bounded: str, may_be_zero: bool) -> str:
        return f"{self.prefix}b_checked({bounded}, {int(may_be_zero)})"

    def clear(self, array: CircuitArray) -> str:
        return f"memset({self.array(array)}, 0, {array.size} * sizeof(double));"

    def select(self, states: StateList, array: CircuitArray) -> Iterator[str]:
        listed = f"work->{states.name}"
        yield f"{self.prefix}select({listed}, {self.array(array)}, {states.most});"

    def loop_over(self, counter: str, states: StateList) -> str:
        following = f"work->{states.name}"
        return (
            f"for (int {counter} = {following}[0]; {counter} < {states.most}; "
            f"{counter} = {following}[{counter} + 1])"
        )

    def unless_observed(self, name: str, lines: Iterable[str]) -> Iterator[str]:
        return (f"if (!{self.code(name)}) {line}" for line in lines)

    def likelihood(self, likelihood: Likelihood) -> str:
        finding, position = likelihood.finding, self.position(likelihood)
        code = self.code(finding.observable)
        if finding.table:
            return f"{code} ? {self.array(finding.table)}[{position}][{code} - 1] : 1.0"
        return f"!{code} || {code} == {position} ? 1.0 : 0.0"

    def number(self, number: Decimal) -> str:
        return repr(float(number))

    def entry(self, entry: Expression) -> str:
        """Under a checksum a quotient is stated, as compilers may round it differently."""
        number = number_in_floats(entry) if self.has_self_test else None
        return super().entry(entry) if number is None else repr(number)

    def code(self, observable: str) -> str:
        return f"evidence->{self.fields[observable].name}"

    def _field(self, name: str, field: str) -> StateField:
        states, constants = self.states[name], []
        for state, word in zip(states, state_words(states)):
            suffix = f"{field.rstrip('_')}_{word}"
            if suffix in C_SUFFIXES:
                suffix += "_2"
            constant = self.prefix + suffix
            meaning = f"the state {state!r} of {name!r}"
            if self._meanings.setdefault(constant, meaning) != meaning:
                raise InputError(
                    f"in C, {constant} would stand for both {self._meanings[constant]} "
                    f"and {meaning}; rename one of them"
                )
            constants.append(constant)
        exact = constants == [f"{self.prefix}{name}_{state}" for state in states]
        constants[0] += " = 1"
        text = enclosed("enum { ", constants, " };")
        if not exact:
            text = f"// {label(name)}: {', '.join(map(label, states))}\n{text}"
        return StateField(field, text, len(states))

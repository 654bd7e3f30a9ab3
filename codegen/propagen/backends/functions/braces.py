"""What JavaScript and C spell alike."""

import abc
import math
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import ClassVar, TypeVar

from propagen.backends.functions.printer import Printer
from propagen.backends.functions.spelling import INDENT, indented, offset
from propagen.circuit.decisions import NeededDecision
from propagen.circuit.losses import Loss, losses
from propagen.circuit.question import CircuitArray, Contraction
from propagen.circuit.statements import (
    ArrayEntry,
    Clear,
    CodeStatement,
    Index,
    Let,
    Loop,
    LoopOver,
    Multiplicand,
    Select,
    StateList,
    Store,
    UnlessZero,
)
from propagen.expressions.shapes import reshaped
from propagen.expressions.tree import Expression, Operation, fold

LINE_LENGTH = 110
T = TypeVar("T")


class BracePrinter(Printer):
    # What declares a value, and a loop's counter.
    constant: ClassVar[str]
    counter: ClassVar[str]
    # A test that an argument has its default, and the operator for the opposite.
    equality: ClassVar[str]
    differs: ClassVar[str]

    @abc.abstractmethod
    def bounded(self, value: str, error: float) -> str:
        """A number that carries a bound on its error."""

    @abc.abstractmethod
    def bounded_argument(self, name: str) -> str:
        """The same for a parameter, which was rounded on its way to a float."""

    @abc.abstractmethod
    def bounded_call(self, operation: Operation, operands: list[str]) -> str: ...

    @abc.abstractmethod
    def checked(self, name: str, bounded: str, may_be_zero: bool) -> str:
        """The plain number, unless too few of its digits are left.

        If it `may_be_zero`, then it is 0 when it has no digits at all.
        """

    def guarded(self, name: str, expression: Expression) -> str:
        def constant(value: Decimal) -> str:
            error = 0 if Decimal(float(value)) == value else math.ulp(value) / 2
            return self.bounded(self.number(value), error)

        def parameter(one: str) -> str:
            return self.bounded_argument(self.values[one])

        text = fold(reshaped(expression), constant, parameter, self.bounded_call)
        return self.checked(name, text, self.derived[name].may_be_zero)

    def exact_if(
        self, defaults: Mapping[str, float | None], exact: float, otherwise: str
    ) -> str:
        tests = (self.equality.format(*pair) for pair in defaults.items())
        return f"{' && '.join(tests)} ? {exact} : {otherwise}"

    @abc.abstractmethod
    def clear(self, array: CircuitArray) -> str: ...

    @abc.abstractmethod
    def select(self, states: StateList, array: CircuitArray) -> Iterator[str]: ...

    @abc.abstractmethod
    def loop_over(self, counter: str, states: StateList) -> str: ...

    def statement(self, statement: CodeStatement) -> Iterator[str]:
        match statement:
            case Let(name, value):
                yield assignment(f"{self.constant} {name} =", self.terms(value))
            case Index(counter, row):
                yield f"{self.counter} {counter} = {self.outcome(row)};"
            case Store(element, value, add):
                start = f"{self.element(element)} {'+=' if add else '='}"
                yield assignment(start, self.terms(value))
            case Clear(array):
                yield self.clear(array)
            case Loop(name, length, body):
                yield from self._nested(self._loop_start(name, length), body)
            case UnlessZero(name, body):
                yield from self._nested(f"if ({name} > 0)", body)
            case Select(states, array):
                yield from self.select(states, array)
            case LoopOver(name, states, body):
                yield from self._nested(self.loop_over(name, states), body)

    def wide_level(
        self,
        step: Contraction,
        array: Callable[[CircuitArray], str],
        add: str,
        one: str,
    ) -> Iterator[str]:
        """A step through a level of a diagram, which only adds, on wide numbers."""

        def element(entry: Multiplicand) -> str:
            assert isinstance(entry, ArrayEntry)
            return f"{array(entry.array)}[{offset(entry, entry.array.axes)}]"

        def lines(statements: Sequence[CodeStatement]) -> Iterator[str]:
            for statement in statements:
                match statement:
                    case Loop(name, length, body):
                        yield f"{self._loop_start(name, length)} {{"
                        yield from indented(lines(body))
                        yield "}"
                    case Index():
                        yield from self.statement(statement)
                    case Store(into, (term,)):
                        addend = element(term[0]) if term else one
                        yield f"{element(into)} = {add}({element(into)}, {addend});"

        block = next(one for one in self.circuit.blocks if one.result is step.result)
        return lines(block.statements)

    def _loop_start(self, name: str, length: int) -> str:
        return f"for ({self.counter} {name} = 0; {name} < {length}; {name}++)"

    def undecided(
        self, decisions: Iterable[NeededDecision], code: Callable[[str], str]
    ) -> Iterator[tuple[str, str]]:
        """Each decision, with each condition under which it is needed but not given."""
        for name, situations in decisions:
            for observed, unobserved in situations:
                tests = [f"!{code(one)}" for one in unobserved]
                for group in observed:
                    either = " || ".join(map(code, group))
                    tests.append(f"({either})" if group[1:] else either)
                yield name, " && ".join(tests)

    def underflows(self, is_tiny: str) -> str:
        """A test that some entry is too small for a float, and not 0. It may be empty."""
        found = []

        def add(loss: Loss, value: str, spell: Callable[[Expression], str]) -> None:
            factors = (f"{spell(one)} {self.differs} 0" for one in loss.factors)
            test = " && ".join([is_tiny.format(value), *factors])
            found.append(f"({test})" if loss.factors else test)

        for name, derived in self.derived.items():
            for loss in losses(derived.expression):
                is_whole = loss.value == derived.expression
                value = self.values[name] if is_whole else self.value(loss.value)
                add(loss, value, self.value)
        for formula in self.formulas:
            for loss in losses(formula):
                add(loss, self.entry(loss.value), self.entry)
        return f" ||\n{INDENT}".join(dict.fromkeys(found))

    def _nested(self, start: str, body: Sequence[CodeStatement]) -> Iterator[str]:
        yield start if len(body) == 1 else f"{start} {{"
        yield from indented(self.statements(body))
        if len(body) > 1:
            yield "}"


def grouped(items: Iterable[T], name: Callable[[T], str], usual: int) -> list[list[T]]:
    """Names choose where a group starts, so a new item seldom moves the others."""
    groups: list[list[T]] = []
    for item in items:
        if not groups or zlib.crc32(name(item).encode()) % usual == 0:
            groups.append([])
        groups[-1].append(item)
    return groups


def assignment(start: str, terms: Sequence[str]) -> str:
    """On one line if it fits, and otherwise with a line for each term."""
    line = f"{start} {' + '.join(terms)};"
    if len(INDENT + line) <= LINE_LENGTH:
        return line
    return f"{start}\n{INDENT}" + f" +\n{INDENT}".join(terms) + ";"


def enclosed(start: str, items: Sequence[str], end: str) -> str:
    """On one line if it fits, and otherwise with a line for each item."""
    line = f"{start}{', '.join(items)}{end}"
    if len(INDENT + line) <= LINE_LENGTH and "\n" not in line:
        return line
    return "\n".join([start.rstrip(), ",\n".join(indented(items)), end.lstrip()])

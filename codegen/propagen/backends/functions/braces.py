"""What JavaScript and C spell alike."""

import abc
import math
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import ClassVar, TypeVar

from propagen.backends.functions.printer import INDENT, Printer, indented
from propagen.circuit.question import Array
from propagen.circuit.statements import (
    Clear,
    Let,
    Loop,
    LoopOver,
    Select,
    Statement,
    States,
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
    equals: ClassVar[str]

    @abc.abstractmethod
    def bounded(self, value: str, error: float) -> str:
        """A number that carries a bound on its error."""

    @abc.abstractmethod
    def bounded_argument(self, name: str) -> str:
        """The same for a parameter, which was rounded on its way to a float."""

    @abc.abstractmethod
    def bounded_call(self, operation: Operation, operands: list[str]) -> str: ...

    @abc.abstractmethod
    def checked(self, name: str, bounded: str) -> str:
        """The plain number, unless too few of its digits are left."""

    def guarded(self, name: str, expression: Expression) -> str:
        def constant(value: Decimal) -> str:
            error = 0 if Decimal(float(value)) == value else math.ulp(value) / 2
            return self.bounded(self.number(value), error)

        def parameter(one: str) -> str:
            return self.bounded_argument(self.values[one])

        text = fold(reshaped(expression), constant, parameter, self.bounded_call)
        return self.checked(name, text)

    def exact_if(
        self, defaults: Mapping[str, float | None], exact: float, otherwise: str
    ) -> str:
        tests = (f"{name} {self.equals} {value}" for name, value in defaults.items())
        return f"{' && '.join(tests)} ? {exact} : {otherwise}"

    @abc.abstractmethod
    def clear(self, array: Array) -> str: ...

    @abc.abstractmethod
    def select(self, states: States, array: Array) -> Iterator[str]: ...

    @abc.abstractmethod
    def loop_over(self, counter: str, states: States) -> str: ...

    def statement(self, statement: Statement) -> Iterator[str]:
        match statement:
            case Let(name, value):
                yield assignment(f"{self.constant} {name} =", self.terms(value))
            case Store(element, value, add):
                start = f"{self.element(element)} {'+=' if add else '='}"
                yield assignment(start, self.terms(value))
            case Clear(array):
                yield self.clear(array)
            case Loop(name, length, body):
                start = f"for ({self.counter} {name} = 0; {name} < {length}; {name}++)"
                yield from self._nested(start, body)
            case UnlessZero(name, body):
                yield from self._nested(f"if ({name} > 0)", body)
            case Select(states, array):
                yield from self.select(states, array)
            case LoopOver(name, states, body):
                yield from self._nested(self.loop_over(name, states), body)

    def undecided(self, code: Callable[[str], str]) -> Iterator[tuple[str, str]]:
        """Each decision, with the condition under which it is needed but not given."""
        for name, observables in self.circuit.decisions:
            observed = " || ".join(map(code, observables))
            yield name, f"!{code(name)}" + (f" && ({observed})" if observed else "")

    def _nested(self, start: str, body: Sequence[Statement]) -> Iterator[str]:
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

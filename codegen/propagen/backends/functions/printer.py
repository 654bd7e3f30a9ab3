"""What the printers share: the spelling of arithmetic, and the parts of a file."""

import abc
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from importlib import resources
from typing import ClassVar, NamedTuple, TypeVar

from propagen.backends.comments import comment_lines
from propagen.backends.functions.names import label
from propagen.backends.functions.tables import gate_rule, table
from propagen.backends.jinja import environment
from propagen.backends.labels import intervals
from propagen.backends.options import MARKER, Options
from propagen.backends.sections import heading
from propagen.circuit.circuit import Language, make_circuit
from propagen.circuit.expressions import Entries
from propagen.circuit.question import Answer, Array, Contraction
from propagen.circuit.statements import (
    Block,
    Element,
    Factor,
    Likelihood,
    Statement,
    Sum,
)
from propagen.expressions.text import FUNCTIONS, expression_text
from propagen.expressions.tree import Expression, Operation, has_operation, names_in
from propagen.identifiers import UniqueNames, identifier
from propagen.planner.plan import Plan

T = TypeVar("T")

INDENT = "    "
UNDECIDED = "the answer depends on the decision {!r}; give it"
_MOST_NAMES_IN_TITLE = 8
_PASTE = "--- Pasted from here\n"


class Share(NamedTuple):
    """An answer's weights as text, and the name of their sum."""

    answer: Answer
    weights: list[str]
    total: str


class Printer(abc.ABC):
    """A subclass names the function and its arguments, and then calls `prepare`."""

    language: ClassVar[Language]
    # Its folder under templates/functions, and the ending of the files there.
    folder: ClassVar[str]
    ending: ClassVar[str]
    comment: ClassVar[str] = "//"
    # Templates for the operations that are calls: in entries, and in derived values.
    entry_calls: Mapping[Operation, str]
    derived_calls: Mapping[Operation, str]

    def __init__(self, plan: Plan, options: Options) -> None:
        self.plan, self.options, self.network = plan, options, plan.network
        self.names = UniqueNames()
        parameters = self.network.parameters
        self.defaults = {
            name: None if parameter.value is None else float(parameter.value)
            for name, parameter in parameters.items()
            if parameter.definition is None
        }
        # For the observables that take readings, the interval of each state.
        self.intervals = {
            name: dict(zip(plan.source.variables[name].states, texts))
            for name, texts in intervals(plan).items()
        }
        # What the code calls each parameter and derived value.
        self.values: dict[str, str] = {}

    def prepare(self, reserved: Iterable[str]) -> None:
        for name in sorted({*reserved, *self.values.values()}):
            self.names.claim(name)
        self.circuit = make_circuit(self.plan, self.language, self.names)
        self.question = self.circuit.question
        entries, variables = Entries(self.network.parameters), self.network.variables
        self.tables = {
            name: table(array, array.variable or variables[name], self.network, entries)
            for name, array in self.question.tables.items()
        }
        # The tables with parameters, and the functions that make them.
        self.varying = {n: t for n, t in self.tables.items() if not t.array.constant}
        self.makers = {
            t.array: self.file_name(f"make_{t.array.name}")
            for t in self.varying.values()
        }
        self.rounds_to_zero = entries.rounds_to_zero
        self.derived = dict(sorted(entries.derived.items()))
        for name in self.derived:
            self.values[name] = self.names.claim(f"derived_{identifier(name)}")
        named = {name for table in self.varying.values() for name in table.arguments}
        trees = [one.expression for one in self.derived.values()]
        named.update(name for tree in trees for name in names_in(tree))
        self.cancels = any(one.cancels for one in self.derived.values())
        self.calls_library = any(
            not one.cancels and has_operation(one.expression, [*FUNCTIONS, "power"])
            for one in self.derived.values()
        )
        self.used_parameters = sorted(named & self.defaults.keys())

    @abc.abstractmethod
    def render(self) -> str: ...

    @abc.abstractmethod
    def statement(self, statement: Statement) -> Iterator[str]: ...

    @abc.abstractmethod
    def likelihood(self, likelihood: Likelihood) -> str: ...

    @abc.abstractmethod
    def unless_observed(self, name: str, lines: Iterable[str]) -> Iterator[str]: ...

    @abc.abstractmethod
    def guarded(self, name: str, expression: Expression) -> str:
        """A derived value in which digits may cancel."""

    @abc.abstractmethod
    def exact_if(
        self, defaults: Mapping[str, float | None], exact: float, otherwise: str
    ) -> str:
        """A value that is stated for where these arguments have their defaults."""

    def fill(self, **values: object) -> str:
        """The language's template of a whole file, filled in."""
        source = self.options.source or self.network.name
        title = (
            f"The probabilities of {_listed(self.plan.targets)}, given whichever are "
            f"known of {_listed(self.plan.observables)}, in the Bayesian network "
            f"{label(source) if source else 'below'}."
        )
        if self.plan.given:
            always = [f"{name}={state}" for name, state in self.plan.given.items()]
            title += f" They are also conditional on {_listed(always)}."
        top = "\n".join([*(self.options.header or "").splitlines(), *_wrapped(title)])
        return self._template(
            "function",
            top="\n".join(
                [f"{self.comment} {MARKER}", *comment_lines(top, self.comment)]
            ),
            heading=lambda title: heading(title, self.comment),
            guard=self.circuit.guard,
            **values,
        )

    def table_text(self, logic: bool) -> str:
        """The model's tables and gates; or else the gates' logic, where code reads it."""
        tables = [
            table
            for table in self.tables.values()
            if table.is_logic == logic
            and (table.array in self.circuit.read or not logic)
        ]
        rules = () if logic else map(gate_rule, self.network.gates.values())
        return self._template(
            "tables",
            rules=list(map(self._commented, rules)),
            tables=tables,
            name=self.array,
            makers=self.makers,
            values=self.values,
            entries=lambda row: ", ".join(map(self.entry, row.entries)),
            labels=lambda row: f"  {self.comment} {row.labels}" if row.labels else "",
        )

    def support(self, wanted: Mapping[str, object]) -> list[str]:
        """The wanted files of support code, without what lets each be checked alone."""
        folder = resources.files("propagen.templates") / "functions" / self.folder
        files = (folder / f"{name}{self.ending}" for name in wanted if wanted[name])
        return [file.read_text("utf-8").partition(_PASTE)[2].strip() for file in files]

    def blocks(self, blocks: Iterable[Block]) -> Iterator[str]:
        for block in blocks:
            result = block.result
            if len(result.axes) > 1 and not (result.variable or self.circuit.arrays):
                axes = ", ".join(map(label, result.axes))
                yield self._commented(f"{result.name}, over {axes}")
            if block.needless_with:
                yield from self.unless_observed(block.needless_with, self.block(block))
            else:
                yield from self.block(block)

    def block(self, block: Block) -> Iterator[str]:
        return self.statements(block.statements)

    def statements(self, statements: Iterable[Statement]) -> Iterator[str]:
        for statement in statements:
            yield from self.statement(statement)

    def terms(self, value: Sum) -> list[str]:
        products = [" * ".join(map(self.factor, term)) or "1.0" for term in value]
        return products or ["0.0"]

    def sum(self, value: Sum) -> str:
        return " + ".join(self.terms(value))

    def factor(self, factor: Factor) -> str:
        if isinstance(factor, Element):
            return self.element(factor)
        return factor if isinstance(factor, str) else self.likelihood(factor)

    def array(self, array: Array) -> str:
        return array.name

    def state_codes(self) -> dict[str, str]:
        """For each observable, the name of the local that holds its state's code."""
        return {
            name: self.names.claim(f"state_{identifier(name)}")
            for name in self.plan.observables
        }

    def file_name(self, wish: str) -> str:
        """A name for something at the top level of the file."""
        return self.names.claim(wish)

    def element(self, element: Element) -> str:
        """A table is a list of rows, and other arrays are flat."""
        array = element.array
        if not array.variable:
            return f"{self.array(array)}[{_offset(element, array.axes)}]"
        row = _offset(element, array.axes[:-1], array.shape[-1])
        return f"{self.array(array)}[{row}][{element.at[array.axes[-1]]}]"

    def position(self, likelihood: Likelihood) -> str:
        """The row of the finding's table or, without one, the code of the state."""
        finding, at = likelihood
        if finding.table:
            return _offset(Element(finding.result, at), finding.result.axes)
        state = at[finding.observable]
        return str(state + 1) if isinstance(state, int) else f"{state} + 1"

    def vector(self, answer: Answer) -> str:
        """The array of an answer's weights, in a circuit of loops."""
        return self.array(answer.weights) + ("[0]" if answer.weights.variable else "")

    def shares(self, listed_in: str) -> Iterator[Share]:
        """A guard leaves the weights in a list, and has checked the other parts."""
        answers = zip(self.question.answers, self.circuit.weights)
        for at, (answer, cells) in enumerate(answers):
            if not self.circuit.guard:
                weights = list(map(self.sum, cells))
            elif answer.target:
                weights = [f"{listed_in}[{at}][{k}]" for k in range(len(cells))]
            else:
                continue
            subject = identifier(answer.target or "elsewhere")
            yield Share(answer, weights, self.names.claim(f"total_{subject}"))

    def number(self, number: Decimal) -> str:
        return repr(float(number)).removesuffix(".0")

    def entry(self, entry: Expression) -> str:
        names = self.values.__getitem__
        return expression_text(entry, self.number, names, self.entry_calls)

    def definitions(self) -> Iterator[tuple[str, str]]:
        """The name and the text of each derived value."""
        names = self.values.__getitem__
        for name, (tree, cancels, exact) in self.derived.items():
            if cancels:
                text = self.guarded(name, tree)
            else:
                text = expression_text(tree, self.number, names, self.derived_calls)
            if exact is not None:
                defaults = {names(one): self.defaults[one] for one in names_in(tree)}
                text = self.exact_if(defaults, exact, text)
            yield names(name), text

    def _template(self, file: str, /, **values: object) -> str:
        path = f"functions/{self.folder}/{file}{self.ending}.jinja"
        return environment().get_template(path).render(values)

    def _commented(self, text: str) -> str:
        return "\n".join(f"{self.comment} {line}" for line in _wrapped(text))


def indented(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        yield textwrap.indent(line, INDENT)


def padded(factors: Sequence[T], absent: T) -> list[T]:
    """Support code multiplies two factors, and a step may have fewer."""
    return [*factors, absent, absent][:2]


def strides(step: Contraction) -> list[tuple[int, int, int, int]]:
    """For each axis: its length, and its stride in the result and in two factors."""
    axes = []
    for axis, size in step.sizes().items():
        left, right = padded([factor.stride(axis) for factor in step.factors], 0)
        axes.append((size, step.result.stride(axis), left, right))
    return axes


def _offset(element: Element, axes: Sequence[str], unit: int = 1) -> str:
    terms, constant = [], 0
    for axis in axes:
        stride, position = element.array.stride(axis) // unit, element.at[axis]
        if isinstance(position, int):
            constant += stride * position
        else:
            terms.append(position if stride == 1 else f"{stride} * {position}")
    return " + ".join([*terms, str(constant)] if constant or not terms else terms)


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, 84, break_long_words=False, break_on_hyphens=False)


def _listed(names: Sequence[str]) -> str:
    if not 0 < len(names) <= _MOST_NAMES_IN_TITLE:
        return f"{len(names):,} variables"
    return ", ".join(map(label, names))

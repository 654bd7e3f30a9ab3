"""What the printers share: the spelling of arithmetic, and the parts of a file."""

import abc
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from importlib import resources
from typing import ClassVar, NamedTuple

from propagen.backends.comments import comment_lines
from propagen.backends.functions.names import label
from propagen.backends.functions.self_test import SelfTest, self_test
from propagen.backends.functions.spelling import indented, listed, offset, wrapped
from propagen.backends.functions.tables import LabelledRow, gate_rule, table
from propagen.backends.jinja import environment
from propagen.backends.labels import intervals
from propagen.backends.options import Options
from propagen.backends.sections import heading
from propagen.circuit.circuit import Language, make_circuit
from propagen.circuit.decisions import decisions_for_evidence
from propagen.circuit.entries import EntrySpeller
from propagen.circuit.question import Answer, CircuitArray
from propagen.circuit.statements import (
    ArrayEntry,
    CodeBlock,
    CodeStatement,
    Likelihood,
    Multiplicand,
    Sum,
)
from propagen.expressions.text import FUNCTIONS, expression_text
from propagen.expressions.tree import Expression, Operation, has_operation, names_in
from propagen.identifiers import UniqueNames, identifier
from propagen.planner.plan import Plan
from propagen.saving.marker import MARKER

UNDECIDED = "the answer depends on the decision {!r}; give it"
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
        self.states = {
            name: self.network.variables[name].states
            for name in sorted({*plan.observables, *plan.targets})
        }
        self.has_probability = "probability" in options.extras
        self.has_self_test = "self-test" in options.extras
        # The decisions that a call may give. Like given findings, they are conditions
        # of the evidence's probability.
        self.choices = [n for n in self.network.decisions if n in plan.observables]
        self.is_conditional = bool(self.choices or plan.given)
        # What the code calls each parameter and derived value.
        self.values: dict[str, str] = {}

    def prepare(self, reserved: Iterable[str]) -> None:
        for name in sorted({*reserved, *self.values.values()}):
            self.names.claim(name)
        unroll = self.options.unroll
        self.circuit = make_circuit(self.plan, self.language, self.names, unroll)
        self.question = self.circuit.question
        self.evidence_decisions = (
            decisions_for_evidence(self.plan) if self.has_probability else []
        )
        entries = EntrySpeller(self.network.parameters)
        self.tables = {
            name: table(array, self.network, entries)
            for name, array in self.question.tables.items()
            if not array.is_logic
        }
        # The tables with parameters, and the functions that make them.
        self.varying = {n: t for n, t in self.tables.items() if not t.array.constant}
        self.makers = {
            t.array: self.file_name(f"make_{t.array.name}")
            for t in self.varying.values()
        }
        self.derived = dict(sorted(entries.derived.items()))
        for name in self.derived:
            self.values[name] = self.names.claim(self._value_name(name))
        named = {name for table in self.varying.values() for name in table.arguments}
        trees = [one.expression for one in self.derived.values()]
        named.update(name for tree in trees for name in names_in(tree))
        self.used_parameters = sorted(named & self.defaults.keys())
        self.cancels = any(one.cancels for one in self.derived.values())
        self.formulas = [f for table in self.varying.values() for f in table.formulas]
        self.plain_values = [
            d.expression for d in self.derived.values() if not d.cancels
        ]
        self.calls_library = any(
            has_operation(tree, [*FUNCTIONS, "power"]) for tree in self.plain_values
        )

    def uses(self, operation: Operation) -> bool:
        """Whether an entry, or a value that is computed in plain floats, has it."""
        trees = [*self.formulas, *self.plain_values]
        return any(has_operation(tree, [operation]) for tree in trees)

    def self_test(self) -> SelfTest | None:
        if not self.has_self_test:
            return None
        decisions = [*self.circuit.decisions, *self.evidence_decisions]
        return self_test(self.question, self.tables.values(), decisions)

    def summed_tables(self, test: SelfTest) -> Iterator[str]:
        """Each table that a checksum covers, with the number of its noisy bits."""
        for one in test.tables:
            array, probes = one.table.array, ", ".join(map(self.number, one.probes))
            rows = array.name if array.constant else f"{self.makers[array]}({probes})"
            yield f"{rows}, {one.noisy_bits}"

    def must_check(self, answer: Answer) -> bool:
        """Whether its total can be 0. With parameters, only a guard lets that happen."""
        may_be_zero = answer.first_of_part and not answer.barren
        return may_be_zero and not (self.circuit.guard or self.formulas)

    def _value_name(self, name: str) -> str:
        """Two words or more, as no language reserves those."""
        word = identifier(name)
        is_parameter = name.removeprefix("not ") in self.network.parameters
        if is_parameter and "_" in word and word[0].isalpha():
            return word
        return f"derived_{word}"

    @abc.abstractmethod
    def render(self) -> str: ...

    @abc.abstractmethod
    def statement(self, statement: CodeStatement) -> Iterator[str]: ...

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

    def fill(self, file: str, /, **values: object) -> str:
        """The language's template of a whole file, filled in."""
        source = self.options.source or self.network.name
        title = (
            f"The probabilities of {listed(self.plan.targets)}, given whichever are "
            f"known of {listed(self.plan.observables)}, in the Bayesian network "
            f"{label(source) if source else 'below'}."
        )
        if self.plan.given:
            always = [f"{name}={state}" for name, state in self.plan.given.items()]
            title += f" They are also conditional on {listed(always)}."
        top = "\n".join([*(self.options.header or "").splitlines(), *wrapped(title)])
        return self._template(
            file,
            top="\n".join(
                [f"{self.comment} {MARKER}", *comment_lines(top, self.comment)]
            ),
            heading=lambda title: heading(title, self.comment),
            guard=self.circuit.guard,
            probability=self.has_probability,
            **values,
        )

    def table_text(self) -> str:
        """The model's derived parameters, gates and tables."""
        rules = [
            f"{label(name)} = {expression_text(parameter.formula)}"
            for name, parameter in self.network.parameters.items()
            if parameter.formula
        ]
        rules += map(gate_rule, self.plan.source.gates.values())

        def comment(row: LabelledRow) -> str:
            return f"  {self.comment} {row.comment}" if row.comment else ""

        return self._template(
            f"tables{self.ending}",
            rules=list(map(self._commented, rules)),
            tables=self.tables.values(),
            name=self.array,
            makers=self.makers,
            values=self.values,
            entries=lambda row: ", ".join(map(self.entry, row.entries)),
            comment=comment,
        )

    def support(self, wanted: Mapping[str, object]) -> list[str]:
        """The wanted files of support code, without what lets each be checked alone."""
        folder = resources.files("propagen.templates") / "functions" / self.folder
        files = (folder / f"{name}{self.ending}" for name in wanted if wanted[name])
        return [file.read_text("utf-8").partition(_PASTE)[2].strip() for file in files]

    def blocks(self, blocks: Iterable[CodeBlock]) -> Iterator[str]:
        for block in blocks:
            result = block.result
            is_plain = result.variable or result.event or self.circuit.arrays
            if len(result.axes) > 1 and not is_plain:
                axes = ", ".join(map(self._axis_label, result.axes))
                yield self._commented(f"{result.name}, over {axes}")
            if block.needless_with:
                yield from self.unless_observed(block.needless_with, self.block(block))
            else:
                yield from self.block(block)

    def block(self, block: CodeBlock) -> Iterator[str]:
        return self.statements(block.statements)

    def statements(self, statements: Iterable[CodeStatement]) -> Iterator[str]:
        for statement in statements:
            yield from self.statement(statement)

    def terms(self, value: Sum) -> list[str]:
        products = [" * ".join(map(self.factor, term)) or "1.0" for term in value]
        return products or ["0.0"]

    def sum(self, value: Sum) -> str:
        return " + ".join(self.terms(value))

    def factor(self, factor: Multiplicand) -> str:
        if isinstance(factor, ArrayEntry):
            return self.element(factor)
        return factor if isinstance(factor, str) else self.likelihood(factor)

    def array(self, array: CircuitArray) -> str:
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

    def element(self, element: ArrayEntry) -> str:
        """A table is a list of rows, and other arrays are flat."""
        array = element.array
        if not array.variable:
            return f"{self.array(array)}[{offset(element, array.axes)}]"
        row = offset(element, array.axes[:-1], array.shape[-1])
        return f"{self.array(array)}[{row}][{element.at[array.axes[-1]]}]"

    def outcome(self, row: ArrayEntry) -> str:
        """The state that a level of a decision diagram has in a row."""
        level = row.array
        return f"{self.array(level)}[{offset(row, level.axes[:-1], level.shape[-1])}]"

    def rules(self) -> list[CircuitArray]:
        """The gates' tables that are read. A rerun makes them from their outcomes."""
        tables = filter(self.circuit.read.__contains__, self.question.tables.values())
        return [table for table in tables if table.is_logic and table.outcomes is None]

    def levels(self) -> Iterator[tuple[CircuitArray, str]]:
        """The levels of a decision diagram that are read, with their outcomes as text."""
        for level in self.question.tables.values():
            if level.outcomes is not None and level in self.circuit.read:
                lines = wrapped(", ".join(map(str, level.outcomes.ravel())))
                yield level, "\n".join(["", *indented(lines), ""])

    def position(self, likelihood: Likelihood) -> str:
        """The row of the finding's table or, without one, the code of the state."""
        finding, at = likelihood
        if finding.table:
            return offset(ArrayEntry(finding.result, at), finding.result.axes)
        state = at[finding.observable]
        return str(state + 1) if isinstance(state, int) else f"{state} + 1"

    def vector(self, answer: Answer) -> str:
        """The array of an answer's weights, in a circuit of loops."""
        return self.array(answer.weights) + ("[0]" if answer.weights.variable else "")

    def shares(self, listed_in: str | None) -> Iterator[Share]:
        """Given a name, the weights are read from that list of lists."""
        answers = zip(self.question.answers, self.circuit.weights)
        for at, (answer, cells) in enumerate(answers):
            if listed_in:
                weights = [f"{listed_in}[{at}][{k}]" for k in range(len(cells))]
            else:
                weights = list(map(self.sum, cells))
            subject = identifier(answer.target or "elsewhere")
            yield Share(answer, weights, self.names.claim(f"total_{subject}"))

    def number(self, number: Decimal) -> str:
        return repr(float(number)).removesuffix(".0")

    def entry(self, entry: Expression) -> str:
        names = self.values.__getitem__
        return expression_text(entry, self.number, names, self.entry_calls)

    def value(self, tree: Expression) -> str:
        names = self.values.__getitem__
        return expression_text(tree, self.number, names, self.derived_calls)

    def definitions(self) -> Iterator[tuple[str, str]]:
        """The name and the text of each derived value."""
        names = self.values.__getitem__
        for name, (tree, cancels, exact, _) in self.derived.items():
            if cancels:
                text = self.guarded(name, tree)
            else:
                text = self.value(tree)
            if exact is not None:
                defaults = {names(one): self.defaults[one] for one in names_in(tree)}
                text = self.exact_if(defaults, exact, text)
            yield names(name), text

    def _template(self, file: str, /, **values: object) -> str:
        path = f"functions/{self.folder}/{file}.jinja"
        return environment().get_template(path).render(values)

    def _axis_label(self, name: str) -> str:
        is_hidden = name in self.network.origins and name not in self.network.gates
        return self.question.titles[name] if is_hidden else label(name)

    def _commented(self, text: str) -> str:
        return "\n".join(f"{self.comment} {line}" for line in wrapped(text))

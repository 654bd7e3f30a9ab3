"""A function in C99 that is also C++: one file, with no allocation."""

import math
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import NamedTuple

from propagen.backends.functions.braces import (
    BracePrinter,
    assignment,
    enclosed,
    grouped,
)
from propagen.backends.functions.c_kernels import Kernels, Parameter, array_parameter
from propagen.backends.functions.names import function_name, label, respelt
from propagen.backends.functions.printer import padded, strides
from propagen.backends.functions.reserved import (
    C_LIBRARY,
    C_LOCALS,
    C_SUFFIXES,
    C_WORDS,
)
from propagen.backends.options import Options
from propagen.circuit.circuit import Language
from propagen.circuit.question import Array, Finding
from propagen.circuit.statements import Likelihood, Loop, Statement, States
from propagen.expressions.text import FUNCTIONS
from propagen.expressions.tree import Operation
from propagen.identifiers import identifier
from propagen.planner.plan import Plan

# What the files of support code have in place of the function's name.
_PLACEHOLDER = "FUNCTION_"
_STAGE_LENGTH = 64
# Unrolling short loops makes a call quicker, and compiling slower.
_MOST_STEPS_UNROLLED = 700
_LONGEST_UNROLLED = 5
_MOST_COPIES = 64


class Field(NamedTuple):
    name: str
    # The constants of its states, each with a comment if it was respelt.
    enumeration: str
    size: int


class CPrinter(BracePrinter):
    language = Language("C", 1_500, 2_000_000_000)
    folder, ending = "c", ".h"
    constant, counter = "const double", "int"
    equals = "=="

    def __init__(self, plan: Plan, options: Options) -> None:
        super().__init__(plan, options)
        reserved = C_WORDS | C_LOCALS | C_LIBRARY
        self._function = function_name(options.function, reserved)
        self._prefix = f"{self._function}_"
        for name in C_SUFFIXES:
            self.names.claim(self._prefix + name)
        asked = sorted({*plan.observables, *plan.targets})
        self._fields = {
            name: self._field(name, field)
            for name, field in respelt(asked, C_WORDS).items()
        }
        self._parameter_fields = respelt(self.defaults, C_WORDS)
        local = respelt(self.defaults, C_WORDS | C_LOCALS)
        self.values = {name: self.names.claim(local[name]) for name in local}
        # Polynomials need no library.
        self.entry_calls = {
            "power": self._prefix + "power({}, {})",
            "or_zero": self._prefix + "or_zero({}, {})",
        }
        self.derived_calls = {
            **self.entry_calls,
            **FUNCTIONS,
            "power": "pow({}, {})",
            "any_of": self._prefix + "any_of({}, {})",
        }
        self.prepare(C_LOCALS)
        tables = self.question.tables.values()
        self._constants = {t: self.file_name(t.name) for t in tables if t.constant}
        self._stages: dict[str, list[str]] = {}
        steps = len(self.question.operations)
        self._unrolls = bool(self.circuit.arrays) and steps <= _MOST_STEPS_UNROLLED
        # The tables that a second run, with wide exponents, has to convert.
        self._widened = [table for table in tables if table in self.circuit.read]

    def render(self) -> str:
        circuit, guard = self.circuit, self.circuit.guard
        has_work = bool(circuit.arrays or guard)
        work = "work"
        while any(field.name == work for field in self._fields.values()):
            work += "s"
        kernels = Kernels(self.file_name)
        steps = (
            self._staged(self._calls(kernels))
            if circuit.arrays
            else self.blocks(circuit.blocks)
        )
        body = [*self._entry(), *steps, *self._exit()]
        results = [step.result for step in self.question.operations]
        wide = [*self._widened, *results] if guard else []
        tables = self.table_text(logic=False)
        support = {
            "apart": has_work,
            "unroll": self._unrolls,
            "normalize": True,
            "select": circuit.possible,
            "parameters": self.varying,
            "derived": self.calls_library,
            "bounded": self.cancels,
            "wide": guard,
        }
        needs_nan = None in self.defaults.values()
        includes = {
            "math": self.calls_library or self.cancels or needs_nan,
            "stdarg": guard,
            "string": has_work,
        }
        return self.fill(
            function=self._function,
            inline=self.options.inline,
            includes=[name for name in includes if includes[name]],
            fields=self._fields.values(),
            observables=[self._fields[name] for name in self.plan.observables],
            targets=[self._fields[name] for name in self.plan.targets],
            defaults={
                self._parameter_fields[name]: "NAN" if value is None else value
                for name, value in self.defaults.items()
            },
            entry_support=self.support(
                {
                    "power": f"{self._prefix}power(" in tables,
                    "zero": self.rounds_to_zero,
                }
            ),
            tables=tables,
            logic=self.table_text(logic=True),
            support=self.support(support),
            work=work if has_work else None,
            varying=self.varying.values(),
            arrays=circuit.arrays,
            possible=circuit.possible,
            wide_arrays=wide,
            memory=self._memory(wide),
            kernels=kernels.all(),
            checks=list(self._checks()),
            body=body,
            wide=self._staged(self._wide()) if guard else [],
            stages=self._stages,
        )

    def support(self, wanted: Mapping[str, object]) -> list[str]:
        texts = super().support(wanted)
        if not self._unrolls:
            texts = [text.replace(f"{_PLACEHOLDER}UNROLL ", "") for text in texts]
        return [text.replace(_PLACEHOLDER, self._prefix) for text in texts]

    def file_name(self, wish: str) -> str:
        """With the function's name in front, so that files can be included together."""
        return super().file_name(self._prefix + wish)

    def array(self, array: Array) -> str:
        return self._constants.get(array, f"work->{array.name}")

    def statement(self, statement: Statement) -> Iterator[str]:
        lines = super().statement(statement)
        if self._unrolls and isinstance(statement, Loop) and _is_short(statement):
            yield f"{self._prefix}UNROLL {next(lines)}"
        yield from lines

    def bounded(self, value: str, error: float) -> str:
        return f"{self._prefix}b_of({value}, {error})"

    def bounded_argument(self, name: str) -> str:
        return f"{self._prefix}b_given({name})"

    def bounded_call(self, operation: Operation, operands: list[str]) -> str:
        return f"{self._prefix}b_{operation}({', '.join(operands)})"

    def checked(self, name: str, bounded: str) -> str:
        return f"{self._prefix}b_checked({bounded})"

    def clear(self, array: Array) -> str:
        return f"memset({self.array(array)}, 0, {array.size} * sizeof(double));"

    def select(self, states: States, array: Array) -> Iterator[str]:
        listed = f"work->{states.name}"
        yield f"{self._prefix}select({listed}, {self.array(array)}, {states.most});"

    def loop_over(self, counter: str, states: States) -> str:
        following = f"work->{states.name}"
        return (
            f"for (int {counter} = {following}[0]; {counter} < {states.most}; "
            f"{counter} = {following}[{counter} + 1])"
        )

    def unless_observed(self, name: str, lines: Iterable[str]) -> Iterator[str]:
        return (f"if (!{self._code(name)}) {line}" for line in lines)

    def likelihood(self, likelihood: Likelihood) -> str:
        finding, position = likelihood.finding, self.position(likelihood)
        code = self._code(finding.observable)
        if finding.table:
            return f"{code} ? {self.array(finding.table)}[{position}][{code} - 1] : 1.0"
        return f"!{code} || {code} == {position} ? 1.0 : 0.0"

    def number(self, number: Decimal) -> str:
        return repr(float(number))

    def _field(self, name: str, field: str) -> Field:
        states = self.network.variables[name].states
        constants = [
            self.names.claim(f"{self._prefix}{field.rstrip('_')}_{identifier(state)}")
            for state in states
        ]
        exact = constants == [f"{self._prefix}{name}_{state}" for state in states]
        constants[0] += " = 1"
        text = enclosed("enum { ", constants, " };")
        if not exact:
            text = f"// {label(name)}: {', '.join(map(label, states))}\n{text}"
        return Field(field, text, len(states))

    def _code(self, observable: str) -> str:
        return f"evidence->{self._fields[observable].name}"

    def _checks(self) -> Iterator[str]:
        """The conditions that make an argument bad."""
        yield "!evidence || !answer"
        for name in self.plan.observables:
            yield f"(unsigned){self._code(name)} > {self._fields[name].size}"
        for _, condition in self.undecided(self._code):
            yield condition

    def _entry(self) -> Iterator[str]:
        if self.defaults:
            yield f"if (!parameters) parameters = &{self._prefix}defaults;"
        for name in self.used_parameters:
            field = self._parameter_fields[name]
            yield f"const double {self.values[name]} = parameters->{field};"
        for name, text in self.definitions():
            yield assignment(f"const double {name} =", [text])
        for table in self.varying.values():
            rows, width = self.array(table.array), table.array.shape[-1]
            arguments = [rows, *(self.values[one] for one in table.arguments)]
            yield enclosed(f"{self.makers[table.array]}(", arguments, ");")
            yield f"for (int row = 0; row < {len(table.rows)}; row++)"
            check = f"{self._prefix}check({rows}[row], {width})"
            yield f"    if (!{check}) return {self._prefix}bad_argument;"

    def _calls(self, kernels: Kernels) -> Iterator[str]:
        for block in self.circuit.blocks:
            step, lines = block.operation, list(self.block(block))
            assert step
            into = Parameter("into", f"double *{self._prefix}ALONE into")
            arguments = {self.array(step.result): into}
            if isinstance(step, Finding):
                arguments[self._code(step.observable)] = Parameter("state", "int state")
                factors = {"table": step.table} if step.table else {}
            else:
                factors = dict(zip(["left", "right"], step.factors))
            for name, array in factors.items():
                arguments[self.array(array)] = array_parameter(name, array)
            if self.circuit.possible:
                listed = f"work->{self.circuit.possible.name}"
                if any(listed in line for line in lines):
                    arguments[listed] = Parameter("next", "int *next")
            call = kernels.call(step.result.name, lines, arguments)
            if block.needless_with:
                yield from self.unless_observed(block.needless_with, [call])
            else:
                yield call

    def _exit(self) -> Iterator[str]:
        prefix, guard = self._prefix, self.circuit.guard
        checks, results = [], []
        for answer, cells in zip(self.question.answers, self.circuit.weights):
            if self.circuit.arrays:
                name = self.vector(answer)
            else:
                name = self.names.claim(f"weights_{identifier(answer.target or '')}")
                texts = list(map(self.sum, cells))
                yield enclosed(f"const double {name}[] = {{", texts, "};")
            vector, observed = f"{name}, {len(cells)}", "1"
            if answer.target:
                into = f"answer->{self._fields[answer.target].name}"
                results.append(f"{prefix}normalize({into}, {vector});")
                is_observable = answer.target in self.plan.observables
                observed = self._code(answer.target) if is_observable else "0"
            if guard:
                checks.append(f"failed |= {prefix}is_faint({vector}, {observed});")
            elif answer.first_of_part:
                checks.append(f"failed |= {prefix}total({vector}) <= 0;")
        # Without arrays, these lines read local values.
        yield from self._staged(checks) if self.circuit.arrays else checks
        way_out = "redo(evidence, answer)" if guard else "impossible_evidence"
        yield f"if (failed) return {prefix}{way_out};"
        yield from self._staged(results) if self.circuit.arrays else results
        for table in self.tables.values():
            unread = table.array.constant and table.array not in self.circuit.read
            if unread and not table.is_logic:
                name = self.array(table.array)
                yield f"(void){name};  // At most its zeros and ones matter."

    def _wide(self) -> Iterator[str]:
        prefix = self._prefix

        def wide(array: Array | None) -> str:
            return f"work->wide.{array.name}" if array else "0"

        for table in self._widened:
            yield f"{prefix}widen({wide(table)}, {self.array(table)}, {table.size});"
        for step in self.question.operations:
            if isinstance(step, Finding):
                into = f"{wide(step.result)}, {step.result.size}"
                width = step.table.shape[-1] if step.table else 0
                rows = f"{wide(step.table)}, {width}"
                yield f"{prefix}finding({into}, {self._code(step.observable)}, {rows});"
            else:
                factors = padded(list(map(wide, step.factors)), "0")
                arrays = ", ".join([wide(step.result), *factors])
                axes = [", ".join(map(str, axis)) for axis in strides(step)]
                numbers = ",  ".join([str(len(axes)), *axes])
                yield f"{prefix}contract({arrays},\n    {numbers});"
        for target, weights, _ in self.question.answers:
            into = f"answer->{self._fields[target].name}" if target else "0"
            yield f"failed |= !{prefix}narrow({into}, {wide(weights)}, {weights.size});"

    def _staged(self, calls: Iterable[str]) -> list[str]:
        """Many calls go into stages, since compilers are slow on a long function."""
        lines = list(calls)
        if len(lines) <= _STAGE_LENGTH:
            return lines
        staged = []
        for group in grouped(lines, _subject, _STAGE_LENGTH):
            name = self.file_name(f"stage_{_subject(group[0])}")
            self._stages[name] = group
            staged.append(f"failed |= {name}(evidence, answer);")
        return staged

    def _memory(self, wide: list[Array]) -> dict[str, str]:
        circuit, tables = self.circuit, self.question.tables.values()
        answers = sum(self._fields[name].size for name in self.plan.targets)
        work = sum(array.size for array in [*circuit.arrays, *self.makers])
        work += 2 * sum(array.size for array in wide)
        work += circuit.possible.most // 2 + 1 if circuit.possible else 0
        stack = max((table.size for table in self.makers), default=0)
        stack += len(self.values) + 128 * bool(circuit.guard)
        if not circuit.arrays:
            stack += sum(len(block.statements) for block in circuit.blocks)
            stack += sum(map(len, circuit.weights))
        return {
            "tables": f"{8 * sum(table.size for table in tables):,}",
            "answer": f"{8 * (answers + work):,}",
            "stack": f"{8 * stack + 256:,}",
        }


def _is_short(loop: Loop) -> bool:
    """Whether it and the loops inside it make few copies of a statement."""
    lengths = [loop.length]
    while isinstance(inner := loop.body[0], Loop):
        loop = inner
        lengths.append(loop.length)
    few = max(lengths) <= _LONGEST_UNROLLED and math.prod(lengths) <= _MOST_COPIES
    return few and len(loop.body) == 1


def _subject(call: str) -> str:
    """The first argument, as an identifier."""
    first = call.partition(",")[0]
    return identifier(first.rpartition(">")[2])

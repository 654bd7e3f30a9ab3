"""A function in C99 that is also C++: one file, with no allocation."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import NamedTuple

from propagen.backends.functions.braces import (
    BracePrinter,
    assignment,
    enclosed,
    grouped,
)
from propagen.backends.functions.c_constants import state_words
from propagen.backends.functions.c_kernels import (
    KernelParameter,
    Kernels,
    array_parameter,
)
from propagen.backends.functions.c_memory import (
    Load,
    code_bytes,
    is_short,
    kernel_frame,
    load,
)
from propagen.backends.functions.names import function_name, label, respelt
from propagen.backends.functions.printer import padded, strides
from propagen.backends.functions.reserved import (
    C_LIBRARY,
    C_LOCALS,
    C_SUFFIXES,
    C_WORDS,
)
from propagen.backends.functions.self_test import SelfTest, number_in_floats
from propagen.backends.options import Options
from propagen.circuit.circuit import FAINT, Language
from propagen.circuit.gates import outcomes
from propagen.circuit.question import Array, Observation
from propagen.circuit.statements import CodeStatement, Likelihood, Loop, StateList
from propagen.errors import InputError
from propagen.expressions.text import FUNCTIONS
from propagen.expressions.tree import Expression, Operation
from propagen.identifiers import identifier
from propagen.planner.plan import Plan

# What the files of support code have in place of the function's name.
_PLACEHOLDER = "FUNCTION_"
_STAGE_LENGTH = 64
# Unrolling short loops makes a call quicker, and compiling slower.
_MOST_STEPS_UNROLLED = 700
# A double of 32 bits holds numbers down to here, with digits to spare.
_LEAST_IN_32_BITS = 1e-30


class StateField(NamedTuple):
    name: str
    # The constants of its states, each with a comment if it was respelt.
    enumeration: str
    size: int


class CPrinter(BracePrinter):
    language = Language("C", 1_500, 2_000_000_000)
    folder, ending = "c", ".h"
    constant, counter = "const double", "int"
    # The cast drops the further digits that some processors give a constant.
    equality, differs = "{} == (double){}", "!="

    def __init__(self, plan: Plan, options: Options) -> None:
        super().__init__(plan, options)
        reserved = C_WORDS | C_LOCALS | C_LIBRARY
        self._function = function_name(options.function, reserved)
        self._prefix = f"{self._function}_"
        for name in C_SUFFIXES:
            self.names.claim(self._prefix + name)
        # The variable and the state that each constant stands for.
        self._meanings: dict[str, str] = {}
        taken = C_WORDS | {"log_probability"} if self.has_probability else C_WORDS
        self._fields = {
            name: self._field(name, field)
            for name, field in respelt(self.states, taken).items()
        }
        for constant in self._meanings:
            self.names.claim(constant)
        self._parameter_fields = respelt(self.defaults, C_WORDS)
        local = respelt(self.defaults, C_WORDS | C_LOCALS)
        self.values = {name: self.names.claim(local[name]) for name in local}
        # Polynomials need no library.
        self.entry_calls = {
            "power": self._prefix + "power({}, {})",
            "or_zero": self._prefix + "or_zero({}, {})",
            "any_of": self._prefix + "any_of_whole({}, {})",
        }
        self.derived_calls = {
            **self.entry_calls,
            **FUNCTIONS,
            "power": "pow({}, {})",
            "any_of": self._prefix + "any_of({}, {})",
        }
        self.prepare(C_LOCALS | C_WORDS)
        tables = self.question.tables.values()
        self._constants = {t: self.file_name(t.name) for t in tables if t.constant}
        self._stages: dict[str, list[str]] = {}
        steps = len(self.question.operations)
        self._unrolls = (
            bool(options.unroll and self.circuit.arrays)
            and steps <= _MOST_STEPS_UNROLLED
        )
        self._loads: dict[str, Load] = {}
        # The tables that a second run, with wide exponents, has to convert.
        self._widened = [t for t in tables if t in self.circuit.read and not t.is_logic]

    def render(self) -> str:
        circuit, guard, test = self.circuit, self.circuit.guard, self.self_test()
        has_work = bool(circuit.arrays or guard or self.varying)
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
        wrapper = list(self._wrapper())
        rerun = self._staged(self._wide()) if guard else []
        results = [step.result for step in self.question.operations]
        wide = [*self._widened, *self.rules(), *results] if guard else []
        tables = self.table_text()
        text = "\n".join([tables, *body, *wrapper])
        entry_support = self.support(
            {
                "power": f"{self._prefix}power(" in text,
                "whole_any_of": f"{self._prefix}any_of_whole(" in text,
                "zero": self.uses("or_zero"),
            }
        )
        is_narrow = not (self.varying or test) and circuit.floor >= _LEAST_IN_32_BITS
        support = self.support(
            {
                "double": not is_narrow,
                "apart": has_work or test or wrapper,
                "unroll": self._unrolls,
                "normalize": True,
                "select": circuit.possible,
                "parameters": self.varying,
                "derived": f"{self._prefix}any_of(" in text,
                "bounded": self.cancels,
                "tiny": f"{self._prefix}is_tiny(" in text,
                "wide": guard,
                "rule": guard and self.rules(),
                "logarithm": guard and self.has_probability,
                "self_test": test,
            }
        )
        needs_math = self.calls_library or self.cancels or self.has_probability
        includes = {
            "math": needs_math or None in self.defaults.values() or "pow(" in text,
            "stdarg": guard,
            "string": has_work or test,
        }
        checks, test_parts = list(self._checks()), (
            self._test_parts(test, work) if test else {}
        )
        code = [*entry_support, *support, *checks, *body, *wrapper, *rerun]
        code += [line for lines in self._stages.values() for line in lines]
        code += [kernel.body for kernel in kernels.all()]
        return self.fill(
            "function.h",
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
            entry_support=entry_support,
            tables=tables,
            diagrams=[
                f"static const unsigned short {self.array(level)}[] = {{{numbers}}};"
                for level, numbers in self.levels()
            ],
            support=support,
            work=work if has_work else None,
            varying=self.varying.values(),
            arrays=circuit.arrays,
            possible=circuit.possible,
            wide_arrays=wide,
            memory=self._memory(wide, code, test),
            kernels=kernels.all(),
            checks=checks,
            body=body,
            wrapper=wrapper,
            wide=rerun,
            stages=self._stages,
            test=test,
            **test_parts,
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

    def statement(self, statement: CodeStatement) -> Iterator[str]:
        lines = super().statement(statement)
        if self._unrolls and isinstance(statement, Loop) and is_short(statement):
            yield f"{self._prefix}UNROLL {next(lines)}"
        yield from lines

    def bounded(self, value: str, error: float) -> str:
        return f"{self._prefix}b_of({value}, {error})"

    def bounded_argument(self, name: str) -> str:
        return f"{self._prefix}b_given({name})"

    def bounded_call(self, operation: Operation, operands: list[str]) -> str:
        return f"{self._prefix}b_{operation}({', '.join(operands)})"

    def checked(self, name: str, bounded: str, may_be_zero: bool) -> str:
        return f"{self._prefix}b_checked({bounded}, {int(may_be_zero)})"

    def clear(self, array: Array) -> str:
        return f"memset({self.array(array)}, 0, {array.size} * sizeof(double));"

    def select(self, states: StateList, array: Array) -> Iterator[str]:
        listed = f"work->{states.name}"
        yield f"{self._prefix}select({listed}, {self.array(array)}, {states.most});"

    def loop_over(self, counter: str, states: StateList) -> str:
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

    def entry(self, entry: Expression) -> str:
        """Under a checksum a quotient is stated, as compilers may round it differently."""
        number = number_in_floats(entry) if "self-test" in self.options.extras else None
        return super().entry(entry) if number is None else repr(number)

    def _field(self, name: str, field: str) -> StateField:
        states, constants = self.states[name], []
        for state, word in zip(states, state_words(states)):
            suffix = f"{field.rstrip('_')}_{word}"
            constant = self._prefix + suffix + "_2" * (suffix in C_SUFFIXES)
            meaning = f"the state {state!r} of {name!r}"
            if self._meanings.setdefault(constant, meaning) != meaning:
                raise InputError(
                    f"in C, {constant} would stand for both {self._meanings[constant]} "
                    f"and {meaning}; rename one of them"
                )
            constants.append(constant)
        exact = constants == [f"{self._prefix}{name}_{state}" for state in states]
        constants[0] += " = 1"
        text = enclosed("enum { ", constants, " };")
        if not exact:
            text = f"// {label(name)}: {', '.join(map(label, states))}\n{text}"
        return StateField(field, text, len(states))

    def _code(self, observable: str) -> str:
        return f"evidence->{self._fields[observable].name}"

    def _checks(self) -> Iterator[str]:
        """The conditions that make an argument bad."""
        yield "!evidence || !answer"
        for name in self.plan.observables:
            yield f"(unsigned){self._code(name)} > {self._fields[name].size}"
        for _, condition in self.undecided(self.circuit.decisions, self._code):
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
            into = KernelParameter("into", f"double *{self._prefix}ALONE into")
            arguments = {self.array(step.result): into}
            if isinstance(step, Observation):
                arguments[self._code(step.observable)] = KernelParameter(
                    "state", "int state"
                )
                factors = {"table": step.table} if step.table else {}
            else:
                factors = dict(zip(["left", "right"], step.factors))
            for name, array in factors.items():
                if not array.is_logic or array.outcomes is not None:
                    arguments[self.array(array)] = array_parameter(name, array)
            if self.circuit.possible:
                listed = f"work->{self.circuit.possible.name}"
                if any(listed in line for line in lines):
                    arguments[listed] = KernelParameter("next", "int *next")
            call = kernels.call(step.result.name, lines, arguments)
            self._loads[call.partition("(")[0]] = load(block.statements, self._unrolls)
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
            vector = f"{name}, {len(cells)}"
            if answer.target:
                into = f"answer->{self._fields[answer.target].name}"
                results.append(f"{prefix}normalize({into}, {vector});")
            if answer.first_of_part:
                too_small = f"< {FAINT}" if guard else "<= 0"
                checks.append(f"failed |= {prefix}total({vector}) {too_small};")
            if answer.first_of_part and self.has_probability:
                results.append(
                    f"answer->log_probability += log({prefix}total({vector}));"
                )
        # Without arrays, these lines read local values.
        yield from self._staged(checks) if self.circuit.arrays else checks
        if guard and (underflows := self.underflows(prefix + "is_tiny({})")):
            yield f"if (failed && ({underflows}))\n    return {prefix}bad_argument;"
        if self.has_probability:
            yield f"answer->log_probability = {'0' if guard else 'failed ? -HUGE_VAL : 0'};"
        way_out = "redo(evidence, answer)" if guard else "impossible_evidence"
        yield f"if (failed) return {prefix}{way_out};"
        yield from self._staged(results) if self.circuit.arrays else results
        for table in self.tables.values():
            if table.array.constant and table.array not in self.circuit.read:
                name = self.array(table.array)
                yield f"(void){name};  // At most its zeros and ones matter."

    def _wrapper(self) -> Iterator[str]:
        """The evidence's probability is conditional on decisions and given findings."""
        if not (
            self.has_probability and (self.is_conditional or self.evidence_decisions)
        ):
            return
        solve = (
            f"{self._prefix}solve({{}}, answer{', parameters' * bool(self.defaults)})"
        )
        codes = [
            self._code(n) if n in self.choices else "0" for n in self.plan.observables
        ]
        yield enclosed(
            f"const {self._prefix}evidence choices = {{", codes or ["0"], "};"
        )
        yield f"int status = {solve.format('&choices')};"
        yield "if (status) return status;"
        yield "const double condition = answer->log_probability;"
        yield f"status = {solve.format('evidence')};"
        yield "if (status) return status;"
        yield "answer->log_probability -= condition;"
        for _, is_open in self.undecided(self.evidence_decisions, self._code):
            yield f"if ({is_open}) answer->log_probability = (double)NAN;"
        yield f"return {self._prefix}ok;"

    def _wide(self) -> Iterator[str]:
        prefix = self._prefix

        def wide(array: Array | None) -> str:
            return f"work->wide.{array.name}" if array else "0"

        for table in self._widened:
            yield f"{prefix}widen({wide(table)}, {self.array(table)}, {table.size});"
        for rule in self.rules():
            assert rule.variable
            states = outcomes(rule.variable)
            shape = f"{rule.shape[-1]}, {len(states)}"
            yield f"{prefix}rule({wide(rule)}, {shape},  {', '.join(map(str, states))});"
        for step in self.question.operations:
            into = wide(step.result)
            if isinstance(step, Observation):
                code = self._code(step.observable)
                rows = (
                    f"{wide(step.table)}, {step.table.shape[-1] if step.table else 0}"
                )
                yield f"{prefix}finding({into}, {step.result.size}, {code}, {rows});"
            elif step.level():
                loops = self.wide_level(
                    step, wide, f"{prefix}add", f"{prefix}make(1, 0)"
                )
                yield "\n".join([f"memset({into}, 0, sizeof {into});", *loops])
            else:
                arrays = ", ".join([into, *padded(list(map(wide, step.factors)), "0")])
                axes = [", ".join(map(str, axis)) for axis in strides(step)]
                numbers = ",  ".join([str(len(axes)), *axes])
                yield f"{prefix}contract({arrays},\n    {numbers});"
        for target, weights, first_of_part, _ in self.question.answers:
            vector = f"{wide(weights)}, {weights.size}"
            into = f"answer->{self._fields[target].name}" if target else "0"
            yield f"failed |= !{prefix}narrow({into}, {vector});"
            if first_of_part and self.has_probability:
                yield f"answer->log_probability += {prefix}wide_log({vector});"

    def _test_parts(self, test: SelfTest, work: str) -> dict[str, object]:
        cases = []
        for evidence, probabilities, logarithm in test.cases:
            codes = [
                (None, *self.states[name]).index(evidence.get(name))
                for name in self.plan.observables
            ]
            known = (
                [*probabilities, logarithm] if self.has_probability else probabilities
            )
            cases.append(f"{_braced(codes or [0])}, {_braced(known)}")
        steps = [
            f"parameters.{self._parameter_fields[name]} = {value};"
            for name, value in test.point.items()
        ]
        for one in test.tables:
            array = one.table.array
            rows = self._constants.get(array, f"answer.{work}.{array.name}")
            if not array.constant:
                probes = ", ".join(map(self.number, one.probes))
                steps.append(f"{self.makers[array]}({rows}, {probes});")
            size = f"{array.size}, {one.noisy_bits}"
            steps.append(f"{self._prefix}checksum(&table_sum, {rows}, {size});")
        targets = [self._fields[name] for name in self.plan.targets]
        starts = itertools.accumulate((field.size for field in targets), initial=0)
        return {
            "cases": cases,
            "known_width": len(known),
            "compared": list(zip(targets, starts)),
            "test_steps": steps,
        }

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

    def _memory(
        self, wide: list[Array], code: list[str], test: SelfTest | None
    ) -> dict[str, str]:
        circuit, tables = self.circuit, self.tables.values()
        answers = sum(self._fields[name].size for name in self.plan.targets)
        answers += self.has_probability
        work = sum(array.size for array in [*circuit.arrays, *self.makers])
        work += 2 * sum(array.size for array in wide)
        work += circuit.possible.most // 2 + 1 if circuit.possible else 0
        constants = 8 * sum(table.array.size for table in tables)
        constants += sum(2 * (one.size // one.shape[-1]) for one, _ in self.levels())

        values = sum(table.size for table in self.makers) + len(self.values)
        if not circuit.arrays:
            values += sum(len(block.statements) for block in circuit.blocks)
            values += sum(map(len, circuit.weights))
        stack = 256 + 8 * values + 512 * self.cancels
        stack += max(kernel_frame(self._loads.values()), 1536 * circuit.guard)

        flash = code_bytes(code, self._loads.values())
        flash += 32 * sum(table.size for table in self.makers)
        flash += code_bytes(map(self.entry, self.formulas), [])
        if test:
            case = 8 * answers + 4 * len(self.plan.observables) + 8
            flash += 512 + 64 * (len(tables) + answers) + case * len(test.cases)
            stack += 256 + 8 * len(self.defaults)
        return {
            "tables": f"{constants:,}",
            "answer": f"{8 * (answers + work):,}",
            "stack": f"{stack:,}",
            "code": f"{flash:,}",
        }


def _braced(numbers: Iterable[float]) -> str:
    return "{" + ", ".join(map(str, numbers)) + "}"


def _subject(call: str) -> str:
    """The first argument, as an identifier."""
    first = call.partition(",")[0]
    return identifier(first.rpartition(">")[2])

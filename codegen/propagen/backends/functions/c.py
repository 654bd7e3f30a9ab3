"""A function in C99 that is also C++: one file, with no allocation."""

from collections.abc import Iterable, Iterator

from propagen.backends.functions.braces import (
    assignment,
    enclosed,
    grouped,
)
from propagen.backends.functions.c_kernels import (
    KernelParameter,
    Kernels,
    array_parameter,
)
from propagen.backends.functions.c_loads import load
from propagen.backends.functions.c_memory import memory
from propagen.backends.functions.c_self_test import self_test_parts
from propagen.backends.functions.c_statements import CStatements
from propagen.backends.functions.spelling import padded, strides
from propagen.backends.options import Options
from propagen.circuit.circuit import FAINT
from propagen.circuit.gates import outcomes
from propagen.circuit.question import CircuitArray, Observation
from propagen.identifiers import identifier
from propagen.planner.plan import Plan

_STAGE_LENGTH = 64
# A double of 32 bits holds numbers down to here, with digits to spare.
_LEAST_IN_32_BITS = 1e-30


class CPrinter(CStatements):
    def __init__(self, plan: Plan, options: Options) -> None:
        super().__init__(plan, options)
        tables = self.question.tables.values()
        self._stages: dict[str, list[str]] = {}
        # The tables that a second run, with wide exponents, has to convert.
        self._widened = [t for t in tables if t in self.circuit.read and not t.is_logic]

    def render(self) -> str:
        circuit, guard, test = self.circuit, self.circuit.guard, self.self_test()
        has_work = bool(circuit.arrays or guard or self.varying)
        work = "work"
        while any(field.name == work for field in self.fields.values()):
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
                "power": f"{self.prefix}power(" in text,
                "whole_any_of": f"{self.prefix}any_of_whole(" in text,
                "zero": self.uses("or_zero"),
            }
        )
        is_narrow = not (self.varying or test) and circuit.floor >= _LEAST_IN_32_BITS
        support = self.support(
            {
                "double": not is_narrow,
                "apart": has_work or test or wrapper,
                "unroll": self.unrolls,
                "normalize": True,
                "select": circuit.possible,
                "parameters": self.varying,
                "derived": f"{self.prefix}any_of(" in text,
                "bounded": self.cancels,
                "tiny": f"{self.prefix}is_tiny(" in text,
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
        checks = list(self._checks())
        code = [*entry_support, *support, *checks, *body, *wrapper, *rerun]
        code += [line for lines in self._stages.values() for line in lines]
        code += [kernel.body for kernel in kernels.all()]
        return self.fill(
            "function.h",
            function=self.function,
            inline=self.options.inline,
            includes=[name for name in includes if includes[name]],
            fields=self.fields.values(),
            observables=[self.fields[name] for name in self.plan.observables],
            targets=[self.fields[name] for name in self.plan.targets],
            defaults={
                self.parameter_fields[name]: "NAN" if value is None else value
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
            memory=memory(self, wide, code, test),
            kernels=kernels.all(),
            checks=checks,
            body=body,
            wrapper=wrapper,
            wide=rerun,
            stages=self._stages,
            test=test,
            **(self_test_parts(self, test, work) if test else {}),
        )

    def _checks(self) -> Iterator[str]:
        """The conditions that make an argument bad."""
        yield "!evidence || !answer"
        for name in self.plan.observables:
            yield f"(unsigned){self.code(name)} > {self.fields[name].size}"
        for _, condition in self.undecided(self.circuit.decisions, self.code):
            yield condition

    def _entry(self) -> Iterator[str]:
        if self.defaults:
            yield f"if (!parameters) parameters = &{self.prefix}defaults;"
        for name in self.used_parameters:
            given = f"{self.prefix}parameter(parameters->{self.parameter_fields[name]})"
            yield assignment(f"const double {self.values[name]} =", [given])
        for name, text in self.definitions():
            yield assignment(f"const double {name} =", [text])
        for table in self.varying.values():
            rows, width = self.array(table.array), table.array.shape[-1]
            arguments = [rows, *(self.values[one] for one in table.arguments)]
            yield enclosed(f"{self.makers[table.array]}(", arguments, ");")
            yield f"for (int row = 0; row < {len(table.rows)}; row++)"
            check = f"{self.prefix}check({rows}[row], {width})"
            yield f"    if (!{check}) return {self.prefix}bad_argument;"

    def _calls(self, kernels: Kernels) -> Iterator[str]:
        for block in self.circuit.blocks:
            step, lines = block.operation, list(self.block(block))
            assert step
            into = KernelParameter("into", f"double *{self.prefix}ALONE into")
            arguments = {self.array(step.result): into}
            if isinstance(step, Observation):
                arguments[self.code(step.observable)] = KernelParameter(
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
            self.loads[call.partition("(")[0]] = load(block.statements, self.unrolls)
            if block.needless_with:
                yield from self.unless_observed(block.needless_with, [call])
            else:
                yield call

    def _exit(self) -> Iterator[str]:
        prefix, guard = self.prefix, self.circuit.guard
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
                into = f"answer->{self.fields[answer.target].name}"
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
        rest = "answer, parameters" if self.defaults else "answer"
        codes = [
            self.code(n) if n in self.choices else "0" for n in self.plan.observables
        ]
        yield enclosed(
            f"const {self.prefix}evidence choices = {{", codes or ["0"], "};"
        )
        yield f"int status = {self.prefix}solve(&choices, {rest});"
        yield "if (status) return status;"
        yield "const double condition = answer->log_probability;"
        yield f"status = {self.prefix}solve(evidence, {rest});"
        yield "if (status) return status;"
        yield "answer->log_probability -= condition;"
        for _, is_open in self.undecided(self.evidence_decisions, self.code):
            yield f"if ({is_open}) answer->log_probability = (double)NAN;"
        yield f"return {self.prefix}ok;"

    def _wide(self) -> Iterator[str]:
        prefix = self.prefix

        def wide(array: CircuitArray | None) -> str:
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
                code = self.code(step.observable)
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
            into = f"answer->{self.fields[target].name}" if target else "0"
            yield f"failed |= !{prefix}narrow({into}, {vector});"
            if first_of_part and self.has_probability:
                yield f"answer->log_probability += {prefix}wide_log({vector});"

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


def _subject(call: str) -> str:
    """The first argument, as an identifier."""
    first = call.partition(",")[0]
    return identifier(first.rpartition(">")[2])

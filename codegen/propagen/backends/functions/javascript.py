"""A function in JavaScript: one ES module, with types in JSDoc."""

import re
from collections.abc import Iterable, Iterator, Sequence

from propagen.backends.functions.braces import (
    BracePrinter,
    assignment,
    enclosed,
    grouped,
)
from propagen.backends.functions.names import function_name, quoted, respelt
from propagen.backends.functions.printer import UNDECIDED, indented, padded, strides
from propagen.backends.functions.reserved import JAVASCRIPT_WORDS
from propagen.backends.labels import interval_source
from propagen.backends.options import Options
from propagen.circuit.circuit import Language
from propagen.circuit.question import Array, Finding
from propagen.circuit.statements import Block, Likelihood, States
from propagen.expressions.tree import Operation
from propagen.planner.plan import Plan

_STAGE_LENGTH = 8
_CALLS: dict[Operation, str] = {
    "power": "Math.pow({}, {})",
    "exp": "Math.exp({})",
    "log": "Math.log({})",
    "expm1": "Math.expm1({})",
    "log1p": "Math.log1p({})",
    "any_of": "anyOf({}, {})",
    "or_zero": "orZero({}, {})",
}
_METHODS = {"any_of": "anyOf", "mean_failure": "meanFailure"}


class JavaScriptPrinter(BracePrinter):
    # Engines do not optimise a function that is much longer.
    language = Language("JavaScript", 1_500, 100_000_000, unrolled=24)
    folder, ending = "javascript", ".mjs"
    constant, counter = "const", "let"
    equals = "==="

    def __init__(self, plan: Plan, options: Options) -> None:
        super().__init__(plan, options)
        reserved = JAVASCRIPT_WORDS
        self._function = function_name(options.function, reserved)
        self.values = respelt(self.defaults, reserved)
        self.entry_calls = self.derived_calls = _CALLS
        self.prepare([self._function, *reserved])
        self._codes = self.state_codes()

    def render(self) -> str:
        blocks, guard = self.circuit.blocks, self.circuit.guard
        varying = [block for block in blocks if not block.constant]
        stages = self._stages(varying) if self.circuit.arrays else {}
        calls = [f"{name}(seen);" for name in stages]
        wanted = {
            "states": True,
            "readings": self.intervals,
            "parameters": self.defaults,
            "zero": self.rounds_to_zero,
            "derived": self.calls_library,
            "bounded": self.cancels,
            "wide": guard,
        }

        def labels(name: str) -> list[str]:
            return list(map(quoted, self.network.variables[name].states))

        return self.fill(
            function=self._function,
            key=_key,
            quoted=quoted,
            observables={name: labels(name) for name in self.plan.observables},
            targets={name: labels(name) for name in self.plan.targets},
            intervals={
                name: ", ".join(map(_interval, texts.values()))
                for name, texts in self.intervals.items()
            },
            defaults={
                name: "undefined" if value is None else value
                for name, value in self.defaults.items()
            },
            tables=self.table_text(logic=False),
            logic=self.table_text(logic=True),
            support=self.support(wanted),
            arrays=self.circuit.arrays,
            possible=self.circuit.possible,
            at_load=list(self.blocks(block for block in blocks if block.constant)),
            stages=stages,
            body=[*self._entry(), *(calls or self._reading(varying)), *self._exit()],
            wide_tables=[array.name for array in self.makers],
            wide=list(self._wide()) if guard else [],
        )

    def bounded(self, value: str, error: float) -> str:
        return f"new Bounded({value}, {error})" if error else f"new Bounded({value})"

    def bounded_argument(self, name: str) -> str:
        return f"Bounded.given({name})"

    def bounded_call(self, operation: Operation, operands: list[str]) -> str:
        method = _METHODS.get(operation, operation)
        return f"{operands[0]}.{method}({', '.join(operands[1:])})"

    def checked(self, name: str, bounded: str) -> str:
        return f"{bounded}.checked({quoted(name)})"

    def clear(self, array: Array) -> str:
        return f"{array.name}.fill(0);"

    def select(self, states: States, array: Array) -> Iterator[str]:
        yield f"{states.name} = [];"
        yield f"{array.name}.forEach((weight, at) => weight && {states.name}.push(at));"

    def loop_over(self, counter: str, states: States) -> str:
        return f"for (const {counter} of {states.name})"

    def unless_observed(self, name: str, lines: Iterable[str]) -> Iterator[str]:
        yield f"if (!{self._codes[name]}) {{"
        yield from indented(lines)
        yield "}"

    def likelihood(self, likelihood: Likelihood) -> str:
        finding, position = likelihood.finding, self.position(likelihood)
        code = self._codes[finding.observable]
        if finding.table:
            return f"{code} ? {finding.table.name}[{position}][{code} - 1] : 1"
        return f"!{code} || {code} === {position} ? 1 : 0"

    def _stages(self, blocks: Sequence[Block]) -> dict[str, list[str]]:
        """Functions that are short enough for engines to optimise."""
        groups = grouped(blocks, lambda block: block.result.name, _STAGE_LENGTH)
        return {
            self.file_name(f"stage_{group[0].result.name}"): self._reading(group)
            for group in groups
        }

    def _reading(self, blocks: Sequence[Block]) -> list[str]:
        """The blocks, after the states that they read."""
        read = sorted(
            {name for b in blocks if (name := b.observable or b.needless_with)}
        )
        codes = [f"const {self._codes[name]} = {_code(name)};" for name in read]
        return [*codes, *self.blocks(blocks)]

    def _entry(self) -> Iterator[str]:
        given = "withReadings(evidence)" if self.intervals else "evidence"
        yield f"const seen = statesOf({given});"
        for name, condition in self.undecided(_is_observed):
            cause = quoted(UNDECIDED.format(name))
            yield f"if ({condition})\n    throw new Error({cause});"
        if self.defaults:
            yield "const values = valuesOf(parameters);"
        for name in self.used_parameters:
            yield f"const {self.values[name]} = parameter(values, {quoted(name)});"
        for name, text in self.definitions():
            yield assignment(f"const {name} =", [text])
        for name, table in self.varying.items():
            arguments = [self.values[one] for one in table.arguments]
            made = enclosed(f"{self.makers[table.array]}(", arguments, ")")
            # Stages find it at the top level.
            declared = "" if self.circuit.arrays else "const "
            yield f"{declared}{table.array.name} = checked({quoted(name)}, {made});"

    def _exit(self) -> Iterator[str]:
        if self.circuit.guard:
            yield from self._guard()
        results = {}
        for answer, weights, total in self.shares("weights"):
            yield assignment(f"const {total} =", weights)
            if answer.first_of_part and not self.circuit.guard:
                yield f'if ({total} <= 0) throw new Error("the evidence is impossible");'
            if answer.target:
                states = self.network.variables[answer.target].states
                items = [f"{_own(s)}: {w} / {total}" for s, w in zip(states, weights)]
                start = f"{_own(answer.target)}: {{ "
                results[answer.target] = enclosed(start, items, " }")
        yield enclosed("return { ", [results[t] for t in self.plan.targets], " };")

    def _guard(self) -> Iterator[str]:
        answers, weights = self.question.answers, self.circuit.weights
        if self.circuit.arrays:
            vectors = list(map(self.vector, answers))
        else:
            vectors = [enclosed("[", list(map(self.sum, one)), "]") for one in weights]
        observed = [_is_observed(a.target) if a.target else "true" for a in answers]
        arguments = ["seen", *(array.name for array in self.makers)]
        yield "/** @type {ArrayLike<number>[]} */"
        yield enclosed("let weights = [", vectors, "];")
        yield enclosed("if (isFaint(weights, [", observed, "]))")
        yield from indented([enclosed("weights = wideWeights(", arguments, ");")])

    def _wide(self) -> Iterator[str]:
        def operand(array: Array) -> str:
            return f"widened({array.name})" if array.variable else array.name

        for step in self.question.operations:
            if isinstance(step, Finding):
                table = f", {step.table.name}" if step.table else ""
                value = f"finding({_code(step.observable)}, {step.result.size}{table})"
            else:
                factors = padded(list(map(operand, step.factors)), "ONE")
                axes = list(map(list, strides(step)))
                value = f"contract({', '.join(factors)}, {axes})"
            yield assignment(f"const {step.result.name} =", [value])
        weights = [f"narrowed({operand(a.weights)})" for a in self.question.answers]
        yield enclosed("return [", weights, "];")


def _interval(text: str) -> str:
    return f"[{interval_source(text, quoted, lambda n: n.replace('inf', 'Infinity'))}]"


def _code(observable: str) -> str:
    return f"seen.get({quoted(observable)}) ?? 0"


def _is_observed(observable: str) -> str:
    return f"seen.has({quoted(observable)})"


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) else quoted(name)


def _own(name: str) -> str:
    """A key in an object's literal, where one spelling would set the prototype."""
    return f"[{quoted(name)}]" if name == "__proto__" else _key(name)

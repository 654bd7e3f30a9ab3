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
from propagen.backends.functions.printer import UNDECIDED
from propagen.backends.functions.reserved import JAVASCRIPT_WORDS
from propagen.backends.functions.self_test import SelfTest
from propagen.backends.functions.spelling import exported, indented, padded, strides
from propagen.backends.labels import interval_source
from propagen.backends.options import Options
from propagen.circuit.circuit import Language
from propagen.circuit.decisions import NeededDecision
from propagen.circuit.gates import outcomes
from propagen.circuit.question import CircuitArray, Observation
from propagen.circuit.statements import CodeBlock, Likelihood, StateList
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
_IMPOSSIBLE = 'ImpossibleEvidence("the evidence is impossible")'
_UNDERFLOW = "the evidence is very unlikely, and an entry is too small for a float"
_METHODS = {"any_of": "anyOf", "mean_failure": "meanFailure"}


class JavaScriptPrinter(BracePrinter):
    # Engines do not optimise a function that is much longer.
    language = Language("JavaScript", 1_500, 100_000_000, unrolled=24)
    folder, ending = "javascript", ".mjs"
    constant, counter = "const", "let"
    equality, differs = "{} === {}", "!=="

    def __init__(self, plan: Plan, options: Options) -> None:
        super().__init__(plan, options)
        reserved = JAVASCRIPT_WORDS
        self._function = function_name(options.function, reserved)
        self.values = respelt(self.defaults, reserved)
        self.entry_calls = self.derived_calls = _CALLS
        self.prepare([*exported(self._function), *reserved])
        self._codes = self.state_codes()

    def render(self) -> str:
        interface = {
            "function": self._function,
            "key": _key,
            "own": _own,
            "quoted": quoted,
            "enclosed": enclosed,
            "states": {n: list(map(quoted, one)) for n, one in self.states.items()},
            "observables": self.plan.observables,
            "observable_labels": list(map(quoted, self.plan.observables)),
            "targets": self.plan.targets,
            "intervals": {
                name: ", ".join(map(_interval, texts.values()))
                for name, texts in self.intervals.items()
            },
            "defaults": {
                name: "undefined" if value is None else value
                for name, value in self.defaults.items()
            },
        }
        if self.options.declarations:
            return self.fill(
                "declarations.d.mts", has_test=self.has_self_test, **interface
            )
        return self.fill("function.mjs", **interface, **self._implementation())

    def _implementation(self) -> dict[str, object]:
        """With a logarithm or a self-test, the arithmetic is a function of its own."""
        blocks, guard, test = self.circuit.blocks, self.circuit.guard, self.self_test()
        varying = [block for block in blocks if not block.constant]
        stages = self._stages(varying) if self.circuit.arrays else {}
        calls = [f"{name}(seen);" for name in stages]
        is_split = self.has_probability or bool(test and guard)
        solving = [*self._tables(), *(calls or self._reading(varying))]
        solving += self._exit(is_split, can_be_forced=bool(test))
        call = (
            f"return solved(seen{', parameters' if self.defaults else ''}).marginals;"
        )
        wanted = {
            "states": True,
            "readings": self.intervals,
            "parameters": self.defaults,
            "zero": self.uses("or_zero"),
            "derived": self.uses("any_of"),
            "bounded": self.cancels,
            "wide": guard,
            "rule": guard and self.rules(),
            "logarithm": guard and self.has_probability,
            "self_test": test,
        }
        choices = [f"name === {quoted(name)}" for name in self.choices]
        return {
            "tables": self.table_text(),
            "support": self.support(wanted),
            "arrays": self.circuit.arrays,
            "diagrams": [
                f"const {one.name} = [{text}];" for one, text in self.levels()
            ],
            "possible": self.circuit.possible,
            "at_load": list(self.blocks(block for block in blocks if block.constant)),
            "stages": stages,
            "solving": solving if is_split else [],
            "body": [
                *self._entry(self.circuit.decisions),
                *([call] if is_split else solving),
            ],
            "log_entry": list(self._entry(self.evidence_decisions)),
            "is_conditional": self.is_conditional,
            "is_choice": " || ".join(choices) or "false",
            "wide_tables": [array.name for array in self.makers],
            "wide": list(self._wide()) if guard else [],
            "test": test,
            **(self._test_parts(test) if test else {}),
        }

    def bounded(self, value: str, error: float) -> str:
        return f"new Bounded({value}, {error})" if error else f"new Bounded({value})"

    def bounded_argument(self, name: str) -> str:
        return f"Bounded.given({name})"

    def bounded_call(self, operation: Operation, operands: list[str]) -> str:
        method = _METHODS.get(operation, operation)
        return f"{operands[0]}.{method}({', '.join(operands[1:])})"

    def checked(self, name: str, bounded: str, may_be_zero: bool) -> str:
        arguments = f"{quoted(name)}, true" if may_be_zero else quoted(name)
        return f"{bounded}.checked({arguments})"

    def clear(self, array: CircuitArray) -> str:
        return f"{array.name}.fill(0);"

    def select(self, states: StateList, array: CircuitArray) -> Iterator[str]:
        yield f"{states.name} = [];"
        yield f"{array.name}.forEach((weight, at) => weight && {states.name}.push(at));"

    def loop_over(self, counter: str, states: StateList) -> str:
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

    def _stages(self, blocks: Sequence[CodeBlock]) -> dict[str, list[str]]:
        """Functions that are short enough for engines to optimise."""
        groups = grouped(blocks, lambda block: block.result.name, _STAGE_LENGTH)
        return {
            self.file_name(f"stage_{group[0].result.name}"): self._reading(group)
            for group in groups
        }

    def _reading(self, blocks: Sequence[CodeBlock]) -> list[str]:
        """The blocks, after the states that they read."""
        read = sorted(
            {name for b in blocks if (name := b.observable or b.needless_with)}
        )
        codes = [f"const {self._codes[name]} = {_code(name)};" for name in read]
        return [*codes, *self.blocks(blocks)]

    def _entry(self, decisions: Iterable[NeededDecision]) -> Iterator[str]:
        given = "withReadings(evidence)" if self.intervals else "evidence"
        yield f"const seen = statesOf({given});"
        for name, condition in self.undecided(decisions, _is_observed):
            cause = quoted(UNDECIDED.format(name))
            yield f"if ({condition})\n    throw new Error({cause});"

    def _tables(self) -> Iterator[str]:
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

    def _exit(self, is_split: bool, can_be_forced: bool) -> Iterator[str]:
        guard = self.circuit.guard
        if guard:
            yield from self._guard(can_be_forced)
        results, logarithms = {}, ["scale"] if guard else []
        for answer, weights, total in self.shares("weights" if guard else None):
            is_logged = answer.first_of_part and self.has_probability
            must_check = self.must_check(answer)
            if answer.target or is_logged or must_check:
                yield assignment(f"const {total} =", weights)
            if is_logged:
                logarithms.append(f"Math.log({total})")
            if must_check:
                yield f"if ({total} <= 0) throw new {_IMPOSSIBLE};"
            if answer.target:
                states = self.states[answer.target]
                items = [f"{_own(s)}: {w} / {total}" for s, w in zip(states, weights)]
                start = f"{_own(answer.target)}: {{ "
                results[answer.target] = enclosed(start, items, " }")
        marginals = [results[target] for target in self.plan.targets]
        if not is_split:
            yield enclosed("return { ", marginals, " };")
            return
        yield enclosed("const marginals = { ", marginals, " };")
        if self.has_probability:
            yield assignment("const logarithm =", logarithms or ["0"])
            yield "return { marginals, logarithm };"
        else:
            yield "return { marginals };"

    def _guard(self, can_be_forced: bool) -> Iterator[str]:
        answers, weights = self.question.answers, self.circuit.weights
        if self.circuit.arrays:
            vectors = list(map(self.vector, answers))
        else:
            vectors = [enclosed("[", list(map(self.sum, one)), "]") for one in weights]
        yield "/** @type {ArrayLike<number>[]} */"
        yield enclosed("let weights = [", vectors, "];")
        rerun = []
        if underflows := self.underflows("Math.abs({}) < 1e-300"):
            test = f"!inWide && ({underflows})" if can_be_forced else underflows
            rerun.append(f"if ({test})\n    throw new Error({quoted(_UNDERFLOW)});")
        arguments = ["seen", *(array.name for array in self.makers)]
        rerun.append(enclosed("const rerun = wideWeights(", arguments, ");"))
        rerun.append("weights = rerun.map(narrowed);")
        if self.has_probability:
            yield "let scale = 0;"
            parts = [at for at, answer in enumerate(answers) if answer.first_of_part]
            rerun.append(
                assignment("scale =", [f"wideLog(rerun[{at}])" for at in parts])
            )
        forced = "inWide || " if can_be_forced else ""
        yield f"if ({forced}weights.some(isFaint)) {{"
        yield from indented(rerun)
        yield "}"

    def _wide(self) -> Iterator[str]:
        def operand(array: CircuitArray) -> str:
            if array.variable and array.is_logic:
                return f"rule({array.shape[-1]}, {outcomes(array.variable)})"
            return f"widened({array.name})" if array.variable else array.name

        for step in self.question.operations:
            start = f"const {step.result.name} ="
            if isinstance(step, Observation):
                table = f", {step.table.name}" if step.table else ""
                code = _code(step.observable)
                yield f"{start} finding({code}, {step.result.size}{table});"
            elif step.level():
                yield f"{start} new Array({step.result.size}).fill(wide(0));"
                yield from self.wide_level(step, operand, "wideSum", "ONE[0]")
            else:
                factors = ", ".join(padded(list(map(operand, step.factors)), "ONE"))
                axes = list(map(list, strides(step)))
                yield assignment(start, [f"contract({factors}, {axes})"])
        weights = [operand(answer.weights) for answer in self.question.answers]
        yield enclosed("return [", weights, "];")

    def _test_parts(self, test: SelfTest) -> dict[str, object]:
        cases = []
        for evidence, probabilities, logarithm in test.cases:
            pairs = (
                f"{_own(name)}: {quoted(state)}" for name, state in evidence.items()
            )
            ending = f", {logarithm}" if self.has_probability else ""
            cases.append(f"{_object(pairs)}, {probabilities}{ending}")
        return {
            "cases": cases,
            "summed": [f"[{text}]" for text in self.summed_tables(test)],
            "point": _object(f"{_own(name)}: {x}" for name, x in test.point.items()),
            "listed": [
                f"marginals[{quoted(target)}][{quoted(state)}]"
                for target in self.plan.targets
                for state in self.states[target]
            ],
        }


def _object(pairs: Iterable[str]) -> str:
    inside = ", ".join(pairs)
    return f"{{ {inside} }}" if inside else "{}"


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

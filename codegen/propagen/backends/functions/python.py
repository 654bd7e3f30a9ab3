"""A function in Python, on the standard library alone."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence

from propagen.backends.functions.names import function_name, respelt
from propagen.backends.functions.printer import (
    UNDECIDED,
    Printer,
    indented,
    padded,
    strides,
)
from propagen.backends.functions.reserved import PYTHON_GLOBALS, PYTHON_WORDS
from propagen.backends.labels import interval_source
from propagen.backends.options import Options
from propagen.backends.python.definitions import lambda_text
from propagen.backends.python.literals import string
from propagen.backends.python.pasting import support_file
from propagen.circuit.circuit import Language
from propagen.circuit.question import Array, Finding
from propagen.circuit.statements import (
    Block,
    Let,
    Likelihood,
    Loop,
    LoopOver,
    Select,
    Statement,
    Store,
    UnlessZero,
)
from propagen.expressions.tree import Constant, Expression, Operation, names_in
from propagen.planner.plan import Plan

_LONGEST_SUM = 256
_ENTRY_CALLS: dict[Operation, str] = {"or_zero": "_or_zero({}, {})"}
_CALLS: dict[Operation, str] = {
    **_ENTRY_CALLS,
    "power": '_apply("pow", {}, {})',
    "exp": '_apply("exp", {})',
    "log": '_apply("log", {})',
    "expm1": '_apply("expm1", {})',
    "log1p": '_apply("log1p", {})',
    "any_of": "_any_of({}, {})",
}


class PythonPrinter(Printer):
    language = Language("Python", 20_000, 3_000_000, names_entries=True)
    folder, ending, comment = "python", ".py", "#"

    def __init__(self, plan: Plan, options: Options) -> None:
        super().__init__(plan, options)
        reserved = PYTHON_WORDS | PYTHON_GLOBALS
        self._function = function_name(options.function, reserved, any_script=True)
        # A parameter gives way to a variable of the same name.
        parameters = {
            name: f"{name} " if name in plan.observables else name
            for name in self.defaults
        }
        wishes = [*plan.observables, *parameters.values()]
        spelt = respelt(wishes, PYTHON_WORDS, any_script=True)
        self._arguments = {name: spelt[name] for name in plan.observables}
        self.entry_calls, self.derived_calls = _ENTRY_CALLS, _CALLS
        self.values = {name: spelt[wish] for name, wish in parameters.items()}
        self.prepare([self._function, *self._arguments.values()])
        self._codes = self.state_codes()
        self._unknown = self.names.claim("unknown")
        self._answers = {answer.weights for answer in self.question.answers}
        self._lookups: list[str] = []

    def render(self) -> str:
        import black

        blocks, guard = self.circuit.blocks, self.circuit.guard
        at_load = list(self.blocks(block for block in blocks if block.constant))
        arithmetic = list(self.blocks(block for block in blocks if not block.constant))
        wanted = {
            "states": self.plan.observables,
            "readings": self.intervals,
            "columns": self._lookups,
            "loops": self.circuit.arrays,
            "parameters": self.varying,
            "zero": self.rounds_to_zero,
            "derived": self.calls_library,
            "precise": self.cancels,
            "defaults": any(d.at_defaults is not None for d in self.derived.values()),
            "wide": guard,
        }
        variables = self.network.variables
        tables = {logic: self.table_text(logic) for logic in (False, True)}
        shared = [support_file("model/bounded").body] if self.cancels else []
        text = self.fill(
            function=self._function,
            states={
                string(name): list(map(string, variables[name].states))
                for name in self.plan.observables
            },
            intervals={
                string(name): ", ".join(map(_interval, texts, texts.values()))
                for name, texts in self.intervals.items()
            },
            tables=_placeholder(False),
            logic=_placeholder(True) if tables[True] else "",
            uses=wanted,
            has_parameters=bool(self.defaults),
            support=[*shared, *self.support(wanted)],
            at_load=at_load + self._lookups,
            signature=list(self._signature()),
            body=[*self._entry(), "", *arithmetic, "", *self._exit()],
            wide_arguments=self._wide_arguments(),
            wide=list(self._wide()) if guard else [],
        )
        # Black is slow, and would break the rows, so the tables go in afterwards.
        text = black.format_str(text, mode=black.Mode())
        for logic, rows in tables.items():
            text = text.replace(f"\n{_placeholder(logic)}", f"\n{rows}")
        return text

    def guarded(self, name: str, expression: Expression) -> str:
        inputs = names_in(expression)
        formula = lambda_text(expression, inputs, plain_integers=False)
        arguments = [formula, *(self.values[one] for one in inputs)]
        return f"_precisely({', '.join(arguments)})"

    def exact_if(
        self, defaults: Mapping[str, float | None], exact: float, otherwise: str
    ) -> str:
        tests = [f"{name} == {value}" for name, value in defaults.items()]
        test = " & ".join(f"({one})" for one in tests) if tests[1:] else tests[0]
        return f"_exact_if({test}, {exact}, {otherwise})"

    def block(self, block: Block) -> Iterator[str]:
        lets = [one for one in block.statements if isinstance(one, Let)]
        if self.circuit.arrays:
            size, kind = block.result.size, "Any" if self.varying else "float"
            is_declared = block.needless_with and block.result in self._answers
            annotation = "" if is_declared else f": list[{kind}]"
            yield f"{block.result.name}{annotation} = [0.0] * {size}"
        elif block.observable and (lookup := self._lookup(block.result, lets)):
            yield lookup
            return
        yield from super().block(block)

    def statement(self, statement: Statement) -> Iterator[str]:
        match statement:
            case Let(name, value):
                yield f"{name} = {self.sum(value)}"
            case Store(element, value, add):
                place = self.element(element)
                # Arrays of different shapes cannot be added in place.
                adding = f"= {place} +" if self.varying else "+="
                yield f"{place} {adding if add else '='} {self.sum(value)}"
            case Loop():
                yield from self._loops(statement)
            case UnlessZero(_, body) if self.varying:
                yield from self.statements(body)
            case Select(states, _) if self.varying:
                yield f"{states.name} = _range({states.most})"
            case Select(states, array):
                yield f"{states.name} = _nonzero({array.name})"
            case LoopOver(counter, states, body):
                yield f"for {counter} in {states.name}:"
                yield from indented(self.statements(body))
            case UnlessZero(name, body):
                yield f"if {name}:"
                yield from indented(self.statements(body))

    def unless_observed(self, name: str, lines: Iterable[str]) -> Iterator[str]:
        yield f"if not {self._codes[name]}:"
        yield from indented(lines)

    def likelihood(self, likelihood: Likelihood) -> str:
        finding, position = likelihood.finding, self.position(likelihood)
        code = self._codes[finding.observable]
        if finding.table:
            return f"{finding.table.name}[{position}][{code} - 1] if {code} else 1.0"
        return f"1.0 if {code} in (0, {position}) else 0.0"

    def entry(self, entry: Expression) -> str:
        if isinstance(entry, Constant):
            return repr(float(entry.value))
        return super().entry(entry)

    def _loops(self, loop: Loop) -> Iterator[str]:
        """One statement for a whole nest, as Python allows only 20 levels."""
        nest = [loop]
        while len(nest[-1].body) == 1 and isinstance(nest[-1].body[0], Loop):
            nest.append(nest[-1].body[0])
        counters = ", ".join(one.counter for one in nest)
        lengths = ", ".join(str(one.length) for one in nest)
        yield f"for {counters} in {'_grid' if nest[1:] else '_range'}({lengths}):"
        yield from indented(self.statements(nest[-1].body))

    def _lookup(self, result: Array, lets: Sequence[Let]) -> str | None:
        """All of a finding's entries at once, from a list that is made on import."""
        entries = {
            tuple(factor.at.values()): (let.name, factor.finding)
            for let in lets
            for factor in let.value[0]
            if isinstance(factor, Likelihood)
        }
        _, (_, observable, table) = next(iter(entries.values()))
        if table and not table.constant:
            return None
        columns = self.names.claim(f"{result.name}_by_state")
        made = table.name if table else _identity(result.size)
        self._lookups.append(f"{columns} = _columns({made})")
        places = itertools.product(*map(range, result.shape))
        names = [entries[at][0] if at in entries else "_" for at in places]
        return f"{_unpacked(names)} = {columns}[{self._codes[observable]}]"

    def _signature(self) -> Iterator[str]:
        if self._arguments or self.defaults:
            yield "*"
        for name, argument in self._arguments.items():
            states = ", ".join(map(string, self.network.variables[name].states))
            number = " | float" if name in self.intervals else ""
            yield f"{argument}: Literal[{states}]{number} | None = None"
        for name, value in self.defaults.items():
            yield f"{self.values[name]}: Any = {value}"
        yield f"**{self._unknown}: NoReturn"

    def _entry(self) -> Iterator[str]:
        yield f"if {self._unknown}:"
        yield _raise(f'f"unknown variable or parameter in {{[*{self._unknown}]}}"')
        read = {block.observable for block in self.circuit.blocks}
        labels = {
            name: f"_read({string(name)}, {given})" if name in self.intervals else given
            for name, given in self._arguments.items()
        }
        if labels:
            yield "try:"
            for name, label in labels.items():
                code = self._codes[name] if name in read or self.circuit.guard else "_"
                yield f"    {code} = _CODES[{string(name)}][{label}]"
            yield "except (KeyError, TypeError):"
            yield f"    raise _unknown_state({', '.join(labels.values())}) from None"
        for name, observables in self.circuit.decisions:
            tests = [f"{self._arguments[one]} is not None" for one in observables]
            and_observed = f" and ({' or '.join(tests)})" if tests else ""
            yield f"if {self._arguments[name]} is None{and_observed}:"
            yield _raise(string(UNDECIDED.format(name)))
        for name in self.used_parameters:
            argument = self.values[name]
            yield f"{argument} = _parameter({string(name)}, {argument})"
        if self.derived:
            yield "try:"
            yield from indented(f"{name} = {text}" for name, text in self.definitions())
            yield "except (ArithmeticError, ValueError):"
            yield _raise('"a derived parameter has no value here"') + " from None"
        for name, table in self.varying.items():
            arguments = ", ".join(self.values[one] for one in table.arguments)
            made = f"{self.makers[table.array]}({arguments})"
            yield f"{table.array.name} = _checked({string(name)}, {made})"

    def _exit(self) -> Iterator[str]:
        listed = self.names.claim("weights")
        if self.circuit.guard:
            vectors = (", ".join(map(self.sum, one)) for one in self.circuit.weights)
            observed = (
                self._codes.get(answer.target, "0") if answer.target else "1"
                for answer in self.question.answers
            )
            yield f"{listed} = [{', '.join(f'[{vector}]' for vector in vectors)}]"
            yield f"if _is_faint({listed}, [{', '.join(observed)}]):"
            yield f"    {listed} = _wide_weights({', '.join(self._wide_arguments())})"
        results = {}
        for answer, weights, total in self.shares(listed):
            yield f"{total} = {_total(weights)}"
            if answer.first_of_part and not self.circuit.guard:
                yield f"if not {total}:"
                yield _raise('"the evidence is impossible"')
            if answer.target:
                states = map(string, self.network.variables[answer.target].states)
                items = [f"{s}: {w} / {total}" for s, w in zip(states, weights)]
                results[answer.target] = f"{string(answer.target)}: {_dict(items)}"
        yield f"return {_dict(results[name] for name in self.plan.targets)}"

    def _wide_arguments(self) -> list[str]:
        return [*self._codes.values(), *(array.name for array in self.makers)]

    def _wide(self) -> Iterator[str]:
        def operand(array: Array) -> str:
            return f"_widened({array.name})" if array.variable else array.name

        for step in self.question.operations:
            if isinstance(step, Finding):
                code = self._codes[step.observable]
                table = step.table.name if step.table else "None"
                value = f"_finding({code}, {step.result.size}, {table})"
            else:
                factors = padded(list(map(operand, step.factors)), "[1]")
                value = f"_contract({', '.join(factors)}, {strides(step)})"
            yield f"{step.result.name} = {value}"
        weights = (f"_narrowed({operand(a.weights)})" for a in self.question.answers)
        yield f"return [{', '.join(weights)}]"


def _placeholder(logic: bool) -> str:
    """A line that no header or name can be, as theirs have a space after the #."""
    return f"#: {'logic' if logic else 'tables'}\n"


def _interval(state: str, text: str) -> str:
    items = interval_source(text, string, lambda n: n.replace("inf", 'float("inf")'))
    return f"{string(state)}: ({items})"


def _dict(items: Iterable[str]) -> str:
    return "{" + ", ".join(items) + "}"


def _raise(message: str) -> str:
    return f"    raise ValueError({message})"


def _total(weights: list[str]) -> str:
    """In groups, since Python compiles a sum by recursion over its terms."""
    starts = range(0, len(weights), _LONGEST_SUM)
    groups = [" + ".join(weights[at : at + _LONGEST_SUM]) for at in starts]
    return " + ".join(f"({group})" for group in groups) if groups[1:] else groups[0]


def _identity(size: int) -> str:
    return f"[[float(i == j) for i in range({size})] for j in range({size})]"


def _unpacked(names: Sequence[str]) -> str:
    return ", ".join(names) if names[1:] else f"({names[0]},)"

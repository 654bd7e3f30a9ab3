"""A function in Python, on the standard library alone."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from propagen.backends.functions.names import function_name, respelt
from propagen.backends.functions.printer import UNDECIDED
from propagen.backends.functions.python_statements import PythonStatements, unpacked
from propagen.backends.functions.python_support import (
    calculation_for,
    imports_and_support,
    symbols_may_underflow,
)
from propagen.backends.functions.reserved import PYTHON_GLOBALS, PYTHON_WORDS
from propagen.backends.functions.self_test import SelfTest
from propagen.backends.functions.spelling import exported, indented
from propagen.backends.labels import interval_source
from propagen.backends.options import Options
from propagen.backends.python.literals import string, strings
from propagen.circuit.circuit import Language
from propagen.circuit.decisions import NeededDecision
from propagen.expressions.text import expression_text
from propagen.expressions.tree import Constant, Expression, Name, Operation, names_in
from propagen.planner.plan import Plan

_LONGEST_SUM = 256
# No header or name can be this line, as theirs have a space after the #.
_TABLES = "#: tables\n"
_ENTRY_CALLS: dict[Operation, str] = {
    "or_zero": "_or_zero({}, {})",
    "any_of": "_any_of({}, {})",
}
_CALLS: dict[Operation, str] = {
    **_ENTRY_CALLS,
    "power": "_power({}, {})",
    "exp": '_apply("exp", {})',
    "log": '_apply("log", {})',
    "expm1": '_apply("expm1", {})',
    "log1p": '_apply("log1p", {})',
}


class PythonPrinter(PythonStatements):
    """With a rerun or a logarithm, the arithmetic is a function that serves them all."""

    language = Language(
        "Python", 20_000, 10_000_000, names_entries=True, rerun_shares_constants=True
    )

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
        self.prepare([*exported(self._function), *self._arguments.values()])
        self.codes, self.lookups = self.state_codes(), {}
        self.widen = self.names.claim("widen") if self.circuit.guard else None
        self._is_split = self.circuit.guard or self.has_probability
        self._unknown = self.names.claim("unknown")
        self._states = self.names.claim("states")
        self._values = self.names.claim("values")
        self._weights = self.names.claim("weights")
        # The formulas in which digits may cancel, by the names of their objects.
        self._precise: dict[str, str] = {}
        # The names that are a whole entry of a table, and so are never negative.
        self._whole_entries = {f.name for f in self.formulas if isinstance(f, Name)}

    def render(self) -> str:
        import black

        blocks, test = self.circuit.blocks, self.self_test()
        at_load = list(self.blocks(block for block in blocks if block.constant))
        arithmetic = [
            *self._tables(),
            "",
            *self.blocks(block for block in blocks if not block.constant),
        ]
        at_load += [
            f"{name}: list[Any] = {text}" for name, text in self.lookups.items()
        ]
        at_load += [f"{name} = {text}" for name, text in self._precise.items()]
        vectors = (_list(map(self.sum, one)) for one in self.circuit.weights)
        weights = [*self._unpacking(), *arithmetic, f"return {_list(vectors)}"]
        steps = self._solving(narrow=True) if self._is_split else arithmetic
        imports, support = imports_and_support(self)
        text = self.fill(
            "function.py",
            function=self._function,
            imports=imports,
            states={string(name): strings(one) for name, one in self.states.items()},
            observables=strings(self.plan.observables),
            intervals={
                string(name): ", ".join(map(_interval, texts, texts.values()))
                for name, texts in self.intervals.items()
            },
            tables=_TABLES,
            support=support,
            at_load=[
                *(f"{one.name} = [{text}]" for one, text in self.levels()),
                *at_load,
            ],
            number="Any" if self.defaults else "float",
            weights=weights if self._is_split else [],
            inner_signature=self._inner_signature(),
            signature=list(self._signature()),
            body=[*self._entry(self.circuit.decisions), *steps, "", *self._exit()],
            log_signature=f"{self._states}: list[int], {self._values}: list[Any]",
            log_total=list(self._log_total()),
            log_body=[*self._entry(self.evidence_decisions), *self._log_probability()],
            test=test,
            **(self._test_parts(test) if test else {}),
        )
        # Black is slow, and would break the rows, so the tables go in afterwards.
        text = black.format_str(text, mode=black.Mode())
        return text.replace(f"\n{_TABLES}", f"\n{self.table_text()}")

    def guarded(self, name: str, expression: Expression) -> str:
        formula, text = f"_formula_{self.values[name]}", expression_text(expression)
        self._precise[formula] = f"{calculation_for(expression).name}({string(text)})"
        inputs = [self.values[one] for one in names_in(expression)]
        is_entry = name in self._whole_entries
        return f"_precisely({', '.join([formula, str(is_entry), *inputs])})"

    def exact_if(
        self, defaults: Mapping[str, float | None], exact: float, otherwise: str
    ) -> str:
        tests = [f"{name} == {value}" for name, value in defaults.items()]
        test = " & ".join(f"({one})" for one in tests) if tests[1:] else tests[0]
        return f"_exact_if({test}, {exact}, {otherwise})"

    def entry(self, entry: Expression) -> str:
        if isinstance(entry, Constant):
            return repr(float(entry.value))
        return super().entry(entry)

    def _signature(self) -> Iterator[str]:
        if self._arguments or self.defaults:
            yield "*"
        for name, argument in self._arguments.items():
            states = ", ".join(map(string, self.states[name]))
            number = " | float" if name in self.intervals else ""
            yield f"{argument}: Literal[{states}]{number} | None = None"
        for name, value in self.defaults.items():
            yield f"{self.values[name]}: Any = {value}"
        yield f"**{self._unknown}: NoReturn"

    def _inner_signature(self) -> str:
        widen = f", {self.widen}: Any" if self.widen else ""
        return f"{self._states}: list[int], {self._values}: Any{widen}"

    def _unpacking(self) -> Iterator[str]:
        if self.codes:
            yield f"{unpacked(list(self.codes.values()))} = {self._states}"
        if names := [self.values[name] for name in self.used_parameters]:
            yield f"{unpacked(names)} = {self._values}"

    def _entry(self, decisions: Iterable[NeededDecision]) -> Iterator[str]:
        yield f"if {self._unknown}:"
        yield _raise(f'f"unknown variable or parameter in {{[*{self._unknown}]}}"')
        yield from self._reading_states()
        for name, situations in decisions:
            for observed, unobserved in situations:
                tests = [f"{self._arguments[one]} is None" for one in unobserved]
                for group in observed:
                    arguments = (self._arguments[one] for one in group)
                    either = " or ".join(f"{one} is not None" for one in arguments)
                    tests.append(f"({either})" if group[1:] else either)
                yield f"if {' and '.join(tests)}:"
                yield _raise(string(UNDECIDED.format(name)))
        values = {
            self.values[name]: f"_parameter({string(name)}, {self.values[name]})"
            for name in self.used_parameters
        }
        if self._is_split:
            yield f"{self._values}: list[Any] = {_list(values.values())}"
        else:
            yield from (f"{argument} = {value}" for argument, value in values.items())

    def _reading_states(self) -> Iterator[str]:
        labels = {
            name: f"_read({string(name)}, {given})" if name in self.intervals else given
            for name, given in self._arguments.items()
        }
        if not labels:
            if self._is_split:
                yield f"{self._states}: list[int] = []"
            return
        codes = {name: f"_CODES[{string(name)}][{labels[name]}]" for name in labels}
        yield "try:"
        if self._is_split:
            yield f"    {self._states} = {_list(codes.values())}"
        else:
            read = {block.observable for block in self.circuit.blocks}
            for name, code in codes.items():
                yield f"    {self.codes[name] if name in read else '_'} = {code}"
        yield "except (KeyError, TypeError):"
        yield f"    raise _unknown_state({', '.join(labels.values())}) from None"

    def _tables(self) -> Iterator[str]:
        if self.derived:
            yield "try:"
            yield from indented(f"{name} = {text}" for name, text in self.definitions())
            yield "except (ArithmeticError, ValueError):"
            yield _raise('"a derived parameter has no value here"') + " from None"
        for name, table in self.varying.items():
            arguments = ", ".join(self.values[one] for one in table.arguments)
            checked = [string(name), f"{self.makers[table.array]}({arguments})"]
            checked += [self.widen] if self.widen else []
            yield f"{table.array.name} = _checked({', '.join(checked)})"

    def _solving(self, narrow: bool) -> Iterator[str]:
        """Leaves the weights in a list, from a rerun if they are faint."""
        states, values, weights = self._states, self._values, self._weights
        widen = ", _floats" if self.widen else ""
        yield f"{weights} = _weights({states}, {values}{widen})"
        if not self.circuit.guard:
            return
        if symbols_may_underflow(self):
            yield f"if _is_faint({weights}) or _has_symbols({values}):"
        else:
            yield f"if _is_faint({weights}):"
        rerun = f"_wide_weights({states}, {values})"
        if narrow:
            rerun = f"[_narrowed(one) for one in {rerun}]"
        yield f"    {weights} = {rerun}"

    def _exit(self) -> Iterator[str]:
        results = {}
        listed = self._weights if self._is_split else None
        for answer, weights, total in self.shares(listed):
            must_check = self.must_check(answer)
            if answer.target or must_check:
                yield f"{total} = {_total(weights)}"
            if must_check:
                yield f"if not {total}:"
                yield '    raise ImpossibleEvidence("the evidence is impossible")'
            if answer.target:
                states = map(string, self.states[answer.target])
                items = [f"{s}: {w} / {total}" for s, w in zip(states, weights)]
                results[answer.target] = f"{string(answer.target)}: {_dict(items)}"
        yield f"return {_dict(results[name] for name in self.plan.targets)}"

    def _log_total(self) -> Iterator[str]:
        yield from self._solving(narrow=False)
        parts = [
            at for at, one in enumerate(self.question.answers) if one.first_of_part
        ]
        yield f"return sum(_log(sum({self._weights}[at])) for at in {parts})"

    def _log_probability(self) -> Iterator[str]:
        total = f"_log_total({self._states}, {self._values})"
        if not self.is_conditional:
            yield f"return {total}"
            return
        chosen = _list(
            f"{self._states}[{at}]" if name in self.choices else "0"
            for at, name in enumerate(self.plan.observables)
        )
        name, kind = self.names.claim("logarithm"), "Any" if self.defaults else "float"
        condition = f"_log_total({chosen}, {self._values})"
        yield f"{name}: {kind} = _log_quotient({total}, {condition})"
        yield f"return {name}"

    def _test_parts(self, test: SelfTest) -> dict[str, object]:
        cases = []
        for evidence, probabilities, logarithm in test.cases:
            pairs = (
                f"{string(self._arguments[n])}: {string(s)}"
                for n, s in evidence.items()
            )
            ending = f", {logarithm}" if self.has_probability else ""
            cases.append(f"{_dict(pairs)}, {probabilities}{ending}")
        places = {answer.target: at for at, answer in enumerate(self.question.answers)}
        point = self.defaults | test.point
        return {
            "cases": cases,
            "summed": [f"({text})" for text in self.summed_tables(test)],
            "point": _dict(f"{string(self.values[n])}: {point[n]}" for n in test.point),
            "argument_names": strings(self._arguments.values()),
            "test_values": [point[name] for name in self.used_parameters],
            "target_places": [places[name] for name in self.plan.targets],
        }


def _interval(state: str, text: str) -> str:
    items = interval_source(text, string, lambda n: n.replace("inf", 'float("inf")'))
    return f"{string(state)}: ({items})"


def _list(items: Iterable[str]) -> str:
    return "[" + ", ".join(items) + "]"


def _dict(items: Iterable[str]) -> str:
    return "{" + ", ".join(items) + "}"


def _raise(message: str) -> str:
    return f"    raise ValueError({message})"


def _total(weights: Sequence[str]) -> str:
    """In groups, since Python compiles a sum by recursion over its terms."""
    starts = range(0, len(weights), _LONGEST_SUM)
    groups = [" + ".join(weights[at : at + _LONGEST_SUM]) for at in starts]
    return " + ".join(f"({group})" for group in groups) if groups[1:] else groups[0]

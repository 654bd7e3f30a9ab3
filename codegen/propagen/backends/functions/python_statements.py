"""A circuit's arithmetic in Python."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from propagen.backends.functions.printer import Printer
from propagen.backends.functions.spelling import INDENT, indented
from propagen.circuit.question import CircuitArray, Observation
from propagen.circuit.statements import (
    ArrayEntry,
    CodeBlock,
    CodeStatement,
    Index,
    Let,
    Likelihood,
    Loop,
    LoopOver,
    Select,
    Store,
    UnlessZero,
)

_LONGEST_LINE = 100


class PythonStatements(Printer):
    folder, ending, comment = "python", ".py", "#"

    # For each observable, the local that holds its state's code.
    codes: dict[str, str]
    # The function through which findings and tables pass, so that a rerun can widen them.
    widen: str | None
    # Lists that are made on import, by name. They have a finding for each code.
    lookups: dict[str, str]

    def blocks(self, blocks: Iterable[CodeBlock]) -> Iterator[str]:
        """Black would spread the indices of a loop's entries over many lines."""
        lines = list(super().blocks(blocks))
        is_kept = lines and self.circuit.arrays
        return iter(["# fmt: off", *lines, "# fmt: on"] if is_kept else lines)

    def block(self, block: CodeBlock) -> Iterator[str]:
        lets = [one for one in block.statements if isinstance(one, Let)]
        result, step = block.result, block.operation
        if isinstance(step, Observation) and (found := self._lookup(step)):
            yield f"{result.name} = {found}"
            yield from self.statements(
                s for s in block.statements if isinstance(s, Select)
            )
        elif self.circuit.arrays:
            is_answer = any(a.weights is result for a in self.question.answers)
            kind = "Any" if self.varying else "float"
            annotation = "" if block.needless_with and is_answer else f": list[{kind}]"
            yield f"{result.name}{annotation} = [0.0] * {result.size}"
            yield from super().block(block)
        elif result.variable:
            yield from self._named_entries(result, lets)
        elif block.observable:
            yield from self._named_likelihoods(result, lets)
        else:
            yield from super().block(block)

    def statement(self, statement: CodeStatement) -> Iterator[str]:
        match statement:
            case Let(name, value):
                yield f"{name} = {self.sum(value)}"
            case Index(counter, element):
                yield f"{counter} = {self.outcome(element)}"
            case Store(element, value, add):
                place = self.element(element)
                # Arrays of different shapes cannot be added in place.
                adding = f"= {place} +" if self.varying else "+="
                yield _assignment(
                    f"{place} {adding if add else '='}", self.terms(value)
                )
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
        yield f"if not {self.codes[name]}:"
        yield from indented(lines)

    def likelihood(self, likelihood: Likelihood) -> str:
        """From a table with parameters. Other findings are looked up whole."""
        finding, position = likelihood.finding, self.position(likelihood)
        assert finding.table
        code = self.codes[finding.observable]
        return f"{finding.table.name}[{position}][{code} - 1] if {code} else 1.0"

    def _loops(self, loop: Loop) -> Iterator[str]:
        """One statement for a whole nest, as Python allows only 20 levels."""
        nest = [loop]
        while len(nest[-1].body) == 1 and isinstance(nest[-1].body[0], Loop):
            nest.append(nest[-1].body[0])
        counters = ", ".join(one.counter for one in nest)
        lengths = ", ".join(str(one.length) for one in nest)
        yield f"for {counters} in {'_grid' if nest[1:] else '_range'}({lengths}):"
        yield from indented(self.statements(nest[-1].body))

    def _named_entries(self, table: CircuitArray, lets: Sequence[Let]) -> Iterator[str]:
        width = table.shape[-1]
        rows: dict[int, list[str]] = {}
        for name, ((element,),) in lets:
            assert isinstance(element, ArrayEntry)
            place = sum(table.stride(axis) * int(at) for axis, at in element.at.items())
            rows.setdefault(place // width, ["_"] * width)[place % width] = name
        for row, names in rows.items():
            yield f"{unpacked(names)} = {table.name}[{row}]"

    def _named_likelihoods(
        self, result: CircuitArray, lets: Sequence[Let]
    ) -> Iterator[str]:
        """All of a finding's entries at once, unless its table has parameters."""
        entries = {}
        for name, ((likelihood,),) in lets:
            assert isinstance(likelihood, Likelihood)
            entries[tuple(likelihood.at.values())] = name
            finding = likelihood.finding
        if found := self._lookup(finding):
            places = itertools.product(*map(range, result.shape))
            yield f"{unpacked([entries.get(at, '_') for at in places])} = {found}"
        else:
            yield from self.statements(lets)

    def _lookup(self, finding: Observation) -> str | None:
        table, size = finding.table, finding.result.size
        if table and not table.constant:
            return None
        if table:
            name = f"_columns_{table.name}"
            self.lookups[name] = f"[(1.0,) * {size}, *zip(*{table.name})]"
        elif size == 2:
            name = "_seen_of_2"
            self.lookups[name] = "[(1.0, 1.0), (1.0, 0.0), (0.0, 1.0)]"
        else:
            name = f"_seen_of_{size}"
            row = f"tuple(float(code in (0, at + 1)) for at in range({size}))"
            self.lookups[name] = f"[{row} for code in range({size + 1})]"
        found = f"{name}[{self.codes[finding.observable]}]"
        return f"{self.widen}({found})" if self.widen else found


def _assignment(start: str, terms: Sequence[str]) -> str:
    """On one line if it is short, and otherwise with a line for each term."""
    line = f"{start} {' + '.join(terms)}"
    if len(line) <= _LONGEST_LINE:
        return line
    return f"{start} (\n{INDENT}" + f"\n{INDENT}+ ".join(terms) + ")"


def unpacked(names: Sequence[str]) -> str:
    return ", ".join(names) if names[1:] else f"({names[0]},)"

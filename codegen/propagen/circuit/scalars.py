"""A small question, as a named value for each entry that is neither 0 nor 1."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping

from propagen.circuit.question import (
    CircuitArray,
    CircuitQuestion,
    Contraction,
    Observation,
)
from propagen.circuit.statements import (
    ArrayEntry,
    CodeBlock,
    CodeStatement,
    Let,
    Likelihood,
    ProductTerm,
    Sum,
)
from propagen.identifiers import UniqueNames, identifier

# A product of named values.
NamedProduct = tuple[str, ...]

ZERO: Sum = ()
ONE: Sum = ((),)


class Scalars:
    """Sharing goes by the structure alone, so that a changed number moves nothing."""

    def __init__(
        self, question: CircuitQuestion, names: UniqueNames, name_entries: bool
    ):
        self._question, self._names = question, names
        network = question.plan.network
        self._states = {
            name: [identifier(state) for state in variable.states]
            for name, variable in network.variables.items()
        }
        for name in network.hidden:
            if network.variables[name].states == ("1", "0"):
                self._states[name] = ["yes", "no"]
        self._initials = {name: _initials(s) for name, s in self._states.items()}
        self._name_entries = name_entries
        # For each entry of each array: ZERO, ONE, or one name alone.
        self._cells: dict[CircuitArray, list[Sum]] = {}
        self._lets: list[tuple[CircuitArray, Let]] = []
        self._shared: dict[tuple[tuple[str, ...], ...], Sum] = {}
        # For a name, the sets of names that it sums to 1 with.
        self._rows: dict[str, list[frozenset[str]]] = {}
        # For each array, its names that stand for one product, and the factors of that.
        self._products: dict[CircuitArray, dict[str, NamedProduct]] = defaultdict(dict)
        self._readers = Counter(answer.weights for answer in question.answers)
        for step in question.operations:
            self._readers.update(step.factors if isinstance(step, Contraction) else ())
        self._constants: set[str] = set()
        # Names that are spelt as the table entries that they stand for.
        self._entries: dict[str, ArrayEntry] = {}
        for table in question.tables.values():
            self._cells[table] = list(self._table(table))
            self._note_rows(table)
        for operation in question.operations:
            if isinstance(operation, Observation):
                self._cells[operation.result] = list(self._finding(operation))
            else:
                self._cells[operation.result] = list(self._contraction(operation))
                self._note_rows(operation.result)

    def weights(self, array: CircuitArray) -> list[Sum]:
        return [self._spelt(cell) for cell in self._cells[array]]

    def blocks(self) -> list[CodeBlock]:
        """The values that the answers need."""
        needed = {
            name
            for answer in self._question.answers
            for cell in self._cells[answer.weights]
            for name in _names_in(cell)
        }
        live = []
        for array, let in reversed(self._lets):
            if let.name in needed:
                needed.update(_names_in(let.value))
                live.append((array, let))
        observables = {
            o.result: o.observable
            for o in self._question.operations
            if isinstance(o, Observation)
        }
        grouped: dict[tuple[CircuitArray, bool], list[CodeStatement]] = {}
        named = self._entries_to_name(let for _, let in live)
        for name, element in self._entries.items():
            if name in named:
                let = Let(name, ((element,),))
                grouped.setdefault((element.array, element.array.constant), []).append(
                    let
                )
        for array, (name, value) in reversed(live):
            key = array, name in self._constants
            grouped.setdefault(key, []).append(Let(name, self._spelt(value, named)))
        return [
            CodeBlock(array, lets, constant, observables.get(array))
            for (array, constant), lets in grouped.items()
        ]

    def _entries_to_name(self, lets: Iterable[Let]) -> set[str]:
        """Those of gates' causes, and the constant ones that every call reads."""
        named = set()
        for let in lets:
            each_call = let.name not in self._constants
            for name in filter(self._entries.__contains__, _names_in(let.value)):
                table = self._entries[name].array
                if _is_cause(table) or (
                    self._name_entries and each_call and table.constant
                ):
                    named.add(name)
        return named

    def _note_rows(self, array: CircuitArray) -> None:
        """The probabilities of all of an event's states need no adding up."""
        if not array.heads:
            return
        rows: dict[tuple[int, ...], list[str]] = {}
        for at, cell in zip(_positions(array), self._cells[array]):
            conditions = tuple(at[axis] for axis in at if axis not in array.heads)
            rows.setdefault(conditions, []).extend(_names_in(cell))
        for names in rows.values():
            row = frozenset(names)
            if len(row) == len(names):
                for name in row:
                    self._rows.setdefault(name, []).append(row)

    def _table(self, table: CircuitArray) -> Iterator[Sum]:
        assert table.variable
        entries = (
            (entry, sum(map(bool, row)) == 1)
            for row in table.variable.rows
            for entry in row
        )
        for at, (entry, alone) in zip(_positions(table), entries):
            if alone or not entry:
                yield ONE if entry else ZERO
                continue
            name = self._name(table, at)
            self._entries[name] = ArrayEntry(table, at)
            if table.constant:
                self._constants.add(name)
            yield ((name,),)

    def _finding(self, finding: Observation) -> Iterator[Sum]:
        for at in _positions(finding.result):
            yield self._let(finding.result, at, ((Likelihood(finding, at),),))

    def _contraction(self, step: Contraction) -> Iterator[Sum]:
        # For each factor, the position of its entry in each product, in order.
        columns: list[list[Sum]] = []
        for factor in step.factors:
            places = [0]
            for axis, size in step.sizes().items():
                stride = factor.stride(axis)
                places = [place + k * stride for place in places for k in range(size)]
            columns.append([self._cells[factor][place] for place in places])
        products: Iterator[tuple[Sum, ...]] = zip(*columns) if columns else iter([()])
        count = step.products() // step.result.size
        inlined = self._take_products(step)
        for at in _positions(step.result):
            terms = tuple(
                tuple(name for cell in cells for name in _names_in(cell))
                for cells in itertools.islice(products, count)
                if ZERO not in cells
            )
            if inlined:
                terms = tuple(_replaced(term, inlined) for term in terms)
            if step.result.heads or any(factor.is_logic for factor in step.factors):
                terms = self._simplified(terms)
            yield self._sum(step.result, at, terms)

    def _take_products(self, step: Contraction) -> dict[str, NamedProduct]:
        """Products of a gate's inputs that only its rule reads go into its arithmetic."""
        match sorted(step.factors, key=lambda factor: not factor.is_logic):
            case [rule, inputs] if rule.is_logic and self._readers[inputs] == 1:
                if set(rule.axes[:-1]) <= set(inputs.axes) and not inputs.event:
                    for term in self._products[inputs].values():
                        del self._shared[(tuple(sorted(term)),)]
                    return self._products[inputs]
        return {}

    def _simplified(self, terms: tuple[NamedProduct, ...]) -> tuple[NamedProduct, ...]:
        """`x * a + x * b` is x, where a and b are all of an event's probabilities."""
        places = {tuple(sorted(term)): at for at, term in enumerate(terms)}
        for term in terms:
            for at, name in enumerate(term):
                rest = term[:at] + term[at + 1 :]
                for row in self._rows.get(name, ()):
                    found = {places.get(tuple(sorted([*rest, one])), -1) for one in row}
                    if -1 not in found:
                        others = (
                            t for place, t in enumerate(terms) if place not in found
                        )
                        return self._simplified((rest, *others))
        return terms

    def _sum(
        self,
        array: CircuitArray,
        at: Mapping[str, int],
        terms: tuple[tuple[str, ...], ...],
    ) -> Sum:
        if not terms or (len(terms) == 1 and len(terms[0]) < 2):
            return terms
        key = tuple(sorted(tuple(sorted(term)) for term in terms))
        if key not in self._shared:
            cell: Sum = self._let(array, at, terms)
            self._shared[key] = cell
            if len(terms) == 1:
                self._products[array].update(dict.fromkeys(_names_in(cell), terms[0]))
            if self._constants.issuperset(_names_in(terms)):
                self._constants.update(_names_in(cell))
        return self._shared[key]

    def _let(self, array: CircuitArray, at: Mapping[str, int], value: Sum) -> Sum:
        name = self._name(array, at)
        self._lets.append((array, Let(name, value)))
        return ((name,),)

    def _name(self, array: CircuitArray, at: Mapping[str, int]) -> str:
        if array.event and (_is_cause(array) or not array.variable):
            titles = self._question.titles
            axes = sorted(array.axes, key=lambda axis: axis != array.event)
            own, *conditions = (f"{titles[a]}_{self._states[a][at[a]]}" for a in axes)
            name = ("_if_" if len(array.heads) == 1 else "_and_").join(
                [own, *conditions]
            )
            return self._names.claim(name if name[0].isalpha() else f"P_{name}")
        spellings = self._initials if len(array.axes) > 1 else self._states
        states = (spellings[axis][at[axis]] for axis in array.axes)
        return self._names.claim("_".join([array.name, *states]))

    def _spelt(self, value: Sum, named: Container[str] = ()) -> Sum:
        def spelt(term: ProductTerm) -> ProductTerm:
            return tuple(
                self._entries.get(f, f) if isinstance(f, str) and f not in named else f
                for f in term
            )

        return tuple(map(spelt, value))


def _replaced(term: NamedProduct, products: Mapping[str, NamedProduct]) -> NamedProduct:
    return tuple(part for name in term for part in products.get(name, [name]))


def _is_cause(table: CircuitArray) -> bool:
    return table.event is not None and len(table.axes) == 1


def _initials(states: list[str]) -> list[str]:
    initials = [state[0] for state in states]
    return initials if len(set(initials)) == len(states) else states


def _positions(array: CircuitArray) -> Iterator[dict[str, int]]:
    for states in itertools.product(*map(range, array.shape)):
        yield dict(zip(array.axes, states))


def _names_in(value: Sum) -> Iterator[str]:
    return (factor for term in value for factor in term if isinstance(factor, str))

"""Table entries as written, or respelt where floats would lose their digits."""

import contextlib
import decimal
import functools
from collections import Counter
from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction

from propagen.circuit.derived import Derived, derived_value, stated_value
from propagen.errors import InputError
from propagen.expressions.accuracy import accurate, complement
from propagen.expressions.entries import (
    EXACT_SUMS,
    Row,
    entry_tree,
    expanded_text,
    to_entry,
    written_text,
)
from propagen.expressions.intervals import Interval, enclose
from propagen.expressions.parsing import parse
from propagen.expressions.positive_form import PositiveForms, Remainder
from propagen.expressions.text import expression_text
from propagen.expressions.tree import (
    ONE,
    Call,
    Constant,
    Expression,
    Name,
    Operation,
    call,
    has_operation,
    multiplied,
    names_in,
    raised,
)
from propagen.network.computing import computed_tree
from propagen.network.parts import Parameter, probabilities
from propagen.runtime import Formula

# A sum that is always this share of its operands loses three digits at most.
_LEAST_SHARE = Decimal("0.001")
# In a sum that stands for an entry.
_MOST_TERMS = 64
# Just above the relative error of one rounding.
_ROUNDING = Decimal("1.2e-16")
_NOT_IN_MONOMIALS: list[Operation] = ["add", "subtract", "any_of"]


class EntrySpeller:
    """Spells rows, and gathers in `derived` the values that they name.

    Those are derived parameters, their complements under names such as "not q", and,
    under their own text, entries and differences that plain floats would get wrong.
    """

    def __init__(self, parameters: Mapping[str, Parameter]) -> None:
        self._parameters = parameters
        # A call may leave the declared ranges.
        self._ranges = {
            name: (min(p.low, Decimal(0)), max(p.high, Decimal(1)))
            for name, p in parameters.items()
        }
        self._spelt: dict[str, Expression] = {}
        self.derived: dict[str, Derived] = {}
        # The texts of the entries that are computed in another form.
        self.respelt: set[str] = set()

    def row(self, row: Row) -> list[Expression]:
        """Numbers keep their digits, and are divided by their sum unless that is 1."""
        decimals = [entry for entry in row if isinstance(entry, Decimal)]
        if len(decimals) == len(row):
            with decimal.localcontext(EXACT_SUMS):
                total = Constant(sum(decimals, Decimal(0)))
            return [
                (
                    call("divide", Constant(e), total)
                    if e and total != ONE
                    else Constant(e)
                )
                for e in decimals
            ]
        return [
            self._entry(exact) if isinstance(exact, Formula) else _number(exact)
            for exact in probabilities(row)
        ]

    def _entry(self, entry: Formula) -> Expression:
        text = written_text(entry)
        if text not in self._spelt:
            steady = next(filter(self._is_steady, self._forms(entry)), None)
            if steady != entry_tree(entry):
                self.respelt.add(text)
            if steady:
                self._spelt[text] = self._with_names(steady)
            else:
                whole = computed_tree(entry, self._parameters)
                is_plain = not any(
                    self._parameters[n].definition for n in entry.parameters
                )
                value = derived_value(whole, self._parameters)
                self.derived[text] = value._replace(may_be_zero=is_plain)
                self._spelt[text] = Name(text)
        return self._spelt[text]

    def _forms(self, entry: Formula) -> Iterator[Expression]:
        """Equal expressions, the closest to the author's first."""
        yield entry_tree(entry)
        with contextlib.suppress(InputError):
            yield accurate(entry_tree(entry))
        if entry.term_count <= _MOST_TERMS:
            yield parse(expanded_text(entry))
        ranges = (self._ranges[name] for name in entry.parameters)
        if all(low == 0 and high == 1 for low, high in ranges):
            yield from _positive_form(entry)

    def _is_steady(self, tree: Expression) -> bool:
        """Whether floats lose no more of it than they lose of the arguments."""
        if not isinstance(tree, Call) or self._complemented(tree):
            return True
        if not all(map(self._is_steady, tree.operands)):
            return False
        if tree.operation not in ("add", "subtract"):
            return True
        return not self._may_cancel(tree) or self._is_plain_sum(tree)

    def _may_cancel(self, tree: Call) -> bool:
        left, right = tree.operands
        if tree.operation == "subtract":
            right = call("negate", right)
        x, y, whole = (enclose(one, self._ranges) for one in (left, right, tree))
        if min(x.low, y.low) >= 0 or max(x.high, y.high) <= 0:
            return False
        return max(whole.low, -whole.high) < _LEAST_SHARE * max(_size(x), _size(y))

    def _is_plain_sum(self, tree: Expression) -> bool:
        """Such as `1 - p - 2*q*r`, whose terms round as much as its arguments do."""
        terms = [term for _, term in _terms(tree)]
        names = [name for term in terms for name in names_in(term)]
        return (
            len(names) == len(set(names))
            and sum(not names_in(term) for term in terms) <= 1
            and not any(self._parameters[name].definition for name in names)
            and not any(has_operation(term, _NOT_IN_MONOMIALS) for term in terms)
        )

    def _with_names(self, tree: Expression) -> Expression:
        """A steady tree with its derived values, and its margins for 0."""
        if isinstance(tree, Name):
            definition = self._parameters[tree.name].definition
            return self._named(tree.name, definition) if definition else tree
        if not isinstance(tree, Call):
            return tree
        if name := self._complemented(tree):
            definition = self._parameters[name].definition
            assert definition
            return self._named(f"not {name}", complement(definition))
        if tree.operation in ("add", "subtract") and self._is_plain_sum(tree):
            return self._difference(tree) if self._may_cancel(tree) else tree
        return call(tree.operation, *map(self._with_names, tree.operands))

    def _difference(self, tree: Call) -> Expression:
        # `1 - p` needs no margin, as a p that is above 1 only by rounding is read as 1.
        is_exact = tree.operands[0] == ONE and isinstance(tree.operands[1], Name)
        guarded = tree if is_exact else call("or_zero", tree, _noise(tree))
        exact = stated_value(tree, self._parameters)
        if exact is None:
            return guarded
        text = expression_text(tree)
        self.derived[text] = Derived(guarded, False, exact)
        return Name(text)

    def _complemented(self, tree: Expression) -> str | None:
        """The q of `1 - q`, if it is a derived parameter."""
        match tree:
            case Call("subtract", (Constant(1), Name(name))):
                return name if self._parameters[name].definition else None
        return None

    def _named(self, name: str, expression: Expression) -> Name:
        if name not in self.derived:
            self.derived[name] = derived_value(expression, self._parameters)
        return Name(name)


def _size(interval: Interval) -> Decimal:
    return max(interval.high, -interval.low)


def _terms(tree: Expression, sign: int = 1) -> list[tuple[int, Expression]]:
    match tree:
        case Call("add", (left, right)):
            return _terms(left, sign) + _terms(right, sign)
        case Call("subtract", (left, right)):
            return _terms(left, sign) + _terms(right, -sign)
        case Call("negate", (operand,)):
            return _terms(operand, -sign)
    return [(sign, tree)]


def _noise(tree: Expression) -> Expression:
    """How far from 0 rounding can leave a sum that is 0.

    A number among its terms is then as large as the others together, and so are its
    added terms. Either gives the scale.
    """
    terms = _terms(tree)
    numbers = [term for _, term in terms if not names_in(term)]
    added = [term for sign, term in terms if sign > 0 and names_in(term)]
    if min(sign for sign, _ in terms) > 0:
        added = [] if numbers else added[:1]
    scale = [*numbers, *added] or [terms[0][1]]
    roundings = max(_roundings(term) for _, term in terms) + len(terms) - 1
    factors = Constant(roundings * _ROUNDING), _total(scale)
    return multiplied([factor for factor in factors if factor != ONE])


def _roundings(monomial: Expression) -> int:
    """Each number and each parameter is rounded, and so is its product with the rest."""
    match monomial:
        case Call("power", (base, Constant(exponent))):
            return int(exponent) * _roundings(base)
        case Call(_, operands):
            return sum(map(_roundings, operands))
    return 2


def _positive_form(entry: Formula) -> Iterator[Expression]:
    """As a sum of products of parameters and their complements, if it has a short one."""
    rests = {n: Remainder(Fraction(1), {n: Fraction(1)}) for n in entry.parameters}
    found = PositiveForms().find(entry, rests)
    if found and len(found) <= _MOST_TERMS:
        terms = []
        for monomial, size in sorted(found.items()):
            powers = Counter(monomial).items()
            factors = [_number(size), *(raised(parse(text), n) for text, n in powers)]
            terms.append(multiplied([one for one in factors if one != ONE]))
        yield _total(terms)


def _total(terms: list[Expression]) -> Expression:
    return functools.reduce(functools.partial(call, "add"), terms)


def _number(value: Fraction) -> Expression:
    entry = to_entry(value)
    if isinstance(entry, Decimal):
        return Constant(entry)
    if value.denominator.bit_length() > 53:
        return Constant(Decimal(repr(float(value))))
    parts = Decimal(value.numerator), Decimal(value.denominator)
    return call("divide", *map(Constant, parts))

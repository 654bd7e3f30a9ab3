"""Tables as flat lists"""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ..core.types import _Scope, _Sizes
from ..engine.passes import _Factor, _new_factor
from ..model.model import _agreeing, _positions

_Picker = Callable[[Sequence[Any]], Sequence[Any]]

_SHORT_SUM = 6  # Up to this many terms, a call to `sum` costs more than it saves.


class _LineLayout(NamedTuple):
    """How one side of a product is cut into lines, which are then summed."""

    pick: _Picker  # Lists its entries, line after line.
    length: int
    spread: _Picker  # Lists, for each entry of the product, its line.

    def lines(self, entries: Sequence[Any]) -> Sequence[Any]:
        in_turn = [iter(self.pick(entries))] * self.length
        return self.spread(list(zip(*in_turn)))


_Layouts = dict[tuple[_Scope, _Scope, _Scope], list[_LineLayout]]


class _Lists:
    """The entries may be anything with + and *."""

    ENTRY_BYTES = 100  # With what multiplying it takes.

    def __init__(self, sizes: _Sizes) -> None:
        self.sizes = sizes
        self.layouts: _Layouts = {}

    def stored(self, scope: _Scope, numbers: Iterable[Any]) -> _Factor:
        return _Factor(scope, list(numbers))

    def flat(self, factor: _Factor, order: _Scope) -> list[Any]:
        places = _positions(factor.scope, order, self.sizes)
        return [factor.entries[at] for at in places]

    def select(self, factor: _Factor, findings: Mapping[Any, int]) -> _Factor:
        free = tuple(v for v in factor.scope if v not in findings)
        places = _agreeing(factor.scope, findings, self.sizes)
        return _Factor(free, [factor.entries[at] for at in places])

    def multiply(self, left: _Factor, right: _Factor, kept: _Scope) -> _Factor:
        key = left.scope, right.scope, kept
        one, other = self.layouts.get(key) or self._lay_out(*key)
        if one.length > _SHORT_SUM:
            # map(map, ...) is quick, but beyond what type checkers can follow.
            each: Any = map
            rows, columns = one.lines(left.entries), other.lines(right.entries)
            sums = map(sum, each(map, itertools.repeat(operator.mul), rows, columns))
            return _new_factor((kept, list(sums)))
        lefts, rights = one.pick(left.entries), other.pick(right.entries)
        total: Any = None
        for at in range(one.length):  # The first term of every sum, then the next.
            term = slice(at, None, one.length)
            factors = one.spread(lefts[term]), other.spread(rights[term])
            terms = map(operator.mul, *factors)
            total = map(operator.add, total, terms) if at else terms
        return _new_factor((kept, list(total)))

    def lines(self, left: _Factor, right: _Factor, kept: _Scope) -> list[Sequence[Any]]:
        """For each side and each entry of a product, the factors in its sum."""
        key = left.scope, right.scope, kept
        one, other = self.layouts.get(key) or self._lay_out(*key)
        return [one.lines(left.entries), other.lines(right.entries)]

    def _lay_out(self, left: _Scope, right: _Scope, kept: _Scope) -> list[_LineLayout]:
        summed = tuple(sorted({*left, *right}.difference(kept)))
        length = math.prod([self.sizes[variable] for variable in summed])
        layouts, size = [], 0
        for scope in (left, right):
            own = tuple(variable for variable in kept if variable in scope)
            places = _positions(scope, own + summed, self.sizes)
            order = _positions(own, kept, self.sizes)
            layouts.append(_LineLayout(_picker(places), length, _picker(order)))
            size += len(places) + len(order)
        if size < 10_000 and len(self.layouts) < 20_000:
            self.layouts[left, right, kept] = layouts
        return layouts


def _picker(places: list[int]) -> _Picker:
    """A quick function that lists a sequence's items at these places."""
    if places == list(range(len(places))):
        return operator.itemgetter(slice(len(places)))
    return operator.itemgetter(*places)

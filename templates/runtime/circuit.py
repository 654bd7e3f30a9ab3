"""The plan as steps that each multiply two tables and sum variables out"""

from __future__ import annotations

import math

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    # The variables of a table, by number; the last changes fastest.
    Scope = tuple[int, ...]
    # Variables in no particular order.
    Axes = Scope | frozenset[int]

# The slot of the number 1, which is the second operand of a plain sum.
UNIT = -1
# Storing and rearranging one entry of a message takes about this many multiplications.
ENTRY_COST = 6
_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"


def table_scope(
    family: Iterable[str], numbers: Mapping[str, int], sizes: Sequence[int]
) -> Scope:
    """The axes of a table. A variable with one state needs none."""
    return tuple([numbers[name] for name in family if sizes[numbers[name]] > 1])


def group_axes(
    left: Scope, right: Scope, kept: frozenset[int]
) -> tuple[Scope, Scope, Scope, Scope]:
    """Variables kept from both sides, the left only and the right only, then summed."""
    both: Scope = ()
    lefts, rights, summed = both, both, both
    for axis in left:
        if axis not in kept:
            summed += (axis,)
        elif axis in right:
            both += (axis,)
        else:
            lefts += (axis,)
    for axis in right:
        if axis not in left:
            if axis in kept:
                rights += (axis,)
            else:
                summed += (axis,)
    return both, lefts, rights, summed


def subscripts(left: Scope, right: Scope, result: Scope) -> str:
    """Such as "ab,b->a": a matrix times a vector."""
    letter = dict(zip(dict.fromkeys(left + right), _LETTERS)).__getitem__
    one, other = "".join(map(letter, left)), "".join(map(letter, right))
    return f"{one},{other}->{''.join(map(letter, result))}"


class Product:
    """Tables and messages multiplied together. Nothing is computed until it is asked."""

    __slots__ = ("sides", "slot", "variables")

    def __init__(
        self,
        variables: frozenset[int],
        slot: int = UNIT,
        sides: tuple[Product, Product] | None = None,
    ) -> None:
        self.variables, self.slot, self.sides = variables, slot, sides

    def __mul__(self, other: Product) -> Product:
        return Product(self.variables | other.variables, sides=(self, other))


class Circuit:
    """Records a plan. Slot i holds table i, and later slots the results of steps.

    A step that several messages need is recorded once, after its operands.
    """

    def __init__(self, numbers: Mapping[str, int], scopes: Sequence[Scope]) -> None:
        self.scopes = list(scopes)
        self.steps: dict[int, tuple[int, int]] = {}
        self._numbers = numbers
        self._slots: dict[tuple[int, int, frozenset[int]], int] = {}

    def table(self, name: str) -> Product:
        """The probability table of a variable, with any evidence on that variable."""
        return self._stored(self._numbers[name])

    def sum_out(self, names: Iterable[str], product: Product) -> Product:
        summed = [self._numbers[name] for name in names]
        return self.keep(product.variables.difference(summed), product)

    def keep(self, kept: frozenset[int], product: Product) -> Product:
        return self._stored(self._record(product, kept))

    def fan(self, *messages: Product) -> Fan:
        return Fan(self, messages)

    def scope(self, slot: int) -> Scope:
        return () if slot == UNIT else self.scopes[slot]

    def needed_for(self, roots: Iterable[int]) -> list[int]:
        """The slots that these depend on, themselves included, in order."""
        found = set(roots)
        pending = list(found)
        for slot in pending:
            for operand in self.steps.get(slot, ()):
                if operand not in found and operand != UNIT:
                    found.add(operand)
                    pending.append(operand)
        return sorted(found)

    def multiplications(self, slot: int, sizes: Sequence[int]) -> int:
        left, right = map(self.scope, self.steps[slot])
        return math.prod([sizes[axis] for axis in {*left, *right}])

    def _stored(self, slot: int) -> Product:
        return Product(frozenset(self.scopes[slot]), slot)

    def _record(self, product: Product, kept: frozenset[int]) -> int:
        """Each variable is summed out as soon as no other factor has it."""
        if product.sides is None:
            if kept == product.variables:
                return product.slot
            left, right = product.slot, UNIT
        else:
            one, other = product.sides
            left = self._record(one, one.variables & (kept | other.variables))
            right = self._record(other, other.variables & (kept | one.variables))
            # A fixed order of operands lets more steps share a slot, or a kernel.
            if (len(self.scopes[left]), left) < (len(self.scopes[right]), right):
                left, right = right, left
        slot = self._slots.setdefault((left, right, kept), len(self.scopes))
        if slot == len(self.scopes):
            both, lefts, rights, _ = group_axes(
                self.scope(left), self.scope(right), kept
            )
            self.scopes.append(both + lefts + rights)
            self.steps[slot] = left, right
        return slot


class Fan(Product):
    """Many messages over one variable, multiplied in a balanced tree."""

    __slots__ = ("_circuit", "_levels", "_others")

    def __init__(self, circuit: Circuit, messages: Sequence[Product]) -> None:
        variables = messages[0].variables
        self._circuit = circuit
        self._levels = [list(messages)]
        self._others: dict[int, dict[int, Product]] = {}
        while len(level := self._levels[-1]) > 1:
            pairs = zip(level[::2], level[1::2])
            merged = [circuit.keep(variables, one * other) for one, other in pairs]
            self._levels.append(merged + level[2 * len(merged) :])
        super().__init__(variables, level[0].slot)

    def without(self, message: Product, times: Product) -> Product:
        """The product of `times` and every message but one, over the fan's variable."""
        keep = self._circuit.keep
        rest = keep(self.variables, times)
        if rest.slot not in self._others:
            outside = [rest]
            for level in reversed(self._levels[:-1]):
                outside = [
                    (
                        keep(self.variables, outside[at // 2] * level[at ^ 1])
                        if at ^ 1 < len(level)
                        else outside[at // 2]
                    )
                    for at in range(len(level))
                ]
            slots = [member.slot for member in self._levels[0]]
            self._others[rest.slot] = dict(zip(slots, outside))
        return self._others[rest.slot][message.slot]

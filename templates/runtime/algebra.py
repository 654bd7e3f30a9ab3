"""What propagation asks of a kind of number and a way to store tables"""

from __future__ import annotations

import math

from .circuit import UNIT
from .errors import TableTooLarge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence
    from typing import Any

    from .circuit import Axes, Scope
    from .model import Model, Question
    from .tables import Point

    # A table's axes, and its entries in the form that its algebra chooses.
    Factor = tuple[Scope, Any]
    Kernel = Callable[[Any, Any], Any]

MAX_REMEMBERED_SHAPES = 20_000
MAX_QUESTION_BYTES = 1_000_000_000


class Algebra:
    """Axes past the model's variables number cases or components. Nothing sums them."""

    # With what a kernel needs beside the entry itself.
    ENTRY_BYTES = 100
    # A kernel for lists holds places for all its products, so large ones are not kept.
    LARGEST_REMEMBERED: float = 5_000

    def __init__(self, model: Model, extra_sizes: Sequence[int] = ()) -> None:
        self.model = model
        self.sizes = [*model.sizes, *extra_sizes]
        self._constants: dict[int, Factor] = {}
        self._steps: dict[Any, tuple[Scope, Kernel]] = {}
        self._kernels: dict[Any, tuple[Scope, Kernel]] = {}

    def factor(self, scope: Scope, values: Sequence[Any]) -> Factor:
        """A table from a flat list of floats or fractions."""
        raise NotImplementedError

    def entries(self, number: int, point: Point) -> Sequence[Any]:
        """The numbers that `factor` makes a table of the network from."""
        return self.model.tables[number].floats(point)

    def table(self, number: int, point: Point) -> Factor:
        if number in self._constants:
            return self._constants[number]
        table = self.model.tables[number]
        factor = self.factor(table.scope, self.entries(number, point))
        if not table.parameters:
            self._constants[number] = factor
        return factor

    def select(self, factor: Factor, findings: Mapping[int, int]) -> Factor:
        """The part of a table that agrees with the findings, without their axes."""
        raise NotImplementedError

    def kernel(
        self, left: Scope, right: Scope, kept: frozenset[int], sizes: Sequence[int]
    ) -> tuple[Scope, Kernel]:
        """The axes of a product of this shape, and the function that computes it."""
        raise NotImplementedError

    def multiply(self, left: Factor, right: Factor, kept: Axes) -> Factor:
        """The product of two tables, summed over the variables that are not kept."""
        key = left[0], right[0], kept
        scope, kernel = self._steps.get(key) or self.step(*key)
        return scope, kernel(left[1], right[1])

    def step(self, left: Scope, right: Scope, kept: Axes) -> tuple[Scope, Kernel]:
        """Steps of one shape share a kernel, whatever their variables are."""
        axes, places = left, []
        for axis in right:
            if axis not in left:
                axes += (axis,)
            places.append(axes.index(axis))
        # A negative size marks an axis that is summed out.
        sizes, extra, signed = self.sizes, len(self.model.sizes), []
        for axis in axes:
            signed.append(
                sizes[axis] if axis in kept or axis >= extra else -sizes[axis]
            )
        shape = len(left), tuple(places), tuple(signed)
        order, kernel = self._kernels.get(shape) or self._new_kernel(*shape)
        step = tuple(map(axes.__getitem__, order)), kernel
        if abs(math.prod(signed)) <= self.LARGEST_REMEMBERED:
            remember(self._steps, (left, right, kept), step)
        return step

    def _new_kernel(
        self, count: int, right: Scope, signed: Scope
    ) -> tuple[Scope, Kernel]:
        kept = frozenset([at for at, size in enumerate(signed) if size > 0])
        sizes = list(map(abs, signed))
        made = self.kernel(tuple(range(count)), right, kept, sizes)
        if math.prod(sizes) <= self.LARGEST_REMEMBERED:
            remember(self._kernels, (count, right, signed), made)
        return made

    def flat(self, factor: Factor, order: Scope) -> Sequence[Any]:
        """A table's entries with its axes in this order. Other axes have size 1."""
        raise NotImplementedError

    def smallest(self, factor: Factor) -> Any:
        """The entry of least size."""
        return min(map(abs, self.flat(factor, factor[0])))

    def terms(self, number: int, factor: Factor) -> int:
        """By about what factor a table of the network lengthens the entries of a product."""
        return 1

    @classmethod
    def memory(cls, factors: Iterable[Factor]) -> int:
        """About how many bytes these tables take."""
        return cls.ENTRY_BYTES * sum([len(values) for _, values in factors])

    def check_size(self, entries: int, what: str) -> None:
        """Refuse tables that would not fit, before computing any."""
        if entries * self.ENTRY_BYTES > MAX_QUESTION_BYTES:
            raise TableTooLarge(
                f"{what} takes tables of {entries:,} entries, and at most "
                f"{MAX_QUESTION_BYTES // self.ENTRY_BYTES:,} fit; ask for less at once"
            )

    def size(self, axes: Iterable[int]) -> int:
        return math.prod(map(self.sizes.__getitem__, axes))

    def leaf(self, number: int, question: Question) -> Factor:
        """A table of the network, with the evidence applied."""
        if number == UNIT:
            return self.factor((), [1])
        factor = self._constants.get(number) or self.table(number, question.point)
        if number in question.likelihoods and number in factor[0]:
            weights = self.factor((number,), question.likelihoods[number])
            factor = self.multiply(factor, weights, factor[0])
        if question.findings.keys().isdisjoint(factor[0]):
            return factor
        return self.select(factor, question.findings)


def remember(cache: dict[Any, Any], key: Any, value: Any) -> Any:
    """Keep what was worked out for one shape of tables, within a bound."""
    if len(cache) >= MAX_REMEMBERED_SHAPES:
        cache.clear()
    cache[key] = value
    return value


def wide_numbers() -> Any:
    """A context for decimals that neither underflow nor overflow."""
    import decimal

    context = decimal.Context(
        prec=19,
        rounding=decimal.ROUND_HALF_EVEN,
        Emin=decimal.MIN_EMIN,
        Emax=decimal.MAX_EMAX,
        traps=[decimal.InvalidOperation, decimal.DivisionByZero],
    )
    return decimal.localcontext(context)

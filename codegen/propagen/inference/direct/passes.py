"""One pass toward the root of a tree of products, and one back."""

import math
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from propagen.planner.pairing import Pairing
from propagen.planner.reduction import Factor, Floats, Impossible

# The product of two floats above this cannot underflow, even once it is rescaled.
_SAFE = 1e-120
# Up to here, one call costs less than rearranging the operands as matrices.
_SMALL_STEP = 1_024


class Answer(NamedTuple):
    """The logarithm of the whole sum, and marginals that each sum to 1."""

    log_weight: float
    marginals: dict[str, Floats]


class _Message(NamedTuple):
    """It stands for its values times `exp(log_scale)`."""

    axes: tuple[str, ...]
    values: Floats
    log_scale: float = 0.0
    # No value but 0 is smaller.
    least: float = 1.0


class _Arithmetic(Protocol):
    def enter(self, factor: Factor) -> _Message: ...

    def product(self, a: _Message, b: _Message, kept: Collection[str]) -> _Message: ...

    def plain(self, message: _Message) -> Floats: ...


def propagate(
    factors: Sequence[Factor], tree: Pairing, targets: Collection[str]
) -> Answer:
    """The tree is connected. Where floats might underflow, it is redone in logarithms."""
    try:
        return _passes(factors, tree, targets, _Floats())
    except FloatingPointError:
        pass  # Leaving the handler frees the messages.
    return _passes(factors, tree, targets, _Logarithms())


def _passes(
    factors: Sequence[Factor],
    tree: Pairing,
    targets: Collection[str],
    arithmetic: _Arithmetic,
) -> Answer:
    product, one = arithmetic.product, arithmetic.enter(Factor((), np.ones(())))
    homes = {
        name: at for at, f in enumerate(factors) for name in f.axes if name in targets
    }
    needed = set(homes.values())
    downward = list(tree.roots)
    for node in downward:
        downward += tree.children.get(node, ())
    inside: dict[int, _Message] = {}
    for node in reversed(downward):
        if node not in tree.children:
            inside[node] = arithmetic.enter(factors[node])
            continue
        left, right = tree.children[node]
        inside[node] = product(inside[left], inside[right], tree.scopes[node])
        if left in needed or right in needed:
            needed.add(node)
        else:
            del inside[left], inside[right]
    (root,) = tree.roots
    answer = Answer(product(inside[root], one, ()).log_scale, {})
    pending = [(root, one)] if needed else []
    while pending:
        node, outside = pending.pop()
        if node in tree.children:
            pair = tree.children[node]
            pending += [
                (child, product(outside, inside[other], tree.scopes[child]))
                for child, other in (pair, pair[::-1])
                if child in needed
            ]
            del inside[pair[0]], inside[pair[1]]
            continue
        for name in factors[node].axes:
            if homes.get(name) == node:
                table = arithmetic.enter(factors[node])
                weights = arithmetic.plain(product(table, outside, [name]))
                answer.marginals[name] = weights / weights.sum()
    return answer


class _Floats:
    def enter(self, factor: Factor) -> _Message:
        return self._scaled(factor.axes, np.array(factor.values), 0.0, 0.0)

    def product(self, a: _Message, b: _Message, kept: Collection[str]) -> _Message:
        axes, values = _contracted(a, b, kept)
        return self._scaled(axes, values, a.log_scale + b.log_scale, a.least * b.least)

    def plain(self, message: _Message) -> Floats:
        return message.values

    def _scaled(
        self, axes: tuple[str, ...], values: Floats, log_scale: float, least: float
    ) -> _Message:
        largest = float(values.max())
        if not largest:
            raise Impossible
        # Leaving most messages as they are saves time, and keeps round numbers round.
        if not (axes and 1e-20 < largest < 1e20):
            values /= largest
            log_scale, least = log_scale + math.log(largest), least / largest
        if least < _SAFE:
            least = float(values.min() or np.where(values, values, np.inf).min())
        if least < _SAFE:
            raise FloatingPointError
        return _Message(axes, values, log_scale, least)


class _Logarithms:
    def enter(self, factor: Factor) -> _Message:
        with np.errstate(divide="ignore"):
            return _Message(factor.axes, np.log(factor.values))

    def product(self, a: _Message, b: _Message, kept: Collection[str]) -> _Message:
        axes, shape, left, right = _as_matrices(a, b, kept, np.logaddexp)
        values = left[:, :, :1] + right[:, :1]
        for k in range(1, left.shape[2]):
            np.logaddexp(values, left[:, :, k, None] + right[:, None, k], out=values)
        largest = float(values.max())
        if largest == -math.inf:
            raise Impossible
        values -= largest
        return _Message(
            axes, values.reshape(shape), a.log_scale + b.log_scale + largest
        )

    def plain(self, message: _Message) -> Floats:
        return np.exp(message.values)


def _contracted(
    a: _Message, b: _Message, kept: Collection[str]
) -> tuple[tuple[str, ...], Floats]:
    if a.values.size * b.values.size <= _SMALL_STEP:
        every = list(dict.fromkeys(a.axes + b.axes))
        axes = tuple(name for name in every if name in kept)
        first, second, result = ([*map(every.index, x)] for x in (a.axes, b.axes, axes))
        arguments: list[Any] = [a.values, first, b.values, second, result]
        return axes, np.asarray(np.einsum(*arguments))
    axes, shape, left, right = _as_matrices(a, b, kept, np.add)
    values = left * right if left.shape[2] == 1 else left @ right
    return axes, values.reshape(shape)


class _Matrices(NamedTuple):
    """Two stacks of matrices, whose product has these axes once it has this shape."""

    axes: tuple[str, ...]
    shape: list[int]
    left: Floats
    right: Floats


def _as_matrices(
    a: _Message, b: _Message, kept: Collection[str], add: np.ufunc
) -> _Matrices:
    # The larger one sets the order within each group, which makes its copy quicker.
    if a.values.size < b.values.size:
        a, b = b, a
    sizes = dict(zip(a.axes + b.axes, a.values.shape + b.values.shape))
    stack = [name for name in a.axes if name in b.axes and name in kept]
    summed = [name for name in a.axes if name in b.axes and name not in kept]
    rows = [name for name in a.axes if name not in b.axes and name in kept]
    columns = [name for name in b.axes if name not in a.axes and name in kept]

    def arranged(message: _Message, *groups: list[str]) -> Floats:
        order = [message.axes.index(name) for group in groups for name in group]
        alone = [at for at in range(len(message.axes)) if at not in order]
        shape = [math.prod(map(sizes.__getitem__, group)) for group in groups]
        values = message.values.transpose(order + alone).reshape(*shape, -1)
        return add.reduce(values, axis=-1) if alone else values[..., 0]

    axes = (*stack, *rows, *columns)
    left, right = arranged(a, stack, rows, summed), arranged(b, stack, summed, columns)
    return _Matrices(axes, [sizes[name] for name in axes], left, right)

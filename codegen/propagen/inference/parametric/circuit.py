"""A plan's steps for one question, run forward for values and back for derivatives."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from propagen.inference.parametric.arrays import Floats, Indices
from propagen.planner.plan import Plan, Source, Table

Axes = tuple[str, ...]

# No variable has a blank name. The first axis tells the event from its complement, and
# the second says which of the two a derivative belongs to.
SIDE, _DERIVED_SIDE = "", " "
# The product of two floats above this cannot underflow.
_SAFE = 1e-150
# Larger steps are worth NumPy's search for a matrix product.
_LARGE_STEP = 20_000


class Leaf(NamedTuple):
    """A table, as the places of its entries in the list of all entries."""

    axes: Axes
    positions: Indices
    # Whether it holds only numbers, which sum to 1 along the last axis.
    has_rows: bool = False


class Sum(NamedTuple):
    """The product of earlier nodes, summed over the axes that are not listed."""

    axes: Axes
    operands: tuple[int, ...]


class Factor(NamedTuple):
    axes: Axes
    values: Floats


class Weights(NamedTuple):
    """The result of a circuit is `scaled * exp(log_scale)`."""

    scaled: Floats
    log_scale: Floats

    @property
    def logs(self) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.scaled) + self.log_scale


Contraction = Callable[[Sequence[Factor], Axes], Floats]


class Circuit:
    """The sum of the product of some tables, as a tree whose last node is the root.

    Everything in it is a sum or product of non-negative numbers, so rare events keep
    their digits. Where floats might underflow, the work is repeated in logarithms.
    """

    def __init__(
        self,
        plan: Plan,
        leaves: Mapping[str, Leaf],
        last: Leaf,
        likelihoods: Mapping[str, Leaf] | None = None,
    ) -> None:
        """The plan's other tables are left out. `last` multiplies the whole."""
        self.nodes: list[Leaf | Sum] = []
        self.sizes: dict[str, int] = {_DERIVED_SIDE: 2}
        made: dict[Source, int] = {
            Table(name): self._add_leaf(leaf) for name, leaf in leaves.items()
        }
        for name, weights in (likelihoods or {}).items():
            if name in leaves:
                pair = [made[Table(name)], self._add_leaf(weights)]
                made[Table(name)] = self._add_sum(pair, leaves[name].axes)
        needed = _needed_steps(plan)
        for step in plan.steps:
            operands = [made[one] for one in step.operands if one in made]
            if step.name in needed and operands:
                made[step.name] = self._add_sum(operands, step.variables)
        root = self._add_leaf(last)
        for answer in plan.answers.values():
            if answer in made:
                root = self._add_sum([root, made[answer]], self.nodes[root].axes)
        self._add_sum([root], [SIDE])
        sums = [node for node in self.nodes if isinstance(node, Sum)]
        self.products = [self.size(self.joint_axes(node)) for node in sums]

    def size(self, axes: Iterable[str]) -> int:
        return math.prod(self.sizes[axis] for axis in axes)

    def joint_axes(self, node: Sum) -> Axes:
        """The axes of a node's product: its own, then those that it sums over."""
        every = {axis for at in node.operands for axis in self.nodes[at].axes}
        return (*node.axes, *sorted(every.difference(node.axes)))

    def weights(self, entries: Floats) -> Weights:
        factors = self._forward(entries, _in_floats)
        if _is_safe(factors):
            return Weights(factors[-1].values, np.zeros(entries.shape[-1]))
        logs = self._forward(_logs(entries), _in_logs)[-1].values
        largest = logs.reshape(-1, entries.shape[-1]).max(axis=0)
        scale = np.where(np.isfinite(largest), largest, 0.0)
        return Weights(np.exp(logs - scale), scale)

    def derivatives(self, entries: Floats) -> Floats:
        """Those of both sides in each entry, divided by the sum of the sides."""
        factors = self._forward(entries, _in_floats)
        outsides = self._backward(factors, np.eye(2), _in_floats)
        found = np.zeros((2, *entries.shape))
        with np.errstate(all="ignore"):
            if _is_safe([*factors, *outsides]):
                total = factors[-1].values.sum(axis=0)
                shares = [outside.values / total for outside in outsides]
            else:
                factors = self._forward(_logs(entries), _in_logs)
                outsides = self._backward(factors, _logs(np.eye(2)), _in_logs)
                total = np.logaddexp.reduce(factors[-1].values, axis=0)
                shares = [np.exp(outside.values - total) for outside in outsides]
        for node, share in zip(self.nodes, shares):
            if isinstance(node, Leaf):
                found[:, node.positions] = share
        return found

    def _add_leaf(self, leaf: Leaf) -> int:
        self.sizes.update(zip(leaf.axes, leaf.positions.shape))
        self.nodes.append(leaf)
        return len(self.nodes) - 1

    def _add_sum(self, operands: Sequence[int], kept: Collection[str]) -> int:
        present = {axis for at in operands for axis in self.nodes[at].axes}
        if len(operands) == 1 and present.issubset(kept):
            return operands[0]
        self.nodes.append(Sum(tuple(sorted(present.intersection(kept))), (*operands,)))
        return len(self.nodes) - 1

    def _forward(self, entries: Floats, contract: Contraction) -> list[Factor]:
        factors: list[Factor] = []
        for node in self.nodes:
            if isinstance(node, Leaf):
                values = entries[node.positions]
            else:
                values = contract([factors[at] for at in node.operands], node.axes)
            factors.append(Factor(node.axes, values))
        return factors

    def _backward(
        self, factors: Sequence[Factor], seed: Floats, contract: Contraction
    ) -> list[Factor]:
        """For each node, the product of everything else."""
        outsides = [Factor((_DERIVED_SIDE, SIDE), seed[..., None])] * len(factors)
        for at, node in reversed(list(enumerate(self.nodes))):
            if isinstance(node, Leaf):
                continue
            for operand in node.operands:
                others = [factors[one] for one in node.operands if one != operand]
                known = {axis for one in (outsides[at], *others) for axis in one.axes}
                axes = (_DERIVED_SIDE, *factors[operand].axes)
                kept = tuple(axis for axis in axes if axis in known)
                product = Factor(kept, contract([outsides[at], *others], kept))
                shape = (2, *factors[operand].values.shape)
                spread = np.broadcast_to(aligned(product, axes), shape)
                outsides[operand] = Factor(axes, spread)
        return outsides


def aligned(factor: Factor, axes: Axes) -> Floats:
    """The values with their axes in this order, and of length 1 for those they lack."""
    own = [factor.axes.index(axis) for axis in axes if axis in factor.axes]
    lacking = [at for at, axis in enumerate(axes) if axis not in factor.axes]
    return np.expand_dims(factor.values.transpose(*own, -1), lacking)


def _needed_steps(plan: Plan) -> set[Source]:
    needed = set(plan.answers.values())
    for step in reversed(plan.steps):
        if step.name in needed:
            needed.update(step.operands)
    return needed


def _in_floats(factors: Sequence[Factor], kept: Axes) -> Floats:
    numbers: dict[str, int] = {}
    arguments: list[object] = []
    for axes, values in factors:
        labels = [numbers.setdefault(axis, len(numbers)) for axis in axes]
        arguments += [values, [*labels, ...]]
    large = max(values.size // values.shape[-1] for _, values in factors) > _LARGE_STEP
    result: Floats = np.einsum(  # type: ignore[call-overload]
        *arguments, [*(numbers[axis] for axis in kept), ...], optimize=large
    )
    return result


def _in_logs(factors: Sequence[Factor], kept: Axes) -> Floats:
    summed = sorted({axis for axes, _ in factors for axis in axes}.difference(kept))
    terms = np.asarray(sum(aligned(factor, (*kept, *summed)) for factor in factors))
    terms = terms.reshape(*terms.shape[: len(kept)], -1, terms.shape[-1])
    result: Floats = np.logaddexp.reduce(terms, axis=-2)
    return result


def _logs(values: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(values)


def _is_safe(factors: Iterable[Factor]) -> bool:
    values = np.concatenate([factor.values.ravel() for factor in factors])
    return not np.any((values > 0) & (values < _SAFE) | (values > 1 / _SAFE))

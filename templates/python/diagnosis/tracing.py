"""From the maxima back to the states that reach them"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence

from ..engine.leaves import _Algebra
from ..engine.passes import _Factor
from ..engine.routes import _PrunedRoute, _RouteMessage
from ..model.model import _Model

_JointState = tuple[int, ...]  # One for each variable that a message keeps.
_Choice = dict[int, int]  # A state for each variable on either side of a product.


def _tied(logarithms: Sequence[float]) -> list[int]:
    """The places of the greatest, and of those that only rounding keeps below it."""
    best = max(logarithms)
    least = best - 1e-14 * (1 - best)
    return [at for at, logarithm in enumerate(logarithms) if logarithm >= least]


class _NameOrder:
    """Numbers the joint states of some targets, by the names of both."""

    def __init__(self, model: _Model, targets: Iterable[int]) -> None:
        self._labels = model.states
        self._digits: dict[int, tuple[int, list[str]]] = {}
        place = 1
        for target in sorted(targets, key=model.names.__getitem__, reverse=True):
            self._digits[target] = place, sorted(model.states[target])
            place *= model.sizes[target]

    def number(self, states: Iterable[tuple[int, int]]) -> int:
        """What some variables in these states add to the number."""
        total = 0
        for variable, state in states:
            if variable in self._digits:
                place, labels = self._digits[variable]
                total += place * labels.index(self._labels[variable][state])
        return total

    def states(self, number: int) -> dict[int, int]:
        found = {}
        for target, (_, labels) in self._digits.items():
            number, digit = divmod(number, len(labels))
            found[target] = self._labels[target].index(labels[digit])
        return found


def _first_best(
    route: _PrunedRoute,
    maxima: dict[_RouteMessage, _Factor],
    algebra: _Algebra,
    order: _NameOrder,
) -> dict[int, int]:
    """Of the states that reach the route's last maximum, the first in this order."""
    choices = _best_choices(route, maxima, algebra)
    first: dict[tuple[_RouteMessage, _JointState], int] = {}
    for message, sides in route.items():
        for states, tied in choices[message].items():
            first[message, states] = min(
                order.number(
                    pair for pair in one.items() if pair[0] not in message.kept
                )
                + sum(first.get((side, _of(side, one)), 0) for side in sides)
                for one in tied
            )
    return order.states(first[next(reversed(route)), ()])


def _best_choices(
    route: _PrunedRoute, maxima: dict[_RouteMessage, _Factor], algebra: _Algebra
) -> dict[_RouteMessage, dict[_JointState, list[_Choice]]]:
    """For each entry that is part of a best product, all the ways to reach it."""
    choices: dict[_RouteMessage, dict[_JointState, list[_Choice]]] = {
        m: {} for m in route
    }
    choices[next(reversed(route))][()] = []
    for message, sides in reversed(route.items()):
        for states, tied in choices[message].items():
            fixed = dict(zip(message.kept, states))
            left, right = (algebra.select(maxima[side], fixed) for side in sides)
            free = tuple(sorted({*left.scope, *right.scope}))
            products = algebra.flat(algebra.multiply(left, right, free), free)
            every = list(itertools.product(*[range(algebra.sizes[v]) for v in free]))
            tied += [fixed | dict(zip(free, every[at])) for at in _tied(products)]
            for side in filter(route.__getitem__, sides):
                choices[side].update((_of(side, one), []) for one in tied)
    return choices


def _of(message: _RouteMessage, choice: _Choice) -> _JointState:
    return tuple(map(choice.__getitem__, message.kept))

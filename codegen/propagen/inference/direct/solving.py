"""Marginals from the engine's two passes, at once or case by case."""

import functools
import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

import numpy as np

from propagen.inference.engine import Factor, NumericAlgebra, Route, safely
from propagen.inference.selections import Selecting
from propagen.notes import note
from propagen.planner.conditioning import Conditioning
from propagen.planner.pairing import numbered
from propagen.planner.reduction import Floats, Impossible, NamedArray
from propagen.planner.search import quick_pairing
from propagen.progress import Progress

_WORTH_A_NOTE_SECONDS = 60


def connected_marginals(
    tables: Sequence[NamedArray],
    targets: Collection[str],
    progress: Progress,
    room: int,
) -> dict[str, Floats]:
    sizes = {n: size for t in tables for n, size in zip(t.axes, t.values.shape)}
    asked = [name for name in sizes if name in targets]
    # A part without targets matters only if it can make the findings impossible.
    if not asked and all(table.values.all() for table in tables):
        return {}
    scopes = [table.axes for table in tables]
    tree = quick_pairing(numbered(scopes), sizes, progress)
    route, conditioning = Route.along(tree, scopes), Conditioning(tables, tree, room)
    if not conditioning.is_needed():
        progress("propagating")
        return routed_marginals(route, functools.partial(_factors, tables), asked)
    seconds = conditioning.estimated_seconds()
    if seconds > _WORTH_A_NOTE_SECONDS:
        note(
            "the question does not fit in memory at once; case by case it will take "
            f"about {seconds / 60:.0f} min"
        )
    return safely(functools.partial(_by_cases, route, conditioning, asked, progress))


def routed_marginals(
    route: Route,
    factors: Callable[[NumericAlgebra], Iterable[Factor]],
    targets: Collection[str],
) -> dict[str, Floats]:
    def attempt(algebra: NumericAlgebra) -> dict[str, Floats]:
        total, joints = _solve(route, list(factors(algebra)), targets, algebra)
        algebra.check(total)
        if algebra.logs(total) == -math.inf:
            raise Impossible
        return {name: _shares(joint, algebra) for name, joint in joints}

    return safely(attempt)


def _by_cases(
    route: Route,
    conditioning: Conditioning,
    targets: Collection[str],
    progress: Progress,
    algebra: NumericAlgebra,
) -> dict[str, Floats]:
    sums = {name: np.zeros(len(conditioning.whole.states[name])) for name in targets}
    # The sums are in units of the heaviest case so far.
    heaviest, done = algebra.table((), 0.0), 0.0
    for case in conditioning.cases():
        progress("propagating case by case", done)
        done += case.share
        free = [name for name in targets if len(case.states[name]) > 1]
        total, joints = _solve(route, _factors(case.factors, algebra), free, algebra)
        if algebra.logs(total) == -math.inf:
            continue
        marginals = {name: _shares(joint, algebra) for name, joint in joints}
        old, new = float(algebra.logs(heaviest)), float(algebra.logs(total))
        if new > old:
            heaviest = total
        before, now = math.exp(old - max(old, new)), math.exp(new - max(old, new))
        for name, row in sums.items():
            row *= before
            row[list(case.states[name])] += now * marginals.get(name, 1.0)
    algebra.check(heaviest)
    if algebra.logs(heaviest) == -math.inf:
        raise Impossible
    return {name: row / row.sum() for name, row in sums.items()}


def _factors(tables: Iterable[NamedArray], algebra: NumericAlgebra) -> list[Factor]:
    return [algebra.table(axes, values) for axes, values in tables]


def _solve(
    route: Route,
    factors: Sequence[Factor],
    targets: Collection[str],
    algebra: NumericAlgebra,
) -> tuple[Factor, Iterator[tuple[str, Factor]]]:
    """The total, and for each target its marginal times the total."""
    homes = {name: at for at, factor in enumerate(factors) for name in factor.scope}
    asked: dict[int, list[str]] = {}
    for name in targets:
        asked.setdefault(homes[name], []).append(name)
    one, selecting = algebra.table((), 1.0), Selecting(algebra)
    messages = route.forward(factors, selecting, one, wanted=asked)
    joints = (
        (name, selecting.multiply(factors[at], outside, (name,)))
        for at, outside in messages.backward(one)
        for name in asked[at]
    )
    return messages.total, joints


def _shares(joint: Factor, algebra: NumericAlgebra) -> Floats:
    if algebra.is_wide:
        scale = algebra.reciprocal(algebra.summed(joint))
        joint = algebra.multiply(joint, scale, joint.scope)
    weights = algebra.floats(joint, joint.scope)
    shares: Floats = weights / weights.sum()
    return shares

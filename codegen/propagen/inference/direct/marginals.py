"""From findings to marginals: reduce the tables, plan what is left, and run it."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction

import numpy as np

from propagen.inference.direct.passes import propagate
from propagen.inference.direct.tables import float_factors
from propagen.inference.question import Likelihoods
from propagen.network.model import Network
from propagen.network.narrowing import needed_part
from propagen.notes import note
from propagen.planner.conditioning import MAX_ENTRIES, Conditioning
from propagen.planner.findings import Findings, allowed_positions, impossible, support
from propagen.planner.pairing import Pairing
from propagen.planner.reduction import Factor, Floats, Impossible, Simplification
from propagen.planner.search import quick_pairing
from propagen.planner.triangulation import connected_parts, moral_graph
from propagen.progress import Progress, quiet

_WORTH_A_NOTE_SECONDS = 60


def direct_marginals(
    network: Network,
    targets: Sequence[str],
    findings: Findings,
    likelihoods: Likelihoods,
    values: Mapping[str, Fraction],
    progress: Progress = quiet,
    room: int = MAX_ENTRIES,
) -> dict[str, dict[str, float]] | None:
    """None if the question needs a module: for a decision that is not given, or for an
    entry that is negative or too small for a float.

    `room` is the number of entries that may be in memory at once.
    """
    part = needed_part(network, [*targets, *findings, *likelihoods])
    if not all(isinstance(findings.get(name), str) for name in part.decisions):
        return None
    factors = float_factors(part.unfolded(), likelihoods, values)
    if factors is None:
        return None
    progress("applying the findings")
    try:
        left = Simplification(factors, allowed_positions(part, findings), targets)
        found: dict[str, Floats] = {}
        for connected in _connected(list(left.factors.values())):
            found |= _marginals(connected, left.targets, progress, room)
    except Impossible:
        raise impossible(findings, likelihoods) from None
    by_position = _with_copies(left, found)
    return {
        name: {
            state: by_position[name].get(at, 0.0)
            for at, state in enumerate(network.variables[name].states)
        }
        for name in targets
    }


def check_possible(network: Network, findings: Findings) -> None:
    """Refuses findings that no values of the parameters can make possible."""
    part = network.ancestral(findings).unfolded()
    factors = map(support, part.variables.values())
    try:
        left = Simplification(factors, allowed_positions(part, findings), ())
        for connected in _connected(list(left.factors.values())):
            _marginals(connected, (), quiet, MAX_ENTRIES)
    except Impossible:
        raise impossible(findings) from None


def _connected(factors: Sequence[Factor]) -> Iterator[list[Factor]]:
    by_variable = defaultdict(list)
    for factor in factors:
        by_variable[factor.axes[0]].append(factor)
    for part in connected_parts(moral_graph(frozenset(f.axes) for f in factors)):
        yield [factor for name in part for factor in by_variable[name]]


def _marginals(
    factors: Sequence[Factor], targets: Collection[str], progress: Progress, room: int
) -> dict[str, Floats]:
    sizes = {n: size for f in factors for n, size in zip(f.axes, f.values.shape)}
    asked = {name for name in sizes if name in targets}
    # A part without targets matters only if it can make the findings impossible.
    if not asked and all(factor.values.all() for factor in factors):
        return {}
    # A tree sorts its tables by name.
    families = {f"{at:09}": frozenset(f.axes) for at, f in enumerate(factors)}
    tree = quick_pairing(families, sizes, progress)
    conditioning = Conditioning(factors, tree, room)
    if conditioning.is_needed():
        return _case_by_case(conditioning, tree, asked, progress)
    progress("propagating")
    return propagate(factors, tree, asked).marginals


def _case_by_case(
    conditioning: Conditioning,
    tree: Pairing,
    asked: Collection[str],
    progress: Progress,
) -> dict[str, Floats]:
    seconds = conditioning.estimated_seconds()
    if seconds > _WORTH_A_NOTE_SECONDS:
        note(
            "the question does not fit in memory at once; case by case it will take "
            f"about {seconds / 60:.0f} min"
        )
    sums = {name: np.zeros(len(conditioning.whole.states[name])) for name in asked}
    # The sums are in units of the heaviest case so far.
    heaviest, done = -math.inf, 0.0
    for case in conditioning.cases():
        progress("propagating case by case", done)
        done += case.share
        try:
            log_weight, marginals = propagate(case.factors, tree, asked)
        except Impossible:
            continue
        unit = max(heaviest, log_weight)
        for name, total in sums.items():
            total *= math.exp(heaviest - unit)
            shares = marginals.get(name, 1.0)
            total[list(case.states[name])] += math.exp(log_weight - unit) * shares
        heaviest = unit
    if heaviest == -math.inf:
        raise Impossible
    return {name: total / total.sum() for name, total in sums.items()}


def _with_copies(
    left: Simplification, found: Mapping[str, Floats]
) -> dict[str, dict[int, float]]:
    """For each target, the probabilities of the states that were not struck out."""
    marginals = {}
    for name in left.targets:
        states = left.states[name]
        # No factor tells apart the states of a variable that is in none.
        even = [1 / len(states)] * len(states)
        marginals[name] = dict(
            zip(states, found[name].tolist() if name in found else even)
        )
    for name, original, matches in reversed(left.copies):
        marginals[name] = {matches[at]: p for at, p in marginals[original].items()}
    return marginals

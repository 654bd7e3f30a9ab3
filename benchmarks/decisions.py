"""Stages of maintenance: each may repair a machine whose wear is seen."""

import functools
import logging
import time
from collections.abc import Callable
from typing import Any

import pyagrum as gum

import propagen
from propagen import Decision, Network, Node, Parameter, Utility

from .timing import check, header, isolated, row

STAGES = (3, 6, 10, 30, 100, 300, 1000)
MOST_STAGES_FOR_THRESHOLDS = 30
PEER_SECONDS = 10


def maintenance(stages: int) -> Network:
    states = ["good", "worn", "broken"]
    repaired = [[1, 0, 0]] * 3
    left = [["1 - wear", "wear", 0], [0, 0.7, 0.3], [0, 0, 1]]
    nodes: list[Any] = [
        Node("State", states, [1, 0, 0]),
        Node("State", states, repaired + left, ["Repair[-1]", "State[-1]"]),
        Decision("Repair", ["yes", "no"], knows=["State"]),
        Utility("Income", [[-9, -9, -30], [10, 7, 0]], ["Repair", "State"]),
    ]
    return Network(propagen.unroll(nodes, stages), [Parameter("wear", 0.2)])


def run(all_stages: tuple[int, ...] = STAGES) -> None:
    logging.getLogger("propagen").setLevel(logging.ERROR)
    propagen.decide(maintenance(2), over="wear")  # The imports are not timed.
    header("Stages", "Policy, s", "pyAgrum, s", "Pieces over wear", "Pieces, s")
    for stages in all_stages:
        network = maintenance(stages)
        best, seconds = _timed(functools.partial(propagen.decide, network))
        truth = _by_backward_induction(stages)
        check([best.expected_utility], [truth], within=1e-6)
        found = isolated(functools.partial(_peer, network), PEER_SECONDS, 3)
        # A wrong answer gets no time.
        peer_seconds = found[1] if found and abs(found[0] - truth) < 1e-6 else None
        pieces = pieces_seconds = None
        if stages <= MOST_STAGES_FOR_THRESHOLDS:
            sweep = functools.partial(propagen.decide, network, over="wear")
            swept, pieces_seconds = _timed(sweep)
            assert swept.proved
            pieces = len(swept.pieces)
        row(stages, seconds, peer_seconds, pieces, pieces_seconds)


def _by_backward_induction(stages: int) -> float:
    good = worn = broken = 0.0
    for _ in range(stages):
        good, worn, broken = (
            max(good - 9, 10 + 0.8 * good + 0.2 * worn),
            max(good - 9, 7 + 0.7 * worn + 0.3 * broken),
            max(good - 30, broken),
        )
    return good


def _peer(network: Network) -> tuple[float, float]:
    """The state is seen, so pyAgrum finds the same policy without remembering."""
    diagram = propagen.to_pyagrum(network)

    def solved() -> float:
        inference = gum.ShaferShenoyLIMIDInference(diagram)
        inference.makeInference()
        return float(inference.MEU()["mean"])

    return _timed(solved)


def _timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start

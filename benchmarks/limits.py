"""Seconds until input past a limit is refused, with memory capped at 2 GB."""

import time
from collections.abc import Callable
from typing import Any

import propagen
from propagen.tasks.query.library import query

from . import networks
from .timing import header, isolated, row


def run() -> None:
    header("Input", "Seconds", "Error")
    wide, alarm, pigs = map(networks.network_named, ("naive-200", "alarm", "pigs"))
    parametric = networks.with_parameters(wide, 200, list(wide.variables))
    findings = dict.fromkeys(list(wide.variables)[1:], "s1")
    many = propagen.load(parametric, "numpy", ["analysis"])
    dense = propagen.load(networks.with_parameters(alarm, 200, list(alarm.variables)))
    joint = propagen.load(pigs, "numpy", ["sessions"]).joint
    cases = {
        "a grid of 30 by 30": lambda: propagen.generate(
            networks.network_named("grid-30")
        ),
        "a grid of 100 by 100": lambda: propagen.generate(
            networks.network_named("grid-100")
        ),
        "a question on a grid of 140 by 140": lambda: query(
            networks.network_named("grid-140")
        ),
        "a formula in 200 tables": lambda: many.symbolic_marginals(findings),
        "alarm with 200 parameters": lambda: dense.symbolic_marginals({"BP": "LOW"}),
        "components of 200 tables": lambda: many.canonical_components(findings),
        "a joint of 40 variables": lambda: joint(list(pigs.variables)[:40]),
    }
    for title, work in cases.items():
        row(title, *isolated(lambda w=work: _refusal(w), 120, gigabytes=2))


def _refusal(work: Callable[[], Any]) -> tuple[float, str]:
    start = time.perf_counter()
    try:
        work()
    except ValueError as error:
        return time.perf_counter() - start, type(error).__name__
    raise AssertionError("the input was not refused")

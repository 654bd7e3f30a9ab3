"""Plain functions against pyAgrum, in microseconds a call.

The observables are the leaves, of which a new half is observed in each call. For one
target, they are three variables: any of them observed, or always all three, which lets
pyAgrum keep its tree and most of its messages.
"""

import functools
import json
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import propagen
from propagen import Network

from . import networks
from .networks import Evidence
from .peer import leaves, sampler
from .rival import INCREMENTAL, check_against, fastest
from .timing import Timed, header, row

CASES = 200
ROUNDS = 9
# The default, and --unroll.
UNROLL = None, True
DRIVERS = Path(__file__).parent / "drivers"
SMALL = ["asia", "alarm", "hepar2"]
ONE_TARGET = {
    "asia": ("lung", ["smoke", "xray", "dysp"]),
    "alarm": ("LVFAILURE", ["CVP", "BP", "HISTORY"]),
    "hepar2": ("PBC", ["jaundice", "itching", "spiders"]),
}


def run() -> None:
    modes = "Default", "Ratio", "--unroll", "Ratio"
    header("One target, in Python", "Observed", "pyAgrum", "Module", *modes)
    for name in networks.chosen(SMALL):
        if name in ONE_TARGET:
            _one_target(name, always_all=False)
            _one_target(name, always_all=True)
    print()
    header("All marginals", "Language", "pyAgrum", *modes, "gcc -O2, seconds")
    for name in networks.chosen([*SMALL, "pathfinder", "andes", "pigs", "munin2"]):
        _all_marginals(name)


def _one_target(name: str, always_all: bool) -> None:
    network, (target, observables) = networks.network_named(name), ONE_TARGET[name]
    chance = random.Random(name)
    sample, cases = sampler(network, chance), []
    while len(cases) < CASES:
        world = sample()
        known = chance.sample(observables, 3 if always_all else chance.randint(1, 3))
        evidence = {observable: world[observable] for observable in known}
        if [evidence] != cases[-1:]:
            cases.append(evidence)
    theirs = fastest(network, [(evidence, [target]) for evidence in cases], 0.5)
    assert theirs
    question = {"targets": [target], "observables": observables}
    marginals = propagen.load(network, **question).marginals
    module = _rounds(lambda: [marginals(evidence) for evidence in cases])
    ours = [in_python(network, observables, cases, [target], one) for one in UNROLL]
    times = [1e6 * one.seconds for one in (theirs, module)]
    row(name, "all" if always_all else "any", *times, *_compared(ours, theirs))


def _all_marginals(name: str) -> None:
    network = networks.network_named(name)
    cases = networks.evidence_cases(name, CASES, "leaves")
    theirs = fastest(network, [(e, None) for e in cases], 1, INCREMENTAL)
    assert theirs
    question, rival = (network, leaves(network), cases), 1e6 * theirs.seconds
    if name in SMALL:
        ours = [in_python(*question, unroll=one) for one in UNROLL]
        row(name, "Python", rival, *_compared(ours, theirs), None)
    ours = [in_javascript(*question, unroll=one) for one in UNROLL]
    row(name, "JavaScript", rival, *_compared(ours, theirs), None)
    (default, _), (unrolled, compiling) = (
        in_c(*question, unroll=one) for one in UNROLL
    )
    row(name, "C", rival, *_compared([default, unrolled], theirs), compiling)


def _compared(ours: Sequence[Timed], theirs: Timed) -> list[float]:
    """For each, its microseconds and how many times quicker it is."""
    cells = []
    for result in ours:
        check_against(result, theirs)
        cells += [1e6 * result.seconds, theirs.seconds / result.seconds]
    return cells


def in_python(
    network: Network,
    observables: list[str],
    cases: Sequence[Evidence],
    targets: list[str] | None = None,
    unroll: bool | None = None,
) -> Timed:
    question = {"targets": targets, "observables": observables}
    ask = propagen.load(network, **question, function="ask", unroll=unroll).ask
    return _rounds(lambda: [ask(**evidence) for evidence in cases])


def _rounds(answer_all: Callable[[], list[object]]) -> Timed:
    """The median round. A call is too short to be timed on its own."""
    answers, times = answer_all(), []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        answer_all()
        times.append((time.perf_counter() - start) / len(answers))
    return Timed(statistics.median(times), answers, times)


def in_javascript(
    network: Network,
    observables: list[str],
    cases: Sequence[Evidence],
    unroll: bool | None = None,
) -> Timed:
    source = propagen.generate(
        network, "javascript", observables=observables, function="ask", unroll=unroll
    )
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "ask.mjs")
        file.write_text(source, "utf-8")
        printed = _output(["node", DRIVERS / "time.mjs", file], json.dumps(cases))
    times, answers = json.loads(printed)
    # JavaScript sorts keys that look like numbers.
    ordered = [
        {n: {s: answer[n][s] for s in v.states} for n, v in network.variables.items()}
        for answer in answers
    ]
    return Timed(statistics.median(times), ordered, times)


def in_c(
    network: Network,
    observables: list[str],
    cases: Sequence[Evidence],
    targets: list[str] | None = None,
    unroll: bool | None = None,
) -> tuple[Timed, float]:
    """Also the seconds that compiling takes."""
    variables = network.variables
    asked = {name: variables[name] for name in sorted(targets or variables)}
    question = {"targets": targets, "observables": observables}
    source = propagen.generate(
        network, "c", **question, function="ask", inline=True, unroll=unroll
    )
    codes = [
        1 + variables[name].states.index(evidence[name]) if name in evidence else 0
        for evidence in cases
        for name in sorted(observables)
    ]
    width = sum(len(variable.states) for variable in asked.values())
    sizes = f"-DCASES={len(cases)}", f"-DWIDTH={width}"
    printed, compiling = _run_in_c(source, sizes, " ".join(map(str, codes)))
    *lines, last = printed.splitlines()
    answers = [
        {name: dict(zip(v.states, numbers)) for name, v in asked.items()}
        for numbers in (map(float, line.split()) for line in lines)
    ]
    times = list(map(float, last.split()))
    return Timed(statistics.median(times), answers, times), compiling


# For the largest networks, --unroll changes nothing in C.
@functools.lru_cache(maxsize=1)
def _run_in_c(source: str, sizes: tuple[str, ...], codes: str) -> tuple[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "ask.h").write_text(source, "utf-8")
        program, start = Path(folder, "time"), time.perf_counter()
        _output(["gcc", "-O2", *sizes, "-I", folder, DRIVERS / "time.c", "-o", program])
        compiling = time.perf_counter() - start
        return _output([program], codes), compiling


def _output(command: Sequence[str | Path], text: str = "") -> str:
    return subprocess.check_output(command, input=text, encoding="utf-8")

"""One target that stays the same while a tenth of the variables are observed anew.

Times are milliseconds a call, from what is generated for that target alone.
"""

import random

import propagen
from propagen.planner.planning import make_plan

from . import networks
from .marginals import CASES
from .rival import check_against, fastest
from .timing import default_and_better, header, mean, row, timed

# Beyond this many multiplications, NumPy beats a Python function.
_LARGEST_FUNCTION = 20_000


def run() -> None:
    times = "pyAgrum", "python", "numpy", "Function"
    header("Network", *times, "default", "better", "with the function")
    public = []
    for name in networks.chosen(networks.PUBLIC + networks.RANDOM):
        ratios = _compare(name)
        public += [ratios] * (name in networks.PUBLIC)
    row("geometric mean, public", *[""] * 4, *map(mean, zip(*public)))


def _compare(name: str) -> list[float | None]:
    network = networks.network_named(name)
    target = random.Random(name).choice(list(network.variables))
    cases = networks.evidence_cases(name, CASES, "any", never=target)
    theirs = fastest(network, [(evidence, [target]) for evidence in cases])
    cases = cases[: len(theirs.answers)] if theirs else cases
    modules = networks.modules_for(network, targets=[target])
    results = {key: timed(bn.marginals, cases, 1) for key, bn in modules.items()}
    if make_plan(network, [target]).cost.multiplications < _LARGEST_FUNCTION:
        ask = propagen.load(network, targets=[target], function="ask", unroll=True).ask
        results["function"] = timed(lambda evidence: ask(**evidence), cases, 1)
    for result in results.values() if theirs else ():
        check_against(result, theirs)
    peer = theirs and theirs.seconds
    ours = {key: result.seconds for key, result in results.items()}
    ratios = default_and_better(peer, {key: ours[key] for key in modules})
    ratios.append(peer and peer / min(ours.values()))
    times = [peer, *map(ours.get, ("python", "numpy", "function"))]
    row(name, *[seconds and 1000 * seconds for seconds in times], *ratios)
    return ratios

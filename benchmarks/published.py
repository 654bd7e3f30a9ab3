"""Networks from recent papers, with a quarter of the variables observed."""

import statistics
from typing import NamedTuple

from propagen.backends.advice import numpy_is_much_faster
from propagen.planner.planning import make_plan

from . import networks
from .marginals import CASES
from .one_target import one_target_queries
from .rival import check_against, fastest
from .timing import header, mean, row, timed

_WORST = 3


class Ratio(NamedTuple):
    value: float
    network: str


def run() -> None:
    files = sorted((networks.data_folder() / "published").glob("*.bif.gz"))
    names = [f"published/{file.name.removesuffix('.bif.gz')}" for file in files]
    found: dict[tuple[str, str], list[Ratio]] = {}
    for name in networks.chosen(names):
        for key, value in ratios(name).items():
            found.setdefault(key, []).append(Ratio(value, name.partition("/")[2]))
    header("Question", "Back end", "Networks", "Median", "Mean", "Worst")
    for key, some in sorted(found.items()):
        values = [one.value for one in some]
        worst = ", ".join(f"{n} {value:.2g}" for value, n in sorted(some)[:_WORST])
        row(*key, len(some), statistics.median(values), mean(values), worst)


def ratios(name: str) -> dict[tuple[str, str], float]:
    """pyAgrum's time over ours, by question and back end."""
    network = networks.network_named(name)
    modules = networks.modules_for(network)
    note = "with" if numpy_is_much_faster(make_plan(network)) else "without"
    titles = {"python": f"python, {note} a note", "numpy": "numpy"}
    cases = networks.evidence_cases(name, CASES, "quarter")
    questions = {
        "all marginals": [(evidence, None) for evidence in cases],
        "one target": one_target_queries(name, cases),
    }
    found = {}
    for question, queries in questions.items():
        if not (theirs := fastest(network, queries, budget=0.1)):
            continue
        asked = queries[: len(theirs.answers)]
        for backend, bn in modules.items():
            ours = timed(lambda q, bn=bn: bn.marginals(q[0], targets=q[1]), asked, 0.3)
            check_against(ours, theirs)
            found[question, titles[backend]] = theirs.seconds / ours.seconds
    return found

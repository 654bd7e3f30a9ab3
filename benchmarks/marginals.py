"""All marginals under changing evidence, in milliseconds a call."""

from collections.abc import Callable, Sequence
from types import ModuleType

from . import networks
from .rival import Query, check_against, fastest
from .timing import Timed, check, header, mean, row, timed

CASES = 200


def run() -> None:
    compare(["leaves", "fixed", "any"], lambda name, cases: [(e, None) for e in cases])


def compare(
    patterns: Sequence[str],
    make_queries: Callable[[str, list[networks.Evidence]], list[Query]],
) -> None:
    """Times for the first pattern of evidence, and the ratio for each."""
    ratios = [f"Ratio, {pattern}" for pattern in patterns]
    header("Network", "pyAgrum", "python", "numpy", "Ratio, python", *ratios)
    public = []
    for name in networks.chosen(networks.PUBLIC + networks.RANDOM):
        modules = networks.modules_for(networks.network_named(name))
        cells: list[float | None] = []
        for pattern in patterns:
            cases = networks.evidence_cases(name, CASES, pattern)
            theirs, ours = _measure(name, modules, make_queries(name, cases))
            if not cells:
                times = [theirs, ours.get("python"), ours["numpy"]]
                cells += [seconds and 1000 * seconds for seconds in times]
                cells.append(theirs and times[1] and theirs / times[1])
            cells.append(theirs and theirs / min(ours.values()))
        row(name, *cells)
        if name in networks.PUBLIC:
            public.append(cells[4:])
    row("geometric mean, public", *[""] * 4, *map(mean, zip(*public)))


def _measure(
    name: str, modules: dict[str, ModuleType], queries: list[Query]
) -> tuple[float | None, dict[str, float]]:
    theirs = fastest(networks.network_named(name), queries)
    budget = 1.0
    if theirs:
        queries, budget = queries[: len(theirs.answers)], 1 + sum(theirs.each)
    ours = {}
    for backend, module in modules.items():
        result = timed(
            lambda q, bn=module: bn.marginals(q[0], targets=q[1]), queries, budget
        )
        ours[backend] = result.seconds
        if theirs:
            check_against(result, theirs)
        else:
            _check_another_way(module, queries, result)
    return theirs and theirs.seconds, ours


def _check_another_way(module: ModuleType, queries: list[Query], result: Timed) -> None:
    """Without a peer: P(x | e) must equal P(x, e) / P(e), which takes other steps."""
    for turn, ((evidence, _), answer) in enumerate(zip(queries, result.answers)):
        hidden = [name for name in answer if name not in evidence]
        name = hidden[37 * turn % len(hidden)]
        state = max(answer[name], key=answer[name].get)
        both = module.evidence_probability({**evidence, name: state})
        check([answer[name][state]], [both / module.evidence_probability(evidence)])

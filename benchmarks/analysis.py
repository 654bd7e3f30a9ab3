"""Canonical components, sensitivities and tuning with `numpy`, in milliseconds."""

import random

import propagen
from propagen.tasks.tune.saving import tuned
from propagen.tasks.tune.search import tune

from . import networks
from .rival import fastest
from .timing import check, header, row, timed

PARAMETERS = 12
TUNED_PARAMETERS, PROPAGATIONS = 850, 500


def run() -> None:
    header("Work", "Network", "pyAgrum", "propagen", "Ratio")
    for name in ("alarm", "hepar2"):
        _components(name)
    for name in ("hepar2", "pathfinder", "munin2"):
        _sensitivities(name)
    _tuning()


def _components(name: str) -> None:
    """pyAgrum's time is 4,096 times the median of a sample of its propagations."""
    plain = networks.network_named(name)
    network = networks.with_parameters(plain, PARAMETERS, list(plain.variables))
    module = propagen.load(network, "numpy", ["analysis"])
    cases = networks.evidence_cases(name, 8, "leaves")
    theirs = fastest(plain, [(evidence, None) for evidence in cases])
    assert theirs
    ours = timed(module.canonical_components, cases)
    defaults = {name: p.value for name, p in module.PARAMETERS.items()}
    for components, expected in zip(ours.answers, theirs.answers):
        for variable, probabilities in expected.items():
            formula = components.formula(variable, module.VARIABLES[variable][0])
            check([formula(**defaults)], probabilities[:1])
    total = 2**PARAMETERS * theirs.seconds
    work = f"components, {PARAMETERS} parameters"
    row(work, name, 1000 * total, 1000 * ours.seconds, total / ours.seconds)


def _sensitivities(name: str) -> None:
    network, chance = networks.network_named(name), random.Random(name)
    module = propagen.load(network, "numpy", ["analysis"])
    cases = networks.evidence_cases(name, 8, "leaves")
    theirs = fastest(network, [(evidence, None) for evidence in cases])
    assert theirs
    queries = []
    for evidence in cases:
        marginals = module.marginals(evidence)
        open_ones = [n for n, m in marginals.items() if max(m.values()) < 0.99]
        target = chance.choice(open_ones)
        queries.append(
            (target, max(marginals[target], key=marginals[target].get), evidence)
        )
    ours = timed(lambda query: module.sensitivities(*query, top=20), queries)
    for (target, state, evidence), ranking in zip(queries, ours.answers):
        # Both P(x, e) and P(e) are linear in one entry, so two points fix the slope.
        entry = ranking[0]
        reference = network.variables[entry.variable].row_name(
            list(entry.given.values()), entry.state
        )
        varied = propagen.load(network.with_parameter("p", reference), "numpy")
        lines = [
            [varied.evidence_probability(e, parameters={"p": p}) for p in (0, 1)]
            for e in ({**evidence, target: state}, evidence)
        ]
        top, bottom = ((1 - entry.value) * a + entry.value * b for a, b in lines)
        rises = [(b - a) / bottom for a, b in lines]
        check([(rises[0] - top / bottom * rises[1]) / entry.derivative], [1], 1e-6)
    milliseconds = 1000 * theirs.seconds, 1000 * ours.seconds
    row("top 20 sensitivities", name, *milliseconds, theirs.seconds / ours.seconds)


def _tuning() -> None:
    """Whole tables of hailfinder become parameters. pyAgrum only propagates."""
    name, target = "hailfinder", "R5Fcst"
    network = plain = networks.network_named(name)
    for number, table in enumerate(plain.ancestral([target]).variables.values()):
        free = len(table.rows) * (len(table.states) - 1)
        if len(network.parameters) + free <= TUNED_PARAMETERS:
            network = network.with_parameter(f"h{number}", f"P({table.name} | *)")
    cases = networks.evidence_cases(name, 8, "leaves")
    theirs = fastest(plain, [(evidence, None) for evidence in cases])
    assert theirs
    thresholds = [0.4, 0.5, 0.6]
    ours = timed(lambda p: tune(network, f"P({target}=SVR) >= {p}"), thresholds)
    for threshold, result in zip(thresholds, ours.answers):
        module = propagen.load(tuned(network, result).ancestral([target]), "numpy")
        check([module.marginals()[target]["SVR"]], [threshold], 1e-5)
    total = PROPAGATIONS * theirs.seconds
    work = f"tuning {len(network.parameters)} parameters; {PROPAGATIONS} propagations"
    row(work, name, 1000 * total, 1000 * ours.seconds, total / ours.seconds)

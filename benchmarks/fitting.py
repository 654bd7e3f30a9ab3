"""`fit` and `sample` beside pyAgrum, and `fit` on a million cases."""

import csv
import logging
import tempfile
import time
from pathlib import Path

import numpy as np
import pyagrum as gum

import propagen

from .networks import chosen, network_named, public_file
from .peer import float_table, leaves, to_pyagrum
from .scoring import measure
from .timing import check, header, isolated, row

# The cases that pyAgrum gets: a few seconds' worth. Its time for each does not change.
PEER_CASES = {
    "asia": 2_000,
    "child": 500,
    "alarm": 500,
    "hepar2": 100,
    "insurance": 200,
    "hailfinder": 100,
    "pathfinder": 10,
    "barley": 50,
    "andes": 10,
    "pigs": 4,
}
CASES, ITERATIONS, MISSING = 10_000, 5, 0.3
FEWER_CASES = {"pathfinder": 5_000, "barley": 5_000, "andes": 2_000, "pigs": 2_000}
GROWTH_CASES = (100_000, 1_000_000)
RARE, SAMPLES, PEER_SAMPLES = 1e-4, 100_000, 100
# pyAgrum refuses a row that no case reaches, unless it has some prior.
PEER_PRIOR = 1e-200


def write_cases(path: Path, network, count: int) -> None:
    random = np.random.default_rng(0)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        for start in range(0, count, CASES):
            columns = propagen.sample(network, min(CASES, count - start), seed=start)
            cells = np.array(list(columns.values()), object).T
            cells[random.random(cells.shape) < MISSING] = "?"
            writer.writerows([list(columns)] * (start == 0) + cells.tolist())


def peer_iteration(network, path: Path):
    """The seconds of one iteration, without reading, and the tables after it."""
    start = to_pyagrum(network)
    learner = gum.BNLearner(str(path), start, ["?"])
    learner.setNumberOfThreads(1)
    learner.useSmoothingPrior(PEER_PRIOR)
    learner.useEMWithDiffCriterion(1e-12, 0.0)
    learner.EMsetMaxIter(1)
    began = time.perf_counter()
    learnt = learner.learnParameters(start)
    seconds = time.perf_counter() - began
    tables = {
        name: learnt.cpt(name).reorganize([name, *reversed(v.parents)]).toarray()
        for name, v in network.variables.items()
    }
    return seconds, tables


def check_tables(network, path: Path, theirs) -> None:
    """pyAgrum makes a row uniform if no case reaches it."""
    fit = propagen.fit(network, path, prior=0, iterations=1, restarts=0)
    unreached = set(fit.unreached)
    for name, rows in fit.tables.items():
        variable = network.variables[name]
        peer_rows = theirs[name].reshape(len(rows), -1)
        for (labels, own), ours, peer in zip(variable.labelled_rows(), rows, peer_rows):
            is_logic = sum(map(bool, own)) == 1
            if not is_logic and variable.row_name(labels) not in unreached:
                check(ours, peer)


def compare_fits(path: Path) -> None:
    header("Network", "pyAgrum (µs)", "fit (µs)", "Ratio")
    for name in chosen(list(PEER_CASES)):
        network, count = network_named(name), PEER_CASES.get(name, 10)
        write_cases(path, network, count)
        peer = isolated(lambda network=network: peer_iteration(network, path), 15)
        if peer:
            check_tables(network, path, peer[1])
        write_cases(path, network, FEWER_CASES.get(name, CASES))
        began = time.perf_counter()
        fit = propagen.fit(network, path, iterations=ITERATIONS)
        ours = (time.perf_counter() - began) / fit.cases / fit.iterations
        theirs = peer and peer[0] / count
        row(name, theirs and 1e6 * theirs, 1e6 * ours, theirs and theirs / ours)
    print(
        "\nFor each case and iteration. Only fit's time includes reading and planning.\n"
    )


def rare_evidence(network):
    """The least likely state of leaf after leaf, until the probability is near RARE."""
    module, evidence = propagen.load(network), {}
    for name in leaves(network):
        marginal = module.marginals(evidence, targets=[name])[name]
        for state in sorted(marginal, key=marginal.get):
            if module.evidence_probability(evidence | {name: state}) >= RARE:
                evidence[name] = state
                break
    return evidence, module.evidence_probability(evidence), module.marginals(evidence)


def compare_samples() -> None:
    header("Network", "P(evidence)", "pyAgrum (µs)", "sample (µs)", "Ratio")
    for name in chosen(["alarm", "hepar2"]):
        network = network_named(name)
        evidence, probability, marginals = rare_evidence(network)
        peer_network = to_pyagrum(network)
        generator = gum.BNDatabaseGenerator(peer_network)
        began = time.perf_counter()
        generator.drawSamples(PEER_SAMPLES, evidence)
        theirs = (time.perf_counter() - began) / generator.samplesNbRows()
        began = time.perf_counter()
        columns = propagen.sample(network, SAMPLES, evidence)
        ours = (time.perf_counter() - began) / SAMPLES
        for variable, marginal in marginals.items():
            shares = [columns[variable].count(state) / SAMPLES for state in marginal]
            check(shares, list(marginal.values()), within=2.5 / SAMPLES**0.5)
        row(name, probability, 1e6 * theirs, 1e6 * ours, theirs / ours)
    print("\nFor each case drawn.\n")


def growth(path: Path) -> None:
    header("Cases of alarm", f"Seconds for {ITERATIONS} iterations", "Peak memory (MB)")
    network, saved = network_named("alarm"), path.with_name("fitted.bif")
    for count in GROWTH_CASES:
        write_cases(path, network, count)
        options = [f"--iterations={ITERATIONS}", "-o", saved]
        seconds, peak = measure("fit", public_file("alarm"), path, *options)
        # A root's row is known to about 1 / sqrt(count).
        for name, variable in propagen.read(saved).variables.items():
            if not variable.parents:
                truth = float_table(network.variables[name])
                check(float_table(variable), truth, within=3 / count**0.5)
        row(count, seconds, peak)


def run() -> None:
    logging.getLogger("propagen").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cases.csv")
        compare_fits(path)
        compare_samples()
        growth(path)

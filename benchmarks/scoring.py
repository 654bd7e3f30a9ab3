"""Time and peak memory of `propagen score` as the number of rows grows."""

import csv
import functools
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import propagen

from .timing import check, header, row

NETWORK = Path(__file__).parents[1] / "examples" / "pump.bif"
TARGETS = ("Bearing", "Strainer")
ROW_COUNTS = (100_000, 1_000_000)


def write_cases(path: Path, count: int) -> None:
    """Every variable is a column, and some of its cells are blank."""
    variables = propagen.read(NETWORK).variables
    choices = [(*variable.states, "") for variable in variables.values()]
    generator = random.Random(0)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["case", *variables])
        writer.writerows([n, *map(generator.choice, choices)] for n in range(count))


def measure(*arguments: str | Path) -> tuple[float, float]:
    """The seconds and the peak resident megabytes of the whole process."""
    command = [sys.executable, "-m", "propagen", *arguments]
    # On Linux a process inherits its parent's peak, so a small parent comes between.
    parent = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    start = time.perf_counter()
    peak = subprocess.run(
        [sys.executable, "-c", parent, *command], capture_output=True, check=True
    ).stdout
    seconds = time.perf_counter() - start
    return (
        seconds,
        int(peak.split()[-1]) * (1 if sys.platform == "darwin" else 1024) / 1e6,
    )


def check_scores(output: Path, count: int) -> None:
    """Every row, against single calls of the other back end."""
    module = propagen.load(propagen.read(NETWORK))
    observables = [name for name in module.VARIABLES if name not in TARGETS]

    @functools.cache
    def expected(*cells: str) -> dict[str, float]:
        evidence = {name: cell or None for name, cell in zip(observables, cells)}
        return {
            f"P({name}={state})": probability
            for name, marginal in module.marginals(evidence, targets=TARGETS).items()
            for state, probability in marginal.items()
        }

    with output.open(newline="") as file:
        for case in csv.DictReader(file):
            scores = expected(*map(case.__getitem__, observables))
            check([float(case[column]) for column in scores], list(scores.values()))
    assert int(case["case"]) == count - 1


def run() -> None:
    header("Rows", "Seconds", "Rows a second", "Peak memory (MB)")
    with tempfile.TemporaryDirectory() as folder:
        cases, output = Path(folder, "cases.csv"), Path(folder, "scored.csv")
        for count in ROW_COUNTS:
            write_cases(cases, count)
            targets = [f"--target={name}" for name in TARGETS]
            seconds, peak = measure("score", NETWORK, cases, "-o", output, *targets)
            check_scores(output, count)
            row(count, seconds, count / seconds, peak)

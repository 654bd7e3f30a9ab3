"""Fault trees beside SCRAM: reading and solving, and then one call of a C monitor.

Reading and solving are timed as whole processes. SCRAM has no compiled form, so beside
the monitor stands the time that its report gives for solving, without reading. It is
asked for cut sets of one event only, which is the least that it will do.
"""

import gzip
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import propagen

from .functions import in_c
from .timing import header, mean, row

MONITORS = ["das9201", "edf9203", "pwr_LSSB", "pwr_LOOPGR"]
CASES = 20
PATIENCE = 5  # seconds


class Model(NamedTuple):
    file: Path
    top: str
    probability: float


class Scram(NamedTuple):
    process: float | None = None
    solving: float | None = None


def run() -> None:
    data = os.environ.get("PROPAGEN_TEST_DATA")
    if not data or not shutil.which("scram"):
        print("This needs PROPAGEN_TEST_DATA and scram.")
        return
    with tempfile.TemporaryDirectory() as scratch:
        compare(unzipped(Path(data, "fault-trees"), Path(scratch)))


def unzipped(folder: Path, scratch: Path) -> dict[str, Model]:
    models = {}
    for name, known in json.loads((folder / "expected.json").read_text()).items():
        file = scratch / f"{name}.xml"
        file.write_bytes(gzip.decompress((folder / f"{name}.xml.gz").read_bytes()))
        models[name] = Model(file, known["variable"], known["true"])
    return models


def compare(models: dict[str, Model]) -> None:
    header("Model", "propagen, seconds", "SCRAM, seconds", "Ratio")
    theirs, ratios = {}, []
    for name, model in models.items():
        ours, theirs[name] = _query(model), _scram(model)
        seconds = theirs[name].process
        ratios.append(seconds and seconds / ours)
        row(name, ours, seconds, ratios[-1])
    row("Mean", None, None, mean(ratios))
    print()
    header("Monitor", "Observables", "C, microseconds", "SCRAM, microseconds", "Ratio")
    for name in filter(models.__contains__, MONITORS):
        count, ours = _monitor(models[name])
        solving = theirs[name].solving
        row(
            name,
            count,
            1e6 * ours,
            solving and 1e6 * solving,
            solving and solving / ours,
        )


def _query(model: Model) -> float:
    options = ["query", str(model.file), "-t", model.top, "--format", "json"]
    start = time.perf_counter()
    printed = subprocess.check_output([sys.executable, "-m", "propagen", *options])
    seconds = time.perf_counter() - start
    _check(json.loads(printed)[model.top]["true"], model)
    return seconds


def _scram(model: Model) -> Scram:
    """Without times, if it refuses the file or does not finish."""
    command = ["scram", "--bdd", "--probability", "1", "-l", "1", str(model.file)]
    start = time.perf_counter()
    try:
        done = subprocess.run(
            command, capture_output=True, timeout=PATIENCE, check=True
        )
    except subprocess.SubprocessError:
        return Scram()
    seconds = time.perf_counter() - start
    stages = ElementTree.fromstring(done.stdout).iterfind(".//calculation-time/*")
    return Scram(seconds, sum(float(stage.text or 0) for stage in stages))


def _monitor(model: Model) -> tuple[int, float]:
    """Each uncertain event is an observable. In each case but the first, three are known."""
    network = propagen.read(model.file).ancestral([model.top])
    events = [
        name
        for name, variable in network.variables.items()
        if not variable.parents and all(variable.rows[0])
    ]
    chance = random.Random(0)
    failed = [dict.fromkeys(chance.sample(events, 3), "true") for _ in range(CASES)]
    timed, _ = in_c(network, events, [{}, *failed], [model.top])
    _check(timed.answers[0][model.top]["true"], model)
    return len(events), timed.seconds


def _check(found: float, model: Model) -> None:
    if abs(found / model.probability - 1) > 1e-5:
        raise AssertionError(f"{model.top} is {found}, not {model.probability}")

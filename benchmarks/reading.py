"""Times reading diabetes.bif beside pyAgrum, and at ten times its size."""

import gzip
import json
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from .networks import public_file
from .timing import check, header, row

RUNS = 3
COPIES = 10

# Each run has a process of its own, so that no cache is warm. propagen's time includes
# importing its parser and building the grammar, which happen on the first read.
_TIMED = """
import sys, time, {0}
start = time.perf_counter()
network = {0}.{1}(sys.argv[1])
print([time.perf_counter() - start, sum(float(entry) ** 2 for entry in {2})])
"""
_OURS = _TIMED.format(
    "propagen",
    "read",
    "(e for v in network.variables.values() for row in v.rows for e in row)",
)
_THEIRS = _TIMED.format(
    "pyagrum",
    "loadBN",
    "(e for n in network.nodes() for e in network.cpt(n).toarray().flat)",
)


def run() -> None:
    text = gzip.decompress(public_file("diabetes").read_bytes()).decode()
    header("File", "MB", "propagen (s)", "pyAgrum (s)", "Ratio", "propagen (s per MB)")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "network.bif")
        for title, copies in (("diabetes", 1), (f"diabetes, {COPIES} times", COPIES)):
            megabytes = path.write_text(_repeated(text, copies)) / 1e6
            ours, squares = _measure(_OURS, path)
            theirs, expected = _measure(_THEIRS, path)
            check([squares / expected], [1], 1e-6)  # pyAgrum reads in single precision
            row(title, megabytes, ours, theirs, ours / theirs, ours / megabytes)


def _repeated(text: str, copies: int) -> str:
    """One network of several copies, each with its own names and digits."""
    variables, tables = text.index("variable "), text.index("probability ")
    declarations, probabilities = text[variables:tables], text[tables:]
    more_declarations = "".join(
        re.sub(r"variable \S+", rf"\g<0>_c{copy}", declarations)
        for copy in range(1, copies)
    )
    more_tables = "".join(_tables(probabilities, copy) for copy in range(1, copies))
    return text[:tables] + more_declarations + probabilities + more_tables


def _tables(text: str, copy: int) -> str:
    def renamed(header: re.Match[str]) -> str:
        return re.sub(r"\w+", rf"\g<0>_c{copy}", header[0])

    text = re.sub(r"(?<=probability )\(.*\)", renamed, text)
    # Trailing zeros keep a copy's rows from being found in the reader's caches.
    return re.sub(r"(\.\d+);", rf"\g<1>{'0' * copy};", text)


def _measure(script: str, path: Path) -> list[float]:
    """The seconds, and the sum of the squares of all entries."""
    command = [sys.executable, "-c", script, str(path)]
    runs = [json.loads(subprocess.check_output(command)) for _ in range(RUNS)]
    return list(map(statistics.median, zip(*runs)))

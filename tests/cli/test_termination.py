"""A process that is told to end leaves no partial file."""

import signal
import subprocess
import sys
import time

import pytest

from propagen.saving.safe_writes import write_all

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

INTERRUPTED_WRITE = """
import os, pathlib, signal, sys
from propagen.saving.safe_writes import write_all

def fsync(descriptor, calls=[]):
    calls.append(descriptor)
    if len(calls) == 2:
        signal.raise_signal(signal.SIGHUP)

os.fsync = fsync
signal.signal(signal.SIGHUP, getattr(signal, sys.argv[1]))
write_all({pathlib.Path("asia.bif"): b"new", pathlib.Path("deep/er/b"): b"new"})
"""


def test_scoring_that_is_terminated(cli, files, tmp_path):
    before = files()
    line = [sys.executable, "-m", "propagen", "score", "asia.bif", "-", "-t", "lung"]
    with subprocess.Popen([*line, "-o", "out.csv"], stdin=subprocess.PIPE) as process:
        process.stdin.write(b"id,smoke\n" + b"1,yes\n" * 5000)
        process.stdin.flush()
        while not any(tmp_path.glob(".propagen-*")):
            assert process.poll() is None
            time.sleep(0.02)
        process.terminate()
        assert process.wait() == -signal.SIGTERM
    assert files() == before


def test_a_hangup_between_two_files_undoes_the_first(cli, files):
    before = files()
    line = [sys.executable, "-c", INTERRUPTED_WRITE, "SIG_DFL"]
    assert subprocess.run(line, check=False).returncode == -signal.SIGHUP
    assert files() == before


def test_an_ignored_hangup_stays_ignored(cli, tmp_path):
    subprocess.run([sys.executable, "-c", INTERRUPTED_WRITE, "SIG_IGN"], check=True)
    assert (tmp_path / "deep/er/b").read_bytes() == b"new"


def test_writing_leaves_the_handlers_as_they_were(tmp_path):
    before = signal.getsignal(signal.SIGTERM)
    write_all({tmp_path / "a": b"text"})
    assert signal.getsignal(signal.SIGTERM) == before

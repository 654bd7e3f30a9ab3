import importlib.metadata
import os
import subprocess
import sys
import time

import pytest

from propagen.cli import progress
from propagen.cli.main import COMMANDS


def test_runs_as_a_module():
    printed = subprocess.check_output([sys.executable, "-m", "propagen", "--version"])
    assert importlib.metadata.version("propagen") in printed.decode()


@pytest.mark.parametrize("name", COMMANDS)
def test_every_listed_command_has_help(cli, name):
    assert name in cli("--help").stdout
    assert "Options:" in cli(f"{name} --help").stdout


def test_generate_leaves_heavy_libraries_unimported(cli):
    script = (
        "import sys; from propagen.cli.main import main;"
        "main('generate asia.bif -o asia.py'.split(), standalone_mode=False);"
        "print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", script]).split())
    assert b"propagen.backends.python" in loaded
    assert not loaded & {b"rich", b"sympy", b"numpy", b"matplotlib", b"scipy"}


def test_the_parser_is_not_imported_before_a_file_is_read():
    script = "import sys, propagen.cli.main; print(*sys.modules)"
    assert (
        b"lark" not in subprocess.check_output([sys.executable, "-c", script]).split()
    )


@pytest.mark.parametrize(
    "line, cause",
    [
        ("query absent.bif", "absent.bif: cannot read the file"),
        ("query asia.bif -e smoke", "expected VARIABLE=STATE"),
        ("query asia.bif -e smoke=maybe", "choose from 'yes', 'no'"),
        ("query asia.bif -e smoke=yes -e smoke=no", "already observed as yes"),
        ("query asia.bif -t lungs", "unknown variable 'lungs'"),
        ("query asia.bif -e lung=yes -e either=no -t asia", "probability"),
        ("query castillo.bif --set p=0.1", "unknown parameter 'p'"),
        ("query castillo.bif --set p0=0,1", "expected a number"),
        ("query castillo.bif --set p0=0.1 --set p0=0.2", "both 0.1 and 0.2"),
        ("query castillo.bif --set p0=2 --set p1=0.5", "p0"),
        ("query castillo.bif --range p0=0.5", "expected p0=LOW:HIGH"),
        ("query castillo.bif --range q=0:1", "unknown parameter 'q'"),
        ("query asia.bif --param 'P(smoke=yes)'", "expected NAME=P("),
        ("query asia.bif --param 'q=P(lung=yes)'", "each parent of lung"),
        ("query castillo.bif --likelihood F=0:0.8", "every state of F needs a weight"),
        ("query castillo.bif --likelihood F=0:1 --likelihood F=0:2", "already"),
        ("query castillo.bif --lottery F=0", "expected X=x,Y=y:WEIGHT"),
        ("query castillo.bif --lottery F=0:a --lottery F=1:b", "sum"),
        ("query castillo.bif --lottery 'F=0:__import__(1)'", "syntax error"),
        ("generate asia.bif", "-o"),
        ("generate asia.bif -o a.py --with session", "unknown extra 'session'"),
        ("generate asia.bif -o a.wl --backend numpy", "does not write .wl"),
        ("generate --backend numpy", "need a NETWORK"),
        ("check", "found no propagen.toml"),
        ("explain asia.bif --picture asia.jpg", ".dot, .svg or .png"),
        ("score asia.bif absent.csv -t lung", "absent.csv"),
        ("simulate", "No such command"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(cli, files, line, cause):
    before = files()
    result = cli(line, status=2)
    assert cause in result.stderr
    assert not result.stdout
    assert files() == before


def test_control_characters_never_reach_the_terminal(cli):
    message = cli("query '\x1b[2J.bif'", status=2, color=True).stderr
    assert r"\x1b[2J.bif" in message and "\x1b" not in message


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_on_a_terminal(monkeypatch, capsys, terminal):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setattr(os, "environ", {"TERM": "xterm"})
    with progress.ProgressBar() as report:
        while report._timer.is_alive():
            time.sleep(0.01)
        report("[/red] :smile:", 0.5)
    shown = capsys.readouterr().err
    assert ("[/red] :smile:" in shown and "50%" in shown) if terminal else not shown

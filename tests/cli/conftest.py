import shlex
import shutil
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from builders import ROOT
from click.testing import CliRunner

from propagen.cli.main import main

EXAMPLES = ROOT / "examples"


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs a command line in a folder of example networks, and checks its status."""
    for network in EXAMPLES.glob("*.bif"):
        shutil.copy(network, tmp_path)
    monkeypatch.chdir(tmp_path)

    def run(line, status=0, **options):
        words = shlex.split(line)
        result = CliRunner().invoke(main, words, catch_exceptions=False, **options)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def edit():
    """Replaces text that a file holds once, in place or in a copy."""

    def replace(file, old, new, copy=None):
        text = Path(file).read_text()
        assert text.count(old) == 1
        Path(copy or file).write_text(text.replace(old, new))

    return replace


@pytest.fixture
def files(tmp_path):
    """Takes a snapshot of everything in the folder."""
    return lambda: {p: p.is_file() and p.read_bytes() for p in tmp_path.rglob("*")}


@pytest.fixture
def odd_names(cli):
    """Writes odd.xml, with names that mean something to terminals and documents."""
    parent, child = '=cmd|"[red]a[/red]" &amp; \\N', "<b>`雨`</b> @all"
    states = "<OUTCOME>+1,a:b</OUTCOME><OUTCOME>@x=y</OUTCOME>"
    variables = "".join(
        f"<VARIABLE><NAME>{escape(name)}</NAME>{states}</VARIABLE>"
        for name in (parent, child)
    )
    Path("odd.xml").write_text(
        f'<BIF VERSION="0.3"><NETWORK><NAME>odd</NAME>{variables}'
        f"<DEFINITION><FOR>{escape(parent)}</FOR><TABLE>0.25 0.75</TABLE></DEFINITION>"
        f"<DEFINITION><FOR>{escape(child)}</FOR><GIVEN>{escape(parent)}</GIVEN>"
        "<TABLE>0.9 0.1 0.1 0.9</TABLE></DEFINITION></NETWORK></BIF>",
        encoding="utf-8",
    )
    return parent, child

"""`./run demo`, in a copy of what it needs and with nothing to install."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from builders import ROOT


def test_the_demo_explains_its_formulas_and_names_the_next_step(tmp_path):
    shutil.copy(ROOT / "run", tmp_path)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    python = tmp_path / "venv" / "bin" / "python"
    python.parent.mkdir(parents=True)
    real = shlex.quote(sys.executable)
    python.write_text(f'#!/bin/sh\n[ "$2" = pip ] || exec {real} "$@"\n')
    python.chmod(0o755)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "run", "demo"],
        cwd=tmp_path,
        env=os.environ | {"PROPAGEN_VENV": "venv", "PATH": path},
        capture_output=True,
        text=True,
        check=True,
    )
    explanation, rest = done.stdout.split("P(A=0 | D=0, E=0) = 10*p0/(p0 + 9)")
    assert "parameters, p0 and p1" in explanation and "Table 3" in explanation
    assert f"At p0 = 0.2, the first is {2 / 9.2:.4f}" in rest
    assert "docs/tutorial.md" in rest

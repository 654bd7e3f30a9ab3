"""Installs that do not lean on the checkout. Only the dependencies are borrowed."""

import os
import shutil
import site
import subprocess
import sys
from pathlib import Path

import pytest
from builders import ROOT

PACKAGED = {"codegen/propagen": "propagen", "templates": "propagen/templates"}


def run(*command, **options):
    done = subprocess.run(
        command, capture_output=True, text=True, check=False, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def source(tmp_path):
    """A copy of the sources, so that building leaves nothing in the checkout."""
    copy = tmp_path / "source"
    ignored = shutil.ignore_patterns("__pycache__", "*.egg-info")
    for folder in ("codegen", "templates"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=ignored)
    for file in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / file, copy)
    return copy


def wheel(source):
    pip = [sys.executable, "-m", "pip", "wheel", "--no-deps"]
    run(*pip, "--wheel-dir", source.parent / "wheels", source)
    (built,) = (source.parent / "wheels").glob("*.whl")
    return built


def git_url(source):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for line in ("init", "add .", "commit --no-gpg-sign --no-verify --message all"):
        run(*git, *line.split(), cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_install_generates_a_working_module(cli, tmp_path, source, package):
    expected = {
        installed / file.relative_to(source / folder)
        for folder, installed in zip(PACKAGED, map(Path, PACKAGED.values()))
        for file in (source / folder).rglob("*")
        if file.is_file()
    }
    target = tmp_path / "installed"
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile"]
    run(*pip, "--target", target, package(source))
    shutil.rmtree(source)
    assert {p.name.partition("-")[0] for p in target.iterdir()} == {"bin", "propagen"}
    assert expected <= {file.relative_to(target) for file in target.rglob("*")}

    # Without `site`, the path files of an editable install are not read.
    path = os.pathsep.join([str(target), *site.getsitepackages()])
    command = [sys.executable, "-S", target / "bin" / "propagen", "generate"]
    environment = {**os.environ, "PYTHONPATH": path}
    run(*command, "castillo.bif", "-o", "castillo.py", env=environment)
    script = (
        "import castillo;"
        "print(castillo.symbolic_marginals({'D': '0', 'E': '0'})['A']['0'])"
    )
    assert run(sys.executable, "-E", "-S", "-c", script) == "10*p0/(p0 + 9)\n"

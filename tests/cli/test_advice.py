"""A message never advises an option that its command lacks."""

import ast
import importlib
import re
from pathlib import Path

import pytest

import propagen
from propagen import Gate, Network, Node
from propagen.cli.main import COMMANDS

PACKAGE = Path(propagen.__file__).parent
OPTION = re.compile(r"(?<![\w-])(--[a-z][a-z-]+|-[a-z])\b(?!\*)")
# What each command needs to ask about Top, after the network's file.
QUESTIONS = {
    "query": "-t Top",
    "bounds": "Top=t --vary '*=10%'",
    "sensitivity": "Top=t",
    "tune": "Top=t --at-least 0.9",
    "uncertainty": "Top=t --distribution '*=dirichlet(100)'",
    "diagnose": "-t Top",
    "explain": "",
    "generate": "-o out.py",
    "report": "-o out.html",
    "score": "cases.csv -t Top",
}


def options_of(name):
    command = importlib.import_module(f"propagen.cli.commands.{name}").command
    return {o for one in command.params for o in (*one.opts, *one.secondary_opts)}


def options_in(path):
    """Those that its strings name, apart from the docstrings."""
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    docstrings = [node.value for node in nodes if isinstance(node, ast.Expr)]
    texts = [
        n.value for n in nodes if isinstance(n, ast.Constant) and n not in docstrings
    ]
    return {o for text in texts if isinstance(text, str) for o in OPTION.findall(text)}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_commands_own_code_names_only_its_options(name):
    files = [PACKAGE / f"cli/commands/{name}.py", *PACKAGE.glob(f"tasks/{name}/*.py")]
    assert set().union(*map(options_in, files)) <= options_of(name)


@pytest.mark.parametrize("layer", ["network", "readers", "evidence"])
def test_code_behind_every_command_names_only_the_model_options(layer):
    shared = set.intersection(*map(options_of, QUESTIONS))
    for path in (PACKAGE / layer).rglob("*.py"):
        assert options_in(path) <= shared, path


def too_large():
    """A table for each pair of 22 roots, under one gate."""
    pairs = [(f"R{a}", f"R{b}") for a in range(22) for b in range(a)]
    nodes = [Node(f"R{k}", list("tabcd"), [0.2] * 5) for k in range(22)]
    rows = [[k / 100, (100 - k) / 100] for k in range(1, 26)]
    nodes += [Node(a + b, ["t", "f"], rows, [a, b]) for a, b in pairs]
    return Network([*nodes, Gate("Top", ["t", "f"], [f"{a}{b}=t" for a, b in pairs])])


@pytest.mark.parametrize("name", QUESTIONS)
def test_the_advice_on_a_network_that_is_too_large(cli, name):
    propagen.write(too_large(), "large.bif")
    Path("cases.csv").write_text("R0\nt\n")
    message = cli(f"{name} large.bif {QUESTIONS[name]}", 2).stderr
    assert "fit in memory" in message or "too large" in message
    assert set(OPTION.findall(message)) <= options_of(name)
    assert "Top[" not in message

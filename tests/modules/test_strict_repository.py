"""The tools of a strict repository leave a module alone."""

import inspect
import re
import subprocess
import sys
import typing

import black
import pytest
from builders import ROOT, binary, example

import propagen
from propagen import Decision, Gate, Network, Node, NoisyOr, Parameter
from propagen.loading import import_source

LONG = "a_name_of_thirty_five_characters_"
EVERYTHING = Network(
    [
        Decision("Act", ["go", "stay"]),
        Node("it's", ["None", 'a "b"', "c:\\"], [0.5, 0.25, 0.25]),
        binary(f"{LONG}1", "q", 0.1, parents=["Act"]),
        binary(f"{LONG}2", 0.1, 0.2, 0.3, parents=["it's"]),
        NoisyOr("E", ["t", "f"], {f"{LONG}1=t": "p", f"{LONG}2=t": 0.5}, leak=0.01),
        Gate("Top", ["t", "f"], ["E=t", f"{LONG}1=t", f"{LONG}2=t"], at_least=2),
    ],
    ["p", "lam", Parameter("t", 9), Parameter("q", formula="1 - exp(-lam*t/2.5)")],
)
BOTH = ["analysis", "sessions"]
VARIANTS = {
    "plain": (example("asia"), {}),
    "numeric": (example("asia"), {"numeric": True}),
    "numeric_numpy": (example("pump"), {"numeric": True, "backend": "numpy"}),
    "numeric_sessions": (example("asia"), {"numeric": True, "extras": ["sessions"]}),
    "paper": (example("castillo"), {"targets": ["A"], "observables": []}),
    "given": (example("asia"), {"given": {"smoke": "yes"}}),
    "everything": (EVERYTHING, {}),
    "everything_numpy": (EVERYTHING, {"backend": "numpy", "extras": BOTH}),
}


@pytest.fixture(scope="module")
def sources():
    return {n: propagen.generate(net, **how) for n, (net, how) in VARIANTS.items()}


def tool(*arguments, folder):
    command = [sys.executable, "-m", *arguments]
    done = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("name", VARIANTS)
def test_only_tables_have_long_lines(sources, name):
    text = re.sub(r"(?s)# --- Probability tables.*?# --- ", "", sources[name])
    assert [line for line in text.splitlines() if len(line) > 88] == []


@pytest.mark.parametrize("length", [60, 120])
def test_black_changes_nothing_at_any_line_length(sources, length):
    source = sources["paper"]
    assert black.format_str(source, mode=black.Mode(line_length=length)) == source


def test_linters_find_nothing(sources, tmp_path):
    for name, source in sources.items():
        (tmp_path / f"{name}.py").write_text(source, encoding="utf-8")
    tool("ruff", "format", "--isolated", "--check", folder=tmp_path)
    tool(
        "ruff",
        "check",
        "--isolated",
        "--select=E,F,W,I,B,UP,N,SIM,C4,RUF",
        folder=tmp_path,
    )
    # The checks for real faults hold even without the line that excuses the file.
    tool(
        "ruff",
        "check",
        "--isolated",
        "--ignore-noqa",
        "--select=E,F,W",
        "--ignore=E501",
        folder=tmp_path,
    )


def test_mypy_accepts_modules_and_catches_a_misspelt_name(sources, tmp_path):
    for name, source in sources.items():
        (tmp_path / f"{name}.py").write_text(source, encoding="utf-8")
    (tmp_path / "user.py").write_text(
        "import plain as bn\n"
        'good: bn.Evidence = {"smoke": "yes"}\n'
        'name: bn.Evidence = {"smoek": "yes"}  # type: ignore[typeddict-unknown-key]\n'
        'state: bn.Evidence = {"smoke": "ye"}  # type: ignore[typeddict-item]\n'
        "bn.marginals(good)\n"
        'bn.marginals({"smoke": True})\n'
    )
    tool(
        "mypy", "--strict", f"--cache-dir={ROOT / '.mypy_cache'}", ".", folder=tmp_path
    )


@pytest.mark.parametrize("name", VARIANTS)
def test_names_and_annotations(sources, name, import_text):
    module = import_text(sources[name])
    defined = re.findall(
        r"(?m)^(?:def |class )?([A-Za-z]\w*)(?:\(|:| =)", sources[name]
    )
    assert set(defined) == set(module.__all__)
    for value in vars(module).values():
        if getattr(value, "__module__", None) == module.__name__:
            members = vars(value).values() if inspect.isclass(value) else []
            for one in (value, *filter(inspect.isfunction, members)):
                if inspect.isclass(one) or inspect.isfunction(one):
                    typing.get_type_hints(one)
    hints = typing.get_type_hints(module.Evidence)
    states = {n: module.VARIABLES[n] for n in module.OBSERVABLES}
    assert {n: typing.get_args(kind) for n, kind in hints.items()} == states


def test_the_header_names_the_source_and_stays_a_comment(import_text):
    source = propagen.generate(
        example("asia"), header="Copyright\nimport os", source='a""".bif\\'
    )
    assert source.splitlines()[1:3] == ["# Copyright", "# import os"]
    assert 'a""".bif\\' in import_text(source).__doc__


def test_errors_carry_their_details():
    bn = propagen.load(example("asia"))
    with pytest.raises(bn.UnknownName) as caught:
        bn.marginals({"smoke": "often"})
    error = caught.value
    assert (error.variable, error.value, error.choices) == (
        "smoke",
        "often",
        ("yes", "no"),
    )
    with pytest.raises(ValueError, match="'smoek'.*'smoke'") as caught:
        bn.marginals({"smoek": "yes"})
    assert (caught.value.variable, caught.value.choices) == ("smoek", bn.OBSERVABLES)


def test_messages_are_broken_as_black_breaks_them():
    stems = ["z", "100% {sure}", 'say "z"\\', "größe", "温度", "lambda"]
    names = [stem + "_long" * count for stem in stems for count in (1, 4, 9)]
    nodes = [binary(name, 0.5) for name in names[:2]]
    for at, name in enumerate(names[2:]):
        nodes.append(binary(name, 0.1, 0.2, 0.3, 0.4, parents=names[at : at + 2]))
    source = propagen.generate(Network(nodes))
    messages = re.search(r"(?s)def _messages.*?return marginal\n", source)[0]
    mode = black.Mode(string_normalization=False)
    assert "product(\n" in messages
    assert black.format_str(messages, mode=mode) == messages
    assert (
        import_source(source).marginals() == propagen.load(Network(nodes)).marginals()
    )

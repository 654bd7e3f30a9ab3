"""The manual's examples: Python sessions (`>>>`) and `console` blocks.

Each page runs from top to bottom in its own scratch copy of the examples. In a console
block, `$ command` is followed by what it prints on either stream, and `...` matches
anything. A command must succeed, unless the next one is `echo $?`. A `js` or `c` block is
a program that prints what its `// prints` comments say. `sh` blocks are not run.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
import textwrap
import warnings
from pathlib import Path

import pytest
from builders import ROOT
from click import Option

from propagen.cli.main import main

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
# A command goes on after a backslash, and to the end of a here-document.
COMMAND = re.compile(
    r"^\$ (.*<< ?'?(\w+)'?.*\n(?:.*\n)*?\2|(?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)",
    re.MULTILINE,
)
# For each language, the tool that it needs and the command that runs a program.
PROGRAMS = {
    "js": ("node", "node --input-type=module"),
    "c": ("gcc", "gcc -std=c99 -Wall -Werror -I . -x c - -o program && ./program"),
}


def blocks(page):
    """The line, language and text of each block that holds an example."""
    text = page.read_text(encoding="utf-8")
    return [
        (text.count("\n", 0, found.start(3)), found[2], textwrap.dedent(found[3]))
        for found in BLOCK.finditer(text)
        if found[2] in ("console", *PROGRAMS)
        or re.search(r"^ *>>> ", found[3], re.MULTILINE)
    ]


@pytest.fixture
def scratch(page, tmp_path, monkeypatch):
    ignored = shutil.ignore_patterns("__pycache__")
    for folder in ("examples", "generated"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=ignored)
    if page.name != "tutorial.md":  # It starts a project of its own.
        shutil.copy(ROOT / "pyproject.toml", tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for folder in (tmp_path, tmp_path / "generated"):
        monkeypatch.syspath_prepend(folder)
        monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    yield tmp_path
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]


def console_failures(text, place):
    commands = COMMAND.findall(text)
    assert commands, f"{place}: a console block starts with '$ command'"
    status = 0
    for index, (command, _, expected) in enumerate(commands):
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", f"(exit {status}); {command}"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            check=False,
        )
        status = done.returncode
        following = [later[0] for later in commands[index + 1 : index + 2]]
        matches = doctest.OutputChecker().check_output(expected, done.stdout, FLAGS)
        if not matches or (status and following != ["echo $?"]):
            yield (
                f"{place}: $ {command}\nExpected:\n{expected}"
                f"Got, with status {status}:\n{done.stdout}"
            )


def program_failures(language, text, place):
    tool, command = PROGRAMS[language]
    if not shutil.which(tool):
        warnings.warn(f"{place} was not run: it needs {tool}", stacklevel=1)
        return
    done = subprocess.run(
        ["bash", "-c", command], input=text, capture_output=True, text=True, check=False
    )
    if done.returncode or done.stdout.splitlines() != re.findall(
        "// prints (.*)", text
    ):
        yield f"{place}: status {done.returncode}\n{done.stdout}{done.stderr}"


def page_failures(page):
    failures = []
    names = {"__name__": "__main__"}
    for line, language, text in blocks(page):
        place = f"{page.name}:{line + 1}"
        if language == "console":
            failures += console_failures(text, place)
            continue
        if language in PROGRAMS:
            failures += program_failures(language, text, place)
            continue
        test = doctest.DocTestParser().get_doctest(text, names, "", str(page), line)
        runner = doctest.DocTestRunner(verbose=False, optionflags=FLAGS)
        runner.run(test, out=failures.append, clear_globs=False)
        names = test.globs
    return failures


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name
)
def test_examples_print_what_the_page_says(page, scratch):
    failures = page_failures(page)
    assert not failures, "\n".join(failures)


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """The names that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_every_option_is_in_the_manual():
    manual = "".join(map(prose, PAGES))
    context = main.make_context("propagen", [], resilient_parsing=True)
    options = {
        spelling
        for name in main.list_commands(context)
        for parameter in main.get_command(context, name).params
        if isinstance(parameter, Option)
        for spelling in parameter.opts
    }
    assert "--target" in options
    assert options <= set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", manual))


@pytest.mark.parametrize(
    "language, example, count",
    [
        ("console", "$ echo one two\none ...", 0),
        ("console", "$ cat <<'END'\n$ text\nEND\n...", 0),
        ("console", "$ false\n$ echo $?\n1", 0),
        ("console", "$ false", 1),
        ("console", "$ echo one\ntwo", 1),
        ("python", ">>> 1 + 1\n2", 0),
        ("python", ">>> 1 + 1\n3", 1),
        ("sh", "false", 0),
    ],
)
def test_wrong_examples_are_noticed(tmp_path, language, example, count):
    page = tmp_path / "page.md"
    page.write_text(f"```{language}\n{example}\n```\n")
    assert len(page_failures(page)) == count

"""Pasting the support files of templates/python. Their imports say what else is needed."""

import ast
import functools
import graphlib
import importlib.resources
import itertools
import textwrap
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

# The folders in the order of pasting, with their headings.
LAYERS = {
    "api": "Public functions",
    "core": "Errors, labels and numbers",
    "model": "The network, and reading arguments",
    "numeric": "Running the steps",
    "pruning": "Leaving out what a question does not need",
    "engine": "The engine",
    "algebras": "Algebras",
    "symbolic": "Formulas",
    "arrays": "NumPy",
    "sessions": "Stored messages",
    "analysis": "Analysis",
    "diagnosis": "Diagnosis",
}
# Declares what a module defines at its end, and is never pasted.
_LINKED = "api/linked"


class Import(NamedTuple):
    """`from module import name`, or else the whole statement as `module`."""

    module: str
    name: str | None = None


class SupportFile(NamedTuple):
    """One file, named by its folder and stem: `core/errors`."""

    body: str
    defines: tuple[str, ...]
    libraries: frozenset[Import]
    # The names that it takes from each other support file.
    needs: dict[str, list[str]]


class Section(NamedTuple):
    title: str
    body: str


@functools.cache
def support_file(path: str) -> SupportFile:
    folder = importlib.resources.files("propagen.templates.python")
    source = folder.joinpath(f"{path}.py").read_text(encoding="utf-8")
    docstring, *statements = ast.parse(source).body
    libraries: set[Import] = set()
    needs: dict[str, list[str]] = {}
    last_header_line = docstring.end_lineno
    for statement in statements:
        match statement:
            case ast.Import():
                libraries.add(Import(ast.unparse(statement)))
            case ast.ImportFrom(str(module), names, 0):
                libraries.update(Import(module, alias.name) for alias in names)
            case ast.ImportFrom(str(module), names, level):
                own_folder = path.split("/")[0] + "/" if level == 1 else ""
                needs[own_folder + module.replace(".", "/")] = [a.name for a in names]
            case _:
                break
        last_header_line = statement.end_lineno
    needs.pop(_LINKED, None)
    body = "\n".join(source.split("\n")[last_header_line:]).strip("\n")
    notes = source.split('"""')[1].strip().split("\n")[2:]
    comments = "".join(f"# {line}\n" for line in notes) + "\n" * bool(notes)
    defines = tuple(name for one in statements for name in _defined_by(one))
    return SupportFile(comments + body, defines, frozenset(libraries), needs)


def with_imported(paths: Iterable[str]) -> list[str]:
    """These files and all that they need, by layer, and each after its imports."""
    graph: dict[str, list[str]] = {}
    pending = sorted(paths)
    for path in pending:
        if path not in graph:
            graph[path] = sorted(support_file(path).needs)
            pending += graph[path]
    depths: dict[str, int] = {}
    for path in graphlib.TopologicalSorter(graph).static_order():
        layer = layer_of(path)
        own = [depths[other] for other in graph[path] if layer_of(other) == layer]
        depths[path] = 1 + max(own, default=0)
    return sorted(graph, key=lambda p: (list(LAYERS).index(layer_of(p)), depths[p], p))


def layer_of(path: str) -> str:
    return path.split("/")[0]


def sections(paths: Iterable[str]) -> list[Section]:
    return [
        Section(LAYERS[layer], "\n\n\n".join(support_file(path).body for path in group))
        for layer, group in itertools.groupby(paths, layer_of)
    ]


def import_lines(paths: Iterable[str], further: Iterable[Import] = ()) -> str:
    """Each import once, in the order that linters expect."""
    imports = set(further).union(*(support_file(path).libraries for path in paths))
    plain = sorted(one.module for one in imports if one.name is None)
    named: dict[str, list[str]] = defaultdict(list)
    for module, name in sorted(one for one in imports if one.name):
        named[module].append(name or "")
    named.pop("__future__", None)
    standard = [line for line in plain if "numpy" not in line]
    standard += [from_import(module, names) for module, names in named.items()]
    numpy = [line for line in plain if "numpy" in line]
    groups = [["from __future__ import annotations"], standard, numpy]
    return "\n\n".join("\n".join(group) for group in groups if group)


def from_import(module: str, names: Iterable[str], indent: str = "") -> str:
    ordered = constants_first(names)
    line = f"{indent}from {module} import {', '.join(ordered)}"
    if len(line) <= 88:
        return line
    return f"{indent}from {module} import (\n{filled(ordered, indent)}\n{indent})"


def constants_first(names: Iterable[str]) -> list[str]:
    """Each name once, in the order that linters expect."""
    return sorted(set(names), key=lambda name: (not name.isupper(), name))


def filled(items: Iterable[str], indent: str = "") -> str:
    """The inside of a bracket, with as many items to a line as fit."""
    text, margin = " ".join(f"{item}," for item in items), indent + "    "
    return textwrap.fill(text, 88, initial_indent=margin, subsequent_indent=margin)


def _defined_by(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return [name]
        case ast.Assign([target]) | ast.AnnAssign(target):
            return [node.id for node in ast.walk(target) if isinstance(node, ast.Name)]
    return []

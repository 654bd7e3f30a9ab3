"""The files of templates/python, as definitions and the names that each one uses."""

import ast
import functools
import importlib.resources
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class SupportName(NamedTuple):
    """A name at the top of a file, which is named by its folder and stem."""

    file: str
    name: str


class Import(NamedTuple):
    """`from module import name`, or else the whole statement as `module`."""

    module: str
    name: str | None = None


class Fragment(NamedTuple):
    """Some lines, with the names and the attributes that they mention."""

    text: str
    names: frozenset[str]
    attributes: frozenset[str]


class Definition(NamedTuple):
    """One statement. In a class, each method is a piece that may be left out."""

    line: int
    is_block: bool
    # Whether it follows the statement above with no blank line.
    is_attached: bool
    pieces: tuple[tuple[str | None, Fragment], ...]


class SupportFile(NamedTuple):
    # The lines of its docstring after the first, as comments.
    notes: str
    definitions: dict[str, Definition]
    imports: dict[str, SupportName | Import]


@functools.cache
def support_file(path: str) -> SupportFile:
    folder = importlib.resources.files("propagen.templates.python")
    source = folder.joinpath(f"{path}.py").read_text(encoding="utf-8")
    lines, module = source.split("\n"), ast.parse(source)
    definitions: dict[str, Definition] = {}
    imports: dict[str, SupportName | Import] = {}
    for above, statement in zip(module.body, module.body[1:]):
        if isinstance(statement, ast.Import | ast.ImportFrom):
            imports |= _imported(path, statement)
        else:
            definition = _definition(lines, above.end_lineno or 0, statement)
            definitions |= dict.fromkeys(_defined_by(statement), definition)
    notes = (ast.get_docstring(module) or "").split("\n")[2:]
    return SupportFile("\n".join(f"# {line}" for line in notes), definitions, imports)


def piece(text: str, nodes: Iterable[ast.AST]) -> Fragment:
    names, attributes = set(), set()
    for node in (inner for outer in nodes for inner in ast.walk(outer)):
        if isinstance(node, ast.Name):
            names.add(node.id)
        elif isinstance(node, ast.Attribute):
            attributes.add(node.attr)
    return Fragment(text, frozenset(names), frozenset(attributes))


def _definition(lines: Sequence[str], start: int, statement: ast.stmt) -> Definition:
    """It starts where the statement above ends, so that it has its comments."""
    is_block = isinstance(statement, ast.FunctionDef | ast.ClassDef)
    is_attached, pieces = bool(lines[start]), []

    def add(method: str | None, end: int | None, nodes: Sequence[ast.AST]) -> None:
        nonlocal start
        pieces.append((method, piece("\n".join(lines[start:end]), nodes)))
        start = end or 0

    if isinstance(statement, ast.ClassDef):
        add(None, statement.lineno, [*statement.bases, *statement.decorator_list])
        for member in statement.body:
            method = member.name if isinstance(member, ast.FunctionDef) else None
            add(method, member.end_lineno, [member])
    else:
        add(None, statement.end_lineno, [statement])
    return Definition(statement.lineno, is_block, is_attached, tuple(pieces))


def _imported(
    path: str, statement: ast.Import | ast.ImportFrom
) -> dict[str, SupportName | Import]:
    names = [alias.asname or alias.name for alias in statement.names]
    if isinstance(statement, ast.Import):
        return {names[0]: Import(ast.unparse(statement))}
    module = statement.module or ""
    if not statement.level:
        return {name: Import(module, name) for name in names}
    folder = path.rpartition("/")[0] + "/" if statement.level == 1 else ""
    return {
        name: SupportName(folder + module.replace(".", "/"), name) for name in names
    }


def _defined_by(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return [name]
        case ast.Assign([target]) | ast.AnnAssign(target):
            return [node.id for node in ast.walk(target) if isinstance(node, ast.Name)]
    return []

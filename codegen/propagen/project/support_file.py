"""A file of support code that several modules import."""

import os
from collections.abc import Container, Iterable, Mapping
from pathlib import Path

from propagen.backends.options import is_importable
from propagen.errors import InputError, Place
from propagen.saving.safe_writes import holds, is_generated


def dotted_name(support: Path, module: Path) -> str:
    """The name by which the module imports the file, such as `..common.support`.

    It has no leading dot where the module's folder may not be imported as a package.
    """
    dotted = _relative_name(support, module)
    levels = len(dotted) - len(dotted.lstrip("."))
    shared = Path(os.path.abspath(module)).parents[levels - 1]
    if _is_package(shared):
        return dotted
    if levels > 1:
        raise InputError(
            f"support: {module} cannot import {support}, as no package holds both; put "
            f"the support file in the module's folder, or add {shared / '__init__.py'} "
            "if that folder is imported as a package"
        )
    return dotted[1:]


def _is_package(folder: Path) -> bool:
    return (folder / "__init__.py").exists()


def _relative_name(support: Path, module: Path) -> str:
    path = Path(os.path.relpath(support, module.parent))
    names = [part for part in path.with_suffix("").parts if part != os.pardir]
    dotted = "." * (1 + path.parts.count(os.pardir)) + ".".join(names)
    if path.suffix != ".py" or "." in "".join(names) or not is_importable(dotted):
        raise InputError(
            f"support: {module} cannot import {support}; name a .py file, and keep to "
            "Python identifiers in its name and in the folders on the way"
        )
    return dotted


def refuse_stranding(supports: Container[Path], contents: Mapping[Path, bytes]) -> None:
    """Support code holds only what its modules need, so they all change with it."""
    written = set(map(os.path.realpath, contents))
    for support, content in contents.items():
        if support not in supports or not support.is_file() or holds(support, content):
            continue
        for file in _possible_users(support, contents):
            if os.path.realpath(file) not in written and _imports(file, support):
                raise InputError(
                    f"{file} imports this file too, and could stop working; list both "
                    "modules in the project file, or replace it with --force",
                    Place(str(support)),
                )


def _possible_users(support: Path, outputs: Iterable[Path]) -> list[Path]:
    """The files beside the outputs, above the support file, and in its packages."""
    files = {file for path in outputs for file in path.parent.glob("*.py")}
    for folder in Path(os.path.abspath(support)).parents:
        if _is_package(folder):
            files.update(folder.rglob("*.py"))
        elif folder.is_relative_to(Path.cwd()) or folder.samefile(support.parent):
            files.update(folder.glob("*.py"))
    return sorted({Path(os.path.relpath(file)) for file in files})


def _imports(file: Path, support: Path) -> bool:
    if not (file.is_file() and is_generated(file)):
        return False
    try:
        statement = f"from {_relative_name(support, file)} import "
    except InputError:
        return False
    return statement.encode() in file.read_bytes()
